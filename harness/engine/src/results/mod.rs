//! The results of a command, and their JSON form.

pub mod json;
mod merge;
mod report;
mod status;
mod version_changes;

pub(crate) use report::DocumentKey;
pub use report::{
    DocumentInfo, DocumentResult, Finding, InputError, LiveResult, Report, VerdictTransition, VersionColumn,
    VersionGroupResult,
};
pub use status::Status;
pub use version_changes::{AffectedDocument, ChangeKind, VersionChange, VersionChanges};
