//! The pod spec, and the kinds of the core group that contain one.
//!
//! Upstream tolerates some invalid values in an update if the stored object has them, and keeps a gated field that is
//! in use. Those branches are omitted wherever the same release cannot have stored such an object.

mod affinity;
mod annotations;
mod app_armor;
mod containers;
mod context;
pub(super) mod defaults;
mod disabled_fields;
mod dns;
mod env;
mod image;
mod mounts;
pub(super) mod node_selector;
mod operating_system;
pub(super) mod paths;
mod pod_resources;
mod probes;
mod projections;
mod replication_controller;
pub(super) mod resources;
mod restart_policy;
mod seccomp;
mod security_context;
pub(super) mod service_account;
pub(super) mod signer;
pub(super) mod spec;
mod strategy;
pub(super) mod template;
pub(super) mod tolerations;
mod topology_spread;
mod traversal;
pub(super) mod update;
pub(super) mod volume_sources;
mod volume_warnings;
mod volumes;
mod warnings;

use crate::builtin::KindStrategy;

pub(super) const STRATEGIES: &[KindStrategy] =
    &[strategy::STRATEGY, template::STRATEGY, replication_controller::STRATEGY];
