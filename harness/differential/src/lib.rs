//! Differential testing: generates cases, runs them on two executors, discards nondeterministic divergences, and
//! shrinks and saves the others.

mod case;
mod coverage;
mod divergence;
mod error;
mod executor_pool;
mod finding;
pub mod generate;
mod reporter;
mod runner;
mod shrink;
mod summary;

pub use error::Error;
pub use executor_pool::ExecutorPool;
pub use reporter::HuntReporter;
use runner::Hunt;
pub use runner::{HuntSettings, run_hunt};
