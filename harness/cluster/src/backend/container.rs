//! Runs kube-apiserver and etcd in two containers, using testcontainers.

use std::collections::HashMap;
use std::mem::ManuallyDrop;
use std::net::Ipv4Addr;
use std::time::Duration;

use async_trait::async_trait;
use testcontainers::bollard::models::{HostConfig, PortBinding};
use testcontainers::bollard::query_parameters::{InspectImageOptions, ListImagesOptions};
use testcontainers::core::ContainerPort;
use testcontainers::runners::AsyncRunner;
use testcontainers::{ContainerAsync, ContainerRequest, GenericImage, ImageExt};

use super::credentials::Credentials;
use super::images::ImageStore;
use super::{Backend, ImageTemplate, PreflightReport, ServerFlags, flags};
use crate::binaries::{API_SERVER, ETCD};
use crate::cluster::ServerHost;
use crate::workspace::docker::{CONNECT_ACTION, WORKSPACE_LABEL, connect_to_docker};
use crate::workspace::{OwnedResources, Workspace};
use crate::{Cluster, Error, Progress, Result, VersionRequest, subprocess};

const API_SERVER_PORT: u16 = 6443;
const ETCD_URL: &str = "http://127.0.0.1:2379";
const CREDENTIALS_DIRECTORY: &str = "/crdmatrix";

/// Runs kube-apiserver and etcd in containers that share a network namespace. Only the API server's port is
/// published, and only on loopback.
#[derive(Debug, Clone)]
pub struct ContainerBackend {
    /// An image with `kube-apiserver` on its PATH.
    pub api_server_image: ImageTemplate,
    /// An image with `etcd` on its PATH.
    pub etcd_image: ImageTemplate,
    /// Additional kube-apiserver flags from the user.
    pub flags: ServerFlags,
}

struct Engine(testcontainers::bollard::Docker);

/// The workspace either removes containers by label or keeps them, so testcontainers must not remove them on drop.
type RunningContainer = ManuallyDrop<ContainerAsync<GenericImage>>;

struct Containers {
    etcd: RunningContainer,
    api_server: RunningContainer,
}

impl ContainerBackend {
    /// The official images of kube-apiserver.
    pub const API_SERVER_IMAGE: &str = "registry.k8s.io/kube-apiserver:v{version}";
    /// An official etcd image that is compatible with every supported version.
    pub const ETCD_IMAGE: &str = "registry.k8s.io/etcd:3.5.21-0";
}

#[async_trait]
impl Backend for ContainerBackend {
    async fn start_cluster(&self, requested: VersionRequest, progress: &Progress) -> Result<Cluster> {
        let engine = Engine(connect_to_docker().await?);
        let image = self.api_server_image.resolve_image(requested, &engine, progress).await?;
        let selected_version = self.api_server_image.extract_versions(std::slice::from_ref(&image)).pop();
        let etcd_image = self.etcd_image.render_reference(selected_version.unwrap_or(requested.version));
        engine.ensure_image(&etcd_image, progress).await?;
        progress.report_step(format!("starting {image}"));

        let workspace = Workspace::with_owned_resources(OwnedResources::Containers)?;
        let etcd = build_image(&etcd_image, ETCD)
            .with_exposed_port(ContainerPort::Tcp(API_SERVER_PORT))
            .with_cmd(flags::build_etcd_arguments("/tmp/data", ETCD_URL, "http://127.0.0.1:2380"))
            .with_host_config_modifier(publish_on_loopback);
        let etcd = start_container(etcd, &workspace).await?;

        let credentials = Credentials::new()?;
        let mut api_server = build_image(&image, API_SERVER)
            .with_cmd(self.flags.build_standalone_arguments(requested.version, ETCD_URL, "0.0.0.0", API_SERVER_PORT))
            .with_working_dir(CREDENTIALS_DIRECTORY)
            .with_network(format!("container:{}", etcd.id()));
        for (name, contents) in credentials.to_files() {
            api_server = api_server.with_copy_to(format!("{CREDENTIALS_DIRECTORY}/{name}"), contents.into_bytes());
        }
        // If the etcd container has exited, there is no network to join and no port; its log contains the cause.
        let started = async {
            let port =
                etcd.get_host_port_ipv4(API_SERVER_PORT).await.map_err(Error::with_action("find the server's port"))?;
            Ok((port, start_container(api_server, &workspace).await?))
        };
        let (port, api_server) = match started.await {
            Ok(started) => started,
            Err(error) => return Err(get_exit_error(ETCD, &etcd).await.unwrap_or(error)),
        };
        let config = credentials.write_kubeconfig((Ipv4Addr::LOCALHOST, port).into(), &workspace)?;
        Cluster::connect_launched(config, Containers { etcd, api_server }, workspace, requested).await
    }

    async fn run_preflight_checks(&self) -> PreflightReport {
        let images = async { Engine(connect_to_docker().await?).list_local_images().await };
        let status =
            images.await.map(|images| format!("reachable; {}", self.api_server_image.describe_local_versions(&images)));
        PreflightReport::from_required_checks(vec![("engine", status)])
    }

    fn estimate_memory_mib(&self) -> u64 {
        1400
    }
}

fn parse_image_reference(reference: &str) -> GenericImage {
    // A colon before the last slash belongs to the registry's port.
    let (name, tag) = reference.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((reference, "latest"));
    GenericImage::new(name, tag)
}

fn build_image(reference: &str, entrypoint: &str) -> GenericImage {
    parse_image_reference(reference).with_entrypoint(entrypoint)
}

fn publish_on_loopback(host_config: &mut HostConfig) {
    // Without a host port, the engine picks a free one.
    let binding = PortBinding { host_ip: Some(Ipv4Addr::LOCALHOST.to_string()), host_port: None };
    host_config.publish_all_ports = Some(false);
    host_config.port_bindings = Some(HashMap::from([(format!("{API_SERVER_PORT}/tcp"), Some(vec![binding]))]));
}

async fn start_container(request: ContainerRequest<GenericImage>, workspace: &Workspace) -> Result<RunningContainer> {
    let request =
        flags::GO_RUNTIME_ENV.iter().fold(request, |request, (name, value)| request.with_env_var(*name, *value));
    let to_error = Error::with_action(format!("start {}", request.descriptor()));
    let _startup_guard = workspace.acquire_startup_guard().await;
    request.with_label(WORKSPACE_LABEL, workspace.get_name()).start().await.map(ManuallyDrop::new).map_err(to_error)
}

async fn get_exit_error(program: &str, container: &RunningContainer) -> Option<Error> {
    let status = match container.exit_code().await {
        Ok(None) => return None,
        Ok(Some(code)) => format!("exit status: {code}"),
        Err(error) => error.to_string(),
    };
    Some(Error::Exited { program: program.to_owned(), status, log: read_log_tail(container).await })
}

async fn read_log_tail(container: &RunningContainer) -> String {
    subprocess::format_log_tail(&container.stderr_to_vec().await.unwrap_or_default())
}

#[async_trait]
impl ImageStore for Engine {
    async fn list_local_images(&self) -> Result<Vec<String>> {
        let images = self.0.list_images(None::<ListImagesOptions>).await.map_err(Error::with_action(CONNECT_ACTION))?;
        Ok(images.into_iter().flat_map(|image| image.repo_tags).collect())
    }

    async fn has_image(&self, image: &str) -> bool {
        self.0.inspect_image(image, None::<InspectImageOptions>).await.is_ok()
    }

    async fn pull_image(&self, image: &str) -> Result<()> {
        parse_image_reference(image).pull_image().await.map(drop).map_err(Error::with_action("complete the pull"))
    }
}

#[async_trait]
impl ServerHost for Containers {
    async fn wait_for_exit(&mut self) -> Error {
        loop {
            for (program, container) in [(ETCD, &self.etcd), (API_SERVER, &self.api_server)] {
                if let Some(error) = get_exit_error(program, container).await {
                    return error;
                }
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    async fn read_log_tail(&mut self) -> String {
        read_log_tail(&self.api_server).await
    }
}
