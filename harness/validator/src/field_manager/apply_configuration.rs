//! Merges the apply configuration of a MutatingAdmissionPolicy, which has no field manager and removes nothing.

use crdmatrix_core::{CapabilityTracker, Value};

use super::merge::merge_values;
use super::types::TypeRef;
use super::validate::{DuplicatePolicy, validate_typed};

/// Returns `object` with `patch` merged in. The error is the server's message.
pub(crate) fn merge_apply_configuration(
    value_type: TypeRef,
    object: &Value,
    patch: &Value,
    capabilities: &CapabilityTracker,
) -> Result<Value, String> {
    validate_typed(value_type, patch, DuplicatePolicy::Rejected, capabilities)
        .map_err(|errors| format!("failed to convert patch object to typed object: {errors}"))?;
    let mut paths = Vec::new();
    find_atomic_values(value_type, patch, "", capabilities, &mut paths);
    if !paths.is_empty() {
        let paths = paths.join(", ");
        return Err(format!("invalid ApplyConfiguration: may not mutate atomic arrays, maps or structs: {paths}"));
    }
    validate_typed(value_type, object, DuplicatePolicy::Allowed, capabilities)
        .map_err(|errors| format!("failed to convert original object to typed object: {errors}"))?;
    Ok(merge_values(value_type, object, patch, capabilities))
}

/// Like upstream, this descends into list items and declared fields, but not into the values of a map.
fn find_atomic_values(
    value_type: TypeRef,
    value: &Value,
    path: &str,
    capabilities: &CapabilityTracker,
    paths: &mut Vec<String>,
) {
    if matches!(value, Value::Map(_) | Value::List(_)) && value_type.resolve_atom(value).is_atomic() {
        paths.push(path.to_owned());
    }
    for (name, field) in value.entries() {
        if let Some(field_type) = value_type.get_declared_field_type(name, capabilities) {
            find_atomic_values(field_type, field, &format!("{path}.{name}"), capabilities, paths);
        }
    }
    for (index, item) in value.items().iter().enumerate() {
        find_atomic_values(value_type.get_item_type(), item, &format!("{path}[{index}]"), capabilities, paths);
    }
}
