//! The kinds of the core API group that contain no pod spec.

mod config_map;
pub(super) mod endpoints;
pub(super) mod event;
mod limit_range;
mod namespace;
mod node;
pub(super) mod node_labels;
pub(super) mod persistent_volume;
pub(super) mod persistent_volume_claim;
mod persistent_volume_source;
mod resource_quota;
mod secret;
pub(super) mod service;
mod service_account;
mod tls_key_pair;

use crate::builtin::KindStrategy;

pub(super) const STRATEGIES: &[KindStrategy] = &[
    config_map::STRATEGY,
    endpoints::STRATEGY,
    event::STRATEGY,
    limit_range::STRATEGY,
    namespace::STRATEGY,
    node::STRATEGY,
    persistent_volume::STRATEGY,
    persistent_volume_claim::STRATEGY,
    resource_quota::STRATEGY,
    secret::STRATEGY,
    service::STRATEGY,
    service_account::STRATEGY,
];
