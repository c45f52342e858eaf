//! Validates the fields that the scale subresource reads.

use crdmatrix_core::Value;
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::fmt::{self, get_type_name};

use crate::field_error::ErrorList;

pub(super) fn validate_scale_fields(scale: &Value, object: &Value, errors: &mut ErrorList) {
    validate_replicas(scale.get_str("specReplicasPath"), object, errors);
    validate_scale_status(scale, object, errors);
}

pub(super) fn validate_scale_status(scale: &Value, object: &Value, errors: &mut ErrorList) {
    validate_replicas(scale.get_str("statusReplicasPath"), object, errors);
    if let Some(path) = scale.get_field("labelSelectorPath").as_str()
        && let Err(message) = get_nested_field(object, path, "string")
    {
        errors.invalid(FieldPath::new(path), "", &message);
    }
}

fn validate_replicas(path: &str, object: &Value, errors: &mut ErrorList) {
    match get_nested_field(object, path, "int64").map(|value| value.and_then(Value::as_int)) {
        Err(message) => errors.invalid(FieldPath::new(path), 0, &message),
        Ok(Some(count @ ..0)) => errors.invalid(FieldPath::new(path), count, "should be a non-negative integer"),
        Ok(Some(count)) if count > i32::MAX.into() => {
            errors.invalid(FieldPath::new(path), count, &format!("should be less than or equal to {}", i32::MAX));
        }
        Ok(_) => {}
    }
}

/// Returns the value at the dotted `path`. Errors if its Go type is not `expected_type`.
fn get_nested_field<'v>(object: &'v Value, path: &str, expected_type: &str) -> Result<Option<&'v Value>, String> {
    let names: Vec<_> = path.strip_prefix('.').unwrap_or(path).split('.').collect();
    let type_error = |names: &[&str], value: &Value, expected_type: &str| {
        let (path, formatted) = (names.join("."), fmt::format_value(value));
        format!(".{path} accessor error: {formatted} is of the type {}, expected {expected_type}", get_type_name(value))
    };
    let mut value = object;
    for (index, name) in names.iter().enumerate() {
        value = match value {
            Value::Null => return Ok(None),
            Value::Map(map) => match map.get(name) {
                Some(field) => field,
                None => return Ok(None),
            },
            _ => return Err(type_error(&names[..=index], value, "map[string]interface{}")),
        };
    }
    if get_type_name(value) == expected_type { Ok(Some(value)) } else { Err(type_error(&names, value, expected_type)) }
}
