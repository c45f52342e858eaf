//! Generates JSON Schemas (draft 7) for tools without support for Kubernetes extensions. The schemas are designed to
//! reject only what server-side apply rejects, and omit what JSON Schema cannot express, such as CEL rules.

use std::sync::LazyLock;

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupKind, GroupVersionKind, Map, Release, Value};
use crdmatrix_validator::ServedKind;
use crdmatrix_validator::go_type::{self, GoType};
use crdmatrix_yaml::PathSegment;

use crate::edit::{create_map, join_path, set_at_path};
use crate::keywords::{EMBEDDED_RESOURCE, INT_OR_STRING, PRESERVE_UNKNOWN_FIELDS};
use crate::schemas::is_set;

const DRAFT_7_URI: &str = "http://json-schema.org/draft-07/schema#";

/// Keywords with the same meaning in OpenAPI and JSON Schema.
#[rustfmt::skip]
const SHARED_KEYWORDS: [&str; 15] = [
    "$ref", "title", "description", "default", "enum", "pattern", "maxLength", "minLength", "maxItems", "minItems",
    "maxProperties", "minProperties", "multipleOf", "maximum", "minimum",
];

/// The required fields of a CRD: pairs of an object's path (`*` selects list items) and its field names.
const REQUIRED_CRD_FIELDS: [(&[&str], &[&str]); 4] = [
    (&["spec"], &["group", "names", "scope", "versions"]),
    (&["spec", "names"], &["kind", "plural"]),
    (&["spec", "versions", "*"], &["name", "schema"]),
    (&["spec", "versions", "*", "schema"], &["openAPIV3Schema"]),
];

static METADATA_SCHEMA: LazyLock<Value> = LazyLock::new(|| convert_go_type(&go_type::OBJECT_META, true));

/// The schema of one kind in one API version.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs)]
pub struct JsonSchema {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub schema: Value,
}

impl JsonSchema {
    /// Generates one schema for each version that `crd` serves.
    pub fn generate_for_resources(crd: &Value) -> Vec<Self> {
        let crd = CrdView(crd);
        let served_versions = crd.versions().filter(|version| version.is_served());
        served_versions
            .map(|version| Self::new(crd.group(), version.name(), crd.defined_kind().kind, version.schema()))
            .collect()
    }

    /// Generates the schema of each built-in kind that `release` serves, except CustomResourceDefinition.
    pub fn generate_for_built_in_kinds(release: Release) -> Vec<Self> {
        let kinds = ServedKind::iter_in_release(release).map(|kind| (kind.group_version_kind(), kind.get_type()));
        let generate = |(identity, go_type): (GroupVersionKind, _)| {
            let root = convert_built_in_type(go_type, &[], release.version().minor);
            Self::new(identity.group, identity.version, identity.kind, &root)
        };
        kinds.filter(|(identity, _)| identity.to_group_kind() != GroupKind::CRD).map(generate).collect()
    }

    /// Generates the schema of CustomResourceDefinition itself.
    pub fn generate_for_crd_kind() -> Self {
        let mut root = convert_go_type(&go_type::CUSTOM_RESOURCE_DEFINITION, true);
        set_at_path(&mut root, &["required".into()], Some(create_string_list(&["metadata", "spec"])));
        set_at_path(&mut root, &build_keyword_path(&["spec"], "nullable"), None);
        for (object_path, fields) in REQUIRED_CRD_FIELDS {
            set_at_path(&mut root, &build_keyword_path(object_path, "required"), Some(create_string_list(fields)));
            fields.iter().for_each(|field| {
                set_at_path(&mut root, &build_keyword_path(&[object_path, &[field]].concat(), "nullable"), None)
            });
        }
        set_at_path(
            &mut root,
            &build_keyword_path(&["spec", "scope"], "enum"),
            Some(create_string_list(&["Cluster", "Namespaced"])),
        );
        set_at_path(&mut root, &build_keyword_path(&["spec", "versions"], "minItems"), Some(1.into()));
        let mut node = convert_go_struct(&go_type::SCHEMA, true);
        let types = create_string_list(&["array", "boolean", "integer", "number", "object", "string"]);
        set_at_path(&mut node, &build_keyword_path(&["type"], "enum"), Some(types));
        let mut crd_schema = Self::new("apiextensions.k8s.io", "v1", "CustomResourceDefinition", &root);
        set_at_path(
            &mut crd_schema.schema,
            &join_path(&[], &["definitions", "schema"]),
            Some(convert_schema(&node, true)),
        );
        crd_schema
    }

    /// Returns the path in kubeconform's layout: `{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`.
    pub fn file_name(&self) -> String {
        // kubeconform takes the version for the name of the core group.
        let directory = if self.group.is_empty() { &self.version } else { &self.group };
        format!("{directory}/{}_{}.json", self.kind.to_lowercase(), self.version)
    }

    fn format_api_version(&self) -> String {
        GroupVersionKind { group: &self.group, version: &self.version, kind: &self.kind }.to_api_version()
    }

    /// Generates a schema that dispatches each manifest to its kind's file in `json_schemas` and accepts other kinds.
    pub fn generate_index<'a>(json_schemas: impl Iterator<Item = &'a Self>) -> Value {
        let create_branch = |json_schema: &Self| {
            let names = [("apiVersion", json_schema.format_api_version()), ("kind", json_schema.kind.clone())];
            let properties = create_map(names.map(|(field, name)| (field, create_map([("const", name.into())]))));
            let condition =
                create_map([("required", create_string_list(&["apiVersion", "kind"])), ("properties", properties)]);
            create_map([("if", condition), ("then", create_map([("$ref", json_schema.file_name().into())]))])
        };
        create_map([
            ("$schema", DRAFT_7_URI.into()),
            ("allOf", json_schemas.map(create_branch).collect::<Vec<_>>().into()),
        ])
    }

    fn new(group: &str, version: &str, kind: &str, root: &Value) -> Self {
        let mut schema = convert_schema(&add_resource_fields(root), true);
        set_at_path(&mut schema, &["$schema".into()], Some(DRAFT_7_URI.into()));
        set_at_path(
            &mut schema,
            &build_keyword_path(&["apiVersion"], "enum"),
            Some(create_string_list(&[&GroupVersionKind { group, version, kind }.to_api_version()])),
        );
        set_at_path(&mut schema, &build_keyword_path(&["kind"], "enum"), Some(create_string_list(&[kind])));
        Self { group: group.into(), version: version.into(), kind: kind.into(), schema }
    }
}

fn create_string_list(texts: &[&str]) -> Value {
    texts.iter().map(|&text| text.into()).collect::<Vec<Value>>().into()
}

fn build_keyword_path(fields: &[&str], keyword: &str) -> Vec<PathSegment> {
    let keys = fields.iter().flat_map(|&field| if field == "*" { vec!["items"] } else { vec!["properties", field] });
    keys.chain([keyword]).map(PathSegment::from).collect()
}

/// Returns `schema` with `apiVersion`, `kind` and `metadata` declared.
fn add_resource_fields(schema: &Value) -> Value {
    let (mut resource, mut metadata) = (schema.clone(), METADATA_SCHEMA.clone());
    for field in ["apiVersion", "kind"] {
        set_at_path(&mut resource, &build_keyword_path(&[field], "type"), Some("string".into()));
    }
    for (name, property) in schema.get_field("properties").get_field("metadata").get_field("properties").entries() {
        if ["name", "generateName"].contains(&name.as_str()) {
            set_at_path(&mut metadata, &join_path(&[], &["properties", name]), Some(property.clone()));
        }
    }
    set_at_path(&mut metadata, &["nullable".into()], Some(true.into()));
    set_at_path(&mut resource, &join_path(&[], &["properties", "metadata"]), Some(metadata));
    resource
}

/// `is_structural` is false inside `allOf`, `anyOf`, `oneOf` and `not`, which constrain values but declare no fields.
fn convert_schema(schema: &Value, is_structural: bool) -> Value {
    let schema = &if is_set(schema, EMBEDDED_RESOURCE) { add_resource_fields(schema) } else { schema.clone() };
    let mut output = Map::new();
    for (keyword, value) in schema.entries().iter().filter(|(_, value)| !value.is_null()) {
        let converted = match keyword.as_str() {
            "properties" => {
                let convert_property =
                    |(name, child): &(_, _)| (Clone::clone(name), convert_schema(child, is_structural));
                value.entries().iter().map(convert_property).collect::<Map>().into()
            }
            "items" | "additionalProperties" if value.as_map().is_some() => convert_schema(value, is_structural),
            "required" => {
                let has_no_default = |name: &&Value| {
                    schema.get_field("properties").get_field(name.as_str().unwrap_or("")).get_field("default").is_null()
                };
                let names: Vec<_> = value.items().iter().filter(has_no_default).cloned().collect();
                if names.is_empty() { continue } else { names.into() }
            }
            // Most other format names have different meanings in Kubernetes and JSON Schema.
            "format" if matches!(value.as_str(), Some("date" | "date-time")) => value.clone(),
            keyword if SHARED_KEYWORDS.contains(&keyword) || keyword == "additionalProperties" => value.clone(),
            _ => continue,
        };
        output.insert(keyword.clone(), converted);
    }
    for (limit, exclusive) in [("maximum", "exclusiveMaximum"), ("minimum", "exclusiveMinimum")] {
        if let Some(limit) = is_set(schema, exclusive).then(|| output.remove(limit)).flatten() {
            output.insert(exclusive, limit);
        }
    }
    if schema.get_str("x-kubernetes-list-type") == "set" {
        output.insert("uniqueItems", true);
    }
    let is_closed = !schema.get_field("properties").entries().is_empty() && !is_set(schema, PRESERVE_UNKNOWN_FIELDS);
    if is_structural && is_closed && !output.contains_key("additionalProperties") {
        output.insert("additionalProperties", false);
    }
    add_types(schema, &mut output);
    add_branches(schema, &mut output);
    output.into()
}

fn accepts_null(schema: &Value) -> bool {
    // The server replaces null with the default.
    is_set(schema, "nullable") || !schema.get_field("default").is_null()
}

/// Converts `allOf`, `anyOf`, `oneOf` and `not`. Uses a weaker constraint where there is no exact equivalent.
fn add_branches(schema: &Value, output: &mut Map) {
    fn has_format(value: &Value) -> bool {
        !value.get_str("format").is_empty()
            || value.items().iter().any(has_format)
            || value.entries().iter().any(|(_, child)| has_format(child))
    }
    let mut branches = Map::new();
    for (keyword, value) in schema.entries() {
        let convert_branches = || value.items().iter().map(|branch| convert_schema(branch, false)).collect::<Vec<_>>();
        match keyword.as_str() {
            // Formats are dropped, so several branches may match.
            "oneOf" if has_format(value) => branches.insert("anyOf", convert_branches()),
            "allOf" | "anyOf" | "oneOf" if !value.items().is_empty() => {
                branches.insert(keyword.clone(), convert_branches())
            }
            "not" if value.as_map().is_some() && !has_format(value) => {
                branches.insert("not", convert_schema(value, false))
            }
            _ => {}
        }
    }
    // The server applies defaults before it evaluates the branches, and does not evaluate them for null.
    let defaulted_fields = schema
        .get_field("properties")
        .entries()
        .iter()
        .filter(|(_, property)| !property.get_field("default").is_null());
    let defaulted_fields: Vec<_> = defaulted_fields.map(|(name, _)| name.as_str()).collect();
    if branches.is_empty() || defaulted_fields.is_empty() && !accepts_null(schema) {
        branches.entries().iter().for_each(|(keyword, value)| output.insert(keyword.clone(), value.clone()));
    } else {
        output.insert(
            "if",
            create_map([
                ("required", create_string_list(&defaulted_fields)),
                ("not", create_map([("type", "null".into())])),
            ]),
        );
        output.insert("then", branches);
    }
}

fn add_types(schema: &Value, output: &mut Map) {
    let mut types =
        if is_set(schema, INT_OR_STRING) { vec!["integer", "string"] } else { vec![schema.get_str("type")] };
    if accepts_null(schema) {
        types.push("null");
        if let Some(Value::List(enum_values)) =
            output.get_mut("enum").filter(|list| !list.items().contains(&Value::Null))
        {
            enum_values.push(Value::Null);
        }
    }
    match types[..] {
        ["", ..] => {}
        [type_name] => output.insert("type", type_name),
        _ => output.insert("type", create_string_list(&types)),
    }
}

/// Returns the OpenAPI schema of `go_type`. Go decodes null as any field's zero value, which `is_lenient` allows.
pub(super) fn convert_go_type(go_type: &GoType, is_lenient: bool) -> Value {
    let create_typed_schema = |name: &str| create_map([("type", name.into())]);
    let create_schema_ref = || create_map([("$ref", "#/definitions/schema".into())]);
    let create_schema_ref_or =
        |type_name| create_map([("anyOf", vec![create_schema_ref(), create_typed_schema(type_name)].into())]);
    match go_type {
        GoType::String | GoType::Bytes => create_typed_schema("string"),
        GoType::Bool => create_typed_schema("boolean"),
        GoType::Int32 | GoType::Int64 => create_typed_schema("integer"),
        GoType::Float => create_typed_schema("number"),
        // Go's client libraries write a zero time as null.
        GoType::Time | GoType::MicroTime => {
            create_map([("type", "string".into()), ("format", "date-time".into()), ("nullable", true.into())])
        }
        GoType::IntOrString => create_map([(INT_OR_STRING, true.into())]),
        GoType::Quantity => create_map([("anyOf", ["string", "number"].map(create_typed_schema).to_vec().into())]),
        GoType::Json | GoType::RawExtension => create_map([(PRESERVE_UNKNOWN_FIELDS, true.into())]),
        GoType::List(item, _) => create_map([("type", "array".into()), ("items", convert_go_type(item, is_lenient))]),
        GoType::Map(value) | GoType::AtomicMap(value) => {
            create_map([("type", "object".into()), ("additionalProperties", convert_go_type(value, is_lenient))])
        }
        GoType::Struct(_) if std::ptr::eq(go_type, &go_type::SCHEMA) => create_schema_ref(),
        GoType::Struct(_) => convert_go_struct(go_type, is_lenient),
        GoType::SchemaOrSchemas => create_schema_ref(),
        GoType::SchemaOrBool => create_schema_ref_or("boolean"),
        GoType::SchemaOrStrings => create_schema_ref_or("array"),
    }
}

/// Returns the OpenAPI schema of a built-in kind's `go_type` in the minor version `minor`. `allowed_values` restricts
/// the value or its items. No field is required: OpenAPI's `required` also lists fields that the server defaults.
fn convert_built_in_type(go_type: &GoType, allowed_values: &[Value], minor: u16) -> Value {
    let mut schema = match go_type {
        GoType::List(item, _) => {
            create_map([("type", "array".into()), ("items", convert_built_in_type(item, allowed_values, minor))])
        }
        GoType::Map(value) | GoType::AtomicMap(value) => create_map([
            ("type", "object".into()),
            ("additionalProperties", convert_built_in_type(value, allowed_values, minor)),
        ]),
        GoType::Struct(_) => {
            let fields = go_type.fields().iter().filter(|field| field.minors.contains(minor));
            let properties = fields.map(|field| {
                let mut schema = convert_built_in_type(field.go_type, field.allowed_values, minor);
                set_at_path(&mut schema, &["nullable".into()], Some(true.into()));
                (field.name, schema)
            });
            create_map([("type", "object".into()), ("properties", properties.collect::<Map>().into())])
        }
        _ => convert_go_type(go_type, true),
    };
    if matches!(go_type, GoType::String) && !allowed_values.is_empty() {
        // An empty string selects the default.
        let mut values = allowed_values.to_vec();
        values.push("".into());
        values.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
        values.dedup();
        set_at_path(&mut schema, &["enum".into()], Some(values.into()));
    }
    schema
}

fn convert_go_struct(go_type: &GoType, is_lenient: bool) -> Value {
    let convert_field = |(name, field_type)| {
        let mut schema = convert_go_type(field_type, is_lenient);
        if is_lenient {
            set_at_path(&mut schema, &["nullable".into()], Some(true.into()));
        }
        (name, schema)
    };
    create_map([
        ("type", "object".into()),
        ("properties", go_type.iter_fields().map(convert_field).collect::<Map>().into()),
    ])
}
