//! PersistentVolume, whose spec is also part of a VolumeAttachment.

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::node_labels::warn_about_expression_key;
use super::persistent_volume_claim::{
    VOLUME_MODES, set_pending_phase, validate_access_modes, validate_positive_quantity, validate_volume_mode_unchanged,
    warn_about_storage_class_annotation,
};
use super::persistent_volume_source::{
    supports_mount_options, validate_source, validate_source_unchanged, warn_about_source,
};
use crate::builtin::common::*;
use crate::builtin::groups::pod::defaults::set_volume_source_defaults;
use crate::builtin::groups::pod::node_selector::validate_node_selector;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const MOUNT_OPTIONS_ANNOTATION: &str = "volume.beta.kubernetes.io/mount-options";
const BETA_TO_GA_LABELS: &[(&str, &str)] = &[
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("beta.kubernetes.io/os", "kubernetes.io/os"),
    ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
    ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
];

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults,
    prepare_for_create: |volume, capabilities| {
        drop_disabled_fields(volume, capabilities);
        set_pending_phase(volume);
    },
    prepare_for_update: |volume, _, capabilities| drop_disabled_fields(volume, capabilities),
    warn_on_create: warn_about_volume,
    warn_on_update: |volume, _| warn_about_volume(volume),
    ..KindStrategy::new("", "PersistentVolume", validate_new_volume, validate_update)
};

fn set_defaults(volume: &mut Value, _: &CapabilityTracker) {
    volume.edit_or_insert("spec", |spec| {
        spec.set_if_zero("persistentVolumeReclaimPolicy", "Retain");
        spec.set_if_absent("volumeMode", "Filesystem");
        set_volume_spec_defaults(spec);
    });
}

/// Sets the defaults that apply to the spec of an inline volume too.
pub(crate) fn set_volume_spec_defaults(spec: &mut Value) {
    spec.get_field_mut("capacity").into_iter().for_each(round_resource_list);
    set_volume_source_defaults(spec);
}

fn drop_disabled_fields(volume: &mut Value, capabilities: &CapabilityTracker) {
    if let Some(spec) = volume.get_field_mut("spec")
        && spec.get("volumeAttributesClassName").is_some()
        && capabilities.is_enabled(Feature::VolumeAttributesClassDropped)
    {
        spec.remove_field("volumeAttributesClassName");
    }
}

fn validate_new_volume(volume: Cursor) {
    validate_volume(volume, false);
    validate_mount_options(volume);
}

fn validate_mount_options(volume: Cursor) {
    let annotation = volume.child("metadata").child("annotations").get(MOUNT_OPTIONS_ANNOTATION);
    if let Some(annotation) = annotation.filter(|_| !supports_mount_options(volume.child("spec"))) {
        annotation.forbidden("may not specify mount options for this volume type");
    }
}

fn validate_volume(volume: Cursor, had_attributes_class: bool) {
    validate_object_meta(volume, &validate_subdomain_name);
    let spec = volume.child("spec");
    spec.child("accessModes").require("");
    validate_access_modes(spec.child("accessModes"));
    validate_capacity(spec.child("capacity"));
    spec.child("persistentVolumeReclaimPolicy").validate_supported(&["Delete", "Recycle", "Retain"]);
    if let Some(affinity) = spec.get("nodeAffinity") {
        match affinity.get("required") {
            Some(selector) => validate_node_selector(selector, !spec.is_enabled(Feature::VolumeAffinityLabelValues)),
            None => affinity.child("required").required("must specify required node constraints"),
        }
    }
    validate_source(spec, volume.child("metadata").get_str("name"), spec.has("nodeAffinity"));
    if let Some(class_name) = spec.get_nonzero("storageClassName") {
        class_name.validate_format(validate_dns1123_subdomain);
    }
    spec.child("volumeMode").validate_supported(VOLUME_MODES);
    if let Some(class_name) = spec.get("volumeAttributesClassName")
        && (had_attributes_class || spec.is_enabled(Feature::VolumeAttributesClass))
    {
        if class_name.require("an empty string is disallowed") {
            class_name.validate_format(validate_dns1123_subdomain);
        }
        if !spec.has("csi") {
            spec.child("csi").required("has to be specified when using volumeAttributesClassName");
        }
    }
}

/// `ValidatePersistentVolumeSpec` for a VolumeAttachment's `inlineVolumeSpec`.
pub(crate) fn validate_inline_volume_spec(spec: Cursor) {
    let forbidden_fields = [
        spec.get("claimRef"),
        spec.get_nonzero("capacity"),
        spec.get("nodeAffinity"),
        spec.get_nonzero("storageClassName"),
    ];
    for field in forbidden_fields.into_iter().flatten() {
        field.forbidden("may not be specified in the context of inline volumes");
    }
    if !spec.has("csi") {
        spec.child("csi").required("has to be specified in the context of inline volumes");
    }
    spec.child("accessModes").require("");
    validate_access_modes(spec.child("accessModes"));
    if let Some(policy) = spec.get_nonzero("persistentVolumeReclaimPolicy").filter(|policy| policy.as_str() != "Retain")
    {
        policy.forbidden("may only be Retain in the context of inline volumes");
    }
    validate_source(spec, "", false);
    if let Some(mode) = spec.get("volumeMode").filter(|mode| mode.as_str() != "Filesystem") {
        mode.forbidden("may not specify volumeMode other than Filesystem in the context of inline volumes");
    }
}

fn validate_capacity(capacity: Cursor) {
    capacity.require("");
    if !capacity.has("storage") || capacity.len() > 1 {
        report_unsupported_as(capacity, "core.ResourceList", &["storage"]);
    }
    for (_, quantity) in capacity.entries() {
        let rounded = quantity.to_quantity().round_up(0);
        if rounded.sign() < 0 {
            let value = rounded.as_integer().unwrap_or(rounded.as_approximate_float() as i64);
            quantity.invalid_value(value, "must be a valid resource quantity");
        }
        validate_positive_quantity(quantity);
    }
}

fn validate_update(volume: Cursor, old: Cursor) {
    let (spec, old_spec) = (volume.child("spec"), old.child("spec"));
    let (class_name, old_class_name) =
        (spec.child("volumeAttributesClassName"), old_spec.child("volumeAttributesClassName"));
    validate_volume(volume, old_class_name.is_present());
    validate_mount_options(volume);
    // Both the strategy and `ValidatePersistentVolumeUpdate` validate the volume.
    validate_volume(volume, old_class_name.is_present());
    validate_source_unchanged(spec, old_spec);
    validate_volume_mode_unchanged(spec, old_spec);
    if let Some(old_affinity) = old_spec.get("nodeAffinity") {
        validate_node_affinity_unchanged(spec.child("nodeAffinity"), old_affinity);
    }
    if class_name.value() != old_class_name.value() {
        if !spec.is_enabled(Feature::VolumeAttributesClass) {
            class_name.forbidden("update is forbidden when the VolumeAttributesClass feature gate is disabled");
        }
        if !class_name.is_present() {
            class_name.forbidden("update from non-nil value to nil is forbidden");
        }
    }
}

fn validate_node_affinity_unchanged(affinity: Cursor, old: Cursor) {
    let mut migrated = old.value().clone();
    let old_terms =
        migrated.get_field_mut("required").map_or(&mut [][..], |selector| selector.get_items_mut("nodeSelectorTerms"));
    for (old_term, term) in old_terms.iter_mut().zip(affinity.child("required").child("nodeSelectorTerms").items()) {
        let old_expressions = old_term.get_items_mut("matchExpressions");
        for (old_expression, expression) in old_expressions.iter_mut().zip(term.child("matchExpressions").items()) {
            // Upstream's map lookup returns "" for any other label, so an empty new key also counts as a migration.
            let labels = BETA_TO_GA_LABELS.iter().find(|(beta_label, _)| *beta_label == old_expression.get_str("key"));
            if labels.map_or("", |(_, ga_label)| *ga_label) == expression.get_str("key") {
                old_expression.set_field("key", expression.get_str("key"));
            }
        }
    }
    if !is_semantically_equal(affinity, old.with_value(&migrated)) {
        let detail = "field is immutable, except for updating from beta label to GA";
        report_invalid_as(affinity.with_path("nodeAffinity"), "*core.VolumeNodeAffinity", detail);
    }
}

fn warn_about_volume(volume: Cursor) {
    warn_about_storage_class_annotation(volume);
    let mount_options = get_annotation(volume, MOUNT_OPTIONS_ANNOTATION);
    if mount_options.is_present() && volume.is_enabled(Feature::MountOptionsWarning) {
        mount_options.warn(r#"deprecated since v1.31; use "mountOptions" attribute instead"#);
    }
    let spec = volume.child("spec");
    let policy = spec.child("persistentVolumeReclaimPolicy");
    if policy.as_str() == "Recycle" && volume.is_enabled(Feature::RecyclePolicyWarning) {
        policy.warn(
            "The Recycle reclaim policy is deprecated. Instead, the recommended approach is to use dynamic provisioning.",
        );
    }
    let terms = spec.child("nodeAffinity").child("required").child("nodeSelectorTerms").items();
    terms.flat_map(|term| term.child("matchExpressions").items()).for_each(warn_about_expression_key);
    warn_about_source(spec);
}
