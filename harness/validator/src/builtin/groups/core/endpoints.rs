//! Endpoints, and the rules for addresses and protocols that it shares with Service and EndpointSlice.

use std::net::IpAddr;

use crdmatrix_core::{CapabilityTracker, Value};

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(crate) const PROTOCOLS: &[&str] = &["SCTP", "TCP", "UDP"];

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults,
    warn_on_create: warn_about_addresses,
    warn_on_update: |endpoints, _| warn_about_addresses(endpoints),
    ..KindStrategy::new("", "Endpoints", validate_endpoints, validate_update)
};

fn set_defaults(endpoints: &mut Value, _: &CapabilityTracker) {
    for subset in endpoints.get_items_mut("subsets") {
        subset.get_items_mut("ports").iter_mut().for_each(|port| port.set_if_zero("protocol", "TCP"));
    }
}

fn list_addresses(subset: Cursor) -> impl Iterator<Item = Cursor> {
    subset.child("addresses").items().chain(subset.child("notReadyAddresses").items())
}

fn validate_endpoints(endpoints: Cursor) {
    validate_object_meta(endpoints, &validate_subdomain_name);
    for subset in endpoints.child("subsets").items() {
        if list_addresses(subset).next().is_none() {
            subset.required("must specify `addresses` or `notReadyAddresses`");
        }
        list_addresses(subset).for_each(validate_address);
        let ports = subset.child("ports");
        ports.items().for_each(|port| validate_port(port, ports.len() > 1));
    }
}

fn validate_update(endpoints: Cursor, _: Cursor) {
    validate_object_meta_update(endpoints);
    validate_endpoints(endpoints);
}

fn validate_address(address: Cursor) {
    validate_legacy_ip(address.child("ip"));
    if let Some(hostname) = address.get_nonzero("hostname") {
        hostname.validate_format(validate_dns1123_label);
    }
    if let Some(node_name) = address.get("nodeName") {
        node_name.validate_format(validate_dns1123_subdomain);
    }
    validate_endpoint_ip(address.child("ip"));
}

/// `ValidateEndpointIP`: rejects the addresses that mean something else on each host.
pub(crate) fn validate_endpoint_ip(ip: Cursor) {
    let Some(address) = parse_ip(ip.as_str()) else { return ip.invalid("must be a valid IP address") };
    let (is_link_local, is_link_local_multicast) = match address {
        IpAddr::V4(address) => (address.is_link_local(), matches!(address.octets(), [224, 0, 0, _])),
        IpAddr::V6(address) => (address.is_unicast_link_local(), address.segments()[0] & 0xff0f == 0xff02),
    };
    if address.is_unspecified() {
        ip.invalid(&format!("may not be unspecified ({})", ip.as_str()));
    } else if address.is_loopback() {
        ip.invalid("may not be in the loopback range (127.0.0.0/8, ::1/128)");
    } else if is_link_local {
        ip.invalid("may not be in the link-local range (169.254.0.0/16, fe80::/10)");
    } else if is_link_local_multicast {
        ip.invalid("may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)");
    }
}

/// Validates the fields that an EndpointPort and a ServicePort have in common.
pub(super) fn validate_port(port: Cursor, requires_name: bool) {
    match port.get_nonzero("name") {
        Some(name) => name.validate_format(validate_dns1123_label),
        None if requires_name => port.child("name").required(""),
        None => {}
    }
    validate_port_number(port.child("port"));
    port.child("protocol").validate_enum(PROTOCOLS);
    if let Some(app_protocol) = port.get("appProtocol") {
        app_protocol.validate_format(validate_qualified_name);
    }
}

fn warn_about_addresses(endpoints: Cursor) {
    let labels = endpoints.child("metadata").child("labels");
    if labels.get_str("endpoints.kubernetes.io/managed-by") != "endpoint-controller" {
        let addresses = endpoints.child("subsets").items().flat_map(list_addresses);
        addresses.for_each(|address| warn_about_ip(address.child("ip")));
    }
}
