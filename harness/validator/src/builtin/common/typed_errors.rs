//! Errors that print a value as a given Go type, and errors that declarative validation takes over.

use crdmatrix_core::{Feature, Value};

use super::is_semantically_equal;
use crate::builtin::{Cursor, internal};
use crate::field_error::{BadValue, ErrorType};

pub(crate) const IMMUTABLE_MESSAGE: &str = "field is immutable";

/// Returns `value` as an error prints the Go type `type_name`.
pub(crate) fn format_as(value: Cursor, type_name: &'static str) -> BadValue {
    internal::to_bad_value(type_name, &value.to_submitted_form(), value.capabilities())
}

/// Adds an Invalid error that prints `value` as the Go type `type_name`.
pub(crate) fn report_invalid_as(value: Cursor, type_name: &'static str, detail: &str) {
    value.invalid_value(format_as(value, type_name), detail);
}

/// Adds a NotSupported error that prints `value` as the Go type `type_name`.
pub(crate) fn report_unsupported_as(value: Cursor, type_name: &'static str, supported: &[&str]) {
    value.report(|path, errors| errors.not_supported(path, format_as(value, type_name), supported));
}

/// `ValidateImmutableField` for a value of the Go type `type_name`.
pub(crate) fn validate_immutable_as(new: Cursor, old: Cursor, type_name: &'static str) {
    if !is_semantically_equal(new, old) {
        report_invalid_as(new, type_name, IMMUTABLE_MESSAGE);
    }
}

/// Like `validate_immutable_as`, for a field with the beta tag `+k8s:immutable`.
pub(crate) fn validate_declared_immutable(new: Cursor, old: Cursor, type_name: &'static str) {
    if is_semantically_equal(new, old) {
        return;
    }
    let is_declarative = new.is_enabled(Feature::DeclarativeValidationBeta);
    let value = if is_declarative { Value::Null.into() } else { format_as(new, type_name) };
    new.add_error(ErrorType::Invalid, value, IMMUTABLE_MESSAGE);
}

/// Like [`Cursor::require`], for a field with the beta tag `+k8s:required`, whose error has no detail.
pub(crate) fn require_declared(field: Cursor, handwritten_detail: &str) -> bool {
    let is_declarative = field.is_empty() && field.is_enabled(Feature::DeclarativeValidationBeta);
    field.require(if is_declarative { "" } else { handwritten_detail })
}

/// `reflect.DeepEqual` of a request's map and the stored one. An empty map is stored as nil, which it does not equal.
pub(crate) fn is_deeply_equal_to_stored(new: Cursor, old: Cursor) -> bool {
    is_semantically_equal(new, old) && !(new.is_present() && new.is_empty())
}
