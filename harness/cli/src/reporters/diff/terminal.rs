//! Renders a comparison for a terminal: each change with its counterexample, then a summary.

use std::fmt::Write;

use crdmatrix_diagnostics::diff::Severity;
use crdmatrix_engine::Exit;
use crdmatrix_engine::diff::{DiffReport, ReportedChange};
use crdmatrix_engine::text::{escape_single_line, truncate_middle};

use super::details::{format_evidence, format_subject, format_summary, get_label, needs_attention};
use crate::reporters::annotation::MAX_DISPLAY_BYTES;
use crate::reporters::{BOLD, DIM, ERROR_STYLE, SUCCESS_STYLE, Verbosity, WARNING_STYLE};

/// The maximum number of counterexamples shown without `--verbose`.
const MAX_COUNTEREXAMPLES: usize = 20;

pub(super) fn render_report(report: &DiffReport, verbosity: Verbosity) -> String {
    let is_diverged = |reported: &ReportedChange| !reported.diverging_versions.is_empty();
    let is_shown = |reported: &&ReportedChange| match verbosity {
        Verbosity::Quiet => reported.is_failure || is_diverged(reported),
        Verbosity::Normal => needs_attention(reported),
        Verbosity::Verbose => true,
    };
    let (mut text, mut counterexample_count) = (String::new(), 0);
    for reported in report.changes.iter().filter(is_shown) {
        counterexample_count += usize::from(reported.change.counterexample.is_some());
        let has_evidence = match verbosity {
            Verbosity::Quiet => false,
            Verbosity::Normal => {
                reported.change.counterexample.is_none() || counterexample_count <= MAX_COUNTEREXAMPLES
            }
            Verbosity::Verbose => true,
        };
        write_headline(&mut text, reported);
        if has_evidence || is_diverged(reported) {
            for line in format_evidence(reported, &report.versions).lines() {
                let _ = writeln!(text, "  {}", escape_single_line(line));
            }
        }
        text.push('\n');
    }
    if verbosity == Verbosity::Normal
        && (counterexample_count > MAX_COUNTEREXAMPLES || !report.changes.iter().all(needs_attention))
    {
        let _ = writeln!(text, "{DIM}--verbose shows every change and every counterexample{DIM:#}");
    }
    let style = if report.exit_code() == Exit::Success { SUCCESS_STYLE.bold() } else { ERROR_STYLE };
    let [old, new] = report.names.map(escape_single_line);
    let _ = writeln!(text, "{style}{old} -> {new}, {}{style:#}", format_summary(report));
    text
}

fn write_headline(text: &mut String, reported: &ReportedChange) {
    let (change, location) = (&reported.change, &reported.location);
    let style = match change.severity {
        _ if reported.is_failure => ERROR_STYLE,
        Severity::Risky if reported.allowed_reason.is_none() => WARNING_STYLE,
        _ => DIM,
    };
    let (label, name, subject) = (get_label(reported), change.kind.name(), format_subject(reported));
    let message = truncate_middle(&change.message, MAX_DISPLAY_BYTES);
    let [subject, message, file] = [&subject, &*message, reported.file_name()].map(escape_single_line);
    let _ = writeln!(text, "{style}{label}[{name}]{style:#}: {BOLD}{subject}{BOLD:#}: {message}");
    let _ = writeln!(text, "  {DIM}-->{DIM:#} {file}:{}:{}", location.line, location.column);
}
