//! The `node.k8s.io` API group.

use crdmatrix_core::Feature;
use foldhash::HashSet;

use super::core::node_labels::get_deprecation_message;
use super::pod::resources::validate_overhead;
use super::pod::tolerations::validate_tolerations;
use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy};

pub(super) const STRATEGIES: &[KindStrategy] = &[KindStrategy {
    warn_on_create: warn_about_node_selector,
    warn_on_update: |class, _| warn_about_node_selector(class),
    ..KindStrategy::new("node.k8s.io", "RuntimeClass", validate_runtime_class, validate_update)
}];

fn validate_runtime_class(class: Cursor) {
    validate_generic_object_meta(class, &validate_subdomain_name);
    let handler = class.child("handler");
    if handler.is_empty() && class.is_enabled(Feature::RuntimeClassHandlerRequired) {
        handler.required("");
    } else {
        handler.validate_format(validate_dns1123_label);
    }
    if let Some(overhead) = class.get("overhead") {
        validate_overhead(overhead.child("podFixed").with_path_of(overhead));
    }
    validate_scheduling(class.child("scheduling"));
}

fn validate_scheduling(scheduling: Cursor) {
    validate_labels(scheduling.child("nodeSelector"));
    let Some(tolerations) = scheduling.get_nonzero("tolerations") else { return };
    if scheduling.is_enabled(Feature::RuntimeClassTolerationsPath) {
        validate_tolerations(tolerations);
    } else {
        validate_tolerations(tolerations.with_path_of(tolerations.child("tolerations")));
    }
    let mut seen = HashSet::default();
    for toleration in tolerations.items() {
        if !seen.insert(["key", "operator", "value", "effect"].map(|name| toleration.get_str(name))) {
            toleration.duplicate_value(format_as(toleration, "core.Toleration"));
        }
    }
}

fn validate_update(class: Cursor, old: Cursor) {
    validate_runtime_class(class);
    validate_generic_object_meta_update(class);
    validate_declared_immutable(class.child("handler"), old.child("handler"), "string");
}

fn warn_about_node_selector(class: Cursor) {
    let selector = class.child("scheduling").child("nodeSelector");
    for message in selector.entries().filter_map(|(key, _)| get_deprecation_message(key, class.capabilities())) {
        selector.warn(message);
    }
}
