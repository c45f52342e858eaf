//! Detects nested ObjectMeta schemas that declare only some of its fields.

use crdmatrix_core::{Str, Value};
use crdmatrix_validator::go_type;
use crdmatrix_yaml::{PathSegment, get_at_path};

use crate::json_schema;
use crate::keywords::{EMBEDDED_RESOURCE, PRESERVE_UNKNOWN_FIELDS};
use crate::names::format_name_list;
use crate::schemas::{self, ROOT_DEPTH};

/// The fields that controller-gen declares with `generateEmbeddedObjectMeta=true`.
const GENERATED_FIELDS: [&str; 5] = ["annotations", "finalizers", "labels", "name", "namespace"];

/// Other fields that users and client libraries commonly set in a template's metadata.
const OTHER_COMMON_FIELDS: [&str; 3] = ["creationTimestamp", "generateName", "ownerReferences"];

/// Returns the schema of ObjectMeta's field `name`.
pub(crate) fn get_field_schema(name: &str) -> Option<Value> {
    go_type::OBJECT_META
        .iter_fields()
        .find(|(field_name, _)| *field_name == name)
        .map(|(_, go_type)| json_schema::convert_go_type(go_type, false))
}

pub(crate) fn get_marker(field: &str) -> &'static str {
    if GENERATED_FIELDS.contains(&field) {
        "controller-gen crd:generateEmbeddedObjectMeta=true"
    } else {
        "+kubebuilder:pruning:PreserveUnknownFields"
    }
}

/// Returns true if the schema at `path` is an incomplete ObjectMeta that the server treats as an ordinary object.
pub(crate) fn is_partial(crd: &Value, path: &[PathSegment]) -> bool {
    let [parent_path @ .., PathSegment::Key(keyword), PathSegment::Key(name)] = path else { return false };
    let (Some(schema), Some(parent)) = (get_at_path(crd, path), get_at_path(crd, parent_path)) else { return false };
    let allows_unknown_fields =
        schemas::is_set(schema, PRESERVE_UNKNOWN_FIELDS) || schema.get("additionalProperties").is_some();
    let is_implicit = parent_path.len() == ROOT_DEPTH || schemas::is_set(parent, EMBEDDED_RESOURCE);
    if keyword != "properties" || schema.get_str("type") != "object" || allows_unknown_fields || is_implicit {
        return false;
    }
    let properties = schema.get_field("properties").entries();
    let has_property = |schema: &Value, field| schema.get_field("properties").get(field).is_some();
    let has_expected_type = |(name, field): &(Str, Value)| {
        get_field_schema(name).is_some_and(|expected| expected.get_str("type") == field.get_str("type"))
    };
    let is_template = |segment: &PathSegment| matches!(segment, PathSegment::Key(key) if key.to_lowercase().trim_end_matches('s').ends_with("template"));
    let is_in_template = has_property(parent, "spec")
        || has_property(parent, "apiVersion") && has_property(parent, "kind")
        || parent_path.iter().rev().take(2).any(is_template);
    let has_matching_description = ["ObjectMeta", "Standard object's metadata"]
        .iter()
        .any(|phrase| schema.get_str("description").contains(phrase));
    let has_labels_and_annotations = has_property(schema, "labels") && has_property(schema, "annotations");
    let is_object_meta = has_generated_fields(schema)
        || has_matching_description && name.to_lowercase().contains("meta")
        || name == "metadata" && (is_in_template || has_labels_and_annotations);
    is_object_meta && properties.iter().all(has_expected_type) && list_missing_fields(schema).next().is_some()
}

/// Returns true if `schema` declares what controller-gen does, which is all that a Go project can ask of it.
pub(super) fn has_generated_fields(schema: &Value) -> bool {
    GENERATED_FIELDS.iter().all(|field| schema.get_field("properties").get(field).is_some())
}

/// A fast pre-filter that excludes nearly every schema before [`is_partial`] is called.
pub(super) fn is_candidate(name: &str) -> bool {
    name.ends_with("etadata") || name.ends_with("Meta")
}

fn list_missing_fields(schema: &Value) -> impl Iterator<Item = &str> {
    GENERATED_FIELDS
        .into_iter()
        .chain(OTHER_COMMON_FIELDS)
        .filter(|field| schema.get_field("properties").get(field).is_none())
}

/// Describes how the server handles the fields that `schema` does not declare.
pub(super) fn describe_consequence(schema: &Value) -> String {
    if schema.get_field("properties").entries().is_empty() {
        "is an ObjectMeta with no fields, so its name, labels and annotations are silently dropped".into()
    } else {
        format!(
            "is a partial ObjectMeta: apply rejects {}, and create drops them",
            format_name_list(list_missing_fields(schema))
        )
    }
}
