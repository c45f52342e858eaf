//! Typed validation errors, and their rendering as the causes that a release reports.

use std::sync::Arc;

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::{base64, fmt, json, strconv};
use crdmatrix_core::{Capability, CapabilityTracker, List, Str, Value};

use crate::{Cause, ErrorKind, Verdict};

/// The invalid value in an error message (`field.Error.BadValue`).
#[derive(Debug, Clone, PartialEq)]
pub enum BadValue {
    /// An unstructured value.
    Json(Value),
    /// A typed Go value.
    Typed {
        /// The value as older releases print it.
        go_syntax: String,
        /// The value as newer releases print it.
        json: String,
    },
    /// The message has no value.
    Omitted,
}

impl<T: Into<Value>> From<T> for BadValue {
    fn from(value: T) -> Self {
        BadValue::Json(value.into())
    }
}

impl BadValue {
    /// A Go `[]string`.
    pub(crate) fn from_strings(items: &[Value]) -> Self {
        let quoted: Vec<_> = items.iter().map(|item| strconv::quote(item.as_str().unwrap_or(""))).collect();
        Self::from_slice("string", items, &quoted.join(", "))
    }

    /// A Go slice of structs. The fields are printed as JSON, because the server's message contains memory addresses.
    pub(crate) fn from_structs(type_name: &str, items: &[Value]) -> Self {
        Self::from_slice(type_name, items, &items.iter().map(json::marshal).collect::<Vec<_>>().join(", "))
    }

    /// A Go `*string`.
    pub(crate) fn from_string_pointer(text: &str) -> Self {
        BadValue::Typed { go_syntax: strconv::quote(text), json: json::marshal(&text.into()) }
    }

    /// A Go `[]byte`.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        let elements = bytes.iter().map(|byte| format!("{byte:#x}")).collect::<Vec<_>>().join(", ");
        BadValue::Typed { go_syntax: format!("[]byte{{{elements}}}"), json: strconv::quote(&base64::encode(bytes)) }
    }

    /// A Go struct with its contents elided, because the server's message is very long and contains memory addresses.
    pub(crate) fn from_elided_struct(type_name: &str) -> Self {
        BadValue::Typed { go_syntax: format!("{type_name}{{...}}"), json: "{...}".into() }
    }

    fn from_slice(element_type: &str, items: &[Value], elements: &str) -> Self {
        if items.is_empty() {
            return BadValue::Typed { go_syntax: format!("[]{element_type}(nil)"), json: "null".into() };
        }
        BadValue::Typed {
            go_syntax: format!("[]{element_type}{{{elements}}}"),
            json: json::marshal(&Value::List(items.into())),
        }
    }

    fn format_value(&self, capabilities: &CapabilityTracker) -> Option<String> {
        let uses_json = || capabilities.has(Capability::JsonValues);
        Some(match self {
            BadValue::Omitted => return None,
            BadValue::Json(Value::String(text)) => strconv::quote(text),
            BadValue::Json(scalar @ (Value::Bool(_) | Value::Int(_) | Value::Float(_))) => fmt::format_value(scalar),
            BadValue::Json(value) if uses_json() => json::marshal(value),
            BadValue::Json(Value::Null) => "\"null\"".into(),
            BadValue::Json(value) => fmt::format_go_syntax(value),
            BadValue::Typed { json, .. } if uses_json() => json.clone(),
            BadValue::Typed { go_syntax, .. } => go_syntax.clone(),
        })
    }
}

/// apimachinery's `field.ErrorType`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ErrorType {
    NotFound,
    Required,
    Forbidden,
    Invalid,
    TypeInvalid,
    NotSupported,
    Duplicate,
    TooLong,
    TooMany,
    Internal,
}

impl ErrorType {
    const ALL: [Self; 10] = [
        Self::NotFound,
        Self::Required,
        Self::Forbidden,
        Self::Invalid,
        Self::TypeInvalid,
        Self::NotSupported,
        Self::Duplicate,
        Self::TooLong,
        Self::TooMany,
        Self::Internal,
    ];

    /// Returns the type whose causes have `reason`.
    pub fn from_reason(reason: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|error_type| error_type.as_str() == reason)
    }

    /// Returns the reason of a cause of this type, such as `FieldValueRequired`.
    pub fn as_str(self) -> &'static str {
        self.get_name_and_description().0
    }

    /// Returns the text that starts the message, such as `Required value`.
    pub fn description(self) -> &'static str {
        self.get_name_and_description().1
    }

    /// Returns true if the message prints the bad value.
    pub fn includes_value(self) -> bool {
        !matches!(self, Self::Required | Self::Forbidden | Self::TooLong | Self::Internal)
    }

    fn get_name_and_description(self) -> (&'static str, &'static str) {
        match self {
            ErrorType::NotFound => ("FieldValueNotFound", "Not found"),
            ErrorType::Required => ("FieldValueRequired", "Required value"),
            ErrorType::Forbidden => ("FieldValueForbidden", "Forbidden"),
            ErrorType::Invalid => ("FieldValueInvalid", "Invalid value"),
            ErrorType::TypeInvalid => ("FieldValueTypeInvalid", "Invalid value"),
            ErrorType::NotSupported => ("FieldValueNotSupported", "Unsupported value"),
            ErrorType::Duplicate => ("FieldValueDuplicate", "Duplicate value"),
            ErrorType::TooLong => ("FieldValueTooLong", "Too long"),
            ErrorType::TooMany => ("FieldValueTooMany", "Too many"),
            ErrorType::Internal => ("InternalError", "Internal error"),
        }
    }
}

/// One validation error (apimachinery's `field.Error`), or one error of a rejection without causes.
#[derive(Debug, Clone, PartialEq)]
pub struct FieldError {
    /// `None` in a rejection without causes.
    pub error_type: Option<ErrorType>,
    /// The field path, as the server reports it; empty if there is none.
    pub field: String,
    /// The invalid value, if the message prints it.
    pub bad_value: BadValue,
    /// The text after the type and the value.
    pub detail: String,
    /// What the error means.
    pub kind: ErrorKind,
}

impl FieldError {
    pub(crate) fn new(error_type: ErrorType, path: FieldPath, value: impl Into<BadValue>, detail: &str) -> Self {
        Self {
            error_type: Some(error_type),
            field: path.to_string(),
            bad_value: if error_type.includes_value() { value.into() } else { BadValue::Omitted },
            detail: detail.to_owned(),
            kind: ErrorKind::Other,
        }
    }

    pub(crate) fn invalid(path: FieldPath, value: impl Into<BadValue>, detail: &str) -> Self {
        Self::new(ErrorType::Invalid, path, value, detail)
    }

    pub(crate) fn forbidden(path: FieldPath, detail: &str) -> Self {
        Self::new(ErrorType::Forbidden, path, BadValue::Omitted, detail)
    }

    /// Creates an error of a rejection without causes.
    pub fn without_type(field: impl Into<String>, detail: impl Into<String>, kind: ErrorKind) -> Self {
        Self { error_type: None, field: field.into(), bad_value: BadValue::Omitted, detail: detail.into(), kind }
    }

    /// Renders the error as the release with `capabilities` does. The cause keeps the typed error.
    pub(crate) fn into_cause(self, capabilities: &CapabilityTracker) -> Cause {
        let value = self.bad_value.format_value(capabilities);
        let detail = Some(self.detail.as_str()).filter(|detail| !detail.is_empty());
        let parts = [self.error_type.map(ErrorType::description), value.as_deref(), detail];
        Cause {
            field: self.field.clone(),
            reason: self.error_type.map_or("", ErrorType::as_str).into(),
            message: parts.into_iter().flatten().collect::<Vec<_>>().join(": "),
            error: Some(Arc::new(self)),
            ..Cause::default()
        }
    }
}

/// The maximum number of errors that are collected for one request.
pub(crate) const MAX_CAUSES: usize = 100_000;

/// The maximum size of their field paths and messages together.
const MAX_CAUSE_BYTES: usize = 16 << 20;

/// The reason of the cause that stands for the errors over those limits.
const TRUNCATION_REASON: &str = "TooManyErrors";

/// The errors and warnings collected for one request.
#[derive(Debug)]
pub(crate) struct ErrorList<'b> {
    pub(crate) capabilities: &'b CapabilityTracker,
    pub(crate) causes: Vec<Cause>,
    pub(crate) warnings: Vec<String>,
    cause_bytes: usize,
}

impl<'b> ErrorList<'b> {
    pub(crate) fn new(capabilities: &'b CapabilityTracker) -> Self {
        Self { capabilities, causes: Vec::new(), warnings: Vec::new(), cause_bytes: 0 }
    }

    /// Adds `cause`. Over [`MAX_CAUSES`] or [`MAX_CAUSE_BYTES`], ends the list with a cause that names the limits.
    pub(crate) fn add_cause(&mut self, cause: Cause) {
        if self.is_truncated() {
            return;
        }
        if self.causes.len() < MAX_CAUSES && self.cause_bytes <= MAX_CAUSE_BYTES {
            self.cause_bytes += cause.field.len() + cause.message.len();
            return self.causes.push(cause);
        }
        let message = format!(
            "further errors are omitted: crdmatrix reports at most {MAX_CAUSES} errors or {} MiB of messages for one \
             document",
            MAX_CAUSE_BYTES >> 20
        );
        let field = FieldPath::ROOT.to_string();
        self.causes.push(Cause { field, reason: TRUNCATION_REASON.into(), message, ..Cause::default() });
    }

    pub(crate) fn add_causes(&mut self, causes: impl IntoIterator<Item = Cause>) {
        causes.into_iter().for_each(|cause| self.add_cause(cause));
    }

    /// Returns true if the list is over its limits, and ignores further errors.
    pub(crate) fn is_truncated(&self) -> bool {
        self.causes.last().is_some_and(|cause| cause.reason == TRUNCATION_REASON)
    }

    pub(crate) fn has_capability(&self, capability: Capability) -> bool {
        self.capabilities.has(capability)
    }

    /// Returns true if any error has one of `error_types`, or an omitted error may.
    pub(crate) fn has_error_of_type(&self, error_types: &[ErrorType]) -> bool {
        let mut actual_types = self.causes.iter().filter_map(|cause| cause.error.as_ref()?.error_type);
        self.is_truncated() || actual_types.any(|error_type| error_types.contains(&error_type))
    }

    /// Runs `validate`, and returns true if it adds no error.
    pub(crate) fn run_check(&mut self, validate: impl FnOnce(&mut Self)) -> bool {
        let initial_count = self.causes.len();
        validate(self);
        self.causes.len() == initial_count && !self.is_truncated()
    }

    /// Errors with a 422 verdict that takes the collected errors, if there are any.
    pub(crate) fn take_result(&mut self) -> Result<(), Box<Verdict>> {
        if self.causes.is_empty() { Ok(()) } else { Err(Verdict::invalid(std::mem::take(&mut self.causes)).into()) }
    }

    /// Returns `text` on releases without `Capability::ShortMessages`, otherwise an empty string.
    pub(crate) fn get_legacy_text<'t>(&self, text: &'t str) -> &'t str {
        if self.has_capability(Capability::ShortMessages) { "" } else { text }
    }

    pub(crate) fn add_error(
        &mut self,
        error_type: ErrorType,
        path: FieldPath,
        value: impl Into<BadValue>,
        detail: &str,
    ) {
        if !self.is_truncated() {
            self.add_cause(FieldError::new(error_type, path, value, detail).into_cause(self.capabilities));
        }
    }

    /// Adds `error` as an error of `kind`.
    pub(crate) fn add_with_kind(&mut self, kind: ErrorKind, error: FieldError) {
        self.add_cause(FieldError { kind, ..error }.into_cause(self.capabilities));
    }

    /// Sets `kind` on the errors with the constant `detail`, for a callback that can only return details.
    pub(crate) fn set_kind_by_detail(&mut self, detail: &str, kind: &ErrorKind) {
        for error in self.causes.iter_mut().flat_map(|cause| &mut cause.error).filter(|error| error.detail == detail) {
            Arc::make_mut(error).kind = kind.clone();
        }
    }

    pub(crate) fn required(&mut self, path: FieldPath, detail: &str) {
        self.add_error(ErrorType::Required, path, BadValue::Omitted, detail);
    }

    pub(crate) fn forbidden(&mut self, path: FieldPath, detail: &str) {
        self.add_error(ErrorType::Forbidden, path, BadValue::Omitted, detail);
    }

    pub(crate) fn invalid(&mut self, path: FieldPath, value: impl Into<BadValue>, detail: &str) {
        self.add_error(ErrorType::Invalid, path, value, detail);
    }

    /// Adds one error for each of `messages`.
    pub(crate) fn invalid_for_each(&mut self, path: FieldPath, value: &str, messages: Vec<String>) {
        messages.iter().for_each(|message| self.invalid(path, value, message));
    }

    /// Adds a single error that joins all `messages`, unless there are none.
    pub(crate) fn invalid_joined(&mut self, path: FieldPath, value: &str, prefix: &str, messages: &[String]) {
        if !messages.is_empty() {
            self.invalid(path, value, &format!("{prefix}{}", messages.join(",")));
        }
    }

    /// Adds a Required error if `value` is empty, otherwise an Invalid error.
    pub(crate) fn required_or_invalid(&mut self, path: FieldPath, value: &str, detail: &str) {
        self.add_error(if value.is_empty() { ErrorType::Required } else { ErrorType::Invalid }, path, value, detail);
    }

    pub(crate) fn not_supported(&mut self, path: FieldPath, value: impl Into<BadValue>, supported: &[impl AsRef<str>]) {
        self.add_enum_error(path, value, supported.iter().map(|name| Value::from(name.as_ref())).collect());
    }

    /// Adds a NotSupported error. The items of `supported` are strings.
    pub(crate) fn add_enum_error(&mut self, path: FieldPath, value: impl Into<BadValue>, supported: List) {
        let quoted: Vec<_> = supported.iter().filter_map(Value::as_str).map(strconv::quote).collect();
        let detail = format!("supported values: {}", quoted.join(", "));
        let kind = ErrorKind::UnsupportedValue(supported);
        self.add_with_kind(kind, FieldError::new(ErrorType::NotSupported, path, value, &detail));
    }

    /// Adds a Required error if `value` is empty, or a NotSupported error if it is not in `supported`.
    pub(crate) fn validate_enum(&mut self, path: FieldPath, value: &str, supported: &[&str]) {
        match value {
            "" => self.required(path, ""),
            _ if supported.contains(&value) => {}
            _ => self.not_supported(path, value, supported),
        }
    }

    /// Adds a TooLong error. Releases without `Capability::TooLongInBytes` use `legacy_detail`.
    pub(crate) fn too_long(&mut self, path: FieldPath, limit: i64, legacy_detail: &str) {
        let detail = if limit < 0 {
            "value is too long".into()
        } else if self.has_capability(Capability::TooLongInBytes) {
            format!("may not be more than {}", self.format_count(limit, "byte"))
        } else {
            legacy_detail.to_owned()
        };
        self.add_error(ErrorType::TooLong, path, BadValue::Omitted, &detail);
    }

    pub(crate) fn too_many(&mut self, path: FieldPath, count: usize, limit: i64) {
        let detail = match limit {
            ..0 => "has too many items".into(),
            _ => format!("must have at most {}", self.format_count(limit, "item")),
        };
        self.add_error(ErrorType::TooMany, path, count as i64, &detail);
    }

    fn format_count(&self, count: i64, unit: &str) -> Str {
        let plural = if count == 1 && self.has_capability(Capability::ShortMessages) { "" } else { "s" };
        ecow::eco_format!("{count} {unit}{plural}")
    }
}
