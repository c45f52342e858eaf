//! The `rbac.authorization.k8s.io` API group.

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) const STRATEGIES: &[KindStrategy] = &[
    KindStrategy::new(GROUP, "Role", validate_role, validate_role_update),
    KindStrategy::new(GROUP, "ClusterRole", validate_role, validate_role_update),
    define_binding("RoleBinding"),
    define_binding("ClusterRoleBinding"),
];

const fn define_binding(kind: &'static str) -> KindStrategy {
    KindStrategy {
        set_defaults: set_binding_defaults,
        ..KindStrategy::new(GROUP, kind, validate_binding, validate_binding_update)
    }
}

fn is_namespaced(object: Cursor) -> bool {
    matches!(object.get_str("kind"), "Role" | "RoleBinding")
}

fn validate_metadata(object: Cursor) {
    // Unlike other path segment names, a `generateName` is validated as a whole name.
    validate_object_meta(object, &|name, _, capabilities| validate_path_segment_name(name, false, capabilities));
}

fn validate_role(role: Cursor) {
    validate_metadata(role);
    role.child("rules").items().for_each(|rule| validate_policy_rule(rule, is_namespaced(role)));
    if let Some(aggregation_rule) = role.get("aggregationRule") {
        let selectors = aggregation_rule.child("clusterRoleSelectors");
        selectors.require("at least one clusterRoleSelector required if aggregationRule is non-nil");
        for selector in selectors.items().filter(|&selector| !is_valid_selector(selector)) {
            validate_label_selector(selector);
            selector.invalid_value(Value::Null, "invalid label selector.");
        }
    }
}

fn validate_role_update(role: Cursor, _: Cursor) {
    repeat_for_update(role, Feature::UpdatesValidatedOnce, validate_role);
    validate_object_meta_update(role);
}

fn validate_policy_rule(rule: Cursor, is_namespaced: bool) {
    require_declared(rule.child("verbs"), "verbs must contain at least one value");
    let Some(urls) = rule.get_nonzero("nonResourceURLs") else {
        rule.child("apiGroups").require("resource rules must supply at least one api group");
        rule.child("resources").require("resource rules must supply at least one resource");
        return;
    };
    if is_namespaced {
        report_invalid_as(urls, "[]string", "namespaced rules cannot apply to non-resource URLs");
    }
    if ["apiGroups", "resources", "resourceNames"].into_iter().any(|name| rule.get_nonzero(name).is_some()) {
        report_invalid_as(urls, "[]string", "rules cannot apply to both regular resources and non-resource URLs");
    }
}

fn set_binding_defaults(binding: &mut Value, _: &CapabilityTracker) {
    binding.edit_or_insert("roleRef", |role_ref| role_ref.set_if_zero("apiGroup", GROUP));
    for subject in binding.get_items_mut("subjects") {
        if matches!(subject.get_str("kind"), "User" | "Group") {
            subject.set_if_zero("apiGroup", GROUP);
        }
    }
}

fn validate_binding(binding: Cursor) {
    validate_metadata(binding);
    let role_ref = binding.child("roleRef");
    role_ref.child("apiGroup").validate_supported(&[GROUP]);
    role_ref.child("kind").validate_supported(if is_namespaced(binding) {
        &["Role", "ClusterRole"]
    } else {
        &["ClusterRole"]
    });
    if role_ref.child("name").require("") {
        validate_path_segment(role_ref.child("name"));
    }
    binding.child("subjects").items().for_each(|subject| validate_subject(subject, is_namespaced(binding)));
}

fn validate_binding_update(binding: Cursor, old: Cursor) {
    repeat_for_update(binding, Feature::UpdatesValidatedOnce, validate_binding);
    validate_object_meta_update(binding);
    let role_ref = binding.child("roleRef");
    if !is_semantically_equal(role_ref, old.child("roleRef")) {
        let is_reworded = binding.is_enabled(Feature::RoleRefImmutableWording);
        report_invalid_as(
            role_ref,
            "rbac.RoleRef",
            if is_reworded { IMMUTABLE_MESSAGE } else { "cannot change roleRef" },
        );
    }
}

fn validate_subject(subject: Cursor, is_namespaced: bool) {
    let has_name = subject.child("name").require("");
    match subject.get_str("kind") {
        "ServiceAccount" => {
            if has_name {
                subject.child("name").validate_format(validate_dns1123_subdomain);
            }
            subject.child("apiGroup").validate_supported(&[""]);
            if !is_namespaced {
                subject.child("namespace").require("");
            }
        }
        "User" | "Group" => subject.child("apiGroup").validate_supported(&[GROUP]),
        _ => subject.child("kind").not_supported(&["ServiceAccount", "User", "Group"]),
    }
}
