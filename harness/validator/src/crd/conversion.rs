//! Validates `spec.conversion`.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::base64;
use crdmatrix_core::{Capability, Value};
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;

use super::Crd;
use super::spec::OldCrd;
use crate::field_error::{BadValue, ErrorList};
use crate::webhook;

fn get_webhook(spec: &Value) -> &Value {
    spec.get_field("conversion").get_field("webhook")
}

pub(super) fn validate_conversion(crd: &Crd, old: Option<OldCrd>, errors: &mut ErrorList) {
    let path = FieldPath::new("spec.conversion");
    errors.validate_enum(
        path.child("strategy"),
        crd.spec().get_field("conversion").get_str("strategy"),
        &["None", "Webhook"],
    );
    let (client_config, client_path) = (get_webhook(crd.spec()).get("clientConfig"), path.child("webhookClientConfig"));
    let (review_versions, review_versions_path) =
        (get_webhook(crd.spec()).get("conversionReviewVersions"), path.child("conversionReviewVersions"));
    if !crd.has_conversion_webhook() {
        for path in [client_config.and(Some(client_path)), review_versions.and(Some(review_versions_path))]
            .into_iter()
            .flatten()
        {
            errors.forbidden(path, "should not be set when strategy is not set to Webhook");
        }
        return;
    }
    match client_config {
        None => errors.required(client_path, "required when strategy is set to Webhook"),
        Some(client_config) => webhook::validate_client_config(client_config, client_path, errors),
    }
    if old.is_some_and(|old| old.is_established && old.crd.ca_bundle_error.is_none())
        && let Some(error) = crd.ca_bundle_error.filter(|_| errors.has_capability(Capability::CaBundleChecked))
    {
        let bad_value = BadValue::from_bytes(&decode_ca_bundle(crd.spec()));
        errors.invalid(client_path.child("caBundle"), bad_value, &format!("unable to load root certificates: {error}"));
    }
    webhook::validate_review_versions(review_versions.map_or(&[], Value::items), review_versions_path, "", errors);
}

fn decode_ca_bundle(spec: &Value) -> Vec<u8> {
    base64::decode_std(get_webhook(spec).get_field("clientConfig").get_str("caBundle")).unwrap_or_default()
}

/// Returns the error from parsing the webhook's CA bundle, or `None` if the bundle is valid or empty.
pub(super) fn find_ca_bundle_error(spec: &Value) -> Option<&'static str> {
    let bundle = decode_ca_bundle(spec);
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(&bundle).flatten().collect();
    if bundle.is_empty() || certificates.iter().any(|certificate| webpki::anchor_from_trusted_cert(certificate).is_ok())
    {
        None
    } else if !certificates.is_empty() {
        Some("failed to parse certificate: x509: malformed certificate")
    } else if memchr::memmem::find(&bundle, b"-----END ").is_some() {
        Some("no valid certificate authority data seen")
    } else {
        Some("unable to parse bytes as PEM block")
    }
}
