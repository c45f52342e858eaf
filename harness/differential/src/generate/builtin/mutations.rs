//! Edits one field of a built-in object.

use crdmatrix_validator::go_type::GoType;
use serde_json::{Value as Json, json};

use super::values::{FieldType, generate_entry, generate_value};
use crate::generate::SeededRng;

/// One more than the common limits on the length of a list or map.
const OVERSIZED_LENGTHS: [usize; 8] = [3, 5, 9, 21, 33, 65, 101, 257];

/// A field, item or map entry that an object has, or an absent field of one of its structs.
struct Site {
    /// The JSON pointer of the containing value.
    parent_pointer: String,
    key: String,
    field_type: FieldType,
    is_present: bool,
}

/// Adds a field, item or map entry with typical values to `object`.
pub fn extend_object(rng: &mut SeededRng, object: &mut Json, root_type: &FieldType) {
    // A struct or list has more rules than a scalar, and each extension makes further fields reachable.
    let accepts_scalar = rng.sample_bool(35);
    let is_candidate = |site: &Site| {
        let go_type = site.field_type.go_type;
        go_type.get_element_type().is_some() || !site.is_present && (accepts_scalar || !go_type.fields().is_empty())
    };
    let Some(site) = choose_site(rng, object, root_type, is_candidate) else { return };
    edit_site(object, &site, |value| Some(add_element(rng, value, &site.field_type, 0)));
}

/// Adds, removes or replaces a value of `object`. About `boundary_rate` percent of new scalars are near a limit.
pub fn mutate_object(rng: &mut SeededRng, object: &mut Json, root_type: &FieldType, boundary_rate: u32) {
    let is_present = rng.sample_bool(60);
    let Some(site) = choose_site(rng, object, root_type, |site| site.is_present == is_present) else { return };
    let field_type = &site.field_type;
    edit_site(object, &site, |value| match (rng.sample_index(100), value) {
        (0, _) if rng.sample_bool(40) => Some(rng.generate_json()),
        (0..10, _) => Some(create_zero_value(field_type.go_type)),
        (_, Json::Null) => Some(generate_value(rng, field_type, boundary_rate)),
        (10..28, _) => None,
        (28..42, Json::Array(mut items)) if !items.is_empty() => {
            items.push(rng.choose_ref(&items)?.clone());
            Some(Json::Array(items))
        }
        (42..54, value) if field_type.go_type.get_element_type().is_some() => {
            Some(repeat_first_element(value, rng.choose_value(OVERSIZED_LENGTHS)))
        }
        (54..85, value) => Some(add_element(rng, value, field_type, boundary_rate)),
        _ => Some(generate_value(rng, field_type, boundary_rate)),
    });
}

fn choose_site(
    rng: &mut SeededRng,
    object: &Json,
    root_type: &FieldType,
    is_candidate: impl Fn(&Site) -> bool,
) -> Option<Site> {
    let mut sites = Vec::new();
    collect_sites(object, "", root_type, &mut sites);
    // A pod spec has most of a workload's fields, and the metadata has most of a small kind's.
    let (accepts_pod_spec, accepts_metadata) = (rng.sample_bool(30), rng.sample_bool(35));
    sites.retain(|site| {
        let is_identity = matches!((&*site.parent_pointer, &*site.key), ("", "metadata") | ("/metadata", "name"));
        is_candidate(site)
            && !is_identity
            && (accepts_pod_spec || !site.parent_pointer.contains("/template/spec"))
            && (accepts_metadata || !site.parent_pointer.starts_with("/metadata"))
    });
    (!sites.is_empty()).then(|| sites.swap_remove(rng.sample_index(sites.len())))
}

fn collect_sites(value: &Json, pointer: &str, value_type: &FieldType, sites: &mut Vec<Site>) {
    let mut children: Vec<(String, FieldType, Option<&Json>)> = Vec::new();
    match (value_type.go_type, value) {
        (GoType::Struct(_), Json::Object(fields)) => {
            for field in value_type.list_fields() {
                children.push((field.name.to_owned(), value_type.to_field(field), fields.get(field.name)));
            }
        }
        (GoType::List(..), Json::Array(items)) => {
            for (index, item) in items.iter().enumerate().take(4) {
                children.push((index.to_string(), value_type.to_element(""), Some(item)));
            }
        }
        (GoType::Map(_) | GoType::AtomicMap(_), Json::Object(entries)) => {
            for (key, entry) in entries.iter().take(4) {
                children.push((key.clone(), value_type.to_element(key), Some(entry)));
            }
        }
        _ => {}
    }
    for (key, field_type, child) in children {
        if let Some(child) = child {
            let child_pointer = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
            collect_sites(child, &child_pointer, &field_type, sites);
        }
        sites.push(Site { parent_pointer: pointer.to_owned(), key, field_type, is_present: child.is_some() });
    }
}

/// Replaces the value at `site`, which is null if absent, with the result of `edit`. `None` removes it.
fn edit_site(object: &mut Json, site: &Site, edit: impl FnOnce(Json) -> Option<Json>) {
    match (object.pointer_mut(&site.parent_pointer), site.key.parse()) {
        (Some(Json::Object(fields)), _) => {
            let edited = edit(fields.remove(&site.key).unwrap_or_default());
            fields.extend(edited.map(|value| (site.key.clone(), value)));
        }
        (Some(Json::Array(items)), Ok(index)) => {
            if let Some(edited) = edit(items.remove(index)) {
                items.insert(index, edited);
            }
        }
        _ => {}
    }
}

/// Adds an element to `value` if it is a list or map. Otherwise, returns a new value.
fn add_element(rng: &mut SeededRng, mut value: Json, field_type: &FieldType, boundary_rate: u32) -> Json {
    match (field_type.go_type, &mut value) {
        (GoType::List(..), Json::Array(items)) => {
            items.push(generate_value(rng, &field_type.to_element(""), boundary_rate));
        }
        (GoType::Map(_) | GoType::AtomicMap(_), Json::Object(entries)) => {
            entries.extend([generate_entry(rng, field_type, boundary_rate)]);
        }
        _ => return generate_value(rng, field_type, boundary_rate),
    }
    value
}

fn create_zero_value(go_type: &GoType) -> Json {
    match go_type {
        GoType::String | GoType::Bytes => json!(""),
        GoType::Bool => json!(false),
        GoType::Int32 | GoType::Int64 | GoType::Quantity | GoType::IntOrString => json!(0),
        GoType::List(..) => json!([]),
        GoType::Struct(_) | GoType::Map(_) | GoType::AtomicMap(_) => json!({}),
        _ => Json::Null,
    }
}

/// Returns a list or map of `length` copies of the first element of `collection`, with distinct names.
fn repeat_first_element(collection: Json, length: usize) -> Json {
    let create_copy = |element: &Json, number: usize| {
        let mut copy = element.clone();
        let identity = if copy["name"].is_string() { &mut copy["name"] } else { &mut copy };
        match identity {
            Json::String(text) => text.push_str(&number.to_string()),
            Json::Number(_) => *identity = json!(number),
            _ => {}
        }
        copy
    };
    // Nested repetitions would exceed the size limit of a request.
    if collection.to_string().len() > 1000 {
        return collection;
    }
    if let Some(item) = collection.get(0) {
        return (1..=length).map(|number| create_copy(item, number)).collect();
    }
    match collection.as_object().and_then(|entries| entries.iter().next()) {
        Some((key, entry)) => (1..=length).map(|number| (format!("{key}{number}"), entry.clone())).collect(),
        None => collection,
    }
}
