//! Integers, quantities, and values that are an integer or a string.

use std::ops::RangeInclusive;

use crdmatrix_core::Value;
use crdmatrix_core::kubernetes::quantity::Quantity;

use super::validate_port_name;
use crate::builtin::Cursor;

pub(crate) const NEGATIVE_MESSAGE: &str = "must be greater than or equal to 0";

/// `ValidateNonnegativeField`.
pub(crate) fn validate_nonnegative(number: Cursor) {
    if number.as_int() < 0 {
        number.invalid(NEGATIVE_MESSAGE);
    }
}

/// `IsInRange`.
pub(crate) fn validate_range(number: Cursor, range: RangeInclusive<i64>) {
    if !range.contains(&number.as_int()) {
        let detail = format!("must be between {} and {}, inclusive", range.start(), range.end());
        number.invalid_value(number.as_int(), &detail);
    }
}

/// `IsValidPortNum`.
pub(crate) fn validate_port_number(port: Cursor) {
    validate_range(port, 1..=65535);
}

/// `ValidatePortNumOrName`.
pub(crate) fn validate_port_number_or_name(port: Cursor) {
    match port.value() {
        Value::String(name) => {
            let messages = validate_port_name(name, port.capabilities());
            messages.iter().for_each(|message| port.invalid_value(name.clone(), message));
        }
        _ => validate_port_number(port),
    }
}

/// Returns a decoded quantity, or zero if it is absent.
pub(crate) fn to_quantity(value: &Value) -> Quantity {
    value.as_str().and_then(|text| Quantity::parse(text).ok()).unwrap_or_else(|| 0.into())
}

/// `ValidateNonnegativeQuantity`.
pub(crate) fn validate_nonnegative_quantity(quantity: Cursor) {
    if quantity.to_quantity().sign() < 0 {
        quantity.invalid_value(quantity.as_str(), NEGATIVE_MESSAGE);
    }
}

/// `SetDefaults_ResourceList`: rounds each quantity up to thousandths.
pub(crate) fn round_resource_list(resources: &mut Value) {
    let Value::Map(map) = resources else { return };
    for (name, value) in map.clone().entries() {
        if value.as_str().is_some_and(Quantity::is_short_canonical) {
            continue;
        }
        let quantity = to_quantity(value);
        let rounded = quantity.round_up(-3);
        if rounded != quantity {
            map.insert(name.clone(), rounded.to_string());
        }
    }
}

/// `getPercentValue`: returns the number in a string such as `25%`.
pub(crate) fn parse_percent(value: &Value) -> Option<i64> {
    let digits = value.as_str()?.strip_suffix('%')?;
    let is_valid = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_valid.then(|| digits.parse().unwrap_or(i64::MAX))
}

/// `getIntOrPercentValue`.
pub(crate) fn get_int_or_percent(value: Cursor) -> i64 {
    parse_percent(value.value()).or_else(|| value.as_str().parse().ok()).unwrap_or(value.as_int())
}

/// `ValidatePositiveIntOrPercent`.
pub(crate) fn validate_nonnegative_int_or_percent(value: Cursor) {
    if value.value().as_str().is_some() && parse_percent(value.value()).is_none() {
        value.invalid(
            "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or '93%', regex \
             used for validation is '[0-9]+%')",
        );
    } else if value.as_int() < 0 {
        value.invalid_value(value.as_int(), NEGATIVE_MESSAGE);
    }
}

/// `IsNotMoreThan100Percent`.
pub(crate) fn validate_at_most_100_percent(value: Cursor) {
    if parse_percent(value.value()).is_some_and(|percent| percent > 100) {
        value.invalid("must not be greater than 100%");
    }
}
