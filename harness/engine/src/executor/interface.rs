//! The executor traits and their results.

use std::sync::Arc;

use crdmatrix_core::{GoVersion, Version};
use crdmatrix_validator::Verdict;

use crate::Error;
use crate::config::Toolchains;
use crate::plan::Plan;

/// Executes a plan against Kubernetes versions. Calls are independent: each starts with empty servers.
pub trait PlanExecutor: Send {
    /// Returns one [`VersionResults`] for each of `versions`, in the same order.
    fn execute_plan(&mut self, plan: &Plan, versions: &[Version]) -> Vec<VersionResults>;
}

/// An executor whose servers can outlive a plan.
pub trait ServerExecutor: PlanExecutor {
    /// Starts servers that run until this executor is dropped, so that many plans execute without startup time or
    /// progress output. Returns the versions that actually run. If a server exits, the current plan fails and the
    /// next plan starts a new server.
    fn start_servers(&mut self, versions: &[Version]) -> Result<Vec<Version>, Error>;
}

/// The results of executing a plan on one version.
#[derive(Debug, Clone)]
pub struct VersionResults {
    /// The version that actually ran, or the requested version if none did.
    pub version: Version,
    /// The toolchain that the server reported, or that a prediction assumed instead of the official one.
    pub go_version: Option<GoVersion>,
    /// One entry for each of [`Plan::documents`]; `None` if no verdict was obtained. Versions may share equal verdicts.
    pub verdicts: Vec<Option<Arc<Verdict>>>,
    /// The reason for missing verdicts: the server was unavailable or exited.
    pub failure: Option<String>,
}

impl VersionResults {
    /// Creates results that contain only the documents that `plan` skips. An executor fills in the rest.
    pub fn new(plan: &Plan, version: Version) -> Self {
        let verdicts =
            plan.documents.iter().map(|document| Some(Verdict::skipped(document.skip_reason.as_ref()?).into()));
        Self { version, go_version: None, verdicts: verdicts.collect(), failure: None }
    }

    /// Creates results that skip every document with `reason`, for an executor that does not support `version`.
    pub fn with_all_skipped(plan: &Plan, version: Version, reason: &str) -> Self {
        Self {
            version,
            go_version: None,
            verdicts: vec![Some(Verdict::skipped(reason).into()); plan.documents.len()],
            failure: None,
        }
    }

    /// Returns the toolchains of `results`, with which the same builds can be predicted.
    pub fn collect_toolchains(results: &[Self]) -> Toolchains {
        results.iter().filter_map(|results| Some((results.version, results.go_version?))).collect()
    }

    /// Returns the verdict for each document, with missing verdicts replaced by skipped ones.
    pub fn into_verdicts(self) -> impl Iterator<Item = Verdict> {
        self.verdicts.into_iter().map(unwrap_or_skipped).map(Arc::unwrap_or_clone)
    }
}

/// Returns `verdict`, or a skipped verdict if it is `None`.
pub(crate) fn unwrap_or_skipped(verdict: Option<Arc<Verdict>>) -> Arc<Verdict> {
    verdict.unwrap_or_else(|| Verdict::skipped("no response").into())
}
