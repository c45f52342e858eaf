//! A set of server binaries, and the interface for downloading one.

use std::path::{Path, PathBuf};
use std::process::Command;

use async_trait::async_trait;
use crdmatrix_core::Version;

use crate::workspace::Workspace;
use crate::{Error, Progress, Result, subprocess};

pub(crate) const API_SERVER: &str = "kube-apiserver";
pub(crate) const ETCD: &str = "etcd";
pub(super) const PROGRAMS: [&str; 2] = [API_SERVER, ETCD];

/// A directory that contains kube-apiserver and etcd.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Binaries {
    /// The version of kube-apiserver.
    pub version: Version,
    /// The absolute path of the directory.
    pub directory: PathBuf,
}

impl Binaries {
    /// Errors unless both programs print their version, which a truncated program cannot.
    pub(crate) async fn verify_programs(&self) -> Result<()> {
        for program in PROGRAMS.map(|program| self.directory.join(program)) {
            let mut command = Command::new(&program);
            if subprocess::run_blocking(move || subprocess::capture_output(command.arg("--version"))).await?.is_empty()
            {
                return Err(Error::Setup(format!("{} --version printed nothing", program.display())));
            }
        }
        Ok(())
    }
}

/// A source from which binaries can be downloaded.
#[async_trait]
pub trait BinarySource: Send + Sync {
    /// Returns the display name.
    fn name(&self) -> &'static str;

    /// Returns the versions that are available for this platform.
    async fn list_versions(&self) -> Result<Vec<Version>>;

    /// Downloads `version` into `workspace`, and returns the directory that contains the programs.
    async fn fetch_binaries(&self, version: Version, workspace: &Workspace, progress: &Progress) -> Result<PathBuf>;
}

pub(super) fn has_all_programs(directory: &Path) -> bool {
    PROGRAMS.iter().all(|program| directory.join(program).is_file())
}
