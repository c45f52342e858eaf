//! The `discovery.k8s.io` API group.

use crdmatrix_core::{CapabilityTracker, Feature, Value};
use foldhash::HashSet;

use super::core::endpoints::{PROTOCOLS, validate_endpoint_ip};
use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const MAX_ENDPOINTS: usize = 1_000;
const MAX_ADDRESSES: usize = 100;
const MAX_PORTS: usize = 20_000;
const MAX_HINTS: usize = 8;

pub(super) const STRATEGIES: &[KindStrategy] = &[KindStrategy {
    has_generation: true,
    set_defaults,
    prepare_for_create: drop_unsupported_fields,
    prepare_for_update: |slice, _, capabilities| drop_unsupported_fields(slice, capabilities),
    warn_on_create,
    warn_on_update: |slice, _| warn_about_addresses(slice),
    ..KindStrategy::new("discovery.k8s.io", "EndpointSlice", validate_new_slice, validate_update)
}];

fn set_defaults(slice: &mut Value, _: &CapabilityTracker) {
    for port in slice.get_items_mut("ports") {
        port.set_if_absent("name", "");
        port.set_if_absent("protocol", "TCP");
    }
}

fn drop_unsupported_fields(slice: &mut Value, capabilities: &CapabilityTracker) {
    for endpoint in slice.get_items_mut("endpoints") {
        endpoint.remove_field("deprecatedTopology");
        if let Some(hints) = endpoint.get_field_mut("hints") {
            drop_unless_enabled(hints, "forNodes", Feature::PreferSameTrafficDistribution, capabilities);
        }
    }
}

fn validate_new_slice(slice: Cursor) {
    validate_metadata_and_ports(slice);
    validate_endpoints(slice);
}

fn validate_update(slice: Cursor, old: Cursor) {
    validate_metadata_and_ports(slice);
    let are_endpoints_unchanged = is_semantically_equal(slice.child("endpoints"), old.child("endpoints"));
    if !(are_endpoints_unchanged && slice.is_enabled(Feature::EndpointSliceIpValidation)) {
        validate_endpoints(slice);
    }
    validate_declared_immutable(slice.child("addressType"), old.child("addressType"), "discovery.AddressType");
}

fn validate_metadata_and_ports(slice: Cursor) {
    validate_object_meta(slice, &validate_subdomain_name);
    slice.child("addressType").validate_enum(&["FQDN", "IPv4", "IPv6"]);
    let ports = slice.child("ports");
    if ports.len() > MAX_PORTS {
        return ports.too_many(MAX_PORTS);
    }
    let mut names = HashSet::default();
    for port in ports.items() {
        if let Some(name) = port.get_nonzero("name") {
            name.validate_format(validate_dns1123_label);
        }
        if !names.insert(port.get_str("name")) {
            port.child("name").duplicate_value(format_as(port.child("name"), "*string"));
        }
        port.child("protocol").validate_supported(PROTOCOLS);
        if let Some(app_protocol) = port.get("appProtocol") {
            app_protocol.validate_format(validate_qualified_name);
        }
    }
}

fn validate_endpoints(slice: Cursor) {
    let endpoints = slice.child("endpoints");
    if endpoints.len() > MAX_ENDPOINTS {
        return endpoints.too_many(MAX_ENDPOINTS);
    }
    for endpoint in endpoints.items() {
        let addresses = endpoint.child("addresses");
        require_declared(addresses, "must contain at least 1 address");
        if addresses.len() > MAX_ADDRESSES {
            addresses.too_many(MAX_ADDRESSES);
        }
        match slice.get_str("addressType") {
            "FQDN" => addresses.items().for_each(validate_fully_qualified_domain_name),
            family @ ("IPv4" | "IPv6") => addresses.items().for_each(|ip| validate_address(ip, family, addresses)),
            _ => {}
        }
        if let Some(node_name) = endpoint.get("nodeName") {
            node_name.validate_format(validate_dns1123_subdomain);
        }
        if let Some(hostname) = endpoint.get("hostname") {
            hostname.validate_format(validate_dns1123_label);
        }
        validate_hints(endpoint.child("hints"));
    }
}

fn validate_address(ip: Cursor, family: &str, addresses: Cursor) {
    let has_family = parse_ip(ip.as_str()).is_some_and(|address| address.is_ipv4() == (family == "IPv4"));
    if ip.is_enabled(Feature::EndpointSliceIpValidation) {
        let initial_count = ip.count_errors();
        if family == "IPv4" {
            validate_legacy_ip(ip);
        } else {
            validate_canonical_ip(ip);
        }
        if ip.count_errors() > initial_count {
            return;
        } else if !has_family {
            ip.with_path_of(addresses).invalid(&format!("must be an {family} address"));
        }
    } else if !has_family {
        ip.invalid(&format!("must be a valid {family} address"));
    }
    validate_endpoint_ip(ip);
}

/// `IsFullyQualifiedDomainName`.
fn validate_fully_qualified_domain_name(address: Cursor) {
    if !address.require("") {
        return;
    }
    let name = address.as_str().strip_suffix('.').unwrap_or(address.as_str());
    let check_label = |label| (label, validate_dns1123_label(label, address.capabilities()));
    let subdomain_messages = validate_dns1123_subdomain(name, address.capabilities());
    if !subdomain_messages.is_empty() {
        address.invalid_value(name, &subdomain_messages.join(","));
    } else if !name.contains('.') {
        address.invalid_value(name, "should be a domain with at least two segments separated by dots");
    } else if let Some((label, messages)) = name.split('.').map(check_label).find(|(_, messages)| !messages.is_empty())
    {
        address.invalid_value(label, &messages.join(","));
    }
}

fn validate_hints(hints: Cursor) {
    for (list_name, validate_name) in [
        ("forZones", validate_label_value as fn(&str, &CapabilityTracker) -> _),
        ("forNodes", validate_dns1123_subdomain),
    ] {
        let list = hints.child(list_name);
        if list.len() > MAX_HINTS {
            return list.too_many(MAX_HINTS);
        }
        let mut names = HashSet::default();
        for name in list.items().map(|hint| hint.child("name")) {
            if !names.insert(name.as_str()) {
                name.duplicate();
            }
            name.validate_format(validate_name);
        }
    }
}

fn warn_on_create(slice: Cursor) {
    if slice.get_str("addressType") == "FQDN" {
        slice.warn_verbatim("spec.addressType: FQDN endpoints are deprecated");
    }
    warn_about_addresses(slice);
}

fn warn_about_addresses(slice: Cursor) {
    let manager = slice.child("metadata").child("labels").get_str("endpointslice.kubernetes.io/managed-by");
    if !matches!(manager, "endpointslice-controller.k8s.io" | "endpointslicemirroring-controller.k8s.io") {
        slice
            .child("endpoints")
            .items()
            .flat_map(|endpoint| endpoint.child("addresses").items())
            .for_each(warn_about_ip);
    }
}
