//! A Kubernetes version with an optional patch number.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// `1.30` (the newest patch of that minor) or `1.30.3` (exactly that one).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Version {
    /// The minor number: 30 in 1.30.3.
    pub minor: u16,
    /// The patch number: 3 in 1.30.3.
    pub patch: Option<u16>,
}

/// The error for a string that is not a Kubernetes version.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a Kubernetes version (examples: 1.30, 1.30.3)")]
pub struct VersionError(String);

impl Version {
    /// Returns version 1.`minor` without a patch number.
    pub const fn from_minor(minor: u16) -> Self {
        Self { minor, patch: None }
    }

    /// Returns version 1.`minor`.`patch`.
    pub const fn from_minor_patch(minor: u16, patch: u16) -> Self {
        Self { minor, patch: Some(patch) }
    }
}

impl FromStr for Version {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        let parse = || {
            let rest = text.strip_prefix('v').unwrap_or(text).strip_prefix("1.").filter(|rest| !rest.contains('+'))?;
            Some(match rest.split_once('.') {
                Some((minor, patch)) => Self::from_minor_patch(minor.parse().ok()?, patch.parse().ok()?),
                None => Self::from_minor(rest.parse().ok()?),
            })
        };
        parse().ok_or_else(|| VersionError(text.to_owned()))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.patch {
            Some(patch) => f.pad(&format!("1.{}.{patch}", self.minor)),
            None => f.pad(&format!("1.{}", self.minor)),
        }
    }
}

impl TryFrom<String> for Version {
    type Error = VersionError;

    fn try_from(text: String) -> Result<Self, VersionError> {
        text.parse()
    }
}

impl From<Version> for String {
    fn from(version: Version) -> String {
        version.to_string()
    }
}
