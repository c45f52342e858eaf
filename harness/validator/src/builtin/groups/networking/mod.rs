//! The `networking.k8s.io` API group.

mod ingress;
mod ingress_class;
mod ip_address;
mod network_policy;
mod service_cidr;

use crate::builtin::KindStrategy;

const GROUP: &str = "networking.k8s.io";

pub(super) const STRATEGIES: &[KindStrategy] = &[
    ingress::STRATEGY,
    ingress_class::STRATEGY,
    ip_address::STRATEGY,
    network_policy::STRATEGY,
    service_cidr::STRATEGY,
];
