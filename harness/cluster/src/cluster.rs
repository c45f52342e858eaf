//! A running API server, independent of its backend.

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use crdmatrix_core::{GoVersion, Version};

use crate::api::{Client, Poller};
use crate::workspace::{KUBECONFIG, Workspace};
use crate::{Error, Result, VersionRequest, subprocess};

/// How long to wait after a failed request for a server exit to become observable.
const EXIT_GRACE_PERIOD: Duration = Duration::from_secs(2);

/// The processes or containers that run a server that crdmatrix started.
#[async_trait]
pub(crate) trait ServerHost: Send {
    /// Resolves only when kube-apiserver or etcd exits.
    async fn wait_for_exit(&mut self) -> Error;

    /// Returns the last lines of the server log.
    async fn read_log_tail(&mut self) -> String;
}

/// A responsive server. Dropping it stops and removes everything that was started for it.
pub struct Cluster {
    client: Client,
    version: Version,
    go_version: Option<GoVersion>,
    managed: Option<(Box<dyn ServerHost>, Workspace)>,
}

impl Cluster {
    /// Waits until the server that `host` started responds to a client created from `config`.
    pub(crate) async fn connect_launched(
        config: kube::Config,
        host: impl ServerHost + 'static,
        workspace: Workspace,
        requested: VersionRequest,
    ) -> Result<Self> {
        let client = Client::new(config)?;
        let mut cluster = Self {
            client: client.clone(),
            version: requested.version,
            go_version: None,
            managed: Some((Box::new(host), workspace)),
        };
        let first_response = async {
            let poll = Poller::new("the server to respond");
            loop {
                match client.get_version().await {
                    Ok(version) => return Ok(version),
                    Err(error) => poll.wait_for_next_attempt().await.map_err(|_| error)?,
                }
            }
        };
        (cluster.version, cluster.go_version) = cluster.run_supervised(first_response).await?;
        cluster.verify_version(requested)
    }

    /// Connects to an externally managed server with a read-only client.
    pub(crate) async fn connect_existing(config: kube::Config, requested: VersionRequest) -> Result<Self> {
        let client = Client::new(config)?.into_read_only();
        let (version, go_version) = client.get_version().await?;
        Self { version, go_version, client, managed: None }.verify_version(requested)
    }

    fn verify_version(self, requested: VersionRequest) -> Result<Self> {
        if requested.is_acceptable(self.version) {
            Ok(self)
        } else {
            Err(requested.to_unavailable_error([self.version], &[]))
        }
    }

    /// Returns the client for the server.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Returns the version that the server reports.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Returns the Go toolchain that the server reports, unless it is a development build of Go.
    pub fn go_version(&self) -> Option<GoVersion> {
        self.go_version
    }

    /// Runs `task`, which uses this server. If the server exits in the meantime, returns that as the error.
    pub async fn run_supervised<T>(&mut self, task: impl Future<Output = Result<T>>) -> Result<T> {
        let Some((host, _)) = &mut self.managed else { return task.await };
        let error = tokio::select! {
            biased;
            exit_error = host.wait_for_exit() => return Err(exit_error),
            result = task => match result {
                Ok(value) => return Ok(value),
                Err(error) => error,
            },
        };
        match tokio::time::timeout(EXIT_GRACE_PERIOD, host.wait_for_exit()).await {
            Ok(exit_error) => Err(exit_error),
            Err(_) => Err(Error::RequestFailed { source: Box::new(error), log: host.read_log_tail().await }),
        }
    }

    /// Leaves a managed server running after this process exits, and returns the path of its kubeconfig.
    pub fn keep_running(&self) -> Option<PathBuf> {
        let (_, workspace) = self.managed.as_ref()?;
        workspace.disable_cleanup();
        Some(workspace.path().join(KUBECONFIG))
    }

    /// Performs the same cleanup as dropping, without blocking the runtime. Errors if the cleanup fails.
    pub async fn shut_down(self) -> Result<()> {
        subprocess::run_blocking(move || self.managed.as_ref().map_or(Ok(()), |(_, workspace)| workspace.clean_up()))
            .await
    }
}
