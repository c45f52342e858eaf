//! Drops the fields of a pod whose feature gate is disabled by default.

use crdmatrix_core::{CapabilityTracker, Feature, Str, Value};
use foldhash::HashSet;

use super::affinity::edit_pod_affinity_terms;
use super::traversal::{edit_containers, edit_each, is_sidecar};
use crate::builtin::ValueEdit;
use crate::builtin::value_edit::is_zero;

/// The pattern of a field's parents (see [`edit_each`]), the field's name, and its gate. `None` is a gate that no
/// supported release enables.
type GatedField = (&'static str, &'static str, Option<Feature>);

const SPEC_FIELDS: &[GatedField] = &[
    ("", "hostUsers", Some(Feature::UserNamespacesSupport)),
    ("", "resources", Some(Feature::PodLevelResources)),
    ("", "resourceClaims", Some(Feature::DynamicResourceAllocation)),
    ("", "hostnameOverride", Some(Feature::HostnameOverride)),
    ("", "workloadRef", None),
    ("", "schedulingGroup", None),
    ("", "evictionResponders", None),
    ("securityContext", "supplementalGroupsPolicy", Some(Feature::SupplementalGroupsPolicy)),
    ("securityContext", "seLinuxChangePolicy", Some(Feature::SELinuxChangePolicy)),
    ("volumes.projected.sources", "clusterTrustBundle", Some(Feature::ClusterTrustBundleProjection)),
    ("volumes.projected.sources", "podCertificate", Some(Feature::PodCertificateRequest)),
    ("volumes.emptyDir", "mode", None),
];

const CONTAINER_FIELDS: &[GatedField] = &[
    ("", "resizePolicy", Some(Feature::InPlacePodVerticalScaling)),
    ("", "restartPolicyRules", Some(Feature::ContainerRestartRules)),
    ("resources", "claims", Some(Feature::DynamicResourceAllocation)),
    ("env.valueFrom", "fileKeyRef", Some(Feature::EnvFiles)),
    ("volumeMounts", "recursiveReadOnly", Some(Feature::RecursiveReadOnlyMounts)),
    ("volumeMounts", "bindMountOptions", None),
    ("lifecycle.postStart|preStop", "sleep", Some(Feature::PodLifecycleSleepAction)),
    ("lifecycle.postStart|preStop.httpGet", "protocol", None),
    ("livenessProbe|readinessProbe|startupProbe.httpGet", "protocol", None),
    ("livenessProbe|readinessProbe|startupProbe.grpc", "mode", None),
];

const AFFINITY_TERM_FIELDS: &[GatedField] = &[
    ("", "matchLabelKeys", Some(Feature::MatchLabelKeysInPodAffinity)),
    ("", "mismatchLabelKeys", Some(Feature::MatchLabelKeysInPodAffinity)),
];

const PROJECTION_FIELDS: &[&str] =
    &["secret", "downwardAPI", "configMap", "serviceAccountToken", "clusterTrustBundle", "podCertificate"];

const INIT_CONTAINER_ANNOTATIONS: [&str; 4] = [
    "pod.alpha.kubernetes.io/init-container-statuses",
    "pod.alpha.kubernetes.io/init-containers",
    "pod.beta.kubernetes.io/init-container-statuses",
    "pod.beta.kubernetes.io/init-containers",
];

/// `dropDisabledFields`, for a Pod or a pod template.
pub(super) fn drop_disabled_fields(pod: &mut Value, capabilities: &CapabilityTracker) {
    if let Some(annotations) = pod.get_nested_mut(&["metadata", "annotations"]) {
        for key in INIT_CONTAINER_ANNOTATIONS {
            annotations.remove_field(key);
        }
    }
    let Some(spec) = pod.get_field_mut("spec") else { return };
    drop_gated_fields(spec, SPEC_FIELDS, capabilities);
    edit_pod_affinity_terms(spec, &mut |term| drop_gated_fields(term, AFFINITY_TERM_FIELDS, capabilities));
    edit_containers(spec, |container| drop_container_fields(container, capabilities));
    edit_each(spec, "volumes", &mut drop_file_owners);
    drop_restart_policies(spec, capabilities);
    drop_image_volumes(spec, capabilities);
}

fn drop_gated_fields(value: &mut Value, fields: &[GatedField], capabilities: &CapabilityTracker) {
    for &(pattern, name, gate) in fields {
        edit_each(value, pattern, &mut |parent| {
            if parent.get(name).is_some() && !gate.is_some_and(|gate| capabilities.is_enabled(gate)) {
                parent.remove_field(name);
            }
        });
    }
}

/// `dropDisabledAtomicWriteVolumeUserFields`, whose gate no supported release enables. Of several sources in one volume
/// or projection, which are invalid, it visits only the first.
fn drop_file_owners(volume: &mut Value) {
    let drop_item_owners = |source: &mut Value| edit_each(source, "items", &mut |item| drop(item.remove_field("user")));
    let Some(source) = find_first_field(volume, &["secret", "configMap", "downwardAPI", "projected"]) else { return };
    source.remove_field("defaultUser");
    drop_item_owners(source);
    for projection in source.get_items_mut("sources") {
        if let Some(source) = find_first_field(projection, PROJECTION_FIELDS) {
            source.remove_field("user");
            drop_item_owners(source);
        }
    }
}

fn find_first_field<'a>(parent: &'a mut Value, names: &[&str]) -> Option<&'a mut Value> {
    let name = names.iter().find(|name| parent.get(name).is_some())?;
    parent.get_field_mut(name)
}

fn drop_container_fields(container: &mut Value, capabilities: &CapabilityTracker) {
    drop_gated_fields(container, CONTAINER_FIELDS, capabilities);
    if let Some(proc_mount) = container.get_nested_mut(&["securityContext", "procMount"])
        && !capabilities.is_enabled(Feature::ProcMountType)
    {
        *proc_mount = "Default".into();
    }
    if let Some(lifecycle) = container.get_field_mut("lifecycle") {
        let had_stop_signal = lifecycle.remove_field("stopSignal").is_some();
        if had_stop_signal && is_zero(lifecycle) {
            container.remove_field("lifecycle");
        }
    }
}

fn drop_restart_policies(spec: &mut Value, capabilities: &CapabilityTracker) {
    let mut drop_policy = |container: &mut Value| {
        if container.get("restartPolicy").is_some() && capabilities.is_enabled(Feature::ContainerRestartPolicyDropped) {
            container.remove_field("restartPolicy");
        }
    };
    edit_each(spec, "containers|ephemeralContainers", &mut drop_policy);
    spec.get_items_mut("initContainers").iter_mut().filter(|container| !is_sidecar(container)).for_each(drop_policy);
}

/// `dropImageVolumes`, which also drops their mounts, and turns an empty list of either into nil.
fn drop_image_volumes(spec: &mut Value, capabilities: &CapabilityTracker) {
    let is_image_volume = |volume: &Value| volume.get("image").is_some();
    let volumes = spec.get_field("volumes").items().iter();
    let names: HashSet<Str> =
        volumes.filter(|volume| is_image_volume(volume)).map(|volume| volume.get_str("name").into()).collect();
    let has_empty_list = |parent: &Value, field| parent.get(field).is_some_and(|list| list.items().is_empty());
    let mut containers = ["containers", "initContainers"].into_iter().flat_map(|list| spec.get_field(list).items());
    let is_affected = !names.is_empty()
        || has_empty_list(spec, "volumes")
        || containers.any(|container| has_empty_list(container, "volumeMounts"));
    if !is_affected || !capabilities.is_enabled(Feature::ImageVolumeDropped) {
        return;
    }
    remove_items(spec, "volumes", is_image_volume);
    edit_containers(spec, |container| {
        remove_items(container, "volumeMounts", |mount| names.contains(mount.get_str("name")))
    });
}

fn remove_items(parent: &mut Value, list_field: &str, should_remove: impl Fn(&Value) -> bool) {
    if let Some(Value::List(items)) = parent.get_field_mut(list_field) {
        items.retain(|item| !should_remove(item));
        if items.is_empty() {
            parent.remove_field(list_field);
        }
    }
}
