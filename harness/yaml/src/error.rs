//! YAML and JSON parse errors.

use crate::{Position, Source};

/// A parse error with its source position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct Error {
    /// The 1-based line.
    pub line: usize,
    /// The 1-based column, in characters.
    pub column: usize,
    /// The byte offset in the source.
    pub offset: usize,
    /// A description of the error. It never quotes the document, which may be a Secret.
    pub cause: String,
}

/// An error whose line and column are not computed yet. It is boxed to keep the parser's results small.
#[derive(Debug, Clone)]
pub(super) struct SyntaxError(Box<(usize, String)>);

pub(super) type ParseResult<T> = Result<T, SyntaxError>;

impl SyntaxError {
    #[cold]
    pub(super) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new((offset, message.into())))
    }

    pub(super) fn offset(&self) -> usize {
        self.0.0
    }

    pub(super) fn into_positioned(self, source: &Source) -> Error {
        let (offset, cause) = *self.0;
        let Position { line, column } = source.get_position(offset);
        Error { line, column, offset, cause }
    }
}
