//! Finds the strings, lists and maps that put a rule over its cost budget, and the largest size bounds that fit.
//! Costs come from the API server's estimator, run on copies of the schema with different bounds.

mod cost_fix;
mod estimator;
mod filter_rewrite;
mod rewrites;
mod search;

pub use cost_fix::{CostFix, SizeBound};
pub use rewrites::compute_cost_fixes;
