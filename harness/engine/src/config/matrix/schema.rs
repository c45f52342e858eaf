//! The JSON Schema of matrix files, for editors. It is generated from the types that parse them.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::Matrix;
use crate::config::Toolchains;
use crate::config::versions::Versions;

/// Generates the JSON Schema of a matrix file.
pub fn generate_schema() -> Schema {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(remove_rust_details));
    settings.into_generator().into_root_schema_for::<Matrix>()
}

/// Removes Rust's integer formats, and the `null` that `Option` allows: an optional key is omitted instead.
fn remove_rust_details(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only_type] = &types.clone()[..] {
            schema.insert("type".to_owned(), only_type.clone());
        }
    }
    if let Some(Value::Array(alternatives)) = schema.get("anyOf").cloned()
        && let [Value::Object(present), absent] = &alternatives[..]
        && absent["type"] == "null"
    {
        schema.remove("anyOf");
        schema.ensure_object().extend(present.clone());
    }
}

impl JsonSchema for Versions {
    fn schema_name() -> Cow<'static, str> {
        "Versions".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Kubernetes versions: 1.30, 1.30.3, 1.29..1.34, 1.32.., ..1.31, all, or a list of these.",
            "type": ["string", "number", "array"],
            "minItems": 1,
            "items": {"type": ["string", "number"]},
        })
    }
}

impl JsonSchema for Toolchains {
    fn schema_name() -> Cow<'static, str> {
        "Toolchains".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Versions::json_schema(generator);
        let description = "Go versions: 1.25.5 for every Kubernetes version, 1.31=1.24.9 for one, or a list of these.";
        schema.insert("description".into(), description.into());
        schema
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_object_is_closed_and_every_key_is_described() {
        let schema = generate_schema().to_value();
        assert!(!schema.to_string().contains("null"));
        let definitions = schema["$defs"].as_object().unwrap().values();
        for object in definitions.chain([&schema]).filter(|definition| definition["type"] == "object") {
            assert_eq!(object["additionalProperties"], false, "{object}");
            for (key, property) in object["properties"].as_object().unwrap() {
                assert!(property["description"].is_string(), "{key}");
            }
        }
    }
}
