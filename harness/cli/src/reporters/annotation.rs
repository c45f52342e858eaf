//! Format-independent text of a report: annotations, details and the summary.

use std::fmt::Write;

use crdmatrix_core::Version;
use crdmatrix_engine::config::versions::format_versions;
use crdmatrix_engine::results::{DocumentResult, InputError, Report, Status, VersionColumn, VersionGroupResult};
use crdmatrix_engine::text::{format_count, truncate_middle};
use crdmatrix_validator::{Cause, Outcome};

/// Human-readable formats truncate the middle of longer messages. JSON and JUnit keep the full text.
pub(super) const MAX_DISPLAY_BYTES: usize = 1200;

/// A message with an optional file location.
pub(super) struct Annotation<'a> {
    /// The stable identifier of this kind of annotation.
    pub rule: &'a str,
    pub is_failure: bool,
    pub file: Option<&'a str>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// The line and column after the last character.
    pub end: Option<(usize, usize)>,
    pub title: String,
    pub text: String,
}

fn format_cause(cause: &Cause, max_bytes: usize) -> String {
    let field = if matches!(cause.field.as_str(), "" | "<nil>") { String::new() } else { format!("{}: ", cause.field) };
    let hint = cause.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
    format!("{field}{}{hint}", truncate_middle(&cause.message, max_bytes))
}

/// Returns a headline such as "rejected on 1.29–1.31".
pub(super) fn format_headline(group: &VersionGroupResult, all_versions: &[Version]) -> String {
    format!("{} on {}", group.status, format_versions(&group.versions, all_versions))
}

/// Returns the causes of a rejection, or its message if it has none.
pub(super) fn format_causes(group: &VersionGroupResult, max_bytes: usize) -> Vec<String> {
    let verdict = group.effective_verdict();
    if group.status == Status::NoResponse || verdict.is_accepted() {
        Vec::new()
    } else if verdict.causes.is_empty() {
        let hints = group.parsed_causes.iter().flat_map(|cause| &cause.hint).map(|hint| format!("\nhint: {hint}"));
        vec![hints.fold(truncate_middle(&verdict.message, max_bytes).into_owned(), |text, hint| text + &hint)]
    } else {
        verdict.causes.iter().map(|cause| format_cause(cause, max_bytes)).collect()
    }
}

/// Returns the server's warnings and the fields that it silently prunes.
pub(super) fn format_warnings(group: &VersionGroupResult) -> Vec<String> {
    let verdict = group.effective_verdict();
    let warnings = verdict.warnings.iter().map(|warning| format!("warning: {warning}"));
    warnings.chain(verdict.dropped.iter().map(|field| format!("dropped: {field} is not stored"))).collect()
}

/// Returns the note, the causes, the warnings and the diff on separate lines.
pub(super) fn format_details(group: &VersionGroupResult, max_bytes: usize) -> String {
    let note = Some(group.note.clone()).filter(|note| !note.is_empty());
    let diff = group.diff().lines().map(|line| truncate_middle(line, max_bytes).into_owned());
    note.into_iter()
        .chain(format_causes(group, max_bytes))
        .chain(format_warnings(group))
        .chain(diff)
        .collect::<Vec<_>>()
        .join("\n")
}

fn append_annotations<'a>(result: &'a DocumentResult, all_versions: &[Version], annotations: &mut Vec<Annotation<'a>>) {
    let info = &result.info;
    let mut add_annotation = |rule, is_failure, (line, column, end): (Option<usize>, _, _), headline: &str, text| {
        let (file, title) = (Some(info.file.as_str()), format!("{}: {headline}", info.format_label()));
        annotations.push(Annotation {
            rule,
            is_failure,
            file,
            line: line.or(Some(info.line)),
            column,
            end,
            title,
            text,
        });
    };
    for group in result.version_groups.iter().filter(|group| group.status.is_failure() || group.has_warnings()) {
        let (headline, verdict) = (format_headline(group, all_versions), group.effective_verdict());
        let rule = match group.status {
            // A collapsed result is reported at its CRD, and a missing response once per version.
            _ if group.is_collapsed() => continue,
            Status::NoResponse => continue,
            Status::Rejected if !(verdict.causes.is_empty() && group.parsed_causes.is_empty()) => {
                for cause in verdict.causes.iter().chain(&group.parsed_causes) {
                    add_annotation(
                        "rejected",
                        true,
                        (cause.line, cause.column, cause.end_line.zip(cause.end_column)),
                        &headline,
                        format_cause(cause, MAX_DISPLAY_BYTES),
                    );
                }
                continue;
            }
            Status::Rejected | Status::NotEstablished => "rejected",
            Status::NotValidated => "bad-input",
            Status::Unexpected => "unexpected",
            Status::Diverged => "diverged",
            _ => "caution",
        };
        add_annotation(
            rule,
            group.status.is_failure(),
            (None, None, None),
            &headline,
            format_details(group, MAX_DISPLAY_BYTES),
        );
    }
    for finding in &info.findings {
        let position = (Some(finding.line), Some(finding.column), finding.end_line.zip(finding.end_column));
        add_annotation(&finding.name, finding.denied, position, &finding.name, finding.message.clone());
    }
}

/// Returns the errors that belong to no document: input errors and server failures.
pub(super) fn list_errors(report: &Report) -> Vec<Annotation<'_>> {
    list_input_and_server_errors(&report.input_errors, &report.columns)
}

pub(super) fn list_input_and_server_errors<'a>(
    input_errors: &'a [InputError],
    columns: &[VersionColumn],
) -> Vec<Annotation<'a>> {
    let create_error = |rule, file, line, title, text| Annotation {
        rule,
        is_failure: true,
        file,
        line,
        column: None,
        end: None,
        title,
        text,
    };
    let input_errors = input_errors.iter().map(|error| {
        create_error("bad-input", error.file.as_deref(), error.line, "Bad input".to_owned(), error.message.clone())
    });
    let server_errors = columns.iter().filter_map(|column| {
        Some(create_error(
            "no-server",
            None,
            None,
            "No server".to_owned(),
            format!("{}: {}", column.k8s, column.error.as_ref()?),
        ))
    });
    input_errors.chain(server_errors).collect()
}

/// Returns the errors, and the annotations of the results that `is_selected` accepts, failures first.
pub(super) fn list_annotations(report: &Report, is_selected: impl Fn(&DocumentResult) -> bool) -> Vec<Annotation<'_>> {
    let (mut annotations, all_versions) = (list_errors(report), report.list_versions());
    report
        .results
        .iter()
        .filter(|result| is_selected(result))
        .for_each(|result| append_annotations(result, &all_versions, &mut annotations));
    annotations.sort_by_key(|annotation| !annotation.is_failure);
    annotations
}

/// Returns a summary such as "12 documents on 1.29–1.34: 2 rejected, 10 accepted; 12 validated, 0 excluded".
/// A document is counted under its most severe status, except that a missing response does not hide another failure.
pub(super) fn format_summary(report: &Report) -> String {
    let get_summary_status = |result: &DocumentResult| {
        let statuses =
            result.version_groups.iter().map(|group| group.status).filter(|status| *status != Status::NoResponse);
        statuses.max().filter(|status| status.is_failure()).unwrap_or(result.worst_status())
    };
    let mut statuses: Vec<_> = report.results.iter().map(get_summary_status).collect();
    statuses.sort_by(|a, b| b.cmp(a));
    let counts = statuses.chunk_by(PartialEq::eq).map(|chunk| format!("{} {}", chunk.len(), chunk[0]));
    let all_versions = report.list_versions();
    let mut summary = format_count(report.results.len(), "document");
    if !report.results.is_empty() {
        let _ = write!(
            summary,
            " on {}: {}",
            format_versions(&all_versions, &all_versions),
            counts.collect::<Vec<_>>().join(", ")
        );
    }
    let compared: Vec<_> =
        report.results.iter().flat_map(|result| &result.version_groups).filter(|group| was_compared(group)).collect();
    let count_verdicts = |predicate: fn(&VersionGroupResult) -> bool| -> usize {
        compared.iter().filter(|group| predicate(group)).map(|group| group.versions.len()).sum()
    };
    if !compared.is_empty() {
        let agreed_count = count_verdicts(|group| group.live.as_ref().is_some_and(|live| !live.diverged));
        let _ = write!(
            summary,
            "; the validator agreed on {agreed_count} of {}",
            format_count(count_verdicts(|_| true), "verdict")
        );
    }
    let denied_count =
        report.results.iter().flat_map(|result| &result.info.findings).filter(|finding| finding.denied).count();
    for (number, noun) in [(denied_count, "denied finding"), (list_errors(report).len(), "error")] {
        if number > 0 {
            let _ = write!(summary, "; {}", format_count(number, noun));
        }
    }
    let validated_count = report.results.iter().filter(|result| is_validated(result)).count();
    let excluded_count = report.results.iter().filter(|result| result.is_skipped()).count();
    let _ = write!(summary, "; {validated_count} validated, {excluded_count} excluded");
    let validated_results = report.results.iter().filter(|result| is_validated(result));
    let unchecked_count: usize = validated_results.map(|result| result.info.unchecked_fields.len()).sum();
    if unchecked_count > 0 {
        let _ = write!(summary, ", {} unchecked", format_count(unchecked_count, "field"));
    }
    summary.extend(report.describe_approximations().map(|text| format!("; {text}")));
    summary
}

/// Returns true if the document is not excluded, and has a verdict on every version that does not exclude it.
fn is_validated(result: &DocumentResult) -> bool {
    let has_verdict = |group: &VersionGroupResult| {
        group.status != Status::NoResponse
            && [&*group.offline, group.effective_verdict()].iter().any(|verdict| verdict.outcome != Outcome::Skipped)
    };
    !result.is_skipped()
        && result.version_groups.iter().all(|group| group.status == Status::Skipped || has_verdict(group))
}

fn was_compared(group: &VersionGroupResult) -> bool {
    let server = group.live.as_ref().and_then(|live| live.server.as_ref());
    server.is_some_and(|server| ![server.outcome, group.offline.outcome].contains(&Outcome::Skipped))
}
