//! The errors of server-side apply. The API server reports them with status 500 and without causes.

use std::fmt;

use crate::{ErrorKind, FieldError, Verdict};

/// The errors of one type check (structured-merge-diff's `ValidationErrors`).
#[derive(Debug, Default)]
pub(super) struct ValidationErrors {
    /// Every error, each after a [`SEPARATOR`].
    text: String,
    /// The first [`MAX_TYPED_ERRORS`] errors.
    typed_errors: Vec<FieldError>,
}

const SEPARATOR: &str = "\n  ";

/// The maximum number of errors in a message that a [`Verdict`] also has as typed errors.
pub const MAX_TYPED_ERRORS: usize = 10_000;

impl ValidationErrors {
    pub(super) fn add_error(&mut self, error: FieldError) {
        let colon = if error.field.is_empty() { "" } else { ": " };
        self.text.extend([SEPARATOR, &error.field, colon, &error.detail]);
        if self.typed_errors.len() < MAX_TYPED_ERRORS {
            self.typed_errors.push(error);
        }
    }

    pub(super) fn into_result(self) -> Result<(), Self> {
        if self.typed_errors.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl fmt::Display for ValidationErrors {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.text.strip_prefix(SEPARATOR) {
            Some(only_error) if self.typed_errors.len() == 1 => formatter.write_str(only_error),
            _ => write!(formatter, "errors:{}", self.text),
        }
    }
}

/// The reason why a patch cannot be applied.
#[derive(Debug)]
pub(super) enum ApplyError {
    /// The patch does not match its type. `context` starts the message.
    InvalidPatch { context: String, errors: ValidationErrors },
    /// The managed fields name this API version, which the CRD no longer has.
    UnknownVersion(String),
    /// Any other failure, with the server's message.
    Other(String),
}

impl From<String> for ApplyError {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}

impl From<ApplyError> for Verdict {
    fn from(error: ApplyError) -> Self {
        match error {
            ApplyError::InvalidPatch { context, errors } => {
                Verdict::rejected(500, format!("{context}: {errors}")).with_errors(errors.typed_errors)
            }
            ApplyError::UnknownVersion(api_version) => {
                let message = format!("request to convert CR to an invalid group/version: {api_version}");
                Verdict::rejected_as(500, message, ErrorKind::UnknownVersion(api_version))
            }
            ApplyError::Other(message) => Verdict::rejected(500, message),
        }
    }
}
