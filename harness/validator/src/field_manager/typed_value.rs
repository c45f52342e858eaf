//! An object with the type that server-side apply uses for it.

use crdmatrix_core::{CapabilityTracker, ObjectView, Value};

use super::validate::{DuplicatePolicy, validate_typed};
use super::{ApplyError, TypeRef};

/// An object and its type.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TypedValue<'a> {
    pub(crate) value_type: TypeRef<'a>,
    pub(crate) value: &'a Value,
    /// True if the object has a status subresource, so that applying it takes no ownership of `status`.
    pub(crate) resets_status: bool,
}

impl TypedValue<'_> {
    pub(super) fn validate_as_patch(self, capabilities: &CapabilityTracker) -> Result<(), ApplyError> {
        validate_typed(self.value_type, self.value, DuplicatePolicy::Rejected, capabilities).map_err(|errors| {
            let context = format!("failed to create typed patch object ({})", format_object_identity(self.value));
            ApplyError::InvalidPatch { context, errors }
        })
    }

    pub(super) fn validate_as_live(self, capabilities: &CapabilityTracker) -> Result<(), String> {
        validate_typed(self.value_type, self.value, DuplicatePolicy::Allowed, capabilities).map_err(|errors| {
            format!("failed to create typed live object ({}): {errors}", format_object_identity(self.value))
        })
    }
}

/// Formats the namespace, name and GVK of `object` for error messages, like the API server's `objectGVKNN`.
pub(crate) fn format_object_identity(object: &Value) -> String {
    let object = ObjectView(object);
    format!("{}/{}; {}", object.namespace(), object.name(), object.group_version_kind())
}
