//! `format` and `strings.quote`.

use crdmatrix_core::go::strconv::{format_exponent, format_fixed, quote, quote_bytes};
use crdmatrix_core::{Capability, CapabilityTracker};

use super::conversions::{self, atoi};
use super::strings::check_result_size;
use super::type_pattern::*;
use super::{CallContext, CostFormula, EvalResult, Library};
use crate::value::{EvalError, Map, Val, fail};

pub(super) fn declare_functions(library: &mut Library) {
    library
        .add_method("format", &[STRING, TypePattern::List(&TypePattern::Dyn)], STRING, format_string)
        .set_cost(CostFormula::Format);
    library.add_function("strings.quote", &[STRING], STRING, quote_string).set_cost(CostFormula::Quote);
}

/// A formatting clause: the precision and verb after a `%`.
#[derive(Debug, Clone, Copy)]
pub struct FormatClause {
    pub verb: u8,
    precision: usize,
}

impl FormatClause {
    fn parse(rest: &mut &str) -> Result<Self, EvalError> {
        let mut precision = 6;
        if let Some(after) = rest.strip_prefix('.') {
            let Some(end) = after.find(|character: char| !character.is_ascii_digit()) else {
                fail!("error while parsing precision: could not find end of precision specifier")
            };
            precision = atoi(&after[..end]).or_else(|reason| {
                fail!("error while parsing precision: error while converting precision to integer: {reason}")
            })?;
            *rest = &after[end..];
        }
        let verb = rest.bytes().next().unwrap_or(0);
        if !b"sdfebxXo".contains(&verb) {
            fail!("unrecognized formatting clause \"{}\"", char::from(verb));
        }
        *rest = &rest[1..];
        Ok(Self { verb, precision: precision.min(u16::MAX.into()) as usize })
    }

    /// Returns the error for an argument of type `type_name`, which this clause cannot format.
    pub fn create_type_error(self, type_name: &str) -> EvalError {
        let requirement = match self.verb {
            b'd' => "decimal clause can only be used on integers",
            b'f' => "fixed-point clause can only be used on doubles",
            b'e' => "scientific clause can only be used on doubles",
            b'b' => "only integers and bools can be formatted as binary",
            b'x' | b'X' => "only integers, byte buffers, and strings can be formatted as hex",
            b'o' => "octal clause can only be used on integers",
            _ => {
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, \
                 durations, and timestamps"
            }
        };
        EvalError::new(format_args!("{requirement}, was given {type_name}"))
    }

    fn format_value(self, value: &Val, capabilities: &CapabilityTracker) -> Result<String, EvalError> {
        let integer = value.as_integer().filter(|_| !matches!(value, Val::Double(_)));
        let (sign, magnitude) = (if integer < Some(0) { "-" } else { "" }, integer.map(i128::unsigned_abs));
        let encode_hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(match (self.verb, value, magnitude) {
            (b'X', ..) => Self { verb: b'x', ..self }.format_value(value, capabilities)?.to_ascii_uppercase(),
            (b's', Val::Null | Val::List(_) | Val::Map(_), _) => format_element(value, capabilities)?,
            (b's', ..) if value.is_comparable() || matches!(value, Val::Type(_)) => format_scalar(value)?,
            (b'd', _, Some(magnitude)) => format!("{sign}{magnitude}"),
            (b'b', _, Some(magnitude)) => format!("{sign}{magnitude:b}"),
            (b'o', _, Some(magnitude)) => format!("{sign}{magnitude:o}"),
            (b'x', _, Some(magnitude)) => format!("{sign}{magnitude:x}"),
            (b'b', Val::Bool(value), _) => u8::from(*value).to_string(),
            (b'x', Val::String(text), _) => encode_hex(text.as_bytes()),
            (b'x', Val::Bytes(bytes), _) => encode_hex(bytes),
            (b'f' | b'e', Val::Double(number), _) => self.format_localized(*number, capabilities),
            (b'f' | b'e', Val::String(text), _) if matches!(text.as_str(), "NaN" | "Infinity" | "-Infinity") => {
                self.format_localized(text.parse().unwrap_or(f64::NAN), capabilities)
            }
            _ => return Err(self.create_type_error(value.type_name(capabilities))),
        })
    }

    /// Formats `number` as Go's `x/text` does for English. For `%e`, the API server passes the precision as the width.
    fn format_localized(self, number: f64, capabilities: &CapabilityTracker) -> String {
        let digits = match number.abs() {
            magnitude if magnitude.is_nan() => "NaN".to_owned(),
            f64::INFINITY => "\u{221e}".to_owned(),
            magnitude if self.verb == b'f' => {
                insert_thousands_separators(&format_fixed(magnitude, Some(self.precision)))
            }
            magnitude => {
                let text = format_exponent(magnitude, Some(6));
                let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, ""));
                let to_superscript =
                    |character| "-0123456789".find(character).and_then(|index| "⁻⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(index));
                let space = if capabilities.has(Capability::CelScientificSpacing) { "" } else { "\u{202f}" };
                format!(
                    "{mantissa}{space}\u{d7}{space}10{}",
                    exponent.chars().filter_map(to_superscript).collect::<String>()
                )
            }
        };
        let width = if self.verb == b'e' { self.precision } else { 0 };
        format!("{:>width$}", if number < 0.0 { format!("-{digits}") } else { digits })
    }
}

fn insert_thousands_separators(number: &str) -> String {
    let (integer_part, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let groups: Vec<_> = integer_part.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",") + fraction
}

/// Replaces each clause of `template` with the result of `format_argument` for that clause and its argument index.
pub fn interpolate_template(
    template: &str,
    argument_count: usize,
    mut format_argument: impl FnMut(FormatClause, usize) -> Result<String, EvalError>,
) -> Result<String, EvalError> {
    let (mut text, mut rest, mut index) = (String::new(), template, 0);
    while let Some((literal, after)) = rest.split_once('%') {
        text.push_str(literal);
        rest = after;
        if let Some(after) = rest.strip_prefix('%') {
            text.push('%');
            rest = after;
            continue;
        } else if rest.is_empty() {
            fail!("unexpected end of string");
        } else if index >= argument_count {
            fail!("index {index} out of range");
        }
        let clause =
            FormatClause::parse(&mut rest).or_else(|reason| fail!("could not parse formatting clause: {reason}"))?;
        text.push_str(&format_argument(clause, index).or_else(|error| match error.is_panic() {
            true => Err(error),
            false => fail!("error during formatting: {error}"),
        })?);
        check_result_size(text.len())?;
        index += 1;
    }
    Ok(text + rest)
}

fn format_string<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let (template, arguments, mut used_count) = (call.get_string(0)?, call.get_list(1)?, 0);
    let text = interpolate_template(template, arguments.len(), |clause, index| {
        let text =
            clause.format_value(&arguments.get(index, call.capabilities).unwrap_or_default(), call.capabilities)?;
        used_count += 1;
        Ok(text)
    });
    match text {
        // At run time, the API server fetches the argument before it parses the clause.
        Err(_) if used_count == arguments.len() => fail!("index {used_count} out of range"),
        text => text.map(Val::from),
    }
}

fn format_scalar(value: &Val) -> Result<String, EvalError> {
    let text = conversions::convert_to_string(value);
    text.map(|text| text.to_string())
        .or_else(|reason| fail!("could not convert argument {} to string", quote(&reason.message)))
}

/// Formats `value` as an element of a list or map.
fn format_element(value: &Val, capabilities: &CapabilityTracker) -> Result<String, EvalError> {
    Ok(match value {
        Val::Null => "null".into(),
        Val::Bool(_) | Val::Int(_) | Val::Uint(_) | Val::Type(_) => value.to_string(),
        Val::Double(number) if number.is_finite() => format_fixed(*number, Some(6)),
        Val::Double(_) | Val::String(_) => quote(&value.to_string()),
        Val::Bytes(_) => format!("b{}", quote_bytes(format_scalar(value)?.as_bytes())),
        Val::Duration(_) => format!("duration({})", quote(&format_scalar(value)?)),
        Val::Timestamp(_) => format!("timestamp({})", quote(&format_scalar(value)?)),
        Val::List(list) => {
            let items = list.iter(capabilities).map(|item| format_element(&item, capabilities));
            format!("[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        Val::Map(map) => {
            let format_entry = |key: Val| match key {
                Val::String(_) | Val::Bool(_) | Val::Int(_) | Val::Uint(_) => {
                    let name = format_element(&key, capabilities)?;
                    let Some(value) = map.get(&key, capabilities) else { fail!("could not find key: {name}") };
                    Ok([name, format_element(&value, capabilities)?])
                }
                _ if matches!(map, Map::Json(..)) => {
                    Err(EvalError::panic("runtime error: invalid memory address or nil pointer dereference"))
                }
                _ => fail!("no formatting function for map key of type {}", key.type_name(capabilities)),
            };
            let mut entries = map.keys().map(format_entry).collect::<Result<Vec<_>, _>>()?;
            entries.sort();
            format!("{{{}}}", entries.iter().map(|entry| entry.join(":")).collect::<Vec<_>>().join(", "))
        }
        _ => fail!("no formatting function for {}", value.type_name(capabilities)),
    })
}

fn quote_string<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let mut text = String::from('"');
    for character in call.get_string(0)?.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(character) {
            Some(index) => text.extend(['\\', char::from(b"abfnrtv\\\""[index])]),
            None => text.push(character),
        }
    }
    Ok((text + "\"").into())
}
