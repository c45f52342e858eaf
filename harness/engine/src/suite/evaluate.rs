//! Decides whether the verdicts on a test's requests are the expected ones.

use crdmatrix_core::object_meta::is_server_set;
use crdmatrix_core::{Map, ObjectView, Value};
use crdmatrix_validator::{Outcome, Verdict};

use super::expected_error::{ExpectedError, list_errors};
use super::model::TestSpec;
use super::planner::{Step, TestRun};
use super::{TestOutcome, TestStatus};
use crate::comparison::{self, Difference};
use crate::executor::VersionResults;
use crate::plan::Plan;

/// One run of a test, with the plan that has its requests.
pub(super) struct RunEvaluator<'a> {
    pub plan: &'a Plan,
    pub spec: &'a TestSpec,
    pub run: &'a TestRun<'a>,
}

impl Step {
    fn describe(self) -> &'static str {
        match self {
            Self::InstallCrd => "the CRD",
            Self::InstallPatchedCrd => "the CRD with `initialCRDPatches`",
            Self::CreateInitial => "the initial object",
            Self::WriteInitialStatus => "the initial status",
            Self::RestoreCrd => "the update from the CRD with `initialCRDPatches`",
            Self::Create => "the create",
            Self::Update => "the update",
            Self::UpdateStatus => "the status update",
        }
    }

    fn is_under_test(self) -> bool {
        matches!(self, Self::Create | Self::Update | Self::UpdateStatus)
    }
}

impl RunEvaluator<'_> {
    /// Returns the outcome on one executor.
    pub fn evaluate(&self, results: &VersionResults) -> TestOutcome {
        let (mut warnings, mut stored) = (Vec::new(), None);
        for &(step, index) in &self.run.requests {
            let Some(verdict) = results.verdicts[index].as_deref() else {
                return TestOutcome::new(TestStatus::NoResponse, "the server did not respond");
            };
            if verdict.outcome == Outcome::Skipped {
                let message = format!("{} was not validated: {}", step.describe(), verdict.message);
                return TestOutcome::new(TestStatus::NotRun, message);
            }
            let expected_error = match step {
                Step::Create | Step::Update => self.spec.expected_error.as_ref(),
                Step::UpdateStatus => self.spec.expected_status_error.as_ref(),
                _ => None,
            };
            if let Some(message) = check_verdict(step, verdict, expected_error, &self.plan.documents[index].object) {
                return TestOutcome::new(TestStatus::Failed, message);
            }
            if step.is_under_test() {
                warnings.extend(&verdict.warnings);
                stored = verdict.is_accepted().then_some(verdict.stored.as_ref());
            }
        }
        let stored_mismatch = match self.spec.expected.as_ref().zip(stored) {
            Some((expected, Some(stored))) => compare_stored_object(expected, stored),
            Some((_, None)) => return TestOutcome::new(TestStatus::NotRun, "the stored object is not available"),
            None => None,
        };
        let compare_warnings = || check_warnings(self.spec.expected_warnings.as_ref()?, &warnings);
        match stored_mismatch.or_else(compare_warnings) {
            Some(message) => TestOutcome::new(TestStatus::Failed, message),
            None => TestOutcome::new(TestStatus::Passed, ""),
        }
    }

    /// Returns the outcome on the server, unless the validator differs from it in a response or in the outcome.
    pub fn compare(&self, offline: &VersionResults, live: &VersionResults, strict_wording: bool) -> TestOutcome {
        let (predicted, actual) = (self.evaluate(offline), self.evaluate(live));
        let has_result = |outcome: &TestOutcome| matches!(outcome.status, TestStatus::Passed | TestStatus::Failed);
        if !has_result(&actual) {
            return actual;
        }
        let is_outcome_different = has_result(&predicted) && predicted.status != actual.status;
        let mut lines = Vec::new();
        for &(step, index) in &self.run.requests {
            if let Some((offline, live)) = offline.verdicts[index].as_deref().zip(live.verdicts[index].as_deref())
                && let Some(difference) = comparison::compare_verdicts(offline, live)
                && (difference != Difference::Wording || strict_wording || is_outcome_different)
            {
                lines.push(format!("on {}, {difference}", step.describe()));
                lines.push(
                    comparison::render_verdict_diff(("validator", offline), ("server", live)).trim_end().to_owned(),
                );
                break;
            }
        }
        if lines.is_empty() && !is_outcome_different {
            return actual;
        }
        for (executor, outcome) in [("offline", predicted), ("on the server", actual)] {
            lines.push(format!("{executor}: {} {}", outcome.status, outcome.message).trim_end().to_owned());
        }
        TestOutcome::new(TestStatus::Diverged, lines.join("\n"))
    }
}

/// Returns the failure message if `verdict`, the response to `object`, is not as expected.
fn check_verdict(step: Step, verdict: &Verdict, expected: Option<&ExpectedError>, object: &Value) -> Option<String> {
    let subject = step.describe();
    if verdict.is_accepted() {
        return Some(format!("{subject} is accepted, but should be rejected with {}", expected?));
    }
    // A 404 does not come from validation, so it never is the expected error.
    let headline = match expected.filter(|_| verdict.code != Some(404)) {
        Some(expected) => format!("{subject} is rejected, but {}", expected.find_mismatch(verdict, object)?),
        None => format!("{subject} is rejected"),
    };
    Some(format_list(&headline, list_errors(verdict).iter()))
}

fn format_list<'a>(headline: &str, items: impl Iterator<Item = &'a String>) -> String {
    items.fold(headline.to_owned(), |text, item| format!("{text}\n- {item}"))
}

fn check_warnings(expected: &[String], actual: &[&String]) -> Option<String> {
    if let Some(missing) = expected.iter().find(|part| !actual.iter().any(|warning| warning.contains(*part))) {
        return Some(format_list(&format!("no warning contains `{missing}`"), actual.iter().copied()));
    }
    let unexpected = actual.iter().find(|warning| !expected.iter().any(|part| warning.contains(part)))?;
    Some(format!("this warning is not expected: {unexpected}"))
}

fn compare_stored_object(expected: &Value, stored: &Value) -> Option<String> {
    let [expected, stored] = [expected, stored].map(without_generated_metadata);
    if comparison::is_json_equal(&expected, &stored) {
        return None;
    }
    let [expected, stored] = [expected, stored].map(|object| crdmatrix_yaml::to_compact_string(&object));
    let diff = comparison::render_unified_diff(("expected", &expected), ("stored", &stored));
    Some(format!("the stored object differs\n{}", diff.trim_end()))
}

/// Removes the metadata that the test runner or the server chooses.
fn without_generated_metadata(object: &Value) -> Value {
    let is_generated = |key: &str| is_server_set(key) || matches!(key, "name" | "generateName" | "namespace");
    let entries = ObjectView(object).metadata().entries().iter();
    let metadata: Map = entries.filter(|(key, _)| !is_generated(key)).cloned().collect();
    let mut root = object.as_map().cloned().unwrap_or_default();
    root.remove("metadata");
    if !metadata.is_empty() {
        root.insert("metadata", metadata);
    }
    Value::Map(root)
}
