//! Type validation of server-side apply. The API server reports its failures with status 500.

use std::fmt::Display;

use crdmatrix_core::go::fmt;
use crdmatrix_core::schema::SchemaType;
use crdmatrix_core::{CapabilityTracker, Map, Value};
use foldhash::HashSet;

use super::error::ValidationErrors;
use super::path_element::PathElement;
use super::types::{Atom, ElementRelationship, Scalar, TypeRef};
use crate::go_type::GoType;
use crate::{ErrorKind, FieldError};

/// Whether an associative list may have duplicate keys. A stored object may; a patch may not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DuplicatePolicy {
    Allowed,
    Rejected,
}

/// Validates `value` against `value_type`.
pub(super) fn validate_typed(
    value_type: TypeRef,
    value: &Value,
    duplicates: DuplicatePolicy,
    capabilities: &CapabilityTracker,
) -> Result<(), ValidationErrors> {
    let mut walker = ValidatingWalker { capabilities, duplicates, errors: ValidationErrors::default() };
    walker.validate_value(value_type, value, &"");
    walker.errors.into_result()
}

struct ValidatingWalker<'b> {
    capabilities: &'b CapabilityTracker,
    duplicates: DuplicatePolicy,
    errors: ValidationErrors,
}

/// Each `path` is formatted only for an error.
impl ValidatingWalker<'_> {
    fn add_error(&mut self, path: &dyn Display, kind: ErrorKind, message: String) {
        self.errors.add_error(FieldError::without_type(path.to_string(), message, kind));
    }

    fn validate_value(&mut self, value_type: TypeRef, value: &Value, path: &dyn Display) {
        if matches!(
            value_type,
            TypeRef::Deduced | TypeRef::UntypedAtomic | TypeRef::Go(GoType::SchemaOrSchemas | GoType::SchemaOrBool)
        ) {
            return;
        }
        let format_actual = || fmt::format_value(value);
        let (expected, message) = match (value_type.resolve_atom(value), value) {
            (_, Value::Null)
            | (Atom::Scalar(Scalar::Numeric | Scalar::Untyped), Value::Int(_) | Value::Float(_))
            | (Atom::Scalar(Scalar::String | Scalar::Untyped), Value::String(_))
            | (Atom::Scalar(Scalar::Boolean | Scalar::Untyped), Value::Bool(_)) => return,
            (Atom::List(relationship), Value::List(list)) => {
                return self.validate_list(value_type, relationship, list, path);
            }
            (Atom::Map { .. }, Value::Map(map)) => return self.validate_map(value_type, map, path),
            (Atom::List(_), _) => (SchemaType::Array, format!("expected list, got &{{{}}}", format_actual())),
            (Atom::Map { .. }, _) => (SchemaType::Object, format!("expected map, got &{{{}}}", format_actual())),
            (Atom::Scalar(Scalar::Boolean), _) => {
                (SchemaType::Boolean, format!("expected boolean, got &{{{}}}", format_actual()))
            }
            (Atom::Scalar(Scalar::Untyped), _) => {
                (SchemaType::Unset, format!("expected any scalar, got &{{{}}}", format_actual()))
            }
            (Atom::Scalar(Scalar::Numeric), _) => {
                (SchemaType::Number, format!("expected numeric (int or float), got {}", fmt::get_type_name(value)))
            }
            (Atom::Scalar(Scalar::String), _) => (
                SchemaType::String,
                format!("expected string, got &value.valueUnstructured{{Value:{}}}", fmt::format_go_syntax(value)),
            ),
        };
        self.add_error(path, ErrorKind::TypeMismatch(expected), message);
    }

    fn validate_map(&mut self, map_type: TypeRef, map: &Map, path: &dyn Display) {
        for (name, value) in map.entries() {
            let path = format_args!("{path}.{name}");
            let Some(field_type) = map_type.get_field_type(name, self.capabilities) else {
                // The API server stops at the first undeclared field, in Go's random map order.
                return self.add_error(&path, ErrorKind::UndeclaredField, "field not declared in schema".into());
            };
            self.validate_value(field_type, value, &path);
        }
    }

    fn validate_list(
        &mut self,
        list_type: TypeRef,
        relationship: ElementRelationship,
        list: &[Value],
        path: &dyn Display,
    ) {
        let item_type = list_type.get_item_type();
        let mut seen = HashSet::default();
        for (index, item) in list.iter().enumerate() {
            if matches!(relationship, ElementRelationship::Atomic) {
                self.validate_value(item_type, item, &format_args!("{path}[{index}]"));
                continue;
            }
            let element = match PathElement::from_list_item(list_type, relationship, item, self.capabilities) {
                Ok(element) => element,
                Err(reason) => return self.add_error(path, ErrorKind::Other, format!("element {index}: {reason}")),
            };
            if self.duplicates == DuplicatePolicy::Rejected && seen.contains(&element) {
                self.add_error(path, ErrorKind::Other, format!("duplicate entries for key {element}"));
            }
            self.validate_value(item_type, item, &format_args!("{path}{element}"));
            if index + 1 < list.len() {
                seen.insert(element);
            }
        }
    }
}
