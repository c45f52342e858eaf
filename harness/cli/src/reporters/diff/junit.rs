//! Renders JUnit XML: one test case for each breaking or risky change, and one for each CRD without any.

use std::io::{self, Write};

use crdmatrix_engine::diff::{DiffReport, ReportedChange};
use crdmatrix_engine::text::escape_single_line;
use junit_report::{TestCase, TestResult, TestSuite};

use super::details::{format_evidence, format_subject, needs_attention};
use crate::reporters::junit::{
    create_failure, create_input_suite, create_test_case, create_version_suite, escape_cdata, format_class_name,
    write_suites,
};

const SUITE_NAME: &str = "CRD diff";

pub(super) fn write_report(report: &DiffReport, out: &mut dyn Write) -> io::Result<()> {
    let (mut suite, mut changed_names) = (TestSuite::new(SUITE_NAME), foldhash::HashSet::default());
    for reported in report.changes.iter().filter(|reported| needs_attention(reported)) {
        changed_names.insert(reported.crd_name());
        suite.add_testcase(build_change_case(report, reported));
    }
    for crd_name in report.crd_names.iter().filter(|name| !changed_names.contains(**name)) {
        suite.add_testcase(build_case(crd_name, &format!("{crd_name} is compatible"), TestResult::Success));
    }
    let failed_servers = report.servers.iter().filter(|server| server.error.is_some());
    let suites = std::iter::once(suite).chain(failed_servers.map(create_version_suite));
    write_suites(suites, create_input_suite(&report.input_errors), out)
}

fn build_case(source: &str, name: &str, result: TestResult) -> TestCase {
    let case = create_test_case(escape_single_line(name).into_owned(), result);
    TestCase { classname: format_class_name(SUITE_NAME, source), ..case }
}

fn build_change_case(report: &DiffReport, reported: &ReportedChange) -> TestCase {
    let change = &reported.change;
    let details =
        format!("{}: {}\n{}", change.severity.name(), change.message, format_evidence(reported, &report.versions));
    let (result, system_out) = if !reported.diverging_versions.is_empty() {
        (create_failure("diverged", &details), None)
    } else if reported.is_failure {
        (create_failure(change.severity.name(), &details), None)
    } else {
        (TestResult::Success, Some(escape_cdata(&details)))
    };
    let name = format!("{}: {}", format_subject(reported), change.kind.name());
    let filepath = Some(escape_single_line(reported.file_name()).into_owned());
    TestCase { system_out, filepath, ..build_case(reported.crd_name(), &name, result) }
}
