//! Node.

use crdmatrix_core::go::strconv::quote;
use crdmatrix_core::{CapabilityTracker, Feature, Value};
use foldhash::HashSet;

use crate::builtin::common::*;
use crate::builtin::groups::pod::resources::validate_resource_quantity;
use crate::builtin::groups::pod::tolerations::validate_taint_effect;
use crate::builtin::{Cursor, KindStrategy, ValueEdit, internal};
use crate::field_error::ErrorType;

const TAINTS_ANNOTATION: &str = "scheduler.alpha.kubernetes.io/taints";
const AVOID_PODS_ANNOTATION: &str = "scheduler.alpha.kubernetes.io/preferAvoidPods";
const MAX_FEATURE_NAME_LENGTH: usize = 253;

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    keeps_status_on_create: true,
    set_defaults,
    convert_to_internal: synchronize_pod_cidrs,
    prepare_for_create: drop_disabled_fields,
    prepare_for_update: |node, _, capabilities| drop_disabled_fields(node, capabilities),
    warn_on_create: warn_about_node,
    warn_on_update: |node, _| warn_about_node(node),
    ..KindStrategy::new("", "Node", validate_node, validate_update)
};

fn set_defaults(node: &mut Value, _: &CapabilityTracker) {
    let Some(status) = node.get_field_mut("status") else { return };
    if let Some(capacity) = status.get("capacity").cloned() {
        status.set_if_absent("allocatable", capacity);
    }
    for name in ["capacity", "allocatable"] {
        status.get_field_mut(name).into_iter().for_each(round_resource_list);
    }
}

/// Makes `podCIDR` the first of `podCIDRs`. If they conflict, `podCIDR` wins.
fn synchronize_pod_cidrs(node: &mut Value, _: &CapabilityTracker) {
    let Some(spec) = node.get_field_mut("spec") else { return };
    let (primary, first) = (spec.get_field("podCIDR").clone(), spec.get_field("podCIDRs").items().first().cloned());
    match first {
        Some(first) if spec.get_str("podCIDR").is_empty() || first == primary => spec.set_field("podCIDR", first),
        _ if spec.get_str("podCIDR").is_empty() => {}
        _ => spec.set_field("podCIDRs", Value::List([primary].into())),
    }
}

fn drop_disabled_fields(node: &mut Value, capabilities: &CapabilityTracker) {
    if let Some(spec) = node.get_field_mut("spec") {
        spec.remove_field("configSource");
        spec.remove_field("podPreemptionPolicy");
    }
    if let Some(status) = node.get_field_mut("status") {
        status.remove_field("config");
        drop_unless_enabled(status, "declaredFeatures", Feature::NodeDeclaredFeatures, capabilities);
    }
}

fn validate_node(node: Cursor) {
    validate_object_meta(node, &validate_subdomain_name);
    validate_mutable_fields(node);
    let swap_capacity = node.child("status").child("nodeInfo").child("swap").get("capacity");
    if let Some(capacity) = swap_capacity.filter(|capacity| capacity.as_int() <= 0) {
        capacity.with_path("metadata.nodeSwapStatus.capacity").invalid("must be greater than zero");
    }
    validate_pod_cidrs(node.child("spec").child("podCIDRs"));
}

fn validate_update(node: Cursor, old: Cursor) {
    validate_node(node);
    validate_object_meta_update(node);
    validate_mutable_fields(node);
    let mut addresses = HashSet::default();
    for address in node.child("status").child("addresses").items() {
        if !addresses.insert((address.get_str("type"), address.get_str("address"))) {
            address.duplicate_value(format_as(address, "core.NodeAddress"));
        }
    }
    let (spec, old_spec) = (node.child("spec"), old.child("spec"));
    validate_pod_cidrs_update(spec.child("podCIDRs"), old_spec.child("podCIDRs"));
    validate_provider_id_update(spec.child("providerID"), old_spec.get_str("providerID"));
    if spec.get_str("externalID") != old_spec.get_str("externalID") {
        spec.child("externalID").forbidden("may not be updated");
    }
}

/// The checks that both `ValidateNode` and `ValidateNodeUpdate` make.
fn validate_mutable_fields(node: Cursor) {
    let annotations = node.child("metadata").child("annotations");
    validate_taints_annotation(annotations);
    validate_avoid_pods_annotation(annotations);
    validate_taints(node.child("spec").child("taints").with_path("metadata.taints"));
    let status = node.child("status");
    for resources in [status.child("capacity"), status.child("allocatable")] {
        for (name, _) in resources.entries() {
            validate_resource_quantity(name, resources.child_named(name));
        }
    }
    validate_declared_features(status.child("declaredFeatures"));
}

fn validate_taints_annotation(annotations: Cursor) {
    let Some(annotation) = annotations.get_nonzero(TAINTS_ANNOTATION) else { return };
    match internal::unmarshal_as("[]core.Taint", annotation.as_str(), annotation.capabilities()) {
        Ok(taints) => validate_taints(annotation.with_value(&taints)),
        Err(error) => annotations.invalid_value(TAINTS_ANNOTATION, &error),
    }
}

fn validate_avoid_pods_annotation(annotations: Cursor) {
    let Some(annotation) = annotations.get_nonzero(AVOID_PODS_ANNOTATION) else { return };
    let avoid_pods = match internal::unmarshal_as("v1.AvoidPods", annotation.as_str(), annotation.capabilities()) {
        Ok(avoid_pods) => avoid_pods,
        Err(error) => return annotations.child("AvoidPods").invalid_value(AVOID_PODS_ANNOTATION, &error),
    };
    for entry in annotation.with_value(avoid_pods.get_field("preferAvoidPods")).items() {
        let signature = entry.child("PodSignature");
        match entry.child("podSignature").get("podController") {
            None => signature.required(""),
            Some(controller) if controller.get_bool("controller") => {}
            Some(controller) if !controller.has("controller") => {
                annotation.report_server_panic("a `podController` without `controller`")
            }
            Some(_) => {
                signature.child("PodController").child("Controller").invalid_value(false, "must point to a controller");
            }
        }
    }
}

fn validate_taints(taints: Cursor) {
    let mut seen = HashSet::default();
    for taint in taints.items() {
        taint.child("key").validate_format(validate_qualified_name);
        let messages = validate_label_value(taint.get_str("value"), taint.capabilities());
        if !messages.is_empty() {
            taint.child("value").invalid(&messages.join(";"));
        }
        validate_taint_effect(taint.child("effect"));
        if !seen.insert((taint.get_str("key"), taint.get_str("effect"))) {
            let detail = "taints must be unique by key and effect pair";
            taint.add_error(ErrorType::Duplicate, format_as(taint, "core.Taint"), detail);
        }
    }
}

fn validate_declared_features(features: Cursor) {
    let is_segment = |text: &str| text.starts_with(|c: char| c.is_ascii_alphabetic()) && is_alphanumeric_or(text, "");
    let mut previous_name = None;
    for feature in features.items() {
        let name = feature.as_str();
        if previous_name == Some(name) {
            feature.duplicate();
        } else if previous_name > Some(name) {
            feature.invalid("list must be sorted alphabetically");
        }
        previous_name = Some(name);
        let prefix = format!("invalid feature name {}", quote(name));
        if name.len() > MAX_FEATURE_NAME_LENGTH {
            feature.invalid(&format!("{prefix}: must be no more than {MAX_FEATURE_NAME_LENGTH} characters"));
        } else if !name.starts_with(|c: char| c.is_ascii_uppercase()) || !name.split('/').all(is_segment) {
            feature.invalid(&format!(
                "{prefix}: must start with an UpperCamelCase segment, with subsequent segments separated by '/' \
                 (e.g., MyFeature or MyFeature/mySubFeature), and contain only alphanumeric characters and slashes"
            ));
        }
    }
}

fn validate_pod_cidrs(cidrs: Cursor) {
    let parse = |cidr: Cursor| Cidr::parse(cidr.as_str());
    for cidr in cidrs.items() {
        if parse(cidr).is_none() && !cidr.is_enabled(Feature::CidrValueErrors) {
            report_invalid_as(cidrs.with_path_of(cidr), "[]string", "must be valid CIDR");
        } else {
            validate_legacy_cidr(cidr);
        }
    }
    if cidrs.len() < 2 {
        return;
    }
    let invalid_cidr = cidrs.items().enumerate().find(|&(_, cidr)| parse(cidr).is_none());
    if let Some((index, cidr)) = invalid_cidr {
        let detail = "invalid PodCIDRs. failed to check with dual stack with error:invalid CIDR";
        let text = cidr.as_str();
        cidrs.add_error(ErrorType::Internal, "", &format!("{detail}[{index}]: <nil> (invalid CIDR address: {text})"));
    }
    let is_ipv4 = |index| parse(cidrs.index(index)).map(|cidr| cidr.address.is_ipv4());
    if invalid_cidr.is_some() || cidrs.len() > 2 || is_ipv4(0) == is_ipv4(1) {
        report_invalid_as(cidrs, "[]string", "may specify no more than one CIDR for each IP family");
    }
    let mut seen = HashSet::default();
    for cidr in cidrs.items() {
        if !seen.insert(cidr.as_str()) && cidr.is_enabled(Feature::DuplicatePodCidrErrors) {
            cidr.duplicate();
        }
    }
}

fn validate_pod_cidrs_update(cidrs: Cursor, old: Cursor) {
    let error_count = match old.len() {
        0 => 0,
        length if length != cidrs.len() => 1,
        _ => cidrs.items().zip(old.items()).filter(|(cidr, old)| cidr.as_str() != old.as_str()).count(),
    };
    for _ in 0..error_count {
        cidrs.forbidden("node updates may not change podCIDR except from \"\" to valid");
    }
}

fn validate_provider_id_update(provider_id: Cursor, old: &str) {
    if old.is_empty() || provider_id.as_str() == old {
        return;
    }
    if provider_id.is_enabled(Feature::ProviderIdWording) {
        let change = if provider_id.is_empty() { "cleared" } else { "modified" };
        provider_id.invalid_value(Value::Null, &format!("field cannot be {change} once set"));
    } else {
        provider_id.forbidden("node updates may not change providerID except from \"\" to valid");
    }
}

fn warn_about_node(node: Cursor) {
    let spec = node.child("spec");
    if let Some(external_id) = spec.get_nonzero("externalID") {
        external_id.warn("this field is deprecated, and is unused by Kubernetes");
    }
    spec.child("podCIDRs").items().for_each(warn_about_cidr);
}
