//! Adapts the validators of `metadata` to cursors.

use crdmatrix_core::CapabilityTracker;
use crdmatrix_core::kubernetes::names;

use crate::builtin::Cursor;
use crate::metadata::{self, ValidateNameFn};
pub(crate) use crate::metadata::{validate_path_segment_name, validate_subdomain_name};

/// `NameIsDNSLabel`.
pub(crate) fn validate_dns_label_name(name: &str, is_prefix: bool, capabilities: &CapabilityTracker) -> Vec<String> {
    names::validate_dns1123_label(&if is_prefix { names::mask_trailing_dash(name) } else { name.into() }, capabilities)
}

/// `NameIsDNS1035Label`.
pub(crate) fn validate_dns1035_name(name: &str, is_prefix: bool, capabilities: &CapabilityTracker) -> Vec<String> {
    names::validate_dns1035_label(&if is_prefix { names::mask_trailing_dash(name) } else { name.into() }, capabilities)
}

/// apimachinery's `ValidateObjectMeta`, for the `metadata` of `object`.
pub(crate) fn validate_generic_object_meta(object: Cursor, validate_name: ValidateNameFn) {
    let meta = object.child("metadata");
    meta.report(|path, errors| metadata::validate_object_meta(meta.value(), validate_name, path, errors));
}

/// The core group's `ValidateObjectMeta`, which most groups use. It also restricts the names of finalizers.
pub(crate) fn validate_object_meta(object: Cursor, validate_name: ValidateNameFn) {
    validate_generic_object_meta(object, validate_name);
    object.child("metadata").child("finalizers").items().for_each(validate_kube_finalizer_name);
}

/// apimachinery's `ValidateObjectMetaUpdate`. The pipeline has already checked the immutable fields.
pub(crate) fn validate_generic_object_meta_update(object: Cursor) {
    let meta = object.child("metadata");
    meta.report(|path, errors| metadata::validate_mutable_fields(meta.value(), path, errors));
}

/// The core group's `ValidateObjectMetaUpdate`.
pub(crate) fn validate_object_meta_update(object: Cursor) {
    validate_generic_object_meta_update(object);
    object.child("metadata").child("finalizers").items().for_each(validate_kube_finalizer_name);
}

/// `validateKubeFinalizerName`.
pub(crate) fn validate_kube_finalizer_name(finalizer: Cursor) {
    let name = finalizer.as_str();
    if !name.contains('/') && !matches!(name, "kubernetes" | "orphan" | "foregroundDeletion") {
        finalizer.invalid("name is neither a standard finalizer name nor is it fully qualified");
    }
}

/// `ValidateLabels`.
pub(crate) fn validate_labels(labels: Cursor) {
    if !labels.is_empty() {
        labels.report(|path, errors| metadata::validate_labels(labels.value(), path, errors));
    }
}

/// `ValidateAnnotations`.
pub(crate) fn validate_annotations(annotations: Cursor) {
    if !annotations.is_empty() {
        annotations.report(|path, errors| metadata::validate_annotations(annotations.value(), path, errors));
    }
}

/// Returns the entry `key` of `metadata.annotations`, present or not.
pub(crate) fn get_annotation<'a>(object: Cursor<'a>, key: &str) -> Cursor<'a> {
    object.child("metadata").child("annotations").key(key)
}

/// `IsPathSegmentName`, for a field that refers to an object or a kind.
pub(crate) fn validate_path_segment(name: Cursor) {
    name.validate_format(|name, _| names::validate_path_segment_name(name, false));
}

/// `ValidateTemplateObjectMeta`, which allows only labels and annotations.
pub(crate) fn validate_template_object_meta(metadata: Cursor) {
    validate_annotations(metadata.child("annotations"));
    validate_labels(metadata.child("labels"));
    for (field, value) in metadata.entries() {
        let is_zero = value.is_empty() && field != "deletionGracePeriodSeconds" && value.value().as_list().is_none();
        if !is_zero && !matches!(field, "annotations" | "labels") {
            // Upstream derives the path from the Go field's name.
            metadata.child_named(if field == "uid" { "uID" } else { field }).forbidden("cannot be set");
        }
    }
}
