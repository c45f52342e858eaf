//! Restores what a cluster's export records and a create discards: stored versions, status and managed fields.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupVersionKind, ObjectView, Value};
use crdmatrix_validator::Mode;

use super::{Operation, Plan, needs_status_update, with_edited_versions, with_metadata};
use crate::DocumentIndex;

impl Plan {
    /// Adds the documents that install `crd` after each of its `status.storedVersions` was the storage version.
    /// Returns the index of the last one.
    pub(super) fn add_crd_with_history(&mut self, crd: &Value) -> DocumentIndex {
        let names = crd.get_field("status").get_field("storedVersions").items().iter();
        let mut history: Vec<_> = names.filter_map(|name| CrdView(crd).find_version(name.as_str()?)).collect();
        history.pop_if(|version| version.is_storage());
        for storage_version in history {
            let earlier_crd = with_edited_versions(crd, |name, version| {
                version.insert("storage", name == storage_version.name());
                true
            });
            self.add_document(earlier_crd, None);
        }
        self.add_document(crd.clone(), None)
    }

    /// Adds the document that stores the status of `object`, unless it has none or its create stores it.
    pub(super) fn add_status_update(&mut self, object: &Value, crd: &Value) -> Option<DocumentIndex> {
        if object.get_field("status").entries().is_empty() || !needs_status_update(object, crd) {
            return None;
        }
        let index = self.add_document(object.clone(), None);
        self.operations.insert(index, Operation::UpdateStatus);
        Some(index)
    }

    /// Adds the document that replaces the managed fields of the stored `object` with `entries`, if there are any.
    /// A create cannot set them, because its own manager takes over every field.
    pub(super) fn add_managed_fields_update(&mut self, object: &Value, entries: Vec<Value>) {
        if !entries.is_empty() {
            let index = self.add_document(with_metadata(object, "managedFields", Some(entries.into())), None);
            self.operations.insert(index, Operation::Write(Mode::Create));
        }
    }
}

/// Returns the `entries` of the managed fields of `object` that a server can process without the webhook of `crd`.
pub(super) fn select_convertible_entries(entries: &[Value], object: &Value, crd: &Value) -> Vec<Value> {
    let is_convertible = |entry: &&Value| {
        !CrdView(crd).has_conversion_webhook() || entry.get_str("apiVersion") == ObjectView(object).api_version()
    };
    entries.iter().filter(is_convertible).cloned().collect()
}

/// Returns true if one of the `entries` of an object's managed fields has an API version that `crd` lacks.
pub(super) fn has_manager_in_removed_version(entries: &[Value], crd: &Value) -> bool {
    let mut versions = entries.iter().map(|entry| GroupVersionKind::new(entry.get_str("apiVersion"), "").version);
    versions.any(|version| !version.is_empty() && CrdView(crd).find_version(version).is_none())
}

/// Returns `crd` with the schema of the version of `object` in all versions, so that its managed fields can refer to
/// any of them without a conversion webhook.
pub(super) fn with_uniform_schema(crd: &Value, object: &Value) -> Value {
    let Some(source) = CrdView(crd).find_version(ObjectView(object).group_version_kind().version) else {
        return crd.clone();
    };
    with_edited_versions(crd, |name, version| {
        version.insert("schema", source.0.get_field("schema").clone());
        version.insert("storage", name == source.name());
        version.remove("selectableFields");
        true
    })
}
