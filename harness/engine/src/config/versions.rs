//! Lists and ranges of Kubernetes versions, in the syntax of `--k8s` and matrix files.

use std::str::FromStr;

use crdmatrix_core::release::{BuildOrigin, MINORS};
use crdmatrix_core::{Release, Version};

/// A range of more minor versions than this is assumed to be a typo.
const MAX_RANGE_LENGTH: u16 = 50;

/// A version selection: `1.30`, `1.29..1.34`, `1.32..`, `..1.31`, `all`, or a comma-separated list of these.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Versions(Vec<VersionRange>);

/// An inclusive range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct VersionRange {
    first: Option<Version>,
    last: Option<Version>,
}

impl Versions {
    /// Returns every minor version in the release table.
    pub fn all() -> Self {
        Self(vec![VersionRange { first: None, last: None }])
    }

    /// Returns every minor version that was verified against a server that anyone can download.
    pub fn downloadable() -> Self {
        let builds = MINORS.iter().filter_map(|entry| entry.verified);
        let published_builds = builds.filter(|build| build.origin == BuildOrigin::CondaForge);
        let minors = published_builds.map(|build| Some(Version::from_minor(build.version.minor)));
        Self(minors.map(|minor| VersionRange { first: minor, last: minor }).collect())
    }

    /// Returns the union of `lists`, or `None` if `lists` is empty.
    pub fn union(lists: &[Self]) -> Option<Self> {
        (!lists.is_empty()).then(|| Self(lists.iter().flat_map(|list| list.0.iter().copied()).collect()))
    }

    /// Returns one version per minor of each range, oldest first. Open ends are bounded by the release table.
    pub fn to_vec(&self) -> Vec<Version> {
        let mut versions: Vec<_> = self.0.iter().flat_map(VersionRange::expand_minors).collect();
        versions.sort_by_key(|&version| get_sort_key(version));
        versions.dedup();
        versions
    }

    /// Returns the release of each version in [`Versions::to_vec`]. Errors if a version is not in the release table.
    pub fn resolve_releases(&self) -> Result<Vec<Release>, crate::Error> {
        self.to_vec().into_iter().map(|version| Release::new(version).map_err(crate::Error::from)).collect()
    }

    /// Removes the versions that are not in the release table, and returns an error message that names them. Errors
    /// if no version is left.
    pub fn remove_unknown(&mut self) -> Result<Option<String>, crate::Error> {
        let Err(error) = self.resolve_releases() else { return Ok(None) };
        let (known, unknown): (Vec<_>, Vec<_>) =
            self.to_vec().into_iter().partition(|&version| Release::new(version).is_ok());
        let known: Vec<_> = known.into_iter().map(Self::from).collect();
        let message = format!("nothing was validated on {}: {error}", format_versions(&unknown, &unknown));
        *self = Self::union(&known).ok_or(error)?;
        Ok(Some(message))
    }

    /// Returns true if a range contains `version`. A bound such as `1.30` includes all of its patch versions.
    pub fn contains(&self, version: Version) -> bool {
        self.0.iter().any(|VersionRange { first, last }| {
            first.is_none_or(|first| (first.minor, first.patch.unwrap_or(0)) <= get_sort_key(version))
                && last.is_none_or(|last| get_sort_key(version) <= get_sort_key(last))
        })
    }
}

/// Returns a key that sorts versions oldest first. A version without a patch number sorts as the newest patch.
pub fn get_sort_key(version: Version) -> (u16, u16) {
    (version.minor, version.patch.unwrap_or(u16::MAX))
}

impl VersionRange {
    fn expand_minors(&self) -> Vec<Version> {
        let table_bounds = [MINORS[0], MINORS[MINORS.len() - 1]].map(|entry| Version::from_minor(entry.newest.minor));
        let first = self
            .first
            .unwrap_or(self.last.filter(|last| last.minor <= table_bounds[0].minor).unwrap_or(table_bounds[0]));
        let last = self.last.unwrap_or(if first.minor >= table_bounds[1].minor { first } else { table_bounds[1] });
        [first, last].into_iter().chain((first.minor..last.minor).skip(1).map(Version::from_minor)).collect()
    }
}

impl FromStr for VersionRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse_bound = |text: &str| match text.trim() {
            "" => Ok(None),
            text => text.parse::<Version>().map(Some).map_err(|error| error.to_string()),
        };
        let (first, last) = match text.split_once("..") {
            Some((first, last)) => (parse_bound(first)?, parse_bound(last.strip_prefix('=').unwrap_or(last))?),
            None if text == "all" => (None, None),
            None if text.is_empty() => return Err("missing version (example: 1.30 or 1.29..1.34)".into()),
            None if text.contains("-1.") || text.contains('–') => {
                return Err("invalid range syntax (example: 1.29..1.34)".into());
            }
            None => (parse_bound(text)?, parse_bound(text)?),
        };
        match first.zip(last) {
            Some((first, last)) if (first.minor, first.patch.unwrap_or(0)) > get_sort_key(last) => {
                Err(format!("the range `{text}` is reversed; use {last}..{first}"))
            }
            Some((first, last)) if last.minor - first.minor >= MAX_RANGE_LENGTH => {
                Err(format!("the range `{text}` spans more than {MAX_RANGE_LENGTH} minor versions"))
            }
            _ => Ok(Self { first, last }),
        }
    }
}

impl From<Version> for Versions {
    fn from(version: Version) -> Self {
        Self(vec![VersionRange { first: Some(version), last: Some(version) }])
    }
}

impl FromStr for Versions {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',').map(|range| range.trim().parse()).collect::<Result<_, _>>().map(Self)
    }
}

/// Formats `subset` of `all_versions` compactly, such as "1.29–1.31, 1.34". Both must be sorted oldest first.
pub fn format_versions(subset: &[Version], all_versions: &[Version]) -> String {
    let find_index = |version: &Version| all_versions.iter().position(|other| other == version);
    let runs = subset.chunk_by(|a, b| find_index(a).map(|index| index + 1) == find_index(b) && b.minor - a.minor == 1);
    let format_run = |run: &[Version]| match run {
        [first, _, .., last] => format!("{first}–{last}"),
        _ => run.iter().map(Version::to_string).collect::<Vec<_>>().join(", "),
    };
    runs.map(format_run).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_versions(text: &str) -> Vec<Version> {
        text.parse::<Versions>().unwrap().to_vec()
    }

    #[test]
    fn lists_and_ranges_expand_in_order() {
        for (text, expected) in [
            ("1.34, v1.30.3,1.34", "1.30.3 1.34"),
            ("1.29.4..1.31,1.33", "1.29.4 1.30 1.31 1.33"),
            ("..1.30", "1.29 1.30"),
            ("1.99..", "1.99"),
        ] {
            assert_eq!(parse_versions(text).iter().map(Version::to_string).collect::<Vec<_>>().join(" "), expected);
        }
        assert_eq!(parse_versions("all").len(), MINORS.len());
        for invalid in ["", "1.30,", "1.34..1.29", "30", "1.29..1.999", "1.29...1.31"] {
            assert!(invalid.parse::<Versions>().is_err(), "{invalid}");
        }
    }

    #[test]
    fn minor_version_includes_its_patch_versions() {
        for (range, version, expected) in [
            ("..1.31", "1.31.4", true),
            ("1.32..", "1.32.0", true),
            ("1.32..", "1.31", false),
            ("1.32.4..", "1.32.3", false),
            ("1.32.4..", "1.32", true),
            ("1.30", "1.30.3", true),
        ] {
            assert_eq!(range.parse::<Versions>().unwrap().contains(version.parse().unwrap()), expected, "{range}");
        }
    }

    #[test]
    fn formats_consecutive_versions_as_range() {
        assert_eq!(
            format_versions(&parse_versions("1.29..1.31,1.33"), &parse_versions("1.29..1.34")),
            "1.29–1.31, 1.33"
        );
        assert_eq!(
            format_versions(&parse_versions("1.29,1.31,1.33"), &parse_versions("1.29,1.31,1.33")),
            "1.29, 1.31, 1.33"
        );
    }
}
