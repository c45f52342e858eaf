//! ClusterTrustBundle.

use std::collections::BTreeMap;

use crate::builtin::common::{validate_immutable_as, validate_object_meta, validate_object_meta_update};
use crate::builtin::groups::pod::signer::{validate_cluster_trust_bundle_name, validate_signer_name};
use crate::builtin::x509::{Certificate, PemBlock, parse_pem};
use crate::builtin::{Cursor, KindStrategy};

pub(super) const STRATEGY: KindStrategy =
    KindStrategy::new(super::GROUP, "ClusterTrustBundle", validate, validate_update);

const MAX_BUNDLE_SIZE: usize = 1 << 20;
const OMITTED_VALUE: &str = "<value omitted>";

fn validate(bundle: Cursor) {
    let signer_name = bundle.child("spec").child("signerName");
    let signer_text = signer_name.as_str();
    validate_object_meta(bundle, &|name, is_prefix, capabilities| {
        validate_cluster_trust_bundle_name(signer_text, name, is_prefix, capabilities)
    });
    if !signer_name.is_empty() {
        validate_signer_name(signer_name);
    }
    validate_trust_anchors(bundle.child("spec").child("trustBundle"));
}

fn validate_update(bundle: Cursor, old: Cursor) {
    validate(bundle);
    validate_object_meta_update(bundle);
    validate_immutable_as(bundle.child("spec").child("signerName"), old.child("spec").child("signerName"), "string");
}

/// `validateTrustBundle`.
fn validate_trust_anchors(pem: Cursor) {
    if pem.len() > MAX_BUNDLE_SIZE {
        return pem.too_long(MAX_BUNDLE_SIZE);
    }
    let (blocks, initial_error_count) = (parse_pem(pem.as_str()), pem.count_errors());
    if blocks.is_empty() {
        return pem.invalid_value(OMITTED_VALUE, "at least one trust anchor must be provided");
    }
    let mut indices_by_anchor = BTreeMap::<_, Vec<_>>::new();
    for (index, block) in blocks.iter().enumerate() {
        match check_trust_anchor(block) {
            Ok(()) => indices_by_anchor.entry(&block.der).or_default().push(index.to_string()),
            Err(error) => pem.invalid_value(OMITTED_VALUE, &format!("entry {index} {error}")),
        }
    }
    if pem.count_errors() > initial_error_count {
        return;
    }
    for indices in indices_by_anchor.values().filter(|indices| indices.len() > 1) {
        pem.invalid_value(OMITTED_VALUE, &format!("duplicate trust anchor (indices [{}])", indices.join(" ")));
    }
}

fn check_trust_anchor(block: &PemBlock) -> Result<(), String> {
    if block.label != "CERTIFICATE" {
        return Err(format!("has bad block type: {}", block.label));
    } else if block.has_headers {
        return Err("has PEM block headers".into());
    }
    let certificate = Certificate::parse(&block.der).ok_or("does not parse as X.509")?;
    if certificate.is_authority { Ok(()) } else { Err("does not have the CA bit set".into()) }
}
