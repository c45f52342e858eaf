//! The plan executor that uses real API servers.

mod admission;
mod api;
mod built_in;
mod context;
mod existing_cluster;
mod group_runner;
mod jobs;
mod live;
mod options;
mod schedule;
mod verdict;

pub use live::{LiveExecutor, build_runtime};
pub use options::create_backend;
