//! Finds the first commit with a failure that the good commit does not have.

mod breaking_changes;
mod change;
mod dependencies;
mod error;
mod errors;
mod evaluator;
mod failure;
mod report;
mod request;
mod search;

pub use change::FieldChange;
pub use dependencies::DependencyChange;
pub use error::BisectError;
pub use evaluator::{BisectEvent, CommitEvaluator, SearchMethod};
pub use report::{BisectReport, Candidate, ExplainedFailure};
pub use request::BisectRequest;
use request::SearchResult;
pub use search::CommitStatus;
