//! Correlates parts of the new object with the old object, and compares them for ratcheting.

use crdmatrix_core::schema::{ListType, Schema};
use crdmatrix_core::{Str, Value};
use foldhash::HashMap;

/// The items of an old list of type `map`, by key. Items of other list types are not correlated.
pub(crate) struct OldMapList<'a> {
    keys: &'a [Str],
    items: HashMap<Vec<&'a Value>, &'a Value>,
}

impl<'a> OldMapList<'a> {
    pub(crate) fn new(list_schema: &'a Schema, old: Option<&'a Value>) -> Option<Self> {
        let old = old.filter(|_| list_schema.list_type == ListType::Map)?;
        let keys = &list_schema.list_map_keys;
        // Reversed, so that the first item with a duplicate key takes precedence.
        let items = old.items().iter().rev().filter_map(|item| Some((build_item_key(keys, item)?, item))).collect();
        Some(Self { keys, items })
    }

    pub(crate) fn get(&self, item: &'a Value) -> Option<&'a Value> {
        self.items.get(&build_item_key(self.keys, item)?).copied()
    }
}

fn build_item_key<'v>(key_names: &[Str], item: &'v Value) -> Option<Vec<&'v Value>> {
    let is_scalar = |value: &&Value| !matches!(value, Value::Null | Value::List(_) | Value::Map(_));
    key_names.iter().map(|name| item.get(name).filter(is_scalar)).collect()
}

/// Ratcheting's equality: the order of a map list is ignored, and a field without a schema always counts as changed.
pub(crate) fn is_value_unchanged(schema: &Schema, new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Map(new), Value::Map(old)) => {
            new.len() == old.len()
                && new.entries().iter().all(|(name, new)| {
                    schema
                        .get_field_schema(name)
                        .zip(old.get(name))
                        .is_some_and(|(schema, old)| is_value_unchanged(schema, new, old))
                })
        }
        (Value::List(items), Value::List(old_items)) => {
            match OldMapList::new(schema, Some(old)).zip(schema.items.as_ref()) {
                Some((old, schema)) => {
                    items.len() == old_items.len()
                        && items
                            .iter()
                            .all(|item| old.get(item).is_some_and(|old| is_value_unchanged(schema, item, old)))
                }
                None => items == old_items,
            }
        }
        _ => new == old,
    }
}
