//! The `apps` API group.

mod controller_revision;
mod daemon_set;
mod deployment;
mod replica_set;
mod selector;
mod stateful_set;

use crate::builtin::KindStrategy;

pub(super) const STRATEGIES: &[KindStrategy] = &[
    controller_revision::STRATEGY,
    daemon_set::STRATEGY,
    deployment::STRATEGY,
    replica_set::STRATEGY,
    stateful_set::STRATEGY,
];
