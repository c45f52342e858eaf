//! Traverses a value together with its schema.

use crdmatrix_core::Value;
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::Schema;

/// Returns true for the fields that every resource has: `apiVersion`, `kind` and `metadata`.
pub(crate) fn is_meta_field(name: &str) -> bool {
    matches!(name, "apiVersion" | "kind" | "metadata")
}

/// Calls `visit` on each field or item of `value` that `schema` describes.
pub(crate) fn for_each_child(
    schema: &Schema,
    value: &Value,
    path: FieldPath,
    mut visit: impl FnMut(&Schema, &Value, FieldPath),
) {
    for (name, value) in value.entries() {
        if let Some((schema, path)) = schema.resolve_field(name, &path) {
            visit(schema, value, path);
        }
    }
    if let Some(items) = &schema.items {
        value.items().iter().enumerate().for_each(|(index, item)| visit(items, item, path.index(index)));
    }
}
