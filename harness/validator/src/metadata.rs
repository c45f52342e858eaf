//! Validates an object's `metadata`.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::strconv;
use crdmatrix_core::kubernetes::names;
use crdmatrix_core::{Capability, CapabilityTracker, GroupVersionKind, ObjectView, Str, Value};
use foldhash::HashSet;

use crate::edit;
use crate::field_error::{BadValue, ErrorList};

const MAX_ANNOTATIONS_BYTES: usize = 256 * 1024;
const FINALIZER_ORPHAN: &str = "orphan";
const FINALIZER_FOREGROUND: &str = "foregroundDeletion";

/// Returns the error messages for a name, or for a `generateName` prefix if the second argument is true.
pub(crate) type ValidateNameFn<'a> = &'a dyn Fn(&str, bool, &CapabilityTracker) -> Vec<String>;

pub(crate) fn validate_subdomain_name(name: &str, is_prefix: bool, capabilities: &CapabilityTracker) -> Vec<String> {
    match is_prefix {
        true => names::validate_dns1123_subdomain(&names::mask_trailing_dash(name), capabilities),
        false => names::validate_dns1123_subdomain(name, capabilities),
    }
}

pub(crate) fn validate_path_segment_name(name: &str, is_prefix: bool, _: &CapabilityTracker) -> Vec<String> {
    names::validate_path_segment_name(name, is_prefix)
}

/// Validates the metadata of a new object. The namespace, if required, is already set.
pub(crate) fn validate_object_meta(
    metadata: &Value,
    validate_name: ValidateNameFn,
    path: FieldPath,
    errors: &mut ErrorList,
) {
    if metadata.get_str("name").is_empty() {
        errors.required(path.child("name"), "name or generateName is required");
    }
    validate_object_meta_with_optional_name(metadata, validate_name, path, errors);
}

/// Validates metadata in which the name is optional.
pub(crate) fn validate_object_meta_with_optional_name(
    metadata: &Value,
    validate_name: ValidateNameFn,
    path: FieldPath,
    errors: &mut ErrorList,
) {
    let capabilities = errors.capabilities;
    for (field, is_prefix) in [("generateName", true), ("name", false)] {
        let name = metadata.get_str(field);
        if !name.is_empty() {
            errors.invalid_for_each(path.child(field), name, validate_name(name, is_prefix, capabilities));
        }
    }
    let namespace = metadata.get_str("namespace");
    if !namespace.is_empty() {
        errors.invalid_for_each(
            path.child("namespace"),
            namespace,
            names::validate_dns1123_label(namespace, capabilities),
        );
    }
    if let Some(generation @ ..0) = metadata.get_field("generation").as_int() {
        errors.invalid(path.child("generation"), generation, "must be greater than or equal to 0");
    }
    validate_mutable_fields(metadata, path, errors);
    validate_finalizers(metadata.get_field("finalizers").items(), path.child("finalizers"), errors);
}

/// Validates the metadata of an update. The generic registry and the kind's strategy repeat some of the checks.
pub(crate) fn validate_object_meta_update(metadata: &Value, errors: &mut ErrorList) {
    validate_common_update_fields(metadata, errors);
    validate_mutable_fields(metadata, FieldPath::new("metadata"), errors);
}

/// The generic registry's part of [`validate_object_meta_update`].
pub(crate) fn validate_common_update_fields(metadata: &Value, errors: &mut ErrorList) {
    let path = FieldPath::new("metadata");
    validate_object_meta(metadata, &validate_path_segment_name, path, errors);
    validate_mutable_fields(metadata, path, errors);
}

pub(crate) fn validate_mutable_fields(metadata: &Value, path: FieldPath, errors: &mut ErrorList) {
    validate_labels(metadata.get_field("labels"), path.child("labels"), errors);
    validate_annotations(metadata.get_field("annotations"), path.child("annotations"), errors);
    validate_owner_references(metadata.get_field("ownerReferences").items(), path.child("ownerReferences"), errors);
    validate_managed_fields(metadata.get_field("managedFields").items(), path.child("managedFields"), errors);
}

pub(crate) fn validate_labels(labels: &Value, path: FieldPath, errors: &mut ErrorList) {
    let capabilities = errors.capabilities;
    for (key, value) in iter_string_map(labels, capabilities) {
        errors.invalid_for_each(path, key, names::validate_qualified_name(key, capabilities));
        errors.invalid_for_each(path, value, names::validate_label_value(value, capabilities));
    }
}

pub(crate) fn validate_annotations(annotations: &Value, path: FieldPath, errors: &mut ErrorList) {
    let capabilities = errors.capabilities;
    let mut total_bytes = 0;
    for (key, value) in iter_string_map(annotations, capabilities) {
        errors.invalid_for_each(path, key, names::validate_qualified_name(&key.to_lowercase(), capabilities));
        total_bytes += key.len() + value.len();
    }
    if total_bytes > MAX_ANNOTATIONS_BYTES {
        let legacy_detail = format!("must have at most {MAX_ANNOTATIONS_BYTES} bytes");
        errors.too_long(path, MAX_ANNOTATIONS_BYTES as i64, &legacy_detail);
    }
}

/// Iterates over a string map. Server-side apply keeps nulls, and older releases ignore a map that contains one.
fn iter_string_map<'v>(map: &'v Value, capabilities: &CapabilityTracker) -> impl Iterator<Item = (&'v Str, &'v str)> {
    let is_ignored =
        map.entries().iter().any(|(_, value)| value.is_null()) && !capabilities.has(Capability::NullLabels);
    map.entries().iter().filter(move |_| !is_ignored).map(|(key, value)| (key, value.as_str().unwrap_or("")))
}

fn validate_owner_references(owners: &[Value], path: FieldPath, errors: &mut ErrorList) {
    let mut controller = None;
    for (index, owner) in owners.iter().enumerate() {
        validate_owner_reference(owner, path, index, errors);
        if owner.get_field("controller").as_bool() == Some(true) {
            let name = format!("{}/{}", owner.get_str("kind"), owner.get_str("name"));
            match &controller {
                None => controller = Some(name),
                Some(first) => {
                    let conflict = format!("Found \"true\" in references for {first} and {name}");
                    let detail = format!("Only one reference can have Controller set to true. {conflict}");
                    errors.invalid(path, BadValue::from_structs("v1.OwnerReference", owners), &detail);
                }
            }
        }
    }
}

fn validate_owner_reference(owner: &Value, list_path: FieldPath, index: usize, errors: &mut ErrorList) {
    let api_version = owner.get_str("apiVersion");
    let GroupVersionKind { group, version, kind } =
        GroupVersionKind::parse(api_version, owner.get_str("kind")).unwrap_or_default();
    let empty_fields: Vec<_> =
        ["kind", "name", "uid"].into_iter().filter(|name| owner.get_str(name).is_empty()).collect();
    let is_event = (group, version, kind) == ("", "v1", "Event");
    if !version.is_empty() && empty_fields.is_empty() && !is_event {
        return;
    }
    let is_indexed = errors.has_capability(Capability::OwnerReferenceErrors);
    let path = if is_indexed { list_path.index(index) } else { list_path };
    if api_version.is_empty() && is_indexed {
        errors.required(path.child("apiVersion"), "must not be empty");
    } else if version.is_empty() {
        let detail = if is_indexed { "must be <group>/<version> or <version>" } else { "version must not be empty" };
        errors.invalid(path.child("apiVersion"), api_version, detail);
    }
    for field in empty_fields {
        if is_indexed {
            errors.required(path.child(field), "must not be empty");
        } else {
            let subject = format!("{field} ");
            errors.invalid(path.child(field), "", &format!("{}must not be empty", errors.get_legacy_text(&subject)));
        }
    }
    if is_event {
        errors.invalid(path, owner.clone(), "/v1, Kind=Event is disallowed from being an owner");
    }
}

fn validate_managed_fields(entries: &[Value], path: FieldPath, errors: &mut ErrorList) {
    for (index, entry) in entries.iter().enumerate() {
        let path = path.index(index);
        match entry.get_str("operation") {
            "Apply" | "Update" => {}
            operation if !errors.has_capability(Capability::OwnerReferenceErrors) => {
                errors.invalid(path.child("operation"), operation, "must be `Apply` or `Update`");
            }
            "" => errors.required(path.child("operation"), "must not be empty"),
            operation => errors.not_supported(path.child("operation"), operation, &["Apply", "Update"]),
        }
        if !matches!(entry.get_str("fieldsType"), "" | "FieldsV1") {
            errors.invalid(path.child("fieldsType"), entry.get_str("fieldsType"), "must be `FieldsV1`");
        }
    }
}

fn validate_finalizers(finalizers: &[Value], path: FieldPath, errors: &mut ErrorList) {
    for finalizer in finalizers.iter().filter_map(Value::as_str) {
        errors.invalid_for_each(path, finalizer, names::validate_qualified_name(finalizer, errors.capabilities));
    }
    if [FINALIZER_ORPHAN, FINALIZER_FOREGROUND].into_iter().all(|name| finalizers.contains(&name.into())) {
        let detail = format!("finalizer {FINALIZER_ORPHAN} and {FINALIZER_FOREGROUND} cannot be both set");
        errors.invalid(path, BadValue::from_strings(finalizers), &detail);
    }
}

/// Returns the finalizers that are in `metadata` but not in `old`, sorted.
pub(crate) fn list_added_finalizers<'v>(metadata: &'v Value, old: &Value) -> Vec<&'v Value> {
    let old_finalizers: HashSet<_> = old.get_field("finalizers").items().iter().collect();
    let mut added: Vec<_> = metadata
        .get_field("finalizers")
        .items()
        .iter()
        .filter(|finalizer| !old_finalizers.contains(finalizer))
        .collect();
    added.sort_by_key(|finalizer| finalizer.as_str());
    added
}

/// Warns about each added finalizer that is not domain-qualified.
pub(crate) fn warn_unqualified_finalizers(metadata: &Value, old: &Value, errors: &mut ErrorList) {
    for name in list_added_finalizers(metadata, old).into_iter().filter_map(Value::as_str) {
        if !name.contains('/') && ![FINALIZER_ORPHAN, FINALIZER_FOREGROUND, "kubernetes"].contains(&name) {
            let has_domain = name.contains('.') && errors.has_capability(Capability::FinalizerPathWarning);
            errors.warnings.push(format!(
                "metadata.finalizers: {}: prefer a domain-qualified finalizer name {}to avoid accidental conflicts \
                 with other finalizer writers",
                strconv::quote(name),
                if has_domain { "including a path (/) " } else { "" },
            ));
        }
    }
}

/// Removes duplicate owner references, and adds the server's warning.
pub(crate) fn dedup_owner_references(object: &mut Value, errors: &mut ErrorList) {
    let mut seen = HashSet::default();
    let owners = ObjectView(object).metadata().get_field("ownerReferences").items();
    let (unique, duplicates): (Vec<_>, Vec<_>) = owners.iter().cloned().partition(|owner| seen.insert(owner.clone()));
    if !duplicates.is_empty() {
        errors.warnings.push(format!(
            ".metadata.ownerReferences contains duplicate entries; API server dedups owner references in 1.20+, and \
             may reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: {}",
            duplicates.iter().map(|owner| owner.get_str("uid")).collect::<Vec<_>>().join(", "),
        ));
        edit::update_map_field(object, "metadata", |metadata| metadata.insert("ownerReferences", unique));
    }
}

#[cfg(test)]
mod tests {
    use crate::Mode;
    use crate::test_support::{build_crd, build_widget, send_objects, summarize_verdict};

    #[test]
    fn validates_object_meta() {
        for (metadata, expected) in [
            ("{name: a.b, labels: {example.com/a: b}}", "1"),
            ("{generateName: a-}", "1"),
            ("{}", "422 metadata.name:Required"),
            ("{name: A}", "422 metadata.name:Invalid"),
            ("{name: a, labels: {a: -b}}", "422 metadata.labels:Invalid"),
            ("{name: a, annotations: {a/b/c: d}}", "422 metadata.annotations:Invalid"),
            ("{name: a, finalizers: [orphan, foregroundDeletion]}", "422 metadata.finalizers:Invalid"),
            (
                "{name: a, ownerReferences: [{apiVersion: a/b/c, kind: A, name: a, uid: a}]}",
                "422 metadata.ownerReferences.apiVersion:Invalid",
            ),
        ] {
            let verdict = send_objects(Mode::Create, &[build_crd("{type: integer}"), build_widget(metadata, "1")]);
            assert_eq!(summarize_verdict(&verdict), expected, "{metadata}");
        }
    }
}
