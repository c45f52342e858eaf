//! The command-line interface. Each subcommand is a module with an `Args` type and an `execute` function.

mod bisect;
mod check;
mod clean;
mod completions;
mod cost;
mod crds;
mod diff;
mod dispatch;
mod doctor;
mod eval;
mod explain;
mod hunt;
mod init;
mod init_matrix;
mod init_sets;
mod init_workflow;
mod plan;
mod record;
mod report;
mod run;
mod schema;
mod shared;
mod test;
mod versions;

pub use dispatch::execute;
use shared::{create_live_executor, finalize_report};
