//! Reads manifests from the commits of a git repository. The repository is never modified.

mod error;
mod export;
mod fetch;
mod reader;
mod renames;
mod repository;
mod temporary_directory;
mod upstream;

pub use error::GitError;
pub(crate) use fetch::{build_fetch_command, read_fetched_files};
pub use reader::HistoryReader;
pub use repository::{Commit, Repository};
pub use temporary_directory::{CommandError, CreateTemporaryDirectory, TemporaryDirectory};
pub use upstream::list_unknown_releases;
