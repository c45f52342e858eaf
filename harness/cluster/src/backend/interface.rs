//! The interface that every backend implements.

use async_trait::async_trait;

use crate::{Cluster, Progress, Result, VersionRequest};

/// Provides an API server of a requested version.
#[async_trait]
pub trait Backend: Send + Sync {
    /// Starts a server and waits until it responds. On failure, removes everything that it started.
    async fn start_cluster(&self, requested: VersionRequest, progress: &Progress) -> Result<Cluster>;

    /// Checks the backend's prerequisites without starting anything.
    async fn run_preflight_checks(&self) -> PreflightReport;

    /// Returns the local memory, in MiB, that one server uses under load.
    fn estimate_memory_mib(&self) -> u64;
}

/// The results of a backend's prerequisite checks.
#[derive(Debug)]
pub struct PreflightReport {
    /// Whether the backend can provide a server.
    pub is_usable: bool,
    /// The name of each check, with a description of what was found or the error.
    pub checks: Vec<(&'static str, Result<String>)>,
}

impl PreflightReport {
    pub(super) fn from_required_checks(checks: Vec<(&'static str, Result<String>)>) -> Self {
        Self { is_usable: checks.iter().all(|(_, result)| result.is_ok()), checks }
    }
}
