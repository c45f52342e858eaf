//! Reduces a server's OpenAPI v3 documents to the facts that decoding and server-side apply depend on.

use crdmatrix_cluster::api::Client;
use serde_json::{Value, json};

use crate::discovery::build_api_path;
use crate::go_source::{GoField, GoSource};
use crate::{Facts, Result, Table};

/// The types that have their own JSON encoding.
const SCALAR_DEFINITIONS: [(&str, &str); 7] = [
    ("api.resource.Quantity", "quantity"),
    ("util.intstr.IntOrString", "int-or-string"),
    ("apis.meta.v1.Time", "time"),
    ("apis.meta.v1.MicroTime", "micro-time"),
    ("apis.meta.v1.Duration", "duration"),
    ("apis.meta.v1.FieldsV1", "json"),
    ("runtime.RawExtension", "json"),
];

/// Returns the fields of every struct that `kinds` can contain, and adds the name of its struct to each kind.
pub async fn list_structs(client: &Client, kinds: &mut Table, source: GoSource) -> Result<Table> {
    let mut reader = SchemaReader { definitions: Facts::new(), source, structs: Table::new() };
    // The validator has its own tables for a CRD, whose types are recursive.
    for (api_version, kinds) in kinds.iter_mut().filter(|(name, _)| !name.starts_with("apiextensions.k8s.io/")) {
        let path = format!("/openapi/v3/{}", build_api_path(api_version));
        let document: Value = client.get_path(&path).await?.parse_json()?;
        reader.definitions =
            document["components"]["schemas"].as_object().ok_or(format!("no schemas in {path}"))?.clone();
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        for (kind, facts) in kinds {
            let identity = json!([{"group": group, "version": version, "kind": kind}]);
            let (name, _) = (reader.definitions.iter())
                .find(|(_, schema)| schema["x-kubernetes-group-version-kind"] == identity)
                .ok_or(format!("no schema for {kind} in {path}"))?;
            facts.insert("type".into(), reader.read_definition(&name.clone())?.into());
        }
    }
    Ok(reader.structs)
}

struct SchemaReader {
    definitions: Facts,
    source: GoSource,
    structs: Table,
}

fn get_reference(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str())?.strip_prefix("#/components/schemas/")
}

impl SchemaReader {
    /// Records the definition `name`. Returns its short name, such as `core.v1.Pod` or `quantity`.
    fn read_definition(&mut self, name: &str) -> Result<String> {
        if let Some((_, scalar)) = SCALAR_DEFINITIONS.iter().find(|(suffix, _)| name.ends_with(suffix)) {
            return Ok((*scalar).to_owned());
        }
        let segments: Vec<_> = name.split('.').collect();
        let short_name = segments[segments.len().saturating_sub(3)..].join(".");
        if self.structs.contains_key(&short_name) {
            return Ok(short_name);
        }
        self.structs.insert(short_name.clone(), Default::default());
        let (definition, go_fields) = (self.definitions[name].clone(), self.source.list_fields(name)?);
        for (field_name, schema) in definition["properties"].as_object().into_iter().flatten() {
            let go_field = go_fields.iter().find(|field| field.json_name == *field_name);
            let mut facts = self.read_field(schema)?;
            add_go_facts(&mut facts, go_field.ok_or(format!("no Go field for {name}.{field_name}"))?, name);
            if definition["required"].as_array().is_some_and(|names| names.iter().any(|name| name == field_name)) {
                facts.insert("required".into(), true.into());
            }
            self.structs.entry(short_name.clone()).or_default().insert(field_name.clone(), facts);
        }
        Ok(short_name)
    }

    fn read_type(&mut self, schema: &Value) -> Result<String> {
        if let Some(name) = get_reference(schema) {
            return self.read_definition(name);
        }
        Ok(match (schema["type"].as_str().unwrap_or(""), schema["format"].as_str().unwrap_or("")) {
            ("array", _) => format!("[]{}", self.read_type(&schema["items"])?),
            ("object", _) => format!("map[string]{}", self.read_type(&schema["additionalProperties"])?),
            ("string", "byte") => "bytes".to_owned(),
            ("string", "") => "string".to_owned(),
            ("boolean", "") => "bool".to_owned(),
            ("integer", format @ ("int32" | "int64")) => format.to_owned(),
            _ => return Err(format!("unsupported schema: {schema}").into()),
        })
    }

    fn is_atomic(&self, schema: &Value) -> bool {
        let get_map_type = |schema: &Value| Some(schema.get("x-kubernetes-map-type")? == "atomic");
        get_map_type(schema).or_else(|| get_map_type(&self.definitions[get_reference(schema)?])).unwrap_or(false)
    }

    fn read_field(&mut self, schema: &Value) -> Result<Facts> {
        let mut facts = Facts::from_iter([("type".to_owned(), self.read_type(schema)?.into())]);
        let element = schema.get("items").or(schema.get("additionalProperties")).unwrap_or(&Value::Null);
        let is_merged = schema["x-kubernetes-patch-strategy"].as_str().is_some_and(|text| text.contains("merge"));
        let keys = match (schema["x-kubernetes-list-type"].as_str(), schema.get("x-kubernetes-patch-merge-key")) {
            (Some("map"), _) => Some(schema["x-kubernetes-list-map-keys"].clone()),
            (Some("set"), _) => Some(json!([])),
            (None, key) if is_merged && schema["type"] == "array" => Some(key.into_iter().cloned().collect()),
            _ => None,
        };
        let optional_facts = [
            ("keys", keys),
            ("atomic", self.is_atomic(schema).then_some(true.into())),
            ("atomicElements", self.is_atomic(element).then_some(true.into())),
            ("default", schema.get("default").filter(|value| **value != json!({})).cloned()),
            ("enum", schema.get("enum").or(element.get("enum")).cloned()),
        ];
        facts.extend(optional_facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
        Ok(facts)
    }
}

fn add_go_facts(facts: &mut Facts, field: &GoField, definition_name: &str) {
    let zero_handling = match (field.type_expression.starts_with('*'), field.is_omitempty) {
        (true, _) => "pointer",
        (false, true) => "omitted",
        (false, false) => "serialized",
    };
    facts.insert("zero".into(), zero_handling.into());
    facts.extend(field.embedded_in.iter().map(|name| ("embeddedIn".to_owned(), name.clone().into())));
    // Decoding errors print the name of a named type, which for a struct is already in `type`.
    let type_name = field.type_expression.trim_start_matches('*');
    let is_plain_type = facts["type"]
        .as_str()
        .is_some_and(|name| matches!(name, "string" | "int32" | "int64") || name.starts_with("map["));
    let (import_alias, type_name) = type_name.split_once('.').unwrap_or(("", type_name));
    if is_plain_type && !import_alias.contains('[') && type_name.starts_with(char::is_uppercase) {
        let package = match import_alias {
            "" => definition_name.rsplit('.').nth(1).unwrap_or(""),
            _ if import_alias.ends_with("v1") => "v1",
            _ => import_alias,
        };
        facts.insert("goType".into(), format!("{package}.{type_name}").into());
    }
}
