//! Device taints and tolerations, and DeviceTaintRule.

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::names::{validate_driver_name, validate_pool_name};
use crate::builtin::common::{
    validate_dns1123_label, validate_label_value, validate_object_meta, validate_object_meta_update,
    validate_qualified_name, validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const RULE_STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults: |rule, _| rule.get_nested_mut(&["spec", "taint"]).into_iter().for_each(set_taint_defaults),
    prepare_for_update: reset_time_of_changed_taint,
    ..KindStrategy::new(super::GROUP, "DeviceTaintRule", validate_rule, validate_rule_update)
};

/// Stands for the time of the request.
const CURRENT_TIME: &str = "2000-01-01T00:00:00Z";

pub(super) fn set_taint_defaults(taint: &mut Value) {
    taint.set_if_absent("timeAdded", CURRENT_TIME);
}

fn reset_time_of_changed_taint(rule: &mut Value, old: &Value, _: &CapabilityTracker) {
    let old_taint = old.get_field("spec").get_field("taint");
    if let Some(taint) = rule.get_nested_mut(&["spec", "taint"])
        && taint.get_str("effect") != old_taint.get_str("effect")
        && taint.get("timeAdded") == old_taint.get("timeAdded")
    {
        taint.set_field("timeAdded", CURRENT_TIME);
    }
}

fn validate_rule(rule: Cursor) {
    validate_object_meta(rule, &validate_subdomain_name);
    validate_rule_spec(rule.child("spec"));
}

fn validate_rule_update(rule: Cursor, _old: Cursor) {
    validate_object_meta_update(rule);
    validate_rule_spec(rule.child("spec"));
}

fn validate_rule_spec(spec: Cursor) {
    let selector = spec.child("deviceSelector");
    selector.get("driver").into_iter().for_each(validate_driver_name);
    selector.get("pool").into_iter().for_each(validate_pool_name);
    if let Some(device) = selector.get("device") {
        device.validate_format(validate_dns1123_label);
    }
    validate_taint(spec.child("taint"));
}

fn validate_effect(effect: Cursor) {
    match effect.as_str() {
        "NoExecute" | "NoSchedule" => {}
        _ if effect.is_enabled(Feature::DeviceTaintEffectNone) => {
            effect.validate_enum(&["NoExecute", "NoSchedule", "None"])
        }
        _ => effect.validate_enum(&["NoExecute", "NoSchedule"]),
    }
}

pub(super) fn validate_taint(taint: Cursor) {
    taint.child("key").validate_format(validate_qualified_name);
    taint.child("value").validate_format(validate_label_value);
    validate_declared_taint(taint);
}

/// The part of `validate_taint` that declarative validation covers.
pub(super) fn validate_declared_taint(taint: Cursor) {
    validate_effect(taint.child("effect"));
}

/// The part of `validate_toleration` that declarative validation covers.
pub(super) fn validate_declared_toleration(toleration: Cursor) {
    if let Some(key) = toleration.get_nonzero("key") {
        key.validate_format(validate_qualified_name);
    }
    toleration.child("operator").validate_enum(&["Equal", "Exists"]);
    toleration.get_nonzero("effect").into_iter().for_each(validate_effect);
}

pub(super) fn validate_toleration(toleration: Cursor) {
    validate_declared_toleration(toleration);
    let value = toleration.child("value");
    match toleration.get_str("operator") {
        "Exists" if !value.is_empty() => value.invalid("must be empty for operator `Exists`"),
        "Equal" => value.validate_format(validate_label_value),
        _ => {}
    }
}
