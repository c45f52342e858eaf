//! Resolves scalars to YAML 1.1 types and converts them to JSON as kubectl does.

use base64::Engine;
use crdmatrix_core::{Str, Value};

use crate::Style;
use crate::error::{ParseResult, SyntaxError};
use crate::scalar::Scalar;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tag {
    Null,
    Bool,
    Int,
    Float,
    Binary,
    Merge,
    /// `!!str` and every tag that kubectl does not recognize.
    Text,
}

impl Tag {
    /// Returns the tag `!!name`.
    pub fn from_name(name: &str) -> Self {
        match name {
            "null" => Tag::Null,
            "bool" => Tag::Bool,
            "int" => Tag::Int,
            "float" => Tag::Float,
            "binary" => Tag::Binary,
            "merge" => Tag::Merge,
            _ => Tag::Text,
        }
    }
}

/// Returns the scalar's value before conversion to JSON.
#[inline]
pub(super) fn resolve_scalar(scalar: Scalar, tag: Option<Tag>) -> ParseResult<Value> {
    match tag {
        None if scalar.style == Style::Plain => {
            Ok(resolve_implicit(&scalar.text).unwrap_or(Value::String(scalar.text)))
        }
        None | Some(Tag::Text | Tag::Merge) => Ok(Value::String(scalar.text)),
        Some(tag) => resolve_tagged(&scalar.text, tag)
            .ok_or_else(|| SyntaxError::new(scalar.span.start, "the value does not match the type of its tag")),
    }
}

fn resolve_tagged(text: &str, tag: Tag) -> Option<Value> {
    if tag == Tag::Binary {
        let bytes = base64::engine::general_purpose::STANDARD.decode(text.replace(['\n', '\r'], "")).ok()?;
        return Some(Value::from(&*String::from_utf8_lossy(&bytes)));
    }
    match (tag, resolve_implicit(text)?) {
        (Tag::Float, number) => number.as_number().map(Value::Float),
        (Tag::Null, value @ Value::Null) | (Tag::Bool, value @ Value::Bool(_)) | (Tag::Int, value @ Value::Int(_)) => {
            Some(value)
        }
        _ => None,
    }
}

/// Resolves an untagged plain scalar. Returns `None` if it is a string.
#[inline]
pub(super) fn resolve_implicit(text: &str) -> Option<Value> {
    if matches!(text.as_bytes().first(), Some(b'0'..=b'9' | b'+' | b'-' | b'.')) {
        return parse_number(text);
    }
    resolve_keyword(text)
}

/// Resolves a null or boolean keyword. Matches on bytes, which compiles to a jump table, unlike a match on strings.
#[inline]
pub(super) fn resolve_keyword(text: &str) -> Option<Value> {
    match text.as_bytes() {
        b"" | b"~" | b"null" | b"Null" | b"NULL" => Some(Value::Null),
        b"y" | b"Y" | b"yes" | b"Yes" | b"YES" | b"true" | b"True" | b"TRUE" | b"on" | b"On" | b"ON" => {
            Some(true.into())
        }
        b"n" | b"N" | b"no" | b"No" | b"NO" | b"false" | b"False" | b"FALSE" | b"off" | b"Off" | b"OFF" => {
            Some(false.into())
        }
        _ => None,
    }
}

fn parse_number(text: &str) -> Option<Value> {
    match text {
        ".nan" | ".NaN" | ".NAN" => return Some(f64::NAN.into()),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => return Some(f64::INFINITY.into()),
        "-.inf" | "-.Inf" | "-.INF" => return Some(f64::NEG_INFINITY.into()),
        _ if text.contains('_') => return parse_number_with_underscores(text),
        _ => {}
    }
    parse_integer(text).or_else(|| text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float))
}

fn parse_number_with_underscores(text: &str) -> Option<Value> {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_between_digits = |(index, _)| text[..index].ends_with(is_digit) && text[index + 1..].starts_with(is_digit);
    // After a leading dot, Go's rule applies (only between digits); otherwise underscores are allowed anywhere.
    if text.starts_with('.') && !text.match_indices('_').all(is_between_digits) {
        return None;
    }
    parse_number(&text.replace('_', "")).filter(|value| value.as_number().is_some_and(f64::is_finite))
}

fn parse_integer(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    let signed = if text.starts_with('-') { -i128::from(magnitude) } else { i128::from(magnitude) };
    match i64::try_from(signed) {
        Ok(integer) => Some(integer.into()),
        Err(_) => (unsigned.len() == text.len()).then_some(Value::Float(magnitude as f64)),
    }
}

/// Converts `value` to what the server decodes: a float with an integral value becomes an integer.
#[inline]
pub(super) fn normalize_number(value: Value) -> Value {
    crdmatrix_core::go::json::as_integer(&value).unwrap_or(value)
}

/// Converts `value` to a JSON key. Errors at `offset` if it is null or a collection.
#[inline]
pub(super) fn to_json_key(value: Value, offset: usize) -> ParseResult<Str> {
    match value {
        Value::String(text) => Ok(text),
        Value::Bool(flag) => Ok(flag.to_string().into()),
        Value::Int(number) => Ok(number.to_string().into()),
        Value::Float(number) => Ok(format_float_key(number as f32).into()),
        Value::Null => Err(SyntaxError::new(offset, "a key cannot be null or empty; quote it if it is a string")),
        Value::List(_) | Value::Map(_) => Err(SyntaxError::new(
            offset,
            "a key cannot be a map or a list; if this is a `{{ template }}`, render it first",
        )),
    }
}

/// Formats `number` like Go's `%g` at single precision, with YAML's names for non-finite values.
fn format_float_key(number: f32) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((_, -4..6)) => number.to_string(),
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => scientific.replace("inf", ".inf").replace("NaN", ".nan"),
    }
}
