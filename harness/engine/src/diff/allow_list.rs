//! The intended changes, which do not fail a command.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crdmatrix_diagnostics::diff::{Change, ChangeKind};
use serde::Deserialize;

use super::DiffError;
use crate::Error;

const FORMAT_VERSION: u32 = 1;

/// The entries of an allow-list file and of `--allow-change`.
#[derive(Debug, Clone, Default)]
pub struct AllowList(pub Vec<AllowedChange>);

/// Allows the changes of one kind at or under one field.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AllowedChange {
    /// The name of a [`ChangeKind`].
    name: String,
    /// A field such as `.spec.ports[*]`, or `.` for everything.
    path: String,
    /// Restricts the entry to the CRD with this name.
    crd: Option<String>,
    /// Restricts the entry to this version of a CRD.
    version: Option<String>,
    /// Why the change is intended.
    pub reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AllowListFile {
    version: u32,
    #[serde(default)]
    allow: Vec<AllowedChange>,
}

impl AllowedChange {
    fn validate(&self) -> Result<(), String> {
        if ChangeKind::from_name(&self.name).is_none() {
            let names = ChangeKind::ALL.iter().map(|kind| kind.name());
            let nearest = names.min_by_key(|name| strsim::levenshtein(name, &self.name)).unwrap_or_default();
            Err(format!("unknown change `{}` (closest match: `{nearest}`)", self.name))
        } else if !self.path.starts_with('.') {
            Err(format!("invalid path `{}` (expected a field such as `.spec.size`, or `.` for all)", self.path))
        } else if self.reason.trim().is_empty() {
            Err(format!("the reason for `{self}` is empty"))
        } else {
            Ok(())
        }
    }

    /// Returns true if this entry allows `change` in the CRD `crd_name`.
    pub fn matches_change(&self, crd_name: &str, change: &Change) -> bool {
        let is_at_boundary = |rest: &str| self.path == "." || rest.is_empty() || rest.starts_with(['.', '[']);
        self.name == change.kind.name()
            && self.crd.as_deref().is_none_or(|crd| crd == crd_name)
            && self.version.as_deref().is_none_or(|version| change.version.as_deref() == Some(version))
            && change.path.to_string().strip_prefix(&self.path).is_some_and(is_at_boundary)
    }
}

/// Parses `NAME:PATH=REASON`.
impl FromStr for AllowedChange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').and_then(|(target, reason)| Some((target.split_once(':')?, reason)));
        let ((name, path), reason) =
            parts.ok_or("expected NAME:PATH=REASON (example: 'field-removed:.spec.size=never implemented')")?;
        let entry = Self { name: name.into(), path: path.into(), crd: None, version: None, reason: reason.into() };
        entry.validate().map(|()| entry)
    }
}

impl fmt::Display for AllowedChange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.name, self.path)?;
        self.crd.iter().chain(&self.version).try_for_each(|scope| write!(f, " in {scope}"))
    }
}

impl AllowList {
    /// Reads and validates the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| Error::from_file_operation("read", path, cause))?;
        Self::parse(crdmatrix_yaml::Source::new(&bytes).text())
            .map_err(|message| DiffError::InvalidAllowList { path: path.to_owned(), message }.into())
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let file: AllowListFile = serde_yaml::from_str(text).map_err(|error| error.to_string())?;
        if file.version != FORMAT_VERSION {
            return Err(format!("unsupported allow-list version {} (expected {FORMAT_VERSION})", file.version));
        }
        for (index, entry) in file.allow.iter().enumerate() {
            entry.validate().map_err(|message| format!("allow[{index}]: {message}"))?;
        }
        Ok(Self(file.allow))
    }

    /// Returns the first entry that allows `change` in the CRD `crd_name`.
    pub fn find_entry(&self, crd_name: &str, change: &Change) -> Option<&AllowedChange> {
        self.0.iter().find(|entry| entry.matches_change(crd_name, change))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_the_invalid_part_of_an_entry() {
        for (entry, expected) in [
            (
                "{name: field-remove, path: .a, reason: r}",
                "allow[0]: unknown change `field-remove` (closest match: `field-removed`)",
            ),
            ("{name: field-removed, path: a, reason: r}", "invalid path `a`"),
            ("{name: field-removed, path: .a, reason: ' '}", "the reason for `field-removed:.a` is empty"),
            ("{name: field-removed, path: .a}", "missing field `reason`"),
            ("{name: field-removed, path: .a, reason: r, kind: A}", "unknown field `kind`"),
        ] {
            let message = AllowList::parse(&format!("version: 1\nallow: [{entry}]")).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
        assert!(AllowList::parse("version: 2").unwrap_err().contains("unsupported allow-list version 2"));
    }
}
