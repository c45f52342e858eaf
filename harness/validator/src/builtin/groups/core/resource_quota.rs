//! ResourceQuota.

use crdmatrix_core::{CapabilityTracker, Feature};
use foldhash::HashSet;

use crate::builtin::common::*;
use crate::builtin::groups::pod::resources::{
    format_resource_name, is_standard_resource_name, validate_resource_name, validate_resource_quantity,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const SCOPES_TYPE: &str = "[]core.ResourceQuotaScope";
/// The scopes whose only operator is `Exists`.
const EXISTENCE_SCOPES: [&str; 5] =
    ["Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "CrossNamespacePodAffinity"];

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults: |quota, _| quota.get_nested_mut(&["spec", "hard"]).into_iter().for_each(round_resource_list),
    warn_on_create: warn_about_requests,
    ..KindStrategy::new("", "ResourceQuota", validate_quota, validate_update)
};

fn validate_quota(quota: Cursor) {
    validate_object_meta(quota, &validate_subdomain_name);
    validate_spec(quota.child("spec"));
}

fn validate_update(quota: Cursor, old: Cursor) {
    validate_object_meta_update(quota);
    validate_spec(quota.child("spec"));
    let [scopes, old_scopes] = [quota, old].map(|quota| quota.child("spec").child("scopes"));
    let [names, old_names] = [scopes, old_scopes].map(|list| list.items().map(Cursor::as_str).collect::<HashSet<_>>());
    if names != old_names {
        report_invalid_as(scopes, SCOPES_TYPE, IMMUTABLE_MESSAGE);
    }
}

fn is_standard_quota_resource(name: &str) -> bool {
    name != "storage" && is_standard_resource_name(name)
}

fn validate_spec(spec: Cursor) {
    for (name, quantity) in spec.child("hard").entries() {
        validate_resource_name(name, quantity);
        if !name.contains('/') && !is_standard_quota_resource(name) {
            quantity.invalid_value(format_resource_name(name), "must be a standard resource for quota");
        }
        validate_resource_quantity(name, quantity);
    }
    let names = spec.child("hard").entries().map(|(name, _)| name);
    let resources: Vec<_> = names.filter(|name| is_standard_quota_resource(name)).collect();
    validate_scopes(spec.child("scopes"), &resources);
    validate_scope_selector(spec, &resources);
}

fn validate_scopes(scopes: Cursor, resources: &[&str]) {
    for scope in scopes.items().map(Cursor::as_str) {
        if !is_standard_scope(scope, scopes.capabilities()) {
            report_invalid_as(scopes, SCOPES_TYPE, "unsupported scope");
        }
        for _ in resources.iter().filter(|resource| !is_scope_applicable(scope, resource, scopes.capabilities())) {
            report_invalid_as(scopes, SCOPES_TYPE, "unsupported scope applied to resource");
        }
    }
    validate_no_conflicts(scopes.items().map(Cursor::as_str).collect(), scopes);
}

fn validate_scope_selector(spec: Cursor, resources: &[&str]) {
    let (selector, capabilities) = (spec.child("scopeSelector"), spec.capabilities());
    let expressions = selector.child("matchExpressions");
    for expression in expressions.items().map(|expression| expression.with_path_of(expressions)) {
        let scope = expression.get_str("scopeName");
        if !is_standard_scope(scope, capabilities) {
            expression.child("scopeName").invalid("unsupported scope");
        }
        for _ in resources.iter().filter(|resource| !is_scope_applicable(scope, resource, capabilities)) {
            let detail = "unsupported scope applied to resource";
            report_invalid_as(selector.with_path_of(expressions), "*core.ScopeSelector", detail);
        }
        validate_scope_operator(expression);
    }
    let names = expressions.items().map(|expression| expression.get_str("scopeName"));
    validate_no_conflicts(names.collect(), spec.child("scopes").with_path_of(expressions));
}

fn validate_scope_operator(expression: Cursor) {
    let (operator, values) = (expression.child("operator"), expression.child("values"));
    if EXISTENCE_SCOPES.contains(&expression.get_str("scopeName")) && operator.as_str() != "Exists" {
        let expected = if operator.is_enabled(Feature::ScopeOperatorWording) { "Exists" } else { "Exist" };
        operator.invalid(&format!(
            "must be '{expected}' when scope is any of ResourceQuotaScopeTerminating, \
             ResourceQuotaScopeNotTerminating, ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or \
             ResourceQuotaScopeCrossNamespacePodAffinity"
        ));
    }
    match operator.as_str() {
        "In" | "NotIn" => {
            values.require("must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
        }
        "Exists" | "DoesNotExist" if values.is_empty() => {}
        "Exists" | "DoesNotExist" => {
            let detail = "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector";
            report_invalid_as(values, "[]string", detail);
        }
        _ => operator.invalid("not a valid selector operator"),
    }
}

fn validate_no_conflicts(names: HashSet<&str>, reported_scopes: Cursor) {
    for (scope, negation) in [("BestEffort", "NotBestEffort"), ("Terminating", "NotTerminating")] {
        if names.contains(scope) && names.contains(negation) {
            report_invalid_as(reported_scopes, SCOPES_TYPE, "conflicting scopes");
        }
    }
}

fn is_standard_scope(scope: &str, capabilities: &CapabilityTracker) -> bool {
    match scope {
        "VolumeAttributesClass" => capabilities.is_enabled(Feature::VolumeAttributesClassScope),
        _ => scope == "PriorityClass" || EXISTENCE_SCOPES.contains(&scope),
    }
}

/// `IsResourceQuotaScopeValidForResource`.
fn is_scope_applicable(scope: &str, resource: &str, capabilities: &CapabilityTracker) -> bool {
    match scope {
        _ if !is_standard_scope(scope, capabilities) => true,
        "BestEffort" => resource == "pods",
        "VolumeAttributesClass" => matches!(resource, "persistentvolumeclaims" | "requests.storage"),
        _ => matches!(
            resource,
            "pods" | "cpu" | "memory" | "limits.cpu" | "limits.memory" | "requests.cpu" | "requests.memory"
        ),
    }
}

fn warn_about_requests(quota: Cursor) {
    let hard = quota.child("spec").child("hard");
    for resource in ["cpu", "memory", "ephemeral-storage"] {
        let (mut request_name, limit_name) = (format!("requests.{resource}"), format!("limits.{resource}"));
        if !hard.has(&request_name) && resource != "ephemeral-storage" {
            request_name = resource.into();
        }
        let (request, limit) = (hard.key(&request_name), hard.key(&limit_name));
        let is_excessive = request.is_present() && limit.is_present() && request.to_quantity() > limit.to_quantity();
        if is_excessive && quota.is_enabled(Feature::QuotaRequestWarning) {
            let (request, limit) = (request.as_str(), limit.as_str());
            quota.warn_verbatim(format!(
                "ResourceQuota {request_name} ({request}) should be less than {limit_name} ({limit})"
            ));
        }
    }
}
