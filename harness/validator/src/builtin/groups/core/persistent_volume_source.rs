//! The sources of a PersistentVolume. Most extend the rules of the pod volume with the same name.

use crdmatrix_core::{Map, Value};

use crate::builtin::common::*;
use crate::builtin::groups::pod::paths::validate_path_no_backsteps;
use crate::builtin::groups::pod::volume_sources as pod_sources;
use crate::builtin::{Cursor, ValueEdit, internal};

const MAX_ISCSI_NAME_LENGTH: usize = 64;

type SourceValidator = fn(Cursor);

/// Each source's field and validator. Only the first source that is set is validated, and `flexVolume` always is.
const SOURCES: [(&str, SourceValidator); 22] = [
    ("hostPath", pod_sources::validate_host_path),
    ("gcePersistentDisk", pod_sources::validate_gce_persistent_disk),
    ("awsElasticBlockStore", pod_sources::validate_aws_elastic_block_store),
    ("glusterfs", validate_glusterfs),
    ("flocker", pod_sources::validate_flocker),
    ("nfs", pod_sources::validate_nfs),
    ("rbd", pod_sources::validate_rbd),
    ("quobyte", pod_sources::validate_quobyte),
    ("cephfs", pod_sources::validate_cephfs),
    ("iscsi", validate_iscsi),
    ("cinder", validate_cinder),
    ("fc", pod_sources::validate_fc),
    ("flexVolume", pod_sources::validate_flex_volume),
    ("azureFile", validate_azure_file),
    ("vsphereVolume", pod_sources::validate_vsphere_volume),
    ("photonPersistentDisk", pod_sources::validate_photon_persistent_disk),
    ("portworxVolume", pod_sources::validate_portworx_volume),
    ("azureDisk", pod_sources::validate_azure_disk),
    ("scaleIO", pod_sources::validate_scale_io),
    ("local", validate_local),
    ("storageos", validate_storage_os),
    ("csi", validate_csi),
];

const SOURCES_WITHOUT_MOUNT_OPTIONS: [&str; 9] =
    ["hostPath", "flocker", "fc", "flexVolume", "portworxVolume", "scaleIO", "local", "storageos", "csi"];

/// Each deprecated source's field, its name in the warning, and the minor versions that deprecated and disabled it.
const DEPRECATED_SOURCES: [(&str, &str, u16, u16); 6] = [
    ("cephfs", "cephfs", 28, 31),
    ("photonPersistentDisk", "photonPersistentDisk", 11, 16),
    ("scaleIO", "scaleIO", 16, 22),
    ("storageos", "storageOS", 22, 25),
    ("glusterfs", "glusterfs", 25, 26),
    ("rbd", "rbd", 28, 31),
];

pub(super) fn supports_mount_options(spec: Cursor) -> bool {
    SOURCES.iter().any(|(name, _)| spec.has(name) && !SOURCES_WITHOUT_MOUNT_OPTIONS.contains(name))
}

pub(super) fn validate_source(spec: Cursor, volume_name: &str, has_node_affinity: bool) {
    let present: Vec<_> = SOURCES.into_iter().filter(|(name, _)| spec.has(name)).collect();
    for (index, &(name, validate)) in present.iter().enumerate() {
        if index > 0 && name != "flexVolume" {
            spec.child(if name == "cephfs" { "cephFS" } else { name })
                .forbidden("may not specify more than 1 volume type");
        } else {
            let path = spec.child(if name == "gcePersistentDisk" { "persistentDisk" } else { name });
            validate(spec.child(name).with_path_of(path));
        }
    }
    match present.first() {
        None => spec.required("must specify a volume type"),
        Some(("iscsi", _)) => validate_iscsi_name_length(spec.child("iscsi"), volume_name),
        Some(("local", _)) if !has_node_affinity => {
            spec.child("nodeAffinity").required("Local volume requires node affinity")
        }
        Some(_) => {}
    }
    let policy = spec.child("persistentVolumeReclaimPolicy");
    if policy.as_str() == "Recycle" && is_root_directory(spec.child("hostPath").get_str("path")) {
        policy.forbidden("may not be 'recycle' for a hostPath mount of '/'");
    }
}

/// Returns true if `path.Clean` reduces `path` to `/`.
fn is_root_directory(path: &str) -> bool {
    let depth = path.split('/').fold(0_usize, |depth, segment| match segment {
        "" | "." => depth,
        ".." => depth.saturating_sub(1),
        _ => depth + 1,
    });
    path.starts_with('/') && depth == 0
}

fn validate_glusterfs(source: Cursor) {
    pod_sources::validate_glusterfs(source);
    match source.get("endpointsNamespace") {
        Some(namespace) if namespace.is_empty() => {
            namespace.invalid("if the endpointnamespace is set, it must be a valid namespace name");
        }
        Some(namespace) => namespace.validate_format(validate_dns1123_label),
        None => {}
    }
}

fn validate_iscsi(source: Cursor) {
    pod_sources::validate_iscsi_target(source, "must be valid format");
    if let Some(secret) = source.get("secretRef") {
        secret.child("name").require("");
    }
}

fn validate_iscsi_name_length(source: Cursor, volume_name: &str) {
    let portal = source.child("targetPortal");
    if source.has("initiatorName") && volume_name.len() + ":".len() + portal.len() > MAX_ISCSI_NAME_LENGTH {
        portal.with_path_of(source.child("targetportal")).invalid(
            "Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters if iscsi.initiatorName is \
             specified.",
        );
    }
}

fn require_secret_namespace(source: Cursor) {
    if let Some(secret) = source.get("secretRef") {
        secret.child("namespace").require("");
    }
}

fn validate_cinder(source: Cursor) {
    pod_sources::validate_cinder(source);
    require_secret_namespace(source);
}

fn validate_azure_file(source: Cursor) {
    pod_sources::validate_azure_file(source);
    if let Some(namespace) = source.get("secretNamespace") {
        namespace.require("");
    }
}

fn validate_local(source: Cursor) {
    source.child("path").require("");
    validate_path_no_backsteps(source.child("path"));
}

fn validate_storage_os(source: Cursor) {
    pod_sources::validate_storage_os(source);
    require_secret_namespace(source);
}

fn validate_csi(source: Cursor) {
    pod_sources::validate_csi_driver_name(source.child("driver"));
    source.child("volumeHandle").require("");
    let names =
        ["controllerPublishSecretRef", "controllerExpandSecretRef", "nodePublishSecretRef", "nodeExpandSecretRef"];
    for secret in names.into_iter().filter_map(|name| source.get(name)) {
        if secret.child("name").require("") {
            secret.child("name").validate_format(validate_dns1123_subdomain);
        }
        if secret.child("namespace").require("") {
            secret.child("namespace").validate_format(validate_dns1123_label);
        }
    }
}

/// An update may only add `csi.controllerExpandSecretRef`.
pub(super) fn validate_source_unchanged(spec: Cursor, old_spec: Cursor) {
    let [mut source, old_source] = [spec, old_spec].map(|spec| {
        Value::Map(
            SOURCES.iter().filter_map(|&(name, _)| Some((name, spec.value().get(name)?.clone()))).collect::<Map>(),
        )
    });
    if old_spec.get("csi").is_some_and(|csi| !csi.has("controllerExpandSecretRef"))
        && let Some(csi) = source.get_field_mut("csi")
    {
        csi.remove_field("controllerExpandSecretRef");
    }
    if !is_semantically_equal(spec.with_value(&source), old_spec.with_value(&old_source)) {
        let diff = internal::format_diff("core.PersistentVolumeSource", &old_source, &source, spec.capabilities());
        let detail = format!("spec.persistentvolumesource is immutable after creation\n{diff}");
        spec.child("persistentvolumesource").forbidden(&detail);
    }
}

pub(super) fn warn_about_source(spec: Cursor) {
    for (_, name, deprecated, disabled) in DEPRECATED_SOURCES.into_iter().filter(|(field, ..)| spec.has(field)) {
        spec.child(name).warn(&format!("deprecated in v1.{deprecated}, non-functional in v1.{disabled}+"));
    }
}
