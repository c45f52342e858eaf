//! The parts of Go's `encoding/pem` and `crypto/x509` that validation depends on.

mod certificate;
pub(super) mod der;
mod pem;
mod public_key;
mod request;

pub(crate) use certificate::Certificate;
pub(crate) use pem::{PemBlock, parse_pem};
pub(crate) use public_key::{ECDSA_OID, ED25519_OID, KeyType, PublicKey, RSA_OID, SignatureError};
pub(crate) use request::{CertificateRequest, decode_request_pem};
