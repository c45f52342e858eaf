//! The `flowcontrol.apiserver.k8s.io` API group.

mod flow_schema;
mod priority_level;

use crate::builtin::KindStrategy;

const GROUP: &str = "flowcontrol.apiserver.k8s.io";

pub(super) const STRATEGIES: &[KindStrategy] = &[flow_schema::STRATEGY, priority_level::STRATEGY];
