//! The admission plugins of a default API server.

mod chain;
mod default_plugins;
mod errors;
pub mod kinds;
mod limit_ranger;
mod namespace_lifecycle;
mod pod_security;
pub(crate) mod policy;
mod subject_restriction;
mod user;

pub(crate) use chain::{ADMISSION_CHAIN, replace_validating_policies};
pub(crate) use pod_security::{build_pod_from_template, find_pod_violation};
pub use policy::{PolicyCost, PolicyDenial, PolicyTypeError, check_policy_types};
pub use user::User;
