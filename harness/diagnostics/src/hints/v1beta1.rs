//! Converts a CRD from `apiextensions.k8s.io/v1beta1`, which no supported release serves.

use crdmatrix_core::crd::{CrdVersionView, CrdView};
use crdmatrix_core::{Map, ObjectView, Value};
use crdmatrix_yaml::PathSegment;

use super::{ErrorSite, Hint};
use crate::edit::{create_map, join_path, set_at_path};
use crate::keywords::PRESERVE_UNKNOWN_FIELDS;
use crate::schemas::{self};

/// Fields of the v1beta1 `spec`, and their names in each element of the v1 `spec.versions`.
const PER_VERSION_FIELDS: [(&str, &str); 3] = [
    ("validation", "schema"),
    ("subresources", "subresources"),
    ("additionalPrinterColumns", "additionalPrinterColumns"),
];

pub(super) fn suggest_v1_conversion(site: &ErrorSite) -> Option<Hint> {
    if ObjectView(site.get_root()).api_version() != "apiextensions.k8s.io/v1beta1" {
        return None;
    }
    let mut spec = CrdView(site.get_root()).spec().as_map()?.clone();
    let single_version = spec
        .remove("version")
        .map(|name| create_map([("name", name), ("served", true.into()), ("storage", true.into())]));
    let mut versions = spec.get("versions").map_or(Vec::new(), |list| list.items().to_vec());
    versions.extend(single_version.filter(|_| versions.is_empty()));
    for (old_name, new_name) in PER_VERSION_FIELDS {
        if let Some(shared) = spec.remove(old_name) {
            let versions_without_field = versions.iter_mut().filter(|version| version.get(new_name).is_none());
            versions_without_field.for_each(|version| set_at_path(version, &[new_name.into()], Some(shared.clone())));
        }
    }
    let preserves_unknown_fields =
        spec.remove("preserveUnknownFields").and_then(|value| value.as_bool()) != Some(false);
    versions.iter_mut().for_each(|version| convert_version(version, preserves_unknown_fields));
    spec.insert("versions", versions);
    if !spec.contains_key("scope") {
        spec.insert("scope", "Namespaced");
    }
    spec.get_mut("conversion").and_then(Value::as_map_mut).map(convert_webhook);
    let text = "v1beta1 was removed in Kubernetes 1.22: use `apiextensions.k8s.io/v1`, with a schema in each of `spec.versions`";
    let changes =
        [(vec!["apiVersion".into()], Some("apiextensions.k8s.io/v1".into())), (vec!["spec".into()], Some(spec.into()))];
    Some(Hint::new_safe_fix(text, changes).with_marker("controller-gen crd:crdVersions=v1"))
}

fn convert_version(version: &mut Value, preserves_unknown_fields: bool) {
    let mut schema = CrdVersionView(version).schema().clone();
    if schema.get("type").is_none() {
        set_at_path(&mut schema, &["type".into()], Some("object".into()));
    }
    // v1 prunes unknown fields unless an object opts out; v1beta1 did not prune.
    let mut added_keywords: Vec<(Vec<PathSegment>, &str, Value)> = Vec::new();
    schemas::walk_schema(&schema, &mut Vec::new(), &mut |path, node| {
        let is_object =
            node.get("type").map_or(node.get("properties").is_some(), |name| name.as_str() == Some("object"));
        if is_object {
            added_keywords.push((path.to_vec(), "type", "object".into()));
        }
        let is_root_metadata = path == join_path(&[], &["properties", "metadata"]);
        if preserves_unknown_fields && is_object && node.get("additionalProperties").is_none() && !is_root_metadata {
            added_keywords.push((path.to_vec(), PRESERVE_UNKNOWN_FIELDS, true.into()));
        }
        !is_root_metadata
    });
    for (path, keyword, value) in added_keywords {
        set_at_path(&mut schema, &join_path(&path, &[keyword]), Some(value));
    }
    set_at_path(version, &join_path(&[], &["schema", "openAPIV3Schema"]), Some(schema));
    if let Some(Value::List(columns)) =
        version.as_map_mut().and_then(|fields| fields.get_mut("additionalPrinterColumns"))
    {
        for column in columns.make_mut().iter_mut().filter_map(Value::as_map_mut) {
            if let Some(path) = column.remove("JSONPath") {
                column.insert("jsonPath", path);
            }
        }
    }
}

fn convert_webhook(conversion: &mut Map) {
    let review_versions =
        conversion.remove("conversionReviewVersions").unwrap_or_else(|| vec!["v1beta1".into()].into());
    if let Some(client_config) = conversion.remove("webhookClientConfig") {
        conversion.insert(
            "webhook",
            create_map([("clientConfig", client_config), ("conversionReviewVersions", review_versions)]),
        );
    }
}
