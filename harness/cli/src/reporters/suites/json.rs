//! Renders the results of suites as JSON, with one entry for each test and version.

use std::io::{self, Write};

use crdmatrix_core::Version;
use crdmatrix_engine::results::{InputError, VersionColumn};
use crdmatrix_engine::suite::{Coverage, TestOutcome, TestReport, TestResult};
use serde::Serialize;

#[derive(Serialize)]
struct JsonReport<'a> {
    format: u32,
    versions: &'a [VersionColumn],
    tests: Vec<JsonResult<'a>>,
    errors: &'a [InputError],
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<&'a Coverage>,
}

#[derive(Serialize)]
struct JsonResult<'a> {
    #[serde(flatten)]
    test: &'a TestResult,
    k8s: Version,
    #[serde(flatten)]
    outcome: &'a TestOutcome,
}

pub(super) fn write_report(report: &TestReport, out: &mut dyn Write) -> io::Result<()> {
    let mut tests = Vec::new();
    for test in &report.tests {
        let outcomes = report.columns.iter().zip(&test.outcomes);
        tests.extend(outcomes.map(|(column, outcome)| JsonResult { test, k8s: column.k8s, outcome }));
    }
    let TestReport { columns: versions, errors, notes, coverage, .. } = report;
    serde_json::to_writer(
        &mut *out,
        &JsonReport { format: 1, versions, tests, errors, notes, coverage: coverage.as_ref() },
    )?;
    writeln!(out)
}
