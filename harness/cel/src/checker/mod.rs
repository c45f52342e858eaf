//! The type checker. It visits nodes in cel-go's order, which decides how type variables are bound and numbered.

mod calls;
mod expressions;
mod names;
mod unify;
mod validators;

pub use expressions::{CheckedAst, check};
use expressions::{Checker, format_type_mismatch};
pub use names::find_named_type;
