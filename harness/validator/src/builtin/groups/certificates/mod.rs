//! The `certificates.k8s.io` API group.

mod pod_request;
mod signing_request;
mod trust_bundle;

use crate::builtin::KindStrategy;

const GROUP: &str = "certificates.k8s.io";

pub(super) const STRATEGIES: &[KindStrategy] =
    &[pod_request::STRATEGY, signing_request::STRATEGY, trust_bundle::STRATEGY];
