//! Runs a kind cluster, using the kind CLI.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use async_trait::async_trait;
use crdmatrix_core::Version;
use kube::config::{KubeConfigOptions, Kubeconfig};
use serde_json::json;

use super::images::{ImageStore, qualify_image_name};
use super::{Backend, ImageTemplate, PreflightReport, ServerFlags};
use crate::binaries::{API_SERVER, get_env_var};
use crate::cluster::ServerHost;
use crate::workspace::kind::create_kind_command;
use crate::workspace::{ChildProcess, KUBECONFIG, OwnedResources, Workspace};
use crate::{Cluster, Error, Progress, Result, VersionRequest, subprocess};

/// kubeadm waits for the scheduler and the controller manager, so they must run. With their lease in a namespace whose
/// name is invalid, neither becomes the leader, and so neither reads or acts on any stored object.
const STANDBY_FLAG: (&str, &str) = ("leader-elect-resource-namespace", "crdmatrix.invalid");

/// Makes the cluster equivalent to the other backends' servers, and prints a kubeconfig of `system:masters`.
///
/// - Without the kubelet, no stored Pod can start. The control plane's containers keep running.
/// - kind's default StorageClass would be added to every PersistentVolumeClaim.
/// - From 1.29, the user of admin.conf is subject to RBAC's escalation check, which precedes validation.
const PREPARE_NODE_SCRIPT: &str = "cd /etc/kubernetes
systemctl disable --now kubelet >&2
kubectl --kubeconfig admin.conf delete storageclasses --all >&2
cat super-admin.conf || cat admin.conf";

/// kubeadm of this Kubernetes minor reads only the v1beta4 configuration, which older kind releases do not generate.
const FIRST_MINOR_WITHOUT_V1BETA3: u16 = 37;
const FIRST_KIND_MINOR_WITH_V1BETA4: u16 = 32;

/// Runs a single-node kind cluster with a private kubeconfig.
#[derive(Debug, Clone)]
pub struct KindBackend {
    /// The node image.
    pub image: ImageTemplate,
    /// Additional kube-apiserver flags from the user.
    pub flags: ServerFlags,
}

/// The CLI executable of the container engine that kind uses.
#[derive(Clone)]
struct Engine(PathBuf);

struct Node {
    engine: Engine,
    container: String,
    exit_watcher: ChildProcess,
}

impl KindBackend {
    /// The images that kind publishes.
    pub const IMAGE: &str = "kindest/node:v{version}";

    /// Returns the kind configuration for a control plane only: no verdict depends on a CNI, kube-proxy or DNS.
    fn build_configuration(&self, requested: VersionRequest) -> serde_json::Value {
        let server_flags = self.flags.merge_with_defaults(requested.version, &[]);
        let standby_flags = BTreeMap::from([(STANDBY_FLAG.0.to_owned(), STANDBY_FLAG.1.to_owned())]);
        let build_patch = |version: &str, encode_flags: fn(&BTreeMap<String, String>) -> serde_json::Value| {
            let patch = json!({
                "apiVersion": format!("kubeadm.k8s.io/{version}"),
                "kind": "ClusterConfiguration",
                "apiServer": {"extraArgs": encode_flags(&server_flags)},
                "controllerManager": {"extraArgs": encode_flags(&standby_flags)},
                "scheduler": {"extraArgs": encode_flags(&standby_flags)},
            });
            patch.to_string()
        };
        // kind applies the patch that matches the kubeadm API version it generates; v1beta4 takes arguments as a list.
        let patches = [
            build_patch("v1beta3", |flags| json!(flags)),
            build_patch("v1beta4", |flags| {
                flags.iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
            }),
        ];
        json!({
            "apiVersion": "kind.x-k8s.io/v1alpha4",
            "kind": "Cluster",
            "networking": {"disableDefaultCNI": true, "kubeProxyMode": "none"},
            "kubeadmConfigPatches": patches,
        })
    }
}

#[async_trait]
impl Backend for KindBackend {
    async fn start_cluster(&self, requested: VersionRequest, progress: &Progress) -> Result<Cluster> {
        let (mut create, engine) = (create_kind_command()?, Engine::find_on_path()?);
        check_kind_supports(requested.version).await?;
        let image = self.image.resolve_image(requested, &engine, progress).await?;
        progress.report_step(format!("creating a kind cluster from {image}"));
        let workspace = Workspace::with_owned_resources(OwnedResources::KindCluster)?;
        let configuration = workspace.write_file("kind.json", self.build_configuration(requested).to_string())?;
        let kubeconfig = workspace.path().join(KUBECONFIG);
        create.args(["create", "cluster", "--name", &workspace.get_name(), &format!("--image={image}")]);
        create.arg("--config").arg(configuration).arg("--kubeconfig").arg(&kubeconfig).process_group(0);
        workspace.spawn_process("kind", create).await?.wait_for_success().await?;

        let container = format!("{}-control-plane", workspace.get_name());
        let node_kubeconfig = engine.run_command(&["exec", &container, "sh", "-ec", PREPARE_NODE_SCRIPT]).await?;
        let mut wait = Command::new(&engine.0);
        wait.args(["wait", &container]);
        let exit_watcher = workspace.spawn_process("node", wait).await?;
        let config = read_kubeconfig(&kubeconfig, &node_kubeconfig)
            .await
            .map_err(Error::with_action("read kind's kubeconfig"))?;
        Cluster::connect_launched(config, Node { engine, container, exit_watcher }, workspace, requested).await
    }

    async fn run_preflight_checks(&self) -> PreflightReport {
        let images = async {
            let engine = Engine::find_on_path()?;
            Ok(format!(
                "{} is reachable; {}",
                engine.0.display(),
                self.image.describe_local_versions(&engine.list_local_images().await?)
            ))
        };
        PreflightReport::from_required_checks(vec![("kind", read_kind_version().await), ("engine", images.await)])
    }

    fn estimate_memory_mib(&self) -> u64 {
        2048
    }
}

/// Returns a line such as `kind v0.31.0 go1.26.1 linux/amd64`.
async fn read_kind_version() -> Result<String> {
    let mut kind = create_kind_command()?;
    subprocess::run_blocking(move || Ok(subprocess::capture_output(kind.arg("version"))?.trim().to_owned())).await
}

async fn check_kind_supports(version: Version) -> Result<()> {
    if version.minor < FIRST_MINOR_WITHOUT_V1BETA3 {
        return Ok(());
    }
    let kind_version = read_kind_version().await?;
    let kind_minor = kind_version.strip_prefix("kind v0.").and_then(|rest| rest.split('.').next()?.parse::<u16>().ok());
    if kind_minor.is_some_and(|kind_minor| kind_minor < FIRST_KIND_MINOR_WITH_V1BETA4) {
        return Err(Error::Setup(format!(
            "Kubernetes {version} requires kind 0.{FIRST_KIND_MINOR_WITH_V1BETA4} or later (found: {kind_version}); \
             upgrade kind, or use --backend process"
        )));
    }
    Ok(())
}

/// Returns the configuration of the kubeconfig at `path`, with the credentials in `node_kubeconfig`.
async fn read_kubeconfig(path: &Path, node_kubeconfig: &str) -> Result<kube::Config, kube::config::KubeconfigError> {
    let mut kubeconfig = Kubeconfig::read_from(path)?;
    for (user, node_user) in kubeconfig.auth_infos.iter_mut().zip(Kubeconfig::from_yaml(node_kubeconfig)?.auth_infos) {
        user.auth_info = node_user.auth_info;
    }
    let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?;
    // The server is on loopback, so ignore HTTPS_PROXY.
    config.proxy_url = None;
    Ok(config)
}

impl Engine {
    /// Selects the container engine the same way as kind.
    fn find_on_path() -> Result<Self> {
        let provider = get_env_var("KIND_EXPERIMENTAL_PROVIDER");
        let names = provider.as_deref().map_or(vec!["docker", "nerdctl", "podman"], |name| vec![name]);
        let not_found_error = || Error::Setup(format!("kind needs a container engine on PATH: {}", names.join(" or ")));
        subprocess::find_program(&names).map(Self).ok_or_else(not_found_error)
    }

    async fn run_command(&self, arguments: &[&str]) -> Result<String> {
        let mut command = Command::new(&self.0);
        command.args(arguments);
        subprocess::run_blocking(move || subprocess::capture_output(&mut command)).await
    }
}

#[async_trait]
impl ImageStore for Engine {
    async fn list_local_images(&self) -> Result<Vec<String>> {
        Ok(self
            .run_command(&["images", "--format", "{{.Repository}}:{{.Tag}}"])
            .await?
            .lines()
            .map(String::from)
            .collect())
    }

    async fn has_image(&self, image: &str) -> bool {
        self.run_command(&["image", "inspect", "--", image]).await.is_ok()
    }

    async fn pull_image(&self, image: &str) -> Result<()> {
        let mut pull = Command::new(&self.0);
        pull.args(["pull", "--quiet", "--", &qualify_image_name(image)]);
        let workspace = Workspace::new()?;
        workspace.spawn_process("pull", pull).await?.wait_for_success().await
    }
}

#[async_trait]
impl ServerHost for Node {
    async fn wait_for_exit(&mut self) -> Error {
        self.exit_watcher.wait_for_exit().await;
        let status = format!("exit status:{}", self.exit_watcher.read_log_tail().replace("    ", " "));
        let log = self.engine.run_command(&["logs", &self.container]).await.unwrap_or_else(|error| error.to_string());
        Error::Exited { program: "the kind node".to_owned(), status, log: subprocess::format_log_tail(log.as_bytes()) }
    }

    async fn read_log_tail(&mut self) -> String {
        let script = format!("tail -q -n 50 /var/log/containers/{API_SERVER}-*.log");
        let log = self.engine.run_command(&["exec", &self.container, "sh", "-c", &script]).await;
        subprocess::format_log_tail(log.unwrap_or_else(|error| error.to_string()).as_bytes())
    }
}
