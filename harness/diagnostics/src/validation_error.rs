//! A validation error as it is shown to the user: its title and its location in the document.

use std::borrow::Cow;
use std::ops::Range;

use crdmatrix_core::{ObjectView, Release, Value};
use crdmatrix_validator::go_type::GoType;
use crdmatrix_validator::{
    BadValue, Cause, CompileIssue, ErrorKind, ErrorType, FieldError, MAX_TYPED_ERRORS, ServedKind, UnservedReason,
    Verdict,
};
use crdmatrix_yaml::{Document, Location, PathSegment, Style, get_at_path};

use crate::edit::join_path;
use crate::{cel_tokens, messages, schemas};

/// Each error in a label or annotation map is located by a linear search, so larger maps are not searched.
const MAX_SEARCHED_LABELS: usize = 1000;
/// In a deeply nested document, the total length of the errors' paths is quadratic in the depth.
const MAX_TOTAL_FIELD_BYTES: usize = 4 << 20;

const NIL_FIELD_PATH: &str = "<nil>";

/// The part of a [`FieldError`] that is shown, and by which errors of different versions are grouped.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ValidationError {
    /// The path of the invalid field; empty if there is none.
    pub field: String,
    /// `None` for a rejection without causes.
    pub error_type: Option<ErrorType>,
    /// The server's message without the invalid value.
    pub detail: String,
    /// The invalid value, if it is a string.
    pub bad_value: Option<String>,
    /// What the error means.
    pub kind: ErrorKind,
}

impl ValidationError {
    /// Returns the error of a status cause.
    pub fn from_cause(cause: &Cause) -> Self {
        let error = messages::get_cause_error(cause);
        let is_invalid_value = matches!(error.error_type, Some(ErrorType::Invalid | ErrorType::TypeInvalid));
        let is_self_contained = is_invalid_value && error.bad_value != BadValue::Omitted && !error.detail.is_empty();
        Self::new(&error, if is_self_contained { &error.detail } else { &cause.message })
    }

    /// Returns the errors of a rejection: one per cause, in order, or those listed in its message if it has no causes.
    /// Stops at [`MAX_TYPED_ERRORS`], or when their field paths exceed [`MAX_TOTAL_FIELD_BYTES`].
    pub fn extract_all(verdict: &Verdict) -> Vec<ValidationError> {
        let message_errors = if verdict.causes.is_empty() { messages::get_field_errors(verdict) } else { Vec::new() };
        let message_errors = message_errors.iter().map(|error| Self::new(error, &error.detail));
        let mut field_bytes = 0;
        let errors = verdict.causes.iter().map(Self::from_cause).chain(message_errors).take_while(|error| {
            let has_room = field_bytes <= MAX_TOTAL_FIELD_BYTES;
            field_bytes += error.field.len();
            has_room
        });
        errors.take(MAX_TYPED_ERRORS).collect()
    }

    fn new(error: &FieldError, detail: &str) -> Self {
        let value_path = error.kind.get_value_path().filter(|_| error.field == NIL_FIELD_PATH);
        let bad_value = match &error.bad_value {
            BadValue::Json(Value::String(text)) => Some(text.to_string()),
            _ => None,
        };
        Self {
            field: value_path.unwrap_or(&error.field).into(),
            error_type: error.error_type,
            detail: detail.into(),
            bad_value,
            kind: match &error.kind {
                ErrorKind::Other => messages::classify_built_in(&error.detail),
                kind => kind.clone(),
            },
        }
    }

    /// Removes duplicates from `errors`, preserving their order.
    pub fn deduplicate(errors: impl Iterator<Item = ValidationError>) -> Vec<ValidationError> {
        let mut seen = foldhash::HashSet::default();
        errors.filter(|error| seen.insert(error.clone())).collect()
    }

    /// Returns the field and type, which identify the error across versions with different messages.
    pub fn get_identity(&self) -> (&str, Option<ErrorType>) {
        (&self.field, self.error_type)
    }

    /// Returns true if the error is only caused by other errors and disappears when those are fixed.
    pub fn is_secondary(&self) -> bool {
        self.kind.is_secondary()
    }

    /// Returns true if the estimated cost of an expression, or a schema's total, exceeds its budget.
    pub fn is_over_budget(&self) -> bool {
        self.kind.is_over_budget()
    }

    /// Returns true if an expression has a syntax or type error.
    pub fn is_compile_error(&self) -> bool {
        !self.compile_issues().is_empty()
    }

    /// Formats the error as a single line.
    pub fn format_title(&self, document: &Document) -> String {
        if let Some(first_issue) = self.compile_issues().first() {
            return messages::shorten_issue_message(&first_issue.message).to_owned();
        }
        if self.kind == ErrorKind::NotServed {
            let object = ObjectView(document.value());
            return format!("{}: {} in {}", self.detail, object.kind(), object.api_version());
        }
        if let Some(((field, _), reason)) =
            self.find_undecodable_field(document).zip(messages::find_decoding_reason(&self.detail))
        {
            return format!("{field}: {reason}");
        }
        let detail = messages::shorten_detail(&self.detail);
        let field = match self.get_described_field(document) {
            Some(_) => self.field.rsplit('.').next().unwrap_or_default(),
            None => self.field.trim_start_matches('.'),
        };
        if matches!(field, "" | NIL_FIELD_PATH)
            || messages::starts_with_field(&detail, field)
            || self.kind.get_value_path().is_some()
        {
            detail
        } else {
            format!("{field}: {detail}")
        }
    }

    /// For an error in a CRD's schema, returns the path of the resource field that the schema describes.
    pub fn get_described_field(&self, document: &Document) -> Option<String> {
        schemas::format_described_field(&document.resolve_field_path(&self.field).0)
    }

    /// For a decoding error, returns the path and the type of the value that causes it.
    pub(super) fn find_undecodable_field(&self, document: &Document) -> Option<(String, &'static GoType)> {
        let identity =
            (self.kind == ErrorKind::Undecodable).then(|| ObjectView(document.value()).group_version_kind())?;
        ServedKind::find_newest(identity)?.find_undecodable_field(document.value())
    }

    /// Returns the path of the field to change, also if the server names none.
    pub(super) fn find_field(&self, document: &Document) -> Cow<'_, str> {
        let identity = ObjectView(document.value()).group_version_kind();
        match self.find_undecodable_field(document) {
            Some((field, _)) => field.into(),
            None if self.kind == ErrorKind::NotServed => {
                let reason = Release::all().find_map(|release| UnservedReason::find(identity, release));
                reason.map_or("", |reason| reason.get_field_name()).into()
            }
            None => self.field.as_str().into(),
        }
    }

    /// Returns the path of the error's field. For an absent field, returns its nearest ancestor's path plus its name.
    pub(super) fn resolve_path(&self, document: &Document) -> Vec<PathSegment> {
        let field = self.find_field(document);
        let (mut path, is_exact) = document.resolve_field_path(&field);
        path.extend(field.rsplit('.').next().filter(|_| !is_exact).map(PathSegment::from));
        path
    }

    /// Returns the source location of the error's field, or of its nearest ancestor.
    pub fn locate_field(&self, document: &Document) -> Location {
        let location = document.locate_field(&self.find_field(document));
        let entries = get_at_path(document.value(), &location.path).map_or(&[][..], |value| value.entries());
        // For an invalid label or annotation, the server reports the map's path and the key or value as the bad value.
        let is_label = ["labels", "annotations", "matchLabels", "nodeSelector", "selector"]
            .iter()
            .any(|name| self.field.ends_with(name));
        let bad_value = self.bad_value.as_deref().filter(|_| is_label && entries.len() <= MAX_SEARCHED_LABELS);
        match entries
            .iter()
            .find(|(key, value)| bad_value.is_some_and(|text| key == text || value.as_str() == Some(text)))
        {
            Some((key, _)) => Location { is_exact: false, ..document.locate_path(&join_path(&location.path, &[key])) },
            None if location.path.is_empty() => document.locate_path(&["kind".into()]),
            None => location,
        }
    }

    /// Returns the byte ranges to annotate, each with its CEL compiler message if any. Never empty.
    pub fn compute_spans(&self, document: &Document) -> Vec<(Range<usize>, &str)> {
        if let Some(span) = document.find_non_finite() {
            return vec![(span, "")];
        }
        let location = self.locate_field(document);
        let expression =
            get_at_path(document.value(), &location.path).and_then(|value| value.as_str()).unwrap_or_default();
        let to_source_span = |token| location.map_range_to_source(document.source(), expression, token);
        let mut spans = Vec::new();
        for issue in self.compile_issues() {
            if let Some(span) = to_source_span(cel_tokens::locate_issue(issue, expression)) {
                spans.push((span, messages::shorten_issue_message(&issue.message)));
            }
        }
        if spans.is_empty() {
            let is_scalar = matches!(location.style, Style::Plain | Style::SingleQuoted | Style::DoubleQuoted);
            let is_value_error =
                is_scalar && location.is_exact && !location.value.is_empty() && self.kind != ErrorKind::UndeclaredField;
            let span = location.key.filter(|_| !is_value_error).unwrap_or(location.value);
            let text = &document.source().text()[span.clone()];
            spans.push((span.start..span.start + text.find(['\r', '\n']).unwrap_or(text.len()), ""));
        }
        spans
    }

    /// Returns the syntax and type errors of a CEL expression that failed to compile.
    pub(super) fn compile_issues(&self) -> &[CompileIssue] {
        match &self.kind {
            ErrorKind::CompilationFailed(issues) => issues,
            _ => &[],
        }
    }
}

#[cfg(test)]
mod tests {
    use crdmatrix_validator::{ApiServer, Manifest, Mode};

    use super::*;
    use crate::test_support::{format_crd_and_widget, format_crd_with_rule, parse_documents};

    /// Returns the title and the annotated text of the first error in the last manifest of `text`, on 1.35.
    fn describe_first_error(text: &str) -> (String, String) {
        let (documents, mut server) = (parse_documents(text), ApiServer::new("1.35".parse().unwrap()));
        let verdicts: Vec<_> = documents
            .iter()
            .map(|document| server.send(&Manifest::new(document.value().clone()), Mode::Apply))
            .collect();
        let (document, error) = (documents.last().unwrap(), &ValidationError::extract_all(verdicts.last().unwrap())[0]);
        (error.format_title(document), document.source().text()[error.compute_spans(document)[0].0.clone()].into())
    }

    #[test]
    fn formats_title_and_locates_error() {
        let failing_rule = "a: {type: object, x-kubernetes-validations: [{rule: 'false'}]}";
        for (text, expected_title, expected_text) in [
            (format_crd_with_rule("", "size(missing) > 0"), "undeclared reference to 'missing'", "missing"),
            (format_crd_and_widget("a: {type: string}", "{b: 1}"), "spec.b: field not declared in schema", "b"),
            (
                format_crd_and_widget("a: {type: string}", "{a: no}"),
                "spec.a: expected string, got the boolean false",
                "no",
            ),
            (
                format_crd_and_widget("a: {type: integer, not: {minimum: 1}}", "{a: 7}"),
                "\"spec.a\" must not validate the schema (not)",
                "7",
            ),
            (format_crd_and_widget(failing_rule, "{a: {}}"), "spec.a: Invalid value: failed rule: false", "a"),
        ] {
            assert_eq!(describe_first_error(&text), (expected_title.into(), expected_text.into()), "{text}");
        }
    }
}
