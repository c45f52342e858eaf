//! Path elements, which identify a field or an item of an associative list.

use std::fmt;

use crdmatrix_core::go::{self, strconv};
use crdmatrix_core::{Capability, CapabilityTracker, Str, Value};

use super::types::{ElementRelationship, TypeRef};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum PathElement {
    FieldName(Str),
    /// An item of a set.
    Value(Value),
    /// An item of a map list, identified by its key fields sorted by name.
    Key(Vec<(Str, Value)>),
}

impl PathElement {
    /// Returns the path element of `item` in a list of `list_type`, or the API server's error message.
    pub(super) fn from_list_item(
        list_type: TypeRef,
        relationship: ElementRelationship,
        item: &Value,
        capabilities: &CapabilityTracker,
    ) -> Result<Self, String> {
        match (relationship, item) {
            (ElementRelationship::Atomic, _) => Err("invalid indexing of non-associative list".into()),
            (ElementRelationship::Set, Value::Map(_)) => {
                Err("associative list without keys has an element that's a map type".into())
            }
            (ElementRelationship::Set, Value::List(_)) => {
                Err("not supported: associative list with lists as elements".into())
            }
            (ElementRelationship::Set, Value::Null) => {
                Err("associative list without keys has an element that's an explicit null".into())
            }
            (ElementRelationship::Set, _) => Ok(PathElement::Value(item.clone())),
            (_, Value::Null) => Err("associative list with keys may not have a null element".into()),
            (ElementRelationship::StructKey(name), Value::Map(map)) => {
                Ok(PathElement::Key(vec![(name.into(), map.get(name).cloned().unwrap_or_else(|| "".into()))]))
            }
            (ElementRelationship::Keys(names), Value::Map(_)) => {
                Self::from_keyed_list_item(list_type, names, item, capabilities)
            }
            _ => Err("associative list with keys may not have non-map elements".into()),
        }
    }

    /// Parses a key of `fieldsV1`, such as `f:spec` or `k:{"name":"a"}`.
    pub(super) fn from_fields_v1_key(key: &str) -> Option<Self> {
        match key.split_once(':')? {
            ("f", name) => Some(Self::FieldName(name.into())),
            ("v", json) => serde_json::from_str(json).ok().map(Self::Value),
            ("k", json) => Some(Self::Key(serde_json::from_str::<Value>(json).ok()?.entries().to_vec())),
            _ => None,
        }
    }

    fn from_keyed_list_item(
        list_type: TypeRef,
        key_names: &[Str],
        item: &Value,
        capabilities: &CapabilityTracker,
    ) -> Result<Self, String> {
        const OMITTED_KEY_MESSAGE: &str = "associative list with keys has an element that omits";
        let mut keys = Vec::with_capacity(key_names.len());
        for name in key_names {
            match item.get(name).or_else(|| list_type.get_key_default(name, capabilities)) {
                Some(value) => keys.push((name.clone(), value.clone())),
                None if capabilities.has(Capability::PartialListKeys) => {}
                None => {
                    return Err(format!(
                        "{OMITTED_KEY_MESSAGE} key field {} (and doesn't have default value)",
                        strconv::quote(name)
                    ));
                }
            }
        }
        if keys.is_empty() {
            let quoted_names = key_names.iter().map(|name| strconv::quote(name)).collect::<Vec<_>>().join(" ");
            return Err(format!(
                "{OMITTED_KEY_MESSAGE} all key fields [{quoted_names}] (and doesn't have default values for any key fields)"
            ));
        }
        keys.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(PathElement::Key(keys))
    }
}

impl fmt::Display for PathElement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PathElement::FieldName(name) => write!(f, ".{name}"),
            PathElement::Value(value) => write!(f, "[={}]", format_value(value)),
            PathElement::Key(keys) => write!(f, "[{}]", format_field_list(keys, ",")),
        }
    }
}

fn format_field_list(entries: &[(Str, Value)], separator: &str) -> String {
    entries.iter().map(|(name, value)| format!("{name}={}", format_value(value))).collect::<Vec<_>>().join(separator)
}

fn format_value(value: &Value) -> String {
    match value {
        Value::Null => "null".into(),
        Value::String(text) => strconv::quote(text),
        Value::List(items) => format!("[{}]", items.iter().map(format_value).collect::<Vec<_>>().join(",")),
        Value::Map(map) => format_field_list(map.entries(), ""),
        scalar => go::fmt::format_value(scalar),
    }
}
