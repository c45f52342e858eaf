//! The status of a document on one version.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Exit;

/// The status of a document on one version, in ascending order of severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Accepted, as expected.
    Accepted,
    /// Excluded by the user, or an old resource that an upgrade does not affect.
    Skipped,
    /// Rejected, as the matrix file expects.
    ExpectedRejection,
    /// A divergence that the matrix file lists.
    KnownDivergence,
    /// Rejected, though it should have been accepted.
    Rejected,
    /// A CRD that is accepted, but whose kind is never served.
    NotEstablished,
    /// Any other mismatch with the matrix file: accepted, rejected for another cause, or no longer diverging.
    Unexpected,
    /// Without a verdict, though the user did not exclude it.
    NotValidated,
    /// The validator and the server differ.
    Diverged,
    /// The server did not respond.
    #[serde(rename = "unanswered")]
    NoResponse,
}

impl Status {
    /// Returns the minimum exit code of a command that has this status.
    pub fn exit_code(self) -> Exit {
        match self {
            Self::Accepted | Self::Skipped | Self::ExpectedRejection | Self::KnownDivergence => Exit::Success,
            Self::Rejected | Self::NotEstablished | Self::Unexpected => Exit::Unexpected,
            Self::NotValidated => Exit::BadInput,
            Self::Diverged => Exit::Diverged,
            Self::NoResponse => Exit::NoServer,
        }
    }

    /// Returns true if this status fails the command.
    pub fn is_failure(self) -> bool {
        self.exit_code() != Exit::Success
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Accepted => "accepted",
            Self::Skipped => "skipped",
            Self::ExpectedRejection => "rejected as expected",
            Self::KnownDivergence => "known to diverge",
            Self::Rejected => "rejected",
            Self::NotEstablished => "not established",
            Self::NotValidated => "not validated",
            Self::Unexpected => "not as expected",
            Self::Diverged => "diverged",
            Self::NoResponse => "without a response",
        })
    }
}
