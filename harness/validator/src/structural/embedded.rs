//! Embedded resources, whose metadata is decoded and validated like the root's.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::kubernetes::names;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{CapabilityTracker, GroupVersionKind, Map, Value};

use super::for_each_child;
use crate::edit::{self, Edit};
use crate::field_error::ErrorList;
use crate::go_type::{Decoder, OBJECT_META};
use crate::metadata;

/// How to handle metadata that cannot be decoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MalformedMetadata {
    /// Used for a request.
    Reject,
    /// Used when reading from storage.
    Drop,
}

/// Round-trips the metadata of resources through ObjectMeta.
pub(crate) struct MetadataCoercer<'b> {
    on_malformed: MalformedMetadata,
    pub(crate) decoder: Decoder<'b>,
    /// Holds only the first error, because the server stops there.
    pub(crate) errors: ErrorList<'b>,
}

impl<'b> MetadataCoercer<'b> {
    pub(crate) fn new(on_malformed: MalformedMetadata, capabilities: &'b CapabilityTracker) -> Self {
        Self { on_malformed, decoder: Decoder::new(capabilities), errors: ErrorList::new(capabilities) }
    }

    /// Coerces the embedded resources in `value`, and `value` itself if `is_resource`. Returns `None` if unchanged.
    pub(crate) fn coerce_value(
        &mut self,
        schema: &Schema,
        value: &Value,
        is_resource: bool,
        path: FieldPath,
    ) -> Option<Value> {
        let is_resource = is_resource || schema.embedded_resource;
        match value {
            _ if !is_resource && !schema.subtree.has_embedded_resources => None,
            Value::Map(map) => edit::map_fields(map, |name, value| match (name.as_str(), value) {
                ("apiVersion" | "kind", Value::String(_)) if is_resource => Edit::Keep,
                ("apiVersion" | "kind", _) if is_resource => {
                    self.reject_field(path.child(name), value, "must be a string")
                }
                ("metadata", _) if is_resource => match self.coerce_metadata(value, path.child(name)) {
                    Ok(decoded) => decoded.into(),
                    Err(_) if self.on_malformed == MalformedMetadata::Drop => Edit::Keep,
                    Err(message) => self.reject_field(path.child(name), value, &message),
                },
                _ => schema
                    .resolve_field(name, &path)
                    .and_then(|(field_schema, path)| self.coerce_value(field_schema, value, false, path))
                    .into(),
            })
            .map(Value::Map),
            Value::List(list) => {
                let items = schema.items.as_ref()?;
                edit::map_items(list, |index, item| self.coerce_value(items, item, false, path.index(index)))
            }
            _ => None,
        }
    }

    /// Returns `metadata` after the round trip, or `None` if it is unchanged.
    pub(crate) fn coerce_metadata(&mut self, metadata: &Value, path: FieldPath) -> Result<Option<Value>, String> {
        match (self.decoder.round_trip_value(&OBJECT_META, metadata, path), metadata) {
            (Err(_), Value::Map(map)) if self.on_malformed == MalformedMetadata::Drop => {
                let is_decodable = |entry: &&(_, Value)| {
                    self.decoder
                        .round_trip_value(&OBJECT_META, &Map::from_iter([(*entry).clone()]).into(), path)
                        .is_ok()
                };
                let decodable_fields: Value =
                    map.entries().iter().filter(is_decodable).cloned().collect::<Map>().into();
                Ok(self
                    .decoder
                    .round_trip_value(&OBJECT_META, &decodable_fields, path)
                    .unwrap_or(None)
                    .or(Some(decodable_fields)))
            }
            (decoded, _) => decoded.map_err(|error| error.to_string()),
        }
    }

    fn reject_field(&mut self, path: FieldPath, value: &Value, message: &str) -> Edit {
        if self.on_malformed == MalformedMetadata::Reject && self.errors.causes.is_empty() {
            self.errors.invalid(path, value.clone(), message);
        }
        Edit::Remove
    }
}

/// Validates the embedded resources in `value`, and `value` itself if `is_resource`.
pub(crate) fn validate_embedded_resources(
    schema: &Schema,
    value: &Value,
    is_resource: bool,
    path: FieldPath,
    errors: &mut ErrorList,
) {
    if (is_resource || schema.embedded_resource) && value.as_map().is_some() {
        validate_embedded_resource(value, path, errors);
    }
    if schema.subtree.has_embedded_resources {
        for_each_child(schema, value, path, |schema, value, path| {
            validate_embedded_resources(schema, value, false, path, errors)
        });
    }
}

fn validate_embedded_resource(resource: &Value, path: FieldPath, errors: &mut ErrorList) {
    for name in ["apiVersion", "kind"] {
        let path = path.child(name);
        match resource.get(name) {
            None => errors.required(path, errors.get_legacy_text("must not be empty")),
            Some(Value::String(text)) if text.is_empty() => errors.invalid(path, "", "must not be empty"),
            Some(Value::String(kind)) if name == "kind" => validate_kind(kind, path, errors),
            Some(Value::String(text)) if GroupVersionKind::parse(text, "").is_none() => {
                errors.invalid(path, text.clone(), &format!("unexpected GroupVersion string: {text}"));
            }
            Some(Value::String(_)) => {}
            Some(other) => errors.invalid(path, other.clone(), "must be a string"),
        }
    }
    let Some(raw_metadata) = resource.get("metadata") else { return };
    let path = path.child("metadata");
    match Decoder::new(errors.capabilities).round_trip_value(&OBJECT_META, raw_metadata, path) {
        Ok(decoded) => metadata::validate_object_meta_with_optional_name(
            decoded.as_ref().unwrap_or(raw_metadata),
            &metadata::validate_path_segment_name,
            path,
            errors,
        ),
        Err(error) => errors.invalid(path, raw_metadata.clone(), &error.to_string()),
    }
}

/// Validates that `kind`, in lower case, is a DNS-1035 label.
pub(crate) fn validate_kind(kind: &str, path: FieldPath, errors: &mut ErrorList) {
    let messages = names::validate_dns1035_label(&kind.to_lowercase(), errors.capabilities);
    errors.invalid_joined(path, kind, "may have mixed case, but should otherwise match: ", &messages);
}
