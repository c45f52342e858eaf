//! Mutations that leave a schema nearly structural.

use serde_json::{Value as Json, json};

use super::schema::{
    self, EMBEDDED_RESOURCE, INT_OR_STRING, LIST_MAP_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE_UNKNOWN_FIELDS, VALIDATIONS,
};
use super::{SeededRng, rules, strings, values};

/// Mutates one keyword in `root` or in one of its subschemas.
pub fn mutate_schema(rng: &mut SeededRng, root: &mut Json) {
    if rng.sample_bool(12) {
        mutate_keyword(rng, root);
    } else {
        schema::mutate_random_node(rng, root, mutate_keyword);
    }
}

fn mutate_keyword(rng: &mut SeededRng, node: &mut Json) {
    let Some(existing_keywords) = node.as_object().map(|keywords| keywords.keys().cloned().collect::<Vec<_>>()) else {
        return;
    };
    let (keyword, value) = match rng.sample_index(20) {
        0..3 => return drop(rng.choose_ref(&existing_keywords).map(|keyword| schema::remove_key(node, keyword))),
        3..6 => ("default".into(), values::generate_instance(rng, node, 30)),
        6..8 => (VALIDATIONS.into(), json!(rng.generate_vec(1..=2, |rng| rules::generate_edge_case_rule(rng, node)))),
        8 => ("pattern".into(), json!(strings::generate_edge_case_pattern(rng))),
        9 => ("format".into(), json!(rng.choose_word(strings::EDGE_CASE_FORMATS))),
        10 => (rng.choose_word("allOf anyOf oneOf"), json!(rng.generate_vec(0..=2, generate_subschema))),
        11 => (rng.choose_word("not items additionalProperties additionalItems"), generate_subschema(rng)),
        12 => {
            let name = rng.choose_word("metadata metadata kind apiVersion id status");
            let Some(properties) = node["properties"].as_object_mut() else { return };
            return drop(properties.insert(name, generate_reserved_property(rng)));
        }
        14..16 => {
            // The extensions have the most validation rules, and uniform sampling rarely selects them.
            *node = schema::strip_examples(&if rng.sample_bool(70) {
                schema::generate_list(rng, 0)
            } else {
                schema::generate_embedded_resource(rng, 0)
            });
            return schema::mutate_random_node(rng, node, mutate_extension);
        }
        13 => (rng.choose_ref(&existing_keywords).cloned().unwrap_or_default(), rng.generate_json()),
        _ => generate_keyword(rng),
    };
    node[keyword] = value;
}

fn mutate_extension(rng: &mut SeededRng, node: &mut Json) {
    let mutation = rng.choose_json(&json!([["nullable", true], ["type", "object"], ["type", "array"], ["type", "string"], ["default", "a"],
        ["items", [{"type": "string"}]], [LIST_MAP_KEYS, ["id", "id"]], [LIST_MAP_KEYS, ["other"]], [LIST_TYPE, "set"], [LIST_TYPE, "map"],
        [MAP_TYPE, "granular"], [EMBEDDED_RESOURCE, true], ["additionalProperties", {"type": "string", "default": "a"}], ["required", []],
        [VALIDATIONS, []], [VALIDATIONS, [{"rule": "true"}]]]));
    node[mutation[0].as_str().unwrap_or_default()] = mutation[1].clone();
}

fn generate_subschema(rng: &mut SeededRng) -> Json {
    let (keyword, value) = generate_keyword(rng);
    let inner = if rng.sample_bool(25) { schema::generate_node(rng, 1) } else { json!({keyword: value}) };
    let name = rng.choose_word("a b spec metadata");
    rng.choose_json(&json!([inner, inner, {"properties": {name: inner}}, {"items": inner}]))
}

fn generate_reserved_property(rng: &mut SeededRng) -> Json {
    let (name, inner) = (rng.choose_word("name generateName labels namespace"), schema::generate_node(rng, 1));
    rng.choose_json(&json!([inner, {"type": "object", "properties": {name: inner}}, {"type": "object", "description": "d"},
        {"type": "string", "default": "a/b/c"}, {"type": "object", "default": {"name": "A/"}}, {"type": "object", "nullable": true}]))
}

/// Returns a random keyword and a value of the JSON type that the keyword requires.
fn generate_keyword(rng: &mut SeededRng) -> (String, Json) {
    let flags = format!(
        "nullable uniqueItems exclusiveMinimum exclusiveMaximum {PRESERVE_UNKNOWN_FIELDS} {EMBEDDED_RESOURCE} {INT_OR_STRING}"
    );
    let (keywords, values) = match rng.sample_index(16) {
        0..2 => ("type", json!(["object", "array", "string", "integer", "number", "boolean", "null", "", "int"])),
        2..6 => (&*flags, json!([true, true, false])),
        6..8 => (LIST_TYPE, json!(["atomic", "set", "map", "bag", ""])),
        8 => (LIST_MAP_KEYS, json!([[], ["id"], ["a"], ["id", "id"], ["a", "b"], ["missing"]])),
        9 => (MAP_TYPE, json!(["atomic", "granular", "other"])),
        10 => (
            "minLength maxLength minItems maxItems minProperties maxProperties",
            json!([-1, 0, 1, 3_000_000, i64::MAX]),
        ),
        11 => ("minimum maximum multipleOf", json!([-1, 0, 0.5, 1e19, 3e9])),
        12 => ("$ref $schema id title description", json!(["", "a", "#/definitions/a"])),
        13 => (
            "properties patternProperties definitions dependencies",
            json!([{}, {"a": {}}, {"a": {"type": "string"}}, {"a": ["b"]}]),
        ),
        14 => ("items additionalProperties additionalItems", json!([true, false, {}, [], [{"type": "string"}]])),
        _ => {
            let entry = rng.choose_json(&json!([["enum", []], ["enum", [null]], ["enum", [1, "a", {}]], ["required", ["missing", "a"]],
                ["required", []], ["example", {"a": 1}], ["externalDocs", {"url": "u"}], ["default", null], ["const", 1]]));
            return (entry[0].as_str().unwrap_or_default().to_owned(), entry[1].clone());
        }
    };
    (rng.choose_word(keywords), rng.choose_json(&values))
}
