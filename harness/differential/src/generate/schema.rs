//! Generates structural schemas. Each scalar schema has a valid `example`, which [`strip_examples`] removes.

use crdmatrix_diagnostics::keywords::JUNCTORS;
pub use crdmatrix_diagnostics::keywords::{
    EMBEDDED_RESOURCE, INT_OR_STRING, LIST_MAP_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE_UNKNOWN_FIELDS, VALIDATIONS,
};
use serde_json::{Value as Json, json};

use super::{SeededRng, rules, strings, values};

const PROPERTY_NAMES: &str = "a a b b c c d e name kind metadata status namespace x-y a.b if";

/// Generates the root schema of a resource.
pub fn generate_root(rng: &mut SeededRng, depth: usize) -> Json {
    let mut root = json!({"type": "object", "properties": {"spec": generate_object(rng, depth)}});
    if rng.sample_bool(30) {
        root["properties"]["status"] = generate_node(rng, 1);
    }
    if rng.sample_bool(15) {
        root["properties"]["metadata"] = rng.choose_json(&json!([
            {"type": "object"},
            {"type": "object", "properties": {"name": {"type": "string", "maxLength": 3}}},
            {"type": "object", "properties": {"generateName": {"type": "string", "pattern": "^a"}}},
        ]));
        root["properties"][rng.choose_word("kind apiVersion")] = json!({"type": "string"});
    }
    for (percent, keyword, value) in [(8, PRESERVE_UNKNOWN_FIELDS, json!(true)), (15, "required", json!(["spec"]))] {
        if rng.sample_bool(percent) {
            root[keyword] = value;
        }
    }
    if rng.sample_bool(10) {
        root[VALIDATIONS] = json!([{"rule": rng.choose_word("has(self.spec) self.metadata.name.size()<3 self.kind=='Thing' self==oldSelf")}]);
    }
    root
}

/// Generates a schema with at most `depth` nested levels.
pub fn generate_node(rng: &mut SeededRng, depth: usize) -> Json {
    let mut schema = match rng.sample_index(if depth == 0 { 10 } else { 21 }) {
        0..9 => generate_scalar(rng),
        9 => rng.choose_json(&json!([{PRESERVE_UNKNOWN_FIELDS: true}, {"type": "object"}, {"type": "object", PRESERVE_UNKNOWN_FIELDS: true}])),
        10..13 => generate_object(rng, depth - 1),
        13..15 => generate_map(rng, depth - 1),
        15..20 => generate_list(rng, depth - 1),
        _ => generate_embedded_resource(rng, depth - 1),
    };
    if rng.sample_bool(12) {
        schema["nullable"] = json!(true);
    }
    if rng.sample_bool(12) && schema["type"].is_string() {
        schema[VALIDATIONS] = json!(rng.generate_vec(1..=2, |rng| rules::generate_rule(rng, &schema)));
    }
    // An example may violate rules and junctors, and an invalid default wastes the whole case.
    if rng.sample_bool(18)
        && (!has_any_keyword(&schema, &[VALIDATIONS, "allOf", "anyOf", "oneOf", "not"]) || rng.sample_bool(5))
    {
        schema["default"] = values::generate_instance(rng, &schema, 0);
    }
    schema
}

fn has_any_keyword(schema: &Json, keywords: &[&str]) -> bool {
    let mut entries = schema.as_object().into_iter().flatten();
    entries.any(|(key, value)| keywords.contains(&key.as_str()) || has_any_keyword(value, keywords))
}

pub fn generate_scalar(rng: &mut SeededRng) -> Json {
    let mut schema = match rng.sample_index(10) {
        0..4 => generate_string(rng),
        4..6 => generate_number(rng, "integer"),
        6..8 => generate_number(rng, "number"),
        8 => json!({"type": "boolean", "example": rng.sample_bool(50)}),
        _ => generate_int_or_string(rng),
    };
    if rng.sample_bool(12) {
        let other =
            if rng.sample_bool(80) { values::generate_instance(rng, &schema, 100) } else { rng.generate_json() };
        schema["enum"] = json!([schema["example"], other]);
    }
    if rng.sample_bool(8) && schema["anyOf"].is_null() {
        add_junctor(rng, &mut schema);
    }
    schema
}

fn generate_string(rng: &mut SeededRng) -> Json {
    let mut schema = json!({"type": "string", "example": strings::generate_text(rng)});
    match rng.sample_index(10) {
        0..2 => (schema["format"], schema["example"]) = to_json_pair(strings::choose_format(rng)),
        2..4 => (schema["pattern"], schema["example"]) = to_json_pair(strings::choose_simple_pattern(rng)),
        4 if rng.sample_bool(30) => schema["format"] = json!(rng.choose_word("colour int32 binary")),
        _ => {}
    }
    let length = schema["example"].as_str().map_or(0, |text| text.chars().count());
    add_size_bounds(rng, &mut schema, "Length", length);
    schema
}

fn to_json_pair((first, second): (impl Into<Json>, impl Into<Json>)) -> (Json, Json) {
    (first.into(), second.into())
}

fn add_size_bounds(rng: &mut SeededRng, schema: &mut Json, suffix: &str, size: usize) {
    if rng.sample_bool(20) {
        schema[format!("min{suffix}")] = json!(size.saturating_sub(rng.sample_index(2)));
    }
    if rng.sample_bool(40) {
        schema[format!("max{suffix}")] = json!(size + rng.sample_index(3));
    }
}

fn generate_number(rng: &mut SeededRng, type_name: &str) -> Json {
    let integral = rng.choose_value([0.0, 6.0, -6.0, 12.0, 3e6, 2_147_483_646.0]);
    let example = if type_name == "number" && rng.sample_bool(40) { integral + 1.5 } else { integral };
    let mut schema = json!({"type": type_name, "example": example});
    for (bound, exclusive, sign) in [("minimum", "exclusiveMinimum", -1.0), ("maximum", "exclusiveMaximum", 1.0)] {
        if rng.sample_bool(35) {
            let gap: f64 = rng.choose_value([0.0, 0.5, 1.0, 2.5, 1e10]);
            schema[bound] = json!(example + sign * gap);
            if gap >= 1.0 && rng.sample_bool(40) {
                schema[exclusive] = json!(true);
            }
        }
    }
    if rng.sample_bool(15) {
        schema["multipleOf"] = if example == integral {
            json!(rng.choose_value([1, 2, 3]))
        } else {
            json!(rng.choose_value([0.5, 0.1, 1.5]))
        };
    }
    if rng.sample_bool(25) {
        schema["format"] = json!(rng.choose_word("int32 int64 float double date"));
    }
    schema
}

fn generate_int_or_string(rng: &mut SeededRng) -> Json {
    let alternatives = json!([{"type": "integer"}, {"type": "string"}]);
    let mut schema = rng.choose_json(
        &json!([{}, {"anyOf": alternatives}, {"allOf": [{"anyOf": alternatives}]}, {"pattern": "^[0-9]+%$"},
        {"maxLength": 3, "minimum": 1}, {"format": "int32"}]),
    );
    schema[INT_OR_STRING] = json!(true);
    schema["example"] = rng.choose_json(&json!([5, "5%"]));
    schema
}

pub fn generate_object(rng: &mut SeededRng, depth: usize) -> Json {
    let properties: serde_json::Map<_, _> = rng
        .generate_vec(1..=4, |rng| (rng.choose_word(PROPERTY_NAMES), generate_node(rng, depth)))
        .into_iter()
        .collect();
    let required: Vec<_> = properties.keys().filter(|_| rng.sample_bool(20)).cloned().collect();
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    match rng.sample_index(20) {
        0..2 => schema[PRESERVE_UNKNOWN_FIELDS] = json!(true),
        2..4 => schema[MAP_TYPE] = json!(rng.choose_word("atomic atomic granular")),
        4..7 => add_junctor(rng, &mut schema),
        7 => schema["maxProperties"] = json!(properties.len()),
        8 => schema["additionalProperties"] = json!(true),
        _ => {}
    }
    schema
}

fn generate_map(rng: &mut SeededRng, depth: usize) -> Json {
    let values = if rng.sample_bool(10) { json!(rng.sample_bool(80)) } else { generate_node(rng, depth) };
    let size = if values == false { 0 } else { 2 };
    let mut schema = json!({"type": "object", "additionalProperties": values});
    add_size_bounds(rng, &mut schema, "Properties", size);
    if rng.sample_bool(20) {
        schema[MAP_TYPE] = json!(rng.choose_word("atomic granular"));
    }
    schema
}

pub fn generate_list(rng: &mut SeededRng, depth: usize) -> Json {
    let mut schema = match rng.sample_index(10) {
        0..3 => json!({"items": generate_node(rng, depth)}),
        3 => json!({"items": generate_node(rng, depth), LIST_TYPE: "atomic"}),
        4..6 => json!({"items": generate_scalar(rng), LIST_TYPE: "set"}),
        6 => {
            let mut items = generate_object(rng, 0);
            items[MAP_TYPE] = json!("atomic");
            json!({"items": rng.choose_value([items, json!({"type": "array", "items": {"type": "integer"}})]), LIST_TYPE: "set"})
        }
        _ => generate_map_list(rng, depth),
    };
    schema["type"] = json!("array");
    add_size_bounds(rng, &mut schema, "Items", 1);
    if rng.sample_bool(80) {
        schema["maxItems"] = json!(rng.sample_range(2..=4));
    }
    schema
}

fn generate_map_list(rng: &mut SeededRng, depth: usize) -> Json {
    let mut items = generate_object(rng, depth);
    let keys = &["id", "port"][..rng.choose_value([1, 1, 2])];
    let mut required = items["required"].as_array().cloned().unwrap_or_default();
    for &key in keys {
        let mut schema =
            if rng.sample_bool(25) { generate_scalar(rng) } else { json!({"type": rng.choose_word("string integer")}) };
        if rng.sample_bool(25) {
            schema["default"] = values::generate_instance(rng, &schema, 0);
        } else {
            required.push(json!(key));
        }
        items["properties"][key] = schema;
    }
    items["required"] = json!(required);
    remove_key(&mut items, "maxProperties");
    json!({"items": items, LIST_TYPE: "map", LIST_MAP_KEYS: keys})
}

pub fn generate_embedded_resource(rng: &mut SeededRng, depth: usize) -> Json {
    let mut schema = json!({"type": "object", EMBEDDED_RESOURCE: true});
    if rng.sample_bool(50) {
        schema["properties"] = json!({"spec": generate_node(rng, depth)});
        if rng.sample_bool(40) {
            let labels = json!({"type": "object", "additionalProperties": {"type": "string"}});
            schema["properties"]["metadata"] = rng.choose_json(&json!([{"type": "object"},
                {"type": "object", "properties": {"name": {"type": "string", "default": "n"}, "labels": labels}}]));
            schema["properties"]["kind"] = json!({"type": "string", "default": "Pod"});
        }
    }
    if schema["properties"].is_null() || rng.sample_bool(30) {
        schema[PRESERVE_UNKNOWN_FIELDS] = json!(true);
    }
    schema
}

fn add_junctor(rng: &mut SeededRng, schema: &mut Json) {
    let junctor = rng.choose_value(JUNCTORS);
    let branches = rng.generate_vec(1..=3, |rng| generate_value_validation(rng, schema, 2));
    schema[junctor] = if junctor == "not" { branches[0].clone() } else { json!(branches) };
}

/// Generates a junctor branch, with only value validations on the fields that `schema` declares.
fn generate_value_validation(rng: &mut SeededRng, schema: &Json, depth: usize) -> Json {
    if depth > 0 && rng.sample_bool(15) {
        let inner = generate_value_validation(rng, schema, depth - 1);
        return rng
            .choose_json(&json!([{"not": inner}, {"anyOf": [inner]}, {"allOf": [inner, {}]}, {"oneOf": [inner, {}]}]));
    }
    let properties: Vec<_> = schema["properties"].as_object().into_iter().flatten().collect();
    match rng.choose_ref(&properties) {
        Some((name, _)) if rng.sample_bool(60) => json!({"required": [name]}),
        Some(&(name, property)) => json!({"properties": {name: generate_value_validation(rng, property, depth)}}),
        None if schema["items"].is_object() && rng.sample_bool(50) => {
            json!({"items": generate_value_validation(rng, &schema["items"], depth)})
        }
        None => rng.choose_json(
            &json!([{"minLength": 2}, {"maxLength": 1}, {"pattern": "a"}, {"format": "ipv4"}, {"minimum": 6},
            {"maximum": 0}, {"multipleOf": 4}, {"enum": [schema["example"]]}, {"minItems": 2}, {"maxProperties": 1}]),
        ),
    }
}

pub fn remove_key(object: &mut Json, key: &str) -> Option<Json> {
    object.as_object_mut()?.remove(key)
}

/// Calls `visit` on every subschema of `schema`, including junctor branches, and then on `schema`.
pub fn walk_schema(schema: &mut Json, visit: &mut dyn FnMut(&mut Json)) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Json::Object(properties)) => {
                properties.values_mut().for_each(|property| walk_schema(property, visit))
            }
            ("allOf" | "anyOf" | "oneOf", Json::Array(branches)) => {
                branches.iter_mut().for_each(|branch| walk_schema(branch, visit))
            }
            ("items" | "additionalProperties" | "not", inner) => walk_schema(inner, visit),
            _ => {}
        }
    }
    visit(schema);
}

/// Calls `mutate` on one random schema among those that [`walk_schema`] visits.
pub fn mutate_random_node(rng: &mut SeededRng, schema: &mut Json, mut mutate: impl FnMut(&mut SeededRng, &mut Json)) {
    let mut count = 0;
    walk_schema(schema, &mut |_| count += 1);
    let mut countdown = (0..=rng.sample_index(count)).rev();
    walk_schema(schema, &mut |node| {
        if countdown.next() == Some(0) {
            mutate(rng, node);
        }
    });
}

pub fn strip_examples(schema: &Json) -> Json {
    let mut schema = schema.clone();
    walk_schema(&mut schema, &mut |node| drop(remove_key(node, "example")));
    schema
}

/// Returns `schema` without most of its value validations, so that it accepts values that `schema` rejects.
pub fn relax_schema(rng: &mut SeededRng, schema: &Json) -> Json {
    let keywords = "minimum maximum multipleOf minLength maxLength pattern format enum minItems maxItems minProperties \
        maxProperties allOf anyOf oneOf not";
    let mut schema = schema.clone();
    walk_schema(&mut schema, &mut |node| {
        if rng.sample_bool(90) {
            keywords
                .split(' ')
                .chain([VALIDATIONS, "exclusiveMinimum", "exclusiveMaximum"])
                .for_each(|keyword| drop(remove_key(node, keyword)));
        }
        if rng.sample_bool(25) {
            [LIST_TYPE, LIST_MAP_KEYS, "default"].iter().for_each(|keyword| drop(remove_key(node, keyword)));
        }
        if node["properties"]["id"].is_null() {
            remove_key(node, "required");
        }
    });
    schema
}
