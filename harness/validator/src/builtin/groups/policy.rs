//! The `policy` API group.

use crdmatrix_core::{CapabilityTracker, Value};

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

/// The label with which the server represents an empty selector of `policy/v1beta1`.
const V1BETA1_LABEL: &str = "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match";

pub(super) const STRATEGIES: &[KindStrategy] = &[KindStrategy {
    has_generation: true,
    convert_to_internal: strip_v1beta1_label,
    ..KindStrategy::new("policy", "PodDisruptionBudget", validate_budget, |budget, _| validate_budget(budget))
}];

fn strip_v1beta1_label(budget: &mut Value, _: &CapabilityTracker) {
    let Some(selector) = budget.get_nested_mut(&["spec", "selector"]) else { return };
    let has_labels = !selector.get_field("matchLabels").entries().is_empty();
    let Some(Value::List(expressions)) = selector.get_field_mut("matchExpressions") else { return };
    let is_single_existence_test = matches!(expressions.as_slice(), [expression]
        if expression.get_str("operator") == "Exists" && expression.get_field("values").items().is_empty());
    if has_labels || !is_single_existence_test {
        expressions.retain(|expression| expression.get_str("key") != V1BETA1_LABEL);
    }
}

fn validate_budget(budget: Cursor) {
    let spec = budget.child("spec");
    if spec.has("minAvailable") && spec.has("maxUnavailable") {
        report_invalid_as(spec, "policy.PodDisruptionBudgetSpec", "minAvailable and maxUnavailable cannot be both set");
    }
    for bound in [spec.get("minAvailable"), spec.get("maxUnavailable")].into_iter().flatten() {
        validate_nonnegative_int_or_percent(bound);
        validate_at_most_100_percent(bound);
    }
    validate_label_selector(spec.child("selector"));
    if let Some(policy) = spec.get("unhealthyPodEvictionPolicy") {
        policy.validate_supported(&["AlwaysAllow", "IfHealthyBudget"]);
    }
}
