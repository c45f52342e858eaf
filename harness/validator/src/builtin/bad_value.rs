//! Chooses how an error prints a value, from the value's type.

use crdmatrix_core::{CapabilityTracker, Value};

use super::internal;
use crate::field_error::BadValue;
use crate::go_type::{GoField, GoType, ZeroHandling};

/// Returns `value` as the server prints the corresponding internal Go type. `field` declares it, if it is a field.
pub(super) fn to_bad_value(
    go_type: &GoType,
    field: Option<&GoField>,
    value: &Value,
    capabilities: &CapabilityTracker,
) -> BadValue {
    let is_pointer = field.is_some_and(|field| field.zero_handling == ZeroHandling::Preserved);
    match (go_type, value) {
        (_, Value::Null) if is_pointer => Value::Null.into(),
        (GoType::Int32 | GoType::Int64, Value::Null) => 0.into(),
        (GoType::Bool, Value::Null) => false.into(),
        (GoType::String | GoType::Quantity, Value::Null) => "".into(),
        (GoType::List(..), Value::Null | Value::List(_))
        | (GoType::Map(_) | GoType::AtomicMap(_) | GoType::Struct(_), Value::Null | Value::Map(_))
        | (GoType::IntOrString, _) => match format_internal_name(go_type).as_deref().and_then(internal::find_type_name)
        {
            Some(type_name) => internal::to_bad_value(type_name, value, capabilities),
            None => value.clone().into(),
        },
        _ => value.clone().into(),
    }
}

/// Returns the internal counterpart of `go_type`, such as `[]core.Toleration`.
fn format_internal_name(go_type: &GoType) -> Option<String> {
    Some(match go_type {
        GoType::String => "string".into(),
        GoType::Int32 => "int32".into(),
        GoType::Int64 => "int64".into(),
        GoType::Quantity => "resource.Quantity".into(),
        GoType::IntOrString => "intstr.IntOrString".into(),
        GoType::List(item, _) => format!("[]{}", format_internal_name(item)?),
        GoType::Map(value) | GoType::AtomicMap(value) => format!("map[string]{}", format_internal_name(value)?),
        GoType::Struct(go_struct) => {
            let ((group, _), (_, name)) = go_struct.name.split_once('.').zip(go_struct.name.rsplit_once('.'))?;
            // The types of apimachinery have no internal form.
            format!("{}.{name}", if group == "meta" { "v1" } else { group })
        }
        _ => return None,
    })
}
