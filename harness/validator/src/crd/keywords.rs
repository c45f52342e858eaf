//! Validates each keyword of a schema, whether or not the schema is structural.

use std::sync::Arc;

use crdmatrix_core::Value;
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::{AdditionalProperties, ListType, Schema, SchemaType, ValueValidation};
use foldhash::HashSet;

use super::rule_keywords;
use super::schema::is_non_empty;
use crate::field_error::{BadValue, ErrorList};
use crate::structural::is_meta_field;

const OPENAPI_V3_TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];
const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_MAP_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";

/// The results of keyword validation that later stages depend on.
#[derive(Debug, Default)]
pub(super) struct KeywordErrors {
    /// The addresses of the schema nodes that have an error in their subtree.
    invalid_nodes: HashSet<usize>,
    /// The errors that prevent conversion to a structural schema (upstream's `NewStructural`).
    pub(super) conversion_errors: Vec<String>,
}

impl KeywordErrors {
    pub(super) fn has_error_in_subtree(&self, schema: &Schema) -> bool {
        self.invalid_nodes.contains(&std::ptr::from_ref(schema).addr())
    }
}

pub(super) fn validate_keywords(root: &Schema, path: FieldPath, errors: &mut ErrorList) -> KeywordErrors {
    let mut validator = KeywordValidator { errors, keyword_errors: KeywordErrors::default() };
    validator.validate_node(root, SchemaContext { is_root: true, ..SchemaContext::default() }, path);
    validator.keyword_errors
}

/// Returns the error if `keyword` with `value` prevents conversion to a structural schema.
pub(super) fn find_structural_conversion_error(keyword: &str, value: &Value) -> Option<String> {
    let unsupported = || format!("OpenAPIV3Schema '{}' is not supported", keyword.replace("$schema", "schema"));
    match keyword {
        "x-kubernetes-preserve-unknown-fields" if value.as_bool() != Some(true) => {
            Some(format!("internal error: '{keyword}' must be true or undefined"))
        }
        "items" if !value.items().is_empty() => {
            Some("OpenAPIV3Schema 'items' must be a schema, but is an array".into())
        }
        "additionalItems" => Some(unsupported()),
        "id" | "$ref" | "$schema" | "patternProperties" | "definitions" | "dependencies" => {
            (is_non_empty(value) && value.as_str() != Some("")).then(unsupported)
        }
        _ => None,
    }
}

/// Returns true if `predicate` holds for `schema` or any subschema (upstream's `SchemaHas`).
pub(super) fn has_matching_schema(schema: &Schema, predicate: &mut impl FnMut(&Schema) -> bool) -> bool {
    let branches = schema.value_validation().into_iter().flat_map(|value_validation| {
        value_validation
            .all_of
            .iter()
            .chain(&value_validation.any_of)
            .chain(&value_validation.one_of)
            .chain(&value_validation.not)
    });
    predicate(schema) || schema.children().chain(branches).any(|child| has_matching_schema(child, predicate))
}

/// Calls `visit` on each subschema of `allOf`, `anyOf`, `oneOf` and `not`, with its keyword and index.
pub(super) fn for_each_branch(
    value_validation: &ValueValidation,
    path: FieldPath,
    mut visit: impl FnMut(&Arc<Schema>, (&str, usize), FieldPath),
) {
    for (keyword, branches) in
        [("allOf", &value_validation.all_of), ("anyOf", &value_validation.any_of), ("oneOf", &value_validation.one_of)]
    {
        let path = path.child(keyword);
        branches.iter().enumerate().for_each(|(index, branch)| visit(branch, (keyword, index), path.index(index)));
    }
    value_validation.not.iter().for_each(|not| visit(not, ("not", 0), path.child("not")));
}

#[derive(Clone, Copy, Default)]
struct SchemaContext {
    is_root: bool,
    /// Whether the node is under a resource's apiVersion, kind or metadata.
    is_inside_resource_meta: bool,
    disallow_defaults_reason: Option<&'static str>,
}

struct KeywordValidator<'r, 'b> {
    errors: &'r mut ErrorList<'b>,
    keyword_errors: KeywordErrors,
}

impl KeywordValidator<'_, '_> {
    fn validate_node(&mut self, schema: &Schema, context: SchemaContext, path: FieldPath) {
        let (initial_error_count, initial_conversion_error_count) =
            (self.errors.causes.len(), self.keyword_errors.conversion_errors.len());
        for (keyword, value) in schema.source.entries() {
            self.keyword_errors.conversion_errors.extend(find_structural_conversion_error(keyword, value));
            self.validate_keyword(schema, keyword, value, context, path);
        }
        self.validate_children(schema, context, path);
        let is_convertible = self.keyword_errors.conversion_errors.len() == initial_conversion_error_count;
        for (index, rule) in schema.rules.iter().enumerate() {
            let path = path.child("x-kubernetes-validations");
            rule_keywords::validate_rule_fields(rule, is_convertible.then_some(schema), path.index(index), self.errors);
        }
        if self.errors.causes.len() > initial_error_count {
            self.keyword_errors.invalid_nodes.insert(std::ptr::from_ref(schema).addr());
        }
    }

    fn validate_children(&mut self, schema: &Schema, context: SchemaContext, path: FieldPath) {
        let child_context = SchemaContext { is_root: false, ..context };
        if let Some(values) = schema.get_map_value_schema() {
            let reason =
                context.is_inside_resource_meta.then_some("inside additionalProperties applying to object metadata");
            self.validate_node(
                values,
                SchemaContext {
                    disallow_defaults_reason: reason.or(context.disallow_defaults_reason),
                    ..child_context
                },
                path.child("additionalProperties"),
            );
        }
        let properties_path = path.child("properties");
        for (name, property) in &schema.properties {
            let mut child_context = child_context;
            child_context.is_inside_resource_meta |=
                (context.is_root || schema.embedded_resource) && is_meta_field(name);
            if context.is_root && child_context.is_inside_resource_meta {
                let reasons = ["in top-level apiVersion", "in top-level kind", "in top-level metadata"];
                child_context.disallow_defaults_reason =
                    reasons.into_iter().find(|reason| reason.ends_with(name.as_str()));
            }
            self.validate_node(property, child_context, properties_path.key(name));
        }
        if let Some(items) = &schema.items {
            self.validate_node(items, child_context, path.child("items"));
        }
        if let Some(value_validation) = schema.value_validation() {
            for_each_branch(value_validation, path, |branch, _, path| self.validate_node(branch, child_context, path));
        }
    }

    fn validate_keyword(
        &mut self,
        schema: &Schema,
        keyword: &str,
        value: &Value,
        context: SchemaContext,
        node_path: FieldPath,
    ) {
        let (path, errors) = (node_path.child(keyword), &mut *self.errors);
        match keyword {
            "type" if schema.schema_type == SchemaType::Invalid => {
                errors.not_supported(path, value.clone(), &OPENAPI_V3_TYPES);
                if schema.type_name() == "null" {
                    errors.forbidden(path, "type cannot be set to null, use nullable as an alternative");
                }
            }
            "default" => context
                .disallow_defaults_reason
                .iter()
                .for_each(|reason| errors.forbidden(path, &format!("must not be set {reason}"))),
            "uniqueItems" => {
                errors.forbidden(
                    path,
                    "uniqueItems cannot be set to true since the runtime complexity becomes quadratic",
                );
            }
            "additionalProperties"
                if !schema.properties.is_empty()
                    && !matches!(schema.additional_properties, AdditionalProperties::Allowed(true)) =>
            {
                errors.forbidden(path, "additionalProperties and properties are mutual exclusive");
            }
            "x-kubernetes-embedded-resource" if context.is_inside_resource_meta => {
                errors.forbidden(path, "must not be used inside of resource meta")
            }
            "x-kubernetes-preserve-unknown-fields" if !schema.preserve_unknown_fields => {
                errors.invalid(path, false, "must be true or undefined");
            }
            MAP_TYPE => {
                validate_type_for_keyword(keyword, SchemaType::Object, schema, node_path, errors);
                if !matches!(value.as_str(), Some("atomic" | "granular")) {
                    errors.not_supported(path, value.clone(), &["atomic", "granular"]);
                }
            }
            LIST_TYPE => validate_list_type(schema, node_path, errors),
            LIST_MAP_KEYS if is_non_empty(value) && schema.list_type != ListType::Map => {
                let detail = format!("must be map if {LIST_MAP_KEYS} is non-empty");
                match schema.source.get(LIST_TYPE) {
                    None => errors.required(node_path.child(LIST_TYPE), &detail),
                    Some(list_type) => errors.invalid(node_path.child(LIST_TYPE), list_type.clone(), &detail),
                }
            }
            "items" if !value.items().is_empty() => {
                errors.forbidden(path, "items must be a schema object and not an array");
                value
                    .items()
                    .iter()
                    .enumerate()
                    .for_each(|(index, item)| self.validate_forbidden_subschema(item, context, path.index(index)));
            }
            "id" | "$ref" | "$schema" | "additionalItems" | "patternProperties" | "definitions" | "dependencies" => {
                self.validate_unsupported_keyword(keyword, value, context, path);
            }
            _ => {}
        }
    }

    fn validate_unsupported_keyword(&mut self, keyword: &str, value: &Value, context: SchemaContext, path: FieldPath) {
        let is_set = find_structural_conversion_error(keyword, value).is_some();
        if keyword != "$schema" && (is_set || matches!(keyword, "$ref" | "dependencies")) {
            self.errors.forbidden(path, &format!("{keyword} is not supported"));
        }
        if matches!(keyword, "definitions" | "dependencies") {
            value
                .entries()
                .iter()
                .for_each(|(name, subschema)| self.validate_forbidden_subschema(subschema, context, path.key(name)));
        }
    }

    /// Validates a subschema of a forbidden keyword, as the server does in addition to rejecting the keyword.
    fn validate_forbidden_subschema(&mut self, source: &Value, context: SchemaContext, path: FieldPath) {
        self.validate_node(&Schema::from_value(source), SchemaContext { is_root: false, ..context }, path);
    }
}

/// Returns true if `schema` has the `required_type` of `keyword`; otherwise records an error.
fn validate_type_for_keyword(
    keyword: &str,
    required_type: SchemaType,
    schema: &Schema,
    node_path: FieldPath,
    errors: &mut ErrorList,
) -> bool {
    if schema.schema_type != required_type {
        let detail = format!(
            "must be {} if {keyword} is specified",
            if required_type == SchemaType::Array { "array" } else { "object" }
        );
        errors.required_or_invalid(node_path.child("type"), schema.type_name(), &detail);
    }
    schema.schema_type == required_type
}

fn validate_list_type(schema: &Schema, node_path: FieldPath, errors: &mut ErrorList) {
    let (is_array, list_type_name) = (
        validate_type_for_keyword(LIST_TYPE, SchemaType::Array, schema, node_path, errors),
        schema.source.get_str(LIST_TYPE),
    );
    let items_path = node_path.child("items");
    match (schema.list_type, &schema.items) {
        (ListType::Invalid, _) => {
            return errors.not_supported(node_path.child(LIST_TYPE), list_type_name, &["atomic", "set", "map"]);
        }
        (ListType::Map, _) => validate_map_list(schema, node_path, errors),
        (ListType::Set, Some(item)) if is_array => {
            let non_atomic_keyword = match item.schema_type {
                SchemaType::Array if !matches!(item.list_type, ListType::Unset | ListType::Atomic) => Some(LIST_TYPE),
                SchemaType::Object if !item.atomic_map => Some(MAP_TYPE),
                _ => None,
            };
            if let Some(keyword) = non_atomic_keyword {
                let detail = format!("must be atomic as item of a list with {LIST_TYPE}=set");
                errors.invalid(items_path.child(keyword), item.source.get_field(LIST_TYPE).clone(), &detail);
            }
        }
        (ListType::Set, _) => {}
        _ => return,
    }
    if schema.items.as_ref().is_some_and(|item| item.nullable) {
        errors.forbidden(
            items_path.child("nullable"),
            &format!("cannot be nullable when {LIST_TYPE} is {list_type_name}"),
        );
    }
}

fn validate_map_list(schema: &Schema, node_path: FieldPath, errors: &mut ErrorList) {
    const IS_MAP: &str = "x-kubernetes-list-type is map";
    let (items_path, keys_path) = (node_path.child("items"), node_path.child(LIST_MAP_KEYS));
    if schema.list_map_keys.is_empty() {
        errors.required(keys_path, &format!("must not be empty if {IS_MAP}"));
    }
    let Some(item) = &schema.items else {
        return match schema.source.get("items") {
            None => errors.required(items_path, &format!("must have a schema if {IS_MAP}")),
            Some(_) => {
                let bad_value = BadValue::from_elided_struct("apiextensions.JSONSchemaPropsOrArray");
                errors.invalid(items_path, bad_value, &format!("must only have a single schema if {IS_MAP}"));
            }
        };
    };
    let is_object = item.schema_type == SchemaType::Object;
    if !is_object {
        errors.invalid(
            items_path.child("type"),
            item.type_name(),
            &format!("must be object if parent array's {IS_MAP}"),
        );
    }
    let (properties_path, mut seen) = (items_path.child("properties"), HashSet::default());
    let bad_value = || BadValue::from_strings(schema.source.get_field(LIST_MAP_KEYS).items());
    for name in &schema.list_map_keys {
        if !seen.insert(name) && is_object {
            errors.invalid(keys_path, bad_value(), "must not contain duplicate entries");
        }
        let (Some(key_schema), path) = (item.get_property(name), properties_path.key(name)) else {
            if is_object {
                errors.invalid(keys_path, bad_value(), "entries must all be names of item properties");
            }
            continue;
        };
        if is_object && matches!(key_schema.schema_type, SchemaType::Array | SchemaType::Object) {
            errors.invalid(path.child("type"), "object", &format!("must be a scalar type if parent array's {IS_MAP}"));
        }
        if key_schema.default.is_none() && !item.required.contains(name) {
            let detail =
                format!("this property is in {LIST_MAP_KEYS}, so it must have a default or be a required property");
            errors.required(path.child("default"), &detail);
        }
        if key_schema.nullable {
            errors.forbidden(
                path.child("nullable"),
                &format!("this property is in {LIST_MAP_KEYS}, so it cannot be nullable"),
            );
        }
    }
}
