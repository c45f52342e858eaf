//! Reads DER elements.

pub(crate) const BOOLEAN: u8 = 0x01;
pub(crate) const INTEGER: u8 = 0x02;
pub(crate) const BIT_STRING: u8 = 0x03;
pub(crate) const OCTET_STRING: u8 = 0x04;
pub(crate) const OBJECT_IDENTIFIER: u8 = 0x06;
pub(crate) const SEQUENCE: u8 = 0x30;
pub(crate) const SET: u8 = 0x31;
pub(crate) const CONTEXT_0: u8 = 0xa0;
pub(crate) const CONTEXT_1: u8 = 0xa1;
pub(crate) const CONTEXT_3: u8 = 0xa3;

/// Consumes the next element of `input` if it has `tag`, and returns its contents.
pub(crate) fn read_element<'a>(input: &mut &'a [u8], tag: u8) -> Option<&'a [u8]> {
    let (&length_byte, rest) = input.strip_prefix(&[tag])?.split_first()?;
    let (length, rest) = match length_byte {
        0..=0x7f => (length_byte.into(), rest),
        0x81..=0x83 => {
            let (length_bytes, rest) = rest.split_at_checked((length_byte & 0x7f).into())?;
            (length_bytes.iter().fold(0, |length, &byte| length << 8 | usize::from(byte)), rest)
        }
        _ => return None,
    };
    let (contents, rest) = rest.split_at_checked(length)?;
    *input = rest;
    Some(contents)
}

/// Returns the contents of the sequence that `input` consists of.
pub(crate) fn read_whole_sequence(mut input: &[u8]) -> Option<&[u8]> {
    read_element(&mut input, SEQUENCE).filter(|_| input.is_empty())
}

/// Consumes a bit string, and returns its bytes.
pub(crate) fn read_bit_string<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    read_element(input, BIT_STRING)?.get(1..)
}

/// Consumes an `AlgorithmIdentifier`, and returns its identifier without the parameters.
pub(crate) fn read_algorithm_oid<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    read_element(&mut read_element(input, SEQUENCE)?, OBJECT_IDENTIFIER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncated_element_is_not_consumed() {
        for encoded in [&b""[..], b"\x30", b"\x30\x02\x00", b"\x30\x82\x01", b"\x30\x80", b"\x02\x00"] {
            let mut input = encoded;
            assert_eq!((read_element(&mut input, SEQUENCE), input), (None, encoded));
        }
    }
}
