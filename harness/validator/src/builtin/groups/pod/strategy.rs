//! The kind Pod.

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::affinity::{edit_pod_affinity_terms, merge_label_keys};
use super::annotations::{validate_immutable_annotations, validate_pod_annotations};
use super::app_armor::{synchronize_app_armor, validate_app_armor_consistency, warn_about_pod_app_armor};
use super::containers::validate_image_padding;
use super::context::PodContext;
use super::defaults::set_pod_defaults;
use super::disabled_fields::drop_disabled_fields;
use super::pod_resources::{compute_qos_class, set_pod_resource_defaults};
use super::seccomp::validate_seccomp_consistency;
use super::spec::validate_pod_spec;
use super::template::warn_about_name;
use super::update::validate_spec_update;
use super::warnings::warn_about_pod;
use crate::builtin::common::{validate_object_meta, validate_object_meta_update, validate_subdomain_name};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    generation_feature: Some(Feature::PodGeneration),
    set_defaults: |pod, capabilities| pod.edit_or_insert("spec", |spec| set_pod_defaults(spec, capabilities)),
    warn_before_create: warn_about_pod_app_armor,
    prepare_for_create,
    prepare_for_update,
    warn_on_create: |pod| {
        warn_about_name(pod, "the Pod's hostname");
        warn_about_pod(pod);
    },
    ..KindStrategy::new("", "Pod", validate, validate_update)
};

fn prepare_for_create(pod: &mut Value, capabilities: &CapabilityTracker) {
    drop_disabled_fields(pod, capabilities);
    synchronize_app_armor(pod, capabilities);
    let labels = pod.get_field("metadata").get_field("labels").clone();
    let Some(spec) = pod.get_field_mut("spec") else { return };
    edit_pod_affinity_terms(spec, &mut |term| merge_label_keys(term, &labels));
    for constraint in spec.get_items_mut("topologySpreadConstraints") {
        if capabilities.is_enabled(Feature::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
            merge_label_keys(constraint, &labels);
        }
    }
    if spec.get("resources").is_some() && capabilities.is_enabled(Feature::PodLevelResourcesFixDefaulting) {
        set_pod_resource_defaults(spec, capabilities);
    }
    let qos_class = compute_qos_class(spec);
    pod.edit_or_insert("status", |status| {
        status.set_field("phase", "Pending");
        status.set_field("qosClass", qos_class);
    });
}

fn prepare_for_update(pod: &mut Value, old: &Value, capabilities: &CapabilityTracker) {
    if let Some(resources) = old.get_field("spec").get("resources")
        && capabilities.is_enabled(Feature::PodLevelResourcesFixDefaulting)
    {
        pod.edit_or_insert("spec", |spec| spec.set_if_absent("resources", resources.clone()));
    }
    drop_disabled_fields(pod, capabilities);
}

/// `ValidatePodCreate`.
fn validate(pod: Cursor) {
    let (annotations, spec) = (pod.child("metadata").child("annotations"), pod.child("spec"));
    validate_metadata_and_spec(pod, &Value::Null);
    if let Some(containers) = spec.get_nonzero("ephemeralContainers") {
        containers.forbidden("cannot be set on create");
    }
    if let Some(node_name) = spec.get_nonzero("nodeName").filter(|_| !spec.child("schedulingGates").is_empty()) {
        node_name.forbidden("cannot be set until all schedulingGates have been cleared");
    }
    validate_seccomp_consistency(annotations, spec);
    validate_app_armor_consistency(annotations, spec);
}

/// `ValidatePodUpdate`.
fn validate_update(pod: Cursor, old: Cursor) {
    let annotations = pod.child("metadata").child("annotations");
    validate_object_meta_update(pod);
    validate_metadata_and_spec(pod, old.child("spec").value());
    validate_immutable_annotations(annotations, old.child("metadata").child("annotations"));
    // Upstream validates the annotations a second time.
    validate_pod_annotations(annotations, pod.child("spec"));
    validate_spec_update(pod, old);
}

fn validate_metadata_and_spec(pod: Cursor, old_spec: &Value) {
    let (metadata, spec) = (pod.child("metadata"), pod.child("spec"));
    validate_object_meta(pod, &validate_subdomain_name);
    validate_pod_annotations(metadata.child("annotations"), spec);
    validate_pod_spec(PodContext { spec, pod_metadata: Some(metadata), old_spec });
    if spec.child("serviceAccountName").is_empty() {
        let projections =
            spec.child("volumes").items().flat_map(|volume| volume.child("projected").child("sources").items());
        for token in projections.filter_map(|projection| projection.get("serviceAccountToken")) {
            token.forbidden("must not be specified when serviceAccountName is not set");
        }
    }
    spec.child("containers").items().chain(spec.child("initContainers").items()).for_each(validate_image_padding);
}
