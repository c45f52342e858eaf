//! Finds the containers of a pod spec, and the values that a path pattern selects.

use crdmatrix_core::Value;
use crdmatrix_core::bytes::split_at_byte;

use crate::builtin::{Cursor, ValueEdit};

pub(super) const CONTAINER_LISTS: [&str; 3] = ["initContainers", "containers", "ephemeralContainers"];

/// `VisitContainersWithPath`.
pub(super) fn list_containers(spec: Cursor) -> impl Iterator<Item = Cursor> {
    CONTAINER_LISTS.into_iter().flat_map(move |list| spec.child(list).items())
}

/// Like [`list_containers`], without paths.
pub(super) fn list_container_values(spec: &Value) -> impl Iterator<Item = &Value> {
    CONTAINER_LISTS.into_iter().flat_map(|list| spec.get_field(list).items())
}

pub(super) fn edit_containers(spec: &mut Value, mut edit: impl FnMut(&mut Value)) {
    for list in CONTAINER_LISTS {
        spec.get_items_mut(list).iter_mut().for_each(&mut edit);
    }
}

/// Calls `edit` on each value that exists at `pattern`: field names separated by dots, with `|` between alternatives.
/// A list stands for each of its items.
pub(super) fn edit_each(value: &mut Value, pattern: &str, edit: &mut dyn FnMut(&mut Value)) {
    if let Value::List(items) = value {
        return items.make_mut().iter_mut().for_each(|item| edit_each(item, pattern, edit));
    }
    if pattern.is_empty() {
        return edit(value);
    }
    let (mut alternatives, rest) = split_at_byte(pattern, b'.').unwrap_or((pattern, ""));
    while !alternatives.is_empty() {
        let name;
        (name, alternatives) = split_at_byte(alternatives, b'|').unwrap_or((alternatives, ""));
        if let Some(field) = value.get_field_mut(name) {
            edit_each(field, rest, edit);
        }
    }
}

pub(super) fn is_sidecar(init_container: &Value) -> bool {
    init_container.get_str("restartPolicy") == "Always"
}

pub(super) fn get_os_name(spec: &Value) -> &str {
    spec.get_field("os").get_str("name")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edit_each_follows_lists_and_alternatives() {
        let parse = |text| serde_json::from_str::<Value>(text).unwrap();
        let mut value = parse(r#"{"a": [{"b": {}}, {"c": {}}, {"d": {}}]}"#);
        edit_each(&mut value, "a.b|c", &mut |field| field.set_field("edited", true));
        assert_eq!(value, parse(r#"{"a": [{"b": {"edited": true}}, {"c": {"edited": true}}, {"d": {}}]}"#));
    }
}
