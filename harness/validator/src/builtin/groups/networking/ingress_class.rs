//! IngressClass.

use crdmatrix_core::{CapabilityTracker, Value};

use super::ingress::validate_typed_reference;
use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const MAX_CONTROLLER_LENGTH: usize = 250;

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults,
    ..KindStrategy::new(super::GROUP, "IngressClass", validate_ingress_class, validate_update)
};

fn set_defaults(class: &mut Value, _: &CapabilityTracker) {
    if let Some(parameters) = class.get_nested_mut(&["spec", "parameters"]) {
        parameters.set_if_absent("scope", "Cluster");
    }
}

fn validate_ingress_class(class: Cursor) {
    validate_object_meta(class, &validate_subdomain_name);
    let controller = class.child("spec").child("controller");
    if controller.len() > MAX_CONTROLLER_LENGTH {
        controller.too_long(MAX_CONTROLLER_LENGTH);
    }
    validate_domain_prefixed_path(controller);
    if let Some(parameters) = class.child("spec").get("parameters") {
        validate_parameters(parameters);
    }
}

fn validate_update(class: Cursor, old: Cursor) {
    validate_object_meta_update(class);
    validate_immutable_as(class.child("spec").child("controller"), old.child("spec").child("controller"), "string");
    validate_ingress_class(class);
}

fn validate_parameters(parameters: Cursor) {
    validate_typed_reference(parameters);
    let (scope, namespace) = (parameters.child("scope"), parameters.child("namespace"));
    match (scope.as_str(), namespace.is_present()) {
        ("Namespace", true) => namespace.validate_format(validate_dns1123_label),
        ("Namespace", false) => namespace.required("`parameters.scope` is set to 'Namespace'"),
        ("Cluster", true) => namespace.forbidden("`parameters.scope` is set to 'Cluster'"),
        _ => scope.validate_supported(&["Cluster", "Namespace"]),
    }
}
