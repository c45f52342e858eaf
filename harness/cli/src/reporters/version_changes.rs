//! Renders the changes of `check --upgrade` for a terminal.

use std::fmt::{self, Write};

use crdmatrix_engine::results::{ChangeKind, Report, VersionChanges};
use crdmatrix_engine::text::{escape_single_line, format_count, truncate_middle};

use super::annotation::MAX_DISPLAY_BYTES;
use super::{BOLD, DIM, ERROR_STYLE, Verbosity, WARNING_STYLE};

/// The number of locations that are listed for one change without `--verbose`.
const MAX_LOCATIONS: usize = 10;

/// Writes each change with its release, locations and remedy, and then their counts.
pub(super) fn write_changes(
    report: &Report,
    VersionChanges { from, to, changes, newly_failing_count }: &VersionChanges,
    verbosity: Verbosity,
    out: &mut String,
) -> fmt::Result {
    let format_text = |text: &str| escape_single_line(&truncate_middle(text, MAX_DISPLAY_BYTES)).into_owned();
    // Rejections come last, so that they are still visible when the output ends.
    for change in changes.chunk_by(|a, b| a.kind == b.kind).rev().flatten() {
        let (style, label) = match change.kind {
            ChangeKind::Rejection => (ERROR_STYLE, "rejected"),
            _ if verbosity == Verbosity::Quiet => continue,
            ChangeKind::DroppedField => (WARNING_STYLE, "dropped"),
            ChangeKind::Warning => (WARNING_STYLE, "warning"),
        };
        writeln!(out, "{style}{label} from {}{style:#}: {BOLD}{}{BOLD:#}", change.k8s, format_text(&change.cause))?;
        let max_count = if verbosity == Verbosity::Verbose { usize::MAX } else { MAX_LOCATIONS };
        for document in change.documents.iter().take(max_count) {
            writeln!(out, "  {}", format_text(&document.to_string()))?;
        }
        if change.documents.len() > max_count {
            writeln!(out, "  {DIM}… and {} more; --verbose lists all{DIM:#}", change.documents.len() - max_count)?;
        }
        writeln!(out, "  {BOLD}remedy:{BOLD:#} {}\n", format_text(&change.remedy))?;
    }
    let counts = [
        (ChangeKind::Rejection, "new rejection"),
        (ChangeKind::Warning, "new warning"),
        (ChangeKind::DroppedField, "newly dropped field"),
    ]
    .map(|(kind, noun)| format_count(changes.iter().filter(|change| change.kind == kind).count(), noun));
    writeln!(out, "From {from} to {to}, by cause: {}", counts.join(", "))?;
    let failing_count = report.results.iter().filter(|result| result.is_failure()).count();
    if failing_count > *newly_failing_count {
        let count = format_count(failing_count - newly_failing_count, "document");
        writeln!(out, "Failing for another reason: {count}; replace --upgrade with `--k8s {to}` to see why")?;
    }
    Ok(())
}
