//! Renders a self-contained HTML page: a grid of documents by versions, a failure filter and expandable details.

use std::io::{self, Write};

use crdmatrix_engine::Exit;
use crdmatrix_engine::results::{DocumentResult, Finding, Report, Status};
use crdmatrix_engine::text::{escape_html, format_count};

use super::annotation::{format_details, format_headline, format_summary, list_errors};
use super::table::{get_cell_label, select_table_rows};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// Messages are truncated because they may contain a whole schema.
const MAX_MESSAGE_BYTES: usize = 6000;

/// The number of documents shown initially. A browser takes minutes to lay out a table of many thousands of rows.
const PAGE_SIZE: usize = 500;

pub(super) fn write_report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (class, outcome) = if report.exit_code() == Exit::Success { ("good", "passed") } else { ("bad", "failed") };
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta name=\"generator\" content=\"crdmatrix {}\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>crdmatrix {outcome}</title>\n<style>\n{STYLE}</style>\n\
         <h1>crdmatrix <span class=\"{class}\">{outcome}</span></h1>\n<p>{}</p>",
        env!("CARGO_PKG_VERSION"),
        escape_html(&format_summary(report)),
    )?;
    for error in list_errors(report) {
        writeln!(out, "<pre class=\"error\">{}</pre>", escape_html(&error.text))?;
    }
    for note in &report.notes {
        writeln!(out, "<p class=\"note\">{}</p>", escape_html(note))?;
    }
    writeln!(
        out,
        "<p class=\"filters\"><label><input type=\"checkbox\" id=\"failures\"> Failures only</label>\
         <input type=\"search\" id=\"search\" placeholder=\"Filter by kind, name or file\" aria-label=\"Filter\"></p>"
    )?;
    let headers: String = report.columns.iter().map(|column| format!("<th>{}", column.k8s)).collect();
    writeln!(out, "<table>\n<thead><tr><th>Document{headers}</thead>")?;
    let (rows, _) = select_table_rows(report, true);
    for (index, row) in rows.iter().enumerate() {
        let class = if row.result.is_failure() { " class=\"fails\"" } else { "" };
        write!(out, "<tbody{class}{}>", if index < PAGE_SIZE { "" } else { " hidden" })?;
        write_row(report, row.result, row.format_collapsed_summary(), out)?;
    }
    writeln!(out, "</table>\n<p><button id=\"more\" value=\"{PAGE_SIZE}\" hidden></button></p>")?;
    writeln!(out, "<script>\n{SCRIPT}</script>\n</html>")
}

fn write_row(
    report: &Report,
    result: &DocumentResult,
    collapsed_summary: Option<String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(
        out,
        "<tr><th>{}<small>{}</small>",
        escape_html(&result.info.format_label()),
        escape_html(&result.info.format_location())
    )?;
    let details: Vec<_> = result.version_groups.iter().map(|group| format_details(group, MAX_MESSAGE_BYTES)).collect();
    let has_details = details.iter().any(|text| !text.is_empty());
    let findings = &result.info.findings;
    if !findings.is_empty() {
        // The findings are the body's last row.
        let row_index = if has_details { details.len() + 1 } else { 1 };
        let (class, label) =
            match (format_count(findings.len(), "finding"), findings.iter().filter(|finding| finding.denied).count()) {
                (label, 0) => ("caution", label),
                (label, denied_count) => ("bad", format!("{label}, {denied_count} denied")),
            };
        write!(out, "<small class=\"{class}\"><button value=\"{row_index}\">{label}</button></small>")?;
    }
    collapsed_summary.map_or(Ok(()), |text| write!(out, "<small>{text}</small>"))?;
    for column in &report.columns {
        let Some(index) = result.version_groups.iter().position(|group| group.versions.contains(&column.k8s)) else {
            write!(out, "<td>")?;
            continue;
        };
        let group = &result.version_groups[index];
        let class = match group.status {
            status if status.is_failure() => "bad",
            Status::Skipped => "quiet",
            Status::Accepted if !group.has_warnings() => "good",
            _ => "caution",
        };
        let label = get_cell_label(group.status).to_lowercase();
        if details[index].is_empty() {
            write!(out, "<td class=\"{class}\">{label}")?;
        } else {
            write!(out, "<td class=\"{class}\"><button value=\"{}\">{label}</button>", index + 1)?;
        }
    }
    if has_details {
        let versions = report.list_versions();
        for (group, text) in result.version_groups.iter().zip(&details) {
            write!(
                out,
                "<tr hidden><td colspan=\"{}\"><b>{}</b><pre>",
                versions.len() + 1,
                format_headline(group, &versions)
            )?;
            let diff_start = text.lines().count().saturating_sub(group.diff().lines().count());
            for (index, line) in text.lines().enumerate() {
                match line.bytes().next().filter(|_| index >= diff_start) {
                    Some(b'-') => writeln!(out, "<del>{}</del>", escape_html(line))?,
                    Some(b'+') => writeln!(out, "<ins>{}</ins>", escape_html(line))?,
                    _ => writeln!(out, "{}", escape_html(line))?,
                }
            }
            write!(out, "</pre>")?;
        }
    }
    write_findings_row(findings, report.columns.len() + 1, out)?;
    writeln!(out, "</tbody>")
}

fn write_findings_row(findings: &[Finding], column_count: usize, out: &mut dyn Write) -> io::Result<()> {
    if findings.is_empty() {
        return Ok(());
    }
    write!(out, "<tr hidden><td colspan=\"{column_count}\"><ul>")?;
    for Finding { name, line, message, denied, .. } in findings {
        let class = if *denied { "bad" } else { "caution" };
        write!(out, "<li><span class=\"{class}\">{}</span> line {line}: {}", escape_html(name), escape_html(message))?;
    }
    write!(out, "</ul>")
}
