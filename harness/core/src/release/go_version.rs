//! A version of the Go toolchain.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// `1.24` (the newest patch of that minor) or `1.24.9` (exactly that one).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct GoVersion {
    pub(super) minor: u16,
    patch: Option<u16>,
}

/// The error for a string that is not a Go version.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a Go version (examples: 1.24, 1.24.9)")]
pub struct GoVersionError(String);

impl GoVersion {
    /// Returns version 1.`minor`.`patch`.
    pub const fn from_minor_patch(minor: u16, patch: u16) -> Self {
        Self { minor, patch: Some(patch) }
    }

    /// Parses the `goVersion` of a server, such as `go1.24.9`, `go1.26rc1` or `go1.23.6 X:boringcrypto`.
    pub fn from_runtime_version(text: &str) -> Option<Self> {
        let (number, _) = crate::go::split_while(text.strip_prefix("go")?, |c| c.is_ascii_digit() || c == '.');
        let version: Self = number.parse().ok()?;
        Some(Self::from_minor_patch(version.minor, version.patch.unwrap_or(0)))
    }

    pub(super) fn to_minor_patch(self) -> (u16, u16) {
        (self.minor, self.patch.unwrap_or(u16::MAX))
    }
}

impl FromStr for GoVersion {
    type Err = GoVersionError;

    fn from_str(text: &str) -> Result<Self, GoVersionError> {
        // Go and Kubernetes number their releases alike.
        match text.strip_prefix("go").unwrap_or(text).parse() {
            Ok(crate::Version { minor, patch }) => Ok(Self { minor, patch }),
            Err(_) => Err(GoVersionError(text.to_owned())),
        }
    }
}

impl fmt::Display for GoVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        crate::Version { minor: self.minor, patch: self.patch }.fmt(f)
    }
}

impl TryFrom<String> for GoVersion {
    type Error = GoVersionError;

    fn try_from(text: String) -> Result<Self, GoVersionError> {
        text.parse()
    }
}

impl From<GoVersion> for String {
    fn from(version: GoVersion) -> String {
        version.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_runtime_versions_of_vendor_builds() {
        for (text, expected) in [
            ("go1.24.9", Some("1.24.9")),
            ("go1.23.6 X:boringcrypto", Some("1.23.6")),
            ("go1.21.13 (Red Hat 1.21.13-3.el9_4) X:strictfipsruntime", Some("1.21.13")),
            ("go1.25.3-X:nodwarf5", Some("1.25.3")),
            ("go1.26rc1", Some("1.26.0")),
            ("devel +abc", None),
            ("", None),
        ] {
            assert_eq!(GoVersion::from_runtime_version(text).map(String::from).as_deref(), expected, "{text}");
        }
    }
}
