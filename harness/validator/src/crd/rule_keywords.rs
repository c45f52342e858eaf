//! Validates the fields of a CEL rule that do not require compilation.

use crdmatrix_core::Value;
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::Schema;

use crate::FieldError;
use crate::field_error::ErrorList;
use crate::rules::field_path::{self, ArrayNotation, ResolveError};

const SUPPORTED_REASONS: [&str; 4] =
    ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

fn has_line_break(text: &str) -> bool {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
}

fn is_blank(text: &str) -> bool {
    !text.is_empty() && text.trim().is_empty()
}

/// Validates `rule`. If `schema` is `None`, `fieldPath` is not resolved.
pub(super) fn validate_rule_fields(rule: &Value, schema: Option<&Schema>, path: FieldPath, errors: &mut ErrorList) {
    let add_invalid = |errors: &mut ErrorList, field: &str, requirement: &str| {
        let detail = format!("{}must {requirement}", errors.get_legacy_text(&format!("{field} ")));
        errors.invalid(path.child(field), rule.get_str(field), &detail);
    };
    let (expression, message) = (rule.get_str("rule").trim(), rule.get_str("message"));
    if expression.is_empty() {
        errors.required(path.child("rule"), "rule is not specified");
    } else if is_blank(message) {
        add_invalid(errors, "message", "be non-empty if specified");
    } else if has_line_break(message.trim()) {
        add_invalid(errors, "message", "not contain line breaks");
    } else if message.is_empty() && has_line_break(expression) {
        errors.required(path.child("message"), "message must be specified if rule contains line breaks");
    }
    if is_blank(rule.get_str("messageExpression")) {
        errors.required(path.child("messageExpression"), "messageExpression must be non-empty if specified");
    }
    if let Some(reason) = rule.get_field("reason").as_str().filter(|reason| !SUPPORTED_REASONS.contains(reason)) {
        errors.not_supported(path.child("reason"), reason, &SUPPORTED_REASONS);
    }
    let target_path = rule.get_str("fieldPath");
    if is_blank(target_path) {
        add_invalid(errors, "fieldPath", "be non-empty if specified");
    }
    if has_line_break(target_path) {
        add_invalid(errors, "fieldPath", "not contain line breaks");
    }
    match schema
        .and_then(|schema| field_path::resolve_field_path(target_path, Some(schema), ArrayNotation::Allowed).err())
    {
        Some(error @ ResolveError::ServerPanic) => {
            let field_error = FieldError::invalid(path.child("fieldPath"), target_path, &error.to_string());
            errors.add_with_kind(error.to_error_kind(), field_error);
        }
        Some(ResolveError::Invalid(_)) => add_invalid(errors, "fieldPath", "be a valid path"),
        None => {}
    }
}
