//! Numeric bounds and enums, with the type conversions that the server applies before comparing.

use crdmatrix_core::go::fmt;
use crdmatrix_core::schema::{SchemaType, ValueValidation};
use crdmatrix_core::{Capability, CapabilityTracker, Value};

use super::violation::ViolationKind;

/// Returns true if the server treats `number` as an integer, which allows a relative error of 1e-9.
pub(super) fn is_json_integer(number: f64, capabilities: &CapabilityTracker) -> bool {
    const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;
    const TOLERANCE: f64 = 1e-9;
    let (truncated, rounded) = (number.trunc(), number.round());
    if number == truncated || !number.is_finite() {
        return number.abs() <= MAX_SAFE_INTEGER;
    }
    let is_near_truncated = truncated > 0.0 && (number - truncated) / (number + truncated) < TOLERANCE;
    let is_near_rounded = (number - rounded).abs() < TOLERANCE * rounded.abs();
    if is_near_rounded != is_near_truncated && capabilities.has(Capability::IntegerRounding) {
        is_near_rounded
    } else {
        is_near_truncated
    }
}

/// Go's `int64(f)` on x86-64, where an out-of-range float becomes `i64::MIN`.
fn truncate_to_i64(number: f64) -> i64 {
    if number >= i64::MAX as f64 { i64::MIN } else { number as i64 }
}

/// `value` is first converted to each candidate's type, so 1.5 is in `[1]` and 65 is in `["A"]`.
pub(super) fn is_in_enum(value: &Value, allowed: &[Value]) -> bool {
    allowed.iter().any(|candidate| match (value, candidate) {
        (_, Value::Null) => false,
        (Value::Float(value), Value::Int(candidate)) => truncate_to_i64(*value) == *candidate,
        (Value::Int(value), Value::Float(candidate)) => *value as f64 == *candidate,
        (Value::Int(code), Value::String(candidate)) => {
            let character = u32::try_from(*code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
            candidate.chars().eq([character])
        }
        _ => value == candidate,
    })
}

/// The numeric range of a type and format, enforced on releases with `Capability::NumberRanges`.
#[derive(Debug, Clone, Copy)]
pub(super) struct NumberRange<'a> {
    pub(super) kind: SchemaType,
    pub(super) format: &'a str,
}

impl NumberRange<'_> {
    /// Returns the violation if `number` is out of range.
    pub(super) fn find_violation(self, subject: &str, number: &Value) -> Option<ViolationKind<'static>> {
        let float = number.as_number()?;
        let is_whole = matches!(number, Value::Int(_)) || (float.fract() == 0.0 && float.abs() < i64::MAX as f64);
        let (is_in_range, type_name, formats) = match self.kind {
            SchemaType::Integer => (
                is_whole && (self.format != "int32" || float == f64::from(float as i32)),
                "integer",
                ["int32", "int64"],
            ),
            SchemaType::Number => (self.format != "float" || (float as f32).is_finite(), "number", ["float", "double"]),
            _ => return None,
        };
        (!is_in_range).then(|| match formats.contains(&self.format) {
            true => ViolationKind::OutOfRange(format!(
                "{subject} value must be of type {type_name} with format {}",
                self.format
            )),
            false => ViolationKind::OutOfRange(format!("{subject} value must be of type {type_name} (default format)")),
        })
    }
}

/// Calls `on_violation` for each bound that `number` violates. `find_range_violation` validates the bound itself.
pub(super) fn validate_bounds(
    value_validation: &ValueValidation,
    number: &Value,
    capabilities: &CapabilityTracker,
    find_range_violation: impl Fn(&str, &Value) -> Option<ViolationKind<'static>>,
    mut on_violation: impl FnMut(ViolationKind<'static>),
) {
    let bounds = [
        ("MultipleOf", value_validation.multiple_of, Bound::MultipleOf),
        (
            "Minimum boundary",
            value_validation.minimum,
            Bound::Minimum { is_exclusive: value_validation.exclusive_minimum },
        ),
        (
            "Maximum boundary",
            value_validation.maximum,
            Bound::Maximum { is_exclusive: value_validation.exclusive_maximum },
        ),
    ];
    for (subject, limit, bound) in bounds {
        let Some(limit) = limit else { continue };
        let range_violation = find_range_violation(subject, &limit.into());
        // An integer is compared with the integer part of the bound.
        let (value, limit) = match (number, &range_violation) {
            (Value::Int(_), None) => (number.clone(), truncate_to_i64(limit).into()),
            _ => (number.as_number().unwrap_or_default().into(), limit.into()),
        };
        range_violation.into_iter().chain(bound.find_violation(value, limit, capabilities)).for_each(&mut on_violation);
    }
}

#[derive(Clone, Copy)]
enum Bound {
    MultipleOf,
    Minimum { is_exclusive: bool },
    Maximum { is_exclusive: bool },
}

impl Bound {
    /// Returns the violation, if any. `value` and `limit` must both be integers or both be floats.
    fn find_violation(
        self,
        value: Value,
        limit: Value,
        capabilities: &CapabilityTracker,
    ) -> Option<ViolationKind<'static>> {
        let (number, bound) = (value.as_number()?, limit.as_number()?);
        let integers = value.as_int().zip(limit.as_int());
        let order = integers.map_or_else(|| number.partial_cmp(&bound), |(value, limit)| Some(value.cmp(&limit)))?;
        let (is_satisfied, relation) = match self {
            Bound::MultipleOf if bound <= 0.0 => return Some(ViolationKind::NonPositiveMultipleOf(limit)),
            Bound::MultipleOf => {
                let quotient = if bound < 1.0 { 1.0 / bound * number } else { number / bound };
                (
                    integers
                        .map_or_else(|| is_json_integer(quotient, capabilities), |(value, factor)| value % factor == 0),
                    "a multiple of",
                )
            }
            Bound::Minimum { is_exclusive: true } => (order.is_gt(), "greater than"),
            Bound::Minimum { is_exclusive: false } => (order.is_ge(), "greater than or equal to"),
            Bound::Maximum { is_exclusive: true } => (order.is_lt(), "less than"),
            Bound::Maximum { is_exclusive: false } => (order.is_le(), "less than or equal to"),
        };
        (!is_satisfied)
            .then(|| ViolationKind::Constraint(value, format!("be {relation} {}", fmt::format_value(&limit))))
    }
}
