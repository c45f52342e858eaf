//! The resources of a pod as a whole: `spec.resources`, the containers' totals, and the QoS class.

use std::collections::BTreeMap;

use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::resources::{
    is_huge_page_resource_name, list_claim_names, validate_claim_references, validate_requirements,
    validate_resource_name, validate_supported_resource,
};
use super::traversal::{get_os_name, is_sidecar, list_container_values};
use crate::builtin::common::to_quantity;
use crate::builtin::{Cursor, ValueEdit};

type ResourceTotals<'a> = BTreeMap<&'a str, Quantity>;

fn is_pod_level_resource(name: &str) -> bool {
    matches!(name, "cpu" | "memory") || is_huge_page_resource_name(name)
}

/// Returns the `requests` or `limits` of a container or pod spec.
fn get_resource_list<'a>(owner: &'a Value, list: &str) -> &'a Value {
    owner.get_field("resources").get_field(list)
}

fn add_resources<'a>(totals: &mut ResourceTotals<'a>, resources: &'a Value) {
    for (name, value) in resources.entries() {
        let quantity = to_quantity(value);
        totals.entry(name).and_modify(|total| *total = total.add(&quantity)).or_insert(quantity);
    }
}

/// `AggregateContainerRequests` or `AggregateContainerLimits`: the peak of each resource over the pod's lifetime.
fn aggregate_containers<'a>(spec: &'a Value, list: &str) -> ResourceTotals<'a> {
    let (mut totals, mut sidecar_totals) = (ResourceTotals::new(), ResourceTotals::new());
    let mut init_peaks = Vec::new();
    for container in spec.get_field("containers").items() {
        add_resources(&mut totals, get_resource_list(container, list));
    }
    for container in spec.get_field("initContainers").items() {
        let resources = get_resource_list(container, list);
        if is_sidecar(container) {
            add_resources(&mut totals, resources);
            add_resources(&mut sidecar_totals, resources);
            continue;
        }
        for (name, value) in resources.entries() {
            let quantity = to_quantity(value);
            init_peaks
                .push((name, sidecar_totals.get(name.as_str()).map_or(quantity.clone(), |sum| quantity.add(sum))));
        }
    }
    for (name, peak) in init_peaks {
        if totals.get(name.as_str()).is_none_or(|total| peak > *total) {
            totals.insert(name, peak);
        }
    }
    totals
}

/// Derives missing pod-level limits and requests from the containers'.
pub(super) fn set_pod_resource_defaults(spec: &mut Value, capabilities: &CapabilityTracker) {
    let mut resources = spec.get_field("resources").clone();
    let has_entries = |resources: &Value, list| !resources.get_field(list).entries().is_empty();
    if !has_entries(&resources, "limits") && !has_entries(&resources, "requests") {
        return;
    }
    let set_default = |resources: &mut Value, list, name: &str, quantity: &Quantity| {
        resources.edit_or_insert(list, |list| list.set_if_absent(name, quantity.to_string()));
    };
    let container_limits = aggregate_containers(spec, "limits");
    for (name, total) in &container_limits {
        if is_huge_page_resource_name(name) && resources.get_field("requests").get(name).is_none() {
            set_default(&mut resources, "limits", name, total);
        }
    }
    let defaults_limits = capabilities.is_enabled(Feature::PodLevelResourcesFixDefaulting);
    if defaults_limits || has_entries(&resources, "limits") {
        for (name, total) in aggregate_containers(spec, "requests") {
            if matches!(name, "cpu" | "memory") {
                set_default(&mut resources, "requests", name, &total);
            }
        }
        for (name, limit) in resources.get_field("limits").clone().entries() {
            if is_pod_level_resource(name) {
                set_default(&mut resources, "requests", name, &to_quantity(limit));
            }
        }
    }
    for (name, request) in resources.get_field("requests").clone().entries() {
        if defaults_limits
            && is_pod_level_resource(name)
            && list_container_values(spec).all(|container| get_resource_list(container, "limits").get(name).is_some())
            && let Some(total) = container_limits.get(name.as_str())
        {
            set_default(&mut resources, "limits", name, (&to_quantity(request)).max(total));
        }
    }
    spec.set_field("resources", resources);
}

/// `validatePodResources`.
pub(super) fn validate_pod_resources(spec: Cursor) {
    let Some(resources) = spec.get("resources") else { return };
    if get_os_name(spec.value()) == "windows" {
        return resources.forbidden("may not be set for a windows pod");
    }
    if let Some(claims) = resources.get("claims") {
        claims.forbidden("claims may not be set for Resources at pod-level");
        validate_claim_references(claims, &list_claim_names(spec));
    }
    validate_requirements(resources, resources.child("limits"), validate_pod_resource_name);
    validate_container_totals(spec, "requests", |_| true);
    validate_container_totals(spec, "limits", is_huge_page_resource_name);
    validate_container_limits(spec);
}

fn validate_pod_resource_name(name: &str, entry: Cursor) {
    if validate_resource_name(name, entry) && !is_pod_level_resource(name) {
        validate_supported_resource(name, entry, &["cpu", "hugepages-", "memory"]);
    }
}

fn validate_container_totals(spec: Cursor, list: &'static str, is_bounded: fn(&str) -> bool) {
    let totals = aggregate_containers(spec.value(), list);
    for (name, quantity) in spec.child("resources").child(list).entries() {
        if let Some(total) = totals.get(name).filter(|total| is_bounded(name) && **total > quantity.to_quantity()) {
            let detail = format!("must be greater than or equal to aggregate container {list} of {total}");
            quantity.invalid_value(quantity.as_str(), &detail);
        }
    }
}

fn validate_container_limits(spec: Cursor) {
    let resources = spec.child("resources");
    for (index, container) in spec.child("containers").items().enumerate() {
        for (name, limit) in container.child("resources").child("limits").entries() {
            let pod_limit = resources.child("limits").key(name);
            if pod_limit.is_present() && limit.to_quantity() > pod_limit.to_quantity() {
                let detail = format!("must be less than or equal to pod limits of {}", pod_limit.as_str());
                resources
                    .child("containers")
                    .index(index)
                    .key(name)
                    .child("limits")
                    .invalid_value(limit.as_str(), &detail);
            }
        }
    }
}

/// `ComputePodQOS`, for a spec in which no request exceeds its limit.
pub(super) fn compute_qos_class(spec: &Value) -> &'static str {
    let owners: Vec<_> = match spec.get("resources") {
        Some(_) => vec![spec],
        None => ["containers", "initContainers"].iter().flat_map(|list| spec.get_field(list).items()).collect(),
    };
    let (mut is_best_effort, mut is_guaranteed) = (true, true);
    for owner in owners {
        for name in ["cpu", "memory"] {
            let [request, limit] =
                ["requests", "limits"].map(|list| to_quantity(get_resource_list(owner, list).get_field(name)));
            is_best_effort &= request.sign() <= 0 && limit.sign() <= 0;
            is_guaranteed &= limit.sign() > 0 && request == limit;
        }
    }
    match (is_best_effort, is_guaranteed) {
        (true, _) => "BestEffort",
        (false, true) => "Guaranteed",
        (false, false) => "Burstable",
    }
}
