//! The `storage.k8s.io` API group.

mod classes;
mod csi_driver;
mod csi_node;
mod csi_storage_capacity;
mod volume_attachment;

use crate::builtin::KindStrategy;

const GROUP: &str = "storage.k8s.io";

pub(super) const STRATEGIES: &[KindStrategy] = &[
    classes::STORAGE_CLASS_STRATEGY,
    classes::ATTRIBUTES_CLASS_STRATEGY,
    csi_driver::STRATEGY,
    csi_node::STRATEGY,
    csi_storage_capacity::STRATEGY,
    volume_attachment::STRATEGY,
];
