//! The volume sources whose files come from the API: Secrets, ConfigMaps, the downward API, and projections of them.

use crdmatrix_core::Feature;
use foldhash::HashSet;

use super::env::{validate_object_field_selector, validate_resource_field_selector};
use super::paths::{validate_file_mode, validate_non_reserved_path, validate_volume_file};
use super::security_context::validate_user_or_group_id;
use super::signer::{
    MIN_CERTIFICATE_SECONDS, get_max_certificate_seconds, validate_cluster_trust_bundle_name, validate_signer_name,
    validate_user_annotations,
};
use crate::builtin::Cursor;
use crate::builtin::common::validate_label_selector;

pub(super) const CERTIFICATE_PATH_FIELDS: [&str; 3] = ["credentialBundlePath", "keyPath", "certificateChainPath"];
const DOWNWARD_API_FIELD_PATHS: &[&str] =
    &["metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"];

pub(super) fn validate_secret_volume(source: Cursor) {
    validate_keyed_source(source, "secretName");
}

pub(super) fn validate_config_map_volume(source: Cursor) {
    validate_keyed_source(source, "name");
}

fn validate_file_defaults(source: Cursor) {
    validate_file_mode(source.child("defaultMode"));
    validate_user_or_group_id(source.child("defaultUser"));
}

fn validate_keyed_source(source: Cursor, name_field: &'static str) {
    source.child(name_field).require("");
    validate_file_defaults(source);
    for item in source.child("items").items() {
        item.child("key").require("");
        validate_volume_file(item);
    }
}

pub(super) fn validate_downward_api_volume(source: Cursor) {
    validate_file_defaults(source);
    for item in source.child("items").items() {
        validate_downward_api_file(item.with_path_of(source));
    }
}

fn validate_downward_api_file(file: Cursor) {
    validate_volume_file(file);
    if let Some(selector) = file.get("fieldRef") {
        validate_object_field_selector(selector, DOWNWARD_API_FIELD_PATHS);
        if file.has("resourceFieldRef") {
            file.invalid_value("resource", "fieldRef and resourceFieldRef can not be specified simultaneously");
        }
    } else if let Some(selector) = file.get("resourceFieldRef") {
        validate_resource_field_selector(selector, true);
    } else {
        file.required("one of fieldRef and resourceFieldRef is required");
    }
}

/// The file paths that the sources of one projected volume have used so far.
struct ProjectedPaths<'a> {
    volume: Cursor<'a>,
    paths: HashSet<&'a str>,
}

impl<'a> ProjectedPaths<'a> {
    fn insert(&mut self, path: &'a str, reported_value: &str) {
        if !self.paths.insert(path) {
            self.volume.invalid_value(reported_value, "conflicting duplicate paths");
        }
    }
}

pub(super) fn validate_projected_volume(volume: Cursor) {
    validate_file_defaults(volume);
    let mut paths = ProjectedPaths { volume, paths: HashSet::default() };
    for source in volume.child("sources").items() {
        validate_projection(source, &mut paths);
    }
}

fn validate_projection<'a>(source: Cursor<'a>, paths: &mut ProjectedPaths<'a>) {
    let list_paths = |projection: Cursor<'a>| {
        projection.child("items").items().map(|item| item.get_str("path")).filter(|path| !path.is_empty())
    };
    for projection in ["secret", "configMap"].into_iter().filter_map(|field| source.get(field)) {
        validate_keyed_source(projection, "name");
        list_paths(projection).for_each(|path| paths.insert(path, projection.get_str("name")));
    }
    if let Some(projection) = source.get("downwardAPI") {
        validate_downward_api_volume(projection);
        list_paths(projection).for_each(|path| paths.insert(path, path));
    }
    if let Some(token) = source.get("serviceAccountToken") {
        validate_service_account_token(token, paths.volume);
    }
    if let Some(bundle) = source.get("clusterTrustBundle") {
        validate_cluster_trust_bundle(bundle);
        paths.insert(bundle.get_str("path"), bundle.get_str("path"));
    }
    if let Some(certificate) = source.get("podCertificate") {
        validate_pod_certificate(certificate);
        validate_certificate_paths(certificate, paths);
    }
    if source.len() > 1 {
        let suffix = if source.is_enabled(Feature::ProjectionSourceWording) { " per source" } else { "" };
        source.forbidden(&format!("may not specify more than 1 volume type{suffix}"));
    }
}

fn validate_service_account_token(token: Cursor, volume: Cursor) {
    let expiration = token.child("expirationSeconds");
    if expiration.as_int() < 10 * 60 {
        expiration.invalid("may not specify a duration less than 10 minutes");
    } else if expiration.as_int() > 1 << 32 {
        expiration.invalid("may not specify a duration larger than 2^32 seconds");
    }
    validate_user_or_group_id(token.child("user"));
    let path = token.child("path").with_path_of(volume.child("path"));
    if path.require("") && !path.passes(validate_non_reserved_path) && path.is_enabled(Feature::LocalTokenPath) {
        validate_non_reserved_path(path);
    }
}

fn validate_cluster_trust_bundle(bundle: Cursor) {
    match (bundle.get("name"), bundle.get("signerName")) {
        (Some(_), Some(_)) => bundle.invalid("only one of name and signerName may be used"),
        (Some(name), None) => {
            name.require("must be a valid object name");
            let signer_name = name.as_str().rsplit_once(':').map_or("", |(prefix, _)| prefix).replace(':', "/");
            for message in validate_cluster_trust_bundle_name(&signer_name, name.as_str(), false, name.capabilities()) {
                name.invalid(&format!("not a valid clustertrustbundlename: {message}"));
            }
            if let Some(selector) = bundle.get("labelSelector") {
                selector.invalid("labelSelector must be unset if name is specified");
            }
        }
        (None, Some(signer_name)) => {
            signer_name.require("must be a valid signer name");
            validate_signer_name(signer_name);
            validate_label_selector(bundle.child("labelSelector"));
        }
        (None, None) => bundle.required("either name or signerName must be specified"),
    }
    validate_volume_file(bundle);
}

fn validate_pod_certificate(certificate: Cursor) {
    const KEY_TYPES: &[&str] = &["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"];

    let signer_name = certificate.child("signerName");
    validate_signer_name(signer_name);
    validate_user_annotations(certificate.child("userAnnotations"));
    validate_user_or_group_id(certificate.child("user"));
    certificate.child("keyType").validate_supported(KEY_TYPES);
    let Some(expiration) = certificate.get("maxExpirationSeconds") else { return };
    let max_seconds = get_max_certificate_seconds(signer_name.as_str());
    if expiration.as_int() < MIN_CERTIFICATE_SECONDS {
        expiration.invalid("if provided, maxExpirationSeconds must be >= 3600");
    } else if expiration.as_int() > max_seconds {
        expiration.invalid(&format!("if provided, maxExpirationSeconds must be <= {max_seconds}"));
    }
}

fn validate_certificate_paths<'a>(certificate: Cursor<'a>, paths: &mut ProjectedPaths<'a>) {
    let mut has_path = false;
    for path in CERTIFICATE_PATH_FIELDS.into_iter().filter_map(|field| certificate.get_nonzero(field)) {
        has_path = true;
        validate_non_reserved_path(path);
        paths.insert(path.as_str(), path.as_str());
    }
    if !has_path {
        certificate.required("specify at least one of credentialBundlePath, keyPath, and certificateChainPath");
    }
}
