//! Allocates a Service's IP families and cluster IPs.
//!
//! Only the real cluster knows its Service network, so this one is dual-stack, IPv4 first, with room for every
//! valid address.

use crdmatrix_core::Value;

use super::cluster_ips::{POLICY_TYPE, validate_cluster_ip_fields};
use super::reservations::is_address_reserved;
use super::spec::ServiceSpec;
use super::strategy::check_spec;
use crate::Rejection;
use crate::builtin::common::*;
use crate::builtin::{Cursor, ValueEdit, WriteContext};

/// These stand for the addresses that the server chooses. They are network addresses, which no Service can request.
const ALLOCATED_IPV4: &str = "10.96.0.0";
const ALLOCATED_IPV6: &str = "fd00:10:96::";

pub(super) fn allocate_cluster_ips(spec: &mut Value, context: &WriteContext) -> Result<(), Rejection> {
    let old = context.old.map_or(&Value::Null, |old| old.get_field("spec"));
    normalize_cluster_ips(spec, old);
    if spec.is_external_name() {
        return Ok(());
    }
    let is_selectorless_headless =
        spec.get_str("clusterIP") == "None" && spec.get_field("selector").entries().is_empty();
    let default_policy = match old.get_str("ipFamilyPolicy") {
        "" if is_selectorless_headless => "RequireDualStack",
        "" => "SingleStack",
        old_policy => old_policy,
    };
    spec.set_if_absent("ipFamilyPolicy", default_policy);
    check_spec(spec, context, |spec| validate_cluster_ip_fields(spec, old))?;
    if spec.get_str("ipFamilyPolicy") == "SingleStack" {
        release_secondary_family(spec, old);
    }
    check_spec(spec, context, |spec| validate_policy(spec, old))?;
    complete_ip_families(spec);
    // An update that adds a family to an allocated address gets a second one, even if it also asks for `None`.
    let adds_family = !old.is_headless() && (old.get_ip_families().len(), spec.get_ip_families().len()) == (1, 2);
    if spec.get_str("clusterIP") == "None" && !adds_family {
        return Ok(());
    }
    // An update allocates only the addresses that it adds. Validation rejects a change of the others.
    let retained_count = old.get_cluster_ips().len();
    check_spec(spec, context, |spec| validate_addresses_unused(spec, retained_count, context))?;
    assign_missing_addresses(spec);
    Ok(())
}

fn set_list(spec: &mut Value, name: &str, items: &[Value]) {
    spec.set_field(name, Value::List(items.into()));
}

/// `patchAllocatedValues` and `normalizeClusterIPs`: restores omitted addresses, and derives `clusterIPs`.
fn normalize_cluster_ips(spec: &mut Value, old: &Value) {
    let old_ips = old.get_cluster_ips();
    if !old_ips.is_empty() && !spec.is_external_name() {
        spec.set_if_zero("clusterIP", old.get_str("clusterIP"));
    }
    let is_primary_unchanged = spec.get_str("clusterIP") == old.get_str("clusterIP");
    if !old_ips.is_empty() && spec.get_cluster_ips().is_empty() && (is_primary_unchanged || !spec.is_external_name()) {
        set_list(spec, "clusterIPs", old_ips);
    }
    if !is_primary_unchanged && spec.get_cluster_ips() == old_ips {
        match spec.get_str("clusterIP") {
            "" => drop(spec.remove_field("clusterIPs")),
            primary => set_list(spec, "clusterIPs", &[primary.into()]),
        }
    }
}

fn release_secondary_family(spec: &mut Value, old: &Value) {
    for name in ["clusterIPs", "ipFamilies"] {
        let old_items = old.get_field(name).items();
        if old_items.len() > 1 && spec.get_field(name).items() == old_items {
            set_list(spec, name, &old_items[..1]);
        }
    }
}

fn validate_policy(spec: Cursor, old: &Value) {
    let policy = spec.child("ipFamilyPolicy");
    for (name, singular, plural) in
        [("clusterIPs", "cluster IP", "cluster IPs"), ("ipFamilies", "IP family", "IP families")]
    {
        let count = spec.child(name).len();
        let detail = if policy.as_str() == "SingleStack" && count == 2 {
            format!("must be 'RequireDualStack' or 'PreferDualStack' when multiple {plural} are specified")
        } else if policy.as_str() != "SingleStack" && (1..old.get_field(name).items().len()).contains(&count) {
            format!("must be 'SingleStack' to release the secondary {singular}")
        } else {
            continue;
        };
        report_invalid_as(policy, POLICY_TYPE, &detail);
    }
}

fn complete_ip_families(spec: &mut Value) {
    let mut families = spec.get_ip_families().to_vec();
    let addresses = spec.get_cluster_ips().iter().skip(families.len()).filter_map(|ip| parse_ip(ip.as_str()?));
    families.extend(addresses.map(|address| if address.is_ipv4() { "IPv4".into() } else { "IPv6".into() }));
    if families.is_empty() {
        families.push("IPv4".into());
    }
    if families.len() == 1 && spec.get_str("ipFamilyPolicy") != "SingleStack" {
        families.push(if families[0].as_str() == Some("IPv4") { "IPv6".into() } else { "IPv4".into() });
    }
    set_list(spec, "ipFamilies", &families);
}

fn validate_addresses_unused(spec: Cursor, retained_count: usize, context: &WriteContext) {
    let cluster_ips = spec.child("clusterIPs");
    let is_allocated = |ip: &&str| {
        ![ALLOCATED_IPV4, ALLOCATED_IPV6].contains(ip)
            && parse_ip(ip).is_some_and(|address| is_address_reserved(context.store, address))
    };
    if let Some(ip) = cluster_ips.items().skip(retained_count).map(Cursor::as_str).find(is_allocated) {
        let detail = format!("failed to allocate IP {ip}: provided IP is already allocated");
        report_invalid_as(cluster_ips, "[]string", &detail);
    }
}

fn assign_missing_addresses(spec: &mut Value) {
    let mut addresses = spec.get_cluster_ips().to_vec();
    for family in spec.get_ip_families().iter().skip(addresses.len()) {
        addresses.push(if family.as_str() == Some("IPv6") { ALLOCATED_IPV6 } else { ALLOCATED_IPV4 }.into());
    }
    spec.set_field("clusterIP", addresses.first().cloned().unwrap_or(Value::Null));
    set_list(spec, "clusterIPs", &addresses);
}
