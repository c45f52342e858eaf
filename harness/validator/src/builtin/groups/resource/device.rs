//! The devices and counters in a ResourceSlice.

use crdmatrix_core::{CapabilityTracker, Feature, Value};
use foldhash::HashSet;

use super::capacity::validate_request_policy;
use super::lists::{reject_duplicate_strings, validate_excess_items, validate_keyed_list, validate_list, validate_map};
use super::names::validate_attribute_name;
use super::taint::{validate_declared_taint, validate_taint};
use crate::builtin::common::{
    drop_unless_enabled, is_alphanumeric_or, is_semantically_equal, validate_dns1123_label, validate_dns1123_subdomain,
    validate_qualified_name,
};
use crate::builtin::groups::pod::node_selector::validate_node_selector;
use crate::builtin::{Cursor, ValueEdit};

const MAX_ATTRIBUTES_AND_CAPACITIES: usize = 32;
const MAX_ATTRIBUTE_LENGTH: usize = 64;
const MAX_BINDING_CONDITIONS: usize = 4;
const MAX_COUNTERS: usize = 32;
const MAX_COUNTER_CONSUMPTIONS: usize = 2;
const MAX_KEY_LENGTH: usize = 96;
const MAX_COUNTER_NAME_LENGTH: usize = 63;
const MAX_TAINTS: usize = 16;

pub(super) fn drop_disabled_device_fields(device: &mut Value, capabilities: &CapabilityTracker) {
    let gated_fields: [(&[&str], _); 4] = [
        (&["taints"], Feature::DRADeviceTaints),
        (&["consumesCounters", "nodeName", "nodeSelector", "allNodes"], Feature::DRAPartitionableDevices),
        (&["bindsToNode", "bindingConditions", "bindingFailureConditions"], Feature::DRADeviceBindingConditions),
        (&["allowMultipleAllocations"], Feature::DRAConsumableCapacity),
    ];
    for (names, feature) in gated_fields {
        names.iter().for_each(|name| drop_unless_enabled(device, name, feature, capabilities));
    }
    device.edit_map_values("capacity", |capacity| {
        drop_unless_enabled(capacity, "requestPolicy", Feature::DRAConsumableCapacity, capabilities);
    });
    // No supported release enables the remaining fields.
    device.edit_map_values("attributes", |attribute| {
        for name in ["bools", "ints", "strings", "versions"] {
            attribute.remove_field(name);
        }
    });
    for consumption in device.get_items_mut("consumesCounters") {
        consumption.remove_field("compatibilityGroups");
    }
    device.remove_field("nodeAllocatableResourceMappings");
    device.remove_field("nodeAllocatableResources");
}

pub(super) fn validate_device(device: Cursor, old_device: Option<Cursor>, selects_own_nodes: bool) {
    device.child("name").validate_format(validate_dns1123_label);
    let (attributes, capacities) = (device.child("attributes"), device.child("capacity"));
    let entry_count = attributes.len() + capacities.len();
    if entry_count > MAX_ATTRIBUTES_AND_CAPACITIES {
        let detail =
            format!("the total number of attributes and capacities must not exceed {MAX_ATTRIBUTES_AND_CAPACITIES}");
        device.invalid_value(entry_count as i64, &detail);
    }
    validate_map(attributes, MAX_KEY_LENGTH, validate_attribute_name, validate_attribute);
    validate_declared_attributes(attributes);
    let is_unchanged = old_device.is_some_and(|old| is_semantically_equal(capacities, old.child("capacity")));
    if !(is_unchanged && device.is_enabled(Feature::DeviceCapacityRatcheting)) {
        validate_map(capacities, MAX_KEY_LENGTH, validate_attribute_name, |capacity, _| {
            match capacity.get("requestPolicy") {
                Some(policy) if device.get_bool("allowMultipleAllocations") => {
                    validate_request_policy(policy, capacity.child("value"))
                }
                Some(policy) => policy.forbidden("allowMultipleAllocations must be true"),
                None => {}
            }
        });
    }
    validate_list(device.child("taints"), MAX_TAINTS, validate_taint);
    validate_excess_items(device.child("taints"), MAX_TAINTS, validate_declared_taint);
    validate_counter_consumptions(device.child("consumesCounters"));
    let condition = "`perDeviceNodeSelection` is set to true in the ResourceSlice spec";
    if selects_own_nodes {
        let union_message =
            format!("exactly one of `nodeName`, `nodeSelector`, or `allNodes` is required when {condition}");
        validate_node_selection(device, "must not be empty", &union_message, "");
    } else if ["nodeName", "nodeSelector", "allNodes"].iter().any(|name| device.has(name)) {
        device.invalid_value(
            Value::Null,
            &format!("`nodeName`, `nodeSelector` and `allNodes` can only be set if {condition}"),
        );
    }
    validate_binding_conditions(device.child("bindingConditions"), device.child("bindingFailureConditions"));
}

/// The part of `validate_device` that declarative validation covers.
pub(super) fn validate_declared_device(device: Cursor) {
    validate_declared_attributes(device.child("attributes"));
    validate_counter_consumptions(device.child("consumesCounters"));
    device.child("taints").items().for_each(validate_declared_taint);
    for name in ["bindingConditions", "bindingFailureConditions"] {
        validate_list(device.child(name), MAX_BINDING_CONDITIONS, |_| {});
    }
}

fn validate_counter_consumptions(consumptions: Cursor) {
    validate_keyed_list(
        consumptions,
        "counterSet",
        Some("v1.DeviceCounterConsumption"),
        MAX_COUNTER_CONSUMPTIONS,
        |consumption| {
            validate_counter_set(consumption, "counterSet");
        },
    );
}

/// Validates that a slice or a device selects its nodes in exactly one way.
pub(super) fn validate_node_selection(
    parent: Cursor,
    empty_name_message: &str,
    union_message: &str,
    conflict_suffix: &str,
) {
    let mut set_fields = Vec::new();
    for name in ["nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"] {
        let Some(field) = parent.get(name) else { continue };
        match (name, field.is_empty()) {
            ("nodeSelector", _) => validate_node_selector(field, false),
            ("nodeName", false) => field.validate_format(validate_dns1123_subdomain),
            ("nodeName", true) => field.invalid(empty_name_message),
            (_, true) => field.invalid("must be either unset or set to true"),
            (_, false) => {}
        }
        if name == "nodeSelector" || !field.is_empty() {
            set_fields.push(format!("`{name}`"));
        }
    }
    match set_fields.len() {
        0 => parent.required(union_message),
        1 => {}
        _ => {
            parent.invalid_value(format!("{{{}}}", set_fields.join(", ")), &format!("{union_message}{conflict_suffix}"))
        }
    }
}

/// Validates a set of counters or its consumption, which has the set's name in the field `name_field`.
pub(super) fn validate_counter_set(set: Cursor, name_field: &'static str) {
    let (name, counters) = (set.child(name_field), set.child("counters"));
    if name.require("") {
        name.validate_format(validate_dns1123_label);
    }
    if counters.require("") && counters.len() > MAX_COUNTERS {
        counters.too_many(MAX_COUNTERS);
        if !counters.is_enabled(Feature::DeclarativeValidationBeta) {
            return;
        }
    }
    validate_map(counters, MAX_COUNTER_NAME_LENGTH, |name| name.validate_format(validate_dns1123_label), |_, _| {});
}

fn validate_attribute(attribute: Cursor, is_key_truncated: bool) {
    const UNION_MESSAGE: &str = "exactly one value must be specified";

    if let Some(version) = attribute.get("version").filter(|version| !is_semantic_version(version.as_str())) {
        version.invalid("must be a string compatible with semver.org spec 2.0.0");
    }
    for text in [attribute.child("string"), attribute.child("version")] {
        if text.len() > MAX_ATTRIBUTE_LENGTH {
            text.too_long(MAX_ATTRIBUTE_LENGTH);
        }
    }
    match attribute.len() {
        1 => {}
        // The declarative error replaces this one, unless this one's path has a truncated key.
        _ if attribute.is_enabled(Feature::DeclarativeValidationBeta) && !is_key_truncated => {}
        0 if attribute.is_enabled(Feature::DeviceValidationOrder) => attribute.invalid_value("", UNION_MESSAGE),
        0 => attribute.required(UNION_MESSAGE),
        _ => attribute.invalid(UNION_MESSAGE),
    }
}

fn validate_declared_attributes(attributes: Cursor) {
    const UNION_MEMBERS: &str = "`int`, `bool`, `string`, `version`, `ints`, `bools`, `strings`, `versions`";
    for (_, attribute) in attributes.entries() {
        if attribute.len() == 1 || !attribute.is_enabled(Feature::DeclarativeValidationBeta) {
            continue;
        }
        let names: Vec<_> =
            ["int", "bool", "string", "version"].into_iter().filter(|name| attribute.has(name)).collect();
        if names.is_empty() {
            attribute.invalid_value("", &format!("must specify one of: {UNION_MEMBERS}"));
        } else {
            attribute.invalid_value(
                format!("{{{}}}", names.join(", ")),
                &format!("must specify exactly one of: {UNION_MEMBERS}"),
            );
        }
    }
}

fn is_semantic_version(text: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_identifier = |part: &str| is_alphanumeric_or(part, "-");
    let is_canonical =
        |part: &str| is_identifier(part) && !(is_digits(part) && part.len() > 1 && part.starts_with('0'));
    let (text, build) = text.split_once('+').unwrap_or((text, "0"));
    let (core, prerelease) = text.split_once('-').unwrap_or((text, "0"));
    core.split('.').count() == 3
        && core.split('.').all(|part| is_digits(part) && is_canonical(part))
        && prerelease.split('.').all(is_canonical)
        && build.split('.').all(is_identifier)
}

fn validate_binding_conditions(conditions: Cursor, failure_conditions: Cursor) {
    for list in [conditions, failure_conditions] {
        validate_list(list, MAX_BINDING_CONDITIONS, |condition| condition.validate_format(validate_qualified_name));
        reject_duplicate_strings(list);
    }
    let names: HashSet<_> = conditions.items().map(Cursor::as_str).collect();
    for condition in failure_conditions.items().filter(|condition| names.contains(condition.as_str())) {
        condition.invalid("bindingFailureConditions must not overlap with bindingConditions");
    }
    match (conditions.is_empty(), failure_conditions.is_empty()) {
        (true, false) => conditions.invalid("bindingConditions are required to use bindingFailureConditions"),
        (false, true) => failure_conditions.invalid("bindingFailureConditions are required to use bindingConditions"),
        _ => {}
    }
}
