//! Converts a catalog's JSON Schema to a structural schema. What has no equivalent is left out, so the result may
//! accept more than the source does.

use crdmatrix_core::{Map, Value};
use foldhash::HashSet;

pub(super) const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const VALIDATIONS: &str = "x-kubernetes-validations";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const EMBEDDED_RESOURCE: &str = "x-kubernetes-embedded-resource";
const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_MAP_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

/// Converts the schema of a whole resource. Returns `None` if `source` does not describe an object.
pub(crate) fn convert_root_schema(source: &Value) -> Option<Value> {
    let has_properties = !source.get_field("properties").entries().is_empty();
    if !has_properties && source.get_str("type") != "object" && !is_set(source, PRESERVE_UNKNOWN) {
        return None;
    }
    let mut root = convert_node(source);
    for keyword in ["default", "nullable", EMBEDDED_RESOURCE, INT_OR_STRING] {
        root.remove(keyword);
    }
    // A root without a type comes from a CRD of v1beta1, which kept unknown fields.
    if root.remove("additionalProperties").is_some() || !has_properties || source.get("type").is_none() {
        root.insert(PRESERVE_UNKNOWN, true);
    }
    root.insert("type", "object");
    if let Some(properties) = remove_mistyped_meta_fields(&mut root)
        && let Some(metadata) = properties.remove("metadata")
    {
        let fields = metadata.get_field("properties").entries().iter();
        let name_fields: Map = fields.filter(|(name, _)| name == "name" || name == "generateName").cloned().collect();
        properties.insert("metadata", Map::from_iter([("type", "object".into()), ("properties", name_fields.into())]));
    }
    Some(root.into())
}

/// Returns the schema that accepts any value.
pub(super) fn create_unconstrained_schema() -> Value {
    Map::from_iter([(PRESERVE_UNKNOWN, true.into())]).into()
}

fn is_set(schema: &Value, keyword: &str) -> bool {
    schema.get_field(keyword).as_bool() == Some(true)
}

fn convert_node(source: &Value) -> Map {
    let mut node = Map::new();
    for (keyword, value) in source.entries() {
        copy_value_validation(keyword, value, &mut node);
    }
    if let Some(default) = source.get("default").filter(|default| !default.is_null()) {
        node.insert("default", default.clone());
    }
    let mut types = list_types(source);
    if is_set(source, "nullable") || types.contains(&"null") {
        node.insert("nullable", true);
    }
    types.retain(|name| *name != "null");
    let should_preserve = is_set(source, PRESERVE_UNKNOWN);
    let has_properties = !source.get_field("properties").entries().is_empty();
    let schema_type = match types[..] {
        _ if source.get_str("format") == "int-or-string" => None,
        [name] if TYPES.contains(&name) => Some(name),
        ["integer", "number"] => Some("number"),
        [] if has_properties && !should_preserve => Some("object"),
        _ => None,
    };
    schema_type.into_iter().for_each(|name| node.insert("type", name));
    if is_set(source, INT_OR_STRING) || types == ["integer", "string"] || source.get_str("format") == "int-or-string" {
        node.insert(INT_OR_STRING, true);
    } else if should_preserve || schema_type.is_none() {
        node.insert(PRESERVE_UNKNOWN, true);
    }
    match schema_type {
        Some("array") => convert_array(source, &mut node),
        Some("object") => convert_object(source, &mut node),
        None if should_preserve && has_properties => convert_object(source, &mut node),
        _ => {}
    }
    convert_rules(source, &mut node);
    node
}

/// Returns the sorted types of `source`, which a catalog may have rewritten as a junctor.
fn list_types(source: &Value) -> Vec<&str> {
    let mut types: Vec<_> = match source.get_field("type") {
        Value::String(name) => vec![name.as_str()],
        Value::List(names) => names.iter().filter_map(Value::as_str).collect(),
        _ => {
            let branches = source.get_field("oneOf").items().iter().chain(source.get_field("anyOf").items());
            let types: Vec<_> = branches.map(|branch| branch.get_str("type")).collect();
            // The fields or items of such a type are declared in its branch, where a structural schema has none.
            if types.iter().any(|name| matches!(*name, "" | "object" | "array")) { Vec::new() } else { types }
        }
    };
    types.sort_unstable();
    types.dedup();
    types
}

/// Copies a keyword that is also allowed in a junctor, except `properties` and `items`. Returns false if it is another
/// keyword, or if `value` has no equivalent.
fn copy_value_validation(keyword: &str, value: &Value, node: &mut Map) -> bool {
    let converted = match (keyword, value) {
        ("pattern" | "format", Value::String(_))
        | ("minimum" | "maximum" | "multipleOf", Value::Int(_) | Value::Float(_))
        | ("minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties", Value::Int(_))
        | ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_))
        | ("enum", Value::List(_)) => Some(value.clone()),
        ("required", Value::List(names)) => names.iter().all(|name| name.as_str().is_some()).then(|| value.clone()),
        ("exclusiveMinimum" | "exclusiveMaximum", Value::Int(_) | Value::Float(_)) => {
            node.insert(if keyword == "exclusiveMinimum" { "minimum" } else { "maximum" }, value.clone());
            Some(true.into())
        }
        ("const", _) => return copy_value_validation("enum", &vec![value.clone()].into(), node),
        ("not", _) => convert_branch(value),
        ("allOf" | "anyOf" | "oneOf", Value::List(branches)) => {
            branches.iter().map(convert_branch).collect::<Option<Vec<_>>>().map(Value::from)
        }
        _ => None,
    };
    converted.map(|converted| node.insert(keyword, converted)).is_some()
}

/// Converts a branch of a junctor. Returns `None` unless that is exact, because a branch that matches more values can
/// make `oneOf` or `not` reject more.
fn convert_branch(source: &Value) -> Option<Value> {
    let mut branch = Map::new();
    for (keyword, value) in source.as_map()?.entries() {
        match keyword.as_str() {
            "description" | "title" | "example" => {}
            // Catalogs add this next to every `properties`.
            "additionalProperties" if value.as_bool() == Some(false) => {}
            // The only use of `type` that a structural schema allows in a junctor.
            "anyOf" if list_types(source) == ["integer", "string"] && source.entries().len() == 1 => {
                branch.insert("anyOf", value.clone());
            }
            "items" => branch.insert("items", convert_branch(value)?),
            "properties" => {
                let properties =
                    iter_properties(source).map(|(name, property)| Some((name, convert_branch(property)?)));
                branch.insert("properties", properties.collect::<Option<Map>>()?);
            }
            _ => copy_value_validation(keyword, value, &mut branch).then_some(())?,
        }
    }
    Some(branch.into())
}

/// Omits `additionalProperties: false`, which catalogs also add to the properties of an object that has a property
/// called `properties`.
fn iter_properties(source: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let properties = source.get_field("properties").entries().iter();
    properties
        .filter(|(_, property)| property.as_bool() != Some(false))
        .map(|(name, property)| (name.as_str(), property))
}

fn convert_object(source: &Value, node: &mut Map) {
    let properties: Map =
        iter_properties(source).map(|(name, property)| (name, convert_node(property).into())).collect();
    let has_unsupported_fields = ["$ref", "patternProperties"].iter().any(|keyword| source.get(keyword).is_some());
    match source.get_field("additionalProperties") {
        _ if has_unsupported_fields => node.insert(PRESERVE_UNKNOWN, true),
        Value::Map(_) | Value::Bool(true) if !properties.is_empty() => node.insert(PRESERVE_UNKNOWN, true),
        values @ Value::Map(_) => node.insert("additionalProperties", convert_node(values)),
        Value::Bool(true) => node.insert("additionalProperties", true),
        // A structural schema has no other fields unless it says so.
        _ => {}
    }
    if !properties.is_empty() {
        node.insert("properties", properties);
    }
    if matches!(source.get_str(MAP_TYPE), "atomic" | "granular") {
        node.insert(MAP_TYPE, source.get_str(MAP_TYPE));
    }
    if is_set(source, EMBEDDED_RESOURCE) {
        node.insert(EMBEDDED_RESOURCE, true);
        remove_mistyped_meta_fields(node);
    }
}

/// Removes the declarations of `apiVersion`, `kind` and `metadata` that a server rejects. Returns the properties.
fn remove_mistyped_meta_fields(resource: &mut Map) -> Option<&mut Map> {
    let properties = resource.get_mut("properties")?.as_map_mut()?;
    for (name, expected_type) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        if properties.get(name).is_some_and(|property| property.get_str("type") != expected_type) {
            properties.remove(name);
        }
    }
    Some(properties)
}

fn convert_array(source: &Value, node: &mut Map) {
    let items = Value::from(convert_node(source.get_field("items")));
    let is_valid_key = |key: &Value| {
        let property = items.get_field("properties").get_field(key.as_str().unwrap_or_default());
        (property.get("default").is_some() || items.get_field("required").items().contains(key))
            && !matches!(property.get_str("type"), "object" | "array")
            && !property.is_null()
            && !is_set(property, "nullable")
    };
    let keys = source.get_field(LIST_MAP_KEYS);
    match source.get_str(LIST_TYPE) {
        "map" if !keys.items().is_empty() && keys.items().iter().all(is_valid_key) => {
            node.insert(LIST_TYPE, "map");
            node.insert(LIST_MAP_KEYS, keys.clone());
        }
        "set" if items.get_str("type") == "object" && items.get_str(MAP_TYPE) != "atomic" => {}
        list_type @ ("set" | "atomic") => node.insert(LIST_TYPE, list_type),
        _ => {}
    }
    node.insert("items", items);
}

fn convert_rules(source: &Value, node: &mut Map) {
    let is_known_field = |name: &str, value: &Value| match name {
        "rule" | "message" | "messageExpression" | "reason" | "fieldPath" => value.as_str().is_some(),
        "optionalOldSelf" => value.as_bool().is_some(),
        _ => false,
    };
    // Server-side apply rejects a CRD that repeats an expression.
    let mut expressions = HashSet::default();
    let mut rules = Vec::new();
    for rule in source.get_field(VALIDATIONS).items() {
        if !rule.get_str("rule").is_empty() && expressions.insert(rule.get_str("rule")) {
            let fields = rule.entries().iter().filter(|(name, value)| is_known_field(name, value));
            rules.push(Value::Map(fields.cloned().collect()));
        }
    }
    if !rules.is_empty() {
        node.insert(VALIDATIONS, rules);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reverses_the_rewrites_of_catalogs() {
        let unconstrained = "{x-kubernetes-preserve-unknown-fields: true}";
        for (source, expected) in [
            ("{oneOf: [{type: string}, {type: integer}]}", "{x-kubernetes-int-or-string: true}"),
            ("{type: [string, 'null'], description: a}", "{type: string, nullable: true}"),
            ("{type: integer, exclusiveMinimum: 0}", "{type: integer, minimum: 0, exclusiveMinimum: true}"),
            ("{type: string, const: a, maxLength: '5'}", "{type: string, enum: [a]}"),
            ("{$ref: '#/definitions/a'}", unconstrained),
            ("{oneOf: [{type: string}, {type: array}], items: {type: string}}", unconstrained),
            ("{type: array, uniqueItems: true}", &format!("{{type: array, items: {unconstrained}}}")),
            ("{type: object, oneOf: [{required: [a]}, {if: {}}]}", "{type: object}"),
            (
                "{additionalProperties: false, properties: {a: {type: string}, additionalProperties: false}}",
                "{type: object, properties: {a: {type: string}}}",
            ),
            (
                "{type: object, not: {properties: {a: {enum: [b]}}, additionalProperties: false}}",
                "{type: object, not: {properties: {a: {enum: [b]}}}}",
            ),
        ] {
            let [source, expected] = [source, expected].map(|text| serde_yaml::from_str::<Value>(text).unwrap());
            assert_eq!(Value::from(convert_node(&source)), expected);
        }
    }
}
