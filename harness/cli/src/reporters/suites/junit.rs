//! Renders the results of suites as JUnit XML, with one case for each test and version.

use std::io::{self, Write};

use crdmatrix_engine::results::VersionColumn;
use crdmatrix_engine::suite::{TestOutcome, TestReport, TestStatus};
use crdmatrix_engine::text::escape_single_line;
use junit_report::{TestCase, TestResult, TestSuite};

use super::text::{format_coverage_summary, list_uncovered_rules};
use crate::reporters::junit::{
    create_error, create_failure, create_input_suite, create_test_case, create_version_suite, format_class_name,
    write_suites,
};

pub(super) fn write_report(report: &TestReport, out: &mut dyn Write) -> io::Result<()> {
    let mut input_suite = create_input_suite(&report.errors);
    if let Some(coverage) = report.coverage.as_ref().filter(|coverage| coverage.min_percent > 0.0) {
        let result = if coverage.is_insufficient() {
            create_failure(
                "coverage",
                &format!("{}\n{}", format_coverage_summary(coverage), list_uncovered_rules(coverage)),
            )
        } else {
            TestResult::Success
        };
        let classname = format_class_name(&input_suite.name, "coverage");
        input_suite.add_testcase(TestCase { classname, ..create_test_case("rule coverage".to_owned(), result) });
    }
    let version_suites = report.columns.iter().enumerate().map(|(index, column)| build_suite(report, index, column));
    write_suites(version_suites, input_suite, out)
}

fn build_suite(report: &TestReport, column_index: usize, column: &VersionColumn) -> TestSuite {
    let mut suite = create_version_suite(column);
    for test in &report.tests {
        let name = format!("{} ({}, {}) on {}", test.name, test.file, test.section, column.k8s);
        let case = TestCase {
            classname: format_class_name(&suite.name, &test.file),
            filepath: Some(escape_single_line(&test.file).into_owned()),
            ..create_test_case(escape_single_line(&name).into_owned(), convert_outcome(&test.outcomes[column_index]))
        };
        suite.add_testcase(case);
    }
    suite
}

fn convert_outcome(TestOutcome { status, message }: &TestOutcome) -> TestResult {
    match status {
        TestStatus::Passed => TestResult::Success,
        TestStatus::Skipped => {
            TestResult::SkippedWithCause { type_: "skipped".into(), message: message.clone(), cause: None }
        }
        TestStatus::Failed | TestStatus::Diverged => create_failure(&status.to_string(), message),
        TestStatus::NotRun => create_error("not-run", message),
        TestStatus::NoResponse => create_error("no-server", message),
    }
}
