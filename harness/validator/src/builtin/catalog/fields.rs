//! Builds Go types from the recorded fields. Each struct is built once, and lives as long as the process.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use crdmatrix_core::release::MinorRange;
use crdmatrix_core::{Str, Value};
use serde::Deserialize;

use super::data_file;
use crate::go_type::{GoField, GoStruct, GoType, ListIdentity, ZeroHandling};

static STRUCTS: LazyLock<BTreeMap<Str, StructEntry>> = LazyLock::new(|| {
    let compressed = include_bytes!(concat!(env!("OUT_DIR"), "/fields.json.deflate"));
    let json = miniz_oxide::inflate::decompress_to_vec(compressed).unwrap_or_default();
    let structs = data_file::parse_entries(&json).into_iter();
    structs.map(|(name, entries)| (name, StructEntry { entries, fields: OnceLock::new() })).collect()
});

struct StructEntry {
    entries: Vec<FieldEntry>,
    fields: OnceLock<Vec<GoField>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct FieldEntry {
    name: Str,
    /// Such as `[]core.v1.Container` or `map[string]quantity`.
    #[serde(rename = "type")]
    type_expression: Str,
    zero: Declaration,
    /// The key fields of an associative list. Empty for a set.
    keys: Option<Vec<Str>>,
    #[serde(default)]
    atomic: bool,
    #[serde(default)]
    atomic_elements: bool,
    #[serde(default)]
    required: bool,
    default: Option<Value>,
    #[serde(default, rename = "enum")]
    allowed_values: Vec<Value>,
    go_type: Option<Str>,
    embedded_in: Option<Str>,
    since: Option<u16>,
    until: Option<u16>,
}

/// How a field is declared in Go: as a pointer, or else with or without `omitempty`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Declaration {
    Pointer,
    Omitted,
    Serialized,
}

/// Returns the type `name`, such as `apps.v1.Deployment`.
pub(super) fn load_type(name: &str) -> &'static GoType {
    Box::leak(Box::new(build_named_type(name, false)))
}

fn build_named_type(name: &str, is_atomic: bool) -> GoType {
    match name {
        "string" => GoType::String,
        "bool" => GoType::Bool,
        "int32" => GoType::Int32,
        "int64" => GoType::Int64,
        "bytes" => GoType::Bytes,
        "time" => GoType::Time,
        "micro-time" => GoType::MicroTime,
        "quantity" => GoType::Quantity,
        "int-or-string" => GoType::IntOrString,
        "json" => GoType::RawExtension,
        _ => match (name.strip_prefix("[]"), STRUCTS.get_key_value(name)) {
            (Some(item_name), _) => GoType::List(load_type(item_name), ListIdentity::Atomic),
            (None, Some((name, entry))) => GoType::Struct(GoStruct {
                name,
                fields: entry.fields.get_or_init(|| build_fields(&entry.entries)),
                is_atomic,
            }),
            (None, None) => GoType::Json,
        },
    }
}

fn build_fields(entries: &'static [FieldEntry]) -> Vec<GoField> {
    let mut fields = Vec::with_capacity(entries.len());
    for similar_entries in entries.chunk_by(FieldEntry::is_continued_by) {
        let (since, until) = (similar_entries[0].since, similar_entries[similar_entries.len() - 1].until);
        fields.extend(similar_entries.iter().map(|entry| entry.build_field(MinorRange { since, until })));
    }
    fields.sort_by_key(|field| field.zero_handling != ZeroHandling::AlwaysSerialized);
    fields
}

impl FieldEntry {
    /// Returns true if `next` is the same field in the following releases, and decodes alike.
    fn is_continued_by(&self, next: &Self) -> bool {
        self.until.is_some_and(|until| next.since == Some(until))
            && (&self.name, &self.type_expression, self.zero) == (&next.name, &next.type_expression, next.zero)
            && (&self.keys, self.atomic, self.atomic_elements) == (&next.keys, next.atomic, next.atomic_elements)
            && (&self.go_type, &self.embedded_in) == (&next.go_type, &next.embedded_in)
    }

    fn build_type(&'static self) -> GoType {
        let build_element = |name| &*Box::leak(Box::new(build_named_type(name, self.atomic_elements)));
        if let Some(item_name) = self.type_expression.strip_prefix("[]") {
            let identity = match self.keys.as_deref() {
                None => ListIdentity::Atomic,
                Some([]) => ListIdentity::Set,
                Some(keys) => ListIdentity::Keys(keys),
            };
            return GoType::List(build_element(item_name), identity);
        }
        match self.type_expression.strip_prefix("map[string]") {
            Some(value_name) if self.atomic => GoType::AtomicMap(build_element(value_name)),
            Some(value_name) => GoType::Map(build_element(value_name)),
            None => build_named_type(&self.type_expression, self.atomic),
        }
    }

    fn build_field(&'static self, decoded_minors: MinorRange) -> GoField {
        let go_type = &*Box::leak(Box::new(self.build_type()));
        let zero_handling = match (self.zero, go_type) {
            (Declaration::Pointer, _) => ZeroHandling::Preserved,
            (_, GoType::List(..) | GoType::Map(_) | GoType::AtomicMap(_) | GoType::Bytes) => ZeroHandling::NilOrEmpty,
            // The zero value of these is serialized as null.
            (_, GoType::Time | GoType::MicroTime | GoType::RawExtension) => ZeroHandling::Preserved,
            // `omitempty` has no effect on a struct.
            (Declaration::Serialized, _) | (_, GoType::Struct(_) | GoType::Quantity | GoType::IntOrString) => {
                ZeroHandling::AlwaysSerialized
            }
            (Declaration::Omitted, _) => ZeroHandling::Omitted,
        };
        GoField {
            name: &self.name,
            go_type,
            is_required: self.required,
            allowed_values: &self.allowed_values,
            default: self.default.as_ref(),
            zero_handling,
            required_capability: None,
            minors: MinorRange { since: self.since, until: self.until },
            decoded_minors,
            type_name: self.go_type.as_deref(),
            embedded_in: self.embedded_in.as_deref(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_name_resolves() {
        assert!(!STRUCTS.is_empty());
        for entry in STRUCTS.values().flat_map(|entry| &entry.entries) {
            let name = entry.type_expression.rsplit(']').next().unwrap();
            assert!(!matches!(build_named_type(name, false), GoType::Json), "{name}");
        }
    }
}
