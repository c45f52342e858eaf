//! Serializes JSON like Go's `encoding/json`.

use std::fmt::{self, Write};

use crate::Value;

/// The maximum number of bytes that one byte of a string is written as.
pub const MAX_ESCAPE_LENGTH: usize = r"\u0000".len();
/// The maximum number of bytes that a number is written as.
pub const MAX_NUMBER_LENGTH: usize = 25;

/// `json.Marshal`.
pub fn marshal(value: &Value) -> String {
    let mut output = String::new();
    let _ = write_value(&mut output, value);
    output
}

/// Returns the length in bytes of [`marshal`]'s result without allocating it.
pub fn compute_marshaled_length(value: &Value) -> usize {
    match value {
        Value::String(text) => compute_string_length(text),
        Value::List(items) => 1 + items.len().max(1) + items.iter().map(compute_marshaled_length).sum::<usize>(),
        Value::Map(map) => {
            let entries = map
                .entries()
                .iter()
                .map(|(key, value)| compute_string_length(key) + 1 + compute_marshaled_length(value));
            1 + map.len().max(1) + entries.sum::<usize>()
        }
        scalar => count_bytes(|output| write_value(output, scalar)),
    }
}

/// Returns true if the length of [`marshal`]'s result is less than `limit` even if every character needs escaping.
/// Does not read the strings.
pub fn is_certainly_shorter(value: &Value, limit: usize) -> bool {
    /// Returns what is left of `limit` after `value` and a separator.
    fn subtract_length(limit: usize, value: &Value) -> Option<usize> {
        let subtract_text = |limit: usize, text: &str| limit.checked_sub(text.len() * MAX_ESCAPE_LENGTH + 3);
        match value {
            Value::String(text) => subtract_text(limit, text),
            Value::List(items) => items.iter().try_fold(limit.checked_sub(3)?, subtract_length),
            Value::Map(map) => (map.entries().iter()).try_fold(limit.checked_sub(3)?, |limit, (key, field)| {
                subtract_length(subtract_text(limit, key)?, field)
            }),
            _ => limit.checked_sub(MAX_NUMBER_LENGTH + 1),
        }
    }
    subtract_length(limit, value).is_some()
}

fn compute_string_length(text: &str) -> usize {
    // The fold is branch-free so that the compiler vectorizes it.
    if text.bytes().fold(false, |found, byte| found | may_need_escape(byte)) {
        return count_bytes(|output| write_string(output, text));
    }
    text.len() + 2
}

struct ByteCounter(usize);

impl Write for ByteCounter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

fn count_bytes(write: impl FnOnce(&mut ByteCounter) -> fmt::Result) -> usize {
    let mut counter = ByteCounter(0);
    let _ = write(&mut counter);
    counter.0
}

fn write_value(output: &mut impl Write, value: &Value) -> fmt::Result {
    match value {
        Value::Null => output.write_str("null"),
        Value::Bool(value) => write!(output, "{value}"),
        Value::Int(value) => write!(output, "{value}"),
        Value::Float(value) => write_float(output, *value),
        Value::String(text) => write_string(output, text),
        Value::List(items) => {
            output.write_char('[')?;
            for (index, item) in items.iter().enumerate() {
                output.write_str(if index == 0 { "" } else { "," })?;
                write_value(output, item)?;
            }
            output.write_char(']')
        }
        Value::Map(map) => {
            output.write_char('{')?;
            for (index, (key, value)) in map.entries().iter().enumerate() {
                output.write_str(if index == 0 { "" } else { "," })?;
                write_string(output, key)?;
                output.write_char(':')?;
                write_value(output, value)?;
            }
            output.write_char('}')
        }
    }
}

fn write_float(output: &mut impl Write, value: f64) -> fmt::Result {
    match value.abs() {
        // Go cannot marshal NaN or infinity. Their YAML spellings make an API server reject the request too.
        _ if value.is_nan() => output.write_str(".nan"),
        f64::INFINITY => output.write_str(if value < 0.0 { "-.inf" } else { ".inf" }),
        0.0 | 1e-6..1e21 => write!(output, "{value}"),
        ..1e-6 => write!(output, "{value:e}"),
        _ => output.write_str(&super::strconv::format_exponent(value, None)),
    }
}

/// Returns true if `byte` may need escaping. 0xe2 is the first byte of U+2028 and U+2029, among other characters.
#[inline]
pub fn may_need_escape(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\') | (byte == b'<') | (byte == b'>') | (byte == b'&') | (byte == 0xe2)
}

fn write_string(output: &mut impl Write, mut text: &str) -> fmt::Result {
    output.write_char('"')?;
    while let Some(index) = text.bytes().position(may_need_escape) {
        output.write_str(&text[..index])?;
        let mut rest = text[index..].chars();
        match rest.next().unwrap_or_default() {
            c @ ('"' | '\\') => write!(output, "\\{c}"),
            '\x08' => output.write_str("\\b"),
            '\x0c' => output.write_str("\\f"),
            '\n' => output.write_str("\\n"),
            '\r' => output.write_str("\\r"),
            '\t' => output.write_str("\\t"),
            c @ (..='\x7f' | '\u{2028}' | '\u{2029}') => write!(output, "\\u{:04x}", u32::from(c)),
            c => output.write_char(c),
        }?;
        text = rest.as_str();
    }
    output.write_str(text)?;
    output.write_char('"')
}

/// Converts a whole float to an integer, as Go marshals it without a decimal point.
#[inline]
pub fn as_integer(value: &Value) -> Option<Value> {
    match value {
        Value::Float(number) if number.fract() == 0.0 => number.to_string().parse().ok().map(Value::Int),
        _ => None,
    }
}
