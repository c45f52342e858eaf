//! Resource names, requests, limits and claims.

use std::collections::BTreeSet;

use crdmatrix_core::go::json;
use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{CapabilityTracker, Value};
use foldhash::{HashMap, HashSet};

use super::annotations::MIRROR_POD_KEY;
use super::context::PodContext;
use crate::builtin::Cursor;
use crate::builtin::common::{
    report_invalid_as, validate_dns1123_label, validate_dns1123_subdomain, validate_nonnegative_quantity,
    validate_qualified_name,
};
use crate::field_error::{BadValue, ErrorType};

const HUGE_PAGES_PREFIX: &str = "hugepages-";
const CONTAINER_RESOURCES: &[&str] = &["cpu", "memory", "ephemeral-storage"];
const OBJECT_COUNT_RESOURCES: &[&str] = &[
    "configmaps",
    "persistentvolumeclaims",
    "pods",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
    "services.loadbalancers",
    "services.nodeports",
];

pub(crate) fn is_huge_page_resource_name(name: &str) -> bool {
    name.starts_with(HUGE_PAGES_PREFIX)
}

fn is_native_resource_name(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

pub(crate) fn is_extended_resource_name(name: &str, capabilities: &CapabilityTracker) -> bool {
    !is_native_resource_name(name)
        && !name.starts_with("requests.")
        && validate_qualified_name(&format!("requests.{name}"), capabilities).is_empty()
}

pub(crate) fn is_standard_resource_name(name: &str) -> bool {
    let requested = name.strip_prefix("requests.").unwrap_or(name);
    OBJECT_COUNT_RESOURCES.contains(&name)
        || CONTAINER_RESOURCES.contains(&name.strip_prefix("limits.").unwrap_or(requested))
        || requested == "storage"
        || is_huge_page_resource_name(requested)
}

pub(crate) fn is_overcommit_allowed(name: &str) -> bool {
    is_native_resource_name(name) && !is_huge_page_resource_name(name)
}

/// Returns true if `quantity`, rounded up to thousandths, is not an integer.
pub(crate) fn is_fractional(quantity: &Quantity) -> bool {
    quantity.round_up(0) != quantity.round_up(-3)
}

/// Returns `name` as an error prints a `ResourceName`, whose `String` method older releases call.
pub(crate) fn format_resource_name(name: &str) -> BadValue {
    BadValue::Typed { go_syntax: name.into(), json: json::marshal(&name.into()) }
}

/// Reports a NotSupported error at `entry` unless the resource `name` is in `supported`.
pub(super) fn validate_supported_resource(name: &str, entry: Cursor, supported: &[&str]) {
    if !supported.contains(&name) {
        entry.report(|path, errors| errors.not_supported(path, format_resource_name(name), supported));
    }
}

/// `validateResourceName`, reported at `entry`. Returns true if `name` is valid.
pub(crate) fn validate_resource_name(name: &str, entry: Cursor) -> bool {
    let mut messages = validate_qualified_name(name, entry.capabilities());
    if messages.is_empty() && !name.contains('/') && !is_standard_resource_name(name) {
        messages.push("must be a standard resource type or fully qualified".into());
    }
    messages.iter().for_each(|message| entry.invalid_value(format_resource_name(name), message));
    messages.is_empty()
}

/// `validateContainerResourceName`, reported at `entry`.
pub(crate) fn validate_container_resource_name(name: &str, entry: Cursor) {
    validate_resource_name(name, entry);
    if !name.contains('/') && !CONTAINER_RESOURCES.contains(&name) && !is_huge_page_resource_name(name) {
        entry.invalid_value(format_resource_name(name), "must be a standard resource for containers");
    } else if !is_native_resource_name(name) && !is_extended_resource_name(name, entry.capabilities()) {
        entry.invalid_value(format_resource_name(name), "doesn't follow extended resource name standard");
    }
}

/// `ValidateResourceQuantityValue`.
pub(crate) fn validate_resource_quantity(name: &str, quantity: Cursor) {
    validate_nonnegative_quantity(quantity);
    let is_integer_resource =
        OBJECT_COUNT_RESOURCES.contains(&name) || is_extended_resource_name(name, quantity.capabilities());
    if is_integer_resource && is_fractional(&quantity.to_quantity()) {
        report_invalid_as(quantity, "resource.Quantity", "must be an integer");
    }
}

/// `ValidateContainerResourceRequirements`, without the claims.
pub(super) fn validate_container_resources(resources: Cursor) {
    validate_requirements(resources, resources.child("limits"), validate_container_resource_name);
}

/// `validateOverhead`, which treats the resource list as a container's limits.
pub(crate) fn validate_overhead(overhead: Cursor) {
    let limits = overhead.with_path_of(overhead.child("limits"));
    validate_requirements(overhead.with_value(&Value::Null), limits, validate_container_resource_name);
}

/// `validateResourceRequirements`, without the claims.
pub(super) fn validate_requirements(resources: Cursor, limits: Cursor, validate_name: fn(&str, Cursor)) {
    let requests = resources.child("requests");
    let (mut has_huge_pages, mut has_cpu_or_memory) = (false, false);
    for (name, quantity) in limits.entries().chain(requests.entries()) {
        validate_name(name, quantity);
        validate_resource_quantity(name, quantity);
        has_cpu_or_memory |= matches!(name, "cpu" | "memory");
        if let Some(page_size) = name.strip_prefix(HUGE_PAGES_PREFIX) {
            has_huge_pages = true;
            if !is_multiple_of_page_size(&quantity.to_quantity(), page_size) {
                let text = quantity.as_str();
                quantity.invalid_value(text, &format!("{text} is not positive integer multiple of {name}"));
            }
        }
    }
    for (name, request) in requests.entries() {
        validate_request(name, request.with_path_of(requests), limits);
    }
    if has_huge_pages && !has_cpu_or_memory {
        resources.forbidden("HugePages require cpu or memory");
    }
}

fn validate_request(name: &str, request: Cursor, limits: Cursor) {
    let limit = limits.key(name);
    if !limit.is_present() {
        if !is_overcommit_allowed(name) {
            limits.required("Limit must be set for non overcommitable resources");
        }
        return;
    }
    let ordering = request.to_quantity().cmp(&limit.to_quantity());
    let relation = if ordering.is_ne() && !is_overcommit_allowed(name) {
        "equal to"
    } else if ordering.is_gt() {
        "less than or equal to"
    } else {
        return;
    };
    request.invalid_value(request.as_str(), &format!("must be {relation} {name} limit of {}", limit.as_str()));
}

/// `IsHugePageResourceValueDivisible`.
fn is_multiple_of_page_size(quantity: &Quantity, page_size: &str) -> bool {
    let Ok(page_size) = Quantity::parse(page_size) else { return false };
    let to_bytes = |quantity: &Quantity| quantity.round_up(0).as_approximate_float().round() as i64;
    page_size.sign() > 0
        && !is_fractional(&page_size)
        && to_bytes(quantity).checked_rem(to_bytes(&page_size)) == Some(0)
}

/// `gatherPodResourceClaimNames`.
pub(super) fn list_claim_names<'a>(spec: Cursor<'a>) -> BTreeSet<&'a str> {
    spec.child("resourceClaims").items().map(|claim| claim.get_str("name")).filter(|name| !name.is_empty()).collect()
}

/// `validatePodResourceClaims`.
pub(super) fn validate_pod_claims(context: PodContext) {
    let is_mirror_pod = context.pod_metadata.is_some_and(|metadata| metadata.child("annotations").has(MIRROR_POD_KEY));
    let mut names = HashSet::default();
    for claim in context.spec.child("resourceClaims").items() {
        if is_mirror_pod {
            claim.with_path("").forbidden("static pods do not support resource claims");
            continue;
        }
        let name = claim.child("name");
        if name.require("") {
            if names.insert(name.as_str()) { name.validate_format(validate_dns1123_label) } else { name.duplicate() }
        }
        let sources = ["resourceClaimName", "resourceClaimTemplateName"].map(|field| claim.get(field));
        match sources {
            [Some(_), Some(_)] => {
                claim.invalid("at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified");
            }
            [None, None] => claim.invalid("must specify one of: `resourceClaimName`, `resourceClaimTemplateName`"),
            _ => {}
        }
        sources.into_iter().flatten().for_each(|source| source.validate_format(validate_dns1123_subdomain));
    }
}

/// `validateResourceClaimNames`.
pub(super) fn validate_claim_references(claims: Cursor, pod_claim_names: &BTreeSet<&str>) {
    // An empty request refers to the whole claim.
    let mut requests_by_name = HashMap::<&str, HashSet<&str>>::default();
    for claim in claims.items() {
        let (name, request) = (claim.get_str("name"), claim.child("request"));
        if name.is_empty() {
            claim.required("");
            continue;
        }
        let requests = requests_by_name.entry(name).or_default();
        if requests.contains("") {
            claim.duplicate_value(name);
        } else if request.is_empty() {
            requests.iter().for_each(|_| claim.duplicate_value(name));
            requests.insert("");
        } else {
            request.validate_format(validate_dns1123_label);
            if !requests.insert(request.as_str()) {
                claim.duplicate_value(format!("{name}/{}", request.as_str()));
            }
        }
        if !pod_claim_names.contains(name) {
            let known_names = Vec::from_iter(pod_claim_names.iter().copied()).join(", ");
            let suffix = if known_names.is_empty() { " which is empty".into() } else { format!(": {known_names}") };
            let detail = format!("must be one of the names in pod.spec.resourceClaims{suffix}");
            claim.add_error(ErrorType::NotFound, name, &detail);
        }
    }
}
