//! ValidatingAdmissionPolicy and MutatingAdmissionPolicy.

mod attributes;
mod compilation;
mod costs;
mod denial;
mod environment;
mod evaluator;
mod invocation;
mod json_patch;
mod matching;
mod mutating;
mod null_fields;
mod reflection;
mod type_check;
mod validating;

pub(crate) use costs::CostRecorder;
pub use costs::PolicyCost;
pub use denial::PolicyDenial;
pub(crate) use environment::{ExpressionRole, PolicyEnvironment};
pub use json_patch::apply_json_patch;
pub(super) use mutating::MutatingAdmissionPolicy;
pub use type_check::{PolicyTypeError, check_policy_types};
pub(super) use validating::ValidatingAdmissionPolicy;
