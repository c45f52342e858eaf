//! The CEL environment: declared variables, their types, and the features that a release offers to expressions.

pub mod decl_type;
pub mod declarations;
mod environment;
pub mod types;

pub use environment::{Env, EnvironmentType};
