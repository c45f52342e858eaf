//! Errors that prevent the engine from producing a result. A rejected manifest is a result, not an error.

use std::path::{Path, PathBuf};

use crdmatrix_core::release::ReleaseError;

use crate::bisect::BisectError;
use crate::diff::DiffError;
use crate::git::GitError;

/// An error from a layer that this crate does not depend on.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// An engine failure. Its message includes the location and the cause.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("cannot {operation} {}: {source}", path.display())]
    File { operation: &'static str, path: PathBuf, source: BoxError },
    /// `description` names the expected file type, such as "a recording".
    #[error("{} is not {description} of crdmatrix: {source}", path.display())]
    MalformedFile { path: PathBuf, description: &'static str, source: serde_json::Error },
    #[error("cannot read {}: unsupported format {actual} (expected {expected})", path.display())]
    UnsupportedFormat { path: PathBuf, actual: u32, expected: u32 },
    #[error(transparent)]
    UnsupportedVersion(#[from] ReleaseError),
    #[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    InvalidMatrix { path: PathBuf, line: Option<usize>, message: String },
    #[error("the matrix has no set `{name}` (available: {})", available.join(", "))]
    UnknownSet { name: String, available: Vec<String> },
    #[error("{name} is both a path and a revision; use ./{name} for the path, or {name}~0 for the revision")]
    AmbiguousUpgradeSource { name: String },
    #[error("there is no file or directory {name}, and {source}")]
    UnknownUpgradeSource { name: String, source: Box<Self> },
    #[error("{} has no CRD to upgrade from", names.join(", "))]
    NoCrdToUpgrade { names: Vec<String> },
    #[error("invalid `catalog`: {0}")]
    InvalidCatalog(crate::crd_sources::SourceError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Bisect(#[from] BisectError),
    #[error(transparent)]
    Diff(#[from] DiffError),
    /// A server was unavailable or crashed.
    #[error(transparent)]
    Server(BoxError),
}

impl Error {
    /// Creates an error for a failed file operation, such as "cannot write out.xml: permission denied".
    pub fn from_file_operation(operation: &'static str, path: &Path, source: impl Into<BoxError>) -> Self {
        Self::File { operation, path: path.to_owned(), source: source.into() }
    }
}
