//! Predicts each Kubernetes version's response to a manifest, without an API server.
//!
//! Use [`assert_installs`] in a unit test, and [`ApiServer`] for a sequence of requests.

mod admission;
mod assertion;
mod builtin;
mod costs;
mod crd;
mod custom_resource;
mod edit;
mod error_kind;
mod field_error;
mod field_manager;
pub mod go_type;
mod manifest;
mod metadata;
mod operation;
mod rest;
mod rules;
mod server;
mod structural;
pub mod subschema;
#[cfg(test)]
mod test_support;
mod verdict;
mod webhook;

pub use crdmatrix_core::{Release, Value, Version};
pub use crdmatrix_yaml as yaml;

pub use admission::policy::apply_json_patch;
pub use admission::{PolicyCost, PolicyDenial, PolicyTypeError, User, check_policy_types, kinds as admission_kinds};
pub use assertion::{Rejections, assert_installs, check};
pub use builtin::{ServedKind, UnservedReason, is_built_in_group, set_default_service_account};
pub use costs::rule_costs;
pub use crd::InstalledCrd;
pub use error_kind::{CompileIssue, CompileIssueKind, ErrorKind};
pub use field_error::{BadValue, ErrorType, FieldError};
pub use field_manager::MAX_TYPED_ERRORS;
pub use manifest::Manifest;
pub use operation::Operation;
pub use rest::limits::MAX_REQUEST_BYTES;
pub use rest::{InstalledObjects, Mode};
pub use rules::compilation::{EXPRESSION_BUDGET, RuleCost, SCHEMA_BUDGET, estimate_schema_costs};
pub use rules::coverage::{RuleId, RuleRecorder, RuleResult, list_rules};
pub use rules::expression::{Expression, ExpressionResult};
pub use server::ApiServer;
pub use verdict::{Cause, Outcome, Verdict};

/// A verdict that ends a request early.
type Rejection = Box<Verdict>;
