//! The results of a test run.

use std::fmt;

use crdmatrix_core::Version;
use serde::Serialize;

use super::Coverage;
use crate::Exit;
use crate::results::{InputError, VersionColumn};

/// The result of one test on one version, from the least severe to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestStatus {
    /// The test's or its suite's `k8s` excludes the version.
    Skipped,
    /// Every response is as expected.
    Passed,
    /// A response is not as expected.
    Failed,
    /// The test is invalid, has no CRD, or has a request that cannot be validated.
    NotRun,
    /// The validator and the server differ.
    Diverged,
    /// The server was unavailable or crashed.
    NoResponse,
}

/// A status and its explanation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[allow(missing_docs)]
pub struct TestOutcome {
    pub status: TestStatus,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
}

/// One test on all versions.
#[derive(Debug, Serialize)]
pub struct TestResult {
    /// The suite's file.
    pub file: String,
    /// The line of the test.
    pub line: usize,
    /// The suite's name.
    pub suite: String,
    /// `onCreate` or `onUpdate`.
    pub section: &'static str,
    /// The test's name.
    pub name: String,
    /// One entry for each of [`TestReport::columns`]: the worst outcome among the CRDs that the test ran against.
    #[serde(skip)]
    pub outcomes: Vec<TestOutcome>,
}

/// The results of all suites.
#[derive(Debug)]
pub struct TestReport {
    /// The versions that ran, oldest first.
    pub columns: Vec<VersionColumn>,
    /// In file order.
    pub tests: Vec<TestResult>,
    /// The errors that belong to no single test.
    pub errors: Vec<InputError>,
    /// Remarks that do not affect the exit code.
    pub notes: Vec<String>,
    /// The rule coverage, if it was requested.
    pub coverage: Option<Coverage>,
}

impl TestStatus {
    /// Returns the exit code of a run whose worst status this is.
    pub fn exit_code(self) -> Exit {
        match self {
            Self::Skipped | Self::Passed => Exit::Success,
            Self::Failed => Exit::Unexpected,
            Self::NotRun => Exit::BadInput,
            Self::Diverged => Exit::Diverged,
            Self::NoResponse => Exit::NoServer,
        }
    }
}

impl fmt::Display for TestStatus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Skipped => "skipped",
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::NotRun => "not run",
            Self::Diverged => "diverged",
            Self::NoResponse => "no response",
        })
    }
}

impl TestOutcome {
    pub(super) fn new(status: TestStatus, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }
}

impl TestResult {
    /// Returns the most severe status on any version.
    pub fn get_worst_status(&self) -> TestStatus {
        self.outcomes.iter().map(|outcome| outcome.status).max().unwrap_or(TestStatus::Skipped)
    }
}

impl TestReport {
    /// Returns the version of each column.
    pub fn list_versions(&self) -> Vec<Version> {
        self.columns.iter().map(|column| column.k8s).collect()
    }

    /// Returns the highest exit code that applies.
    pub fn exit_code(&self) -> Exit {
        let conditions = [
            (self.coverage.as_ref().is_some_and(Coverage::is_insufficient), Exit::Unexpected),
            (!self.errors.is_empty(), Exit::BadInput),
            (self.columns.iter().any(|column| column.error.is_some()), Exit::NoServer),
        ];
        let other_codes = conditions.into_iter().filter_map(|(is_met, exit)| is_met.then_some(exit));
        self.tests
            .iter()
            .map(|test| test.get_worst_status().exit_code())
            .chain(other_codes)
            .fold(Exit::Success, Exit::max)
    }
}
