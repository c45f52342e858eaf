//! Go's `encoding/base64`, which skips line breaks, ignores trailing bits and reports the first invalid byte's offset.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Error;

/// `StdEncoding.EncodeToString`.
pub fn encode(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

/// `StdEncoding.DecodeString`.
pub fn decode_std(text: &str) -> Result<Vec<u8>, Error> {
    decode(text, *b"+/")
}

/// `URLEncoding.DecodeString`.
pub fn decode_url(text: &str) -> Result<Vec<u8>, Error> {
    decode(text, *b"-_")
}

fn decode(text: &str, alphabet_suffix: [u8; 2]) -> Result<Vec<u8>, Error> {
    let corrupt_input_error = |offset: usize| Err(Error(format!("illegal base64 data at input byte {offset}")));
    let mut bytes = text.bytes().enumerate().filter(|(_, byte)| !matches!(byte, b'\r' | b'\n'));
    let mut decoded = Vec::with_capacity(text.len() / 4 * 3);
    let (mut bits, mut digit_count) = (0u32, 0);
    while let Some((offset, byte)) = bytes.next() {
        let digit = match byte {
            b'A'..=b'Z' => byte - b'A',
            b'a'..=b'z' => byte - b'a' + 26,
            b'0'..=b'9' => byte - b'0' + 52,
            _ if byte == alphabet_suffix[0] => 62,
            _ if byte == alphabet_suffix[1] => 63,
            b'=' if digit_count >= 2 => {
                if digit_count == 2 {
                    match bytes.next() {
                        Some((_, b'=')) => {}
                        Some((offset, _)) => return corrupt_input_error(offset - 1),
                        None => return corrupt_input_error(text.len()),
                    }
                }
                return bytes.next().map_or(Ok(decoded), |(offset, _)| corrupt_input_error(offset));
            }
            _ => return corrupt_input_error(offset),
        };
        bits = bits << 6 | u32::from(digit);
        if digit_count > 0 {
            decoded.push((bits >> (6 - 2 * digit_count)) as u8);
        }
        digit_count = (digit_count + 1) % 4;
    }
    if digit_count == 0 { Ok(decoded) } else { corrupt_input_error(text.len() - digit_count) }
}
