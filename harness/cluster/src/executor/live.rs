//! Starts a server for each version and executes plans on them.

use std::collections::BTreeMap;

use crdmatrix_core::Version;
use crdmatrix_engine::config::{BackendOptions, ServerSettings};
use crdmatrix_engine::executor::{PlanExecutor, ServerExecutor, VersionResults};
use crdmatrix_engine::plan::Plan;
use futures::{StreamExt, stream};
use tokio::runtime::Runtime;

use super::api::ApiSession;
use super::context::ExecutionContext;
use super::schedule::PendingCleanup;
use super::{existing_cluster, jobs, schedule};
use crate::backend::{Backend, ExistingBackend};
use crate::{Cluster, Error, Progress, VersionRequest, workspace};

/// Executes plans on real servers. Each server is started for one plan and then stopped, unless
/// [`ServerExecutor::start_servers`] started it.
pub struct LiveExecutor {
    /// Pre-started servers, keyed by requested version.
    warm_servers: BTreeMap<Version, Server>,
    launcher: Launcher,
    jobs: usize,
    runtime: Runtime,
}

struct Launcher {
    backend: Box<dyn Backend>,
    /// Also enables ValidatingAdmissionPolicy, which delays the first request. `None` for an existing cluster.
    policy_backend: Option<Box<dyn Backend>>,
    nearest_patch: bool,
    should_keep: bool,
    create_progress: Box<dyn Fn(Version) -> Progress + Send>,
}

struct Server {
    cluster: Cluster,
    api: ApiSession,
    pending_cleanups: Vec<PendingCleanup>,
    enforces_policies: bool,
}

impl LiveExecutor {
    /// Creates an executor for the backend that `options` selects. Also installs signal handlers that remove everything
    /// that was started and exit the process.
    pub fn new(
        options: &BackendOptions,
        settings: &ServerSettings,
        create_progress: impl Fn(Version) -> Progress + Send + 'static,
    ) -> Result<Self, Error> {
        let backend = super::options::create_selected_backend(options, settings)?;
        workspace::install_signal_handlers()?;
        Ok(Self {
            warm_servers: BTreeMap::new(),
            jobs: options
                .jobs
                .map_or_else(|| jobs::compute_max_concurrent_servers(backend.estimate_memory_mib()), usize::from),
            launcher: Launcher {
                backend,
                policy_backend: super::options::create_policy_backend(options, settings)?,
                nearest_patch: options.nearest_patch,
                should_keep: options.keep,
                create_progress: Box::new(create_progress),
            },
            runtime: build_runtime()?,
        })
    }

    /// Returns the version of the cluster that `--context` selects.
    pub fn get_existing_cluster_version(options: &BackendOptions) -> Result<Version, Error> {
        build_runtime()?.block_on(ExistingBackend { context: options.context.clone() }.get_version())
    }
}

impl ServerExecutor for LiveExecutor {
    fn start_servers(&mut self, versions: &[Version]) -> Result<Vec<Version>, crdmatrix_engine::Error> {
        let launcher = &self.launcher;
        let start = async |&version| launcher.start_server(version, false, &(launcher.create_progress)(version)).await;
        let started: Vec<_> = self.runtime.block_on(stream::iter(versions).map(start).buffered(self.jobs).collect());
        let servers = started
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| crdmatrix_engine::Error::Server(error.into()))?;
        let running_versions = servers.iter().map(|server| server.cluster.version()).collect();
        self.warm_servers.extend(versions.iter().copied().zip(servers));
        Ok(running_versions)
    }
}

impl PlanExecutor for LiveExecutor {
    fn execute_plan(&mut self, plan: &Plan, versions: &[Version]) -> Vec<VersionResults> {
        let (launcher, needs_policies) = (&self.launcher, plan.has_policies());
        let executions = versions.iter().enumerate().map(|(index, &version)| {
            let warm_server = self.warm_servers.remove(&version);
            async move {
                let plan = &plan.select_version(version);
                match warm_server {
                    Some(server) if needs_policies && !server.enforces_policies => {
                        launcher.release_server(server, &(launcher.create_progress)(version)).await;
                        match launcher.start_server(version, true, &(launcher.create_progress)(version)).await {
                            Ok(mut server) => {
                                (index, server.execute_plan(plan, launcher.should_keep, None).await, Some(server))
                            }
                            Err(error) => (index, build_failure(plan, version, &error), None),
                        }
                    }
                    Some(mut server) => {
                        (index, server.execute_plan(plan, launcher.should_keep, None).await, Some(server))
                    }
                    None => (index, launcher.execute_on_new_server(plan, version).await, None),
                }
            }
        });
        let mut completed: Vec<_> =
            self.runtime.block_on(stream::iter(executions).buffer_unordered(self.jobs).collect());
        completed.sort_by_key(|&(index, ..)| index);
        let return_server_to_pool = |(index, results, server): (usize, VersionResults, Option<Server>)| {
            self.warm_servers
                .extend(server.filter(|_| results.failure.is_none()).map(|server| (versions[index], server)));
            results
        };
        completed.into_iter().map(return_server_to_pool).collect()
    }
}

impl Drop for LiveExecutor {
    fn drop(&mut self) {
        let launcher = &self.launcher;
        let release =
            async |(version, server)| launcher.release_server(server, &(launcher.create_progress)(version)).await;
        self.runtime
            .block_on(futures::future::join_all(std::mem::take(&mut self.warm_servers).into_iter().map(release)));
    }
}

impl Launcher {
    async fn start_server(&self, version: Version, needs_policies: bool, progress: &Progress) -> crate::Result<Server> {
        let backend = self.policy_backend.as_ref().filter(|_| needs_policies).unwrap_or(&self.backend);
        tracing::info!(%version, "starting server");
        let cluster =
            backend.start_cluster(VersionRequest { version, nearest_patch: self.nearest_patch }, progress).await?;
        tracing::info!(version = %cluster.version(), "started server");
        if version.patch.is_some() && cluster.version() != version {
            progress.report_notice(format!("unavailable; using {} instead", cluster.version()));
        }
        Ok(Server {
            api: ApiSession::new(cluster.client().clone()),
            cluster,
            pending_cleanups: Vec::new(),
            enforces_policies: needs_policies,
        })
    }

    async fn execute_on_new_server(&self, plan: &Plan, version: Version) -> VersionResults {
        let progress = (self.create_progress)(version);
        let mut server = match self.start_server(version, plan.has_policies(), &progress).await {
            Ok(server) => server,
            Err(error) => return build_failure(plan, version, &error),
        };
        progress.report_step(format!("sending requests to {}", server.cluster.version()));
        let results = server.execute_plan(plan, self.should_keep, Some(&progress)).await;
        self.release_server(server, &progress).await;
        results
    }

    async fn release_server(&self, Server { cluster, .. }: Server, progress: &Progress) {
        if let Some(kubeconfig) = self.should_keep.then(|| cluster.keep_running()).flatten() {
            let kubectl_command = format!("kubectl --kubeconfig {} get crds", kubeconfig.display());
            progress.report_notice(format!(
                "server kept; access it with `{kubectl_command}`, remove it with `crdmatrix clean`"
            ));
        }
        tracing::info!(version = %cluster.version(), keep = self.should_keep, "releasing server");
        if let Err(error) = cluster.shut_down().await {
            progress.report_notice(format!("{error}\nrun `crdmatrix clean` to remove the remaining resources"));
        }
    }
}

impl Server {
    async fn execute_plan(
        &mut self,
        plan: &Plan,
        should_store_all: bool,
        progress: Option<&Progress>,
    ) -> VersionResults {
        let context = ExecutionContext::new(
            plan,
            &self.api,
            VersionResults::new(plan, self.cluster.version()),
            should_store_all,
            progress,
        );
        let execution = async {
            if self.api.client.is_read_only() {
                existing_cluster::execute_groups(&context).await
            } else {
                schedule::execute_groups(&context, &mut self.pending_cleanups).await
            }
        };
        let failure = self.cluster.run_supervised(execution).await.err().map(|error| error.to_string());
        VersionResults { failure, go_version: self.cluster.go_version(), ..context.into_results() }
    }
}

fn build_failure(plan: &Plan, version: Version, error: &Error) -> VersionResults {
    VersionResults { failure: Some(error.to_string()), ..VersionResults::new(plan, version) }
}

/// Plans run on the calling thread, whose stack is large enough for deeply nested documents. Workers only do I/O.
pub fn build_runtime() -> Result<Runtime, Error> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    runtime.map_err(Error::with_action("start a runtime"))
}
