//! Renders a report for a terminal: diagnostics, then a grid of documents by versions, then a summary.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use crdmatrix_core::Version;
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::versions::format_versions;
use crdmatrix_engine::results::{DocumentResult, Report, Status, VersionGroupResult};
use crdmatrix_engine::text::{escape_multiline, escape_single_line, format_count, truncate_middle};

use super::annotation::{Annotation, MAX_DISPLAY_BYTES, format_details, format_headline, format_summary};
use super::missing_crds::UnservedKinds;
use super::table::{MAX_WARNING_ROWS, TableRow, get_cell_label, select_table_rows, summarize_skips};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const SUCCESS_STYLE: Style = AnsiColor::Green.on_default();
pub const WARNING_STYLE: Style = AnsiColor::Yellow.on_default();
pub const ERROR_STYLE: Style = AnsiColor::Red.on_default().bold();

/// The maximum number of documents shown in detail without `--verbose`. Failures take priority.
const MAX_DETAILED_RESULTS: usize = 50;

const MAX_LABEL_WIDTH: usize = 72;
const MAX_GRID_WIDTH: usize = 110;

/// Up to this many versions always get one column each.
const MAX_UNGROUPED_VERSIONS: usize = 3;

/// The output verbosity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

impl Verbosity {
    /// Returns the verbosity that `--quiet` and `--verbose` select.
    pub fn from_flags(is_quiet: bool, is_verbose: bool) -> Self {
        match (is_quiet, is_verbose) {
            (true, _) => Self::Quiet,
            (_, true) => Self::Verbose,
            _ => Self::Normal,
        }
    }
}

fn get_status_style(status: Status) -> Style {
    match status {
        Status::Accepted => SUCCESS_STYLE,
        Status::Skipped => DIM,
        Status::ExpectedRejection | Status::KnownDivergence => WARNING_STYLE,
        _ => ERROR_STYLE,
    }
}

/// Returns the indexes of the results to show in detail, in output order, and the number omitted.
pub(super) fn select_detailed_results(report: &Report, verbosity: Verbosity) -> (Vec<usize>, usize) {
    let unserved_kinds = UnservedKinds::new(report);
    let should_show = |result: &DocumentResult| match verbosity {
        Verbosity::Verbose => result.needs_attention() || result.worst_status() != Status::Accepted,
        _ if unserved_kinds.is_repetition(result) => false,
        Verbosity::Normal => result.needs_attention(),
        Verbosity::Quiet => result.needs_attention() && result.is_failure(),
    };
    let selected = (0..report.results.len()).filter(|&index| should_show(&report.results[index]));
    let (mut passing, mut failing): (Vec<_>, Vec<_>) = selected.partition(|&index| !report.results[index].is_failure());
    let total = passing.len() + failing.len();
    if verbosity != Verbosity::Verbose {
        failing.truncate(MAX_DETAILED_RESULTS);
        passing.truncate(MAX_WARNING_ROWS.min(MAX_DETAILED_RESULTS - failing.len()));
    }
    // Failures come last, so that they are still visible when the output ends.
    passing.append(&mut failing);
    let omitted_count = total - passing.len();
    (passing, omitted_count)
}

pub(super) fn render_report(report: &Report, verbosity: Verbosity) -> String {
    let mut out = String::new();
    let _ = write_report(report, verbosity, &mut out);
    out
}

fn write_report(report: &Report, verbosity: Verbosity, out: &mut String) -> fmt::Result {
    match &report.version_changes {
        Some(changes) => super::version_changes::write_changes(report, changes, verbosity, out)?,
        None => write_results(report, verbosity, out)?,
    }
    let style = if report.exit_code() == Exit::Success { SUCCESS_STYLE.bold() } else { ERROR_STYLE };
    writeln!(out, "{style}{}{style:#}", format_summary(report))
}

fn write_results(report: &Report, verbosity: Verbosity, out: &mut String) -> fmt::Result {
    let versions = report.list_versions();
    let (detailed_indexes, omitted_count) = select_detailed_results(report, verbosity);
    let unserved_kinds = UnservedKinds::new(report);
    for result in detailed_indexes.iter().map(|&index| &report.results[index]) {
        write_details(result, &versions, verbosity, out)?;
        if let Some(text) = unserved_kinds.describe_repetitions(result).filter(|_| verbosity != Verbosity::Verbose) {
            out.pop();
            writeln!(out, "{DIM}… {text}; --verbose shows all{DIM:#}\n")?;
        }
    }
    if omitted_count > 0 {
        writeln!(
            out,
            "{DIM}… and {} with diagnostics; --verbose shows all{DIM:#}\n",
            format_count(omitted_count, "more document")
        )?;
    }
    if verbosity != Verbosity::Quiet {
        write_table(report, &versions, verbosity == Verbosity::Verbose, out)?;
    }
    Ok(())
}

fn write_details(result: &DocumentResult, versions: &[Version], verbosity: Verbosity, out: &mut String) -> fmt::Result {
    let (is_verbose, is_quiet) = (verbosity == Verbosity::Verbose, verbosity == Verbosity::Quiet);
    let max_bytes = if is_verbose { usize::MAX } else { MAX_DISPLAY_BYTES };
    // A diagnostic already shows the causes and warnings; only diffs and unexpected statuses remain.
    let should_show = |group: &VersionGroupResult| match result.diagnostic {
        _ if is_quiet && !group.status.is_failure() => false,
        Some(_) => {
            !group.diff().is_empty()
                || matches!(group.status, Status::Unexpected | Status::NotEstablished | Status::NotValidated)
                || group.status == Status::Rejected && !group.note.is_empty() && !group.is_collapsed()
        }
        None if is_verbose => group.status != Status::Accepted || group.has_warnings(),
        None => {
            !group.is_collapsed()
                && group.status != Status::NoResponse
                && (group.status.is_failure() || group.has_warnings())
        }
    };
    out.extend(result.diagnostic.iter().flat_map(|diagnostic| [diagnostic.trim_end(), "\n\n"]));
    let groups: Vec<_> = result.version_groups.iter().filter(|group| should_show(group)).collect();
    let findings =
        result.info.findings.iter().filter(|finding| result.diagnostic.is_none() && (finding.denied || !is_quiet));
    let findings: Vec<_> = findings.collect();
    if groups.is_empty() && findings.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}  {}",
        escape_single_line(&result.info.format_label()),
        escape_single_line(&result.info.format_location())
    )?;
    for group in groups {
        let style = if group.status.is_failure() { ERROR_STYLE } else { WARNING_STYLE };
        writeln!(out, "  {style}{}{style:#}", format_headline(group, versions))?;
        let details = format_details(group, max_bytes);
        let diff_start = details.lines().count().saturating_sub(group.diff().lines().count());
        for (index, line) in details.lines().enumerate() {
            let style = match line.bytes().next().filter(|_| index >= diff_start) {
                Some(b'-') => AnsiColor::Red.on_default(),
                Some(b'+') => SUCCESS_STYLE,
                _ => Style::new(),
            };
            writeln!(out, "    {style}{}{style:#}", escape_multiline(line))?;
        }
    }
    for finding in findings {
        let style = if finding.denied { ERROR_STYLE } else { WARNING_STYLE };
        writeln!(
            out,
            "  {style}{}{style:#}: {}",
            escape_single_line(&finding.name),
            escape_single_line(&finding.message)
        )?;
    }
    writeln!(out)
}

fn write_table(report: &Report, versions: &[Version], is_verbose: bool, out: &mut String) -> fmt::Result {
    let start = out.len();
    let (rows, omitted_count) = select_table_rows(report, is_verbose);
    if !rows.is_empty() {
        write_grid(&rows, versions, out)?;
        if omitted_count > 0 {
            writeln!(out, "{DIM}… and {}; --verbose lists all{DIM:#}", format_count(omitted_count, "other document"))?;
        }
    }
    for skip in summarize_skips(report).iter().filter(|_| !is_verbose) {
        writeln!(out, "{DIM}{}{DIM:#}", escape_single_line(skip))?;
    }
    if out.len() > start { writeln!(out) } else { Ok(()) }
}

/// A column of the grid.
struct GridColumn {
    header: String,
    /// The column's first version. All of its versions have the same status.
    version: Version,
    width: usize,
}

fn get_cell(result: &DocumentResult, version: Version) -> (&'static str, Style) {
    result.find_group(version).map_or(("", DIM), |group| (get_cell_label(group.status), get_status_style(group.status)))
}

/// Returns one column per version if they fit in `max_width`, otherwise one per run of versions with equal statuses.
fn build_columns(rows: &[TableRow], versions: &[Version], max_width: usize) -> Vec<GridColumn> {
    let build_column = |group: &[Version]| {
        let header = format_versions(group, versions);
        let width =
            rows.iter().map(|row| get_cell(row.result, group[0]).0.len()).fold(header.chars().count(), usize::max);
        GridColumn { header, version: group[0], width }
    };
    let columns: Vec<_> = versions.chunks(1).map(build_column).collect();
    if versions.len() <= MAX_UNGROUPED_VERSIONS
        || columns.iter().map(|column| column.width + 2).sum::<usize>() <= max_width
    {
        return columns;
    }
    versions
        .chunk_by(|&a, &b| rows.iter().all(|row| get_cell(row.result, a) == get_cell(row.result, b)))
        .map(build_column)
        .collect()
}

fn write_grid(rows: &[TableRow], versions: &[Version], out: &mut String) -> fmt::Result {
    let format_label = |row: &TableRow| {
        truncate_middle(&escape_single_line(&row.result.info.format_label()), MAX_LABEL_WIDTH).into_owned()
    };
    let labels: Vec<_> = rows.iter().map(format_label).collect();
    let indent = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let columns = build_columns(rows, versions, MAX_GRID_WIDTH.saturating_sub(indent + 2));
    let write_row = |out: &mut String, label: &str, result: Option<&DocumentResult>| {
        write!(out, "  {label:indent$}")?;
        for (index, column) in columns.iter().enumerate() {
            let (text, style) =
                result.map_or((column.header.as_str(), BOLD), |result| get_cell(result, column.version));
            let width = if index + 1 == columns.len() { 0 } else { column.width };
            write!(out, "  {style}{text:width$}{style:#}")?;
        }
        writeln!(out)
    };
    write_row(out, "", None)?;
    let mut current_file = None;
    for (row, label) in rows.iter().zip(&labels) {
        let info = &row.result.info;
        if current_file.replace((&info.set, &info.file)) != Some((&info.set, &info.file)) {
            writeln!(out, "{DIM}{}{DIM:#}", escape_single_line(&info.format_source()))?;
        }
        write_row(out, label, Some(row.result))?;
        if let Some(summary) = row.format_collapsed_summary() {
            writeln!(out, "    {DIM}└ {summary}{DIM:#}")?;
        }
    }
    Ok(())
}

/// Renders the notes and the errors that belong to no document, for standard error.
pub(super) fn render_notes_and_errors(notes: &[String], errors: &[Annotation], verbosity: Verbosity) -> String {
    let notes = notes.iter().filter(|_| verbosity != Verbosity::Quiet);
    let notes = notes.map(|note| format!("{BOLD}note:{BOLD:#} {}\n", escape_multiline(note)));
    let errors = errors.iter().map(|error| format_error_line(&error.text));
    notes.chain(errors).collect()
}

/// Formats `message` as an `error:` line for standard error.
pub fn format_error_line(message: &str) -> String {
    format!("{ERROR_STYLE}error:{ERROR_STYLE:#} {}\n", escape_multiline(message))
}
