//! LimitRange.

use std::collections::BTreeSet;

use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{CapabilityTracker, Map, Value};
use foldhash::HashSet;

use crate::builtin::common::*;
use crate::builtin::groups::pod::resources::{
    is_overcommit_allowed, validate_container_resource_name, validate_resource_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const RESOURCE_LISTS: [&str; 5] = ["max", "min", "default", "defaultRequest", "maxLimitRequestRatio"];

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults,
    ..KindStrategy::new("", "LimitRange", validate_limit_range, |limit_range, _| validate_limit_range(limit_range))
};

fn set_defaults(limit_range: &mut Value, _: &CapabilityTracker) {
    let Some(spec) = limit_range.get_field_mut("spec") else { return };
    for limit in spec.get_items_mut("limits") {
        if limit.get_str("type") == "Container" {
            copy_missing_entries(limit, "max", "default");
            copy_missing_entries(limit, "default", "defaultRequest");
            copy_missing_entries(limit, "min", "defaultRequest");
        }
        for name in RESOURCE_LISTS {
            limit.get_field_mut(name).into_iter().for_each(round_resource_list);
        }
    }
}

fn copy_missing_entries(limit: &mut Value, source_name: &str, target_name: &str) {
    let target = limit.get_field(target_name);
    let missing = limit.get_field(source_name).entries().iter().filter(|(name, _)| target.get(name).is_none());
    let merged: Map = target.entries().iter().chain(missing).cloned().collect();
    limit.set_field(target_name, merged);
}

fn validate_limit_range(limit_range: Cursor) {
    validate_object_meta(limit_range, &validate_subdomain_name);
    let mut types = HashSet::default();
    for limit in limit_range.child("spec").child("limits").items() {
        let limit_type = limit.child("type");
        validate_limit_type(limit_type);
        if !types.insert(limit_type.as_str()) {
            limit_type.duplicate();
        }
        validate_limit(limit);
    }
}

fn validate_limit_type(limit_type: Cursor) {
    let (name, messages) =
        (limit_type.as_str(), validate_qualified_name(limit_type.as_str(), limit_type.capabilities()));
    if messages.is_empty() && !name.contains('/') && !matches!(name, "Pod" | "Container" | "PersistentVolumeClaim") {
        limit_type.invalid("must be a standard limit type or fully qualified");
    }
    limit_type.invalid_for_each(messages);
}

fn validate_limit(limit: Cursor) {
    let limit_type = limit.get_str("type");
    let mut names = BTreeSet::new();
    let lists = RESOURCE_LISTS.map(|list_name| {
        let Some(list) = limit.get_nonzero(list_name) else { return limit.child(list_name) };
        if limit_type == "Pod" && list_name.starts_with("default") {
            list.forbidden("may not be specified when `type` is 'Pod'");
            return list.with_value(&Value::Null);
        }
        for (name, entry) in list.entries() {
            match limit_type {
                "Pod" | "Container" => validate_container_resource_name(name, entry),
                _ => _ = validate_resource_name(name, entry),
            }
            names.insert(name);
        }
        list
    });
    if limit_type == "PersistentVolumeClaim" && !limit.child("min").has("storage") && !limit.child("max").has("storage")
    {
        limit.child("limits").required("either minimum or maximum storage value is required, but neither was provided");
    }
    for name in names {
        validate_bounds(name, lists.map(|list| list.key(name)));
    }
}

/// Compares the entries of the resource `name` in each of `RESOURCE_LISTS`.
fn validate_bounds(name: &str, [max, min, default, request, ratio]: [Cursor; 5]) {
    // The lower and the upper value with their labels, then the value and the path of the error.
    for ((lower_label, lower), (upper_label, upper), reported) in [
        (("min", min), ("max", max), min),
        (("min", min), ("default request", request), request),
        (("default request", request), ("max", max), request),
        (("default request", request), ("default limit", default), request),
        (("min", min), ("default", default), min.with_path_of(default)),
        (("default", default), ("max", max), max.with_path_of(default)),
    ] {
        if lower.is_present() && upper.is_present() && lower.to_quantity() > upper.to_quantity() {
            let (lower, upper) = (lower.as_str(), upper.as_str());
            report_quantity(
                reported,
                &format!("{lower_label} value {lower} is greater than {upper_label} value {upper}"),
            );
        }
    }
    if ratio.is_present() {
        validate_ratio(ratio, min, max);
    }
    let are_defaults_set = default.is_present() && request.is_present();
    if are_defaults_set && !is_overcommit_allowed(name) && default.to_quantity() != request.to_quantity() {
        let (default_text, request_text) = (default.as_str(), request.as_str());
        let detail =
            format!("default value {default_text} must equal to defaultRequest value {request_text} in {name}");
        report_quantity(request, &detail);
    }
}

fn validate_ratio(ratio: Cursor, min: Cursor, max: Cursor) {
    if ratio.to_quantity() < Quantity::from(1) {
        report_quantity(ratio, &format!("ratio {} is less than 1", ratio.as_str()));
    }
    // The server compares thousandths, unless one of them would overflow.
    let quantities = [ratio, min, max].map(Cursor::to_quantity);
    let is_small = quantities.iter().all(|quantity| quantity.to_scaled_value(0) < i64::MAX / 1000);
    let (exponent, unit) = if is_small { (-3, 1000.0) } else { (0, 1.0) };
    let [scaled_ratio, scaled_min, scaled_max] = quantities.map(|quantity| quantity.to_scaled_value(exponent) as f64);
    let max_ratio = scaled_max / scaled_min;
    if min.is_present() && max.is_present() && scaled_ratio / unit > max_ratio {
        let max_ratio = format!("{max_ratio:.6}").replace("inf", "Inf");
        report_quantity(ratio, &format!("ratio {} is greater than max/min = {max_ratio}", ratio.as_str()));
    }
}

fn report_quantity(quantity: Cursor, detail: &str) {
    report_invalid_as(quantity, "resource.Quantity", detail);
}
