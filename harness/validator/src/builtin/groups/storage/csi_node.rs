//! CSINode.

use crdmatrix_core::Feature;
use foldhash::{HashMap, HashSet};

use crate::builtin::common::*;
use crate::builtin::groups::pod::volume_sources::validate_csi_driver_name;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const MAX_NODE_ID_LENGTH: usize = 256;

pub(super) const STRATEGY: KindStrategy =
    KindStrategy::new(super::GROUP, "CSINode", validate_csi_node, validate_update);

fn validate_csi_node(node: Cursor) {
    validate_object_meta(node, &validate_subdomain_name);
    let mut names = HashSet::default();
    for driver in node.child("spec").child("drivers").items() {
        validate_driver(driver);
        if !names.insert(driver.get_str("name")) {
            driver.child("name").duplicate();
        }
    }
}

fn validate_driver(driver: Cursor) {
    validate_csi_driver_name(driver.child("name"));
    let node_id = driver.child("nodeID");
    if node_id.require("") && node_id.len() > MAX_NODE_ID_LENGTH {
        node_id.invalid(&format!("must be {MAX_NODE_ID_LENGTH} characters or less"));
    }
    validate_nonnegative(driver.child("allocatable").child("count"));
    let mut keys = HashSet::default();
    for key in driver.child("topologyKeys").items().map(|key| key.with_path_of(driver)) {
        key.require("");
        if !keys.insert(key.as_str()) {
            key.duplicate();
        }
        key.validate_format(validate_qualified_name);
    }
}

fn validate_update(node: Cursor, old: Cursor) {
    repeat_for_update(node, Feature::CsiNodeValidatedOnce, validate_csi_node);
    let drivers = node.child("spec").child("drivers");
    let old_drivers: HashMap<_, _> =
        old.child("spec").child("drivers").items().map(|driver| (driver.get_str("name"), driver)).collect();
    for driver in drivers.items() {
        let Some(old_driver) = old_drivers.get(driver.get_str("name")) else { continue };
        let [mut masked, mut masked_old] = [driver.value().clone(), old_driver.value().clone()];
        if node.is_enabled(Feature::MutableCSINodeAllocatableCount) {
            masked.remove_field("allocatable");
            masked_old.remove_field("allocatable");
        }
        let path = if node.is_enabled(Feature::CsiNodeDriversPath) { drivers } else { node.with_path("CSINodeDriver") };
        let driver = driver.with_path_of(path).with_value(&masked);
        validate_immutable_as(driver, old_driver.with_value(&masked_old), "storage.CSINodeDriver");
    }
}
