//! ValidatingAdmissionPolicyBinding and MutatingAdmissionPolicyBinding.

use crdmatrix_core::kubernetes::names::validate_path_segment_name;
use crdmatrix_core::{CapabilityTracker, Feature, Value};
use foldhash::HashSet;

use super::match_resources::{set_match_defaults, validate_match_resources, validate_mutating_operations};
use super::webhooks::{validate_static_suffix, warn_about_static_suffix};
use crate::admission::kinds::{MUTATING_BINDING, VALIDATING_BINDING};
use crate::builtin::common::{
    require_declared, validate_dns1123_subdomain, validate_generic_object_meta, validate_label_selector,
    validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const VALIDATING_STRATEGY: KindStrategy = define_strategy(VALIDATING_BINDING.kind);
pub(super) const MUTATING_STRATEGY: KindStrategy = define_strategy(MUTATING_BINDING.kind);

const fn define_strategy(kind: &'static str) -> KindStrategy {
    KindStrategy {
        has_generation: true,
        set_defaults,
        warn_on_create: warn_about_static_suffix,
        warn_on_update: |binding, _| warn_about_static_suffix(binding),
        ..KindStrategy::new(VALIDATING_BINDING.group, kind, validate_create, |binding, _| validate_binding(binding))
    }
}

fn set_defaults(binding: &mut Value, _: &CapabilityTracker) {
    binding.get_nested_mut(&["spec", "matchResources"]).into_iter().for_each(set_match_defaults);
}

fn validate_create(binding: Cursor) {
    validate_binding(binding);
    validate_static_suffix(binding);
}

fn validate_binding(binding: Cursor) {
    validate_generic_object_meta(binding, &validate_subdomain_name);
    let spec = binding.child("spec");
    let policy_name = spec.child("policyName");
    if policy_name.require("") {
        policy_name.validate_format(validate_dns1123_subdomain);
    }
    spec.get("paramRef").into_iter().for_each(validate_param_ref);
    if let Some(resources) = spec.get("matchResources") {
        let is_misspelled = !spec.is_enabled(Feature::MatchResourcesSpelling);
        validate_match_resources(if is_misspelled { resources.with_path("spec.matchResouces") } else { resources });
    }
    if binding.get_str("kind") == MUTATING_BINDING.kind {
        validate_mutating_operations(spec.child("matchResources"));
    } else {
        validate_actions(spec.child("validationActions"));
    }
}

fn validate_param_ref(param_ref: Cursor) {
    let (name, selector) = (param_ref.child("name"), param_ref.child("selector"));
    name.invalid_for_each(validate_path_segment_name(name.as_str(), false));
    validate_label_selector(selector);
    match (name.is_empty(), selector.is_present()) {
        (false, true) => {
            [name, selector].iter().for_each(|field| field.forbidden("name and selector are mutually exclusive"))
        }
        (true, false) => param_ref.required("one of name or selector must be specified"),
        _ => {}
    }
    param_ref.child("parameterNotFoundAction").validate_enum(&["Deny", "Allow"]);
}

fn validate_actions(actions: Cursor) {
    let mut seen = HashSet::default();
    for action in actions.items() {
        action.validate_supported(&["Audit", "Deny", "Warn"]);
        if !seen.insert(action.as_str()) {
            action.duplicate();
        }
    }
    if seen.contains("Deny") && seen.contains("Warn") {
        actions.invalid(
            "must not contain both Deny and Warn (repeating the same validation failure information in the API response \
             and headers serves no purpose)",
        );
    }
    require_declared(actions, "at least one validation action is required");
}
