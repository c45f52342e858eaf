//! Parses server messages into the typed errors that the validator would carry.

use std::borrow::Cow;

use crdmatrix_core::Value;
use crdmatrix_core::schema::SchemaType;
use crdmatrix_validator::{BadValue, Cause, CompileIssue, CompileIssueKind, ErrorKind, ErrorType, FieldError, Verdict};

pub(super) const UNDECLARED_FIELD: &str = "field not declared in schema";
/// A line that starts with this echoes a CEL expression.
pub(super) const SNIPPET_PREFIX: &str = " | ";
const INVALID_PATCH_PREFIX: &str = "failed to create typed patch object (";
const UNKNOWN_VERSION_PREFIX: &str = "request to convert CR to an invalid group/version: ";
/// What precedes the kind and the reason in a decoding error: for apply, and for a create.
const DECODING_MARKERS: [&str; 2] = [": unable to convert unstructured object to ", "\" cannot be handled as a "];
const COMPILE_ISSUE_PREFIX: &str = "ERROR: <input>:";
const PANIC_MARKER: &str = "panics, and drops the connection";
const RULE_EVALUATION_MARKERS: [&str; 3] =
    [" evaluating rule: ", "macro signature for rule: ", "no further validation rules will be run"];

/// Returns the errors of `verdict`: one per cause, in order, or those in its message if it has no causes.
pub fn get_field_errors(verdict: &Verdict) -> Vec<Cow<'_, FieldError>> {
    if verdict.code.is_none() || !verdict.causes.is_empty() {
        return verdict.causes.iter().map(get_cause_error).collect();
    }
    match &verdict.message_errors {
        Some(errors) => errors.iter().map(Cow::Borrowed).collect(),
        None => parse_rejection(&verdict.message).into_iter().map(Cow::Owned).collect(),
    }
}

/// Returns the typed error that `cause` carries, or else parses its message.
pub fn get_cause_error(cause: &Cause) -> Cow<'_, FieldError> {
    cause.error.as_deref().map_or_else(|| Cow::Owned(parse_cause(cause)), Cow::Borrowed)
}

/// Returns the words of a rejection's `message` that may be field paths, as in `.spec.size: expected numeric`.
pub fn iter_field_paths(message: &str) -> impl Iterator<Item = &str> {
    message.split([' ', ':'])
}

pub(super) fn parse_cause(cause: &Cause) -> FieldError {
    let error_type = ErrorType::from_reason(&cause.reason);
    let after_description = error_type.and_then(|error_type| cause.message.strip_prefix(error_type.description()));
    let (bad_value, detail) = match after_description.map(|text| text.strip_prefix(": ").unwrap_or(text)) {
        Some(text) if error_type.is_some_and(ErrorType::includes_value) => split_bad_value(text),
        Some(detail) => (BadValue::Omitted, detail),
        None => (BadValue::Omitted, cause.message.as_str()),
    };
    let kind = match error_type {
        Some(ErrorType::Invalid) => classify_invalid(detail),
        Some(ErrorType::Forbidden) => classify_forbidden(detail),
        Some(ErrorType::TypeInvalid) => parse_type_mismatch(detail).unwrap_or_default(),
        Some(ErrorType::NotSupported) => parse_supported_values(detail).unwrap_or_default(),
        Some(ErrorType::Required) if detail.starts_with("failed rule: ") => ErrorKind::RuleFailed,
        Some(ErrorType::Internal) if detail.contains(PANIC_MARKER) => ErrorKind::ServerPanic,
        Some(_) => ErrorKind::Other,
        None => classify_untyped(detail),
    };
    FieldError { error_type, field: cause.field.clone(), bad_value, detail: detail.into(), kind }
}

/// Parses the message of a rejection without causes.
pub(super) fn parse_rejection(message: &str) -> Vec<FieldError> {
    if let Some((_, errors)) = message.strip_prefix(INVALID_PATCH_PREFIX).and_then(|rest| rest.split_once("): ")) {
        let parse_line = |line| {
            let (field, detail) = split_outside_brackets(line).unwrap_or(("", line));
            FieldError::without_type(field, detail, classify_untyped(detail))
        };
        return errors.strip_prefix("errors:\n  ").unwrap_or(errors).split("\n  ").map(parse_line).collect();
    }
    vec![FieldError::without_type("", message, classify_untyped(message))]
}

/// Returns the field path that `warning` is about, if it names one.
pub(crate) fn find_warning_field(warning: &str) -> Option<&str> {
    parse_unknown_field(warning)
        .or_else(|| warning.split_once(": ").map(|(field, _)| field).filter(|field| !field.contains(' ')))
}

/// Returns the field path in `warning`, if it reports an unknown field.
pub(crate) fn parse_unknown_field(warning: &str) -> Option<&str> {
    warning.strip_prefix("unknown field \"")?.strip_suffix('"')
}

/// Returns the decoder's own message in the rejection `message`, if it is a decoding error.
pub(crate) fn find_decoding_reason(message: &str) -> Option<&str> {
    let (_, kind_and_reason) = DECODING_MARKERS.iter().find_map(|marker| message.split_once(marker))?;
    Some(kind_and_reason.split_once(": ")?.1)
}

/// Classifies the errors of built-in kinds, which the validator reports as [`ErrorKind::Other`].
pub(crate) fn classify_built_in(detail: &str) -> ErrorKind {
    const IMMUTABLE_MARKERS: [&str; 5] = [
        "field is immutable",
        "cannot change roleRef",
        "updates to statefulset spec for fields other than",
        "pod updates may not change fields other than",
        "spec is immutable after creation",
    ];
    let first_line = detail.lines().next().unwrap_or_default();
    if find_decoding_reason(detail).is_some() {
        ErrorKind::Undecodable
    } else if detail.starts_with("duplicate entries for key ") {
        ErrorKind::DuplicateListKey
    } else if detail.ends_with("`selector` does not match template `labels`") {
        ErrorKind::SelectorMismatch
    } else if IMMUTABLE_MARKERS.iter().any(|marker| first_line.contains(marker)) {
        ErrorKind::Immutable
    } else {
        ErrorKind::Other
    }
}

/// Classifies one error of a rejection without causes.
fn classify_untyped(detail: &str) -> ErrorKind {
    if let Some(api_version) = detail.strip_prefix(UNKNOWN_VERSION_PREFIX) {
        return ErrorKind::UnknownVersion(api_version.into());
    }
    match detail.strip_prefix("expected ").and_then(|rest| rest.split_once(", got ")) {
        Some(("list", _)) => ErrorKind::TypeMismatch(SchemaType::Array),
        Some(("map", _)) => ErrorKind::TypeMismatch(SchemaType::Object),
        Some(("boolean", _)) => ErrorKind::TypeMismatch(SchemaType::Boolean),
        Some(("string", _)) => ErrorKind::TypeMismatch(SchemaType::String),
        Some(("numeric (int or float)", _)) => ErrorKind::TypeMismatch(SchemaType::Number),
        Some(("any scalar", _)) => ErrorKind::TypeMismatch(SchemaType::Unset),
        _ if detail == UNDECLARED_FIELD => ErrorKind::UndeclaredField,
        _ if detail.contains(PANIC_MARKER) => ErrorKind::ServerPanic,
        _ if detail == Verdict::not_served().message => ErrorKind::NotServed,
        _ => ErrorKind::Other,
    }
}

fn classify_invalid(detail: &str) -> ErrorKind {
    let compile_error = detail.trim_start_matches("rule compile error: ").trim_start_matches("messageExpression ");
    if let Some(issues) = compile_error.strip_prefix("compilation failed: ") {
        ErrorKind::CompilationFailed(issues.lines().filter_map(parse_compile_issue).collect())
    } else if compile_error.trim_start_matches("cel expression ").starts_with("must evaluate to ") {
        ErrorKind::WrongResultType
    } else if detail.contains(PANIC_MARKER) {
        ErrorKind::ServerPanic
    } else if detail.starts_with("failed rule: ") {
        ErrorKind::RuleFailed
    } else if RULE_EVALUATION_MARKERS.iter().any(|marker| detail.contains(marker)) {
        ErrorKind::RuleEvaluationFailed
    } else if detail.starts_with("some validation rules were not checked") {
        ErrorKind::RulesNotChecked
    } else if detail.starts_with("must be spec.names.plural+") {
        ErrorKind::CrdNameMismatch
    } else {
        parse_junctor_failure(detail).or_else(|| parse_out_of_range(detail)).unwrap_or_default()
    }
}

fn classify_forbidden(detail: &str) -> ErrorKind {
    match detail.split_once(" exceeds budget by factor") {
        Some(("estimated rule cost" | "estimated messageExpression cost", _)) => ErrorKind::ExpressionOverBudget,
        Some((subject, _)) if subject.ends_with("total for entire OpenAPIv3 schema") => ErrorKind::SchemaOverBudget,
        _ if detail.starts_with("contributed to estimated rule cost total") => ErrorKind::SchemaCostContributor,
        _ if detail.starts_with("failed rule: ") => ErrorKind::RuleFailed,
        _ if detail.ends_with(" to be structural") => ErrorKind::NotStructural,
        _ => ErrorKind::Other,
    }
}

fn parse_type_mismatch(detail: &str) -> Option<ErrorKind> {
    let (expected, _) = detail.split_once(" in body must be of type ")?.1.split_once(": ")?;
    Some(ErrorKind::from_expected_type(expected))
}

fn parse_supported_values(detail: &str) -> Option<ErrorKind> {
    let quoted_values = detail.strip_prefix("supported values: ")?;
    let names: Vec<String> = serde_json::from_str(&format!("[{quoted_values}]")).ok()?;
    Some(ErrorKind::UnsupportedValue(names.into_iter().map(Value::from).collect()))
}

fn parse_junctor_failure(detail: &str) -> Option<ErrorKind> {
    let (quoted_path, _) =
        detail.rsplit_once(" must validate ").or_else(|| detail.rsplit_once(" must not validate "))?;
    serde_json::from_str(quoted_path).ok().map(ErrorKind::JunctorFailed)
}

fn parse_out_of_range(detail: &str) -> Option<ErrorKind> {
    let (_, path) = detail.split_once(" value must be of type ")?.1.split_once(" in ")?;
    Some(ErrorKind::OutOfRange(path.into()))
}

/// Parses a line such as `ERROR: <input>:1:5: undefined field 'x'`.
fn parse_compile_issue(line: &str) -> Option<CompileIssue> {
    let (position, message) = line.strip_prefix(COMPILE_ISSUE_PREFIX)?.split_once(": ")?;
    let (line_number, column) = position.split_once(':')?;
    let parse_name = |prefix| Some(message.strip_prefix(prefix)?.split_once('\'')?.0.to_owned());
    let kind = if let Some(name) = parse_name("undefined field '") {
        CompileIssueKind::UndefinedField(name)
    } else if let Some(name) = parse_name("undeclared reference to '") {
        CompileIssueKind::UndeclaredReference(name)
    } else if message.contains(PANIC_MARKER) {
        CompileIssueKind::ServerPanic
    } else {
        CompileIssueKind::Other
    };
    Some(CompileIssue { position: line_number.parse().ok().zip(column.parse().ok()), message: message.into(), kind })
}

/// Splits `text` into the bad value and the detail. Newer releases omit the value of an object or list that fails a rule.
fn split_bad_value(text: &str) -> (BadValue, &str) {
    let (value, detail) = split_outside_brackets(text).unwrap_or((text, ""));
    let is_structure = starts_with_structure(value.trim_start_matches('&')) && value.ends_with(['}', ']', ')']);
    let is_quoted = value.starts_with('"') && value.ends_with('"');
    let is_time = value.ends_with(" +0000 UTC");
    if !is_structure && let Ok(scalar) = serde_json::from_str::<Value>(value) {
        (BadValue::Json(scalar), detail)
    } else if is_structure || is_quoted || is_time || !value.contains(' ') && !detail.is_empty() {
        (BadValue::Typed { go_syntax: value.into(), json: value.into() }, detail)
    } else {
        (BadValue::Omitted, text)
    }
}

/// Matches values such as `{"a":1}`, `[]string{"a"}`, `map[string]string{}` or `apiextensions.JSONSchemaProps{...}`.
pub(super) fn starts_with_structure(value: &str) -> bool {
    let rest = value.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '.');
    rest.starts_with(['{', '[', '('])
}

/// Splits at the first `: ` that is outside all quotes and brackets.
pub(super) fn split_outside_brackets(text: &str) -> Option<(&str, &str)> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = is_quoted,
            b'"' => is_quoted = !is_quoted,
            b'{' | b'[' if !is_quoted => depth += 1,
            b'}' | b']' if !is_quoted => depth -= 1,
            b':' if !is_quoted && depth == 0 && text[index..].starts_with(": ") => {
                return Some((&text[..index], &text[index + 2..]));
            }
            _ => {}
        }
    }
    None
}

/// Returns true if the rejection `message` says that the server cannot give a Service the cluster IP `address`.
pub fn is_ip_allocation_error(message: &str, address: &str) -> bool {
    message.contains(&format!(": failed to allocate IP {address}: "))
}
