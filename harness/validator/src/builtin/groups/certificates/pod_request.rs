//! PodCertificateRequest.

use crdmatrix_core::go::base64;

use super::signing_request::skip_for_unsupported_algorithm;
use crate::builtin::common::{
    validate_dns1123_subdomain, validate_immutable_as, validate_object_meta, validate_object_meta_update,
    validate_subdomain_name,
};
use crate::builtin::groups::pod::signer::{
    MIN_CERTIFICATE_SECONDS, get_max_certificate_seconds, validate_signer_name, validate_user_annotations,
};
use crate::builtin::x509::{CertificateRequest, KeyType};
use crate::builtin::{Cursor, KindStrategy};
use crate::field_error::BadValue;

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    begin_write: |object, context| {
        let der = base64::decode_std(object.get_field("spec").get_str("stubPKCS10Request")).unwrap_or_default();
        match CertificateRequest::parse(&der) {
            Some(request) if context.old.is_none() && check_key_type(request.public_key.key_type).is_ok() => {
                skip_for_unsupported_algorithm(&request)
            }
            _ => Ok(()),
        }
    },
    ..KindStrategy::new(super::GROUP, "PodCertificateRequest", validate, validate_update)
};

const MAX_UID_LENGTH: usize = 128;
const MAX_STUB_SIZE: usize = 10 * 1024;

fn validate(request: Cursor) {
    validate_object_meta(request, &validate_subdomain_name);
    let spec = request.child("spec");
    validate_signer_name(spec.child("signerName"));
    validate_user_annotations(spec.child("unverifiedUserAnnotations"));
    for (name, uid) in [("podName", "podUID"), ("serviceAccountName", "serviceAccountUID"), ("nodeName", "nodeUID")] {
        spec.child(name).validate_format(validate_dns1123_subdomain);
        match spec.child(uid) {
            uid if uid.is_empty() => uid.invalid("must not be empty"),
            uid if uid.len() > MAX_UID_LENGTH => uid.too_long(MAX_UID_LENGTH),
            _ => {}
        }
    }
    let (seconds, max_seconds) =
        (spec.child("maxExpirationSeconds"), get_max_certificate_seconds(spec.get_str("signerName")));
    if !(MIN_CERTIFICATE_SECONDS..=max_seconds).contains(&seconds.as_int()) {
        seconds.invalid(&format!("must be in the range [{MIN_CERTIFICATE_SECONDS}, {max_seconds}]"));
    }
    match spec.get_nonzero("stubPKCS10Request") {
        Some(stub) => validate_stub(stub),
        None => spec.invalid_value(
            BadValue::Omitted,
            "exactly one of (stubPKCS10Request) or (pkixPublicKey, proofOfPossession) must be set",
        ),
    }
}

fn validate_update(request: Cursor, old: Cursor) {
    validate_object_meta_update(request);
    validate_immutable_as(request.child("spec"), old.child("spec"), "certificates.PodCertificateRequestSpec");
}

/// `validateStubPKCS10Request`.
fn validate_stub(stub: Cursor) {
    let der = base64::decode_std(stub.as_str()).unwrap_or_default();
    if der.len() > MAX_STUB_SIZE {
        return stub.too_long(MAX_STUB_SIZE);
    }
    let Some(request) = CertificateRequest::parse(&der) else {
        return stub.invalid_value(BadValue::Omitted, "must be a valid PKCS#10 CSR");
    };
    if let Err((value, detail)) = check_key_type(request.public_key.key_type) {
        stub.invalid_value(value, detail);
    } else if request.verify_signature().is_err() {
        stub.invalid_value(BadValue::Omitted, "invalid signature");
    }
}

/// Errors with the value and the detail to report.
fn check_key_type(key_type: KeyType) -> Result<(), (BadValue, &'static str)> {
    Err(match key_type {
        KeyType::Ed25519 | KeyType::Ecdsa { curve_bits: 256.. } | KeyType::Rsa { modulus_bits: 3072 | 4096 } => {
            return Ok(());
        }
        KeyType::Ecdsa { curve_bits } => {
            (format!("curve P-{curve_bits}").into(), "elliptic public keys must use curve P256, P384, or P521")
        }
        KeyType::Rsa { modulus_bits } => {
            (format!("{modulus_bits}-bit modulus").into(), "RSA keys must have modulus size 3072 or 4096")
        }
        KeyType::Unknown => (BadValue::Omitted, "unknown public key type; supported types are Ed25519, ECDSA, and RSA"),
    })
}
