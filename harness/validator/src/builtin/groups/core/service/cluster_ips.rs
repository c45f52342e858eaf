//! Validates a Service's `clusterIP`, `clusterIPs`, `ipFamilies` and `ipFamilyPolicy`.

use crdmatrix_core::{Feature, Value};
use foldhash::HashSet;

use super::spec::ServiceSpec;
use crate::builtin::Cursor;
use crate::builtin::common::*;
use crate::field_error::ErrorType;

pub(super) const POLICY_TYPE: &str = "*core.IPFamilyPolicy";
pub(super) const CHANGED_MESSAGE: &str = "may not change once set";

/// `ValidateServiceClusterIPsRelatedFields`.
pub(super) fn validate_cluster_ip_fields(spec: Cursor, old: &Value) {
    let cluster_ips = spec.child("clusterIPs");
    match spec.get_str("clusterIP") {
        "" if cluster_ips.is_empty() => {}
        "" => report_invalid_as(cluster_ips, "[]string", "must be empty when `clusterIP` is not specified"),
        _ if cluster_ips.is_empty() => cluster_ips.required(""),
        primary if primary == cluster_ips.index(0).as_str() => {}
        _ => report_invalid_as(cluster_ips, "[]string", "first value must match `clusterIP`"),
    }
    let mut families = HashSet::default();
    for family in spec.child("ipFamilies").items() {
        family.validate_supported(&["IPv4", "IPv6"]);
        if !families.insert(family.as_str()) {
            family.duplicate();
        }
    }
    let policies = ["PreferDualStack", "RequireDualStack", "SingleStack"];
    if let Some(policy) = spec.get("ipFamilyPolicy").filter(|policy| !policies.contains(&policy.as_str())) {
        report_unsupported_as(policy, POLICY_TYPE, &policies);
    }
    if !spec.value().is_headless() {
        validate_addresses(cluster_ips, spec.child("ipFamilies"), old);
    }
}

fn validate_addresses(cluster_ips: Cursor, families: Cursor, old: &Value) {
    let mut is_ipv6 = Vec::new();
    for (index, ip) in cluster_ips.items().enumerate() {
        if index == 0 && ip.as_str() == "None" {
            report_invalid_as(cluster_ips, "[]string", "'None' must be the first and only value");
        } else if ip.as_str() == "None" && old.is_headless() && ip.is_enabled(Feature::StoredClusterIpsTolerated) {
            is_ipv6.push(false);
        } else {
            is_ipv6.extend(validate_legacy_ip(ip).map(|address| address.is_ipv6()));
        }
    }
    if cluster_ips.len() > 2 {
        report_invalid_as(cluster_ips, "[]string", "may only hold up to 2 values");
    }
    if is_ipv6.len() < cluster_ips.len() {
        return;
    }
    let tolerated_index = cluster_ips.items().position(|ip| ip.as_str() == "None");
    if let Some(index) = tolerated_index {
        let detail = format!("failed to check for dual stack with error:invalid IP[{index}]: None");
        cluster_ips.add_error(ErrorType::Internal, "", &detail);
    }
    if tolerated_index.is_some() || is_ipv6.len() > 1 && !(is_ipv6.contains(&true) && is_ipv6.contains(&false)) {
        report_invalid_as(cluster_ips, "[]string", "may specify no more than one IP for each IP family");
    }
    for (index, (family, is_ipv6)) in families.items().map(Cursor::as_str).zip(is_ipv6).enumerate() {
        if matches!((family, is_ipv6), ("IPv4", true) | ("IPv6", false)) {
            cluster_ips
                .index(index)
                .invalid(&format!("expected an {family} value as indicated by `ipFamilies[{index}]`"));
        }
    }
}

/// An update may add or remove the secondary address, but not change an existing one.
///
/// Allocation has already restored an omitted list, and rejected a removal without `SingleStack`.
pub(super) fn validate_cluster_ips_update(spec: Cursor, old: Cursor) {
    if spec.value().is_external_name() || old.value().is_external_name() {
        return;
    }
    let (cluster_ips, families) = (spec.child("clusterIPs"), spec.child("ipFamilies"));
    for index in list_changed_indexes(cluster_ips, old.child("clusterIPs")) {
        report_invalid_as(cluster_ips.with_path_of(cluster_ips.index(index)), "[]string", CHANGED_MESSAGE);
    }
    if cluster_ips.len() > 1 && cluster_ips.index(0).as_str() == "None" {
        validate_addresses(cluster_ips, families, old.value());
    }
    if spec.value().is_headless() || old.value().is_headless() {
        return;
    }
    let old_families = old.child("ipFamilies");
    let (reported, type_name) =
        if families.len() == old_families.len() { (families, "[]core.IPFamily") } else { (cluster_ips, "[]string") };
    for _ in list_changed_indexes(families, old_families) {
        report_invalid_as(reported.with_path_of(families.index(0)), type_name, CHANGED_MESSAGE);
    }
}

fn list_changed_indexes(list: Cursor, old: Cursor) -> Vec<usize> {
    (0..list.len().min(old.len())).filter(|&index| list.index(index).as_str() != old.index(index).as_str()).collect()
}
