//! Removes one document's values from the text about it.

use std::ops::Range;

use crdmatrix_core::go::{base64, fmt};
use crdmatrix_core::{Map, ObjectView, Value};
use crdmatrix_diagnostics::messages::{self, Wording};
use crdmatrix_validator::{Cause, Verdict};
use crdmatrix_yaml::{Document, PathSegment, Style};
use foldhash::HashSet;

use super::matcher::{Occurrence, REDACTED, ValueMatcher, replace_spans};
use super::{contains_secret, is_sensitive};

/// The root fields that identify an object. Anyone who can list objects can read them.
const PUBLIC_FIELDS: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];

/// Redacts the text about one sensitive document.
pub struct Redactor {
    values: ValueMatcher,
    /// Map keys that are really values, as in `{password:hunter2}`.
    value_keys: ValueMatcher,
    /// The document's other keys and its identity. Messages name them even if a value is equal to one.
    public_names: HashSet<String>,
    identity: String,
    is_core_secret: bool,
}

#[derive(Default)]
struct ValueCollector<'a> {
    document: Option<&'a Document>,
    path: Vec<PathSegment>,
    values: Vec<String>,
    value_keys: Vec<String>,
    keys: HashSet<String>,
}

impl ValueCollector<'_> {
    fn visit_value(&mut self, value: &Value) {
        match value {
            Value::Null | Value::List(_) | Value::Map(_) => {}
            // A Secret's `stringData` is stored in base64.
            Value::String(text) => self.values.extend([text.to_string(), base64::encode(text.as_bytes())]),
            _ => {
                self.values.push(fmt::format_value(value));
                let find_literal =
                    |document: &Document| document.source().text()[document.locate_path(&self.path).value].to_owned();
                self.values.extend(self.document.map(find_literal));
            }
        }
        for (index, item) in value.items().iter().enumerate() {
            self.path.push(PathSegment::Index(index));
            self.visit_value(item);
            self.path.pop();
        }
        for (key, field) in value.entries() {
            self.path.push(PathSegment::Key(key.clone()));
            if (field.is_null() || field.as_str() == Some("")) && self.is_value_key(key) {
                self.value_keys.push(key.to_string());
            } else {
                self.keys.insert(key.to_string());
            }
            if self.path.len() > 1 || !PUBLIC_FIELDS.contains(&key.as_str()) {
                self.visit_value(field);
            }
            self.path.pop();
        }
    }

    /// Returns true if `key`, which has no value, is not a valid key of a Secret or has no `:` after it.
    fn is_value_key(&self, key: &str) -> bool {
        let has_no_colon = |document: &Document| {
            let location = document.locate_path(&self.path);
            let is_empty = location.style == Style::Plain && location.value.is_empty();
            is_empty
                && location.key.is_some_and(|key| !document.source().text()[key.end..].trim_start().starts_with(':'))
        };
        key.contains(|character: char| !character.is_ascii_alphanumeric() && !"-._".contains(character))
            || self.document.is_some_and(has_no_colon)
    }
}

/// Returns the kind, namespace and name, which all revisions of an object share.
pub(super) fn get_identity(object: &Value) -> [&str; 3] {
    let object = ObjectView(object);
    [object.kind(), object.request_namespace(), object.name()]
}

impl Redactor {
    /// Returns `None` if `document` is not sensitive.
    pub fn for_document(document: &Document) -> Option<Self> {
        is_sensitive(document).then(|| Self::new(document.value(), Some(document), &[]))
    }

    /// Also redacts the values of `revisions`, which a transition rule's message can print through `oldSelf`.
    pub(super) fn with_revisions(document: &Document, revisions: &[&Value]) -> Self {
        Self::new(document.value(), Some(document), revisions)
    }

    /// Returns `None` if `object` contains no Secret. `case` has all objects that are sent with it.
    pub fn for_object<'a>(object: &Value, case: impl IntoIterator<Item = &'a Value>) -> Option<Self> {
        contains_secret(object).then(|| {
            let revisions: Vec<_> =
                case.into_iter().filter(|other| get_identity(other) == get_identity(object)).collect();
            Self::new(object, None, &revisions)
        })
    }

    fn new(object: &Value, document: Option<&Document>, revisions: &[&Value]) -> Self {
        let mut collector = ValueCollector { document, ..ValueCollector::default() };
        collector.visit_value(object);
        collector.document = None;
        revisions.iter().for_each(|revision| collector.visit_value(revision));
        let object = ObjectView(object);
        Self {
            values: ValueMatcher::new(&collector.values),
            value_keys: ValueMatcher::new(&collector.value_keys),
            public_names: collector.keys,
            identity: [object.api_version(), object.kind(), object.namespace(), object.name()].join(" "),
            is_core_secret: (object.api_version(), object.kind()) == ("v1", "Secret"),
        }
    }

    /// Redacts a field path or one of crdmatrix's own messages.
    pub fn redact_text(&self, text: &str) -> String {
        replace_spans(text, self.find_spans(text, Wording::Fixed))
    }

    fn find_spans(&self, text: &str, wording: Wording) -> Vec<Range<usize>> {
        let is_echo = |occurrence: &Occurrence| {
            let is_public = || self.public_names.contains(occurrence.value) || self.identity.contains(occurrence.value);
            match wording {
                Wording::SchemaValues => false,
                Wording::Fixed => occurrence.is_delimited() || occurrence.is_distinctive() && !is_public(),
                Wording::Computed => occurrence.is_whole_word() || occurrence.is_distinctive(),
            }
        };
        let mut spans = self.values.find_spans(text, is_echo);
        spans.extend(self.value_keys.find_spans(text, |key| key.is_whole_word()));
        spans
    }

    fn redact_message(&self, message: &str) -> String {
        let spans = [self.find_spans(message, Wording::of_message(message)), messages::find_echoed_values(message)];
        replace_spans(message, spans.concat())
    }

    fn redact_cause(&self, cause: &mut Cause) {
        let wording = match Wording::of_message(&cause.message) {
            Wording::Fixed if !self.is_core_secret => Wording::of_custom_resource_cause(cause),
            wording => wording,
        };
        let mut spans =
            [self.find_spans(&cause.message, wording), messages::find_echoed_values(&cause.message)].concat();
        let root_field = cause.field.split(['.', '[']).next().unwrap_or_default();
        if let Some(span) = messages::find_bad_value(cause) {
            let quote_length = usize::from(span.len() > 1 && cause.message[span.clone()].starts_with('"'));
            if quote_length == 0 || !PUBLIC_FIELDS.contains(&root_field) {
                spans.push(span.start + quote_length..cause.message.floor_char_boundary(span.end - quote_length));
            }
        }
        let (field, message) = (self.redact_text(&cause.field), replace_spans(&cause.message, spans));
        if (&field, &message) != (&cause.field, &cause.message) {
            // The typed error holds the original text.
            (cause.field, cause.message, cause.error) = (field, message, None);
        }
    }

    /// Redacts every message and field path of `verdict`, and its stored object.
    pub fn redact_verdict(&self, verdict: &mut Verdict) {
        let message = self.redact_message(&verdict.message);
        if message != verdict.message {
            (verdict.message, verdict.message_errors) = (message, None);
        }
        verdict.causes.iter_mut().for_each(|cause| self.redact_cause(cause));
        verdict.warnings.iter_mut().for_each(|warning| *warning = self.redact_message(warning));
        verdict.dropped.iter_mut().for_each(|field| *field = self.redact_text(field));
        verdict.stored = verdict.stored.as_ref().map(|object| self.redact_object(object));
    }

    fn redact_object(&self, object: &Value) -> Value {
        let entries = object.entries().iter().map(|(key, value)| {
            (self.redact_text(key), self.redact_value(value, PUBLIC_FIELDS.contains(&key.as_str())))
        });
        entries.collect::<Map>().into()
    }

    fn redact_value(&self, value: &Value, is_public: bool) -> Value {
        match value {
            Value::List(items) => Value::List(items.iter().map(|item| self.redact_value(item, is_public)).collect()),
            Value::Map(map) => {
                let entries = map.entries().iter();
                let entries = entries.map(|(key, field)| (self.redact_text(key), self.redact_value(field, is_public)));
                entries.collect::<Map>().into()
            }
            // An annotation can contain a copy of the object.
            Value::String(text) if is_public => self.redact_text(text).into(),
            _ if is_public || value.is_null() => value.clone(),
            _ => REDACTED.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crdmatrix_yaml::Source;

    use super::*;

    fn create_redactor(kind: &str, data: &str) -> Redactor {
        let text = format!("apiVersion: v1\nkind: {kind}\nmetadata: {{name: postgres}}\ndata: {data}");
        Redactor::for_document(&crdmatrix_yaml::read(&Source::from_text(text)).remove(0).unwrap()).unwrap()
    }

    #[test]
    fn replaces_short_and_common_values_only_where_they_are_echoed() {
        let data = "{p: body, q: a, r: 8, s: postgres, t: p}";
        for (kind, reason, message, expected) in [
            (
                "AppSecret",
                "Invalid",
                r#"Invalid value: "body": data.p in body should be at least 8 chars long"#,
                r#"Invalid value: "<redacted>": data.p in body should be at least 8 chars long"#,
            ),
            (
                "AppSecret",
                "Invalid",
                "Invalid value: 8: data.r in body should be less than 8",
                "Invalid value: <redacted>: data.r in body should be less than 8",
            ),
            (
                "AppSecret",
                "NotSupported",
                r#"Unsupported value: "body": supported values: "a", "b""#,
                r#"Unsupported value: "<redacted>": supported values: "a", "b""#,
            ),
            (
                "AppSecret",
                "Invalid",
                r#"Invalid value: "object": postgres is too weak"#,
                r#"Invalid value: "object": <redacted> is too weak"#,
            ),
            ("AppSecret", "Duplicate", r#"Duplicate value: {"p":"body"}"#, "Duplicate value: <redacted>"),
            ("Secret", "Invalid", r#"Invalid value: "p p": a valid key"#, r#"Invalid value: "p p": a valid key"#),
        ] {
            let cause = Cause {
                field: "data[p p]".into(),
                reason: format!("FieldValue{reason}"),
                message: message.into(),
                ..Cause::default()
            };
            let (redactor, mut verdict) = (create_redactor(kind, data), Verdict::invalid(vec![cause]));
            for _ in 0..2 {
                redactor.redact_verdict(&mut verdict);
                assert_eq!(verdict.causes[0].message, expected);
            }
        }
    }

    #[test]
    fn keeps_every_error_of_a_type_check() {
        let message =
            "(default/postgres): errors:\n  .data.a: expected map, got &{x\ny}\n  .data.b: expected string, got &v{7}";
        let mut verdict = Verdict::rejected(500, message);
        create_redactor("Secret", r#"{a: "x\ny", b: 7, c: postgres}"#).redact_verdict(&mut verdict);
        let expected = "(default/postgres): errors:\n  .data.a: expected map, got <redacted>\n  .data.b: expected string, got <redacted>";
        assert_eq!(verdict.message, expected);
    }

    #[test]
    fn replaces_keys_that_are_mistyped_values() {
        let redactor = create_redactor("Secret", "{password:pw, user: first,second, empty: }");
        assert_eq!(
            redactor.redact_text("data[password:pw] data.second data.empty"),
            "data[<redacted>] data.<redacted> data.empty"
        );
    }
}
