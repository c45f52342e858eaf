//! Certificate signers: their names, the names of their trust bundles, and the limits on requests to them.

use crdmatrix_core::CapabilityTracker;
use crdmatrix_core::go::strconv::quote;

use crate::builtin::Cursor;
use crate::builtin::common::{
    validate_dns1123_label, validate_dns1123_subdomain, validate_qualified_name, validate_subdomain_name,
};

pub(crate) const MIN_CERTIFICATE_SECONDS: i64 = 3600;
const DAY_SECONDS: i64 = 24 * 60 * 60;
const MAX_ANNOTATION_BYTES: usize = 256 * 1024;
const MAX_DOMAIN_LENGTH: usize = 253;
const MAX_SIGNER_NAME_LENGTH: usize = 571;

/// `ValidateSignerName`.
pub(crate) fn validate_signer_name(name: Cursor) {
    if !name.require("") {
        return;
    }
    let Some((domain, path)) = name.as_str().split_once('/').filter(|(_, path)| !path.contains('/')) else {
        return name.invalid("must be a fully qualified domain and path of the form 'example.com/signer-name'");
    };
    if domain.len() > MAX_DOMAIN_LENGTH {
        name.too_long(MAX_DOMAIN_LENGTH);
    }
    report_first_invalid_label(name, domain, validate_dns1123_label);
    if !domain.contains('.') {
        name.invalid_value(domain, "should be a domain with at least two segments separated by dots");
    }
    report_first_invalid_label(name, path, validate_dns1123_subdomain);
    if name.len() > MAX_SIGNER_NAME_LENGTH {
        name.too_long(MAX_SIGNER_NAME_LENGTH);
    }
}

fn report_first_invalid_label(name: Cursor, segment: &str, validate: fn(&str, &CapabilityTracker) -> Vec<String>) {
    for label in segment.split('.') {
        let messages = validate(label, name.capabilities());
        for message in &messages {
            name.invalid_value(segment, &format!("validating label {}: {message}", quote(label)));
        }
        if !messages.is_empty() {
            return;
        }
    }
}

/// `ValidateClusterTrustBundleName`.
pub(crate) fn validate_cluster_trust_bundle_name(
    signer_name: &str,
    name: &str,
    is_prefix: bool,
    capabilities: &CapabilityTracker,
) -> Vec<String> {
    if signer_name.is_empty() && name.contains(':') {
        return vec!["ClusterTrustBundle without signer name must not have \":\" in its name".into()];
    }
    let prefix = if signer_name.is_empty() { String::new() } else { format!("{}:", signer_name.replace('/', ":")) };
    match name.strip_prefix(&prefix) {
        Some(suffix) => validate_subdomain_name(suffix, is_prefix, capabilities),
        None => vec![format!("ClusterTrustBundle for signerName {signer_name} must be named with prefix {prefix}")],
    }
}

/// Returns the longest lifetime of a pod certificate from the signer `signer_name`.
pub(crate) fn get_max_certificate_seconds(signer_name: &str) -> i64 {
    let domain = signer_name.split('/').next().unwrap_or("");
    let is_kubernetes_signer = domain == "kubernetes.io" || domain.ends_with(".kubernetes.io");
    if is_kubernetes_signer { DAY_SECONDS } else { 91 * DAY_SECONDS }
}

/// `ValidateUserAnnotations`.
pub(crate) fn validate_user_annotations(annotations: Cursor) {
    let mut total_bytes = 0;
    for (key, value) in annotations.entries() {
        total_bytes += key.len() + value.len();
        let key = key.to_lowercase();
        let mut messages = validate_qualified_name(&key, annotations.capabilities());
        if messages.is_empty() && !key.contains('/') {
            messages.push("must be a domain-prefixed key (such as \"acme.io/foo\")".into());
        }
        if key.is_empty() {
            annotations.required("");
        } else {
            messages.iter().for_each(|message| annotations.invalid_value(key.as_str(), message));
        }
    }
    if total_bytes > MAX_ANNOTATION_BYTES {
        annotations.too_long(MAX_ANNOTATION_BYTES);
    }
}
