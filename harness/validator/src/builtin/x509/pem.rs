//! Go's `encoding/pem`.

use crdmatrix_core::go::base64;

pub(crate) struct PemBlock<'a> {
    pub(crate) label: &'a str,
    pub(crate) has_headers: bool,
    pub(crate) der: Vec<u8>,
}

/// `pem.Decode`, repeated. Unlike rustls's parser, it keeps every label and skips headers and malformed blocks.
pub(crate) fn parse_pem(text: &str) -> Vec<PemBlock<'_>> {
    let mut blocks = Vec::new();
    let (mut label, mut has_headers, mut body) = (None, false, String::new());
    for line in text.lines().map(str::trim_end) {
        if let Some(rest) = line.strip_prefix("-----BEGIN ") {
            (label, has_headers, body) = (rest.strip_suffix("-----"), false, String::new());
        } else if let Some(rest) = line.strip_prefix("-----END ") {
            if let Some(label) = label.take()
                && rest.strip_suffix("-----") == Some(label)
                && let Ok(der) = base64::decode_std(&body)
            {
                blocks.push(PemBlock { label, has_headers, der });
            }
        } else if body.is_empty() && line.contains(':') {
            has_headers = true;
        } else {
            body.extend(line.split([' ', '\t']));
        }
    }
    blocks
}
