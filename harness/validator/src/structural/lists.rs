//! Validates uniqueness in lists of type `set` and `map`.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::{ListType, Schema};
use crdmatrix_core::{Map, Value};
use foldhash::HashMap;

use super::for_each_child;
use crate::field_error::{ErrorList, ErrorType};

pub(crate) fn validate_list_sets_and_maps(schema: &Schema, value: &Value, path: FieldPath, errors: &mut ErrorList) {
    if !schema.subtree.has_unique_lists {
        return;
    }
    let items = value.items();
    match schema.list_type {
        ListType::Set => report_duplicates(items.iter().cloned(), path, errors),
        ListType::Map => match items.iter().position(|item| !item.is_null() && item.as_map().is_none()) {
            Some(index) => {
                let detail = "must be an object for an array of list-type map";
                errors.invalid(path.index(index), items[index].clone(), detail);
            }
            None => report_duplicates(items.iter().map(|item| extract_map_keys(schema, item)), path, errors),
        },
        _ => {}
    }
    for_each_child(schema, value, path, |schema, value, path| validate_list_sets_and_maps(schema, value, path, errors));
}

fn extract_map_keys(list_schema: &Schema, item: &Value) -> Value {
    list_schema
        .list_map_keys
        .iter()
        .filter_map(|key| Some((key.clone(), item.get(key)?.clone())))
        .collect::<Map>()
        .into()
}

/// Reports only the second occurrence of each duplicate identity.
fn report_duplicates(identities: impl ExactSizeIterator<Item = Value>, path: FieldPath, errors: &mut ErrorList) {
    if identities.len() < 2 {
        return;
    }
    let mut seen = HashMap::<Value, usize>::default();
    for (index, identity) in identities.enumerate() {
        let occurrence_count = seen.entry(identity.clone()).or_default();
        *occurrence_count += 1;
        if *occurrence_count == 2 {
            errors.add_error(ErrorType::Duplicate, path.index(index), identity, "");
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Mode;
    use crate::test_support::assert_result;

    #[test]
    fn rejects_duplicate_items() {
        let set = "{type: array, x-kubernetes-list-type: set, items: {type: integer}}";
        let map = "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b], items: {type: object, \
                   required: [a], properties: {a: {type: integer}, b: {type: integer, default: 0}}}}";
        for (mode, schema, spec, expected) in [
            (Mode::Create, "{type: array, items: {type: integer}}", "[1, 1]", "[1,1]"),
            (Mode::Create, set, "[1, 2]", "[1,2]"),
            (Mode::Create, set, "[1, 2, 1, 1]", "422 spec[2]:Duplicate"),
            (Mode::Create, map, "[{a: 1}, {a: 1, b: 1}]", r#"[{"a":1,"b":0},{"a":1,"b":1}]"#),
            (Mode::Create, map, "[{a: 1}, {a: 1, b: 0}]", "422 spec[1]:Duplicate"),
            // Server-side apply detects the duplicate before validation does.
            (Mode::Apply, set, "[1, 1]", "500"),
            (Mode::Apply, map, "[{a: 1}, {a: 1, b: 0}]", "500"),
        ] {
            assert_result(mode, schema, &[spec], expected);
        }
    }
}
