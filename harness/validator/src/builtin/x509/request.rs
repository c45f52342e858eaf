//! PKCS #10 certificate requests. Their attributes are not parsed.

use super::der::{
    CONTEXT_0, INTEGER, OBJECT_IDENTIFIER, SEQUENCE, SET, read_algorithm_oid, read_bit_string, read_element,
    read_whole_sequence,
};
use super::{PublicKey, SignatureError, parse_pem};

const ORGANIZATION_OID: &[u8] = b"\x55\x04\x0a";

pub(crate) struct CertificateRequest<'a> {
    pub(crate) public_key: PublicKey<'a>,
    /// The organizations of the subject, which Kubernetes treats as groups.
    pub(crate) organizations: Vec<&'a [u8]>,
    signed_bytes: &'a [u8],
    signature_oid: &'a [u8],
    signature: &'a [u8],
}

/// Returns the contents of the first block of `pem`, if that is a certificate request.
pub(crate) fn decode_request_pem(pem: &[u8]) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(pem);
    let block = parse_pem(&text).into_iter().next()?;
    (block.label == "CERTIFICATE REQUEST").then_some(block.der)
}

impl<'a> CertificateRequest<'a> {
    /// `x509.ParseCertificateRequest`.
    pub(crate) fn parse(der: &'a [u8]) -> Option<Self> {
        let contents = read_whole_sequence(der)?;
        let mut parts = contents;
        let mut fields = read_element(&mut parts, SEQUENCE)?;
        let signed_bytes = &contents[..contents.len() - parts.len()];
        let (signature_oid, signature) = (read_algorithm_oid(&mut parts)?, read_bit_string(&mut parts)?);
        read_element(&mut fields, INTEGER)?;
        let organizations = read_organizations(read_element(&mut fields, SEQUENCE)?)?;
        let public_key = PublicKey::read(&mut fields)?;
        read_element(&mut fields, CONTEXT_0)?;
        Some(Self { public_key, organizations, signed_bytes, signature_oid, signature })
    }

    pub(crate) fn verify_signature(&self) -> Result<(), SignatureError> {
        self.public_key.verify_signature(self.signature_oid, self.signed_bytes, self.signature)
    }
}

fn read_organizations(mut subject: &[u8]) -> Option<Vec<&[u8]>> {
    let mut organizations = Vec::new();
    while !subject.is_empty() {
        let mut attributes = read_element(&mut subject, SET)?;
        while !attributes.is_empty() {
            let mut fields = read_element(&mut attributes, SEQUENCE)?;
            let oid = read_element(&mut fields, OBJECT_IDENTIFIER)?;
            let string_tag = *fields.first()?;
            let value = read_element(&mut fields, string_tag)?;
            if oid == ORGANIZATION_OID {
                organizations.push(value);
            }
        }
    }
    Some(organizations)
}
