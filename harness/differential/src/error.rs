//! Errors that end a hunt.

/// A failure of a hunt. A divergence is a finding, not an error.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("--between requires two different versions (example: --between 1.33,1.34)")]
    TooFewVersions,
    #[error("too many server failures; aborting the hunt")]
    TooManyServerFailures,
    /// A [`HuntReporter`](crate::HuntReporter) could not write its output.
    #[error(transparent)]
    Output(crdmatrix_engine::BoxError),
    #[error(transparent)]
    Engine(#[from] crdmatrix_engine::Error),
}
