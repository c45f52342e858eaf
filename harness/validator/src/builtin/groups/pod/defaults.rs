//! The defaults of a pod spec.

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};

use super::image::get_default_pull_policy;
use super::pod_resources::set_pod_resource_defaults;
use super::traversal::{edit_containers, edit_each};
use crate::builtin::ValueEdit;
use crate::builtin::common::round_resource_list;
use crate::builtin::groups::core::persistent_volume_claim::set_claim_spec_defaults;

const DEFAULT_FILE_MODE: i64 = 0o644;
const DEFAULT_GRACE_PERIOD_SECONDS: i64 = 30;
const DEFAULT_TOKEN_EXPIRATION_SECONDS: i64 = 3600;

/// `SetDefaults_Pod`, which templates do not get, followed by the defaults of every pod spec.
pub(super) fn set_pod_defaults(spec: &mut Value, capabilities: &CapabilityTracker) {
    let uses_host_network = spec.get_field("hostNetwork").as_bool() == Some(true);
    edit_each(spec, "containers|initContainers", &mut |container| {
        edit_each(container, "resources", &mut copy_limits_to_requests);
        if uses_host_network {
            edit_each(container, "ports", &mut |port| {
                port.set_if_zero("hostPort", port.get_field("containerPort").as_int().unwrap_or(0));
            });
        }
    });
    if spec.get("resources").is_some()
        && capabilities.is_enabled(Feature::PodLevelResources)
        && !capabilities.is_enabled(Feature::PodLevelResourcesFixDefaulting)
    {
        set_pod_resource_defaults(spec, capabilities);
    }
    spec.set_if_absent("enableServiceLinks", true);
    if spec.get_field("terminationGracePeriodSeconds").as_int().is_some_and(i64::is_negative) {
        spec.set_field("terminationGracePeriodSeconds", 1);
    }
    set_pod_spec_defaults(spec);
}

fn copy_limits_to_requests(resources: &mut Value) {
    for (name, limit) in resources.get_field("limits").clone().entries() {
        resources.edit_or_insert("requests", |requests| requests.set_if_absent(name, limit.clone()));
    }
}

pub(super) fn set_pod_spec_defaults(spec: &mut Value) {
    spec.set_if_zero("dnsPolicy", "ClusterFirst");
    spec.set_if_zero("restartPolicy", "Always");
    spec.set_if_zero("schedulerName", "default-scheduler");
    spec.set_if_absent("securityContext", Map::new());
    spec.set_if_absent("terminationGracePeriodSeconds", DEFAULT_GRACE_PERIOD_SECONDS);
    // `serviceAccount` is a deprecated alias.
    let account_fields = ["serviceAccountName", "serviceAccount"];
    if let Some(name) = account_fields.iter().map(|field| spec.get_str(field)).find(|name| !name.is_empty()) {
        let name = Value::from(name);
        account_fields.iter().for_each(|field| spec.set_field(field, name.clone()));
    }
    edit_containers(spec, set_container_defaults);
    edit_each(spec, "volumes", &mut set_volume_defaults);
    edit_each(spec, "overhead", &mut round_resource_list);
    edit_each(spec, "resources.limits|requests", &mut round_resource_list);
}

fn set_container_defaults(container: &mut Value) {
    container.set_if_zero("imagePullPolicy", get_default_pull_policy(container.get_str("image")));
    container.set_if_zero("terminationMessagePath", "/dev/termination-log");
    container.set_if_zero("terminationMessagePolicy", "File");
    edit_each(container, "env.valueFrom.fieldRef", &mut set_field_selector_defaults);
    edit_each(container, "resources.limits|requests", &mut round_resource_list);
    edit_each(container, "livenessProbe|readinessProbe|startupProbe", &mut set_probe_defaults);
    edit_each(container, "lifecycle.postStart|preStop.httpGet", &mut set_http_get_defaults);
}

fn set_field_selector_defaults(selector: &mut Value) {
    selector.set_if_zero("apiVersion", "v1");
}

fn set_probe_defaults(probe: &mut Value) {
    probe.set_if_zero("timeoutSeconds", 1);
    probe.set_if_zero("periodSeconds", 10);
    probe.set_if_zero("successThreshold", 1);
    probe.set_if_zero("failureThreshold", 3);
    edit_each(probe, "httpGet", &mut set_http_get_defaults);
}

fn set_http_get_defaults(action: &mut Value) {
    action.set_if_zero("path", "/");
    action.set_if_zero("scheme", "HTTP");
}

fn set_volume_defaults(volume: &mut Value) {
    if volume.entries().iter().all(|(field, _)| field == "name") {
        volume.set_field("emptyDir", Map::new());
    }
    set_volume_source_defaults(volume);
    edit_each(volume, "secret|configMap|downwardAPI|projected", &mut |source| {
        source.set_if_absent("defaultMode", DEFAULT_FILE_MODE);
    });
    edit_each(volume, "downwardAPI.items.fieldRef", &mut set_field_selector_defaults);
    edit_each(volume, "projected.sources.downwardAPI.items.fieldRef", &mut set_field_selector_defaults);
    edit_each(volume, "projected.sources.serviceAccountToken", &mut |token| {
        token.set_if_absent("expirationSeconds", DEFAULT_TOKEN_EXPIRATION_SECONDS);
    });
    edit_each(volume, "ephemeral.volumeClaimTemplate.spec", &mut set_claim_spec_defaults);
    edit_each(volume, "image", &mut |source| {
        source.set_if_zero("pullPolicy", get_default_pull_policy(source.get_str("reference")));
    });
}

/// Sets the defaults of the sources that a pod's volume shares with the spec of a PersistentVolume.
pub(crate) fn set_volume_source_defaults(volume: &mut Value) {
    if let Some(source) = volume.get_field_mut("hostPath") {
        source.set_if_absent("type", "");
    }
    if let Some(source) = volume.get_field_mut("iscsi") {
        source.set_if_zero("iscsiInterface", "default");
    }
    if let Some(source) = volume.get_field_mut("rbd") {
        source.set_if_zero("pool", "rbd");
        source.set_if_zero("user", "admin");
        source.set_if_zero("keyring", "/etc/ceph/keyring");
    }
    if let Some(source) = volume.get_field_mut("azureDisk") {
        source.set_if_absent("cachingMode", "ReadWrite");
        source.set_if_absent("kind", "Shared");
        source.set_if_absent("fsType", "ext4");
        source.set_if_absent("readOnly", false);
    }
    if let Some(source) = volume.get_field_mut("scaleIO") {
        source.set_if_zero("storageMode", "ThinProvisioned");
        source.set_if_zero("fsType", "xfs");
    }
}
