//! Validates an autoscaler's replica bounds, target and behavior.

use crdmatrix_core::Feature;

use super::metrics::{validate_metric, validate_object_reference};
use crate::builtin::Cursor;
use crate::builtin::common::*;

const MAX_STABILIZATION_SECONDS: i64 = 3_600;
const MAX_PERIOD_SECONDS: i64 = 1_800;

pub(super) fn validate_autoscaler(autoscaler: Cursor) {
    validate_object_meta(autoscaler, &validate_subdomain_name);
    validate_spec(autoscaler.child("spec"));
}

pub(super) fn validate_update(autoscaler: Cursor, _: Cursor) {
    validate_object_meta_update(autoscaler);
    validate_spec(autoscaler.child("spec"));
}

fn validate_spec(spec: Cursor) {
    validate_replica_bounds(spec.child("minReplicas"), spec.child("maxReplicas"));
    let target = spec.child("scaleTargetRef");
    validate_object_reference(target, target.get_str("kind") != "ReplicationController");
    let metrics = spec.child("metrics");
    metrics.items().for_each(validate_metric);
    let can_scale_from_zero = metrics.items().any(|metric| matches!(metric.get_str("type"), "Object" | "External"));
    if spec.get_int("minReplicas") == 0 && !can_scale_from_zero {
        metrics.forbidden("must specify at least one Object or External metric to support scaling to zero replicas");
    }
    let behavior = spec.child("behavior");
    [behavior.get("scaleUp"), behavior.get("scaleDown")].into_iter().flatten().for_each(validate_scaling_rules);
}

fn validate_replica_bounds(min: Cursor, max: Cursor) {
    let lower_bound = if min.as_int() < 1 && min.is_enabled(Feature::HPAScaleToZero) { 0 } else { 1 };
    if min.as_int() < lower_bound {
        min.invalid(&format!("must be greater than or equal to {lower_bound}"));
    }
    match max.as_int() {
        1.. => {}
        count if !max.is_enabled(Feature::HpaMaxReplicasRequired) => max.invalid_value(count, "must be greater than 0"),
        0 => _ = require_declared(max, "must be set and greater than 0"),
        _ => max.invalid("must be greater than or equal to 1"),
    }
    if max.as_int() < min.as_int() {
        max.invalid_value(max.as_int(), "must be greater than or equal to `minReplicas`");
    }
}

fn validate_scaling_rules(rules: Cursor) {
    let window = rules.child("stabilizationWindowSeconds");
    if window.as_int() < 0 {
        window.invalid("must be greater than or equal to zero");
    }
    validate_maximum(window, MAX_STABILIZATION_SECONDS);
    let select_policies = ["Disabled", "Max", "Min"];
    if let Some(policy) = rules.get("selectPolicy").filter(|policy| !select_policies.contains(&policy.as_str())) {
        report_unsupported_as(policy, "*autoscaling.ScalingPolicySelect", &select_policies);
    }
    rules.child("policies").require("must specify at least one Policy");
    for policy in rules.child("policies").items() {
        policy.child("type").validate_supported(&["Percent", "Pods"]);
        for number in [policy.child("value"), policy.child("periodSeconds")] {
            if number.as_int() <= 0 {
                number.invalid_value(number.as_int(), "must be greater than zero");
            }
        }
        validate_maximum(policy.child("periodSeconds"), MAX_PERIOD_SECONDS);
    }
    validate_nonnegative_quantity(rules.child("tolerance"));
}

fn validate_maximum(number: Cursor, maximum: i64) {
    if number.as_int() > maximum {
        number.invalid(&format!("must be less than or equal to {maximum}"));
    }
}
