//! Errors that prevent a comparison.

use std::path::PathBuf;

/// A side or an allow-list that cannot be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum DiffError {
    #[error("{name} has no CRD to compare{}", notes.iter().map(|note| format!("; {note}")).collect::<String>())]
    NoCrd { name: String, notes: Vec<String> },
    #[error("standard input can be only one side of a comparison")]
    StandardInputTwice,
    #[error("{}: {message}", path.display())]
    InvalidAllowList { path: PathBuf, message: String },
}
