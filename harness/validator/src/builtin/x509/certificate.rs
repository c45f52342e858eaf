//! Certificates. Of the extensions, only the basic constraints are parsed.

use super::PublicKey;
use super::der::{
    BOOLEAN, CONTEXT_0, CONTEXT_3, INTEGER, OBJECT_IDENTIFIER, OCTET_STRING, SEQUENCE, read_algorithm_oid,
    read_bit_string, read_element, read_whole_sequence,
};

const BASIC_CONSTRAINTS_OID: &[u8] = b"\x55\x1d\x13";

/// The tags of `issuerUniqueID` and `subjectUniqueID`.
const UNIQUE_ID_TAGS: [u8; 2] = [0x81, 0x82];

pub(crate) struct Certificate<'a> {
    pub(crate) public_key: PublicKey<'a>,
    pub(crate) is_authority: bool,
}

impl<'a> Certificate<'a> {
    /// `x509.ParseCertificate`.
    pub(crate) fn parse(der: &'a [u8]) -> Option<Self> {
        let mut parts = read_whole_sequence(der)?;
        let mut fields = read_element(&mut parts, SEQUENCE)?;
        read_algorithm_oid(&mut parts)?;
        read_bit_string(&mut parts)?;
        read_element(&mut fields, CONTEXT_0);
        // The serial number, signature algorithm, issuer, validity and subject.
        for tag in [INTEGER, SEQUENCE, SEQUENCE, SEQUENCE, SEQUENCE] {
            read_element(&mut fields, tag)?;
        }
        let public_key = PublicKey::read(&mut fields)?;
        for tag in UNIQUE_ID_TAGS {
            read_element(&mut fields, tag);
        }
        let is_authority = match read_element(&mut fields, CONTEXT_3) {
            Some(extensions) => read_authority_flag(read_whole_sequence(extensions)?)?,
            None => false,
        };
        Some(Self { public_key, is_authority })
    }
}

/// Returns the field `cA` of the basic constraints, or `None` if `extensions` are malformed.
fn read_authority_flag(mut extensions: &[u8]) -> Option<bool> {
    let mut is_authority = false;
    while !extensions.is_empty() {
        let mut fields = read_element(&mut extensions, SEQUENCE)?;
        let oid = read_element(&mut fields, OBJECT_IDENTIFIER)?;
        read_element(&mut fields, BOOLEAN);
        let mut value = read_element(&mut fields, OCTET_STRING)?;
        if oid == BASIC_CONSTRAINTS_OID {
            is_authority = matches!(read_element(&mut read_element(&mut value, SEQUENCE)?, BOOLEAN), Some([0xff]));
        }
    }
    Some(is_authority)
}
