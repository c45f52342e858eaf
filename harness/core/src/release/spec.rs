//! A capability's row of the release table, and the official releases that it applies to.

use super::availability::{Availability, Build};
use super::{GoVersion, MINORS, MinorRelease, PatchRange};
use crate::Version;

/// The release table's row for one capability.
#[derive(Debug, Clone, Copy)]
pub struct CapabilitySpec {
    /// The stable name. If a real API server can demonstrate the capability, also the name of its case in `manifests/`.
    pub name: &'static str,
    /// A one-line description of the change.
    pub summary: &'static str,
    /// The first version that allows the capability in a stored CEL expression, if that precedes new expressions.
    pub stored_since: Option<Version>,
    pub(super) availability: Availability,
}

impl CapabilitySpec {
    /// Returns the first Go version with the capability, if it comes from the toolchain.
    pub fn find_first_go_version(&self) -> Option<GoVersion> {
        let Availability::Go { ranges, .. } = self.availability else { return None };
        ranges.first().map(|range| GoVersion::from_minor_patch(range.since.0, range.since.1))
    }

    /// Returns the official releases of `minor` that have the capability.
    pub fn find_patches(&self, minor: &MinorRelease) -> Option<PatchRange> {
        let to_version = |build: Build| Version::from_minor_patch(build.version.0, build.version.1);
        let mut builds = minor.iter_official_builds();
        let since = to_version(builds.find(|&build| self.availability.includes(build))?);
        Some(PatchRange { since, until: builds.find(|&build| !self.availability.includes(build)).map(to_version) })
    }

    /// Like [`Self::find_patches`], but `None` unless `minor` differs in the capability within itself or from the first
    /// release of the minor before it.
    pub fn find_change(&self, minor: &MinorRelease) -> Option<PatchRange> {
        let patches = self.find_patches(minor)?;
        let is_inherited = MinorRelease::find(Version::from_minor(minor.newest.minor - 1))
            .is_some_and(|previous| self.availability.includes(previous.get_official_build(Some(0))));
        (!is_inherited || patches.since.patch != Some(0) || patches.until.is_some()).then_some(patches)
    }

    /// Returns the first official release with the capability. A later minor may have started without it.
    pub fn find_first_release(&self) -> Option<Version> {
        MINORS.iter().find_map(|minor| self.find_patches(minor)).map(|patches| patches.since)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Capability;

    fn format_changes(capability: Capability) -> String {
        let changes = MINORS.iter().filter_map(|minor| capability.spec().find_change(minor));
        changes.map(|patches| patches.to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn lists_backports_reverts_and_toolchain_updates_under_each_minor() {
        for (capability, expected) in [
            (Capability::Ratcheting, "1.30.0"),
            (Capability::UntypedDefaults, "1.29.8 1.30.4 1.31.0"),
            (Capability::PruneKeepsEmpty, "1.36.0 until 1.36.3"),
            (Capability::RegexNamedGroup, "1.29.7 1.30.0"),
            (Capability::RegexUnicodeAliases, "1.33.11 1.34.7 1.35.0"),
            (Capability::UrlIpLiteral, "1.31.14 1.32.10 1.33.6 1.34.2 1.35.0"),
            (Capability::UrlLeadingBracket, "1.33.11 1.34.7 1.35.4 1.36.0"),
            (Capability::UrlStrictHost, "1.36.0"),
            (Capability::MacWithoutSeparators, "1.34.11 1.35.8 1.36.0"),
        ] {
            assert_eq!(format_changes(capability), expected, "{capability:?}");
        }
    }

    #[test]
    fn every_capability_is_in_an_official_release() {
        for capability in Capability::ALL {
            let spec = capability.spec();
            assert!(spec.find_first_release().or(spec.stored_since).is_some(), "{capability:?}");
        }
    }
}
