//! When a container restarts: its own restart policy and rules, and its resize policy.

use crdmatrix_core::Feature;
use foldhash::HashSet;

use super::context::PodContext;
use super::resources::{format_resource_name, validate_supported_resource};
use super::traversal::is_sidecar;
use crate::builtin::Cursor;

const MAX_RESTART_RULES: usize = 20;
const MAX_EXIT_CODES: usize = 255;

pub(super) fn validate_regular_restart_policy(container: Cursor) {
    if !has_restart_fields(container) {
        return;
    }
    if container.is_enabled(Feature::ContainerRestartRules) {
        validate_restart_policy(container);
    } else {
        container.child("restartPolicy").forbidden("may not be set for non-init containers");
    }
}

/// `validateInitContainerRestartPolicy`.
pub(super) fn validate_init_restart_policy(container: Cursor) {
    let (policy, rules) = (container.child("restartPolicy"), container.child("restartPolicyRules"));
    if !has_restart_fields(container) || is_sidecar(container.value()) && rules.is_empty() {
        return;
    }
    if !container.is_enabled(Feature::ContainerRestartRules) {
        policy.not_supported(&["Always"]);
    } else if !policy.is_present() {
        report_missing_policy(policy);
    } else if is_sidecar(container.value()) && !container.is_enabled(Feature::RestartAllContainersOnContainerExits) {
        rules.forbidden("restartPolicyRules are not allowed for init containers with restart policy Always");
    } else {
        validate_restart_policy(container);
    }
}

fn has_restart_fields(container: Cursor) -> bool {
    container.has("restartPolicy") || container.get_nonzero("restartPolicyRules").is_some()
}

fn report_missing_policy(policy: Cursor) {
    policy.required("must specify restartPolicy when restart rules are used");
}

/// `validateContainerRestartPolicy`.
fn validate_restart_policy(container: Cursor) {
    match container.get("restartPolicy") {
        Some(policy) => policy.validate_supported(&["Always", "Never", "OnFailure"]),
        None => report_missing_policy(container.child("restartPolicy")),
    }
    let rules = container.child("restartPolicyRules");
    validate_item_count(rules, MAX_RESTART_RULES);
    rules.items().for_each(validate_restart_rule);
}

fn validate_restart_rule(rule: Cursor) {
    let actions: &[&str] = match rule.is_enabled(Feature::RestartAllContainersOnContainerExits) {
        true => &["Restart", "RestartAllContainers"],
        false => &["Restart"],
    };
    rule.child("action").validate_supported(actions);
    let Some(exit_codes) = rule.get("exitCodes") else { return rule.child("exitCodes").required("must be specified") };
    exit_codes.child("operator").validate_supported(&["In", "NotIn"]);
    validate_item_count(exit_codes.child("values"), MAX_EXIT_CODES);
}

fn validate_item_count(list: Cursor, limit: usize) {
    if list.len() <= limit {
        return;
    }
    if list.is_enabled(Feature::RestartRuleCountWording) { list.too_many(limit) } else { list.too_long(limit) }
}

/// `validateResizePolicy`.
pub(super) fn validate_resize_policy(policies: Cursor, context: PodContext) {
    let mut resource_names = HashSet::default();
    for policy in policies.items() {
        let [resource_name, restart_policy] =
            ["resourceName", "restartPolicy"].map(|field| policy.child(field).with_path_of(policies));
        if !resource_names.insert(resource_name.as_str()) {
            policy.duplicate_value(format_resource_name(resource_name.as_str()));
        }
        if resource_name.require("") {
            validate_supported_resource(resource_name.as_str(), policies, &["cpu", "memory"]);
        }
        restart_policy.validate_enum(&["NotRequired", "RestartContainer"]);
        if context.spec.get_str("restartPolicy") == "Never" && restart_policy.as_str() != "NotRequired" {
            let owner = if policy.is_enabled(Feature::InitContainerResizeRestart) { "pod " } else { "" };
            restart_policy.invalid(&format!("must be 'NotRequired' when {owner}`restartPolicy` is 'Never'"));
        }
    }
}

/// Validates the resize policy of an init container that is not a sidecar.
pub(super) fn validate_init_resize_policy(policies: Cursor) {
    for restart_policy in policies.items().map(|policy| policy.child("restartPolicy")) {
        if restart_policy.as_str() == "RestartContainer" && policies.is_enabled(Feature::InitContainerResizeRestart) {
            restart_policy.invalid("must not be set to 'RestartContainer' for non-sidecar initContainers");
        }
    }
}
