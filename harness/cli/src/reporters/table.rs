//! Selects the documents that human-readable tables show.

use std::collections::BTreeMap;

use crdmatrix_engine::results::{DocumentResult, Report, Status};
use crdmatrix_engine::text::format_count;
use foldhash::HashMap;

use super::missing_crds::UnservedKinds;

/// Up to this many documents are all listed; above it, only those that need attention.
const MAX_UNFILTERED_ROWS: usize = 50;
const MAX_FAILURE_ROWS: usize = 200;
const MAX_SKIP_REASONS: usize = 10;

/// The maximum number of passing documents that are detailed, or listed in a filtered table.
pub(super) const MAX_WARNING_ROWS: usize = 20;

/// A result to show, with the number of resources collapsed under it.
pub(super) struct TableRow<'a> {
    pub result: &'a DocumentResult,
    pub collapsed_count: usize,
    /// Describes the later documents of the same unserved kind, which have no row.
    repetitions: Option<String>,
}

/// Returns true if every version skipped the document and it has no diagnostics.
fn is_skipped_without_diagnostics(result: &DocumentResult) -> bool {
    result.is_skipped() && !result.needs_attention()
}

/// Returns the table rows, and the number of omitted documents that are neither collapsed nor skipped.
pub(super) fn select_table_rows(report: &Report, is_verbose: bool) -> (Vec<TableRow<'_>>, usize) {
    let mut collapsed_counts: HashMap<_, usize> = HashMap::default();
    for result in &report.results {
        if let Some((file, document)) = result.version_groups.iter().find_map(|group| group.rejected_crd.as_ref()) {
            *collapsed_counts.entry((&result.info.set, file, *document)).or_default() += 1;
        }
    }
    let unserved_kinds = UnservedKinds::new(report);
    let candidates: Vec<_> = report
        .results
        .iter()
        .filter(|result| {
            is_verbose
                || !(result.is_collapsed()
                    || is_skipped_without_diagnostics(result)
                    || unserved_kinds.is_repetition(result))
        })
        .collect();
    let should_show_all = is_verbose || candidates.len() <= MAX_UNFILTERED_ROWS;
    let count_collapsed = |&result: &&'_ DocumentResult| {
        collapsed_counts.get(&(&result.info.set, &result.info.file, result.info.document)).copied().unwrap_or(0)
    };
    let (mut failure_slots, mut warning_slots) = (0..MAX_FAILURE_ROWS, 0..MAX_WARNING_ROWS);
    let mut take_slot = |result: &DocumentResult| {
        if result.is_failure() { failure_slots.next() } else { warning_slots.next() }.is_some()
    };
    let shown = candidates.iter().filter(|result| should_show_all || (result.needs_attention() && take_slot(result)));
    let rows: Vec<_> = shown
        .map(|result| TableRow {
            result,
            collapsed_count: count_collapsed(result),
            repetitions: unserved_kinds.describe_repetitions(result).filter(|_| !is_verbose),
        })
        .collect();
    let omitted_count = candidates.len() - rows.len();
    (rows, omitted_count)
}

/// Returns the number of skipped documents for each of the most common reasons, one line per reason.
pub(super) fn summarize_skips(report: &Report) -> Vec<String> {
    let mut reasons = BTreeMap::<_, usize>::new();
    for group in report
        .results
        .iter()
        .filter(|result| is_skipped_without_diagnostics(result))
        .filter_map(|result| result.version_groups.first())
    {
        *reasons.entry(&group.effective_verdict().message).or_default() += 1;
    }
    let mut reasons: Vec<_> = reasons.into_iter().collect();
    reasons.sort_by_key(|&(_, document_count)| std::cmp::Reverse(document_count));
    let other_count: usize = reasons.iter().skip(MAX_SKIP_REASONS).map(|(_, document_count)| document_count).sum();
    let lines = reasons
        .iter()
        .take(MAX_SKIP_REASONS)
        .map(|(reason, document_count)| format!("{document_count} skipped: {reason}"));
    lines.chain((other_count > 0).then(|| format!("{other_count} skipped for other reasons"))).collect()
}

impl TableRow<'_> {
    /// Returns the summary of the collapsed resources, if there are any.
    pub fn format_collapsed_summary(&self) -> Option<String> {
        let resources = format_count(self.collapsed_count, "resource");
        (self.collapsed_count > 0)
            .then(|| format!("{resources} not served where this CRD is rejected"))
            .or_else(|| self.repetitions.clone())
    }
}

/// Returns the label of `status` in a table cell. Failures are upper-case.
pub(super) fn get_cell_label(status: Status) -> &'static str {
    match status {
        Status::Accepted => "ok",
        Status::Skipped => "skipped",
        Status::ExpectedRejection => "expected",
        Status::KnownDivergence => "known",
        Status::Rejected => "REJECTED",
        Status::NotEstablished => "NOT ESTABLISHED",
        Status::NotValidated => "NOT VALIDATED",
        Status::Unexpected => "UNEXPECTED",
        Status::Diverged => "DIVERGED",
        Status::NoResponse => "NO RESPONSE",
    }
}
