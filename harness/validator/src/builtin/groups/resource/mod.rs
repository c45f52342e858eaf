//! The `resource.k8s.io` API group: dynamic resource allocation.

mod capacity;
mod claim;
mod class;
mod device;
mod lists;
mod names;
mod selector;
mod slice;
mod taint;

use crate::builtin::KindStrategy;

const GROUP: &str = "resource.k8s.io";

pub(super) const STRATEGIES: &[KindStrategy] =
    &[claim::CLAIM_STRATEGY, claim::TEMPLATE_STRATEGY, class::STRATEGY, slice::STRATEGY, taint::RULE_STRATEGY];
