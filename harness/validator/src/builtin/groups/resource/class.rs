//! DeviceClass, and the opaque configuration that claims also have.

use crdmatrix_core::go::json;
use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::lists::validate_list;
use super::names::validate_declared_driver_name;
use super::selector::validate_selectors;
use crate::builtin::common::{
    drop_unless_enabled, validate_object_meta, validate_object_meta_update, validate_qualified_name,
    validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    prepare_for_create: drop_disabled_fields,
    prepare_for_update: |class, _, capabilities| drop_disabled_fields(class, capabilities),
    ..KindStrategy::new(super::GROUP, "DeviceClass", validate, validate_update)
};

pub(super) const MAX_CONFIGURATIONS: usize = 32;
const MAX_PARAMETERS_LENGTH: usize = 10 * 1024;

fn drop_disabled_fields(class: &mut Value, capabilities: &CapabilityTracker) {
    if let Some(spec) = class.get_field_mut("spec") {
        drop_unless_enabled(spec, "extendedResourceName", Feature::DRAExtendedResource, capabilities);
    }
}

fn validate(class: Cursor) {
    validate_object_meta(class, &validate_subdomain_name);
    validate_spec(class.child("spec"));
}

fn validate_update(class: Cursor, _old: Cursor) {
    if class.is_enabled(Feature::DeviceValidationOrder) {
        validate_object_meta(class, &validate_subdomain_name);
    } else {
        validate(class);
    }
    validate_object_meta_update(class);
    validate_spec(class.child("spec"));
}

fn validate_spec(spec: Cursor) {
    validate_selectors(spec.child("selectors"));
    validate_list(spec.child("config"), MAX_CONFIGURATIONS, validate_configuration);
    if let Some(name) = spec.get("extendedResourceName") {
        let messages = list_extended_resource_errors(name.as_str(), name.capabilities());
        if messages.is_empty() || name.is_enabled(Feature::DeclarativeValidationBeta) {
            name.invalid_for_each(messages);
        } else {
            name.invalid("must be a valid extended resource name");
        }
    }
}

fn list_extended_resource_errors(name: &str, capabilities: &CapabilityTracker) -> Vec<String> {
    let mut messages = Vec::new();
    if !name.contains('/') {
        messages.push("a name must be a domain-prefixed path, such as 'example.com/my-prop'".to_owned());
    } else if name.contains("kubernetes.io/") {
        messages.push("must not have \"kubernetes.io/\" domain".to_owned());
    }
    if name.starts_with("requests.") {
        messages.push("must not have \"requests.\" prefix".to_owned());
    }
    messages.extend(validate_qualified_name(&format!("requests.{name}"), capabilities));
    messages
}

/// `validateDeviceConfiguration`.
pub(super) fn validate_configuration(configuration: Cursor) {
    let Some(opaque) = configuration.get("opaque") else { return configuration.child("opaque").required("") };
    validate_declared_driver_name(opaque.child("driver"));
    let parameters = opaque.child("parameters");
    match parameters.value() {
        Value::Null => parameters.required(""),
        value if json::compute_marshaled_length(value) > MAX_PARAMETERS_LENGTH => {
            parameters.too_long(MAX_PARAMETERS_LENGTH)
        }
        Value::Map(_) => {}
        _ => parameters.invalid_value("<value omitted>", "must be a valid JSON object"),
    }
}
