//! Locates the kind CLI, and deletes the cluster that a workspace owns.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use super::KUBECONFIG;
use crate::{Error, Result, subprocess};

pub(crate) fn create_kind_command() -> Result<Command> {
    let not_found_error = || Error::Setup("kind is not on PATH; install it, or use --backend process".to_owned());
    subprocess::find_program(&["kind"]).map(Command::new).ok_or_else(not_found_error)
}

/// Deletes the cluster `name`, if it exists. Passes the kubeconfig in `directory` so that kind does not edit the
/// user's kubeconfig.
pub(super) fn delete_cluster(name: &str, directory: &Path) -> Result<()> {
    let mut delete = create_kind_command()?;
    delete.args(["delete", "cluster", "--name", name, "--kubeconfig"]).arg(directory.join(KUBECONFIG));
    // A separate process group lets the command survive a second Ctrl-C.
    subprocess::capture_output(delete.process_group(0)).map(drop)
}
