//! Groups the documents that fail only because no version serves their kind, so that each kind is shown once.

use crdmatrix_engine::results::{DocumentResult, Report, Status};
use crdmatrix_engine::text::format_count;
use foldhash::HashMap;

/// The first result and the number of results of each kind that is not served.
pub(super) struct UnservedKinds<'a>(HashMap<[&'a str; 3], (&'a DocumentResult, usize)>);

/// Returns the set, API version and kind of `result` if its only failure is that no version serves the kind.
fn get_unserved_kind(result: &DocumentResult) -> Option<[&str; 3]> {
    let is_unserved = result.version_groups.iter().all(|group| {
        group.status == Status::Rejected && group.effective_verdict().code == Some(404) && group.rejected_crd.is_none()
    });
    let info = &result.info;
    (is_unserved && info.findings.is_empty() && info.upgrade.is_none()).then_some([
        info.set.as_str(),
        &info.api_version,
        &info.kind,
    ])
}

impl<'a> UnservedKinds<'a> {
    pub fn new(report: &'a Report) -> Self {
        let mut kinds = HashMap::default();
        for result in &report.results {
            if let Some(kind) = get_unserved_kind(result) {
                kinds.entry(kind).or_insert((result, 0)).1 += 1;
            }
        }
        Self(kinds)
    }

    /// Returns true if an earlier result stands for `result`.
    pub fn is_repetition(&self, result: &DocumentResult) -> bool {
        get_unserved_kind(result)
            .and_then(|kind| self.0.get(&kind))
            .is_some_and(|(first, _)| !std::ptr::eq(*first, result))
    }

    /// Returns a phrase for the later results that `result` stands for, if there are any.
    pub fn describe_repetitions(&self, result: &DocumentResult) -> Option<String> {
        let &(first, count) = self.0.get(&get_unserved_kind(result)?)?;
        (std::ptr::eq(first, result) && count > 1)
            .then(|| format!("and {} of this kind", format_count(count - 1, "more document")))
    }
}
