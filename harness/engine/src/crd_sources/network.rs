//! The interface for downloads. Its implementation needs a network stack and a runtime, so the caller supplies it.

use std::fmt::Debug;
use std::path::Path;
use std::process::Command;

use crdmatrix_core::Value;

use super::Url;
use crate::BoxError;
use crate::git::TemporaryDirectory;

/// Downloads with limits on time and size, and retries. Errors may contain credentials; the engine redacts them.
pub trait Network: Debug + Sync {
    /// Returns the body at `url`, or `None` if the response is 404. Errors if it is longer than `max_bytes`.
    fn download_file(&self, url: &Url, max_bytes: u64) -> Result<Option<Vec<u8>>, BoxError>;

    /// Runs the command that `build_command` returns for an empty directory, and returns that directory.
    fn run_download(&self, build_command: &dyn Fn(&Path) -> Command) -> Result<Box<dyn TemporaryDirectory>, BoxError>;

    /// Returns the CRDs of the cluster of the kubeconfig context `context`. Sends only GET requests.
    fn list_cluster_crds(&self, context: &str) -> Result<Vec<Value>, BoxError>;
}
