//! The annotations that have a meaning on a pod.

use super::app_armor::{APP_ARMOR_KEY_PREFIX, validate_app_armor_annotations};
use super::seccomp::validate_seccomp_annotations;
use super::tolerations::validate_tolerations_annotation;
use crate::builtin::Cursor;

pub(super) const MIRROR_POD_KEY: &str = "kubernetes.io/config.mirror";
const DELETION_COST_KEY: &str = "controller.kubernetes.io/pod-deletion-cost";

/// `ValidatePodSpecificAnnotations`.
pub(super) fn validate_pod_annotations(annotations: Cursor, spec: Cursor) {
    if annotations.is_empty() {
        return;
    }
    if annotations.has(MIRROR_POD_KEY) && spec.child("nodeName").is_empty() {
        annotations.key(MIRROR_POD_KEY).invalid("must set spec.nodeName if mirror pod annotation is set");
    }
    validate_tolerations_annotation(annotations);
    let cost = annotations.key(DELETION_COST_KEY);
    if cost.is_present() && !is_valid_deletion_cost(cost.as_str()) {
        cost.invalid("must be a 32bit integer");
    }
    validate_seccomp_annotations(annotations);
    validate_app_armor_annotations(annotations, spec);
}

fn is_valid_deletion_cost(cost: &str) -> bool {
    cost == "0" || !cost.starts_with(['+', '0']) && cost.parse::<i32>().is_ok()
}

/// The part of `ValidatePodSpecificAnnotationUpdates` that compares with the stored annotations.
pub(super) fn validate_immutable_annotations(annotations: Cursor, old_annotations: Cursor) {
    let report_change = |key: &str, change: &str| {
        if key.starts_with(APP_ARMOR_KEY_PREFIX) {
            annotations.key(key).forbidden(&format!("may not {change} AppArmor annotations"));
        } else if key == MIRROR_POD_KEY {
            annotations.key(key).forbidden(&format!("may not {change} mirror pod annotation"));
        }
    };
    for (key, old_value) in old_annotations.entries() {
        if annotations.key(key).value() != old_value.value() {
            report_change(key, "remove or update");
        }
    }
    for (key, _) in annotations.entries().filter(|(key, _)| !old_annotations.has(key)) {
        report_change(key, "add");
    }
}

/// Reports a `profile` field that disagrees with its `annotation`. `mechanism` is `seccomp` or `apparmor`.
pub(super) fn validate_profile_match(annotation: &str, profile: Cursor, mechanism: &str) {
    let annotated_name = annotation.strip_prefix("localhost/");
    let has_same_type = match profile.get_str("type") {
        "Unconfined" => annotation == "unconfined",
        "RuntimeDefault" => annotation == "runtime/default",
        "Localhost" => annotated_name.is_some(),
        _ => return,
    };
    let name = profile.child("localhostProfile");
    if !has_same_type {
        profile.child("type").forbidden(&format!("{mechanism} type in annotation and field must match"));
    } else if annotated_name.is_some() && annotated_name != name.value().as_str() {
        name.forbidden(&format!("{mechanism} profile in annotation and field must match"));
    }
}
