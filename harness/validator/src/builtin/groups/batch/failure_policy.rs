//! A Job's `podFailurePolicy`.

use crdmatrix_core::Value;
use crdmatrix_core::go::strconv::quote;
use foldhash::HashSet;

use crate::builtin::common::validate_qualified_name;
use crate::builtin::{Cursor, ValueEdit};
use crate::field_error::BadValue;

const MAX_RULES: usize = 20;
const MAX_CONDITION_PATTERNS: usize = 20;
const MAX_EXIT_CODES: usize = 255;

pub(super) fn set_failure_policy_defaults(policy: &mut Value) {
    for rule in policy.get_items_mut("rules") {
        rule.get_items_mut("onPodConditions").iter_mut().for_each(|pattern| pattern.set_if_zero("status", "True"));
    }
}

pub(super) fn validate_pod_failure_policy(spec: Cursor) {
    let Some(rules) = spec.child("podFailurePolicy").get("rules") else { return };
    if rules.len() > MAX_RULES {
        rules.too_many(MAX_RULES);
    }
    let pod_spec = spec.child("template").child("spec");
    let containers = pod_spec.child("containers").items().chain(pod_spec.child("initContainers").items());
    let container_names: HashSet<_> = containers.map(|container| container.get_str("name")).collect();
    for rule in rules.items() {
        let action = rule.child("action");
        validate_listed_value(action, &["Count", "FailIndex", "FailJob", "Ignore"]);
        if action.as_str() == "FailIndex" && !spec.has("backoffLimitPerIndex") {
            action.invalid("requires the backoffLimitPerIndex to be set");
        }
        validate_rule_requirements(rule, &container_names);
    }
}

/// Like `Cursor::validate_enum`, but the Required error lists the `supported` values too.
fn validate_listed_value(value: Cursor, supported: &[&str]) {
    if value.is_empty() {
        let quoted: Vec<_> = supported.iter().map(|supported_value| quote(supported_value)).collect();
        value.required(&format!("valid values: [{}]", quoted.join(" ")));
    } else {
        value.validate_supported(supported);
    }
}

fn validate_rule_requirements(rule: Cursor, container_names: &HashSet<&str>) {
    let (exit_codes, patterns) = (rule.get("onExitCodes"), rule.child("onPodConditions"));
    if let Some(exit_codes) = exit_codes {
        validate_exit_codes(exit_codes, container_names);
    }
    if patterns.len() > MAX_CONDITION_PATTERNS {
        patterns.too_many(MAX_CONDITION_PATTERNS);
    }
    for pattern in patterns.items() {
        pattern.child("type").validate_format(validate_qualified_name);
        validate_listed_value(pattern.child("status"), &["False", "True", "Unknown"]);
    }
    let detail = match (exit_codes.is_some(), !patterns.is_empty()) {
        (true, true) => "specifying both OnExitCodes and OnPodConditions is not supported",
        (false, false) => "specifying one of OnExitCodes and OnPodConditions is required",
        _ => return,
    };
    rule.invalid_value(BadValue::Omitted, detail);
}

fn validate_exit_codes(requirement: Cursor, container_names: &HashSet<&str>) {
    let (operator, codes) = (requirement.child("operator"), requirement.child("values"));
    validate_listed_value(operator, &["In", "NotIn"]);
    if let Some(name) = requirement.get("containerName").filter(|name| !container_names.contains(name.as_str())) {
        name.invalid("must be one of the container or initContainer names in the pod template");
    }
    if codes.is_empty() {
        codes.invalid("at least one value is required");
    } else if codes.len() > MAX_EXIT_CODES {
        codes.too_many(MAX_EXIT_CODES);
    }
    let mut unique_codes = HashSet::default();
    for code in codes.items() {
        if operator.as_str() == "In" && code.as_int() == 0 {
            code.invalid("must not be 0 for the In operator");
        }
        if !unique_codes.insert(code.as_int()) {
            code.duplicate();
        }
    }
    if !codes.items().map(Cursor::as_int).is_sorted() {
        codes.invalid("must be ordered");
    }
}
