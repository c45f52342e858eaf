//! Go's `strconv`: string quoting, and number parsing and formatting.

use std::fmt::Write;
use std::num::{IntErrorKind, ParseIntError};

use super::{split_sign, unicode};

/// Quotes `text` like `%q`.
pub fn quote(text: &str) -> String {
    quote_bytes(text.as_bytes())
}

/// Quotes a Go string, which may be invalid UTF-8, like `%q`.
pub fn quote_bytes(bytes: &[u8]) -> String {
    let mut output = String::with_capacity(bytes.len() + 2);
    output.push('"');
    for chunk in bytes.utf8_chunks() {
        chunk.valid().chars().for_each(|c| push_escaped(&mut output, c));
        for byte in chunk.invalid() {
            let _ = write!(output, "\\x{byte:02x}");
        }
    }
    output.push('"');
    output
}

fn push_escaped(output: &mut String, c: char) {
    let code = u32::from(c);
    let _ = match c {
        '"' | '\\' => write!(output, "\\{c}"),
        _ if unicode::is_print(c) => output.write_char(c),
        '\x07'..='\r' => write!(output, "\\{}", char::from(b"abtnvfr"[code as usize - 7])),
        '\0'..='\x7f' => write!(output, "\\x{code:02x}"),
        '\u{80}'..='\u{ffff}' => write!(output, "\\u{code:04x}"),
        _ => write!(output, "\\U{code:08x}"),
    };
}

/// Formats a float like `%v` and `%g`: the shortest representation, with an exponent from `1e+06` upwards.
pub fn format_float(value: f64) -> String {
    if value == 0.0 || (1e-4..1e6).contains(&value.abs()) {
        return format_fixed(value, None);
    }
    format_exponent(value, None)
}

/// Formats like `%f` with `precision` decimals, or with the shortest representation if `precision` is `None`.
pub fn format_fixed(value: f64, precision: Option<usize>) -> String {
    match (format_non_finite(value), precision) {
        (Some(name), _) => name.to_owned(),
        (None, None) => value.to_string(),
        (None, Some(precision)) => {
            let (capped_precision, zeros) = split_precision(precision);
            format!("{value:.capped_precision$}{zeros}")
        }
    }
}

/// Formats like `%e` with `precision` decimals, or with the shortest representation if `precision` is `None`.
pub fn format_exponent(value: f64, precision: Option<usize>) -> String {
    if let Some(name) = format_non_finite(value) {
        return name.to_owned();
    }
    let (capped_precision, zeros) = split_precision(precision.unwrap_or(0));
    let text = if precision.is_some() { format!("{value:.capped_precision$e}") } else { format!("{value:e}") };
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (is_negative, exponent) = split_sign(exponent);
    format!("{digits}{zeros}e{}{exponent:0>2}", if is_negative { '-' } else { '+' })
}

/// Splits `precision` into a capped precision and zero padding. Rust's formatter accepts only a 16-bit precision,
/// and every decimal of an `f64` beyond the cap is zero.
fn split_precision(precision: usize) -> (usize, String) {
    let capped_precision = precision.min(1100);
    (capped_precision, "0".repeat(precision - capped_precision))
}

fn format_non_finite(value: f64) -> Option<&'static str> {
    match value {
        f64::INFINITY => Some("+Inf"),
        f64::NEG_INFINITY => Some("-Inf"),
        _ => value.is_nan().then_some("NaN"),
    }
}

/// `ParseInt(text, 10, 64)`.
pub fn parse_int(text: &str) -> Option<i64> {
    text.parse().ok()
}

/// Parses a decimal integer. Errors with the `NumError` of the Go function `function_name`, such as `Atoi`.
pub fn parse_decimal(function_name: &str, text: &str) -> Result<i64, super::Error> {
    text.parse().map_err(|error: ParseIntError| {
        let is_overflow = matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow);
        let reason = if is_overflow { "value out of range" } else { "invalid syntax" };
        super::Error(format!("strconv.{function_name}: parsing {}: {reason}", quote(text)))
    })
}

/// `ParseUint(text, 10, 64)`.
pub fn parse_uint(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// `ParseBool`.
pub fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Some(true),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Some(false),
        _ => None,
    }
}

/// `ParseFloat(text, 64)`. Returns `None` on overflow.
pub fn parse_float(text: &str) -> Option<f64> {
    let (is_negative, unsigned) = split_sign(text);
    if unsigned.starts_with(['i', 'I']) || text.starts_with(['n', 'N']) {
        return text.parse().ok();
    }
    let hex = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X"));
    let value = match hex {
        Some(digits) => parse_hex_float(&strip_underscores(&format!("0{digits}"), 16)?[1..])?,
        None if unsigned.starts_with(['+', '-']) => return None,
        None => strip_underscores(unsigned, 10)?.parse().ok()?,
    };
    value.is_finite().then_some(if is_negative { -value } else { value })
}

/// Removes digit separators. Returns `None` unless every underscore is between two digits.
fn strip_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    text.match_indices('_')
        .all(|(index, _)| text[..index].ends_with(is_digit) && text[index + 1..].starts_with(is_digit))
        .then(|| text.replace('_', ""))
}

fn parse_hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (integer_part, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (is_negative, exponent) = split_sign(exponent);
    if integer_part.len() + fraction.len() == 0 || exponent.is_empty() || !exponent.bytes().all(|b| b.is_ascii_digit())
    {
        return None;
    }
    let exponent = exponent.parse::<i64>().unwrap_or(i64::MAX).min(1 << 40);
    let mut exponent = if is_negative { -exponent } else { exponent } - 4 * fraction.len() as i64;
    let mut mantissa = 0u64;
    for c in integer_part.chars().chain(fraction.chars()) {
        let digit = u64::from(c.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Sticky bit: records that nonzero digits were dropped, so that a near tie still rounds up.
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // Scales in two steps, because one `f64` power of two cannot cover every exponent with a finite result.
    let half_exponent = (exponent.clamp(-2000, 2000) / 2) as i32;
    Some(mantissa as f64 * 2f64.powi(half_exponent) * 2f64.powi(exponent.clamp(-2000, 2000) as i32 - half_exponent))
}
