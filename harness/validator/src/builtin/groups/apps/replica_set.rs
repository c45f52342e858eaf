//! The kind ReplicaSet.

use crdmatrix_core::{Feature, Value};

use super::selector::{validate_immutable_selector, validate_required_selector};
use crate::builtin::common::{
    is_valid_selector, validate_nonnegative, validate_object_meta, validate_object_meta_update, validate_subdomain_name,
};
use crate::builtin::groups::pod::template::{
    has_changed_spec, prepare_controller, set_template_defaults, validate_continuous_template, validate_template,
    validate_template_labels, warn_about_new_controller, warn_about_template,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults: |replica_set, _| replica_set.edit_or_insert("spec", set_replica_set_defaults),
    prepare_for_create: prepare_controller,
    prepare_for_update: |replica_set, _, capabilities| prepare_controller(replica_set, capabilities),
    warn_on_create: warn_about_new_controller,
    warn_on_update,
    ..KindStrategy::new("apps", "ReplicaSet", validate, validate_update)
};

/// Sets the defaults of the fields that a ReplicaSet's spec shares with a Deployment's and a StatefulSet's.
pub(super) fn set_replica_set_defaults(spec: &mut Value) {
    spec.set_if_absent("replicas", 1);
    set_template_defaults(spec);
}

fn validate(replica_set: Cursor) {
    validate_object_meta(replica_set, &validate_subdomain_name);
    validate_replica_set_spec(replica_set.child("spec"), &Value::Null);
}

fn validate_update(replica_set: Cursor, old: Cursor) {
    let (spec, old_spec) = (replica_set.child("spec"), old.child("spec").value());
    if !replica_set.is_enabled(Feature::SingleAppsUpdateValidation) {
        validate_object_meta(replica_set, &validate_subdomain_name);
        validate_replica_set_spec(spec, old_spec);
    }
    validate_object_meta_update(replica_set);
    validate_replica_set_spec(spec, old_spec);
    validate_immutable_selector(replica_set, old);
}

/// `ValidateReplicaSetSpec`, whose rules a Deployment shares.
pub(super) fn validate_replica_set_spec(spec: Cursor, old_spec: &Value) {
    let (selector, template) = (spec.child("selector"), spec.child("template"));
    validate_nonnegative(spec.child("replicas"));
    validate_nonnegative(spec.child("minReadySeconds"));
    validate_required_selector(selector, "deployment");
    if !is_valid_selector(selector) {
        return selector.invalid("invalid label selector");
    }
    validate_template_labels(template, selector.value());
    validate_template(template, old_spec.get_field("template"));
    validate_continuous_template(template, "ReplicaSet");
}

fn warn_on_update(replica_set: Cursor, old: Cursor) {
    if has_changed_spec(replica_set, old) {
        warn_about_template(replica_set.child("spec").child("template"));
    }
}
