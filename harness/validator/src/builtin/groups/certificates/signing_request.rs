//! CertificateSigningRequest.

use crdmatrix_core::go::base64;
use crdmatrix_core::{CapabilityTracker, Value};
use foldhash::HashSet;

use crate::builtin::common::{validate_object_meta, validate_object_meta_update};
use crate::builtin::groups::pod::signer::validate_signer_name;
use crate::builtin::x509::{CertificateRequest, SignatureError, decode_request_pem};
use crate::builtin::{Cursor, KindStrategy, ValueEdit, WriteContext};
use crate::field_error::BadValue;
use crate::rest::generated::REQUESTER_FIELDS;
use crate::{Rejection, Verdict};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    begin_write: skip_unverifiable_request,
    prepare_for_create: remove_requester,
    prepare_for_update: |request, old, _| request.copy_field("spec", old),
    ..KindStrategy::new(super::GROUP, "CertificateSigningRequest", validate, validate_update)
};

const USAGES: &[&str] = &[
    "any",
    "cert sign",
    "client auth",
    "code signing",
    "content commitment",
    "crl sign",
    "data encipherment",
    "decipher only",
    "digital signature",
    "email protection",
    "encipher only",
    "ipsec end system",
    "ipsec tunnel",
    "ipsec user",
    "key agreement",
    "key encipherment",
    "microsoft sgc",
    "netscape sgc",
    "ocsp signing",
    "s/mime",
    "server auth",
    "signing",
    "timestamping",
];

fn decode_request(object: &Value) -> Vec<u8> {
    base64::decode_std(object.get_field("spec").get_str("request")).unwrap_or_default()
}

/// The server replaces these fields with the identity of the client.
fn remove_requester(request: &mut Value, _: &CapabilityTracker) {
    request.edit_or_insert("spec", |spec| REQUESTER_FIELDS.iter().for_each(|name| drop(spec.remove_field(name))));
}

fn skip_unverifiable_request(object: &mut Value, context: &WriteContext) -> Result<(), Rejection> {
    let der = decode_request_pem(&decode_request(object)).unwrap_or_default();
    match CertificateRequest::parse(&der) {
        Some(request) if context.old.is_none() => skip_for_unsupported_algorithm(&request),
        _ => Ok(()),
    }
}

/// Errors with a skipped verdict if only a server can verify the signature of `request`.
pub(super) fn skip_for_unsupported_algorithm(request: &CertificateRequest) -> Result<(), Rejection> {
    if request.verify_signature() != Err(SignatureError::UnsupportedAlgorithm) {
        return Ok(());
    }
    Err(Verdict::skipped("the request's signature algorithm is not supported offline; use `crdmatrix run`").into())
}

/// `validateCSR`.
fn check_request(pem: &[u8]) -> Result<(), &'static str> {
    let der = decode_request_pem(pem).ok_or("PEM block type must be CERTIFICATE REQUEST")?;
    // Go's message continues with a description of the malformed element.
    let request = CertificateRequest::parse(&der).ok_or("asn1: structure error")?;
    match request.verify_signature() {
        Err(SignatureError::Invalid(message)) => Err(message),
        _ => Ok(()),
    }
}

fn validate_update(request: Cursor, _old: Cursor) {
    validate(request);
    validate_object_meta_update(request);
}

fn validate(request: Cursor) {
    validate_object_meta(request, &|_, _, _| Vec::new());
    let spec = request.child("spec");
    let pem = decode_request(request.value());
    if let Err(message) = check_request(&pem) {
        let bytes = match spec.has("request") {
            true => BadValue::from_bytes(&pem),
            false => BadValue::Typed { go_syntax: "[]byte(nil)".into(), json: "null".into() },
        };
        spec.child("request").invalid_value(bytes, message);
    }
    let (usages, mut seen) = (spec.child("usages"), HashSet::default());
    usages.require("");
    usages.items().for_each(|usage| usage.validate_supported(USAGES));
    usages.items().filter(|usage| !seen.insert(usage.as_str())).for_each(Cursor::duplicate);
    match spec.child("signerName") {
        name if name.as_str() == "kubernetes.io/legacy-unknown" => {
            name.invalid("the legacy signerName is not allowed via this API version")
        }
        name => validate_signer_name(name),
    }
    if let Some(seconds) = spec.get("expirationSeconds").filter(|seconds| seconds.as_int() < 600) {
        seconds.invalid("may not specify a duration less than 600 seconds (10 minutes)");
    }
}
