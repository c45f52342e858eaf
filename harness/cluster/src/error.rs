//! Errors that prevent obtaining a verdict. A rejected manifest is never an error.

use std::path::{Path, PathBuf};

use crdmatrix_core::Version;

/// The result type of operations that need a server.
pub type Result<T, E = Error> = std::result::Result<T, E>;

type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// An infrastructure failure. Its message includes the whole chain of causes.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    InvalidOptions(#[from] OptionsError),
    /// A prerequisite or an option is missing or invalid; the message states the remedy.
    #[error("{0}")]
    Setup(String),
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: std::io::Error },
    /// A library call or a remote service failed.
    #[error("cannot {action}: {}", format_error_chain(source.as_ref()))]
    Failed { action: String, source: BoxError },
    /// No available patch version matches the request.
    #[error("Kubernetes {requested} is unavailable {details}")]
    Unavailable { requested: Version, details: String },
    /// The Makefile matches this message.
    #[error("cannot pull the image {image}: {source}")]
    ImagePull { image: String, source: Box<Error> },
    #[error("`{command}` failed ({status}):\n{output}")]
    Command { command: String, status: String, output: String },
    #[error("{program} exited ({status}). Last lines of its log:\n{log}")]
    Exited { program: String, status: String, log: String },
    /// A request failed although the server is still running.
    #[error("{source}\nLast lines of the server log:\n{log}")]
    RequestFailed { source: Box<Error>, log: String },
    #[error("timed out after {seconds} s waiting for {description}")]
    Timeout { description: String, seconds: u64 },
    /// The server's response is not a verdict on the manifest.
    #[error("the server returned {code} for {request}: {message}")]
    UnexpectedResponse { request: String, code: u16, message: String },
}

/// Backend options that cannot be used. No server was started.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum OptionsError {
    #[error("--backend existing requires --context; the current context is never used")]
    MissingContext,
    #[error("--context requires --backend existing")]
    UnexpectedContext,
    #[error("--backend existing does not support feature gates or flags")]
    UnsupportedServerSettings,
    #[error(transparent)]
    ServerFlags(Box<Error>),
    #[error(transparent)]
    BinarySources(Box<Error>),
}

fn format_error_chain(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string);
    causes.fold(error.to_string(), |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") })
}

impl Error {
    /// Returns a `map_err` closure that records the failed `action`.
    pub(crate) fn with_action<E: Into<BoxError>>(action: impl Into<String>) -> impl FnOnce(E) -> Self {
        |source| Self::Failed { action: action.into(), source: source.into() }
    }

    /// Returns a `map_err` closure that records the `path` of the failed file operation.
    pub(crate) fn with_path(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::File { path: path.to_owned(), source }
    }
}
