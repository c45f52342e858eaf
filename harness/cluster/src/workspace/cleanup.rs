//! Cleans up workspaces, either of this process or of a finished run.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::directory::{DIRECTORY_PREFIX, get_directory_name};
use super::record::{OwnedResources, RECORD_FILE, get_docker_host, read_record};
use super::{docker, kind, process};
use crate::{Error, Result, subprocess};

/// The result of [`clean_workspaces`] for one workspace.
#[derive(Debug)]
pub enum CleanupOutcome {
    /// The workspace and all its resources were removed.
    Removed,
    /// The run that created the workspace is still active.
    InUse,
    /// The cleanup failed; the workspace remains for a later attempt.
    Failed(Error),
}

/// Removes the current user's workspaces in `root` whose runs have ended: kept ones and those of killed runs.
pub fn clean_workspaces(root: &Path) -> Result<Vec<(PathBuf, CleanupOutcome)>> {
    let user_id = rustix::process::geteuid().as_raw();
    let entries = fs::read_dir(root).map_err(Error::with_path(root))?.flatten();
    let mut directories: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(DIRECTORY_PREFIX))
        .filter(|entry| entry.metadata().is_ok_and(|metadata| metadata.is_dir() && metadata.uid() == user_id))
        .map(|entry| entry.path())
        .filter(|directory| read_record(directory).is_some())
        .collect();
    directories.sort();
    let clean_workspace = |directory: PathBuf| {
        let record = File::open(directory.join(RECORD_FILE)).ok()?;
        let outcome = match record.try_lock() {
            Ok(()) => remove_workspace(&directory).map_or_else(CleanupOutcome::Failed, |()| CleanupOutcome::Removed),
            Err(_) => CleanupOutcome::InUse,
        };
        Some((directory, outcome))
    };
    Ok(directories.into_iter().filter_map(clean_workspace).collect())
}

/// Stops the resources that `directory` owns and deletes it. On failure, the record file remains.
pub(super) fn remove_workspace(directory: &Path) -> Result<()> {
    let Some(record) = read_record(directory) else { return delete_directory(directory) };
    process::kill_processes(directory)?;
    if record.owned_resources != OwnedResources::Nothing && record.docker_host != get_docker_host() {
        let host = record.docker_host.map_or("unset".to_owned(), |host| format!("set to {host}"));
        return Err(Error::Setup(format!("its containers are on another engine; retry with DOCKER_HOST {host}")));
    }
    match record.owned_resources {
        OwnedResources::Nothing => {}
        OwnedResources::KindCluster => kind::delete_cluster(&get_directory_name(directory), directory)?,
        OwnedResources::Containers => docker::remove_workspace_containers(&get_directory_name(directory))?,
    }
    delete_directory(directory)
}

fn delete_directory(directory: &Path) -> Result<()> {
    // Retry once: after a signal, another thread may still be writing a file, and generators such as Go leave
    // read-only directories.
    let retry = |_| {
        let _ = subprocess::capture_output(Command::new("chmod").args(["-R", "u+rwX"]).arg(directory));
        fs::remove_dir_all(directory)
    };
    match fs::remove_dir_all(directory).or_else(retry) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::with_path(directory)(error)),
        _ => Ok(()),
    }
}
