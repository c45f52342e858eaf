//! Selects which patch version of a minor release to run.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crdmatrix_core::Version;

use crate::{Error, Result};

/// A requested version, and whether another patch version is acceptable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct VersionRequest {
    /// A minor version such as `1.30`, meaning the newest available patch, or an exact version.
    pub version: Version,
    /// Whether to use another patch of the same minor if the exact version is unavailable.
    pub nearest_patch: bool,
}

impl VersionRequest {
    /// Returns true if `candidate` satisfies the request without the nearest-patch fallback.
    pub(crate) fn matches(self, candidate: Version) -> bool {
        candidate == self.version || Version::from_minor(candidate.minor) == self.version
    }

    /// Returns true if `candidate` satisfies the request, possibly through the nearest-patch fallback.
    pub(crate) fn is_acceptable(self, candidate: Version) -> bool {
        self.matches(candidate) || self.nearest_patch && candidate.minor == self.version.minor
    }

    /// Returns the acceptable candidates, nearest first. Of two equally near candidates, the newer comes first.
    pub(crate) fn rank_candidates(self, candidates: impl IntoIterator<Item = Version>) -> Vec<Version> {
        let mut allowed: Vec<_> = candidates.into_iter().filter(|&candidate| self.is_acceptable(candidate)).collect();
        allowed.sort_by_key(|candidate| {
            (self.version.patch.zip(candidate.patch).map(|(a, b)| a.abs_diff(b)), Reverse(*candidate))
        });
        allowed.dedup();
        allowed
    }

    /// Returns the newest candidate that matches without the nearest-patch fallback.
    pub(crate) fn find_best_match(self, candidates: impl IntoIterator<Item = Version>) -> Option<Version> {
        candidates.into_iter().filter(|&candidate| self.matches(candidate)).max()
    }

    /// Returns the error for when no version in `available` is acceptable. It lists those versions, then `errors`.
    pub(crate) fn to_unavailable_error(self, available: impl IntoIterator<Item = Version>, errors: &[String]) -> Error {
        let available: BTreeSet<_> = available.into_iter().collect();
        let same_minor: Vec<_> = available.iter().filter(|version| version.minor == self.version.minor).collect();
        let join_versions =
            |versions: Vec<&Version>| versions.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let summary = if !same_minor.is_empty() {
            format!("(available: {}); pass --nearest-patch to use the closest patch version", join_versions(same_minor))
        } else if !available.is_empty() {
            format!("(available: {})", join_versions(available.iter().collect()))
        } else {
            "(available: none)".to_owned()
        };
        let details = errors.iter().fold(summary, |text, error| format!("{text}\n  {error}"));
        Error::Unavailable { requested: self.version, details }
    }
}

/// Parses the version from a `gitVersion` such as `v1.30.3-gke.100` or `v1.30.3+k3s1`.
pub(crate) fn parse_version(git_version: &str) -> Result<Version> {
    git_version
        .split(['-', '+'])
        .next()
        .unwrap_or_default()
        .parse()
        .map_err(Error::with_action("parse the server version"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank_versions(version: &str, nearest_patch: bool) -> Vec<String> {
        let available = ["1.29.9", "1.30.1", "1.30.10", "1.30.3", "1.30.3", "1.31.2"].map(|text| text.parse().unwrap());
        let requested = VersionRequest { version: version.parse().unwrap(), nearest_patch };
        requested.rank_candidates(available).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn minor_version_prefers_newest_patch() {
        assert_eq!(rank_versions("1.30", false), ["1.30.10", "1.30.3", "1.30.1"]);
    }

    #[test]
    fn exact_version_falls_back_only_with_nearest_patch_and_within_minor() {
        assert_eq!(rank_versions("1.30.3", false), ["1.30.3"]);
        assert!(rank_versions("1.30.2", false).is_empty());
        assert_eq!(rank_versions("1.30.2", true), ["1.30.3", "1.30.1", "1.30.10"]);
        assert!(rank_versions("1.32.0", true).is_empty());
    }
}
