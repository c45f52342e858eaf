//! The executors of a hunt: running servers and the offline validator. Both execute cases in batches.

use std::collections::BTreeMap;
use std::fmt;

use crdmatrix_core::Version;
use crdmatrix_engine::config::Toolchains;
use crdmatrix_engine::executor::{PlanExecutor, ServerExecutor, VersionResults};
use crdmatrix_engine::plan::Plan;
use crdmatrix_engine::text::escape_single_line;
use crdmatrix_validator::Verdict;

use crate::case::{Case, GroupAlias};
use crate::{Error, HuntReporter};

/// The number of server failures that a hunt tolerates before it aborts.
const MAX_SERVER_FAILURES: usize = 5;

/// Identifies an executor and its Kubernetes version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ExecutorId {
    Validator(Version),
    Server(Version),
}

/// Two executors that are expected to return the same verdicts.
pub type ExecutorPair = [ExecutorId; 2];

/// One executor's verdicts on the documents of a case. A document without a response has a `Skipped` verdict.
pub type Verdicts = Vec<Verdict>;

/// The running servers and the validator.
pub struct ExecutorPool<'a> {
    servers: &'a mut dyn ServerExecutor,
    pub(crate) reporter: &'a dyn HuntReporter,
    validator: &'a mut dyn PlanExecutor,
    /// Maps each running version to the version that was requested.
    requested_versions: BTreeMap<Version, Version>,
    /// The toolchains that the servers reported, which the validator assumes.
    pub(crate) toolchains: Toolchains,
    execution_count: usize,
    /// The cases on which a server failed, with the error message.
    pub(crate) failures: Vec<(Case, String)>,
}

impl<'a> ExecutorPool<'a> {
    /// Starts a server for each of `versions`.
    pub fn start(
        servers: &'a mut dyn ServerExecutor,
        validator: &'a mut dyn PlanExecutor,
        versions: &[Version],
        reporter: &'a dyn HuntReporter,
    ) -> Result<Self, Error> {
        let requested_versions = servers.start_servers(versions)?.into_iter().zip(versions.iter().copied()).collect();
        Ok(Self {
            servers,
            reporter,
            validator,
            requested_versions,
            toolchains: Toolchains::default(),
            execution_count: 0,
            failures: Vec::new(),
        })
    }

    /// Returns the running versions, oldest first.
    pub fn list_versions(&self) -> Vec<Version> {
        self.requested_versions.keys().copied().collect()
    }

    /// Returns, for each case, the verdicts of each of `executors`.
    pub(crate) fn execute_cases(
        &mut self,
        cases: &[Case],
        executors: &[ExecutorId],
    ) -> Result<Vec<Vec<Verdicts>>, Error> {
        let (live, offline): (Vec<_>, Vec<_>) =
            executors.iter().partition(|executor| matches!(executor, ExecutorId::Server(_)));
        let to_versions =
            |executors: Vec<ExecutorId>| executors.into_iter().map(ExecutorId::get_version).collect::<Vec<_>>();
        let mut live = self.execute_live(cases, &to_versions(live))?.into_iter();
        let mut offline = self.execute_offline(cases, &to_versions(offline)).into_iter();
        let mut results = vec![Vec::new(); cases.len()];
        for executor in executors {
            let executor_results = if matches!(executor, ExecutorId::Server(_)) { live.next() } else { offline.next() };
            results
                .iter_mut()
                .zip(executor_results.unwrap_or_default())
                .for_each(|(case_results, verdicts)| case_results.push(verdicts));
        }
        Ok(results)
    }

    /// Returns, for each version, the validator's verdicts on each case.
    pub(crate) fn execute_offline(&mut self, cases: &[Case], versions: &[Version]) -> Vec<Vec<Verdicts>> {
        let mut plan = Plan::new(&cases.iter().map(|case| case.to_input_set(None)).collect::<Vec<_>>());
        plan.toolchains = self.toolchains.clone();
        self.validator.execute_plan(&plan, versions).into_iter().map(|results| group_by_case(results, cases)).collect()
    }

    fn execute_live(&mut self, cases: &[Case], versions: &[Version]) -> Result<Vec<Vec<Verdicts>>, Error> {
        let aliases: Vec<_> = (self.execution_count..).take(cases.len()).map(GroupAlias::new).collect();
        self.execution_count += cases.len();
        let sets: Vec<_> = cases.iter().zip(&aliases).map(|(case, alias)| case.to_input_set(Some(alias))).collect();
        let requested: Vec<_> =
            versions.iter().map(|version| self.requested_versions.get(version).unwrap_or(version)).copied().collect();
        let mut all_verdicts = Vec::new();
        let version_results = self.servers.execute_plan(&Plan::new(&sets), &requested);
        for (mut results, requested) in version_results.into_iter().zip(requested) {
            let (version, failure) = (results.version, results.failure.take());
            if let Some(go_version) = results.go_version {
                self.toolchains.insert(version, go_version);
            }
            let mut verdicts = group_by_case(results, cases);
            verdicts.iter_mut().zip(&aliases).for_each(|(case_verdicts, alias)| {
                case_verdicts.iter_mut().for_each(|verdict| alias.restore_group(verdict))
            });
            if let Some(failure) = failure {
                self.reporter.report_progress(&format!(
                    "{version}: {}",
                    escape_single_line(failure.lines().next().unwrap_or_default())
                ));
                self.servers.start_servers(&[requested])?;
                if let [case] = cases {
                    self.failures.push((case.clone(), format!("{version}: {failure}")));
                } else {
                    // Retry the cases individually to identify the one that caused the failure, if any.
                    let execute_single =
                        |case| Ok(self.execute_live(std::slice::from_ref(case), &[version])?.concat().concat());
                    verdicts = cases.iter().map(execute_single).collect::<Result<_, Error>>()?;
                }
            }
            if self.failures.len() > MAX_SERVER_FAILURES {
                return Err(Error::TooManyServerFailures);
            }
            all_verdicts.push(verdicts);
        }
        Ok(all_verdicts)
    }
}

fn group_by_case(results: VersionResults, cases: &[Case]) -> Vec<Verdicts> {
    let mut verdicts = results.into_verdicts();
    cases.iter().map(|case| verdicts.by_ref().take(case.documents.len()).collect()).collect()
}

impl ExecutorId {
    pub fn get_version(self) -> Version {
        let (Self::Validator(version) | Self::Server(version)) = self;
        version
    }
}

impl fmt::Display for ExecutorId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Validator(_) => f.write_str("the validator"),
            Self::Server(version) => write!(f, "{version}"),
        }
    }
}
