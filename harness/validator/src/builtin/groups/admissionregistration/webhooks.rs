//! MutatingWebhookConfiguration and ValidatingWebhookConfiguration.

use crdmatrix_core::{CapabilityTracker, Feature, Map, ObjectView, Value};
use foldhash::HashSet;

use super::expressions::validate_match_conditions;
use super::rules::{validate_rule, warn_about_excluded_resources};
use crate::builtin::common::{
    validate_dns1123_subdomain, validate_generic_object_meta, validate_label_selector, validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};
use crate::webhook;

pub(super) const MUTATING_STRATEGY: KindStrategy = define_strategy("MutatingWebhookConfiguration");
pub(super) const VALIDATING_STRATEGY: KindStrategy = define_strategy("ValidatingWebhookConfiguration");

const STATIC_SUFFIX: &str = ".static.k8s.io";
const STATIC_SUFFIX_MESSAGE: &str = "names ending with \".static.k8s.io\" are reserved for static manifest-based \
    configurations and cannot be managed via the API";

const fn define_strategy(kind: &'static str) -> KindStrategy {
    KindStrategy {
        has_generation: true,
        set_defaults,
        warn_on_create: warn_about_configuration,
        warn_on_update: |configuration, _| warn_about_configuration(configuration),
        ..KindStrategy::new("admissionregistration.k8s.io", kind, validate_create, validate_update)
    }
}

fn set_defaults(configuration: &mut Value, _: &CapabilityTracker) {
    let is_mutating = ObjectView(configuration).kind() == MUTATING_STRATEGY.group_kind.kind;
    for webhook in configuration.get_items_mut("webhooks") {
        webhook.set_if_absent("failurePolicy", "Fail");
        webhook.set_if_absent("matchPolicy", "Equivalent");
        webhook.set_if_absent("namespaceSelector", Map::new());
        webhook.set_if_absent("objectSelector", Map::new());
        webhook.set_if_absent("timeoutSeconds", 10);
        if is_mutating {
            webhook.set_if_absent("reinvocationPolicy", "Never");
        }
        if let Some(service) = webhook.get_nested_mut(&["clientConfig", "service"]) {
            service.set_if_absent("port", 443);
        }
        for rule in webhook.get_items_mut("rules") {
            rule.set_if_absent("scope", "*");
        }
    }
}

fn validate_create(configuration: Cursor) {
    validate_configuration(configuration, &HashSet::default());
    validate_static_suffix(configuration);
}

pub(super) fn validate_static_suffix(configuration: Cursor) {
    let name = configuration.child("metadata").child("name");
    if name.as_str().ends_with(STATIC_SUFFIX) && name.is_enabled(Feature::ManifestBasedAdmissionControlConfig) {
        name.invalid(STATIC_SUFFIX_MESSAGE);
    }
}

/// Upstream also tolerates what only the removed v1beta1 could store.
fn validate_update(configuration: Cursor, old: Cursor) {
    let conditions = old.child("webhooks").items().flat_map(|webhook| webhook.child("matchConditions").items());
    validate_configuration(configuration, &conditions.map(|condition| condition.get_str("expression")).collect());
}

fn validate_configuration(configuration: Cursor, stored_expressions: &HashSet<&str>) {
    validate_generic_object_meta(configuration, &validate_subdomain_name);
    let mut names = HashSet::default();
    for webhook in configuration.child("webhooks").items() {
        validate_webhook(webhook);
        validate_match_conditions(webhook.child("matchConditions"), false, stored_expressions);
        let versions = webhook.child("admissionReviewVersions");
        versions.report(|path, errors| {
            webhook::validate_review_versions(versions.value().items(), path, "must specify one of v1, v1beta1", errors)
        });
        if let Some(name) = webhook.get_nonzero("name").filter(|name| !names.insert(name.as_str())) {
            name.duplicate();
        }
    }
}

fn validate_webhook(webhook: Cursor) {
    validate_fully_qualified_name(webhook.child("name"));
    webhook.child("rules").items().for_each(validate_rule);
    webhook.child("failurePolicy").validate_supported(&["Fail", "Ignore"]);
    webhook.child("matchPolicy").validate_supported(&["Equivalent", "Exact"]);
    match webhook.get("sideEffects") {
        Some(side_effects) => side_effects.validate_supported(&["None", "NoneOnDryRun"]),
        None => webhook.child("sideEffects").required("must specify one of None, NoneOnDryRun"),
    }
    if !(1..=30).contains(&webhook.get_int("timeoutSeconds")) {
        webhook.child("timeoutSeconds").invalid("the timeout value must be between 1 and 30 seconds");
    }
    validate_label_selector(webhook.child("namespaceSelector"));
    validate_label_selector(webhook.child("objectSelector"));
    if let Some(policy) = webhook.get("reinvocationPolicy") {
        policy.validate_supported(&["IfNeeded", "Never"]);
    }
    let client_config = webhook.child("clientConfig");
    client_config.report(|path, errors| webhook::validate_client_config(client_config.value(), path, errors));
}

/// `IsFullyQualifiedName`.
fn validate_fully_qualified_name(name: Cursor) {
    if name.is_empty() {
        return name.required("");
    }
    let messages = validate_dns1123_subdomain(name.as_str(), name.capabilities());
    if !messages.is_empty() {
        name.invalid(&messages.join(","));
    } else if name.as_str().split('.').count() < 3 {
        name.invalid("should be a domain with at least three segments separated by dots");
    }
}

pub(super) fn warn_about_static_suffix(configuration: Cursor) {
    let name = configuration.child("metadata").child("name");
    if name.as_str().ends_with(STATIC_SUFFIX) && name.is_enabled(Feature::StaticConfigWarning) {
        name.warn(STATIC_SUFFIX_MESSAGE);
    }
}

fn warn_about_configuration(configuration: Cursor) {
    warn_about_static_suffix(configuration);
    for webhook in configuration.child("webhooks").items() {
        webhook.child("rules").items().for_each(warn_about_excluded_resources);
    }
}
