//! The response to one request, either predicted or received from a real server.

use std::sync::Arc;

use crdmatrix_core::Value;
use serde::{Deserialize, Serialize};

use crate::rest::{generated, stored};
use crate::{ErrorKind, FieldError, PolicyDenial};

/// The outcome of a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Outcome {
    Accepted,
    Rejected,
    /// Not validated; [`Verdict::message`] has the reason.
    Skipped,
}

/// The response to one request. Equality ignores the typed errors.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    /// The outcome of the request.
    #[serde(rename = "verdict")]
    pub outcome: Outcome,
    /// The HTTP status of a rejection.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<u16>,
    /// The server's message for a rejection without causes, or the reason for a skip.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// The validation errors.
    #[serde(default)]
    pub causes: Vec<Cause>,
    /// The server's `Warning` headers.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The non-null fields of an accepted object that were not stored, except under the root's `metadata` and `status`.
    #[serde(default)]
    pub dropped: Vec<String>,
    /// For a built-in kind `dropped` omits zero values. These are the ones that differ from an absent field.
    #[serde(default, rename = "droppedZeroValues", skip_serializing_if = "Vec::is_empty")]
    pub dropped_zero_values: Vec<String>,
    /// The stored custom resource, without server-generated metadata.
    #[serde(skip)]
    pub stored: Option<Value>,
    /// The typed errors that `message` was rendered from, up to [`MAX_TYPED_ERRORS`](crate::MAX_TYPED_ERRORS). `None`
    /// for a received or deserialized verdict, and for a message of no particular [`ErrorKind`].
    #[serde(skip)]
    pub message_errors: Option<Arc<[FieldError]>>,
    /// Every denial by an admission policy. Of those by validating policies, the server reports one at random.
    /// `None` for a received or deserialized verdict.
    #[serde(skip)]
    pub denials: Option<Arc<[PolicyDenial]>>,
}

/// One validation error. `field`, `reason` and `message` are exactly as the server reports them. Equality ignores
/// the typed error.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cause {
    /// The field path.
    pub field: String,
    /// Such as `FieldValueInvalid`.
    pub reason: String,
    /// The error message.
    pub message: String,
    /// The 1-based line in the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The 1-based column in the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The 1-based line on which the location ends.
    #[serde(default, rename = "endLine", skip_serializing_if = "Option::is_none")]
    pub end_line: Option<usize>,
    /// The 1-based column after the location's last character.
    #[serde(default, rename = "endColumn", skip_serializing_if = "Option::is_none")]
    pub end_column: Option<usize>,
    /// A suggested fix, added by crdmatrix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The typed error that this cause was rendered from. `None` for a received or deserialized cause.
    #[serde(skip)]
    pub error: Option<Arc<FieldError>>,
}

impl PartialEq for Verdict {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            outcome,
            code,
            message,
            causes,
            warnings,
            dropped,
            dropped_zero_values,
            stored,
            message_errors: _,
            denials: _,
        } = self;
        (outcome, code, message, causes) == (&other.outcome, &other.code, &other.message, &other.causes)
            && (warnings, dropped, stored) == (&other.warnings, &other.dropped, &other.stored)
            && *dropped_zero_values == other.dropped_zero_values
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        let Self { field, reason, message, line, column, end_line, end_column, hint, error: _ } = self;
        (field, reason, message) == (&other.field, &other.reason, &other.message)
            && (line, column, hint) == (&other.line, &other.column, &other.hint)
            && (end_line, end_column) == (&other.end_line, &other.end_column)
    }
}

impl Eq for Cause {}

impl Verdict {
    fn new(outcome: Outcome, code: Option<u16>, message: String) -> Self {
        Self {
            outcome,
            code,
            message,
            causes: Vec::new(),
            warnings: Vec::new(),
            dropped: Vec::new(),
            dropped_zero_values: Vec::new(),
            stored: None,
            message_errors: None,
            denials: None,
        }
    }

    /// The server accepted the object `submitted`, and stored it as `stored_object`.
    pub fn accepted(submitted: &Value, stored_object: Value) -> Self {
        let dropped = stored::find_dropped_fields(submitted, &stored_object);
        Self {
            dropped: dropped.values,
            dropped_zero_values: dropped.zero_values,
            stored: Some(generated::strip_generated_fields(
                submitted,
                stored::strip_server_metadata(submitted, stored_object),
            )),
            ..Self::accepted_without_object()
        }
    }

    /// Like [`Self::accepted`], for a status update. The other fields are ignored, so none counts as dropped.
    pub fn accepted_status(submitted: &Value, stored_object: Value) -> Self {
        Self {
            stored: Some(stored::strip_server_metadata(submitted, stored_object)),
            ..Self::accepted_without_object()
        }
    }

    /// The server accepted an object whose stored form is not compared.
    pub fn accepted_without_object() -> Self {
        Self::new(Outcome::Accepted, None, String::new())
    }

    /// The server rejected the request without causes.
    pub fn rejected(code: u16, message: impl Into<String>) -> Self {
        Self::new(Outcome::Rejected, Some(code), message.into())
    }

    /// The server rejected the request without causes, and `message` is one error of `kind`.
    pub(crate) fn rejected_as(code: u16, message: String, kind: ErrorKind) -> Self {
        let error = FieldError::without_type("", &message, kind);
        Self::rejected(code, message).with_errors(vec![error])
    }

    /// Attaches the typed `errors` that the message was rendered from.
    pub(crate) fn with_errors(self, errors: Vec<FieldError>) -> Self {
        Self { message_errors: Some(errors.into()), ..self }
    }

    pub(crate) fn with_denials(self, denials: Vec<PolicyDenial>) -> Self {
        Self { denials: Some(denials.into()), ..self }
    }

    /// The server rejected the object as invalid (HTTP 422).
    pub fn invalid(causes: Vec<Cause>) -> Self {
        Self { causes, ..Self::rejected(422, "") }
    }

    /// No established CRD serves the object's kind and version.
    pub fn not_served() -> Self {
        Self::rejected_as(404, "no such kind is served".into(), ErrorKind::NotServed)
    }

    /// The object was not validated.
    pub fn skipped(reason: impl Into<String>) -> Self {
        Self::new(Outcome::Skipped, None, reason.into())
    }

    /// Returns true if the request succeeded.
    pub fn is_accepted(&self) -> bool {
        self.outcome == Outcome::Accepted
    }

    /// Applies `rewrite` to the message, each cause's message and each warning. Drops the typed errors, which would
    /// still hold the original text.
    pub fn map_messages(&mut self, rewrite: impl Fn(&str) -> String) {
        self.message = rewrite(&self.message);
        self.message_errors = None;
        for denial in self.denials.iter_mut().flat_map(Arc::make_mut) {
            denial.detail = rewrite(&denial.detail);
        }
        for cause in &mut self.causes {
            cause.message = rewrite(&cause.message);
            cause.error = None;
        }
        for warning in &mut self.warnings {
            *warning = rewrite(warning);
        }
    }
}

/// Formats the cause as the server does in a status message: `field: message`.
impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}: {}", self.field, self.message)
    }
}

#[cfg(test)]
mod tests {
    use crdmatrix_core::Release;
    use crdmatrix_core::field_path::FieldPath;

    use super::*;

    fn build_typed_verdicts() -> [Verdict; 2] {
        let capabilities = Release::all().next().unwrap().track_capabilities();
        let cause = FieldError::invalid(FieldPath::new("spec"), "secret", "too short").into_cause(&capabilities);
        [Verdict::invalid(vec![cause]), Verdict::rejected_as(500, "secret".into(), ErrorKind::UndeclaredField)]
    }

    #[test]
    fn typed_errors_are_neither_serialized_nor_compared() {
        for verdict in build_typed_verdicts() {
            let deserialized: Verdict = serde_json::from_value(serde_json::to_value(&verdict).unwrap()).unwrap();
            assert!(deserialized.message_errors.is_none());
            assert!(deserialized.causes.iter().all(|cause| cause.error.is_none()));
            assert_eq!(deserialized, verdict);
        }
    }

    #[test]
    fn map_messages_leaves_no_copy_of_the_original_text() {
        for mut verdict in build_typed_verdicts() {
            verdict.map_messages(|text| text.replace("secret", "<hidden>"));
            let debug_text = format!("{verdict:?}");
            assert!(debug_text.contains("<hidden>") && !debug_text.contains("secret"), "{debug_text}");
        }
    }
}
