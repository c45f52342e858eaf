//! Renders JUnit XML: one test suite per version, one test case per document.

use std::io::{self, Write};

use crdmatrix_engine::results::{DocumentResult, InputError, Report, Status, VersionColumn, VersionGroupResult};
use crdmatrix_engine::text::{escape_multiline, escape_single_line, truncate_middle};
use junit_report::{Duration, TestCase, TestResult, TestSuite};
use rayon::prelude::*;

use super::annotation::format_details;

const MAX_MESSAGE_BYTES: usize = 400;

pub(super) fn write_report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let version_suites = report.columns.iter().map(|column| build_version_suite(report, column));
    write_suites(version_suites, build_input_suite(report), out)
}

/// Writes `version_suites`, and then `input_suite` unless it is empty.
pub(super) fn write_suites(
    version_suites: impl Iterator<Item = TestSuite>,
    input_suite: TestSuite,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut xml = junit_report::Report::new();
    for mut suite in version_suites.chain(Some(input_suite).filter(|suite| suite.tests() > 0)) {
        make_names_unique(&mut suite);
        xml.add_testsuite(suite);
    }
    xml.write_xml(&mut *out).map_err(io::Error::other)?;
    writeln!(out)
}

/// Numbers the repetitions of a name, because GitLab shows only the first case with each name.
fn make_names_unique(suite: &mut TestSuite) {
    let mut name_counts = foldhash::HashMap::<String, usize>::default();
    for case in &mut suite.testcases {
        let count = name_counts.entry(case.name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            case.name += &format!(" #{count}");
        }
    }
}

/// Jenkins splits a class name at its last dot, so the only dot is the one between `group` and `source`.
pub(super) fn format_class_name(group: &str, source: &str) -> Option<String> {
    Some([group, &escape_single_line(source)].map(|part| part.replace('.', "_")).join("."))
}

/// Returns the suite of a version, with a case for its server's failure if there was one.
pub(super) fn create_version_suite(column: &VersionColumn) -> TestSuite {
    let mut suite = TestSuite::new(&format!("Kubernetes {}", column.k8s));
    if let Some(text) = &column.error {
        let case = create_test_case(format!("server on {}", column.k8s), create_error("no-server", text));
        suite.add_testcase(TestCase { classname: format_class_name(&suite.name, "server"), ..case });
    }
    suite
}

/// Returns the suite of version-independent failures, with a case for each of `input_errors`.
pub(super) fn create_input_suite(input_errors: &[InputError]) -> TestSuite {
    let mut suite = TestSuite::new("Input");
    for input_error in input_errors {
        let file = input_error.file.as_deref().unwrap_or("input");
        let line_suffix = input_error.line.map(|line| format!(":{line}")).unwrap_or_default();
        let name = format!("{}{line_suffix}", escape_single_line(file));
        let case = create_test_case(name, create_error("bad-input", &input_error.message));
        suite.add_testcase(TestCase { classname: format_class_name(&suite.name, file), ..case });
    }
    suite
}

/// The name of each case ends in the version, because GitLab does not show suite names.
fn build_version_suite(report: &Report, column: &VersionColumn) -> TestSuite {
    let mut suite = create_version_suite(column);
    let build_case = |result: &DocumentResult| {
        let mut case = build_result_case(&suite.name, result, result.find_group(column.k8s)?);
        case.name += &format!(" on {}", column.k8s);
        Some(case)
    };
    let cases: Vec<_> = report.results.par_iter().filter_map(build_case).collect();
    suite.add_testcases(cases);
    suite
}

/// Builds the suite of version-independent failures: input errors and denied findings.
fn build_input_suite(report: &Report) -> TestSuite {
    let mut suite = create_input_suite(&report.input_errors);
    for result in &report.results {
        for finding in result.info.findings.iter().filter(|finding| finding.denied) {
            let mut case = build_document_case(&suite.name, result, create_failure("finding", &finding.message));
            case.name += &format!(": {} on line {}", escape_single_line(&finding.name), finding.line);
            suite.add_testcase(case);
        }
    }
    suite
}

fn build_result_case(suite_name: &str, result: &DocumentResult, group: &VersionGroupResult) -> TestCase {
    let details = format_details(group, usize::MAX);
    let test_result = match group.status {
        Status::NoResponse => create_error("no-server", &details),
        Status::Skipped => {
            TestResult::SkippedWithCause { type_: "skipped".into(), message: summarize_message(&details), cause: None }
        }
        status if status.is_failure() => create_failure(&status.to_string(), &details),
        _ => TestResult::Success,
    };
    let system_out =
        (matches!(test_result, TestResult::Success) && !details.is_empty()).then(|| escape_cdata(&details));
    TestCase { system_out, ..build_document_case(suite_name, result, test_result) }
}

/// The name includes the file and the document index, to distinguish an update from the object that it updates.
fn build_document_case(suite_name: &str, DocumentResult { info, .. }: &DocumentResult, result: TestResult) -> TestCase {
    let name = format!("{} ({}, document {})", info.format_label(), info.format_source(), info.document);
    TestCase {
        classname: format_class_name(suite_name, &info.format_source()),
        filepath: Some(escape_single_line(&info.file).into_owned()),
        ..create_test_case(escape_single_line(&name).into_owned(), result)
    }
}

pub(crate) fn create_test_case(name: String, result: TestResult) -> TestCase {
    TestCase { name, result, ..TestCase::success("", Duration::ZERO) }
}

pub(crate) fn create_error(kind: &str, text: &str) -> TestResult {
    TestResult::Error { type_: kind.into(), message: summarize_message(text), cause: Some(escape_cdata(text)) }
}

pub(crate) fn create_failure(kind: &str, text: &str) -> TestResult {
    TestResult::Failure { type_: kind.into(), message: summarize_message(text), cause: Some(escape_cdata(text)) }
}

/// Returns the truncated first line of `text`, since an XML attribute does not preserve line breaks.
fn summarize_message(text: &str) -> String {
    escape_single_line(&truncate_middle(text.lines().next().unwrap_or_default(), MAX_MESSAGE_BYTES)).into_owned()
}

/// Escapes `text` for a CDATA section; `junit_report` writes it verbatim.
pub(super) fn escape_cdata(text: &str) -> String {
    escape_multiline(text).replace("]]>", "]]]]><![CDATA[>")
}
