//! The kind Deployment.

use crdmatrix_core::go::strconv::parse_decimal;
use crdmatrix_core::{CapabilityTracker, Value};

use super::replica_set::{set_replica_set_defaults, validate_replica_set_spec};
use super::selector::validate_immutable_selector;
use crate::builtin::common::{
    NEGATIVE_MESSAGE, get_int_or_percent, is_semantically_equal, validate_at_most_100_percent, validate_nonnegative,
    validate_nonnegative_int_or_percent, validate_object_meta, validate_object_meta_update, validate_subdomain_name,
};
use crate::builtin::groups::pod::template::{
    has_changed_spec, prepare_controller, warn_about_new_controller, warn_about_template,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

/// The annotation that holds `spec.rollbackTo` of the removed beta versions.
const ROLLBACK_KEY: &str = "deprecated.deployment.rollback.to";

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    counts_annotation_changes: true,
    check_conversion,
    set_defaults: |deployment, _| deployment.edit_or_insert("spec", set_spec_defaults),
    convert_to_internal: normalize_rollback_annotation,
    prepare_for_create: prepare_controller,
    prepare_for_update: |deployment, _, capabilities| prepare_controller(deployment, capabilities),
    warn_on_create: warn_about_new_controller,
    warn_on_update,
    ..KindStrategy::new("apps", "Deployment", validate, validate_update)
};

fn check_conversion(deployment: &Value) -> Result<(), String> {
    match deployment.get_field("metadata").get_field("annotations").get_str(ROLLBACK_KEY) {
        "" => Ok(()),
        revision => parse_decimal("ParseInt", revision)
            .map(drop)
            .map_err(|error| format!("failed to parse annotation[{ROLLBACK_KEY}]={revision} as int64: {error}")),
    }
}

/// The server stores the annotation as a number.
fn normalize_rollback_annotation(deployment: &mut Value, _: &CapabilityTracker) {
    let Some(annotations) = deployment.get_nested_mut(&["metadata", "annotations"]) else { return };
    match annotations.get_str(ROLLBACK_KEY).parse::<i64>() {
        Ok(revision) => annotations.set_field(ROLLBACK_KEY, revision.to_string()),
        Err(_) => drop(annotations.remove_field(ROLLBACK_KEY)),
    }
}

fn set_spec_defaults(spec: &mut Value) {
    set_replica_set_defaults(spec);
    spec.set_if_absent("revisionHistoryLimit", 10);
    spec.set_if_absent("progressDeadlineSeconds", 600);
    spec.edit_or_insert("strategy", |strategy| set_rolling_update_defaults(strategy, "25%".into(), "25%".into()));
}

/// Sets the defaults of a Deployment's `strategy` or a DaemonSet's `updateStrategy`.
pub(super) fn set_rolling_update_defaults(strategy: &mut Value, max_unavailable: Value, max_surge: Value) {
    strategy.set_if_zero("type", "RollingUpdate");
    if strategy.get_str("type") == "RollingUpdate" {
        strategy.edit_or_insert("rollingUpdate", |rolling_update| {
            rolling_update.set_if_absent("maxUnavailable", max_unavailable);
            rolling_update.set_if_absent("maxSurge", max_surge);
        });
    }
}

fn validate(deployment: Cursor) {
    validate_object_meta(deployment, &validate_subdomain_name);
    validate_spec(deployment, &Value::Null);
}

fn validate_update(deployment: Cursor, old: Cursor) {
    validate_object_meta_update(deployment);
    validate_spec(deployment, old.child("spec").value());
    validate_immutable_selector(deployment, old);
}

/// `ValidateDeploymentSpec`.
fn validate_spec(deployment: Cursor, old_spec: &Value) {
    let spec = deployment.child("spec");
    validate_replica_set_spec(spec, old_spec);
    validate_strategy(spec.child("strategy"));
    validate_nonnegative(spec.child("revisionHistoryLimit"));
    if let Ok(revision @ ..0) = deployment.child("metadata").child("annotations").get_str(ROLLBACK_KEY).parse::<i64>() {
        spec.child("rollback").child("version").invalid_value(revision, NEGATIVE_MESSAGE);
    }
    let deadline = spec.child("progressDeadlineSeconds");
    validate_nonnegative(deadline);
    if deadline.as_int() <= spec.get_int("minReadySeconds") {
        deadline.invalid("must be greater than minReadySeconds");
    }
}

fn validate_strategy(strategy: Cursor) {
    let rolling_update = strategy.child("rollingUpdate");
    match strategy.get_str("type") {
        "Recreate" if rolling_update.is_present() => {
            rolling_update.forbidden("may not be specified when strategy `type` is 'Recreate'");
        }
        "Recreate" => {}
        "RollingUpdate" => validate_rolling_update(rolling_update),
        _ => strategy.not_supported(&["Recreate", "RollingUpdate"]),
    }
}

fn validate_rolling_update(rolling_update: Cursor) {
    let (max_unavailable, max_surge) = (rolling_update.child("maxUnavailable"), rolling_update.child("maxSurge"));
    validate_nonnegative_int_or_percent(max_unavailable);
    validate_nonnegative_int_or_percent(max_surge);
    if get_int_or_percent(max_unavailable) == 0 && get_int_or_percent(max_surge) == 0 {
        max_unavailable.invalid("may not be 0 when `maxSurge` is 0");
    }
    validate_at_most_100_percent(max_unavailable);
}

fn warn_on_update(deployment: Cursor, old: Cursor) {
    // A Deployment's generation also counts changes to its annotations.
    let [annotations, old_annotations] = [deployment, old].map(|object| object.child("metadata").child("annotations"));
    if has_changed_spec(deployment, old) || !is_semantically_equal(annotations, old_annotations) {
        warn_about_template(deployment.child("spec").child("template"));
    }
}
