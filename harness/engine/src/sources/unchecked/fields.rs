//! Finds and records the unchecked fields of a document.
//!
//! While sources are rendered, an unknown value is a marker such as `<unknown:DOMAIN>`. It is a plain YAML scalar, so
//! it passes through kustomize, Helm and nested substitutions.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use crdmatrix_core::{Str, Value};
use crdmatrix_yaml::PathSegment;
use foldhash::HashMap;

use crate::sources::{Document, File};
use crate::text::format_count;

/// The start of every value that SOPS encrypted.
pub(in crate::sources) const CIPHERTEXT_PREFIX: &str = "ENC[AES256_GCM,";

const MARKER_PREFIX: &str = "<unknown:";

/// The start of the variable that stands for one ciphertext. No real variable has a `-`.
const CIPHERTEXT_VARIABLE_PREFIX: &str = "sops-";

/// The maximum number of variables that the note names.
const MAX_LISTED_VARIABLES: usize = 8;

/// The fields of one document that contain an unknown value.
#[derive(Debug, Clone, Default)]
pub struct UncheckedFields {
    pub(super) variables: Vec<String>,
    /// Maps a name to its index in `variables`.
    variable_indexes: HashMap<String, usize>,
    pub(super) fields: Vec<UncheckedField>,
}

#[derive(Debug, Clone)]
pub(super) struct UncheckedField {
    pub path: Vec<PathSegment>,
    /// The string value. Empty if the field's key is unknown instead, which always has the default placeholder.
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub(super) enum Part {
    Text(String),
    /// An index in [`UncheckedFields::variables`].
    Variable(usize),
}

/// Returns the text that stands for the unknown value of `variable`.
pub(in crate::sources) fn format_marker(variable: &str) -> String {
    format!("{MARKER_PREFIX}{variable}>")
}

pub(in crate::sources) fn has_marker(text: &str) -> bool {
    text.contains(MARKER_PREFIX)
}

pub(in crate::sources) fn is_ciphertext_marker(text: &str) -> bool {
    text.strip_prefix(MARKER_PREFIX).is_some_and(|name| name.starts_with(CIPHERTEXT_VARIABLE_PREFIX))
}

/// Returns a string that is distinct for each `variable_index`, and is a valid name, label and base64 text.
pub(super) fn create_default_placeholder(variable_index: usize) -> String {
    let width = if variable_index < 1000 { 3 } else { 7 };
    format!("unchecked{variable_index:0width$}")
}

/// Returns a note with the number of unchecked fields in `files` and their causes, if there are any.
pub(in crate::sources) fn format_note(files: &[File]) -> Option<String> {
    let documents = files.iter().filter(|file| !file.is_definitions_only).flat_map(|file| &file.documents);
    let (mut field_count, mut causes) = (0, BTreeSet::new());
    for unchecked in documents.filter_map(|document| document.unchecked.as_deref()) {
        field_count += unchecked.fields.len();
        for name in &unchecked.variables {
            let is_ciphertext = name.starts_with(CIPHERTEXT_VARIABLE_PREFIX);
            causes.insert(if is_ciphertext { None } else { Some(name.as_str()) });
        }
    }
    let format_cause = |name: &Option<&str>| name.map_or("SOPS ciphertexts".to_owned(), |name| format!("${{{name}}}"));
    let listed: Vec<_> = causes.iter().take(MAX_LISTED_VARIABLES).map(format_cause).collect();
    let ellipsis = if causes.len() > listed.len() { ", ..." } else { "" };
    (field_count > 0).then(|| {
        format!(
            "did not check {} with an unknown value: {}{ellipsis}",
            format_count(field_count, "field"),
            listed.join(", ")
        )
    })
}

impl UncheckedFields {
    /// Returns the path of each field, such as `spec.hosts[0]`.
    pub fn list_paths(&self) -> Vec<String> {
        let format_path = |field: &UncheckedField| {
            let mut text = String::new();
            for segment in &field.path {
                let _ = match segment {
                    PathSegment::Key(key) if text.is_empty() => write!(text, "{key}"),
                    PathSegment::Key(key) => write!(text, ".{key}"),
                    PathSegment::Index(index) => write!(text, "[{index}]"),
                };
            }
            text
        };
        self.fields.iter().map(format_path).collect()
    }

    /// Returns `object` with the value at each index of `placeholders` for the variable at that index.
    pub(super) fn insert_placeholders(&self, object: &Value, placeholders: &[Value]) -> Value {
        let mut object = object.clone();
        for field in &self.fields {
            let value = match field.parts[..] {
                [] => continue,
                [Part::Variable(index)] => placeholders[index].clone(),
                _ => join_parts(&field.parts, |index| match &placeholders[index] {
                    Value::String(text) => text.to_string(),
                    other => crdmatrix_core::go::json::marshal(other),
                })
                .into(),
            };
            if let Some(target) = get_at_path_mut(&mut object, &field.path) {
                *target = value;
            }
        }
        object
    }

    /// Returns `value` with default placeholders, or `None` if `mark` marks none of its strings and keys.
    fn extract_fields(
        &mut self,
        value: &Value,
        path: &mut Vec<PathSegment>,
        mark: &mut impl FnMut(&str) -> Option<String>,
    ) -> Option<Value> {
        if let Some(text) = value.as_str() {
            let parts = self.parse_parts(&mark(text)?);
            let placeholder = join_parts(&parts, create_default_placeholder);
            self.fields.push(UncheckedField { path: path.clone(), parts });
            return Some(placeholder.into());
        }
        let mut result: Option<Value> = None;
        for (index, item) in value.items().iter().enumerate() {
            path.push(PathSegment::Index(index));
            if let Some(new_item) = self.extract_fields(item, path, mark)
                && let Value::List(items) = result.get_or_insert_with(|| value.clone())
            {
                items.make_mut()[index] = new_item;
            }
            path.pop();
        }
        for (key, field) in value.entries() {
            let new_key =
                mark(key).map(|text| Str::from(join_parts(&self.parse_parts(&text), create_default_placeholder)));
            path.push(PathSegment::Key(new_key.as_ref().unwrap_or(key).clone()));
            let new_field = self.extract_fields(field, path, mark);
            if new_key.is_some() && self.fields.last().is_none_or(|last| last.path != *path) {
                self.fields.push(UncheckedField { path: path.clone(), parts: Vec::new() });
            }
            if (new_key.is_some() || new_field.is_some())
                && let Value::Map(map) = result.get_or_insert_with(|| value.clone())
            {
                if new_key.is_some() {
                    map.remove(key);
                }
                map.insert(new_key.unwrap_or_else(|| key.clone()), new_field.unwrap_or_else(|| field.clone()));
            }
            path.pop();
        }
        result
    }

    fn parse_parts(&mut self, mut text: &str) -> Vec<Part> {
        let mut parts = Vec::new();
        while let Some((before, rest)) = text.split_once(MARKER_PREFIX) {
            // A template may have truncated the marker.
            let (name, after) = rest.split_once('>').unwrap_or((rest, ""));
            let index = *self.variable_indexes.entry(name.to_owned()).or_insert_with(|| {
                self.variables.push(name.to_owned());
                self.variables.len() - 1
            });
            parts.extend((!before.is_empty()).then(|| Part::Text(before.to_owned())));
            parts.push(Part::Variable(index));
            text = after;
        }
        parts.extend((!text.is_empty()).then(|| Part::Text(text.to_owned())));
        parts
    }
}

impl Document {
    /// Records each string for which `mark` returns a text with markers, and replaces it with a placeholder.
    pub(in crate::sources) fn extract_unchecked_fields(&mut self, mut mark: impl FnMut(&str) -> Option<String>) {
        let mut unchecked = self.unchecked.as_deref().cloned().unwrap_or_default();
        if let Some(value) = unchecked.extract_fields(self.yaml.value(), &mut Vec::new(), &mut mark) {
            *self.yaml.value_mut() = value;
            self.unchecked = Some(Arc::new(unchecked));
        }
    }

    /// Records the strings that have markers.
    pub(in crate::sources) fn extract_markers(&mut self) {
        self.extract_unchecked_fields(|text| has_marker(text).then(|| text.to_owned()));
    }

    /// If SOPS encrypted the document, removes its metadata as decryption does, and records the ciphertexts.
    pub(in crate::sources) fn extract_ciphertexts(&mut self) {
        let metadata = self.yaml.value().get_field("sops");
        if metadata.get("mac").or(metadata.get("version")).is_none() {
            return;
        }
        if let Some(fields) = self.yaml.value_mut().as_map_mut() {
            fields.remove("sops");
        }
        let mut ciphertext_count = 0;
        self.extract_unchecked_fields(|text| {
            text.starts_with(CIPHERTEXT_PREFIX).then(|| {
                ciphertext_count += 1;
                format_marker(&format!("{CIPHERTEXT_VARIABLE_PREFIX}{ciphertext_count}"))
            })
        });
    }

    /// Returns the object with markers instead of placeholders, as the input of further rendering.
    pub(in crate::sources) fn to_marked_object(&self) -> Value {
        let Some(unchecked) = &self.unchecked else { return self.yaml.value().clone() };
        let markers: Vec<Value> = unchecked.variables.iter().map(|name| format_marker(name).into()).collect();
        unchecked.insert_placeholders(self.yaml.value(), &markers)
    }
}

fn join_parts(parts: &[Part], format_variable: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for part in parts {
        match part {
            Part::Text(literal) => text += literal,
            Part::Variable(index) => text += &format_variable(*index),
        }
    }
    text
}

fn get_at_path_mut<'a>(root: &'a mut Value, path: &[PathSegment]) -> Option<&'a mut Value> {
    path.iter().try_fold(root, |value, segment| match (value, segment) {
        (Value::Map(map), PathSegment::Key(key)) => map.get_mut(key),
        (Value::List(items), PathSegment::Index(index)) => items.make_mut().get_mut(*index),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use crdmatrix_core::go::json::marshal;
    use crdmatrix_yaml::Source;

    use super::*;

    fn parse_document(text: &str) -> Document {
        Document::new(0, crdmatrix_yaml::read(&Source::from_text(text)).remove(0).unwrap())
    }

    #[test]
    fn gives_each_variable_one_placeholder_in_values_and_keys() {
        let mut document = parse_document("a: <unknown:X>\nb:\n- c\n- <unknown:Y>.<unknown:X>\n<unknown:Y>/k: v\n");
        document.extract_markers();
        assert_eq!(
            marshal(document.yaml.value()),
            r#"{"a":"unchecked001","b":["c","unchecked000.unchecked001"],"unchecked000/k":"v"}"#
        );
        assert_eq!(document.unchecked.as_ref().unwrap().list_paths(), ["unchecked000/k", "a", "b[1]"]);
        assert_eq!(document.to_marked_object().get_field("b").items()[1], "<unknown:Y>.<unknown:X>".into());
    }

    #[test]
    fn extracts_ciphertexts_only_next_to_sops_metadata() {
        let text = "data:\n  a: ENC[AES256_GCM,data:AA==]\n  b: plain\n";
        let (mut encrypted, mut other) = (parse_document(&format!("{text}sops: {{mac: x}}")), parse_document(text));
        [&mut encrypted, &mut other].into_iter().for_each(Document::extract_ciphertexts);
        assert_eq!(marshal(encrypted.yaml.value()), r#"{"data":{"a":"unchecked000","b":"plain"}}"#);
        assert!(other.unchecked.is_none());
    }
}
