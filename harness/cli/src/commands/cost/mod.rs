//! `crdmatrix cost`.

mod command;
mod cost_report;
mod table;

pub use command::{Args, execute};
