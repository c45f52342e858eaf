//! Public keys, and the verification of their signatures.

use ring::signature::{self, UnparsedPublicKey, VerificationAlgorithm};

use super::der::{INTEGER, OBJECT_IDENTIFIER, SEQUENCE, read_bit_string, read_element};

pub(crate) const RSA_OID: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01";
pub(crate) const ECDSA_OID: &[u8] = b"\x2a\x86\x48\xce\x3d\x02\x01";
pub(crate) const ED25519_OID: &[u8] = b"\x2b\x65\x70";
const RSA_SHA1_OID: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x05";
const RSA_SHA256_OID: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0b";
const RSA_SHA384_OID: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0c";
const RSA_SHA512_OID: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0d";
const ECDSA_SHA256_OID: &[u8] = b"\x2a\x86\x48\xce\x3d\x04\x03\x02";
const ECDSA_SHA384_OID: &[u8] = b"\x2a\x86\x48\xce\x3d\x04\x03\x03";

/// The identifier and the size in bits of each curve that Go supports.
const CURVES: [(&[u8], usize); 4] = [
    (b"\x2b\x81\x04\x00\x21", 224),
    (b"\x2a\x86\x48\xce\x3d\x03\x01\x07", 256),
    (b"\x2b\x81\x04\x00\x22", 384),
    (b"\x2b\x81\x04\x00\x23", 521),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeyType {
    Rsa { modulus_bits: usize },
    Ecdsa { curve_bits: usize },
    Ed25519,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SignatureError {
    /// Go's message.
    Invalid(&'static str),
    /// `ring` lacks the algorithm, so the signature may be valid.
    UnsupportedAlgorithm,
}

/// A `SubjectPublicKeyInfo`.
pub(crate) struct PublicKey<'a> {
    pub(crate) algorithm_oid: &'a [u8],
    pub(crate) key_type: KeyType,
    /// The RSA modulus or the elliptic-curve point.
    pub(crate) material: &'a [u8],
    encoded: &'a [u8],
}

impl<'a> PublicKey<'a> {
    /// Consumes a key from `input`.
    pub(super) fn read(input: &mut &'a [u8]) -> Option<Self> {
        let mut fields = read_element(input, SEQUENCE)?;
        let mut algorithm = read_element(&mut fields, SEQUENCE)?;
        let algorithm_oid = read_element(&mut algorithm, OBJECT_IDENTIFIER)?;
        let encoded = read_bit_string(&mut fields)?;
        let mut material = encoded;
        let key_type = match algorithm_oid {
            RSA_OID => {
                material = read_element(&mut read_element(&mut material, SEQUENCE)?, INTEGER)?;
                KeyType::Rsa { modulus_bits: material.strip_prefix(&[0]).unwrap_or(material).len() * 8 }
            }
            ECDSA_OID => {
                let curve_oid = read_element(&mut algorithm, OBJECT_IDENTIFIER)?;
                KeyType::Ecdsa { curve_bits: CURVES.iter().find(|(oid, _)| *oid == curve_oid)?.1 }
            }
            ED25519_OID => KeyType::Ed25519,
            _ => KeyType::Unknown,
        };
        Some(Self { algorithm_oid, key_type, material, encoded })
    }

    /// Go's `checkSignature`.
    pub(super) fn verify_signature(
        &self,
        signature_oid: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), SignatureError> {
        let algorithm = find_algorithm(self.key_type, signature_oid).ok_or(SignatureError::UnsupportedAlgorithm)?;
        let error = match self.key_type {
            KeyType::Rsa { .. } => "crypto/rsa: verification error",
            KeyType::Ecdsa { .. } => "x509: ECDSA verification failure",
            _ => "x509: Ed25519 verification failure",
        };
        let key = UnparsedPublicKey::new(algorithm, self.encoded);
        key.verify(message, signature).map_err(|_| SignatureError::Invalid(error))
    }
}

fn find_algorithm(key_type: KeyType, signature_oid: &[u8]) -> Option<&'static dyn VerificationAlgorithm> {
    use KeyType::{Ecdsa, Ed25519, Rsa};
    Some(match (key_type, signature_oid) {
        (Rsa { modulus_bits: 1024..=8192 }, RSA_SHA1_OID) => &signature::RSA_PKCS1_1024_8192_SHA1_FOR_LEGACY_USE_ONLY,
        (Rsa { modulus_bits: 1024..=8192 }, RSA_SHA256_OID) => {
            &signature::RSA_PKCS1_1024_8192_SHA256_FOR_LEGACY_USE_ONLY
        }
        (Rsa { modulus_bits: 2048..=8192 }, RSA_SHA384_OID) => &signature::RSA_PKCS1_2048_8192_SHA384,
        (Rsa { modulus_bits: 1024..=8192 }, RSA_SHA512_OID) => {
            &signature::RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY
        }
        (Ecdsa { curve_bits: 256 }, ECDSA_SHA256_OID) => &signature::ECDSA_P256_SHA256_ASN1,
        (Ecdsa { curve_bits: 256 }, ECDSA_SHA384_OID) => &signature::ECDSA_P256_SHA384_ASN1,
        (Ecdsa { curve_bits: 384 }, ECDSA_SHA256_OID) => &signature::ECDSA_P384_SHA256_ASN1,
        (Ecdsa { curve_bits: 384 }, ECDSA_SHA384_OID) => &signature::ECDSA_P384_SHA384_ASN1,
        (Ed25519, ED25519_OID) => &signature::ED25519,
        _ => return None,
    })
}
