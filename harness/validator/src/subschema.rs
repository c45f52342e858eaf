//! Single steps of validation on one node of a schema, for callers that construct values.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{CapabilityTracker, Value};

use crate::field_error::ErrorList;
use crate::structural::defaults;
use crate::structural::openapi::{self, ValidationTarget};

/// Returns `value` with the defaults of `schema`'s descendants applied.
pub fn apply_defaults(schema: &Schema, value: &Value) -> Value {
    defaults::apply_defaults(schema, value).unwrap_or_else(|| value.clone())
}

/// Returns true if `value` passes the OpenAPI keywords of `schema` after defaulting. Ignores list types and CEL rules.
pub fn is_valid_value(schema: &Schema, value: &Value, capabilities: &CapabilityTracker) -> bool {
    let (value, mut errors) = (apply_defaults(schema, value), ErrorList::new(capabilities));
    openapi::validate_against_schema(schema, &value, None, ValidationTarget::Resource, FieldPath::ROOT, &mut errors);
    errors.causes.is_empty()
}
