//! Format-independent text of a comparison: headlines, counterexamples, annotations and the summary.

use std::fmt::Write;

use crdmatrix_core::Version;
use crdmatrix_diagnostics::diff::{Counterexample, Severity};
use crdmatrix_engine::config::versions::format_versions;
use crdmatrix_engine::diff::{DiffReport, ReportedChange};
use crdmatrix_engine::text::{format_count, truncate_middle};

use crate::reporters::annotation::{Annotation, MAX_DISPLAY_BYTES, list_input_and_server_errors};

const MAX_OBJECT_LINE_BYTES: usize = 160;
const MAX_OBJECT_LINES: usize = 40;

/// Returns the severity, or `allowed` for an intended change.
pub(super) fn get_label(reported: &ReportedChange) -> &'static str {
    if reported.allowed_reason.is_some() { "allowed" } else { reported.change.severity.name() }
}

/// Returns true if a reviewer should see the change.
pub(super) fn needs_attention(reported: &ReportedChange) -> bool {
    reported.change.severity != Severity::Compatible
}

/// Returns the CRD, the version and the field, as in `widgets.example.com v1 .spec.size`.
pub(super) fn format_subject(reported: &ReportedChange) -> String {
    format!("{} {}", reported.crd_name(), reported.change.format_subject()).trim_end().to_owned()
}

/// Returns the reason of an allowed change, and the counterexample or its absence. Each line ends with a line feed.
pub(super) fn format_evidence(reported: &ReportedChange, all_versions: &[Version]) -> String {
    let mut text = reported.allowed_reason.map(|reason| format!("allowed: {reason}\n")).unwrap_or_default();
    match &reported.change.counterexample {
        Some(counterexample) => write_counterexample(&mut text, reported, counterexample, all_versions),
        None if reported.change.is_demonstrable() => text += "no counterexample was found\n",
        None => {}
    }
    for (versions, label) in [
        (&reported.confirming_versions, "confirmed by"),
        (&reported.diverging_versions, "NOT confirmed, against the validator's prediction, by"),
    ] {
        if !versions.is_empty() {
            let names: Vec<_> = versions.iter().map(Version::to_string).collect();
            let _ = writeln!(text, "{label} kube-apiserver {}", names.join(", "));
        }
    }
    text
}

fn write_counterexample(
    text: &mut String,
    reported: &ReportedChange,
    counterexample: &Counterexample,
    all: &[Version],
) {
    for (index, write) in counterexample.sides[0].writes.iter().enumerate() {
        let request = match index {
            _ if write.is_status => "then write its status",
            0 => "counterexample: create",
            _ => "then update it to",
        };
        let _ = writeln!(text, "{request}");
        let yaml = crdmatrix_yaml::to_compact_string(&write.object);
        for line in yaml.lines().take(MAX_OBJECT_LINES) {
            let _ = writeln!(text, "  {}", truncate_middle(line, MAX_OBJECT_LINE_BYTES));
        }
        if let omitted_count @ 1.. = yaml.lines().count().saturating_sub(MAX_OBJECT_LINES) {
            let _ = writeln!(
                text,
                "  # {}; the JSON report has the whole object",
                format_count(omitted_count, "more line")
            );
        }
    }
    let change = &reported.change;
    let (before, after) = match (&change.base_version, &change.version) {
        (Some(base_version), Some(version)) => (format!("as {base_version}"), format!(" as {version}")),
        _ => ("before".to_owned(), " now".to_owned()),
    };
    let (effect, versions) =
        (counterexample.effect.name().replace('-', " "), format_versions(&counterexample.versions, all));
    let message = truncate_middle(&counterexample.message, MAX_DISPLAY_BYTES);
    let _ = writeln!(text, "accepted {before}, {effect}{after} on {versions}: {message}");
    if let Some(ratcheting_versions) = &counterexample.ratcheting_versions {
        let others: Vec<_> =
            counterexample.versions.iter().filter(|version| !ratcheting_versions.contains(version)).copied().collect();
        let outcomes = [
            (ratcheting_versions, "stays updatable on", " (ratcheting)"),
            (&others, "must be corrected before any update on", ""),
        ];
        let outcomes = outcomes.into_iter().filter(|(versions, ..)| !versions.is_empty());
        let outcomes: Vec<_> = outcomes
            .map(|(versions, verb, suffix)| format!("{verb} {}{suffix}", format_versions(versions, all)))
            .collect();
        let _ = writeln!(text, "an existing object {}", outcomes.join(", and "));
    }
}

/// Returns the input errors and the server failures.
pub(super) fn list_errors<'a>(report: &'a DiffReport) -> Vec<Annotation<'a>> {
    list_input_and_server_errors(&report.input_errors, &report.servers)
}

/// Returns the errors, and the breaking and risky changes that are not allowed.
pub(super) fn list_annotations<'a>(report: &'a DiffReport) -> Vec<Annotation<'a>> {
    let to_annotation = |reported: &'a ReportedChange| {
        let (change, location) = (&reported.change, &reported.location);
        let key_length = location.key.as_ref().map_or(1, |key| key.len());
        let message = truncate_middle(&change.message, MAX_DISPLAY_BYTES);
        Annotation {
            rule: change.kind.name(),
            is_failure: reported.is_failure,
            file: Some(reported.file_name()),
            line: Some(location.line),
            column: Some(location.column),
            end: Some((location.line, location.column + key_length)),
            title: format!("{}: {} change", format_subject(reported), change.severity.name()),
            text: format!("{message}\n{}", format_evidence(reported, &report.versions)).trim_end().to_owned(),
        }
    };
    let changes =
        report.changes.iter().filter(|reported| needs_attention(reported) && reported.allowed_reason.is_none());
    list_errors(report).into_iter().chain(changes.map(to_annotation)).collect()
}

/// Returns a summary such as "2 CRDs: 3 breaking, 1 risky, 7 compatible; 3 counterexamples".
pub(super) fn format_summary(report: &DiffReport) -> String {
    let count_changes = |is_counted: &dyn Fn(&ReportedChange) -> bool| {
        report.changes.iter().filter(|reported| is_counted(reported)).count()
    };
    let counts = ["breaking", "risky", "allowed", "compatible"]
        .map(|label| (count_changes(&|reported| get_label(reported) == label), label));
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, label)| format!("{count} {label}")).collect();
    let changes = if counts.is_empty() { "no changes".to_owned() } else { counts.join(", ") };
    let mut summary = format!("{}: {changes}", format_count(report.crd_names.len(), "CRD"));
    if let count @ 1.. = count_changes(&|reported| reported.change.counterexample.is_some()) {
        let _ = write!(summary, "; {}", format_count(count, "counterexample"));
    }
    if !report.servers.is_empty() {
        let is_confirmed = |reported: &ReportedChange| {
            !reported.confirming_versions.is_empty() && reported.diverging_versions.is_empty()
        };
        let _ = write!(
            summary,
            ", {} confirmed by {}",
            count_changes(&is_confirmed),
            format_count(report.servers.len(), "server")
        );
    }
    if let count @ 1.. = list_errors(report).len() {
        let _ = write!(summary, "; {}", format_count(count, "error"));
    }
    summary
}
