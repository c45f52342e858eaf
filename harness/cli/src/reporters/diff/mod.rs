//! The output formats of `diff`.

mod details;
mod format;
mod junit;
mod markdown;
mod terminal;

pub use format::{Format, print_report};
