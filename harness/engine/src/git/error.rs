//! Errors in reading a repository.

use std::io;
use std::path::PathBuf;

use crate::BoxError;

/// A failure to read manifests from git history.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum GitError {
    #[error("cannot run git: {0}")]
    Spawn(#[source] io::Error),
    #[error("git {subcommand}: {reason}")]
    Command { subcommand: String, reason: String },
    #[error("`{revision}` does not resolve to a commit in {}", root.display())]
    UnknownRevision { revision: String, root: PathBuf },
    #[error("no ancestor of HEAD has a tag in {}", root.display())]
    NoTag { root: PathBuf },
    /// The missing history may be the cause of the inner error.
    #[error("{0}; this is a shallow clone: run `git fetch --unshallow --tags`, or check out with `fetch-depth: 0`")]
    ShallowClone(#[source] BoxError),
    #[error("{url} has no tag of a Kubernetes release")]
    NoReleaseTags { url: String },
    #[error("the repository has no path {path} at this revision")]
    MissingPath { path: String },
    #[error("the YAML and JSON files under {path} are larger than {} MB; name a narrower path", max_bytes / 1_000_000)]
    TooLarge { path: String, max_bytes: u64 },
    #[error("standard input has no git history; pass paths in the repository")]
    StandardInput,
    #[error(transparent)]
    TemporaryDirectory(BoxError),
}
