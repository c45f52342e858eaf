//! Parses the values of literal tokens.

use std::borrow::Cow;

use crdmatrix_core::Capability;

use super::Literal;
use super::token::TokenKind;
use crate::env::Env;

const UNESCAPE_ERROR: &str = "unable to unescape string";

pub fn parse_literal(kind: TokenKind, text: &str, is_negative: bool, env: Env) -> Result<Literal, &'static str> {
    let sign = if is_negative { -1 } else { 1 };
    match kind {
        TokenKind::True | TokenKind::False => Ok(Literal::Bool(kind == TokenKind::True)),
        TokenKind::Int => {
            let value = parse_magnitude(text).and_then(|value| i64::try_from(i128::from(value) * sign).ok());
            value.map(Literal::Int).ok_or("invalid int literal")
        }
        TokenKind::Uint => {
            parse_magnitude(text.trim_end_matches(['u', 'U'])).map(Literal::Uint).ok_or("invalid uint literal")
        }
        TokenKind::Double => {
            let value = text.parse::<f64>().ok().filter(|value| value.is_finite());
            value.map(|value| Literal::Double(value.copysign(sign as f64))).ok_or("invalid double literal")
        }
        TokenKind::String => Ok(Literal::String(String::from_utf8_lossy(&unquote(text, false, env)?).into())),
        TokenKind::Bytes => Ok(Literal::Bytes(unquote(&text[1..], true, env)?.as_ref().into())),
        _ => Ok(Literal::Null),
    }
}

fn parse_magnitude(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16)).ok()
}

fn unquote<'t>(text: &'t str, is_bytes: bool, env: Env) -> Result<Cow<'t, [u8]>, &'static str> {
    let is_raw = text.starts_with(['r', 'R']);
    let text = &text[usize::from(is_raw)..];
    let quote_length = if text.starts_with("'''") || text.starts_with("\"\"\"") { 3 } else { 1 };
    let body = &text[quote_length..text.len() - quote_length];
    if !body.contains(['\\', '\r']) {
        return Ok(body.as_bytes().into());
    }
    let body = body.replace("\r\n", "\n").replace('\r', "\n");
    if is_raw { Ok(body.into_bytes().into()) } else { unescape(&body, is_bytes, env).map(Cow::from) }
}

fn unescape(mut text: &str, is_bytes: bool, env: Env) -> Result<Vec<u8>, &'static str> {
    let mut value = Vec::with_capacity(text.len());
    while let Some((literal, escape)) = text.split_once('\\') {
        value.extend(literal.bytes());
        let parse_code = |start, end, radix| {
            let code = escape.get(start..end).and_then(|digits| u32::from_str_radix(digits, radix).ok());
            code.map(|code| (code, end)).ok_or(UNESCAPE_ERROR)
        };
        let (code, length) = match escape.bytes().next().ok_or(UNESCAPE_ERROR)? {
            b'u' | b'U' if is_bytes => return Err(UNESCAPE_ERROR),
            b'u' => parse_code(1, 5, 16)?,
            b'U' => parse_code(1, 9, 16)?,
            b'x' | b'X' => parse_code(1, 3, 16)?,
            b'0'..=b'3' => parse_code(0, 3, 8)?,
            letter => (
                b"abtnvfr"
                    .iter()
                    .position(|&candidate| candidate == letter)
                    .map_or(letter.into(), |index| 7 + index as u32),
                1,
            ),
        };
        if is_bytes {
            value.push(code as u8);
        } else {
            value.extend(decode_code_point(code, env)?.encode_utf8(&mut [0; 4]).bytes());
        }
        text = &escape[length..];
    }
    value.extend(text.bytes());
    Ok(value)
}

fn decode_code_point(code: u32, env: Env) -> Result<char, &'static str> {
    match char::from_u32(code) {
        Some(character) => Ok(character),
        None if env.has_capability(Capability::CelCodePointEscapes) => Err("invalid unicode code point"),
        // Go's runes are signed, and a negative one is treated as a byte.
        None if (0x11_0000..0x8000_0000).contains(&code) => Err(UNESCAPE_ERROR),
        None => Ok(char::REPLACEMENT_CHARACTER),
    }
}
