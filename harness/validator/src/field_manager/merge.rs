//! Merges a patch into the live object.

use crdmatrix_core::{CapabilityTracker, List, Map, Value};
use foldhash::{HashMap, HashSet};

use super::path_element::PathElement;
use super::types::{Atom, ElementRelationship, TypeRef};

/// Merges `patch` into `live`. Both must have passed type validation.
pub(super) fn merge_values(
    value_type: TypeRef,
    live: &Value,
    patch: &Value,
    capabilities: &CapabilityTracker,
) -> Value {
    // A null in the patch merges like an empty collection, so it does not remove anything by itself.
    match value_type.resolve_atom(patch) {
        Atom::Map { atomic: false } if !live.entries().is_empty() => {
            let patch_entries = patch.entries().iter().map(|(name, value)| {
                let live_field = live.get(name).zip(value_type.get_field_type(name, capabilities));
                (
                    name.clone(),
                    live_field.map_or_else(
                        || value.clone(),
                        |(live, field_type)| merge_values(field_type, live, value, capabilities),
                    ),
                )
            });
            live.entries().iter().cloned().chain(patch_entries).collect::<Map>().into()
        }
        Atom::List(relationship)
            if !matches!(relationship, ElementRelationship::Atomic) && !live.items().is_empty() =>
        {
            merge_list_items(value_type, relationship, live.items(), patch.items(), capabilities).into()
        }
        _ => patch.clone(),
    }
}

/// Merges associative lists. Items in `patch` keep their order; an item only in `live` stays after its predecessor.
fn merge_list_items(
    list_type: TypeRef,
    relationship: ElementRelationship,
    live: &[Value],
    patch: &[Value],
    capabilities: &CapabilityTracker,
) -> List {
    let pair_with_elements = |list: &[Value]| -> Vec<(PathElement, Value)> {
        let pair_with_element = |item: &Value| {
            Some((PathElement::from_list_item(list_type, relationship, item, capabilities).ok()?, item.clone()))
        };
        list.iter().filter_map(pair_with_element).collect()
    };
    let (live, patch) = (pair_with_elements(live), pair_with_elements(patch));
    let mut live_by_element = HashMap::<_, &Value>::default();
    for (element, item) in &live {
        // If the live list has duplicate keys, none of those items is merged with the patch.
        live_by_element.entry(element).and_modify(|item| *item = &Value::Null).or_insert(item);
    }
    let patch_elements: HashSet<_> = patch.iter().map(|(element, _)| element).collect();
    let mut shared_elements =
        patch.iter().map(|(element, _)| element).filter(|element| live_by_element.contains_key(element)).peekable();
    let (mut live, mut patch) = (live.iter().peekable(), patch.iter());
    let mut merged_elements = HashSet::default();
    let mut merged = List::new();
    loop {
        match live.peek() {
            Some((element, item)) if !patch_elements.contains(element) => {
                merged.push(item.clone());
                live.next();
                continue;
            }
            Some((element, _)) if shared_elements.peek().is_some_and(|next| *next != element) => {
                live.next();
                continue;
            }
            Some((element, _))
                if merged_elements.contains(element)
                    || patch.as_slice().first().is_some_and(|next| next.0 == *element) =>
            {
                live.next();
            }
            Some(_) => {}
            None if patch.len() == 0 => return merged,
            None => {}
        }
        if let Some((element, item)) = patch.next() {
            merged.push(merge_values(
                list_type.get_item_type(),
                live_by_element.get(element).unwrap_or(&&Value::Null),
                item,
                capabilities,
            ));
            shared_elements.next_if_eq(&element);
            merged_elements.insert(element);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Mode;
    use crate::test_support::assert_result;

    #[test]
    fn second_apply_replaces_applied_fields() {
        let fields = "{type: object, properties: {a: {type: integer}, b: {type: integer, default: 9}}}";
        let set = "{type: array, x-kubernetes-list-type: set, items: {type: integer}}";
        let map = "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, \
                   required: [a], properties: {a: {type: integer}, b: {type: integer}}}}";
        for (schema, specs, expected) in [
            (fields, ["{a: 1, b: 2}", "{b: 3}"], r#"{"b":3}"#),
            (fields, ["{a: 1, b: 2}", "{a: 1}"], r#"{"a":1,"b":9}"#),
            (set, ["[1, 2, 3]", "[3, 4, 1]"], "[3,4,1]"),
            (map, ["[{a: 1, b: 1}, {a: 2}]", "[{a: 3}, {a: 1}]"], r#"[{"a":3},{"a":1}]"#),
            ("{type: array, items: {type: integer}}", ["[1, 2]", "[2]"], "[2]"),
        ] {
            assert_result(Mode::Apply, schema, &specs, expected);
        }
    }
}
