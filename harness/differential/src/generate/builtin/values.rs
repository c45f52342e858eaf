//! Generates values of a Go type.

use crdmatrix_validator::go_type::{GoField, GoType};
use serde_json::{Value as Json, json};

use super::dictionary;
use crate::generate::SeededRng;

/// The `metadata` fields that are generated. The `metadata` family covers the others, which no kind treats specially.
const METADATA_FIELDS: [&str; 5] = ["name", "labels", "annotations", "finalizers", "ownerReferences"];

/// The type of a value, and its path for dictionary lookups.
#[derive(Clone)]
pub struct FieldType {
    /// The kind and the field names, each preceded by a dot. It has no list indices.
    pub path: String,
    pub go_type: &'static GoType,
    allowed_values: &'static [crdmatrix_core::Value],
    /// The minor version whose fields are generated.
    minor: u16,
}

impl FieldType {
    pub fn new(kind: &str, go_type: &'static GoType, minor: u16) -> Self {
        Self { path: format!(".{kind}"), go_type, allowed_values: &[], minor }
    }

    /// Returns the fields of a struct that may be generated.
    pub fn list_fields(&self) -> Vec<&'static GoField> {
        let is_metadata = self.path.ends_with(".metadata");
        let is_object = self.go_type.find_field("metadata").is_some();
        let is_generated = |name| match name {
            "apiVersion" | "kind" if is_object => false,
            // Only a Node keeps the status of a request.
            "status" if is_object => self.path == ".Node",
            _ => !is_metadata || METADATA_FIELDS.contains(&name),
        };
        let fields = self.go_type.fields().iter();
        fields.filter(|field| field.minors.contains(self.minor) && is_generated(field.name)).collect()
    }

    pub fn to_field(&self, field: &'static GoField) -> Self {
        let path = format!("{}.{}", self.path, field.name);
        Self { path, go_type: field.go_type, allowed_values: field.allowed_values, minor: self.minor }
    }

    /// Returns the type of the items of a list, or of a map's value at `key`.
    pub fn to_element(&self, key: &str) -> Self {
        let suffix = Some(format!("[{key}]")).filter(|suffix| dictionary::has_key(suffix)).unwrap_or_default();
        let go_type = self.go_type.get_element_type().unwrap_or(&GoType::Json);
        Self { path: format!("{}{suffix}", self.path), go_type, ..*self }
    }
}

/// Removes the fields of `value` that the release `minor` does not declare.
pub fn remove_unknown_fields(value: &mut Json, go_type: &GoType, minor: u16) {
    match (go_type.get_element_type(), value) {
        (Some(item_type), Json::Array(items)) => {
            items.iter_mut().for_each(|item| remove_unknown_fields(item, item_type, minor))
        }
        (Some(entry_type), Json::Object(entries)) => {
            entries.values_mut().for_each(|entry| remove_unknown_fields(entry, entry_type, minor))
        }
        (None, Json::Object(fields)) if matches!(go_type, GoType::Struct(_)) => fields.retain(|name, child| {
            let field = go_type.fields().iter().find(|field| field.name == name && field.minors.contains(minor));
            field.inspect(|field| remove_unknown_fields(child, field.go_type, minor)).is_some()
        }),
        _ => {}
    }
}

/// Generates a value in which about `boundary_rate` percent of the scalars are at or beyond a limit.
pub fn generate_value(rng: &mut SeededRng, field_type: &FieldType, boundary_rate: u32) -> Json {
    let is_boundary = rng.sample_bool(boundary_rate);
    let choose_word =
        |rng: &mut SeededRng, section| dictionary::choose_word(rng, section, &field_type.path, is_boundary);
    let parse_number = |word: String| serde_json::from_str(&word).unwrap_or(Json::String(word));
    match field_type.go_type {
        GoType::Struct(_) => generate_struct(rng, field_type, boundary_rate),
        GoType::List(..) => {
            let item_type = field_type.to_element("");
            let max_items = rng.choose_value([1, 1, 2, 3]);
            json!(rng.generate_vec(1..=max_items, |rng| generate_value(rng, &item_type, boundary_rate)))
        }
        GoType::Map(_) | GoType::AtomicMap(_) => {
            rng.generate_vec(1..=2, |rng| generate_entry(rng, field_type, boundary_rate)).into_iter().collect()
        }
        GoType::String if field_type.allowed_values.is_empty() => json!(choose_word(rng, "string")),
        GoType::String if is_boundary && rng.sample_bool(70) => json!(rng.choose_word("∅ Other")),
        GoType::String => json!(rng.choose_ref(field_type.allowed_values)),
        GoType::Bool => json!(rng.sample_bool(65)),
        GoType::Int32 | GoType::Int64 | GoType::Float => parse_number(choose_word(rng, "integer")),
        GoType::IntOrString => parse_number(choose_word(rng, "int-or-string")),
        GoType::Quantity => json!(choose_word(rng, "quantity")),
        GoType::Bytes => json!(choose_word(rng, "bytes")),
        GoType::Time => json!(choose_word(rng, "time")),
        GoType::MicroTime => json!(choose_word(rng, "micro-time")),
        _ if is_boundary => rng.generate_json(),
        _ => json!({"a": rng.sample_index(2)}),
    }
}

/// Generates a key and a value for the map `map_type`.
pub fn generate_entry(rng: &mut SeededRng, map_type: &FieldType, boundary_rate: u32) -> (String, Json) {
    let is_boundary = rng.sample_bool(boundary_rate / 2);
    let key = dictionary::choose_word(rng, "key", &map_type.path, is_boundary);
    let value = generate_value(rng, &map_type.to_element(&key), boundary_rate);
    (key, value)
}

/// Sets the required fields and few others. Most often that is one, because many structs are unions.
fn generate_struct(rng: &mut SeededRng, struct_type: &FieldType, boundary_rate: u32) -> Json {
    // A container's image is required, although OpenAPI does not say so.
    let is_required =
        |field: &&GoField| field.is_required || field.name == "image" && matches!(field.go_type, GoType::String);
    let (mut fields, optional_fields): (Vec<_>, Vec<_>) = struct_type.list_fields().into_iter().partition(is_required);
    fields.retain(|_| !rng.sample_bool(boundary_rate / 8));
    for _ in 0..rng.choose_value([0, 1, 1, 1, 1, 1, 2, 2, 3, 4]) {
        fields.extend(rng.choose_ref(&optional_fields));
    }
    let generate_field = |field: &'static GoField| {
        (field.name, generate_value(rng, &struct_type.to_field(field), boundary_rate.min(35)))
    };
    fields.into_iter().map(generate_field).collect()
}
