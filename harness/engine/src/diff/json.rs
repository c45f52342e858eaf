//! The JSON form of a comparison. docs/diff.md defines its fields.

use std::io::{self, Write};

use crdmatrix_core::{Value, Version};
use crdmatrix_diagnostics::diff::{Counterexample, Side};
use serde::Serialize;

use super::{DiffReport, ReportedChange};
use crate::results::{InputError, VersionColumn};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct ReportJson<'a> {
    format: u32,
    old: &'a str,
    new: &'a str,
    versions: &'a [Version],
    servers: &'a [VersionColumn],
    crds: &'a [&'a str],
    changes: Vec<ChangeJson<'a>>,
    errors: &'a [InputError],
    notes: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChangeJson<'a> {
    name: &'static str,
    severity: &'static str,
    crd: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base_version: Option<&'a str>,
    path: String,
    message: &'a str,
    file: &'a str,
    line: usize,
    column: usize,
    fails: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    allowed: Option<&'a str>,
    demonstrable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<CounterexampleJson<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CounterexampleJson<'a> {
    effect: &'static str,
    message: &'a str,
    requests: Vec<RequestJson<'a>>,
    versions: &'a [Version],
    #[serde(skip_serializing_if = "Option::is_none")]
    ratcheting_versions: Option<&'a [Version]>,
    confirmed_on: &'a [Version],
    diverged_on: &'a [Version],
}

#[derive(Serialize)]
struct RequestJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    subresource: Option<&'static str>,
    object: &'a Value,
}

fn list_requests(side: &Side) -> Vec<RequestJson<'_>> {
    let writes = side.writes.iter();
    writes
        .map(|write| RequestJson { subresource: write.is_status.then_some("status"), object: &write.object })
        .collect()
}

fn convert_change<'a>(reported: &'a ReportedChange) -> ChangeJson<'a> {
    let change = &reported.change;
    let convert_counterexample = |counterexample: &'a Counterexample| CounterexampleJson {
        effect: counterexample.effect.name(),
        message: &counterexample.message,
        requests: list_requests(&counterexample.sides[0]),
        versions: &counterexample.versions,
        ratcheting_versions: counterexample.ratcheting_versions.as_deref(),
        confirmed_on: &reported.confirming_versions,
        diverged_on: &reported.diverging_versions,
    };
    ChangeJson {
        name: change.kind.name(),
        severity: change.severity.name(),
        crd: reported.crd_name(),
        version: change.version.as_deref(),
        base_version: change.base_version.as_deref(),
        path: change.path.to_string(),
        message: &change.message,
        file: reported.file_name(),
        line: reported.location.line,
        column: reported.location.column,
        fails: reported.is_failure,
        allowed: reported.allowed_reason,
        demonstrable: change.is_demonstrable(),
        counterexample: change.counterexample.as_ref().map(convert_counterexample),
    }
}

/// Writes `report` as indented JSON.
pub fn write_json(report: &DiffReport, out: &mut dyn Write) -> io::Result<()> {
    let json = ReportJson {
        format: FORMAT_VERSION,
        old: report.names[0],
        new: report.names[1],
        versions: &report.versions,
        servers: &report.servers,
        crds: &report.crd_names,
        changes: report.changes.iter().map(convert_change).collect(),
        errors: &report.input_errors,
        notes: &report.notes,
    };
    serde_json::to_writer_pretty(&mut *out, &json)?;
    writeln!(out)
}
