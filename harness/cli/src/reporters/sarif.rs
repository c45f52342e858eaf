//! SARIF 2.1.0, within the requirements of GitHub code scanning.

use std::collections::BTreeSet;
use std::io::{self, Write};

use crdmatrix_diagnostics::FindingKind;
use crdmatrix_diagnostics::diff::ChangeKind;
use crdmatrix_engine::results::Report;
use crdmatrix_engine::text::format_count;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotation::{Annotation, list_annotations, list_errors};
use super::finding_pages::get_page;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const PATH_ENCODE_SET: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// GitHub rejects a run with more results.
const MAX_RESULTS: usize = 25_000;

pub(super) fn write_report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let note = report.describe_approximations().map(|text| format!("Verdicts: {text}"));
    write_annotations(list_annotations(report, |_| true), note, list_errors(report).is_empty(), out)
}

/// Writes one run. `is_successful` is false after an input error or a server failure.
pub(super) fn write_annotations(
    annotations: Vec<Annotation>,
    note: Option<String>,
    is_successful: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    // Code scanning rejects a result without a location, so those become tool execution notifications.
    let (mut located, unlocated): (Vec<_>, Vec<_>) =
        annotations.into_iter().partition(|annotation| annotation.file.is_some());
    let build_notification = |annotation: &Annotation| json!({"level": "error", "message": build_message(annotation)});
    let mut notifications: Vec<_> = unlocated.iter().map(build_notification).collect();
    if let Some(text) = note {
        notifications.push(json!({"level": "note", "message": {"text": text}}));
    }
    if located.len() > MAX_RESULTS {
        let omitted = format_count(located.len() - MAX_RESULTS, "result");
        let text = format!("{omitted} omitted, because code scanning accepts at most {MAX_RESULTS}");
        notifications.push(json!({"level": "warning", "message": {"text": text}}));
        located.truncate(MAX_RESULTS);
    }
    let rules: BTreeSet<_> = located.iter().map(|annotation| annotation.rule).collect();
    let driver = json!({
        "name": "crdmatrix",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.into_iter().map(build_rule).collect::<Value>(),
    });
    let invocation = json!({"executionSuccessful": is_successful, "toolExecutionNotifications": notifications});
    // Results are streamed, since a JSON tree of all of them would be many times larger than their text.
    write!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{{"driver":{driver}}},"#)?;
    write!(out, r#""columnKind":"unicodeCodePoints","invocations":[{invocation}],"results":["#)?;
    for (index, annotation) in located.iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        out.write_all(&serde_json::to_vec(&build_result(annotation))?)?;
    }
    writeln!(out, "\n]}}]}}")
}

fn build_rule(id: &str) -> Value {
    let (description, help) = describe_rule(id);
    let build_text = |text: &str| json!({"text": escape_message(text)});
    json!({
        "id": id,
        "shortDescription": build_text(description),
        "fullDescription": build_text(description),
        "help": build_text(help),
    })
}

/// Returns the description and the help text of a rule.
fn describe_rule(id: &str) -> (&str, &str) {
    match id {
        "rejected" => (
            "A Kubernetes version rejects this manifest.",
            "Correct the field that the message names. `crdmatrix check` shows hints, and `--fix` applies the safe ones.",
        ),
        "unexpected" => (
            "The verdict is not the one that the matrix file expects.",
            "Correct the manifest, or update its entry in the matrix file.",
        ),
        "diverged" => (
            "The validator and a real server return different verdicts.",
            "The server's verdict is the correct one. Report the difference, and list it under `knownDivergences`.",
        ),
        "caution" => (
            "The server returns a warning for this manifest, or prunes some of its fields.",
            "The manifest applies. Follow the warning before a later version rejects it.",
        ),
        "bad-input" => ("The input cannot be read.", "Correct the file, or exclude it with `--exclude`."),
        _ if let Some(kind) = ChangeKind::from_name(id) => (
            kind.description(),
            "Revert the change or make it in a new API version. If it is intended, pass `--allow-change` with a reason.",
        ),
        _ => match FindingKind::ALL.iter().find(|kind| kind.name() == id) {
            Some(&kind) => (get_page(kind).lines().next().unwrap_or(id), get_page(kind)),
            None => (id, "The message gives the cause."),
        },
    }
}

/// SARIF reads `{0}` as a placeholder, and `[text](target)` as a link even in plain text.
fn escape_message(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")
}

fn build_message(annotation: &Annotation) -> Value {
    json!({"text": escape_message(&format!("{}\n{}", annotation.title, annotation.text))})
}

fn build_result(annotation: &Annotation) -> Value {
    let path = annotation.file.unwrap_or_default().trim_start_matches("./");
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let (line, column) = (annotation.line.unwrap_or(1), annotation.column.unwrap_or(1));
    // A location without an end marks one character.
    let (end_line, end_column) = annotation.end.filter(|end| *end > (line, column)).unwrap_or((line, column + 1));
    json!({
        "ruleId": annotation.rule,
        "level": if annotation.is_failure { "error" } else { "warning" },
        "message": build_message(annotation),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(path, PATH_ENCODE_SET))},
            "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
        }}],
    })
}
