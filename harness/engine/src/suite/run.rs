//! Executes suites, and builds their report.

use crdmatrix_core::Version;
use crdmatrix_validator::RuleRecorder;
use rayon::prelude::*;

use super::evaluate::RunEvaluator;
use super::model::{Suite, Test};
use super::planner::{PlannedTest, plan_tests};
use super::{Coverage, Suites, TestOutcome, TestReport, TestResult, TestStatus};
use crate::config::Toolchains;
use crate::executor::{PlanExecutor, VersionResults};
use crate::plan::Plan;
use crate::redaction::Redactor;
use crate::results::{InputError, VersionColumn};

/// How suites are run.
#[derive(Debug, Clone, Default)]
pub struct RunOptions {
    /// Oldest first.
    pub versions: Vec<Version>,
    /// The toolchains that predictions assume, unless a server reports its own.
    pub toolchains: Toolchains,
    /// If set, rule coverage is measured, and must be at least this percentage.
    pub min_coverage: Option<f64>,
    /// Whether a difference in messages alone is a divergence.
    pub strict_wording: bool,
}

/// The verdicts on one plan of one version.
struct Execution<'a> {
    plan: &'a Plan,
    offline: &'a VersionResults,
    live: Option<&'a VersionResults>,
    strict_wording: bool,
}

impl Suites {
    /// Runs every test with `validator`. If there is a `server`, its responses decide, and are compared with those.
    pub fn run(
        &self,
        options: &RunOptions,
        validator: &mut dyn PlanExecutor,
        mut server: Option<&mut dyn PlanExecutor>,
    ) -> TestReport {
        let tests: Vec<_> = self.iter_tests().collect();
        let recorder = options.min_coverage.map(|_| RuleRecorder::default());
        let mut report = self.create_report();
        // Versions share a plan if the same tests apply to them, so that no test is sent to a version it excludes.
        let has_same_tests = |a: &Version, b: &Version| {
            tests.iter().all(|(suite, test)| suite.applies_to(test, *a) == suite.applies_to(test, *b))
        };
        for versions in options.versions.chunk_by(has_same_tests) {
            let (mut plan, planned_tests) = plan_tests(self, versions[0]);
            plan.rule_recorder.clone_from(&recorder);
            let live =
                server.as_mut().filter(|_| !plan.groups.is_empty()).map(|server| server.execute_plan(&plan, versions));
            plan.toolchains =
                live.as_deref().map_or_else(|| options.toolchains.clone(), VersionResults::collect_toolchains);
            let running_versions: Vec<_> = live
                .as_ref()
                .map_or_else(|| versions.to_vec(), |live| live.iter().map(|results| results.version).collect());
            for (index, offline) in validator.execute_plan(&plan, &running_versions).iter().enumerate() {
                let live = live.as_ref().map(|live| &live[index]);
                let VersionResults { version, go_version, failure, .. } = live.unwrap_or(offline);
                report.columns.push(VersionColumn { k8s: *version, go: *go_version, error: failure.clone() });
                if let (Some(_), Err(reason)) = (live, plan.toolchains.resolve_release(*version)) {
                    report.notes.push(format!("nothing was compared on {version}: {reason}"));
                }
                let execution = Execution { plan: &plan, offline, live, strict_wording: options.strict_wording };
                (&mut report.tests, &tests, &planned_tests).into_par_iter().for_each(|(result, (_, test), planned)| {
                    result.outcomes.push(execution.evaluate_test(test, planned));
                });
            }
        }
        report.coverage =
            recorder.zip(options.min_coverage).map(|(recorder, minimum)| Coverage::new(self, &recorder, minimum));
        if report.errors.is_empty() && report.tests.iter().all(|test| test.get_worst_status() == TestStatus::Skipped) {
            let reason =
                if tests.is_empty() { "no test was found" } else { "`k8s` excludes every test on these versions" };
            report.errors.push(InputError::new(format!("nothing to test: {reason}")));
        }
        report
    }

    fn iter_tests(&self) -> impl Iterator<Item = (&Suite, &Test)> {
        self.suites.iter().flat_map(|loaded| loaded.suite.tests.iter().map(|test| (&loaded.suite, test)))
    }

    /// Returns a report without versions.
    fn create_report(&self) -> TestReport {
        let create_result = |(suite, test): (&Suite, &Test)| TestResult {
            file: suite.file.clone(),
            line: test.line,
            suite: suite.name.clone(),
            section: test.section,
            name: test.name.clone(),
            outcomes: Vec::new(),
        };
        let convert_error = |error: &crate::sources::InputError| InputError {
            file: Some(error.file.clone()),
            line: error.position.map(|position| position.line),
            message: error.to_string(),
        };
        TestReport {
            columns: Vec::new(),
            tests: self.iter_tests().map(create_result).collect(),
            errors: self.errors.iter().map(convert_error).collect(),
            notes: self.notes.clone(),
            coverage: None,
        }
    }
}

impl Execution<'_> {
    fn evaluate_test(&self, test: &Test, planned: &PlannedTest) -> TestOutcome {
        let (spec, runs) = match (&test.spec, planned) {
            (Ok(spec), Ok(runs)) => (spec, runs),
            (Err(reason), _) | (_, Err(reason)) => return TestOutcome::new(TestStatus::NotRun, reason),
        };
        let mut outcomes = Vec::new();
        for run in runs {
            let evaluator = RunEvaluator { plan: self.plan, spec, run };
            outcomes.push(match self.live {
                Some(live) => evaluator.compare(self.offline, live, self.strict_wording),
                None => evaluator.evaluate(self.offline),
            });
        }
        let Some((worst, run)) = outcomes.iter().zip(runs).rev().max_by_key(|(outcome, _)| outcome.status) else {
            return TestOutcome::new(TestStatus::Skipped, "`k8s` excludes this version");
        };
        let mut outcome = worst.clone();
        if outcome.status == TestStatus::Passed {
            return outcome;
        }
        let objects = [Some(&spec.initial), spec.updated.as_ref(), spec.expected.as_ref()].into_iter().flatten();
        for redactor in objects.clone().filter_map(|object| Redactor::for_object(object, objects.clone())) {
            outcome.message = redactor.redact_text(&outcome.message);
        }
        if runs.len() > 1 {
            let count = outcomes.iter().filter(|other| other.status == outcome.status).count();
            outcome.message += &format!("\nwith {count} of {} CRDs, such as {}", runs.len(), run.crd_file);
        }
        outcome
    }
}
