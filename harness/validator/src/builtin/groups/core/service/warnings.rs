//! The warnings for a Service.

use crdmatrix_core::Feature;
use crdmatrix_core::go::netip::{Addr, Prefix};
use crdmatrix_core::go::strconv::quote;

use super::spec::ServiceSpec;
use super::validation::{TOPOLOGY_HINTS_ANNOTATION, TOPOLOGY_MODE_ANNOTATION};
use crate::builtin::Cursor;
use crate::builtin::common::*;

pub(super) fn warn_about_service(service: Cursor) {
    if get_annotation(service, TOPOLOGY_HINTS_ANNOTATION).is_present() {
        service.warn_verbatim(format!(
            "annotation {TOPOLOGY_HINTS_ANNOTATION} is deprecated, please use {TOPOLOGY_MODE_ANNOTATION} instead"
        ));
    }
    let spec = service.child("spec");
    let external_ips = spec.child("externalIPs");
    if spec.value().is_headless() {
        warn_about_headless_service(spec);
    } else {
        spec.child("clusterIPs").items().for_each(warn_about_address);
    }
    external_ips.items().for_each(warn_about_address);
    let uses_external_ips = !external_ips.is_empty() && !spec.value().is_headless() && !spec.value().is_external_name();
    if uses_external_ips && spec.is_enabled(Feature::ExternalIpsWarning) {
        spec.warn_verbatim("spec.externalIPs is deprecated and may no longer be implemented in some clusters");
    }
    spec.get_nonzero("loadBalancerIP").into_iter().for_each(warn_about_address);
    spec.child("loadBalancerSourceRanges").items().for_each(warn_about_source_range);
    if spec.value().is_external_name() && !external_ips.is_empty() {
        spec.warn_verbatim(r#"spec.externalIPs is ignored when spec.type is "ExternalName""#);
    }
    if !spec.value().is_external_name() && !spec.get_str("externalName").is_empty() {
        spec.warn_verbatim(r#"spec.externalName is ignored when spec.type is not "ExternalName""#);
    }
    if spec.get_str("trafficDistribution") == "PreferClose" && spec.is_enabled(Feature::PreferCloseWarning) {
        spec.child("trafficDistribution").warn(r#""PreferClose" is deprecated; use "PreferSameZone""#);
    }
}

fn warn_about_headless_service(spec: Cursor) {
    let affinity = (spec.get_str("sessionAffinity") != "None").then(|| spec.child("SessionAffinity"));
    for field in [spec.get_nonzero("loadBalancerIP"), spec.get_nonzero("externalIPs"), affinity].into_iter().flatten() {
        if spec.is_enabled(Feature::HeadlessServiceWarnings) {
            spec.warn_verbatim(format!("{field} is ignored for headless services"));
        }
    }
}

fn warn_about_address(ip: Cursor) {
    let parsed = Addr::parse(ip.as_str(), ip.capabilities());
    // Only the presence of a zone is parsed, so it is left out of the comparison.
    let zone = ip.as_str().find('%').map_or("", |index| &ip.as_str()[index..]);
    warn_about_form(ip, "address", parsed.map(|address| format!("{address}{zone}")), warn_about_ip);
}

fn warn_about_source_range(cidr: Cursor) {
    let parsed = Prefix::parse(cidr.as_str(), cidr.capabilities());
    warn_about_form(cidr, "prefix", parsed.map(|prefix| prefix.to_string()), warn_about_cidr);
}

/// Calls `warn_commonly` on releases with [`Feature::IpWarnings`]. Earlier ones have their own warnings for Services.
fn warn_about_form(
    value: Cursor,
    noun: &str,
    canonical: Result<String, crdmatrix_core::go::Error>,
    warn_commonly: fn(Cursor),
) {
    match canonical {
        Ok(canonical) if canonical == value.as_str() => warn_commonly(value),
        _ if value.is_enabled(Feature::IpWarnings) => warn_commonly(value),
        Ok(canonical) => value.warn(&format!(
            "IPv6 {noun} {} is not in RFC 5952 canonical format ({}), which may cause controller apply-loops",
            quote(value.as_str()),
            quote(&canonical)
        )),
        Err(error) => {
            value.warn(&format!("IP {noun} was accepted, but will be invalid in a future Kubernetes release: {error}"));
        }
    }
}
