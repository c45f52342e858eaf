//! PersistentVolumeClaim, whose spec is also part of pods and StatefulSets.
//!
//! Only a controller binds a claim, so the rules here are those for a claim that is not bound.

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit, internal};
use crate::field_error::BadValue;

pub(super) const VOLUME_MODES: &[&str] = &["Block", "Filesystem"];
const ACCESS_MODES: &[&str] = &["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];
const STORAGE_CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults: |claim, _| {
        claim.edit_or_insert("spec", set_claim_spec_defaults);
        set_pending_phase(claim);
    },
    prepare_for_create: |claim, capabilities| prepare_spec(claim, &Value::Null, capabilities),
    prepare_for_update: prepare_spec,
    warn_on_create: warn_about_claim,
    warn_on_update: |claim, _| warn_about_claim(claim),
    ..KindStrategy::new("", "PersistentVolumeClaim", validate_claim, validate_update)
};

pub(super) fn set_pending_phase(object: &mut Value) {
    object.edit_or_insert("status", |status| status.set_if_zero("phase", "Pending"));
}

pub(crate) fn set_claim_spec_defaults(spec: &mut Value) {
    spec.set_if_absent("volumeMode", "Filesystem");
    for name in ["limits", "requests"] {
        spec.get_nested_mut(&["resources", name]).into_iter().for_each(round_resource_list);
    }
}

fn prepare_spec(claim: &mut Value, old: &Value, capabilities: &CapabilityTracker) {
    let (Some(spec), old_spec) = (claim.get_field_mut("spec"), old.get_field("spec")) else { return };
    drop_unless_enabled(spec, "volumeAttributesClassName", Feature::VolumeAttributesClass, capabilities);
    let has_namespace = |spec: &Value| !spec.get_field("dataSourceRef").get_str("namespace").is_empty();
    let had_data_source = !old_spec.get_field("dataSourceRef").is_null();
    if has_namespace(spec) && !had_data_source {
        spec.remove_field("dataSourceRef");
    }
    let (source, reference) = (spec.get_field("dataSource").clone(), spec.get_field("dataSourceRef").clone());
    let is_builtin_source = matches!(
        (source.get_str("apiGroup"), source.get_str("kind")),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    if source.is_null() && !reference.is_null() && !has_namespace(spec) {
        let local_reference: Map =
            reference.entries().iter().filter(|(name, _)| name != "namespace").cloned().collect();
        spec.set_field("dataSource", local_reference);
    } else if reference.is_null() && !source.is_null() && (is_builtin_source || had_data_source) {
        spec.set_field("dataSourceRef", source);
    } else if reference.is_null() {
        spec.remove_field("dataSource");
    }
}

fn validate_claim(claim: Cursor) {
    validate_object_meta(claim, &validate_subdomain_name);
    validate_claim_spec(claim.child("spec"));
}

pub(crate) fn validate_claim_spec(spec: Cursor) {
    validate_spec(spec, false);
}

fn validate_spec(spec: Cursor, allows_invalid_api_group: bool) {
    spec.child("accessModes").require("at least 1 access mode is required");
    validate_label_selector(spec.child("selector"));
    validate_access_modes(spec.child("accessModes"));
    let storage = get_storage_request(spec).with_path_of(spec.child("resources").key("storage"));
    if storage.is_present() {
        validate_positive_quantity(storage);
    } else {
        storage.required("");
    }
    if let Some(class_name) = spec.get_nonzero("storageClassName") {
        class_name.validate_format(validate_dns1123_subdomain);
    }
    if let Some(mode) = spec.get("volumeMode") {
        mode.validate_supported(VOLUME_MODES);
    }
    for source in [spec.get("dataSource"), spec.get("dataSourceRef")].into_iter().flatten() {
        validate_data_source(source, allows_invalid_api_group);
    }
    validate_data_sources_match(spec);
    if let Some(class_name) = spec.get_nonzero("volumeAttributesClassName")
        && spec.is_enabled(Feature::VolumeAttributesClass)
    {
        class_name.validate_format(validate_dns1123_subdomain);
    }
}

fn get_storage_request(spec: Cursor) -> Cursor {
    spec.child("resources").child("requests").key("storage")
}

/// `ValidatePositiveQuantityValue`.
pub(super) fn validate_positive_quantity(quantity: Cursor) {
    if quantity.to_quantity().sign() <= 0 {
        quantity.invalid_value(quantity.as_str(), "must be greater than zero");
    }
}

pub(super) fn validate_access_modes(modes: Cursor) {
    modes.items().for_each(|mode| mode.with_path_of(modes).validate_supported(ACCESS_MODES));
    let supported = modes.items().map(Cursor::as_str).filter(|mode| ACCESS_MODES.contains(mode));
    let (single_pod, others): (Vec<_>, Vec<_>) = supported.partition(|&mode| mode == "ReadWriteOncePod");
    if !single_pod.is_empty() && !others.is_empty() {
        modes.forbidden("may not use ReadWriteOncePod with other access modes");
    }
}

fn validate_data_source(source: Cursor, allows_invalid_api_group: bool) {
    source.child("name").require("");
    source.child("kind").require("");
    match source.get_nonzero("apiGroup") {
        Some(api_group) if !allows_invalid_api_group => api_group.validate_format(validate_dns1123_subdomain),
        None if source.get_str("kind") != "PersistentVolumeClaim" => {
            let detail = "must be 'PersistentVolumeClaim' when referencing the default apiGroup";
            source.invalid_value(source.get_str("kind"), detail);
        }
        _ => {}
    }
    if let Some(namespace) = source.get_nonzero("namespace") {
        namespace.validate_format(validate_dns1123_label);
    }
}

fn validate_data_sources_match(spec: Cursor) {
    let (Some(source), Some(reference)) = (spec.get("dataSource"), spec.get("dataSourceRef")) else { return };
    // Upstream passes a `*field.Path` as the invalid value.
    let go_syntax = r#"field.Path{name:"dataSource", index:"", parent:(*field.Path)(0x0)}"#.into();
    let value = BadValue::Typed { go_syntax, json: "{}".into() };
    if !reference.get_str("namespace").is_empty() {
        spec.invalid_value(value, "may not be specified when dataSourceRef.namespace is specified");
    } else if source.has("apiGroup") != reference.has("apiGroup")
        || ["apiGroup", "kind", "name"].iter().any(|name| source.get_str(name) != reference.get_str(name))
    {
        spec.invalid_value(value, "must match dataSourceRef");
    }
}

fn validate_update(claim: Cursor, old: Cursor) {
    let (spec, old_spec) = (claim.child("spec"), old.child("spec"));
    validate_object_meta_update(claim);
    repeat_for_update(claim, Feature::UpdatesValidatedOnce, |claim| {
        validate_object_meta(claim, &validate_subdomain_name);
        validate_spec(spec, old_spec.child("dataSourceRef").has("apiGroup"));
    });
    validate_spec_unchanged(claim, old);
    let size = get_storage_request(spec).to_quantity();
    if size < get_storage_request(old_spec).to_quantity() {
        let request = spec.child("resources").child("requests").child("storage");
        if !spec.is_enabled(Feature::RecoverVolumeExpansionFailure) {
            request.forbidden("field can not be less than previous value");
        } else if size.sign() <= 0 {
            request.forbidden("field can not be less than status.capacity");
        }
    }
    validate_volume_mode_unchanged(spec, old_spec);
}

pub(super) fn validate_volume_mode_unchanged(spec: Cursor, old_spec: Cursor) {
    validate_immutable_as(spec.child("volumeMode").with_path("volumeMode"), old_spec.child("volumeMode"), "*string");
}

/// An update may only set `volumeName` and `storageClassName`, once each.
fn validate_spec_unchanged(claim: Cursor, old: Cursor) {
    let (spec, old_spec) = (claim.child("spec"), old.child("spec"));
    let (mut masked_spec, mut masked_old_spec) = (spec.value().clone(), old_spec.value().clone());
    if old_spec.get_str("volumeName").is_empty() {
        masked_old_spec.set_field("volumeName", spec.child("volumeName").value().clone());
    }
    let [annotation, old_annotation] = [claim, old].map(|claim| get_annotation(claim, STORAGE_CLASS_ANNOTATION));
    let sets_class = !old_spec.has("storageClassName")
        && spec.has("storageClassName")
        && (!old_annotation.is_present() || spec.get_str("storageClassName") == old_annotation.as_str());
    if sets_class {
        masked_spec.remove_field("storageClassName");
    }
    if annotation.as_str() != old_annotation.as_str() && (annotation.is_present() || !sets_class) {
        let path = claim.child("metadata").child("annotations").child(STORAGE_CLASS_ANNOTATION);
        path.invalid_value(annotation.as_str(), IMMUTABLE_MESSAGE);
    }
    if !is_semantically_equal(spec.with_value(&masked_spec), old_spec.with_value(&masked_old_spec)) {
        let type_name = "core.PersistentVolumeClaimSpec";
        spec.forbidden(&format!(
            "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound \
             claims\n{}",
            internal::format_diff(
                type_name,
                &masked_old_spec,
                &spec.with_value(&masked_spec).to_submitted_form(),
                spec.capabilities()
            )
        ));
    }
}

fn warn_about_claim(claim: Cursor) {
    warn_about_storage_class_annotation(claim);
    warn_claim_spec(claim.child("spec"));
}

pub(super) fn warn_about_storage_class_annotation(object: Cursor) {
    let annotation = get_annotation(object, STORAGE_CLASS_ANNOTATION);
    if annotation.is_present() {
        annotation.warn(r#"deprecated since v1.8; use "storageClassName" attribute instead"#);
    }
}

/// `GetWarningsForPersistentVolumeClaimSpec`.
pub(crate) fn warn_claim_spec(spec: Cursor) {
    for storage in ["requests", "limits"].map(|name| spec.child("resources").child(name).key("storage")) {
        let quantity = storage.to_quantity();
        if quantity.round_up(0) != quantity {
            storage.warn(&format!("fractional byte value \"{}\" is invalid, must be an integer", storage.as_str()));
        }
    }
}
