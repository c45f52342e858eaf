//! A manager's field set is interpreted with the type of the API version in which it was written. The API server
//! therefore converts between versions, and each conversion can fail with a distinct message.

use crdmatrix_core::{CapabilityTracker, ObjectView, Value};

use super::fieldset::FieldSet;
use super::validate::{DuplicatePolicy, validate_typed};
use super::{TypeRef, TypedValue};

/// An API version and its type.
#[derive(Clone, Copy)]
pub(super) struct VersionedType<'a> {
    pub(super) api_version: &'a str,
    pub(super) value_type: TypeRef<'a>,
}

/// A field set and the API version that it refers to.
pub(super) type TypedFieldSet<'a> = (VersionedType<'a>, FieldSet);

impl<'a> VersionedType<'a> {
    pub(super) fn from_object(object: TypedValue<'a>) -> Self {
        Self { api_version: ObjectView(object.value).api_version(), value_type: object.value_type }
    }

    /// Validates the conversion of `value` from `source_version`. Unlike a read, a conversion rejects duplicate keys.
    pub(super) fn validate_conversion(
        self,
        value: &Value,
        source_version: VersionedType,
        capabilities: &CapabilityTracker,
    ) -> Result<(), String> {
        match self.api_version == source_version.api_version {
            true => Ok(()),
            false => validate_typed(self.value_type, value, DuplicatePolicy::Rejected, capabilities)
                .map_err(|errors| errors.to_string()),
        }
    }
}

/// Adds `fields` to the entry of `field_sets` with the same API version, or appends a new entry.
pub(super) fn union_by_version<'a>(field_sets: &mut Vec<TypedFieldSet<'a>>, (version, fields): TypedFieldSet<'a>) {
    match field_sets.iter_mut().find(|(other, _)| other.api_version == version.api_version) {
        Some((_, existing)) => existing.union_with(fields),
        None => field_sets.push((version, fields)),
    }
}

pub(super) fn with_error_context(context: &str) -> impl Fn(String) -> String {
    move |reason| format!("{context}: {reason}")
}
