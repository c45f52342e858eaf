//! The exit codes of a command.

use std::process::ExitCode;

/// The exit codes. If several apply, the highest is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// All as expected.
    Success = 0,
    /// An unexpected rejection or acceptance.
    Unexpected = 1,
    /// Invalid usage, unreadable input, or nothing to validate.
    BadInput = 2,
    /// The validator and a server differ.
    Diverged = 3,
    /// A server was unavailable or crashed.
    NoServer = 4,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
