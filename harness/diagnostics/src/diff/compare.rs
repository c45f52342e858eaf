//! The steps of a comparison: classify the changes, check that the new CRD installs, and search for counterexamples.

use std::cmp::Reverse;

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{Release, Value};

use super::counterexample::CounterexampleFinder;
use super::{Change, ChangeKind, Severity, definition, served_versions};

/// The parameters of a comparison.
#[derive(Debug, Clone, Copy)]
pub struct DiffOptions<'a> {
    /// The releases that verify counterexamples, oldest first.
    pub releases: &'a [Release],
    /// Whether to report the differences between served versions that the old CRD already has.
    pub should_include_existing_differences: bool,
}

/// Returns the changes from the CRD `old` to the CRD `new`, the most severe first. `None` is a CRD that does not exist.
pub fn compare_crds(old: Option<&Value>, new: Option<&Value>, options: DiffOptions) -> Vec<Change> {
    let Some(new) = new else {
        return vec![Change::new(ChangeKind::CrdRemoved, Vec::new(), "the CRD is removed")];
    };
    let is_unchanged = old.is_some_and(|old| CrdView(old).spec() == CrdView(new).spec());
    if is_unchanged && !options.should_include_existing_differences {
        return Vec::new();
    }
    let mut changes = match old {
        Some(old) => definition::compare_definitions(CrdView(old), CrdView(new)),
        None => vec![Change::new(ChangeKind::CrdAdded, Vec::new(), "the CRD is new")],
    };
    let baseline = old.filter(|_| !options.should_include_existing_differences).map(CrdView);
    changes.extend(served_versions::list_new_differences(baseline, CrdView(new)));

    let mut finder = CounterexampleFinder::new([old.unwrap_or(new), new], options.releases);
    changes.extend(finder.find_rejection(old.is_some()));
    for change in &mut changes {
        change.counterexample = finder.find_counterexample(change);
        if change.counterexample.is_some() {
            change.severity = Severity::Breaking;
        }
    }
    changes.sort_by_key(|change| Reverse(change.severity));
    changes
}
