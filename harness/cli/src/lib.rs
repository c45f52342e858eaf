//! The `crdmatrix` command as a library: argument parsing, one module for each command, and the output formats.

#![deny(clippy::print_stdout, clippy::print_stderr, reason = "all output goes through `console`")]

mod args;
mod commands;
mod console;
mod error;
mod logging;
mod reporters;
mod restart;

pub use crdmatrix_engine::Exit;

pub use commands::execute;
use error::Error;
pub use restart::restart_with_environment_overrides;
