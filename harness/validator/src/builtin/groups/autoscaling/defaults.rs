//! The defaults of an autoscaler, and the fields that a disabled feature gate drops.

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};

use crate::builtin::ValueEdit;
use crate::builtin::common::drop_unless_enabled;

pub(super) const DEFAULT_CPU_UTILIZATION: i64 = 80;
const DEFAULT_PERIOD_SECONDS: i64 = 15;

pub(super) fn is_v1(autoscaler: &Value) -> bool {
    autoscaler.get_str("apiVersion") == "autoscaling/v1"
}

/// Builds a struct from those of `fields` that are not null.
pub(super) fn build_struct<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect::<Map>().into()
}

pub(super) fn build_cpu_metric(utilization: Value) -> Value {
    let target = build_struct([("type", "Utilization".into()), ("averageUtilization", utilization)]);
    build_struct([
        ("type", "Resource".into()),
        ("resource", build_struct([("name", "cpu".into()), ("target", target)])),
    ])
}

pub(super) fn set_defaults(autoscaler: &mut Value, _: &CapabilityTracker) {
    let is_v1 = is_v1(autoscaler);
    autoscaler.edit_or_insert("spec", |spec| {
        spec.set_if_absent("minReplicas", 1);
        if !is_v1 {
            spec.set_if_zero("metrics", Value::List([build_cpu_metric(DEFAULT_CPU_UTILIZATION.into())].into()));
        }
        if let Some(behavior) = spec.get_field_mut("behavior") {
            behavior.edit_or_insert("scaleUp", |rules| {
                rules.set_if_absent("stabilizationWindowSeconds", 0);
                set_rule_defaults(rules, &[("Pods", 4), ("Percent", 100)]);
            });
            behavior.edit_or_insert("scaleDown", |rules| set_rule_defaults(rules, &[("Percent", 100)]));
        }
    });
}

fn set_rule_defaults(rules: &mut Value, policies: &[(&str, i64)]) {
    let build_policy = |&(policy_type, value): &(&str, i64)| {
        build_struct([
            ("type", policy_type.into()),
            ("value", value.into()),
            ("periodSeconds", DEFAULT_PERIOD_SECONDS.into()),
        ])
    };
    rules.set_if_absent("selectPolicy", "Max");
    rules.set_if_absent("policies", Value::List(policies.iter().map(build_policy).collect()));
}

pub(super) fn drop_disabled_fields(autoscaler: &mut Value, capabilities: &CapabilityTracker) {
    for direction in ["scaleUp", "scaleDown"] {
        if let Some(rules) = autoscaler.get_nested_mut(&["spec", "behavior", direction]) {
            drop_unless_enabled(rules, "tolerance", Feature::HPAConfigurableTolerance, capabilities);
        }
    }
}
