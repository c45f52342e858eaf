//! One module for each API group. `pod` has the kinds of the core group that contain a pod spec.

mod admissionregistration;
mod apiregistration;
mod apps;
mod autoscaling;
mod batch;
mod certificates;
mod coordination;
mod core;
mod discovery;
mod events;
mod flowcontrol;
mod networking;
mod node;
mod pod;
mod policy;
mod rbac;
mod resource;
mod scheduling;
mod storage;
mod storagemigration;

pub use self::pod::service_account::set_default_service_account;

use super::KindStrategy;

pub(super) const STRATEGIES: &[&[KindStrategy]] = &[
    admissionregistration::STRATEGIES,
    apiregistration::STRATEGIES,
    apps::STRATEGIES,
    autoscaling::STRATEGIES,
    batch::STRATEGIES,
    certificates::STRATEGIES,
    coordination::STRATEGIES,
    core::STRATEGIES,
    discovery::STRATEGIES,
    events::STRATEGIES,
    flowcontrol::STRATEGIES,
    networking::STRATEGIES,
    node::STRATEGIES,
    pod::STRATEGIES,
    policy::STRATEGIES,
    rbac::STRATEGIES,
    resource::STRATEGIES,
    scheduling::STRATEGIES,
    storage::STRATEGIES,
    storagemigration::STRATEGIES,
];
