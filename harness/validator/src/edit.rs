//! Copy-on-write edits of a value. Throughout, `None` means "unchanged".

use crdmatrix_core::{List, Map, Str, Value};

/// The edit to apply to one field.
pub(crate) enum Edit {
    Keep,
    Replace(Value),
    Remove,
}

impl From<Option<Value>> for Edit {
    fn from(replacement: Option<Value>) -> Self {
        replacement.map_or(Edit::Keep, Edit::Replace)
    }
}

pub(crate) fn map_fields<'v>(map: &'v Map, mut edit: impl FnMut(&'v Str, &'v Value) -> Edit) -> Option<Map> {
    let entries = map.entries();
    let mut edited: Option<ecow::EcoVec<_>> = None;
    for (index, (key, value)) in entries.iter().enumerate() {
        match (edit(key, value), &mut edited) {
            (Edit::Keep, None) => {}
            (Edit::Keep, Some(edited)) => edited.push((key.clone(), value.clone())),
            (change, edited) => {
                let edited = edited.get_or_insert_with(|| {
                    let mut prefix = ecow::EcoVec::with_capacity(entries.len());
                    prefix.extend_from_slice(&entries[..index]);
                    prefix
                });
                if let Edit::Replace(value) = change {
                    edited.push((key.clone(), value));
                }
            }
        }
    }
    edited.map(Map::from_entries)
}

pub(crate) fn map_items<'v>(list: &'v List, mut edit: impl FnMut(usize, &'v Value) -> Option<Value>) -> Option<Value> {
    let mut edited: Option<List> = None;
    for (index, item) in list.iter().enumerate() {
        if let Some(item) = edit(index, item) {
            edited.get_or_insert_with(|| list.clone()).make_mut()[index] = item;
        }
    }
    edited.map(Value::List)
}

/// Replaces `value` if `edit` returns a replacement. Returns true if it did.
pub(crate) fn update_value(value: &mut Value, edit: impl FnOnce(&Value) -> Option<Value>) -> bool {
    edit(value).map(|edited| *value = edited).is_some()
}

/// Calls `modify` on the map in the field `key`, which is created if absent.
pub(crate) fn update_map_field(object: &mut Value, key: &str, modify: impl FnOnce(&mut Map)) {
    if let Some(Value::Map(map)) = object.as_map_mut().and_then(|fields| fields.get_mut(key)) {
        return modify(map);
    }
    let mut map = Map::new();
    modify(&mut map);
    set_field(object, key, map);
}

pub(crate) fn set_field(object: &mut Value, key: &str, value: impl Into<Value>) {
    if let Some(map) = object.as_map_mut() {
        map.insert(key, value);
    }
}

pub(crate) fn remove_field(object: &mut Value, key: &str) {
    if let Some(map) = object.as_map_mut() {
        map.remove(key);
    }
}

/// Returns true for null, `false`, 0, and an empty string, list or map.
pub(crate) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(value) => !value,
        Value::Int(value) => *value == 0,
        Value::Float(value) => *value == 0.0,
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.is_empty(),
    }
}
