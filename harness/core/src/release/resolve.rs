//! Resolves a version and a Go toolchain to the capabilities of that build.

use std::str::FromStr;
use std::sync::OnceLock;

use super::availability::Build;
use super::tracker::CapabilitySet;
use super::{Capability, CapabilityTracker, GoVersion, MINORS, MinorRelease};
use crate::{Version, VersionError};

/// The capabilities of the official build of each minor version's newest patch.
static DEFAULT_CAPABILITIES: [OnceLock<CapabilitySet>; MINORS.len()] = [const { OnceLock::new() }; MINORS.len()];

/// A build of a version that the release table covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Release {
    version: Version,
    go_version: GoVersion,
    capabilities: CapabilitySet,
}

/// The error for a version that has no [`Release`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReleaseError {
    /// The text is not a valid version.
    #[error(transparent)]
    Malformed(#[from] VersionError),
    /// The version is outside the release table.
    #[error("Kubernetes {0} is outside the release table, which covers 1.{first} to 1.{last}",
        first = MINORS[0].newest.minor, last = MINORS[MINORS.len() - 1].newest.minor)]
    Unknown(Version),
    /// The toolchain is older than the version's go.mod allows.
    #[error("Go {go_version} cannot compile Kubernetes {version}, which requires Go 1.{min_go_minor} or later")]
    #[allow(missing_docs)]
    ToolchainTooOld { version: Version, go_version: GoVersion, min_go_minor: u16 },
}

impl Release {
    /// Returns the official build of `version`. A version without a patch resolves to the latest known patch.
    pub fn new(version: Version) -> Result<Self, ReleaseError> {
        Self::with_toolchain(version, None)
    }

    /// Returns `version` as `go_version` compiles it, by default the official toolchain.
    pub fn with_toolchain(version: Version, go_version: Option<GoVersion>) -> Result<Self, ReleaseError> {
        let official =
            MinorRelease::find(version).ok_or(ReleaseError::Unknown(version))?.get_official_build(version.patch);
        let go_version = go_version.unwrap_or(official.go_version);
        if go_version.minor < official.godebug_minor {
            return Err(ReleaseError::ToolchainTooOld { version, go_version, min_go_minor: official.godebug_minor });
        }
        let compute = || CapabilitySet::from_build(Build { go_version, ..official });
        let minor_index = MINORS.iter().position(|entry| entry.newest.minor == version.minor);
        let capabilities = match minor_index.filter(|_| version.patch.is_none() && go_version == official.go_version) {
            Some(index) => *DEFAULT_CAPABILITIES[index].get_or_init(compute),
            None => compute(),
        };
        Ok(Self { version, go_version, capabilities })
    }

    /// Returns every supported minor version, oldest first.
    pub fn all() -> impl Iterator<Item = Release> {
        MINORS.iter().filter_map(|entry| Self::new(Version::from_minor(entry.newest.minor)).ok())
    }

    /// Returns the newest patch of this and of each later minor version. None has an older toolchain than this release.
    pub fn iter_upgrades(self) -> impl Iterator<Item = Release> {
        Self::all().filter(move |release| release.version.minor >= self.version.minor).filter_map(move |release| {
            let toolchains = [self.go_version, release.go_version];
            Self::with_toolchain(release.version, toolchains.into_iter().max_by_key(|go| go.to_minor_patch())).ok()
        })
    }

    /// Returns the version as it was requested.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Returns the toolchain that compiled this build.
    pub fn go_version(&self) -> GoVersion {
        self.go_version
    }

    /// Returns a new tracker for this release, with no queries recorded.
    pub fn track_capabilities(&self) -> CapabilityTracker {
        CapabilityTracker::new(self.capabilities)
    }

    /// Returns a hypothetical release that differs only in `capability`, to determine what a verdict depends on.
    pub fn with_capability(mut self, capability: Capability, is_enabled: bool) -> Self {
        self.capabilities.set_capability(capability, is_enabled);
        self
    }

    /// Like [`Self::with_capability`], for a `feature`.
    pub fn with_feature(mut self, feature: super::Feature, is_enabled: bool) -> Self {
        self.capabilities.set_feature(feature, is_enabled);
        self
    }
}

impl FromStr for Release {
    type Err = ReleaseError;

    fn from_str(text: &str) -> Result<Self, ReleaseError> {
        Self::new(text.parse()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve_release(version: &str, go_version: &str) -> Result<Release, ReleaseError> {
        Release::with_toolchain(version.parse().unwrap(), go_version.parse().ok())
    }

    #[test]
    fn toolchain_and_godebug_default_select_go_capabilities() {
        for (version, go_version, capability, expected) in [
            ("1.34.3", "", Capability::RegexUnicodeAliases, false),
            ("1.34.3", "1.25.5", Capability::RegexUnicodeAliases, true),
            ("1.34.99", "", Capability::MacWithoutSeparators, true),
            ("1.31.4", "1.25.1", Capability::UrlIpLiteral, false),
            ("1.31.4", "1.25", Capability::UrlIpLiteral, true),
            ("1.35.8", "1.26.3", Capability::UrlStrictHost, false),
            ("1.36.4", "1.26.3", Capability::UrlStrictHost, true),
        ] {
            let capabilities = resolve_release(version, go_version).unwrap().track_capabilities();
            assert_eq!(capabilities.has(capability), expected, "{capability:?} in {version} with Go {go_version}");
        }
    }

    #[test]
    fn rejects_toolchain_older_than_go_mod() {
        let error = resolve_release("1.34", "1.23.6").unwrap_err();
        assert_eq!(error.to_string(), "Go 1.23.6 cannot compile Kubernetes 1.34, which requires Go 1.24 or later");
    }

    #[test]
    fn upgrades_keep_a_newer_toolchain() {
        let upgrades: Vec<_> = resolve_release("1.31.4", "1.25.5").unwrap().iter_upgrades().take(3).collect();
        let toolchains: Vec<_> = upgrades.iter().map(|release| release.go_version().to_string()).collect();
        assert_eq!(toolchains, ["1.25.5", "1.25.5", "1.25.11"]);
    }
}
