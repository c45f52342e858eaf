//! The errors of Go's `tls.X509KeyPair`, which become a TLS Secret's warning.
//!
//! Every certificate that does not parse is reported as malformed. A private key is compared through the public key
//! that it embeds, so an Ed25519 key matches every Ed25519 certificate.

use crate::builtin::x509::der::{
    CONTEXT_0, CONTEXT_1, INTEGER, OCTET_STRING, SEQUENCE, read_algorithm_oid, read_bit_string, read_element,
};
use crate::builtin::x509::{Certificate, ECDSA_OID, ED25519_OID, KeyType, PemBlock, RSA_OID, parse_pem};

/// The public part of a private key.
struct EmbeddedKey<'a> {
    algorithm_oid: &'a [u8],
    /// The RSA modulus or the elliptic-curve point.
    material: Option<&'a [u8]>,
}

pub(super) fn validate_key_pair(certificate_pem: &[u8], key_pem: &[u8]) -> Result<(), String> {
    let certificate = find_certificate(&String::from_utf8_lossy(certificate_pem))?;
    let key = find_private_key(&String::from_utf8_lossy(key_pem))?;
    let expected = Certificate::parse(&certificate).ok_or("x509: malformed certificate")?.public_key;
    let actual = parse_private_key(&key).ok_or("tls: failed to parse private key")?;
    if expected.key_type == KeyType::Unknown {
        Err("tls: unknown public key algorithm".into())
    } else if actual.algorithm_oid != expected.algorithm_oid {
        Err("tls: private key type does not match public key type".into())
    } else if actual.material.is_some_and(|material| material != expected.material) {
        Err("tls: private key does not match public key".into())
    } else {
        Ok(())
    }
}

fn find_certificate(pem: &str) -> Result<Vec<u8>, String> {
    let mut blocks = parse_pem(pem);
    if let Some(index) = blocks.iter().position(|block| block.label == "CERTIFICATE") {
        return Ok(blocks.swap_remove(index).der);
    }
    Err(match blocks.as_slice() {
        [] => "tls: failed to find any PEM data in certificate input".into(),
        [block] if block.label.ends_with("PRIVATE KEY") => "tls: failed to find certificate PEM data in certificate \
            input, but did find a private key; PEM inputs may have been switched"
            .into(),
        _ => format_skipped_blocks("\"CERTIFICATE\" PEM block in certificate input", &blocks),
    })
}

fn find_private_key(pem: &str) -> Result<Vec<u8>, String> {
    let mut blocks = parse_pem(pem);
    let is_key = |block: &PemBlock| block.label == "PRIVATE KEY" || block.label.ends_with(" PRIVATE KEY");
    if let Some(index) = blocks.iter().position(is_key) {
        return Ok(blocks.swap_remove(index).der);
    }
    Err(match blocks.as_slice() {
        [] => "tls: failed to find any PEM data in key input".into(),
        [PemBlock { label: "CERTIFICATE", .. }] => {
            "tls: found a certificate rather than a key in the PEM for the private key".into()
        }
        _ => format_skipped_blocks("PEM block with type ending in \"PRIVATE KEY\" in key input", &blocks),
    })
}

fn format_skipped_blocks(expected: &str, blocks: &[PemBlock]) -> String {
    let labels: Vec<_> = blocks.iter().map(|block| block.label).collect();
    format!("tls: failed to find {expected} after skipping PEM blocks of the following types: [{}]", labels.join(" "))
}

/// Parses PKCS #8, or else one of the formats that it wraps.
fn parse_private_key(der: &[u8]) -> Option<EmbeddedKey<'_>> {
    let mut fields = read_versioned_sequence(der)?;
    match read_algorithm_oid(&mut fields) {
        Some(ED25519_OID) => Some(EmbeddedKey { algorithm_oid: ED25519_OID, material: None }),
        Some(RSA_OID | ECDSA_OID) => parse_unwrapped_key(read_element(&mut fields, OCTET_STRING)?),
        Some(_) => None,
        None => parse_unwrapped_key(der),
    }
}

/// Parses PKCS #1 (RSA) or SEC 1 (ECDSA).
fn parse_unwrapped_key(der: &[u8]) -> Option<EmbeddedKey<'_>> {
    let mut fields = read_versioned_sequence(der)?;
    if let Some(modulus) = read_element(&mut fields, INTEGER) {
        return Some(EmbeddedKey { algorithm_oid: RSA_OID, material: Some(modulus) });
    }
    read_element(&mut fields, OCTET_STRING)?;
    read_element(&mut fields, CONTEXT_0);
    let point = read_element(&mut fields, CONTEXT_1).and_then(|mut key| read_bit_string(&mut key));
    Some(EmbeddedKey { algorithm_oid: ECDSA_OID, material: point })
}

/// Returns the elements of a sequence after its leading version number.
fn read_versioned_sequence(mut der: &[u8]) -> Option<&[u8]> {
    let mut fields = read_element(&mut der, SEQUENCE)?;
    read_element(&mut fields, INTEGER)?;
    Some(fields)
}
