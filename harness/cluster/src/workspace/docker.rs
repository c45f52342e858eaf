//! Connects to a Docker engine, and removes the containers that a workspace owns.

use std::collections::HashMap;

use testcontainers::bollard::Docker;
use testcontainers::bollard::errors::Error as EngineError;
use testcontainers::bollard::query_parameters::{ListContainersOptionsBuilder, RemoveContainerOptionsBuilder};
use testcontainers::core::client::docker_client_instance;

use crate::{Error, Result, subprocess};

/// The container label whose value is the name of the owning workspace.
pub(crate) const WORKSPACE_LABEL: &str = "crdmatrix.workspace";
pub(crate) const CONNECT_ACTION: &str = "reach a Docker engine (start one, or set DOCKER_HOST)";

pub(crate) async fn connect_to_docker() -> Result<Docker> {
    docker_client_instance().await.map_err(Error::with_action(CONNECT_ACTION))
}

/// Removes the containers of the workspace `name`.
pub(super) fn remove_workspace_containers(name: &str) -> Result<()> {
    let removal = async {
        let docker = connect_to_docker().await?;
        let filters = HashMap::from([("label", vec![format!("{WORKSPACE_LABEL}={name}")])]);
        let options = ListContainersOptionsBuilder::new().all(true).filters(&filters).build();
        let containers = docker.list_containers(Some(options)).await.map_err(Error::with_action("list containers"))?;
        for id in containers.into_iter().filter_map(|container| container.id) {
            let options = RemoveContainerOptionsBuilder::new().force(true).v(true).build();
            match docker.remove_container(&id, Some(options)).await {
                // The container is already removed or being removed.
                Ok(()) | Err(EngineError::DockerResponseServerError { status_code: 404 | 409, .. }) => {}
                Err(error) => return Err(Error::with_action(format!("remove the container {id}"))(error)),
            }
        }
        Ok(())
    };
    // Destructors call this both inside and outside a runtime, so use a dedicated thread and runtime.
    std::thread::scope(|scope| scope.spawn(|| subprocess::block_on(removal)).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
