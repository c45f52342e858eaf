//! The list of a pod's volumes.

use crdmatrix_core::Feature;
use crdmatrix_core::go::strconv::quote;
use foldhash::{HashMap, HashSet};

use super::containers::validate_pull_policy;
use super::context::PodContext;
use super::{projections, volume_sources as sources};
use crate::builtin::Cursor;
use crate::builtin::common::{validate_dns1123_label, validate_dns1123_subdomain, validate_template_object_meta};
use crate::builtin::groups::core::persistent_volume_claim::validate_claim_spec;

/// The valid volumes by name. A mount of an invalid volume is reported as not found.
pub(super) type Volumes<'a> = HashMap<&'a str, Cursor<'a>>;

type ValidateSourceFn = fn(Cursor);

/// The field and validator of each source. The first one present is validated, and the others are forbidden.
const SOURCES: &[(&str, ValidateSourceFn)] = &[
    ("emptyDir", sources::validate_empty_dir),
    ("hostPath", sources::validate_host_path),
    ("gitRepo", sources::validate_git_repo),
    ("gcePersistentDisk", sources::validate_gce_persistent_disk),
    ("awsElasticBlockStore", sources::validate_aws_elastic_block_store),
    ("secret", projections::validate_secret_volume),
    ("nfs", sources::validate_nfs),
    ("iscsi", sources::validate_iscsi),
    ("glusterfs", sources::validate_glusterfs),
    ("flocker", sources::validate_flocker),
    ("persistentVolumeClaim", sources::validate_claim_reference),
    ("rbd", sources::validate_rbd),
    ("cinder", sources::validate_cinder),
    ("cephfs", sources::validate_cephfs),
    ("quobyte", sources::validate_quobyte),
    ("downwardAPI", projections::validate_downward_api_volume),
    ("fc", sources::validate_fc),
    ("flexVolume", sources::validate_flex_volume),
    ("configMap", projections::validate_config_map_volume),
    ("azureFile", sources::validate_azure_file),
    ("vsphereVolume", sources::validate_vsphere_volume),
    ("photonPersistentDisk", sources::validate_photon_persistent_disk),
    ("portworxVolume", sources::validate_portworx_volume),
    ("azureDisk", sources::validate_azure_disk),
    ("storageos", sources::validate_storage_os),
    ("projected", projections::validate_projected_volume),
    ("scaleIO", sources::validate_scale_io),
    ("csi", sources::validate_csi),
    ("ephemeral", validate_ephemeral),
    ("image", |source| validate_pull_policy(source.child("pullPolicy"))),
];

/// `ValidateVolumes`.
pub(super) fn validate_volumes(context: PodContext) -> Volumes {
    let (volumes, pod_name) = (context.spec.child("volumes"), context.get_pod_name());
    let created_claims: HashSet<String> = volumes
        .items()
        .filter(|volume| volume.has("ephemeral") && !pod_name.is_empty())
        .map(|volume| format!("{pod_name}-{}", volume.get_str("name")))
        .collect();
    let mut valid_volumes = Volumes::default();
    for volume in volumes.items() {
        let (name, initial_error_count) = (volume.child("name"), volume.count_errors());
        validate_volume_source(volume, context);
        if name.require("") {
            name.validate_format(validate_dns1123_label);
        }
        if valid_volumes.contains_key(name.as_str()) {
            name.duplicate();
        }
        if volume.count_errors() == initial_error_count {
            valid_volumes.insert(name.as_str(), volume);
        }
        let claim_name = volume.child("persistentVolumeClaim").child("claimName");
        if created_claims.contains(claim_name.as_str()) {
            claim_name.invalid("must not reference a PVC that gets created for an ephemeral volume");
        }
    }
    valid_volumes
}

fn validate_volume_source(volume: Cursor, context: PodContext) {
    let mut present_sources = SOURCES.iter().filter(|(field, _)| volume.has(field));
    // Defaulting gives a volume without a source an `emptyDir`.
    let Some(&(field, validate_source)) = present_sources.next() else { return };
    // Upstream's paths differ from the field names in three cases.
    let reported_field = if field == "gcePersistentDisk" { "persistentDisk" } else { field };
    let source = volume.child(field).with_path_of(volume.child(reported_field));
    validate_source(source);
    match field {
        "ephemeral" => validate_ephemeral_claim_name(volume.child("name"), context.get_pod_name()),
        "image" if context.is_pod() || volume.is_enabled(Feature::TemplateImageVolumeReference) => {
            source.child("reference").require("");
        }
        _ => {}
    }
    for &(field, _) in present_sources {
        let reported_field = match field {
            "cephfs" => "cephFS",
            "downwardAPI" => "downwarAPI",
            _ => field,
        };
        volume.child(reported_field).forbidden("may not specify more than 1 volume type");
    }
    let (name, iscsi) = (volume.child("name"), volume.child("iscsi"));
    if iscsi.has("initiatorName") && name.len() + iscsi.child("targetPortal").len() >= 64 {
        name.invalid(
            "Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters if iscsi.initiatorName is \
             specified.",
        );
    }
}

fn validate_ephemeral(source: Cursor) {
    match source.get("volumeClaimTemplate") {
        Some(template) => validate_claim_template(template),
        None => source.child("volumeClaimTemplate").required(""),
    }
}

/// `ValidatePersistentVolumeClaimTemplate`.
fn validate_claim_template(template: Cursor) {
    validate_template_object_meta(template.child("metadata"));
    validate_claim_spec(template.child("spec"));
}

fn validate_ephemeral_claim_name(volume_name: Cursor, pod_name: &str) {
    if pod_name.is_empty() || volume_name.is_empty() {
        return;
    }
    let claim_name = format!("{pod_name}-{}", volume_name.as_str());
    for message in validate_dns1123_subdomain(&claim_name, volume_name.capabilities()) {
        volume_name.invalid(&format!("PVC name {}: {message}", quote(&claim_name)));
    }
}
