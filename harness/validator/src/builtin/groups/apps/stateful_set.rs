//! The kind StatefulSet.

use std::collections::BTreeSet;

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};

use super::replica_set::set_replica_set_defaults;
use super::selector::validate_required_selector;
use crate::builtin::common::{
    get_int_or_percent, is_semantically_equal, is_valid_selector, validate_at_most_100_percent,
    validate_dns_label_name, validate_dns1123_label, validate_immutable_as, validate_nonnegative,
    validate_nonnegative_int_or_percent, validate_object_meta, validate_object_meta_update,
};
use crate::builtin::groups::core::persistent_volume_claim::{
    set_claim_spec_defaults, validate_claim_spec, warn_claim_spec,
};
use crate::builtin::groups::pod::template::{
    has_changed_spec, prepare_controller, validate_continuous_template, validate_template, validate_template_labels,
    validate_template_metadata, warn_about_template,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const RETENTION_FIELDS: [&str; 2] = ["whenDeleted", "whenScaled"];
/// Each immutable field and its Go type.
const IMMUTABLE_FIELDS: [(&str, &str); 4] = [
    ("selector", "*v1.LabelSelector"),
    ("volumeClaimTemplates", "[]core.PersistentVolumeClaim"),
    ("serviceName", "string"),
    ("podManagementPolicy", "string"),
];

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults: |set, capabilities| set.edit_or_insert("spec", |spec| set_spec_defaults(spec, capabilities)),
    prepare_for_create: drop_disabled_fields,
    prepare_for_update: |set, _, capabilities| drop_disabled_fields(set, capabilities),
    warn_on_create,
    warn_on_update,
    ..KindStrategy::new("apps", "StatefulSet", validate, validate_update)
};

fn set_spec_defaults(spec: &mut Value, capabilities: &CapabilityTracker) {
    set_replica_set_defaults(spec);
    spec.set_if_zero("podManagementPolicy", "OrderedReady");
    spec.set_if_absent("revisionHistoryLimit", 10);
    spec.edit_or_insert("updateStrategy", |strategy| set_update_strategy_defaults(strategy, capabilities));
    spec.edit_or_insert("persistentVolumeClaimRetentionPolicy", |policy| {
        RETENTION_FIELDS.iter().for_each(|field| policy.set_if_zero(field, "Retain"));
    });
    for claim in spec.get_items_mut("volumeClaimTemplates") {
        claim.set_field("apiVersion", "v1");
        claim.set_field("kind", "PersistentVolumeClaim");
        claim.edit_or_insert("spec", set_claim_spec_defaults);
        claim.edit_or_insert("status", |status| status.set_if_zero("phase", "Pending"));
    }
}

fn set_update_strategy_defaults(strategy: &mut Value, capabilities: &CapabilityTracker) {
    // An explicit type does not get a default `rollingUpdate`.
    if strategy.get_str("type").is_empty() {
        strategy.set_field("type", "RollingUpdate");
        strategy.set_if_absent("rollingUpdate", Map::new());
    }
    if strategy.get_str("type") == "RollingUpdate"
        && let Some(rolling_update) = strategy.get_field_mut("rollingUpdate")
    {
        rolling_update.set_if_absent("partition", 0);
        if capabilities.is_enabled(Feature::MaxUnavailableStatefulSet) {
            rolling_update.set_if_absent("maxUnavailable", 1);
        }
    }
}

fn drop_disabled_fields(set: &mut Value, capabilities: &CapabilityTracker) {
    prepare_controller(set, capabilities);
    if let Some(rolling_update) = set.get_nested_mut(&["spec", "updateStrategy", "rollingUpdate"])
        && !capabilities.is_enabled(Feature::MaxUnavailableStatefulSet)
    {
        rolling_update.remove_field("maxUnavailable");
    }
}

fn validate(set: Cursor) {
    let spec = set.child("spec");
    validate_object_meta(set, &validate_dns_label_name);
    validate_spec(spec, &Value::Null);
    if set.is_enabled(Feature::StatefulSetTemplateValidation) {
        spec.child("volumeClaimTemplates").items().for_each(|claim| validate_claim_spec(claim.child("spec")));
    }
    if let Some(name) = spec.get_nonzero("serviceName").filter(|_| set.is_enabled(Feature::StatefulSetServiceName)) {
        name.validate_format(validate_dns1123_label);
    }
}

fn validate_update(set: Cursor, old: Cursor) {
    let (spec, old_spec) = (set.child("spec"), old.child("spec"));
    validate_object_meta_update(set);
    validate_spec(spec, old_spec.value());
    if set.is_enabled(Feature::StatefulSetImmutableFields) {
        for (field, type_name) in IMMUTABLE_FIELDS {
            validate_immutable_as(spec.child(field), old_spec.child(field), type_name);
        }
        return;
    }
    let has_changed = |field| !is_semantically_equal(spec.child(field), old_spec.child(field));
    let has_mutable_history = set.is_enabled(Feature::MutableRevisionHistoryLimit);
    if IMMUTABLE_FIELDS.into_iter().any(|(field, _)| has_changed(field))
        || !has_mutable_history && has_changed("revisionHistoryLimit")
    {
        let history_field = if has_mutable_history { "'revisionHistoryLimit', " } else { "" };
        spec.forbidden(&format!(
            "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', \
             {history_field}'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden"
        ));
    }
}

/// The part of `ValidateStatefulSetSpec` that also applies to an update.
fn validate_spec(spec: Cursor, old_spec: &Value) {
    let policy = spec.child("podManagementPolicy");
    if !matches!(policy.as_str(), "OrderedReady" | "Parallel") {
        policy.invalid("must be 'OrderedReady' or 'Parallel'");
    }
    validate_update_strategy(spec.child("updateStrategy"));
    for field in RETENTION_FIELDS {
        spec.child("persistentVolumeClaimRetentionPolicy").child(field).validate_supported(&["Retain", "Delete"]);
    }
    validate_nonnegative(spec.child("replicas"));
    validate_nonnegative(spec.child("minReadySeconds"));
    validate_nonnegative(spec.child("ordinals").child("start"));
    let (selector, template) = (spec.child("selector"), spec.child("template"));
    validate_required_selector(selector, "statefulset");
    if is_valid_selector(selector) {
        validate_template_labels(template, selector.value());
        if spec.is_enabled(Feature::StatefulSetTemplateValidation) {
            validate_template(template.with_value(&build_effective_template(spec)), old_spec.get_field("template"));
        }
        validate_template_metadata(template);
    } else {
        selector.invalid("");
    }
    validate_continuous_template(template, "StatefulSet");
}

/// Returns the template as the controller completes it: the controller sets the hostname and subdomain, and puts a
/// volume for each claim template first.
fn build_effective_template(spec: Cursor) -> Value {
    let claims = spec.child("volumeClaimTemplates").items();
    let claim_names: BTreeSet<_> = claims.map(|claim| claim.child("metadata").get_str("name")).collect();
    let mut volumes = Vec::new();
    for &name in &claim_names {
        let source = Map::from_iter([("claimName", name.into())]);
        volumes.push(Value::from(Map::from_iter([("name", name.into()), ("persistentVolumeClaim", source.into())])));
    }
    let mut template = spec.child("template").value().clone();
    template.edit_or_insert("spec", |pod_spec| {
        pod_spec.remove_field("hostname");
        pod_spec.remove_field("subdomain");
        let own_volumes = pod_spec.get_field("volumes").items().iter();
        volumes.extend(own_volumes.filter(|volume| !claim_names.contains(volume.get_str("name"))).cloned());
        pod_spec.set_field("volumes", volumes);
    });
    template
}

fn validate_update_strategy(strategy: Cursor) {
    match (strategy.get_str("type"), strategy.get("rollingUpdate")) {
        ("OnDelete" | "RollingUpdate", None) => {}
        ("OnDelete", Some(rolling_update)) => rolling_update.invalid("only allowed for updateStrategy 'RollingUpdate'"),
        ("RollingUpdate", Some(rolling_update)) => validate_rolling_update(rolling_update),
        _ => strategy.invalid("must be 'RollingUpdate' or 'OnDelete'"),
    }
}

fn validate_rolling_update(rolling_update: Cursor) {
    validate_nonnegative(rolling_update.child("partition"));
    let Some(max_unavailable) = rolling_update.get("maxUnavailable") else { return };
    validate_nonnegative_int_or_percent(max_unavailable);
    if get_int_or_percent(max_unavailable) == 0 {
        max_unavailable.invalid("cannot be 0");
    }
    validate_at_most_100_percent(max_unavailable);
}

fn warn_on_create(set: Cursor) {
    let spec = set.child("spec");
    warn_about_template(spec.child("template"));
    for claim in spec.child("volumeClaimTemplates").items() {
        warn_claim_spec(claim.child("spec").with_path_of(claim));
    }
    warn_about_history_limit(spec.child("revisionHistoryLimit"));
}

fn warn_on_update(set: Cursor, old: Cursor) {
    let spec = set.child("spec");
    if has_changed_spec(set, old) {
        warn_about_template(spec.child("template"));
    }
    for claim in spec.child("volumeClaimTemplates").items() {
        warn_claim_spec(claim.child("spec").with_path_of(claim.child("Spec")));
    }
    warn_about_history_limit(spec.child("revisionHistoryLimit"));
}

fn warn_about_history_limit(limit: Cursor) {
    if limit.as_int() < 0 && limit.is_enabled(Feature::MutableRevisionHistoryLimit) {
        limit.warn("a negative value retains all historical revisions; a value >= 0 is recommended");
    }
}
