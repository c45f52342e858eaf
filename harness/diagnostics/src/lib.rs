//! Diagnostics for a verdict: the location and cause of each error, verified edits that fix it, the release at which
//! the verdict changes, and findings that the server does not report. Diagnostics never change a verdict.

// `test_support` is also compiled into the CLI's tests, so it refers to this crate by name.
#[cfg(test)]
extern crate self as crdmatrix_diagnostics;

mod bounds;
mod cel_tokens;
mod context;
pub mod diff;
mod edit;
mod findings;
pub mod generate;
mod hints;
mod json_schema;
pub mod keywords;
mod markers;
pub mod messages;
mod names;
mod repair;
mod schemas;
pub mod shrink;
#[cfg(test)]
mod test_support;
mod transition;
mod validation_error;

pub use bounds::{CostFix, SizeBound, compute_cost_fixes};
pub use context::{DiagnosticContext, ServerCache};
pub use edit::{Edit, EditTarget};
pub use findings::{Finding, FindingKind};
pub use hints::Hint;
pub use json_schema::JsonSchema;
pub use schemas::format_described_field;
pub use transition::VerdictTransition;
pub use validation_error::ValidationError;
