//! Edits that make documents smaller. The caller decides which of them preserve the property that it reports.

mod edits;
mod expression;

pub use edits::{Edit, apply_edits, list_edits};
