//! Compares decoded values.

use crdmatrix_core::Value;

use super::to_quantity;
use crate::builtin::Cursor;
use crate::edit::is_zero;
use crate::go_type::{GoType, ZeroHandling};

/// `Semantic.DeepEqual`, for which a nil list or map equals an empty one, and quantities compare by value.
pub(crate) fn is_semantically_equal(left: Cursor, right: Cursor) -> bool {
    left.is_nil_pointer() == right.is_nil_pointer() && compare_values(left.get_type(), left.value(), right.value())
}

/// `Semantic.DeepEqual` for values of an unknown type. Quantities compare by their canonical text.
pub(crate) fn are_values_equal(left: &Value, right: &Value) -> bool {
    compare_values(None, left, right)
}

fn compare_values(go_type: Option<&GoType>, left: &Value, right: &Value) -> bool {
    let element_type = go_type.and_then(GoType::get_element_type);
    let compare_entries = |key: &str| {
        let field = go_type.and_then(|go_type| go_type.find_field(key));
        let (left, right) = (left.get_field(key), right.get_field(key));
        // A nil pointer differs from a pointer to an empty struct, and an absent scalar equals a zero one.
        match field.map(|field| field.zero_handling) {
            Some(ZeroHandling::Preserved) if left.is_null() != right.is_null() => false,
            Some(_) if is_zero(left) && is_zero(right) => true,
            _ => compare_values(field.map(|field| field.go_type).or(element_type), left, right),
        }
    };
    match (left, right) {
        _ if left == right => true,
        (Value::String(_), Value::String(_)) if let Some(GoType::Quantity) = go_type => {
            to_quantity(left) == to_quantity(right)
        }
        (Value::Null | Value::List(_), Value::Null | Value::List(_)) => {
            left.items().len() == right.items().len()
                && left.items().iter().zip(right.items()).all(|(left, right)| compare_values(element_type, left, right))
        }
        (Value::Null | Value::Map(_), Value::Null | Value::Map(_)) => {
            let added = right.entries().iter().filter(|(key, _)| left.get(key).is_none());
            left.entries().iter().chain(added).all(|(key, _)| compare_entries(key))
        }
        _ => false,
    }
}

/// `ValidateImmutableField`.
pub(crate) fn validate_immutable(new: Cursor, old: Cursor) {
    if !is_semantically_equal(new, old) {
        new.invalid("field is immutable");
    }
}
