//! The patches of a suite: a list is a JSON patch (RFC 6902), and a map is a merge patch (RFC 7386).

use crdmatrix_core::Value;
use crdmatrix_validator::apply_json_patch;

use super::node::{Node, ParseResult};

/// Returns the operations of the JSON patch in `node`.
pub(super) fn parse_operations(node: &Node) -> ParseResult<Vec<Value>> {
    let parse_operation = |item: &Node| {
        item.check_keys(&["op", "path", "value", "from"])?;
        if !item.value.get_str("path").starts_with('/') {
            return Err(item.create_error("needs a `path` that starts with `/`"));
        }
        Ok(item.value.clone())
    };
    node.to_items().iter().map(parse_operation).collect()
}

/// Returns `object` with the patch in `node` applied.
pub(super) fn apply_patch(object: &Value, node: &Node) -> ParseResult<Value> {
    match node.value {
        Value::List(_) => apply_json_patch(object, &parse_operations(node)?)
            .map_err(|message| node.create_error(format!("cannot be applied: {message}"))),
        Value::Map(_) => Ok(apply_merge_patch(object, node.value)),
        _ => Err(node.create_error("must be a merge patch (a map) or a JSON patch (a list)")),
    }
}

fn apply_merge_patch(target: &Value, patch: &Value) -> Value {
    let Some(patch) = patch.as_map() else { return patch.clone() };
    let mut merged = target.as_map().cloned().unwrap_or_default();
    for (key, value) in patch.entries() {
        if value.is_null() {
            merged.remove(key);
        } else {
            merged.insert(key.clone(), apply_merge_patch(target.get_field(key), value));
        }
    }
    Value::Map(merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merge_patch_merges_maps_replaces_lists_and_removes_nulls() {
        let [target, patch, expected] = [
            r#"{"a": {"b": 1, "c": 2}, "d": [1, 2], "e": 3}"#,
            r#"{"a": {"b": null, "f": 4}, "d": [3], "e": {"g": null, "h": 5}}"#,
            r#"{"a": {"c": 2, "f": 4}, "d": [3], "e": {"h": 5}}"#,
        ]
        .map(|json| serde_json::from_str::<Value>(json).unwrap());
        assert_eq!(apply_merge_patch(&target, &patch), expected);
    }
}
