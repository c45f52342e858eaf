//! A parsed suite.

use std::path::PathBuf;

use crdmatrix_core::{Value, Version};

use super::expected_error::ExpectedError;
use crate::config::versions::Versions;

/// One document of a suite file.
#[derive(Debug)]
pub(crate) struct Suite {
    /// The name of the file in reports.
    pub file: String,
    /// The canonical directory of the file.
    pub directory: PathBuf,
    pub name: String,
    pub(super) settings: SuiteSettings,
    pub(super) tests: Vec<Test>,
}

/// The keys that apply to all tests of a suite.
#[derive(Debug, Default)]
pub(super) struct SuiteSettings {
    pub crd_name: Option<String>,
    /// The only version of the CRD that is installed.
    pub crd_version: Option<String>,
    /// A leading `-` requires the gate to be disabled.
    pub feature_gates: Vec<String>,
    /// Relative to the suite's directory, as are `policy_paths`.
    pub crd_paths: Vec<PathBuf>,
    pub policy_paths: Vec<PathBuf>,
    pub inline_policies: Vec<Value>,
    pub versions: Option<Versions>,
    pub user: Option<UserSpec>,
    pub base: Option<Value>,
}

#[derive(Debug)]
pub(super) struct Test {
    pub name: String,
    pub line: usize,
    /// `onCreate` or `onUpdate`.
    pub section: &'static str,
    /// The error is the reason why the test cannot run.
    pub spec: Result<TestSpec, String>,
}

#[derive(Debug)]
pub(super) struct TestSpec {
    pub versions: Option<Versions>,
    pub user: Option<UserSpec>,
    /// JSON patch operations that give the CRD under which `initial` is stored.
    pub crd_patches: Vec<Value>,
    pub initial: Value,
    /// `None` under `onCreate`.
    pub updated: Option<Value>,
    pub expected: Option<Value>,
    pub expected_error: Option<ExpectedError>,
    pub expected_status_error: Option<ExpectedError>,
    pub expected_warnings: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct UserSpec {
    pub name: String,
    pub groups: Vec<String>,
}

impl Suite {
    /// Returns true if neither this suite's nor `test`'s `k8s` excludes `version`.
    pub(super) fn applies_to(&self, test: &Test, version: Version) -> bool {
        let test_versions = test.spec.as_ref().ok().and_then(|spec| spec.versions.as_ref());
        self.settings.versions.iter().chain(test_versions).all(|versions| versions.contains(version))
    }
}
