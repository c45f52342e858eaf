//! In-place edits of a decoded object, for defaults and for dropping fields.

use crdmatrix_core::{Map, Value};

pub(crate) use crate::edit::is_zero;

/// Edits the fields of a map. Each method does nothing if `self` is not a map.
pub(crate) trait ValueEdit {
    /// Returns the field `key`, unless it is absent or null.
    fn get_field_mut(&mut self, key: &str) -> Option<&mut Value>;

    /// Returns the field at the end of `keys`, unless one on the way is absent or null.
    fn get_nested_mut(&mut self, keys: &[&str]) -> Option<&mut Value>;

    /// Returns the items of the list in the field `key`.
    fn get_items_mut(&mut self, key: &str) -> &mut [Value];

    /// Calls `edit` on each value of the map in the field `key`.
    fn edit_map_values(&mut self, key: &str, edit: impl Fn(&mut Value));

    /// Calls `edit` on the struct or map in the field `key`, which is created if absent or null.
    fn edit_or_insert(&mut self, key: &str, edit: impl FnOnce(&mut Value));

    fn set_field(&mut self, key: &str, value: impl Into<Value>);

    /// Sets a pointer field if it is nil.
    fn set_if_absent(&mut self, key: &str, value: impl Into<Value>);

    /// Sets a field that is not a pointer if it has Go's zero value, or is an empty list or map.
    fn set_if_zero(&mut self, key: &str, value: impl Into<Value>);

    fn remove_field(&mut self, key: &str) -> Option<Value>;

    /// Sets the field `key` to that of `source`, or removes it if `source` has none.
    fn copy_field(&mut self, key: &str, source: &Value) {
        match source.get(key) {
            Some(value) => self.set_field(key, value.clone()),
            None => _ = self.remove_field(key),
        }
    }
}

impl ValueEdit for Value {
    fn get_field_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.as_map_mut()?.get_mut(key).filter(|value| !value.is_null())
    }

    fn get_nested_mut(&mut self, keys: &[&str]) -> Option<&mut Value> {
        keys.iter().try_fold(self, |value, key| value.get_field_mut(key))
    }

    fn get_items_mut(&mut self, key: &str) -> &mut [Value] {
        match self.get_field_mut(key) {
            Some(Value::List(items)) => items.make_mut(),
            _ => &mut [],
        }
    }

    fn edit_map_values(&mut self, key: &str, edit: impl Fn(&mut Value)) {
        let Some(map) = self.get_field_mut(key) else { return };
        for (name, _) in map.clone().entries() {
            map.get_field_mut(name).into_iter().for_each(&edit);
        }
    }

    fn edit_or_insert(&mut self, key: &str, edit: impl FnOnce(&mut Value)) {
        self.set_if_absent(key, Map::new());
        if let Some(value) = self.get_field_mut(key) {
            edit(value);
        }
    }

    fn set_field(&mut self, key: &str, value: impl Into<Value>) {
        crate::edit::set_field(self, key, value);
    }

    fn set_if_absent(&mut self, key: &str, value: impl Into<Value>) {
        if self.get_field(key).is_null() {
            self.set_field(key, value);
        }
    }

    fn set_if_zero(&mut self, key: &str, value: impl Into<Value>) {
        if is_zero(self.get_field(key)) {
            self.set_field(key, value);
        }
    }

    fn remove_field(&mut self, key: &str) -> Option<Value> {
        self.as_map_mut()?.remove(key)
    }
}
