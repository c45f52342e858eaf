//! The `admissionregistration.k8s.io` API group.

mod bindings;
mod expressions;
mod match_resources;
mod policies;
mod rules;
mod webhooks;

use crate::builtin::KindStrategy;

pub(super) const STRATEGIES: &[KindStrategy] = &[
    webhooks::MUTATING_STRATEGY,
    webhooks::VALIDATING_STRATEGY,
    policies::MUTATING_STRATEGY,
    policies::VALIDATING_STRATEGY,
    bindings::MUTATING_STRATEGY,
    bindings::VALIDATING_STRATEGY,
];
