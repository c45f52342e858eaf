//! Errors in obtaining CRDs from a source or a catalog. No message contains credentials.

/// A failure to obtain CRDs.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SourceError {
    /// The text is not repeated, because its credentials cannot be told from the rest.
    #[error("invalid URL: {0}")]
    InvalidUrl(&'static str),
    #[error("invalid CRD source (expected {0})")]
    InvalidSource(&'static str),
    #[error("cannot download {url}: {reason}")]
    Download { url: String, reason: String },
    #[error("{0}")]
    UnusableContent(String),
    #[error(
        "the download has the digest sha256:{actual}, but crdmatrix.lock pins sha256:{expected}; \
         if the change is intended, run: crdmatrix crds update {argument}"
    )]
    DigestMismatch { argument: String, expected: String, actual: String },
    #[error("the source is pinned but not cached; run: crdmatrix crds fetch")]
    NotCached,
    #[error("the source is not pinned; run: crdmatrix crds add {argument}")]
    NotPinned { argument: String },
    #[error("two sources differ only in their credentials or query parameters, which crdmatrix.lock does not store")]
    IndistinguishableSources,
    #[error("this command does not download")]
    NoNetwork,
    #[error("cannot determine the cache directory: no home directory; set CRDMATRIX_CACHE or XDG_CACHE_HOME")]
    NoCacheDirectory,
    /// The message names the file.
    #[error("{0}")]
    File(String),
}

impl From<crate::Error> for SourceError {
    fn from(error: crate::Error) -> Self {
        Self::File(error.to_string())
    }
}
