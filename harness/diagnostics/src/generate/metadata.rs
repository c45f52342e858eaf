//! Generates metadata for CRDs, resources and embedded resources.

use serde_json::{Map, Value as Json, json};

use super::{SeededRng, strings};

/// The maximum total size of an object's annotations.
const MAX_ANNOTATION_BYTES: usize = 256 << 10;

/// Sets one field of `metadata` to a possibly invalid value.
pub fn mutate_metadata(rng: &mut SeededRng, metadata: &mut Json) {
    let (field, value) = match rng.sample_index(20) {
        0..2 => ("name", json!(strings::generate_name(rng))),
        2 => ("generateName", json!(strings::generate_name(rng))),
        3 => ("namespace", json!(rng.choose_word("default other ∅ Bad a.b"))),
        4..7 => ("labels", generate_string_map(rng)),
        7 if rng.sample_bool(10) => {
            ("annotations", json!({"a": "a".repeat(MAX_ANNOTATION_BYTES - rng.sample_index(2))}))
        }
        7..9 => ("annotations", generate_string_map(rng)),
        9..11 => ("finalizers", json!(rng.generate_vec(0..=3, generate_finalizer))),
        11..14 => ("ownerReferences", json!(rng.generate_vec(0..=3, generate_owner_reference))),
        14..18 => {
            let pair = rng.choose_json(&json!([
                ["generation", [0, 5, -1]],
                ["uid", ["", "u"]],
                ["resourceVersion", ["", "0", "1", "x"]],
                ["selfLink", ["/a"]],
                ["creationTimestamp", [null, "2020-01-01T00:00:00Z", "", "today"]],
                ["clusterName", ["c"]],
                ["extra", [1, null]],
                ["deletionTimestamp", [null, "2020-01-01T00:00:00+01:00"]],
                ["deletionGracePeriodSeconds", [0, 30, 1.5]],
                ["managedFields", [[], [{}], null]],
            ]));
            metadata[pair[0].as_str().unwrap_or_default()] = rng.choose_json(&pair[1]);
            return;
        }
        _ => (
            rng.choose_value(["labels", "annotations", "finalizers", "ownerReferences", "generation", "generateName"]),
            rng.generate_json(),
        ),
    };
    metadata[field] = value;
}

fn generate_string_map(rng: &mut SeededRng) -> Json {
    let generate_entry = |rng: &mut SeededRng| {
        let key = if rng.sample_bool(50) { rng.choose_word("a b example.com/c") } else { strings::generate_name(rng) };
        let value = match rng.sample_index(10) {
            0 => rng.generate_json(),
            1..4 => json!(strings::generate_name(rng)),
            _ => json!(rng.choose_word("v ∅")),
        };
        (key, value)
    };
    rng.generate_vec(0..=2, generate_entry).into_iter().collect()
}

fn generate_finalizer(rng: &mut SeededRng) -> String {
    if rng.sample_bool(30) {
        strings::generate_name(rng)
    } else {
        rng.choose_word("example.com/a orphan foregroundDeletion kubernetes a a.b")
    }
}

fn generate_owner_reference(rng: &mut SeededRng) -> Json {
    let mut owner =
        json!({"apiVersion": "v1", "kind": "Pod", "name": rng.choose_word("a b"), "uid": rng.choose_word("1 2 3 4")});
    match rng.sample_index(10) {
        0..4 => owner[rng.choose_word("controller controller blockOwnerDeletion")] = json!(rng.sample_bool(80)),
        4 => drop(owner.as_object_mut().and_then(|fields| fields.remove(&rng.choose_word("apiVersion kind name uid")))),
        5 => owner["apiVersion"] = json!(rng.choose_word("a/b/c a/ / apps/v1")),
        6 => owner["kind"] = json!("Event"),
        7 => owner[rng.choose_word("extra name controller uid")] = rng.generate_json(),
        _ => {}
    }
    owner
}

/// Generates the `apiVersion`, `kind` and `metadata` of an embedded resource.
pub fn generate_embedded_fields(rng: &mut SeededRng, mutation_rate: u32) -> Map<String, Json> {
    let mut metadata = json!({"name": "inner"});
    if rng.sample_bool(mutation_rate * 2) {
        mutate_metadata(rng, &mut metadata);
    }
    let mut fields = Map::new();
    for (field, valid_value, edge_cases) in [
        ("apiVersion", json!("v1"), json!(["", "a/b/c", "a/v1", "/", 1, null])),
        ("kind", json!("Pod"), json!(["", "a b", "1a", "pod", true, null])),
        ("metadata", metadata, json!([{}, null, "a", []])),
    ] {
        if !rng.sample_bool(mutation_rate / 2) {
            fields.insert(field.into(), valid_value);
        } else if rng.sample_bool(70) {
            fields.insert(field.into(), rng.choose_json(&edge_cases));
        }
    }
    fields
}
