//! The `scheduling.k8s.io` API group.

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const MAX_USER_PRIORITY: i64 = 1_000_000_000;
const SYSTEM_CLASSES: [(&str, i64); 2] =
    [("system-node-critical", 2_000_001_000), ("system-cluster-critical", 2_000_000_000)];
const POLICY_TYPE: &str = "*core.PreemptionPolicy";

pub(super) const STRATEGIES: &[KindStrategy] = &[KindStrategy {
    has_generation: true,
    set_defaults: |class, _| class.set_if_absent("preemptionPolicy", "PreemptLowerPriority"),
    ..KindStrategy::new("scheduling.k8s.io", "PriorityClass", validate_priority_class, validate_update)
}];

fn validate_priority_class(class: Cursor) {
    validate_object_meta(class, &validate_subdomain_name);
    let name = class.child("metadata").child("name");
    if !name.as_str().starts_with("system-") {
        if class.get_int("value") > MAX_USER_PRIORITY {
            let detail = format!("maximum allowed value of a user defined priority is {MAX_USER_PRIORITY}");
            class.child("value").forbidden(&detail);
        }
    } else if let Some(error) = find_system_class_error(name.as_str(), class) {
        name.forbidden(&format!(
            "priority class names with 'system-' prefix are reserved for system use only. error: {error}"
        ));
    }
    let (policy, policies) = (class.child("preemptionPolicy"), ["PreemptLowerPriority", "Never"]);
    if policy.require("") && !policies.contains(&policy.as_str()) {
        report_unsupported_as(policy, POLICY_TYPE, &policies);
    }
}

fn find_system_class_error(name: &str, class: Cursor) -> Option<String> {
    match SYSTEM_CLASSES.into_iter().find(|&(system_name, _)| system_name == name) {
        None => Some(format!("{name} is not a known system priority class")),
        Some((_, value)) if class.get_int("value") != value => {
            Some(format!("value of {name} PriorityClass must be {value}"))
        }
        Some(_) => {
            class.get_bool("globalDefault").then(|| format!("globalDefault of {name} PriorityClass must be false"))
        }
    }
}

fn validate_update(class: Cursor, old: Cursor) {
    validate_object_meta_update(class);
    if class.get_int("value") != old.get_int("value") {
        class.child("value").forbidden("may not be changed in an update.");
    }
    validate_immutable_as(class.child("preemptionPolicy"), old.child("preemptionPolicy"), POLICY_TYPE);
}
