//! Locates the parts of a server message that are copied from the manifest.

use std::ops::Range;

use crdmatrix_validator::{BadValue, Cause, ErrorKind, ErrorType};

use super::parse::{parse_cause, split_outside_brackets};

/// Bad values that describe the manifest's value without revealing it.
const PLACEHOLDER_VALUES: [&str; 9] =
    ["", "null", "object", "array", "string", "integer", "number", "boolean", "<secret contents redacted>"];

/// Who wrote the text of a message, which determines where it can contain a manifest's values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// The server's text, which quotes only values of the schema.
    SchemaValues,
    /// The server's text, which delimits each value.
    Fixed,
    /// The result of a CEL expression, which can contain a value anywhere.
    Computed,
}

impl Wording {
    /// Classifies a warning, the message of a rejection without causes, or a cause of a built-in kind.
    pub fn of_message(message: &str) -> Self {
        if message.contains("ValidatingAdmissionPolicy") { Self::Computed } else { Self::Fixed }
    }

    /// Classifies a cause of a custom resource, whose CRD can have rules.
    pub fn of_custom_resource_cause(cause: &Cause) -> Self {
        let error = parse_cause(cause);
        let is_schema_error = error.detail.contains(" in body ") || error.field.starts_with("metadata.");
        match (error.error_type, error.kind) {
            (Some(ErrorType::NotSupported), _) => Self::SchemaValues,
            (Some(ErrorType::TooLong | ErrorType::TooMany | ErrorType::TypeInvalid), _) => Self::Fixed,
            (_, ErrorKind::Other | ErrorKind::RuleEvaluationFailed) if !is_schema_error && !error.detail.is_empty() => {
                Self::Computed
            }
            _ => Self::Fixed,
        }
    }
}

/// Returns the span of the bad value in the message of `cause`, unless it is only a count, a type name or a map key.
pub fn find_bad_value(cause: &Cause) -> Option<Range<usize>> {
    let error = parse_cause(cause);
    let error_type = error.error_type.filter(|error_type| *error_type != ErrorType::TooMany)?;
    let is_public = |text: &str| PLACEHOLDER_VALUES.contains(&text) || cause.field.ends_with(&format!("[{text}]"));
    match &error.bad_value {
        BadValue::Omitted => return None,
        BadValue::Json(value) if value.is_null() || value.as_str().is_some_and(is_public) => return None,
        _ => {}
    }
    let text = cause.message.strip_prefix(error_type.description())?.strip_prefix(": ")?;
    let start = cause.message.len() - text.len();
    Some(start..start + split_outside_brackets(text).map_or(text, |(value, _)| value).len())
}

/// Returns the spans of the values that apply's type check and Go's JSON decoder echo in `message`.
pub fn find_echoed_values(message: &str) -> Vec<Range<usize>> {
    // Each row is the text before a value, and the text after it. A Go value can span several lines.
    const DELIMITERS: [(&str, &str); 3] =
        [(", got &", "}\n  ."), ("invalid character '", "' "), ("cannot unmarshal number ", " ")];
    let mut spans = Vec::new();
    for (prefix, suffix) in DELIMITERS {
        let mut offset = 0;
        while let Some(index) = message[offset..].find(prefix) {
            let start = offset + index + prefix.len();
            offset = message[start..].find(suffix).map_or(message.len(), |length| start + length);
            match prefix {
                ", got &" => spans.push(start - 1..message.len().min(offset + 1)),
                _ if message[start..].starts_with("into ") => {}
                _ => spans.push(start..offset),
            }
        }
    }
    spans
}
