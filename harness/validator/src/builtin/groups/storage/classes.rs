//! StorageClass and VolumeAttributesClass.

use std::collections::{BTreeMap, BTreeSet};

use crdmatrix_core::Feature;
use foldhash::HashMap;

use crate::builtin::common::*;
use crate::builtin::groups::core::node_labels::get_deprecation_message;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const MAX_PARAMETER_COUNT: usize = 512;
const MAX_PARAMETERS_SIZE: usize = 256 << 10;
const RECLAIM_POLICY_TYPE: &str = "*core.PersistentVolumeReclaimPolicy";
const BINDING_MODE_TYPE: &str = "*storage.VolumeBindingMode";

pub(super) const STORAGE_CLASS_STRATEGY: KindStrategy = KindStrategy {
    set_defaults: |class, _| {
        class.set_if_absent("reclaimPolicy", "Delete");
        class.set_if_absent("volumeBindingMode", "Immediate");
    },
    warn_on_create: warn_about_topologies,
    warn_on_update: |class, _| warn_about_topologies(class),
    ..KindStrategy::new(super::GROUP, "StorageClass", validate_storage_class, validate_storage_class_update)
};

pub(super) const ATTRIBUTES_CLASS_STRATEGY: KindStrategy = KindStrategy::new(
    super::GROUP,
    "VolumeAttributesClass",
    validate_attributes_class,
    validate_attributes_class_update,
);

fn validate_storage_class(class: Cursor) {
    validate_object_meta(class, &validate_subdomain_name);
    validate_provisioner(class.child("provisioner"));
    validate_parameters(class.child("parameters"));
    let (policy, policies) = (class.child("reclaimPolicy"), ["Delete", "Retain"]);
    if !policy.is_empty() && !policies.contains(&policy.as_str()) {
        report_unsupported_as(policy, RECLAIM_POLICY_TYPE, &policies);
    }
    let (mode, modes) = (class.child("volumeBindingMode"), ["Immediate", "WaitForFirstConsumer"]);
    if !modes.contains(&mode.as_str()) {
        report_unsupported_as(mode, BINDING_MODE_TYPE, &modes);
    }
    validate_topologies(class.child("allowedTopologies"));
}

fn validate_storage_class_update(class: Cursor, old: Cursor) {
    validate_storage_class(class);
    validate_object_meta_update(class);
    for (name, type_name) in
        [("parameters", "map[string]string"), ("provisioner", "string"), ("reclaimPolicy", RECLAIM_POLICY_TYPE)]
    {
        if class.is_enabled(Feature::StorageClassImmutableWording) {
            validate_declared_immutable(class.child(name), old.child(name), type_name);
        } else {
            forbid_update(class, old, name);
        }
    }
    validate_declared_immutable(class.child("volumeBindingMode"), old.child("volumeBindingMode"), BINDING_MODE_TYPE);
}

fn validate_attributes_class(class: Cursor) {
    validate_object_meta(class, &validate_subdomain_name);
    validate_provisioner(class.child("driverName"));
    validate_parameters(class.child("parameters"));
    class.child("parameters").require("must contain at least one key/value pair");
}

fn validate_attributes_class_update(class: Cursor, old: Cursor) {
    validate_object_meta_update(class);
    forbid_update(class, old, "driverName");
    forbid_update(class, old, "parameters");
    repeat_for_update(class, Feature::UpdatesValidatedOnce, validate_attributes_class);
}

fn forbid_update(class: Cursor, old: Cursor, name: &'static str) {
    if !is_deeply_equal_to_stored(class.child(name), old.child(name)) {
        class.child(name).forbidden(&format!("updates to {name} are forbidden."));
    }
}

fn validate_provisioner(provisioner: Cursor) {
    if provisioner.require("") {
        provisioner.with_value(&provisioner.as_str().to_lowercase().into()).validate_format(validate_qualified_name);
    }
}

fn validate_parameters(parameters: Cursor) {
    if parameters.len() > MAX_PARAMETER_COUNT {
        return parameters.too_long(MAX_PARAMETER_COUNT);
    }
    if parameters.value().get("").is_some() {
        parameters.invalid_value("", "field can not be empty.");
    }
    if parameters.entries().map(|(key, value)| key.len() + value.len()).sum::<usize>() > MAX_PARAMETERS_SIZE {
        parameters.too_long(MAX_PARAMETERS_SIZE);
    }
}

fn validate_topologies(terms: Cursor) {
    // Upstream compares each term with a list that starts with one empty term for each term.
    let mut term_counts = HashMap::from_iter([(BTreeMap::new(), terms.len())]);
    for expressions in terms.items().map(|term| term.child("matchLabelExpressions")) {
        let mut values_by_key = BTreeMap::new();
        for expression in expressions.items() {
            let values = validate_topology_requirement(expression);
            if values_by_key.insert(expression.get_str("key"), values).is_some() {
                expression.child("key").duplicate();
            }
        }
        let count = term_counts.entry(values_by_key).or_default();
        (0..*count).for_each(|_| expressions.duplicate_value(""));
        *count += 1;
    }
}

/// Returns the requirement's values.
fn validate_topology_requirement(requirement: Cursor<'_>) -> BTreeSet<&str> {
    requirement.child("values").require("");
    let mut values = BTreeSet::new();
    requirement.child("values").items().filter(|value| !values.insert(value.as_str())).for_each(Cursor::duplicate);
    requirement.child("key").validate_format(validate_qualified_name);
    values
}

fn warn_about_topologies(class: Cursor) {
    let expressions =
        class.child("allowedTopologies").items().flat_map(|term| term.child("matchLabelExpressions").items());
    for key in expressions.map(|expression| expression.child("key")) {
        if let Some(message) = get_deprecation_message(key.as_str(), class.capabilities()) {
            key.warn(message);
        }
    }
}
