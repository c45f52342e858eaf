//! A finding, and the findings in the YAML source of any document.

use std::ops::Range;

use crdmatrix_core::{ObjectView, Release};
use crdmatrix_validator::is_built_in_group;
use crdmatrix_yaml::{Document, Location};

use super::{FindingKind, crd};
use crate::messages;

/// A finding in one document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The kind of finding.
    pub kind: FindingKind,
    /// A description of this occurrence.
    pub message: String,
    /// The byte range to annotate in the source.
    pub span: Range<usize>,
}

impl Finding {
    /// Creates a finding at the key of `location`, or at its value if it has no key.
    pub fn from_location(kind: FindingKind, location: Location, message: String) -> Self {
        Self { kind, message, span: location.key.unwrap_or(location.value) }
    }

    /// Creates a finding at the field `field_path` of `document`.
    pub fn at_field(kind: FindingKind, document: &Document, field_path: &str, message: String) -> Self {
        Self::from_location(kind, document.locate_field(field_path), message)
    }

    /// Returns the findings in the YAML source of any document.
    pub fn lint_source(document: &Document) -> Vec<Self> {
        let source = document.source();
        let duplicate_keys = document.get_duplicate_keys().iter().map(|duplicate| {
            let line = source.get_line(duplicate.earlier.start);
            let message = format!("duplicate key `{}` overwrites the value on line {line}", duplicate.key);
            Self { kind: FindingKind::RepeatedKey, message, span: duplicate.later.clone() }
        });
        let boolean_keys = document.iter_boolean_keys().map(|(span, boolean_value)| {
            let message = format!(
                "YAML reads the key `{}` as a boolean, so it is sent as `{boolean_value}`",
                &source.text()[span.clone()]
            );
            Self { kind: FindingKind::YamlBoolean, message, span }
        });
        let ignored_text = document.ignored_offset().map(|start| {
            let message = "kubectl silently ignores the rest of this document".to_owned();
            Self { kind: FindingKind::IgnoredText, message, span: start..source.text().ceil_char_boundary(start + 1) }
        });
        duplicate_keys.chain(boolean_keys).chain(ignored_text).collect()
    }

    /// Returns the findings in a CRD. `accepting_releases` are the releases that accept it.
    pub fn lint_crd(document: &Document, accepting_releases: &[Release]) -> Vec<Self> {
        crd::lint_crd(document, accepting_releases)
    }

    /// Creates the finding for a server's `warning`, at the field that starts it or else at `apiVersion`.
    pub fn from_server_warning(document: &Document, warning: &str) -> Self {
        let location = document.locate_field(messages::find_warning_field(warning).unwrap_or("apiVersion"));
        Self::from_location(FindingKind::ServerWarning, location, warning.to_owned())
    }

    /// Returns a one-line suggestion for resolving this finding in `document`.
    pub fn get_hint(&self, document: &Document) -> &'static str {
        let is_built_in = || is_built_in_group(ObjectView(document.value()).group_kind().group);
        match self.kind {
            FindingKind::DroppedField if is_built_in() => {
                "the field needs a feature gate that is off by default in that version, or the server ignores it here"
            }
            kind => kind.get_hint(),
        }
    }

    /// Creates the finding for a field that the server accepts but does not store.
    pub fn from_dropped_field(document: &Document, field: &str) -> Self {
        Self::from_location(
            FindingKind::DroppedField,
            document.locate_field(field),
            format!("`{field}` is accepted, but not stored"),
        )
    }
}
