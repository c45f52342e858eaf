//! NetworkPolicy.

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const POLICY_TYPES: [&str; 2] = ["Ingress", "Egress"];
/// The name of each list of rules, and of a rule's list of peers.
const DIRECTIONS: [(&str, &str); 2] = [("ingress", "from"), ("egress", "to")];

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults,
    warn_on_create: warn_about_cidrs,
    warn_on_update: |policy, _| warn_about_cidrs(policy),
    ..KindStrategy::new(super::GROUP, "NetworkPolicy", validate_policy, validate_update)
};

fn set_defaults(policy: &mut Value, _: &CapabilityTracker) {
    policy.edit_or_insert("spec", |spec| {
        let type_count = if spec.get_field("egress").items().is_empty() { 1 } else { 2 };
        spec.set_if_zero(
            "policyTypes",
            Value::List(POLICY_TYPES[..type_count].iter().map(|&name| name.into()).collect()),
        );
        for (direction, _) in DIRECTIONS {
            let ports = spec.get_items_mut(direction).iter_mut().flat_map(|rule| rule.get_items_mut("ports"));
            ports.for_each(|port| port.set_if_absent("protocol", "TCP"));
        }
    });
}

fn validate_policy(policy: Cursor) {
    validate_object_meta(policy, &validate_subdomain_name);
    validate_spec(policy.child("spec"));
}

fn validate_update(policy: Cursor, _: Cursor) {
    if !policy.is_enabled(Feature::NetworkPolicyValidatedOnce) {
        validate_policy(policy);
    }
    validate_object_meta_update(policy);
    validate_spec(policy.child("spec"));
}

fn validate_spec(spec: Cursor) {
    validate_label_selector(spec.child("podSelector"));
    for (direction, peers) in DIRECTIONS {
        for rule in spec.child(direction).items() {
            rule.child("ports").items().for_each(validate_port);
            rule.child(peers).items().for_each(validate_peer);
        }
    }
    let types = spec.child("policyTypes");
    if types.len() > POLICY_TYPES.len() {
        report_invalid_as(types, "[]networking.PolicyType", "may not specify more than two policyTypes");
    } else {
        types.items().for_each(|policy_type| policy_type.validate_supported(&POLICY_TYPES));
    }
}

fn validate_port(policy_port: Cursor) {
    policy_port.child("protocol").validate_supported(&["TCP", "UDP", "SCTP"]);
    let port = policy_port.child("port");
    if port.is_present() {
        validate_port_number_or_name(port);
    }
    let Some(end_port) = policy_port.get("endPort") else { return };
    match *port.value() {
        Value::Null => end_port.invalid("may not be specified when `port` is not specified"),
        Value::Int(number) => {
            if end_port.as_int() < number {
                let reported = if port.is_enabled(Feature::EndPortValue) { end_port.as_int() } else { number };
                end_port.invalid_value(reported, "must be greater than or equal to `port`");
            }
            validate_port_number(end_port);
        }
        _ => end_port.invalid("may not be specified when `port` is non-numeric"),
    }
}

fn validate_peer(peer: Cursor) {
    validate_label_selector(peer.child("podSelector"));
    validate_label_selector(peer.child("namespaceSelector"));
    let has_selector = peer.has("podSelector") || peer.has("namespaceSelector");
    if let Some(block) = peer.get("ipBlock") {
        validate_ip_block(block);
        if has_selector {
            peer.forbidden("may not specify both ipBlock and another peer");
        }
    } else if !has_selector {
        peer.required("must specify a peer");
    }
}

fn validate_ip_block(block: Cursor) {
    if !block.child("cidr").require("") {
        return;
    }
    let Some(network) = validate_block_cidr(block.child("cidr")) else { return };
    for except in block.child("except").items() {
        match validate_block_cidr(except) {
            Some(subnet) if !network.contains(subnet.to_network()) || network.mask_size >= subnet.mask_size => {
                except.invalid("must be a strict subset of `cidr`");
            }
            None if !except.is_enabled(Feature::CidrValueErrors) => return,
            _ => {}
        }
    }
}

/// Returns the CIDR if it parses, even if strict validation rejects it.
fn validate_block_cidr(cidr: Cursor) -> Option<Cidr> {
    let parsed = Cidr::parse(cidr.as_str());
    if parsed.is_none() && !cidr.is_enabled(Feature::CidrValueErrors) {
        cidr.invalid("not a valid CIDR");
    } else {
        validate_legacy_cidr(cidr);
    }
    parsed
}

fn warn_about_cidrs(policy: Cursor) {
    for (direction, peers) in DIRECTIONS {
        let peers = policy.child("spec").child(direction).items().flat_map(|rule| rule.child(peers).items());
        for block in peers.filter_map(|peer| peer.get("ipBlock")) {
            warn_about_cidr(block.child("cidr"));
            block.child("except").items().for_each(warn_about_cidr);
        }
    }
}
