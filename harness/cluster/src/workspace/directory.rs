//! Creates a workspace, and removes it on drop.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::record::{RECORD_FILE, RECORD_VERSION, WorkspaceRecord, get_docker_host};
use super::{OwnedResources, cleanup, signals};
use crate::{Error, Result};

pub(super) const DIRECTORY_PREFIX: &str = "crdmatrix-";
/// The file name of the kubeconfig in a cluster's workspace.
pub(crate) const KUBECONFIG: &str = "kubeconfig";

/// A private temporary directory. It is removed on drop, on a signal (see [`install_signal_handlers`]), or by
/// [`clean_workspaces`].
#[derive(Debug)]
pub struct Workspace {
    pub(super) path: PathBuf,
    _lock: File,
}

impl Workspace {
    /// Creates a workspace that owns no containers or kind cluster.
    pub fn new() -> Result<Self> {
        Self::with_owned_resources(OwnedResources::Nothing)
    }

    pub(crate) fn with_owned_resources(owned_resources: OwnedResources) -> Result<Self> {
        let mut owned_directories = signals::lock_owned_directories();
        let root =
            std::path::absolute(std::env::temp_dir()).map_err(Error::with_action("find the temporary directory"))?;
        let directory = tempfile::Builder::new()
            .prefix(&format!("{DIRECTORY_PREFIX}{}", generate_random_hex::<5>()?))
            .rand_bytes(0)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(&root)
            .map_err(Error::with_path(&root))?;
        let record = WorkspaceRecord { version: RECORD_VERSION, owned_resources, docker_host: get_docker_host() };
        let path = directory.path().join(RECORD_FILE);
        let lock = File::create_new(&path).map_err(Error::with_path(&path))?;
        lock.lock().and_then(|()| Ok(serde_json::to_writer(&lock, &record)?)).map_err(Error::with_path(&path))?;
        let path = directory.keep();
        owned_directories.push(path.clone());
        Ok(Self { path, _lock: lock })
    }

    /// Returns the path of the directory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the directory name, which is also the kind cluster's name and the value of the container label.
    pub(crate) fn get_name(&self) -> String {
        get_directory_name(&self.path)
    }

    pub(crate) fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path.join(name);
        fs::write(&path, contents).map_err(Error::with_path(&path))?;
        Ok(path)
    }

    /// Returns a guard that delays signal-triggered cleanup, so that the cleanup cannot miss a resource being started.
    pub(crate) async fn acquire_startup_guard(&self) -> impl Drop + Send + use<> {
        signals::STARTUP_LOCK.read().await
    }

    /// Disables automatic removal, leaving the workspace for [`clean_workspaces`].
    pub(crate) fn disable_cleanup(&self) {
        self.release_ownership();
    }

    /// Removes the workspace and its resources immediately. Errors if the cleanup fails.
    pub(crate) fn clean_up(&self) -> Result<()> {
        if !signals::lock_owned_directories().contains(&self.path) {
            return Ok(());
        }
        let result = cleanup::remove_workspace(&self.path);
        self.release_ownership();
        result
    }

    fn release_ownership(&self) {
        signals::lock_owned_directories().retain(|path| *path != self.path);
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // A workspace that cannot be removed keeps its record, so `crdmatrix clean` reports it later.
        let _ = self.clean_up();
    }
}

pub(super) fn get_directory_name(directory: &Path) -> String {
    directory.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns `BYTES` cryptographically random bytes in hexadecimal.
pub(crate) fn generate_random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(Error::with_action("get random bytes"))?;
    Ok(hex::encode(bytes))
}
