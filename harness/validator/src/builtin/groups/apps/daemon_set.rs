//! The kind DaemonSet.

use crdmatrix_core::go::strconv::parse_decimal;
use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::deployment::set_rolling_update_defaults;
use super::selector::{validate_immutable_selector, validate_nonempty_selector};
use crate::builtin::common::{
    are_values_equal, get_int_or_percent, is_valid_selector, validate_at_most_100_percent, validate_nonnegative,
    validate_nonnegative_int_or_percent, validate_object_meta, validate_object_meta_update, validate_subdomain_name,
};
use crate::builtin::groups::pod::template::{
    prepare_controller, set_template_defaults, validate_continuous_template, validate_template,
    validate_template_labels, warn_about_changed_template, warn_about_template,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

/// The annotation that holds `spec.templateGeneration` of the removed beta versions.
const TEMPLATE_GENERATION_KEY: &str = "deprecated.daemonset.template.generation";

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    check_conversion: |daemon_set| parse_template_generation(daemon_set).map(drop),
    set_defaults: |daemon_set, _| daemon_set.edit_or_insert("spec", set_spec_defaults),
    convert_to_internal,
    prepare_for_create,
    prepare_for_update,
    warn_on_create: |daemon_set| warn_about_template(daemon_set.child("spec").child("template")),
    warn_on_update: |daemon_set, old| {
        warn_about_changed_template(daemon_set.child("spec").child("template"), old.child("spec").child("template"));
    },
    ..KindStrategy::new("apps", "DaemonSet", validate, validate_update)
};

fn set_spec_defaults(spec: &mut Value) {
    set_template_defaults(spec);
    spec.set_if_absent("revisionHistoryLimit", 10);
    spec.edit_or_insert("updateStrategy", |strategy| set_rolling_update_defaults(strategy, 1.into(), 0.into()));
}

/// The internal limits are not pointers, and the strategy `OnDelete` may have them without getting their defaults.
fn convert_to_internal(daemon_set: &mut Value, _: &CapabilityTracker) {
    if let Some(rolling_update) = daemon_set.get_nested_mut(&["spec", "updateStrategy", "rollingUpdate"]) {
        rolling_update.set_if_absent("maxUnavailable", 0);
        rolling_update.set_if_absent("maxSurge", 0);
    }
}

fn parse_template_generation(daemon_set: &Value) -> Result<i64, String> {
    match daemon_set.get_field("metadata").get_field("annotations").get_field(TEMPLATE_GENERATION_KEY).as_str() {
        Some(generation) => parse_decimal("ParseInt", generation).map_err(|error| error.to_string()),
        None => Ok(0),
    }
}

fn set_template_generation(daemon_set: &mut Value, generation: i64) {
    daemon_set.edit_or_insert("metadata", |metadata| {
        metadata.edit_or_insert("annotations", |annotations| {
            annotations.set_field(TEMPLATE_GENERATION_KEY, generation.to_string());
        });
    });
}

fn prepare_for_create(daemon_set: &mut Value, capabilities: &CapabilityTracker) {
    prepare_controller(daemon_set, capabilities);
    set_template_generation(daemon_set, parse_template_generation(daemon_set).unwrap_or(0).max(1));
}

fn prepare_for_update(daemon_set: &mut Value, old: &Value, capabilities: &CapabilityTracker) {
    prepare_controller(daemon_set, capabilities);
    let [template, old_template] = [&*daemon_set, old].map(|object| object.get_field("spec").get_field("template"));
    let increment = i64::from(!are_values_equal(template, old_template));
    set_template_generation(daemon_set, parse_template_generation(old).unwrap_or(0).saturating_add(increment));
}

fn validate(daemon_set: Cursor) {
    validate_object_meta(daemon_set, &validate_subdomain_name);
    validate_spec(daemon_set.child("spec"), &Value::Null);
}

fn validate_update(daemon_set: Cursor, old: Cursor) {
    let (spec, old_spec) = (daemon_set.child("spec"), old.child("spec").value());
    if !daemon_set.is_enabled(Feature::SingleAppsUpdateValidation) {
        validate_object_meta(daemon_set, &validate_subdomain_name);
        validate_spec(spec, old_spec);
    }
    validate_object_meta_update(daemon_set);
    validate_immutable_selector(daemon_set, old);
    validate_spec(spec, old_spec);
}

/// `ValidateDaemonSetSpec`.
fn validate_spec(spec: Cursor, old_spec: &Value) {
    let (selector, template) = (spec.child("selector"), spec.child("template"));
    validate_nonempty_selector(selector, "daemonset");
    if is_valid_selector(selector) {
        validate_template_labels(template, selector.value());
    }
    validate_template(template, old_spec.get_field("template"));
    validate_continuous_template(template, "DaemonSet");
    validate_nonnegative(spec.child("minReadySeconds"));
    let strategy = spec.child("updateStrategy");
    match strategy.get_str("type") {
        "OnDelete" => {}
        "RollingUpdate" => validate_rolling_update(strategy.child("rollingUpdate")),
        _ => strategy.not_supported(&["RollingUpdate", "OnDelete"]),
    }
    validate_nonnegative(spec.child("revisionHistoryLimit"));
}

fn validate_rolling_update(rolling_update: Cursor) {
    let (max_unavailable, max_surge) = (rolling_update.child("maxUnavailable"), rolling_update.child("maxSurge"));
    for limit in [max_unavailable, max_surge] {
        validate_nonnegative_int_or_percent(limit);
        validate_at_most_100_percent(limit);
    }
    match (get_int_or_percent(max_unavailable), get_int_or_percent(max_surge)) {
        (0, 0) => max_unavailable.required("cannot be 0 when maxSurge is 0"),
        (0, _) | (_, 0) => {}
        _ => max_surge.invalid("may not be set when maxUnavailable is non-zero"),
    }
}
