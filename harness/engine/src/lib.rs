//! Everything between the command line and the executors, without a network stack or a terminal. Data flows one way:
//! [`sources`] → documents → [`plan`] → [`executor`] → verdicts → [`comparison`] → [`results`].

pub mod bisect;
pub mod comparison;
pub mod config;
pub mod crd_sources;
pub mod diagnosis;
pub mod diff;
mod error;
pub mod executor;
mod exit;
pub mod files;
#[doc(hidden)]
pub mod fuzzing;
pub mod git;
mod go_markers;
mod index;
pub mod job;
pub mod plan;
pub mod policy_costs;
pub mod recording;
pub mod redaction;
pub mod results;
pub mod sources;
pub mod suite;
pub mod text;

pub use error::{BoxError, Error};
pub use exit::Exit;
pub use index::{DocumentIndex, FileIndex, SetIndex, VersionIndex};
