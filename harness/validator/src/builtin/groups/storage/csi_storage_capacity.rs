//! CSIStorageCapacity.

use crate::builtin::common::*;
use crate::builtin::groups::core::node_labels::{get_deprecation_message, warn_about_expression_key};
use crate::builtin::{Cursor, KindStrategy};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    warn_on_create: warn_about_topology,
    warn_on_update: |capacity, _| warn_about_topology(capacity),
    ..KindStrategy::new(super::GROUP, "CSIStorageCapacity", validate_capacity, validate_update)
};

fn validate_capacity(capacity: Cursor) {
    validate_object_meta(capacity, &validate_subdomain_name);
    validate_label_selector(capacity.child("nodeTopology"));
    capacity.child("storageClassName").validate_format(validate_dns1123_subdomain);
    validate_nonnegative_quantity(capacity.child("capacity"));
}

fn validate_update(capacity: Cursor, old: Cursor) {
    validate_capacity(capacity);
    validate_object_meta_update(capacity);
    for (name, type_name) in [("nodeTopology", "*v1.LabelSelector"), ("storageClassName", "string")] {
        validate_immutable_as(capacity.child(name), old.child(name), type_name);
    }
}

fn warn_about_topology(capacity: Cursor) {
    let selector = capacity.child("nodeTopology");
    selector.child("matchExpressions").items().for_each(warn_about_expression_key);
    let labels = selector.child("matchLabels");
    for (key, _) in labels.entries() {
        if let Some(message) = get_deprecation_message(key, capacity.capabilities()) {
            labels.warn_verbatim(format!("{labels}.{key}: {message}"));
        }
    }
}
