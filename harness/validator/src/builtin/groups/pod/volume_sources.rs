//! The volume sources that refer to storage outside the API. PersistentVolumes share most of them.

use crdmatrix_core::Feature;

use super::paths::{validate_descending_path, validate_path_no_backsteps};
use crate::builtin::Cursor;
use crate::builtin::common::{is_alphanumeric_or, validate_dns1123_label, validate_dns1123_subdomain, validate_range};

fn require_fields(source: Cursor, names: &[&'static str]) {
    for name in names {
        source.child(name).require("");
    }
}

fn require_secret_name(source: Cursor) {
    if let Some(secret) = source.get("secretRef") {
        secret.child("name").require("");
    }
}

pub(super) fn validate_empty_dir(source: Cursor) {
    let size_limit = source.child("sizeLimit");
    if size_limit.to_quantity().sign() < 0 {
        size_limit.forbidden("SizeLimit field must be a valid resource quantity");
    }
}

pub(crate) fn validate_host_path(source: Cursor) {
    const TYPES: &[&str] =
        &["", "BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"];
    if source.child("path").require("") {
        validate_path_no_backsteps(source.child("path"));
        source.child("type").validate_supported(TYPES);
    }
}

pub(super) fn validate_git_repo(source: Cursor) {
    source.child("repository").require("");
    validate_descending_path(source.child("directory"));
}

fn validate_disk(source: Cursor, identifier_field: &'static str) {
    source.child(identifier_field).require("");
    if let Some(partition) = source.get_nonzero("partition") {
        validate_range(partition, 1..=255);
    }
}

pub(crate) fn validate_gce_persistent_disk(source: Cursor) {
    validate_disk(source, "pdName");
}

pub(crate) fn validate_aws_elastic_block_store(source: Cursor) {
    validate_disk(source, "volumeID");
}

pub(crate) fn validate_nfs(source: Cursor) {
    require_fields(source, &["server", "path"]);
    if !source.get_str("path").starts_with('/') {
        source.child("path").invalid("must be an absolute path");
    }
}

pub(super) fn validate_iscsi(source: Cursor) {
    validate_iscsi_target(source, "must be valid format starting with iqn, eui, or naa");
}

/// `unknown_prefix_detail` is the error for a name of an unknown format, which a PersistentVolume words differently.
pub(crate) fn validate_iscsi_target(source: Cursor, unknown_prefix_detail: &str) {
    source.child("targetPortal").require("");
    if source.child("iqn").require("") {
        validate_iscsi_name(source.child("iqn"), unknown_prefix_detail);
    }
    validate_range(source.child("lun"), 0..=255);
    if (source.get_bool("chapAuthDiscovery") || source.get_bool("chapAuthSession")) && !source.has("secretRef") {
        source.child("secretRef").required("");
    }
    if let Some(initiator) = source.get("initiatorName") {
        validate_iscsi_name(initiator.with_path_of(source.child("initiatorname")), unknown_prefix_detail);
    }
}

fn validate_iscsi_name(name: Cursor, unknown_prefix_detail: &str) {
    let text = name.as_str();
    match text.get(..3) {
        Some("iqn") if text.match_indices("iqn.").any(|(index, _)| is_iqn_suffix(&text[index + 4..])) => {}
        Some("eui") if is_iscsi_identifier(&text[3..], 16) => {}
        Some("naa") if is_iscsi_identifier(&text[3..], 32) => {}
        Some("iqn" | "eui" | "naa") => name.invalid("must be valid format"),
        _ => name.invalid(unknown_prefix_detail),
    }
}

/// Matches `YYYY-MM.AUTHORITY:NAME`.
fn is_iqn_suffix(text: &str) -> bool {
    let Some((date, rest)) = text.split_once('.') else { return false };
    let Some((authority, name)) = rest.split_once(':') else { return false };
    let is_date_byte = |(index, byte): (usize, u8)| if index == 4 { byte == b'-' } else { byte.is_ascii_digit() };
    date.len() == 7
        && date.bytes().enumerate().all(is_date_byte)
        && is_alphanumeric_or(authority, "-.")
        && !name.is_empty()
        && !name.contains(|character: char| character.is_ascii_whitespace() || ",;*&$|".contains(character))
}

/// Matches any separator but a line feed, then `length` letters or digits.
fn is_iscsi_identifier(text: &str, length: usize) -> bool {
    text.strip_prefix(|separator| separator != '\n')
        .is_some_and(|identifier| identifier.len() == length && is_alphanumeric_or(identifier, ""))
}

pub(crate) fn validate_glusterfs(source: Cursor) {
    require_fields(source, &["endpoints", "path"]);
}

pub(crate) fn validate_flocker(source: Cursor) {
    let name = source.child("datasetName");
    match (name.is_empty(), source.child("datasetUUID").is_empty()) {
        (true, true) => source.required("one of datasetName and datasetUUID is required"),
        (false, false) => {
            source.invalid_value("resource", "datasetName and datasetUUID can not be specified simultaneously");
        }
        _ => {}
    }
    if name.as_str().contains('/') {
        name.invalid("must not contain '/'");
    }
}

pub(super) fn validate_claim_reference(source: Cursor) {
    source.child("claimName").require("");
}

pub(crate) fn validate_rbd(source: Cursor) {
    require_fields(source, &["monitors", "image"]);
}

pub(crate) fn validate_cinder(source: Cursor) {
    source.child("volumeID").require("");
    require_secret_name(source);
}

pub(crate) fn validate_cephfs(source: Cursor) {
    source.child("monitors").require("");
}

pub(crate) fn validate_quobyte(source: Cursor) {
    const REGISTRY_MESSAGE: &str = "must be a host:port pair or multiple pairs separated by commas";
    let (registry, tenant) = (source.child("registry"), source.child("tenant"));
    if registry.is_empty() {
        registry.required(REGISTRY_MESSAGE);
    } else if tenant.len() > 64 {
        tenant.required("must be a UUID and may not exceed a length of 64 characters");
    } else {
        for _ in registry.as_str().split(',').filter(|address| !is_host_and_port(address)) {
            registry.invalid(REGISTRY_MESSAGE);
        }
    }
    source.child("volume").require("");
}

/// Returns true if `net.SplitHostPort` succeeds.
fn is_host_and_port(address: &str) -> bool {
    let Some((host, port)) = address.rsplit_once(':') else { return false };
    let is_valid_host = match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(literal) => !literal.contains(['[', ']']),
        None => !host.contains([':', '[', ']']),
    };
    is_valid_host && !port.contains(['[', ']'])
}

pub(crate) fn validate_fc(source: Cursor) {
    let (targets, lun) = (source.child("targetWWNs"), source.child("lun"));
    let has_identifiers = !source.child("wwids").is_empty();
    if targets.is_empty() {
        if !has_identifiers {
            targets.required("must specify either targetWWNs or wwids, but not both");
        }
        return;
    }
    if has_identifiers {
        targets.invalid("targetWWNs and wwids can not be specified simultaneously");
    }
    if lun.is_present() {
        validate_range(lun, 0..=255);
    } else {
        lun.required("lun is required if targetWWNs is specified");
    }
}

pub(crate) fn validate_flex_volume(source: Cursor) {
    source.child("driver").require("");
    for (key, option) in source.child("options").entries() {
        let namespace = format!(".{}", key.split_once('/').map_or(key, |(prefix, _)| prefix).to_lowercase());
        if namespace.ends_with(".kubernetes.io") || namespace.ends_with(".k8s.io") {
            option.invalid_value(key, "kubernetes.io and k8s.io namespaces are reserved");
        }
    }
}

pub(crate) fn validate_azure_file(source: Cursor) {
    require_fields(source, &["secretName", "shareName"]);
}

pub(crate) fn validate_azure_disk(source: Cursor) {
    require_fields(source, &["diskName", "diskURI"]);
    source.child("cachingMode").validate_supported(&["None", "ReadOnly", "ReadWrite"]);
    source.child("kind").validate_supported(&["Dedicated", "Managed", "Shared"]);
    let (prefix, format) = match source.get_str("kind") {
        "Managed" => (
            "/subscriptions/",
            "/subscriptions/{sub-id}/resourcegroups/{group-name}/providers/microsoft.compute/disks/{disk-id}",
        ),
        _ => ("https://", "https://{account-name}.blob.core.windows.net/{container-name}/{disk-name}.vhd"),
    };
    if !source.get_str("diskURI").starts_with(prefix) {
        source.child("diskURI").not_supported(&[format]);
    }
}

pub(crate) fn validate_vsphere_volume(source: Cursor) {
    source.child("volumePath").require("");
}

pub(crate) fn validate_photon_persistent_disk(source: Cursor) {
    source.child("pdID").require("");
}

pub(crate) fn validate_portworx_volume(source: Cursor) {
    source.child("volumeID").require("");
}

pub(crate) fn validate_storage_os(source: Cursor) {
    if source.child("volumeName").require("") {
        source.child("volumeName").validate_format(validate_dns1123_label);
    }
    if let Some(namespace) = source.get_nonzero("volumeNamespace") {
        namespace.validate_format(validate_dns1123_label);
    }
    require_secret_name(source);
}

pub(crate) fn validate_scale_io(source: Cursor) {
    require_fields(source, &["gateway", "system", "volumeName"]);
}

pub(super) fn validate_csi(source: Cursor) {
    validate_csi_driver_name(source.child("driver"));
    if let Some(secret) = source.get("nodePublishSecretRef")
        && secret.child("name").require("")
    {
        secret.child("name").with_path_of(source.child("name")).validate_format(validate_dns1123_subdomain);
    }
}

/// `ValidateCSIDriverName`.
pub(crate) fn validate_csi_driver_name(name: Cursor) {
    if !name.require("") && name.is_enabled(Feature::EmptyCsiDriverNameOnce) {
        return;
    }
    if name.len() > 63 {
        name.too_long(63);
    }
    name.validate_format(|text, capabilities| validate_dns1123_subdomain(&text.to_lowercase(), capabilities));
}
