//! Field ownership, which the API server stores in `metadata.managedFields`.

use crdmatrix_core::{CapabilityTracker, ObjectView, Str, Value};

use super::TypedValue;
use super::fieldset::FieldSet;
use super::validate::{DuplicatePolicy, validate_typed};

/// The field managers of an object. A manager that owns no fields is omitted.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ManagedFields {
    /// The manager `kubectl` with operation `Apply`.
    pub(crate) applier: Option<VersionedSet>,
    /// The other managers: create and replace requests, other appliers, and the API server's `before-first-apply`.
    pub(crate) updaters: Vec<VersionedSet>,
}

/// A manager's field set and the API version in which it was written.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct VersionedSet {
    pub(super) api_version: Str,
    pub(super) fields: FieldSet,
}

impl ManagedFields {
    /// Decodes the items of `metadata.managedFields`. Returns `None` if there is none, or if one is invalid.
    pub(super) fn decode(entries: &[Value]) -> Option<Self> {
        let mut decoded = Self::default();
        for entry in entries {
            let (operation, api_version) = (entry.get_str("operation"), entry.get_str("apiVersion"));
            if !matches!(operation, "Apply" | "Update")
                || api_version.is_empty()
                || entry.get_str("fieldsType") != "FieldsV1"
            {
                return None;
            }
            let fields = FieldSet::from_fields_v1(entry.get_field("fieldsV1"));
            let set = VersionedSet { api_version: api_version.into(), fields };
            match (entry.get_str("manager"), operation, entry.get_str("subresource")) {
                ("kubectl", "Apply", "") => decoded.applier = Some(set),
                _ => decoded.updaters.push(set),
            }
        }
        Some(decoded).filter(|decoded| !decoded.is_empty())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.applier.is_none() && self.updaters.is_empty()
    }
}

impl TypedValue<'_> {
    /// Returns the managed fields entry of the manager that applies this patch.
    pub(crate) fn compute_apply_entry(self, capabilities: &CapabilityTracker) -> Option<VersionedSet> {
        self.to_versioned_set(FieldSet::from_value(self.value_type, self.value, capabilities)).into_managed_entry()
    }

    /// Returns the length in bytes of the `fieldsV1` that the API server stores for this patch.
    pub(crate) fn compute_managed_fields_length(self, capabilities: &CapabilityTracker) -> usize {
        self.compute_apply_entry(capabilities).map(|entry| entry.fields).unwrap_or_default().compute_serialized_length()
    }

    /// Returns the managed fields entry of the manager that creates this object. Errors if type validation fails, in
    /// which case the API server stores no entry.
    pub(crate) fn compute_create_entry(self, capabilities: &CapabilityTracker) -> Result<Option<VersionedSet>, String> {
        validate_typed(self.value_type, self.value, DuplicatePolicy::Allowed, capabilities)
            .map_err(|errors| errors.to_string())?;
        Ok(self
            .to_versioned_set(FieldSet::from_all_paths(self.value_type, self.value, capabilities))
            .into_managed_entry())
    }

    pub(super) fn to_versioned_set(self, mut fields: FieldSet) -> VersionedSet {
        if self.resets_status {
            fields.remove_field("status");
        }
        VersionedSet { api_version: ObjectView(self.value).api_version().into(), fields }
    }
}

impl VersionedSet {
    /// Strips the fields that no manager owns. Returns `None` if no fields remain.
    pub(super) fn into_managed_entry(mut self) -> Option<Self> {
        self.fields.strip_meta_fields();
        (!self.fields.is_empty()).then_some(self)
    }
}
