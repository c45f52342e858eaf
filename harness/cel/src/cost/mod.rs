//! The static cost estimator: computes an expression's worst-case cost as the API server does.

mod calls;
mod estimator;
mod paths;
mod size;

pub use estimator::estimate_cost;
use estimator::{Estimator, saturating_sum};
