//! Renders a comparison as a pull request comment: a table of changes, and collapsed counterexamples.

use std::io::{self, Write};

use crdmatrix_diagnostics::diff::Severity;
use crdmatrix_engine::diff::{DiffReport, ReportedChange};
use crdmatrix_engine::text::format_count;

use super::details::{format_evidence, format_subject, format_summary, get_label, list_errors, needs_attention};
use crate::reporters::markdown::{format_code_block, format_code_span, format_table_cell, write_header};

/// GitHub rejects a comment of more than 65,536 characters. The table and the counterexamples each get this much.
const MAX_SECTION_BYTES: usize = 25_000;

pub(super) fn write_report(report: &DiffReport, out: &mut dyn Write) -> io::Result<()> {
    let [old, new] = report.names.map(format_code_span);
    write_header(report.exit_code(), &format!("{old} → {new}, {}", format_summary(report)), &list_errors(report), out)?;
    let changes: Vec<_> = report.changes.iter().filter(|reported| needs_attention(reported)).collect();
    if !changes.is_empty() {
        writeln!(out, "| Severity | Change | Where | What |\n|---|---|---|---|")?;
        write_section(changes.iter().map(|reported| format_row(reported)), "change", out)?;
    }
    let format_details = |reported: &&ReportedChange| {
        let evidence = format_evidence(reported, &report.versions);
        format!("{}\n\n{}\n", format_code_span(&format_subject(reported)), format_code_block(evidence.trim_end()))
    };
    let demonstrated: Vec<_> =
        changes.into_iter().filter(|reported| reported.change.counterexample.is_some()).collect();
    if !demonstrated.is_empty() {
        writeln!(out, "<details><summary>{}</summary>\n", format_count(demonstrated.len(), "counterexample"))?;
        write_section(demonstrated.iter().map(format_details), "counterexample", out)?;
        writeln!(out, "</details>\n")?;
    }
    if !report.notes.is_empty() {
        writeln!(out, "**Notes**\n\n{}", format_code_block(&report.notes.join("\n")))?;
    }
    Ok(())
}

fn format_row(reported: &ReportedChange) -> String {
    let icon = match reported.change.severity {
        _ if reported.is_failure => "❌ ",
        Severity::Risky if reported.allowed_reason.is_none() => "⚠️ ",
        _ => "",
    };
    let [subject, message] = [&format_subject(reported), &reported.change.message].map(|text| format_table_cell(text));
    let reason =
        reported.allowed_reason.map(|reason| format!("<br>Reason: {}", format_table_cell(reason))).unwrap_or_default();
    format!("| {icon}{} | {} | {subject} | {message}{reason} |\n", get_label(reported), reported.change.kind.name())
}

/// Writes `items` up to `MAX_SECTION_BYTES`, and then the number of omitted ones.
fn write_section(mut items: impl ExactSizeIterator<Item = String>, noun: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut byte_count = 0;
    while byte_count < MAX_SECTION_BYTES
        && let Some(item) = items.next()
    {
        byte_count += item.len();
        out.write_all(item.as_bytes())?;
    }
    if items.len() > 0 {
        writeln!(out, "\n… and {}.", format_count(items.len(), &format!("more {noun}")))?;
    }
    writeln!(out)
}
