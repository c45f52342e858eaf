//! Renders Markdown for a job summary or a pull request comment.

use std::io::{self, Write};

use crdmatrix_engine::Exit;
use crdmatrix_engine::results::{Report, Status};
use crdmatrix_engine::text::{escape_multiline, escape_single_line, format_count, truncate_middle};

use super::annotation::{Annotation, MAX_DISPLAY_BYTES, format_details, format_headline, format_summary, list_errors};
use super::table::{get_cell_label, select_table_rows, summarize_skips};
use super::terminal::{Verbosity, select_detailed_results};

// GitHub discards a job summary larger than 1 MiB.
const MAX_ERRORS: usize = 20;
const MAX_CODE_BLOCK_BYTES: usize = 8000;
const MAX_CODE_SPAN_BYTES: usize = 300;

pub(super) fn write_report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_header(report.exit_code(), &format_summary(report), &list_errors(report), out)?;
    if let Some(changes) = &report.version_changes {
        let mut text = String::new();
        let _ = super::version_changes::write_changes(report, changes, Verbosity::Normal, &mut text);
        writeln!(out, "{}", format_code_block(anstream::adapter::strip_str(&text).to_string().trim_end()))?;
    }
    write_table(report, out)?;
    let versions = report.list_versions();
    let (detailed_indexes, omitted_count) = select_detailed_results(report, Verbosity::Normal);
    let mut results: Vec<_> = detailed_indexes.into_iter().map(|index| &report.results[index]).collect();
    results.sort_by_key(|result| !result.is_failure());
    for result in results {
        let groups = result.version_groups.iter().filter(|group| group.status.is_failure() || group.has_warnings());
        let groups = groups.map(|group| {
            format!("{}\n{}", format_headline(group, &versions), format_details(group, MAX_DISPLAY_BYTES))
        });
        let findings = result.info.findings.iter().map(|finding| format!("{}: {}", finding.name, finding.message));
        let text = groups.chain(findings).collect::<Vec<_>>().join("\n\n");
        writeln!(
            out,
            "### {} in {}\n\n{}",
            format_code_span(&result.info.format_label()),
            format_code_span(&result.info.format_location()),
            format_code_block(&text)
        )?;
    }
    if omitted_count > 0 {
        writeln!(out, "… and {} with diagnostics.\n", format_count(omitted_count, "more document"))?;
    }
    let notes = [summarize_skips(report), report.notes.clone()].concat();
    if !notes.is_empty() {
        writeln!(out, "**Notes**\n\n{}", format_code_block(&notes.join("\n")))?;
    }
    Ok(())
}

pub(super) fn write_header(exit: Exit, summary: &str, errors: &[Annotation], out: &mut dyn Write) -> io::Result<()> {
    let outcome = if exit == Exit::Success { "✅ crdmatrix passed" } else { "❌ crdmatrix failed" };
    writeln!(out, "## {outcome}\n\n{summary}\n")?;
    for error in errors.iter().take(MAX_ERRORS) {
        writeln!(out, "**{}**\n\n{}", error.title, format_code_block(&error.text))?;
    }
    Ok(())
}

fn write_table(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (rows, omitted_count) = select_table_rows(report, false);
    if rows.is_empty() {
        return Ok(());
    }
    let headers: String = report.columns.iter().map(|column| format!(" {} |", column.k8s)).collect();
    writeln!(out, "| Document | Location |{headers}\n|---|---|{}", "---|".repeat(report.columns.len()))?;
    for row in rows {
        let [label, location] =
            [row.result.info.format_label(), row.result.info.format_location()].map(|text| format_table_cell(&text));
        let collapsed_summary = row.format_collapsed_summary().map(|text| format!("<br>{text}")).unwrap_or_default();
        write!(out, "| {label}{collapsed_summary} | {location} |")?;
        for column in &report.columns {
            match row.result.find_group(column.k8s).map(|group| group.status) {
                Some(Status::Accepted) => write!(out, " ✅ |")?,
                Some(status) if status.is_failure() => write!(out, " ❌ {status} |")?,
                status => write!(out, " {} |", status.map_or("", get_cell_label))?,
            }
        }
        writeln!(out)?;
    }
    if omitted_count > 0 {
        writeln!(out, "\n… and {}.", format_count(omitted_count, "other document"))?;
    }
    writeln!(out)
}

/// Returns a backtick fence that is longer than any backtick run in `text`, and at least `min_length` long.
fn build_fence(text: &str, min_length: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).fold(min_length, usize::max))
}

/// Formats `text` as a code span, in which Markdown does not interpret links, mentions or markup.
pub(super) fn format_code_span(text: &str) -> String {
    let text = escape_single_line(&truncate_middle(text, MAX_CODE_SPAN_BYTES)).into_owned();
    let (fence, padding) = (build_fence(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}

pub(super) fn format_table_cell(text: &str) -> String {
    format_code_span(text).replace('|', "\\|")
}

pub(super) fn format_code_block(text: &str) -> String {
    let text = truncate_middle(text, MAX_CODE_BLOCK_BYTES);
    let fence = build_fence(&text, 3);
    format!("{fence}text\n{}\n{fence}\n", escape_multiline(&text))
}
