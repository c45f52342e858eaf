//! Runs kube-apiserver and etcd as child processes.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use async_trait::async_trait;

use super::credentials::Credentials;
use super::{Backend, PreflightReport, ServerFlags, flags};
use crate::api::Poller;
use crate::binaries::{API_SERVER, Binaries, BinaryResolver, ETCD};
use crate::cluster::ServerHost;
use crate::workspace::{self, Workspace};
use crate::{Cluster, Error, Progress, Result, VersionRequest};

/// etcd runs without authentication, so it listens on a Unix socket in the private workspace directory. etcd requires
/// the socket name to have the form `host:port`.
const ETCD_SOCKET: &str = "etcd:0";
/// The maximum number of launches. Another process can take the selected port before the server binds it.
const MAX_LAUNCH_ATTEMPTS: usize = 5;
/// The memory to reserve for one kube-apiserver and its etcd.
const SERVER_MEMORY_MIB: u64 = 1400;

/// Runs kube-apiserver on loopback. It needs no container engine and starts in about a second.
pub struct ProcessBackend {
    /// Locates or downloads the binaries.
    pub resolver: BinaryResolver,
    /// Additional kube-apiserver flags from the user.
    pub flags: ServerFlags,
    /// Whether to start the programs in their own process groups, so that they can outlive the terminal.
    pub should_detach: bool,
}

struct ServerProcesses {
    etcd: workspace::ChildProcess,
    api_server: workspace::ChildProcess,
}

#[async_trait]
impl Backend for ProcessBackend {
    async fn start_cluster(&self, requested: VersionRequest, progress: &Progress) -> Result<Cluster> {
        let binaries = self.resolver.resolve_binaries(requested, progress).await?;
        progress.report_step(format!("starting kube-apiserver {}", binaries.version));
        // Verifying the programs delays the startup, so it is done only after a failure.
        match self.launch_with_retries(&binaries, requested).await {
            Err(_) if self.resolver.repair_binaries(&binaries, progress).await? => {
                self.launch_with_retries(&binaries, requested).await
            }
            result => result,
        }
    }

    async fn run_preflight_checks(&self) -> PreflightReport {
        let mut checks = Vec::new();
        let assets = self.resolver.inspect_assets().await;
        let has_invalid_assets = assets.is_err();
        if let Some(assets) = assets.transpose() {
            checks.push((
                "assets",
                assets.map(|binaries| format!("{} in {}", binaries.version, binaries.directory.display())),
            ));
        }
        checks.extend(self.check_cache().await.into_iter().map(|result| ("cache", result)));
        for source in &self.resolver.sources {
            let newest = source.list_versions().await.and_then(|versions| {
                versions.into_iter().max().ok_or_else(|| Error::Setup("no binaries for this platform".to_owned()))
            });
            checks.push((source.name(), newest.map(|version| format!("versions up to {version}"))));
        }
        PreflightReport { is_usable: !has_invalid_assets && checks.iter().any(|(_, result)| result.is_ok()), checks }
    }

    fn estimate_memory_mib(&self) -> u64 {
        SERVER_MEMORY_MIB
    }
}

impl ProcessBackend {
    /// Returns an error for each corrupt version in the cache, and then the usable versions.
    async fn check_cache(&self) -> Vec<Result<String>> {
        let (cache, mut results, mut usable_versions) = (&self.resolver.cache, Vec::new(), Vec::new());
        for version in cache.list_versions() {
            match cache.get_binaries(version).verify_programs().await {
                Ok(()) => usable_versions.push(version.to_string()),
                Err(error) => results
                    .push(Err(Error::Setup(format!("{version} is corrupt, so `run` downloads it again: {error}")))),
            }
        }
        results.push(if usable_versions.is_empty() {
            Err(Error::Setup(format!("no binaries in {}", cache.path().display())))
        } else {
            Ok(format!("{} in {}", usable_versions.join(", "), cache.path().display()))
        });
        results
    }

    /// Another process can take the chosen port before the server binds it.
    async fn launch_with_retries(&self, binaries: &Binaries, requested: VersionRequest) -> Result<Cluster> {
        for _ in 1..MAX_LAUNCH_ATTEMPTS {
            match self.launch_servers(binaries, requested).await {
                Err(Error::Exited { log, .. }) if log.contains("address already in use") => {}
                result => return result,
            }
        }
        self.launch_servers(binaries, requested).await
    }

    async fn launch_servers(&self, binaries: &Binaries, requested: VersionRequest) -> Result<Cluster> {
        let workspace = Workspace::new()?;
        let etcd_url = format!("unix://{ETCD_SOCKET}");
        let etcd = self.build_command(binaries, ETCD, flags::build_etcd_arguments("data", &etcd_url, "unix://peer:0"));
        let mut etcd = workspace.spawn_process(ETCD, etcd).await?;

        let credentials = Credentials::new()?;
        for (name, contents) in credentials.to_files() {
            workspace.write_file(name, contents)?;
        }
        // Wait for the socket: kube-apiserver backs off for one second if it is missing.
        let wait_for_socket = async {
            let poller = Poller::new("etcd to listen");
            while !workspace.path().join(ETCD_SOCKET).exists() {
                poller.wait_for_next_attempt().await?;
            }
            Ok::<_, Error>(())
        };
        tokio::select! {
            error = etcd.wait_for_exit() => return Err(error),
            listening = wait_for_socket => listening?,
        }

        let address = find_free_address()?;
        let arguments = self.flags.build_standalone_arguments(
            binaries.version,
            &etcd_url,
            &address.ip().to_string(),
            address.port(),
        );
        let api_server =
            workspace.spawn_process(API_SERVER, self.build_command(binaries, API_SERVER, arguments)).await?;
        let config = credentials.write_kubeconfig(address, &workspace)?;
        Cluster::connect_launched(config, ServerProcesses { etcd, api_server }, workspace, requested).await
    }

    fn build_command(&self, binaries: &Binaries, program: &str, arguments: Vec<String>) -> Command {
        let mut command = Command::new(binaries.directory.join(program));
        // Variables such as ETCD_* and KUBE_* would change how the programs behave.
        command.args(arguments).env_clear().envs(flags::GO_RUNTIME_ENV);
        // etcd 3.4 refuses to run on arm64 without this.
        command.env("ETCD_UNSUPPORTED_ARCH", "arm64");
        if self.should_detach {
            command.process_group(0);
        }
        command
    }
}

fn find_free_address() -> Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
    listener.and_then(|listener| listener.local_addr()).map_err(Error::with_action("find a free port"))
}

#[async_trait]
impl ServerHost for ServerProcesses {
    async fn wait_for_exit(&mut self) -> Error {
        tokio::select! {
            biased;
            error = self.etcd.wait_for_exit() => error,
            error = self.api_server.wait_for_exit() => error,
        }
    }

    async fn read_log_tail(&mut self) -> String {
        self.api_server.read_log_tail()
    }
}
