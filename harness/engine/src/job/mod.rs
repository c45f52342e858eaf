//! The code shared by `check` and `run`: builds a plan from options or a matrix file, and a report from its results.

mod entries;
mod establishment;
mod planned_job;
mod results;
mod upgrade;
mod variants;

pub(crate) use planned_job::DocumentOrigin;
pub use planned_job::Job;
pub(crate) use planned_job::build_document_info;
pub(crate) use upgrade::{load_from_revision, open_repository};
use variants::SetVariant;
