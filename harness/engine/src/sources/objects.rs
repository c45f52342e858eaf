//! Classifies a document as a manifest, a list of manifests, or another tool's configuration.

use crdmatrix_core::object_meta::{EXPORT_MARKER_FIELDS, SERVER_SET_FIELDS};
use crdmatrix_core::{ObjectView, Value};
use crdmatrix_yaml::Document;

use super::Origin;
use crate::plan::with_metadata;

/// API groups of files that tools read from disk, and that no cluster serves.
const TOOL_GROUPS: &[&str] = &[
    "audit.k8s.io",
    "builtin",
    "chainsaw.kyverno.io",
    "cli.kyverno.io",
    "controller-runtime.sigs.k8s.io",
    "ctlptl.dev",
    "k3d.io",
    "kind.x-k8s.io",
    "kpt.dev",
    "kubeadm.k8s.io",
    "kustomize.config.k8s.io",
    "kuttl.dev",
    "scorecard.operatorframework.io",
    "skaffold",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DocumentClass {
    Manifest,
    /// Has a configuration's `apiVersion` or `kind`, and neither `metadata` nor `spec`.
    ComponentConfig,
    ToolConfig,
    /// Resembles a manifest, but lacks a valid `apiVersion` or `kind`.
    Incomplete,
    Other,
}

pub(super) fn classify_document(object: &Value) -> DocumentClass {
    let (version, kind) = (ObjectView(object).api_version(), ObjectView(object).kind());
    if version.is_empty() || kind.is_empty() {
        let is_manifest = resembles_manifest(object) || object.items().iter().any(is_complete_manifest);
        return if is_manifest { DocumentClass::Incomplete } else { DocumentClass::Other };
    }
    let is_local =
        ObjectView(object).metadata().get_field("annotations").get_str("config.kubernetes.io/local-config") == "true";
    if is_local || version.split('/').next().is_some_and(|group| TOOL_GROUPS.contains(&group)) {
        return DocumentClass::ToolConfig;
    }
    let is_configuration = ObjectView(object).group_kind().group.contains("config")
        || kind.ends_with("Config")
        || kind.ends_with("Configuration") && !version.starts_with("admissionregistration.");
    let has_body = find_key(object, "metadata").or(find_key(object, "spec")).is_some();
    if is_configuration && !has_body { DocumentClass::ComponentConfig } else { DocumentClass::Manifest }
}

/// Returns the key of `object` that equals `name` if case is ignored.
fn find_key<'a>(object: &'a Value, name: &str) -> Option<&'a str> {
    object.entries().iter().map(|(key, _)| key.as_str()).find(|key| key.eq_ignore_ascii_case(name))
}

/// Returns true if `object` has `apiVersion` or `kind` and a second key of a manifest, in any case.
fn resembles_manifest(object: &Value) -> bool {
    let count_keys = |names: [&str; 2]| names.into_iter().filter_map(|name| find_key(object, name)).count();
    let type_key_count = count_keys(["apiVersion", "kind"]);
    type_key_count > 0 && type_key_count + count_keys(["metadata", "spec"]) > 1
}

fn is_complete_manifest(object: &Value) -> bool {
    ["apiVersion", "kind", "metadata"].iter().all(|key| object.get(key).is_some())
}

pub(super) fn is_matrix(object: &Value) -> bool {
    ["version", "sets"].iter().all(|field| object.get(field).is_some())
}

/// Returns the error message for a document that is not a manifest.
pub(super) fn describe_non_manifest(object: &Value) -> String {
    if object.as_map().is_none() {
        return "this document is not a manifest: it is not a map with `apiVersion` and `kind`".into();
    }
    if is_matrix(object) {
        return "this is a matrix file; pass it with --matrix".into();
    }
    let missing: Vec<_> = ["apiVersion", "kind"].into_iter().filter(|field| object.get_str(field).is_empty()).collect();
    let misspelled_key = missing.iter().find_map(|name| find_key(object, name).filter(|key| key != name));
    let suffix = misspelled_key.map(|key| format!("; keys are case-sensitive, and it has `{key}`")).unwrap_or_default();
    format!("this document is not a manifest: it has no `{}`{suffix}", missing.join("` and no `"))
}

pub(super) fn is_list(object: &Value) -> bool {
    ObjectView(object).kind().ends_with("List") && matches!(object.get("items"), Some(Value::List(_) | Value::Null))
}

/// Calls `visit` with `document`, or with each item if it is a list. Strips server-set fields.
pub(super) fn flatten_list(mut document: Document, visit: &mut impl FnMut(Document)) {
    let object = document.value();
    let Some(item_kind) = ObjectView(object).kind().strip_suffix("List").filter(|_| is_list(object)) else {
        strip_server_fields(&mut document);
        return visit(document);
    };
    for mut item in document.split_items() {
        // The API server omits `kind` and `apiVersion` from the items of a typed list.
        if let Some(fields) = item.value_mut().as_map_mut()
            && !fields.contains_key("kind")
            && !fields.contains_key("apiVersion")
        {
            fields.insert("kind", item_kind);
            fields.insert("apiVersion", ObjectView(object).api_version());
        }
        strip_server_fields(&mut item);
        visit(item);
    }
}

/// Gives an Argo CD hook with only a `generateName` a name of the form that Argo CD creates it under: the prefix, the
/// commit, the phase and the time. Argo CD also runs Helm's hooks, but Helm itself deletes a hook by name first.
pub(super) fn set_hook_name(document: &mut Document, origin: Origin) {
    let object = ObjectView(document.value());
    if !object.name().is_empty() {
        return;
    }
    let prefix = object.metadata().get_str("generateName");
    let annotations = object.metadata().get_field("annotations");
    let helm_phases = annotations.get("helm.sh/hook").filter(|_| origin != Origin::Helm);
    let phases = annotations.get("argocd.argoproj.io/hook").or(helm_phases).and_then(Value::as_str).unwrap_or_default();
    let phase = phases.split(',').next().unwrap_or_default().trim().to_lowercase();
    if !prefix.is_empty() && !phase.is_empty() {
        let name = format!("{prefix}0000000-{phase}-0000000000");
        *document.value_mut() = with_metadata(object.0, "name", Some(name.into()));
    }
}

fn strip_server_fields(document: &mut Document) {
    let metadata = ObjectView(document.value()).metadata();
    if EXPORT_MARKER_FIELDS.iter().filter(|field| !metadata.get_str(field).is_empty()).count() < 2 {
        return;
    }
    let metadata = document.value_mut().as_map_mut().and_then(|object| object.get_mut("metadata")?.as_map_mut());
    if let Some(metadata) = metadata {
        for field in SERVER_SET_FIELDS {
            metadata.remove(field);
        }
    }
}
