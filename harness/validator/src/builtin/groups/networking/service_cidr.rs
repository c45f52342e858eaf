//! ServiceCIDR.

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy};

pub(super) const STRATEGY: KindStrategy =
    KindStrategy::new(super::GROUP, "ServiceCIDR", validate_service_cidr, validate_update);

fn validate_service_cidr(service_cidr: Cursor) {
    validate_object_meta(service_cidr, &validate_subdomain_name);
    validate_spec(service_cidr.child("spec"));
}

fn validate_spec(spec: Cursor) {
    let cidrs = spec.child("cidrs");
    cidrs.require("at least one CIDR required");
    if cidrs.len() > 2 {
        return report_invalid_as(
            spec.with_path_of(cidrs),
            "*networking.ServiceCIDRSpec",
            "may only hold up to 2 values",
        );
    }
    cidrs.items().for_each(validate_canonical_cidr);
    let is_ipv4 = |index| Cidr::parse(cidrs.index(index).as_str()).map(|cidr| cidr.address.is_ipv4());
    if is_ipv4(0).is_some() && is_ipv4(0) == is_ipv4(1) {
        let detail = "may specify no more than one IP for each IP family, i.e 192.168.0.0/24 and 2001:db8::/64";
        report_invalid_as(cidrs, "[]string", detail);
    }
}

/// An update may only add the second CIDR.
fn validate_update(service_cidr: Cursor, old: Cursor) {
    validate_object_meta_update(service_cidr);
    let (cidrs, old_cidrs) = (service_cidr.child("spec").child("cidrs"), old.child("spec").child("cidrs"));
    let is_upgrade = (old_cidrs.len(), cidrs.len()) == (1, 2);
    if cidrs.len() != old_cidrs.len() && !is_upgrade {
        return report_invalid_as(cidrs, "[]string", IMMUTABLE_MESSAGE);
    }
    cidrs.items().zip(old_cidrs.items()).for_each(|(cidr, old_cidr)| validate_immutable(cidr, old_cidr));
    if is_upgrade {
        validate_spec(service_cidr.child("spec"));
    }
}
