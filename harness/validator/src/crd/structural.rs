//! Validates that a schema is structural: every field has a type, and logical junctors only constrain values.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::{AdditionalProperties, Schema, SchemaType};
use crdmatrix_core::{Capability, Value};

use super::keywords::for_each_branch;
use super::schema::is_non_empty;
use crate::field_error::ErrorList;
use crate::{ErrorKind, FieldError};

const EMBEDDED_RESOURCE: &str = "x-kubernetes-embedded-resource";
const PRESERVE_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Root,
    Item,
    Field,
}

pub(super) fn validate_structural(root: &Schema, path: FieldPath, errors: &mut ErrorList) {
    validate_structural_invariants(root, Level::Root, path, errors);
    validate_junctor_completeness(root, root, path, path, errors);
}

fn validate_structural_invariants(schema: &Schema, level: Level, path: FieldPath, errors: &mut ErrorList) {
    validate_type(schema, level, path, errors);
    match &schema.items {
        Some(items) => validate_structural_invariants(items, Level::Item, path.child("items"), errors),
        None if schema.schema_type == SchemaType::Array => errors.required(path.child("items"), "must be specified"),
        None => {}
    }
    let (properties_path, additional_path) = (path.child("properties"), path.child("additionalProperties"));
    schema.properties.iter().for_each(|(name, property)| {
        validate_structural_invariants(property, Level::Field, properties_path.key(name), errors)
    });
    schema
        .get_map_value_schema()
        .iter()
        .for_each(|values| validate_structural_invariants(values, Level::Field, additional_path, errors));
    for (keyword, is_set) in
        [(PRESERVE_UNKNOWN_FIELDS, schema.preserve_unknown_fields), (EMBEDDED_RESOURCE, schema.embedded_resource)]
    {
        if is_set && schema.int_or_string {
            errors.invalid(path.child(keyword), true, "must be false if x-kubernetes-int-or-string is true");
        }
    }
    validate_value_validation(schema, IntOrStringScope::AnyOfOrFirstAllOf, path, errors);
    if level == Level::Root || schema.embedded_resource {
        validate_resource_schema(schema, level, path, errors);
    }
}

fn validate_type(schema: &Schema, level: Level, node_path: FieldPath, errors: &mut ErrorList) {
    let path = node_path.child("type");
    if schema.embedded_resource && schema.schema_type != SchemaType::Object {
        errors.required_or_invalid(path, schema.type_name(), &format!("must be object if {EMBEDDED_RESOURCE} is true"));
    } else if schema.schema_type == SchemaType::Unset && !schema.int_or_string && !schema.preserve_unknown_fields {
        let location = match level {
            Level::Root => "at the root",
            Level::Item => "for specified array items",
            Level::Field => "for specified object fields",
        };
        errors.required(path, &format!("must not be empty {location}"));
    }
    if level == Level::Root && !matches!(schema.schema_type, SchemaType::Unset | SchemaType::Object) {
        errors.invalid(path, schema.type_name(), "must be object at the root");
    }
}

fn validate_resource_schema(schema: &Schema, level: Level, path: FieldPath, errors: &mut ErrorList) {
    let (properties_path, additional_path) = (path.child("properties"), path.child("additionalProperties"));
    if !matches!(schema.additional_properties, AdditionalProperties::Unset) {
        if level == Level::Root {
            errors.forbidden(additional_path, "must not be used at the root");
        }
        if schema.embedded_resource {
            errors.forbidden(additional_path, &format!("must not be used if {EMBEDDED_RESOURCE} is set"));
        }
    }
    for (name, expected_type) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        if let Some(property) = schema.get_property(name).filter(|property| property.type_name() != expected_type) {
            errors.invalid(
                properties_path.key(name).child("type"),
                property.type_name(),
                &format!("must be {expected_type}"),
            );
        }
    }
    if schema.embedded_resource && !schema.preserve_unknown_fields && schema.properties.is_empty() {
        errors.required(
            properties_path,
            &format!("must not be empty if {EMBEDDED_RESOURCE} is true without {PRESERVE_UNKNOWN_FIELDS}"),
        );
    }
    if let Some(metadata) = schema.get_property("metadata").filter(|_| level == Level::Root) {
        let has_only_name_fields =
            metadata.properties.iter().all(|(name, _)| matches!(name.as_str(), "name" | "generateName"));
        if !has_only_name_fields || !has_only_keywords(metadata, &["type", "default", "properties"], errors) {
            let detail =
                "must not specify anything other than name and generateName, but metadata is implicitly specified";
            errors.forbidden(properties_path.key("metadata"), detail);
        }
    }
}

/// Returns true if the structural form of `schema` has no keywords other than `allowed`.
fn has_only_keywords(schema: &Schema, allowed: &[&str], errors: &ErrorList) -> bool {
    let is_dropped = |keyword: &str, value: &Value| match keyword {
        "example" | "externalDocs" => !errors.has_capability(Capability::StructuralDocs),
        "allOf" | "anyOf" | "oneOf" | "enum" | "definitions" | "dependencies" | "patternProperties" => {
            !is_non_empty(value)
        }
        "items" => value.as_list().is_some(),
        _ => keyword == "$ref",
    };
    schema
        .source
        .entries()
        .iter()
        .all(|(keyword, value)| allowed.contains(&keyword.as_str()) || is_dropped(keyword, value))
}

/// Where `anyOf: [{type: integer}, {type: string}]` is allowed. It is the only permitted use of `type` in a junctor.
#[derive(Clone, Copy, PartialEq, Eq)]
enum IntOrStringScope {
    AnyOfOrFirstAllOf,
    AnyOf,
    Disallowed,
}

fn validate_value_validation(schema: &Schema, scope: IntOrStringScope, path: FieldPath, errors: &mut ErrorList) {
    let Some(value_validation) = schema.value_validation() else { return };
    let has_only_type = |branch: &Schema, kind| {
        let is_dropped = matches!(branch.additional_properties, AdditionalProperties::Allowed(false))
            && errors.has_capability(Capability::ClosedBranches);
        branch.schema_type == kind
            && has_only_keywords(branch, &["type", if is_dropped { "additionalProperties" } else { "" }], errors)
    };
    let is_int_or_string = scope != IntOrStringScope::Disallowed
        && matches!(&value_validation.any_of[..], [first, second] if has_only_type(first, SchemaType::Integer) && has_only_type(second, SchemaType::String));
    for_each_branch(value_validation, path, |branch, position, path| match position {
        ("anyOf", _) if is_int_or_string => {}
        ("allOf", 0) if scope == IntOrStringScope::AnyOfOrFirstAllOf => {
            validate_nested_value_validation(branch, IntOrStringScope::AnyOf, path, errors)
        }
        _ => validate_nested_value_validation(branch, IntOrStringScope::Disallowed, path, errors),
    });
    if let Some(Err(error)) = value_validation.compile_pattern(errors.capabilities) {
        let detail = format!("must be a valid regular expression, but isn't: {error}");
        errors.invalid(path.child("pattern"), value_validation.pattern.clone(), &detail);
    }
}

fn validate_nested_value_validation(branch: &Schema, scope: IntOrStringScope, path: FieldPath, errors: &mut ErrorList) {
    validate_value_validation(branch, scope, path, errors);
    branch.items.iter().for_each(|items| {
        validate_nested_value_validation(items, IntOrStringScope::Disallowed, path.child("items"), errors)
    });
    let properties_path = path.child("properties");
    for (name, property) in &branch.properties {
        validate_nested_value_validation(property, IntOrStringScope::Disallowed, properties_path.key(name), errors);
        if name == "metadata" {
            errors.forbidden(properties_path.key(name), "must not be specified in a nested context");
        }
    }
    for (keyword, value) in branch.source.entries() {
        let required_state = match keyword.as_str() {
            "additionalProperties"
                if value.as_bool() == Some(false) && errors.has_capability(Capability::ClosedBranches) =>
            {
                continue;
            }
            "additionalProperties" | "default" | "x-kubernetes-list-type" | "x-kubernetes-map-type" => "undefined",
            "nullable" | PRESERVE_UNKNOWN_FIELDS | EMBEDDED_RESOURCE | "x-kubernetes-int-or-string" => "false",
            "type" | "title" | "description" => "empty",
            "x-kubernetes-list-map-keys" | "x-kubernetes-validations" if is_non_empty(value) => "empty",
            _ => continue,
        };
        let detail = format!("must be {required_state} to be structural");
        errors.add_with_kind(ErrorKind::NotStructural, FieldError::forbidden(path.child(keyword), &detail));
    }
}

/// Validates that `schema` declares every field that the junctors of `parent` mention.
/// The server checks this only for the root's junctors.
fn validate_junctor_completeness(
    parent: &Schema,
    schema: &Schema,
    parent_path: FieldPath,
    path: FieldPath,
    errors: &mut ErrorList,
) {
    if let Some(value_validation) = parent.value_validation() {
        for_each_branch(value_validation, parent_path, |branch, _, branch_path| {
            validate_branch_completeness(branch, Some(schema), branch_path, path, errors)
        });
    }
}

fn validate_branch_completeness(
    branch: &Schema,
    schema: Option<&Schema>,
    branch_path: FieldPath,
    path: FieldPath,
    errors: &mut ErrorList,
) {
    let Some(schema) = schema else { return errors.required(path, &format!("because it is defined in {branch_path}")) };
    validate_junctor_completeness(branch, schema, branch_path, path, errors);
    if let Some(items) = &branch.items {
        validate_branch_completeness(
            items,
            schema.items.as_deref(),
            branch_path.child("items"),
            path.child("items"),
            errors,
        );
    }
    let (branch_path, path) = (branch_path.child("properties"), path.child("properties"));
    for (name, property) in &branch.properties {
        validate_branch_completeness(
            property,
            schema.get_property(name).map(|declared| &**declared),
            branch_path.key(name),
            path.key(name),
            errors,
        );
    }
}
