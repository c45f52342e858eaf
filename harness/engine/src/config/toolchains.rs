//! The Go toolchains that predictions assume, in the syntax of `--go` and matrix files.

use std::str::FromStr;

use crdmatrix_core::release::ReleaseError;
use crdmatrix_core::{GoVersion, Release, Version};

/// Overrides of the official toolchains: `1.25.5` for every version, `1.31=1.24.9` for one, or a comma-separated list
/// of these, whose last match applies.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Toolchains(Vec<(Option<Version>, GoVersion)>);

impl Toolchains {
    /// Makes `go_version` the toolchain of `version`.
    pub fn insert(&mut self, version: Version, go_version: GoVersion) {
        self.0.retain(|(selector, _)| *selector != Some(version));
        self.0.push((Some(version), go_version));
    }

    /// Adds the entries of `overrides`, which take precedence.
    pub fn merge(&mut self, overrides: &Self) {
        self.0.extend_from_slice(&overrides.0);
    }

    /// Returns the toolchain of `version`, or `None` for the official one.
    pub fn find_go_version(&self, version: Version) -> Option<GoVersion> {
        let is_match = |selector: Version| selector == version || selector == Version::from_minor(version.minor);
        self.0.iter().rfind(|(selector, _)| selector.is_none_or(is_match)).map(|&(_, go_version)| go_version)
    }

    /// Returns the build of `version` with its toolchain.
    pub fn resolve_release(&self, version: Version) -> Result<Release, ReleaseError> {
        Release::with_toolchain(version, self.find_go_version(version))
    }
}

impl FromIterator<(Version, GoVersion)> for Toolchains {
    fn from_iter<I: IntoIterator<Item = (Version, GoVersion)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(version, go_version)| (Some(version), go_version)).collect())
    }
}

impl FromStr for Toolchains {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut entries = Vec::new();
        for entry in text.split(',') {
            let (version, go_version) =
                entry.split_once('=').map_or((None, entry), |(left, right)| (Some(left), right));
            let version = version.map(|text| text.trim().parse::<Version>()).transpose();
            let go_version = go_version.trim().parse::<GoVersion>();
            entries.push((version.map_err(|error| error.to_string())?, go_version.map_err(|error| error.to_string())?));
        }
        Ok(Self(entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn last_matching_entry_applies() {
        for (text, version, expected) in [
            ("1.25.5", "1.31", Some("1.25.5")),
            ("1.25.5, 1.31=go1.24", "1.31.4", Some("1.24")),
            ("1.31=1.24,1.31.4=1.23.6", "1.31.4", Some("1.23.6")),
            ("1.31.4=1.23.6", "1.31.5", None),
            ("1.31=1.24", "1.32", None),
        ] {
            let go_version = text.parse::<Toolchains>().unwrap().find_go_version(version.parse().unwrap());
            assert_eq!(go_version.map(String::from).as_deref(), expected, "{version} in {text}");
        }
    }

    #[test]
    fn rejects_malformed_entries() {
        for text in ["", "latest", "1.31=", "=1.24", "1.24,", "1.31=1.24=1.25"] {
            assert!(text.parse::<Toolchains>().is_err(), "{text}");
        }
    }
}
