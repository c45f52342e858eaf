//! What changes for the documents between two Kubernetes versions, grouped by cause.

use std::fmt;

use crdmatrix_core::Version;
use serde::{Deserialize, Serialize};

use super::DocumentInfo;

/// The result of `check --upgrade`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct VersionChanges {
    pub from: Version,
    pub to: Version,
    /// Sorted by kind, and then by release.
    pub changes: Vec<VersionChange>,
    /// The number of documents that have a change of the kind [`ChangeKind::Rejection`].
    #[serde(rename = "newlyFailing")]
    pub newly_failing_count: usize,
}

/// One cause, with the documents that it affects.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct VersionChange {
    #[serde(rename = "type")]
    pub kind: ChangeKind,
    /// The release from which on the cause applies.
    pub k8s: Version,
    pub cause: String,
    /// The names of the release table's rows that cause a rejection.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub capabilities: Vec<String>,
    pub remedy: String,
    /// In input order.
    pub documents: Vec<AffectedDocument>,
}

/// What the newer version does, most severe first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum ChangeKind {
    Rejection,
    DroppedField,
    Warning,
}

/// A location at which a change applies.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct AffectedDocument {
    /// The name of the matrix file's set.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub set: String,
    pub file: String,
    /// The line of the affected field, one-based.
    pub line: usize,
    /// As in [`DocumentInfo::format_label`].
    pub label: String,
}

impl AffectedDocument {
    pub(crate) fn new(info: &DocumentInfo, line: usize) -> Self {
        Self { set: info.set.to_string(), file: info.file.to_string(), line, label: info.format_label() }
    }
}

impl fmt::Display for AffectedDocument {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if !self.set.is_empty() {
            write!(formatter, "[{}] ", self.set)?;
        }
        write!(formatter, "{}:{}  {}", self.file, self.line, self.label)
    }
}
