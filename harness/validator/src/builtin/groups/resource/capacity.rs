//! The policy for requests of a device's capacity.

use crdmatrix_core::Feature;
use crdmatrix_core::kubernetes::quantity::Quantity;
use foldhash::HashSet;

use super::lists::validate_list;
use crate::builtin::Cursor;
use crate::builtin::common::validate_nonnegative_quantity;

const MAX_VALID_VALUES: usize = 10;

/// `capacity` is the quantity that the device has.
pub(super) fn validate_request_policy(policy: Cursor, capacity: Cursor) {
    let default = policy.child("default");
    match (policy.get_nonzero("validValues"), policy.get("validRange")) {
        (Some(_), Some(_)) => policy.forbidden(
            "exactly one policy can be specified, cannot specify \"validValues\" and \"validRange\" at the same time",
        ),
        (Some(values), None) if default.require("required when validValues is defined") => {
            validate_values(values, default, capacity);
        }
        (None, Some(range)) if default.require("required when validRange is defined") => {
            validate_range(range, default, capacity);
        }
        _ => {}
    }
}

/// Reports `value` at `target` if it is larger than `limit`.
fn validate_at_most(value: Cursor, limit: Cursor, target: Cursor, description: &str) {
    if value.to_quantity() > limit.to_quantity() {
        target.invalid_value(value.as_str(), &format!("{description}: {}", limit.as_str()));
    }
}

fn validate_values(values: Cursor, default: Cursor, capacity: Cursor) {
    for (previous, value) in values.items().zip(values.items().skip(1)) {
        if previous.to_quantity() > value.to_quantity() {
            value.invalid("values must be sorted in ascending order");
        }
    }
    let (mut seen, mut has_default) = (HashSet::default(), false);
    validate_list(values, MAX_VALID_VALUES, |value| {
        validate_at_most(value, capacity, value, "option is larger than capacity value");
        has_default |= value.to_quantity() == default.to_quantity();
        let rounded = value.to_quantity().to_scaled_value(0);
        if !seen.insert(rounded) {
            value.duplicate_value(rounded.to_string());
        }
    });
    if !has_default {
        values.invalid_value(default.as_str(), "default value is not valid according to the requestPolicy");
    }
}

fn validate_range(range: Cursor, default: Cursor, capacity: Cursor) {
    let min = range.child("min");
    if !min.require("required when validRange is defined") {
        return;
    }
    let locate_default =
        |bound| range.child(if range.is_enabled(Feature::CapacityRangeBounds) { "default" } else { bound });
    validate_at_most(min, capacity, min, "min is larger than capacity value");
    if default.to_quantity() < min.to_quantity() {
        locate_default("min").invalid_value(default.as_str(), &format!("default is less than min: {}", min.as_str()));
    }
    if let Some(max) = range.get("max") {
        validate_at_most(min, max, max, "min is larger than max");
        validate_at_most(max, capacity, max, "max is larger than capacity value");
        validate_at_most(default, max, locate_default("max"), "default is more than max");
    }
    if range.has("step") {
        let bounds = [default.with_path_of(range.child("default")), min, range.child("max"), range.child("step")];
        validate_step(bounds, capacity);
    }
}

/// `validateInt64Range`.
fn validate_integer_range(bound: Cursor) {
    validate_nonnegative_quantity(bound);
    if bound.to_quantity() > Quantity::from(i64::MAX) {
        bound.invalid_value(bound.as_str(), "must not be larger than 9223372036854775807");
    }
}

/// Validates that the default and the maximum are whole steps above the minimum, after rounding to integers.
fn validate_step(bounds: [Cursor; 4], capacity: Cursor) {
    let [default, min, max, step] = bounds;
    let checks_bounds = step.is_enabled(Feature::CapacityRangeBounds);
    match step.to_quantity().sign() {
        ..=0 if checks_bounds => return step.invalid("must be greater than zero"),
        0 => return step.report_server_panic("a step of zero"),
        _ => {}
    }
    let first_step = min.to_quantity().add(&step.to_quantity());
    if first_step > capacity.to_quantity() {
        step.invalid(&format!("one step {first_step} is larger than capacity value: {}", capacity.as_str()));
    }
    let initial_error_count = step.count_errors();
    if checks_bounds {
        bounds.into_iter().for_each(validate_integer_range);
    }
    if step.count_errors() > initial_error_count {
        return;
    }
    let to_units = |value: Cursor| value.to_quantity().to_scaled_value(0);
    for value in [default, max].into_iter().filter(|value| value.is_present()) {
        if to_units(value)
            .wrapping_sub(to_units(min))
            .checked_rem(to_units(step))
            .is_some_and(|remainder| remainder != 0)
        {
            let detail = format!("value is not a multiple of a given step ({}) from ({})", step.as_str(), min.as_str());
            step.invalid_value(value.as_str(), &detail);
        }
    }
}
