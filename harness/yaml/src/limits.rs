//! Limits on the size and depth of input.

/// Maximum size of one document, and maximum number of bytes that its aliases may expand to.
pub const MAX_DOCUMENT_BYTES: usize = 128 << 20;

/// Maximum number of documents in one file, including empty ones.
pub const MAX_DOCUMENTS: usize = 500_000;

/// Maximum number of values in one document's source.
pub const MAX_VALUES: usize = 4_000_000;

/// Maximum number of values in all documents of one file.
pub const MAX_FILE_VALUES: usize = 8_000_000;

/// Maximum nesting depth without [`Source::with_max_depth`](crate::Source::with_max_depth). It is safe with any thread's default stack size.
pub const DEFAULT_MAX_DEPTH: usize = 200;

/// Maximum nesting depth that kubectl and the API server allow.
pub const MAX_DEPTH: usize = 10_000;
