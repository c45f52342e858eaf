//! Compares the served versions of one CRD. Without a conversion webhook, they are views of the same stored object.

use crdmatrix_core::crd::{CrdView, get_version_priority};
use foldhash::HashSet;

use super::structure::compare_schemas;
use super::{Change, ChangeKind, Severity};

/// Returns the differences between the served versions of `new` that `old` does not have.
pub(super) fn list_new_differences(old: Option<CrdView>, new: CrdView) -> Vec<Change> {
    let mut differences = list_differences(new);
    if let Some(old) = old.filter(|_| !differences.is_empty()) {
        let get_key = |change: &Change| (change.kind, change.format_subject(), change.message.clone());
        let existing: HashSet<_> = list_differences(old).iter().map(get_key).collect();
        differences.retain(|change| !existing.contains(&get_key(change)));
    }
    differences
}

/// Compares each served version with each later one, which its clients migrate to. An earlier storage version only
/// has to store every field.
fn list_differences(crd: CrdView) -> Vec<Change> {
    let mut differences = Vec::new();
    if crd.has_conversion_webhook() {
        return differences;
    }
    for base in crd.versions().filter(|version| version.is_served()) {
        for (index, other) in crd.versions().enumerate().filter(|(_, other)| other.name() != base.name()) {
            let is_successor =
                other.is_served() && get_version_priority(other.name()) > get_version_priority(base.name());
            if !is_successor && !other.is_storage() {
                continue;
            }
            for change in compare_schemas(base.schema(), other.schema(), index) {
                let loses_data = matches!(change.kind, ChangeKind::FieldRemoved | ChangeKind::PruningEnabled);
                if loses_data || (is_successor && change.severity != Severity::Compatible) {
                    let (base_version, version) = (Some(base.name().into()), Some(other.name().into()));
                    differences.push(Change { base_version, version, ..change });
                }
            }
        }
    }
    differences
}
