//! The kind ReplicationController.

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};

use super::template::{
    has_changed_spec, prepare_controller, set_template_defaults, validate_continuous_template, validate_template,
    validate_template_labels, warn_about_new_controller, warn_about_template,
};
use crate::builtin::common::{
    is_semantically_equal, validate_nonnegative, validate_object_meta, validate_object_meta_update,
    validate_subdomain_name,
};
use crate::builtin::value_edit::is_zero;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};
use crate::field_error::ErrorType;

const NON_CONVERTIBLE_PREFIX: &str = "non-convertible.kubernetes.io";

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults,
    prepare_for_create: prepare_controller,
    prepare_for_update: |controller, _, capabilities| prepare_controller(controller, capabilities),
    warn_on_create: warn_about_new_controller,
    warn_on_update,
    ..KindStrategy::new("", "ReplicationController", validate, validate_update)
};

fn set_defaults(controller: &mut Value, _: &CapabilityTracker) {
    let labels = controller.get_field("spec").get_field("template").get_field("metadata").get_field("labels").clone();
    if !is_zero(&labels) {
        controller.edit_or_insert("metadata", |metadata| metadata.set_if_zero("labels", labels.clone()));
        controller.edit_or_insert("spec", |spec| spec.set_if_zero("selector", labels));
    }
    controller.edit_or_insert("spec", |spec| {
        spec.set_if_absent("replicas", 1);
        set_template_defaults(spec);
    });
}

fn validate(controller: Cursor) {
    validate_object_meta(controller, &validate_name);
    validate_spec(controller.child("spec"), &Value::Null);
}

fn validate_name(name: &str, is_prefix: bool, capabilities: &CapabilityTracker) -> Vec<String> {
    let messages = validate_subdomain_name(name, is_prefix, capabilities);
    if messages.is_empty() || !capabilities.is_enabled(Feature::DeclarativeReplicationController) {
        messages
    } else if is_prefix {
        Vec::new()
    } else {
        messages.iter().map(|message| message.replace("253 characters", "253 bytes")).collect()
    }
}

fn validate_update(controller: Cursor, old: Cursor) {
    let (spec, old_spec) = (controller.child("spec"), old.child("spec"));
    if !controller.is_enabled(Feature::DeclarativeReplicationController) {
        validate_object_meta(controller, &validate_name);
        validate_spec(spec, old_spec.value());
    }
    validate_object_meta_update(controller);
    validate_spec(spec, old_spec.value());
    for (key, annotation) in old.child("metadata").child("annotations").entries() {
        let Some((_, field)) = key.split_once('/').filter(|_| key.starts_with(NON_CONVERTIBLE_PREFIX)) else {
            continue;
        };
        if !field.contains("selector") {
            let path = controller.child_named(field);
            path.add_error(ErrorType::NotFound, annotation.as_str(), "unknown non-convertible field");
        } else if !is_semantically_equal(spec.child("selector"), old_spec.child("selector")) {
            spec.child("selector").invalid("cannot update non-convertible selector");
        }
    }
}

fn validate_spec(spec: Cursor, old_spec: &Value) {
    validate_nonnegative(spec.child("minReadySeconds"));
    spec.child("selector").require("");
    validate_nonnegative(spec.child("replicas"));
    let Some(template) = spec.get("template") else { return spec.child("template").required("") };
    let selector = Map::from_iter([("matchLabels", spec.child("selector").value().clone())]);
    validate_template_labels(template, &selector.into());
    validate_template(template, old_spec.get_field("template"));
    validate_continuous_template(template, "ReplicationController");
}

fn warn_on_update(controller: Cursor, old: Cursor) {
    if has_changed_spec(controller, old) {
        // Upstream swaps the arguments, and so warns about the stored template.
        warn_about_template(old.child("spec").child("template"));
    }
}
