//! IPAddress.

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy};

pub(super) const STRATEGY: KindStrategy =
    KindStrategy::new(super::GROUP, "IPAddress", validate_ip_address, validate_update);

fn validate_ip_address(address: Cursor) {
    validate_object_meta(address, &|_, _, _| Vec::new());
    for name in ["generateName", "name"] {
        address.child("metadata").get_nonzero(name).into_iter().for_each(validate_canonical_ip);
    }
    let Some(parent) = address.child("spec").get("parentRef") else {
        return address.child("spec").child("parentRef").required("");
    };
    if let Some(group) = parent.get_nonzero("group") {
        group.validate_format(validate_dns1123_subdomain);
    }
    parent.child("resource").require("");
    parent.child("name").require("");
    ["resource", "name", "namespace"].map(|name| parent.child(name)).into_iter().for_each(validate_path_segment);
}

fn validate_update(address: Cursor, old: Cursor) {
    validate_ip_address(address);
    validate_object_meta_update(address);
    let [parent, old_parent] = [address, old].map(|address| address.child("spec").child("parentRef"));
    validate_declared_immutable(parent, old_parent, "*networking.ParentReference");
}
