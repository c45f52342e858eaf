//! ResourceSlice.

use crdmatrix_core::go::strconv;
use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::device::{
    drop_disabled_device_fields, validate_counter_set, validate_declared_device, validate_device,
    validate_node_selection,
};
use super::lists::{validate_excess_items, validate_keyed_list};
use super::names::{validate_driver_name, validate_pool_name};
use super::taint::set_taint_defaults;
use crate::builtin::common::{
    drop_unless_enabled, validate_immutable, validate_object_meta, validate_object_meta_update, validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults,
    prepare_for_create: drop_disabled_fields,
    prepare_for_update: |slice, _, capabilities| drop_disabled_fields(slice, capabilities),
    warn_on_create: warn_about_driver_name,
    warn_on_update: |slice, _| warn_about_driver_name(slice),
    ..KindStrategy::new(super::GROUP, "ResourceSlice", validate, validate_update)
};

const MAX_DEVICES: usize = 128;
const MAX_DEVICES_WITH_TAINTS_OR_COUNTERS: usize = 64;
const MAX_COUNTER_SETS: usize = 8;

fn set_defaults(slice: &mut Value, _: &CapabilityTracker) {
    let Some(spec) = slice.get_field_mut("spec") else { return };
    for device in spec.get_items_mut("devices") {
        device.get_items_mut("taints").iter_mut().for_each(set_taint_defaults);
    }
}

fn drop_disabled_fields(slice: &mut Value, capabilities: &CapabilityTracker) {
    let Some(spec) = slice.get_field_mut("spec") else { return };
    for name in ["sharedCounters", "perDeviceNodeSelection"] {
        drop_unless_enabled(spec, name, Feature::DRAPartitionableDevices, capabilities);
    }
    spec.remove_field("partitionTypeAttribute");
    spec.remove_field("skipNodeOperations");
    for device in spec.get_items_mut("devices") {
        drop_disabled_device_fields(device, capabilities);
    }
}

fn validate(slice: Cursor) {
    validate_object_meta(slice, &validate_subdomain_name);
    validate_spec(slice.child("spec"), None);
}

fn validate_update(slice: Cursor, old: Cursor) {
    validate_object_meta_update(slice);
    let (spec, old_spec) = (slice.child("spec"), old.child("spec"));
    validate_immutable(spec.child("pool").child("name"), old_spec.child("pool").child("name"));
    validate_immutable(spec.child("driver"), old_spec.child("driver"));
    validate_immutable(spec.child("nodeName"), old_spec.child("nodeName"));
    validate_spec(spec, Some(old_spec));
}

fn validate_spec(spec: Cursor, old_spec: Option<Cursor>) {
    validate_driver_name(spec.child("driver"));
    validate_pool(spec.child("pool"));
    let union_message = "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required";
    let empty_name_message = "must be either unset or set to a non-empty string";
    validate_node_selection(spec, empty_name_message, union_message, ", but multiple fields are set");
    if let Some(terms) = spec.get("nodeSelector").map(|selector| selector.child("nodeSelectorTerms"))
        && terms.len() != 1
    {
        terms.invalid("must have exactly one node selector term");
    }
    if spec.has("sharedCounters") && spec.has("devices") {
        spec.invalid_value("", "only one of `sharedCounters` or `devices` is allowed");
    }
    let devices = spec.child("devices");
    let has_taints_or_counters = devices
        .items()
        .any(|device| !device.child("taints").is_empty() || !device.child("consumesCounters").is_empty());
    let max_devices = if has_taints_or_counters { MAX_DEVICES_WITH_TAINTS_OR_COUNTERS } else { MAX_DEVICES };
    validate_excess_items(devices, max_devices, validate_declared_device);
    validate_keyed_list(devices, "name", None, max_devices, |device| {
        let mut old_devices = old_spec.into_iter().flat_map(|old_spec| old_spec.child("devices").items());
        let old_device = old_devices.find(|old_device| old_device.get_str("name") == device.get_str("name"));
        validate_device(device, old_device, spec.get_bool("perDeviceNodeSelection"));
    });
    validate_keyed_list(spec.child("sharedCounters"), "name", Some("v1.CounterSet"), MAX_COUNTER_SETS, |set| {
        validate_counter_set(set, "name")
    });
}

fn validate_pool(pool: Cursor) {
    validate_pool_name(pool.child("name"));
    if pool.get_int("resourceSliceCount") <= 0 {
        pool.child("resourceSliceCount").invalid("must be greater than zero");
    }
    if pool.get_int("generation") < 0 {
        pool.child("generation").invalid("must be greater than or equal to zero");
    }
}

fn warn_about_driver_name(slice: Cursor) {
    let driver = slice.child("spec").child("driver");
    if driver.as_str().contains(char::is_uppercase) && driver.is_enabled(Feature::DeviceValidationOrder) {
        let name = strconv::quote(driver.as_str());
        driver.warn(&format!("driver names should be lowercase; {name} contains uppercase characters"));
    }
}
