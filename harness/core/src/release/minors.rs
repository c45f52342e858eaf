//! The supported minor versions, their official patch releases, and the servers that they were verified against.

use super::GoVersion;
use super::availability::{Build, MinorPatch};
use crate::Version;
use BuildOrigin::{CondaForge, Unofficial};

/// The supported minor versions, oldest first.
///
/// A row has the minor number, the `godebug default` of go.mod (or its `go` line, if it has none), and the
/// `.go-version` of each patch release from 0.
#[rustfmt::skip]
pub const MINORS: &[MinorRelease] = &[
    define_minor(29, 21, &[
        (21, 5), (21, 6), (21, 7), (21, 8), (21, 9), (21, 9), (21, 11), (22, 5), (22, 5), (22, 6),
        (22, 8), (22, 8), (22, 9), (22, 10), (22, 12), (23, 6),
    ]).verified_against(4, (21, 9), CondaForge),
    define_minor(30, 22, &[
        (22, 2), (22, 2), (22, 4), (22, 5), (22, 5), (22, 6), (22, 8), (22, 8), (22, 9), (22, 10),
        (22, 12), (23, 6), (23, 6), (23, 8), (23, 10),
    ]).verified_against(3, (22, 5), CondaForge),
    define_minor(31, 22, &[
        (22, 5), (22, 6), (22, 8), (22, 8), (22, 9), (22, 10), (22, 12), (23, 6), (23, 6), (23, 8),
        (23, 10), (23, 10), (23, 11), (23, 12), (24, 9),
    ]).verified_against(4, (22, 9), CondaForge),
    define_minor(32, 23, &[
        (23, 3), (23, 4), (23, 6), (23, 6), (23, 6), (23, 8), (23, 10), (23, 10), (23, 11), (23, 12),
        (24, 9), (24, 11), (24, 12), (24, 13),
    ]).verified_against(3, (23, 6), CondaForge),
    define_minor(33, 24, &[
        (24, 2), (24, 2), (24, 4), (24, 4), (24, 5), (24, 6), (24, 9), (24, 11), (24, 12), (24, 13),
        (24, 13), (25, 9), (25, 9), (25, 11),
    ]).verified_against(4, (24, 5), CondaForge),
    define_minor(34, 24, &[
        (24, 6), (24, 6), (24, 9), (24, 11), (24, 12), (24, 13), (24, 13), (25, 9), (25, 9), (25, 11),
        (25, 12), (26, 5),
    ]).verified_against(3, (25, 5), CondaForge),
    define_minor(35, 25, &[
        (25, 5), (25, 6), (25, 7), (25, 7), (25, 9), (25, 9), (25, 11), (25, 12), (26, 5),
    ]).verified_against(8, (26, 3), Unofficial { tag: "v1.35.8" }),
    define_minor(36, 26, &[
        (26, 2), (26, 2), (26, 4), (26, 5), (26, 5),
    ]).verified_against(4, (26, 3), Unofficial { tag: "v1.36.4" }),
    // The toolchain of 1.37.0 is that of v1.37.0-rc.1, the last tag that was read.
    define_minor(37, 26, &[
        (26, 6),
    ]).verified_against(0, (26, 3), Unofficial { tag: "v1.37.0-rc.1" }),
];

/// A supported minor version.
#[derive(Debug, Clone, Copy)]
pub struct MinorRelease {
    /// The latest patch version in the release table.
    pub newest: Version,
    /// The API server that the table was verified against. If `None`, the table is based on upstream source.
    pub verified: Option<VerifiedBuild>,
    /// The minor version of Go whose `GODEBUG` defaults every build keeps. No older Go compiles the source.
    pub(super) godebug_minor: u16,
    /// The official toolchain of each patch release, indexed by patch number.
    toolchains: &'static [MinorPatch],
}

/// A kube-apiserver binary whose responses are recorded under `manifests/`.
#[derive(Debug, Clone, Copy)]
pub struct VerifiedBuild {
    /// The version that the server reports.
    pub version: Version,
    /// The toolchain that compiled it.
    pub go_version: GoVersion,
    /// Who built it.
    pub origin: BuildOrigin,
}

/// The origin of a [`VerifiedBuild`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuildOrigin {
    /// conda-forge's package, which anyone can download.
    CondaForge,
    /// An unpublished build of upstream's source.
    Unofficial {
        /// The tag that was built.
        tag: &'static str,
    },
}

const fn define_minor(minor: u16, godebug_minor: u16, toolchains: &'static [MinorPatch]) -> MinorRelease {
    let newest = Version::from_minor_patch(minor, toolchains.len() as u16 - 1);
    MinorRelease { newest, verified: None, godebug_minor, toolchains }
}

impl MinorRelease {
    const fn verified_against(mut self, patch: u16, (go_minor, go_patch): MinorPatch, origin: BuildOrigin) -> Self {
        let version = Version::from_minor_patch(self.newest.minor, patch);
        self.verified =
            Some(VerifiedBuild { version, go_version: GoVersion::from_minor_patch(go_minor, go_patch), origin });
        self
    }

    /// Returns the row of the minor version of `version`.
    pub fn find(version: Version) -> Option<&'static Self> {
        MINORS.iter().find(|row| row.newest.minor == version.minor)
    }

    /// Returns the official build of `patch`, by default the newest. A patch after the table has the newest toolchain.
    pub(super) fn get_official_build(&self, patch: Option<u16>) -> Build {
        let newest_patch = self.toolchains.len() as u16 - 1;
        let patch = patch.unwrap_or(newest_patch);
        let (go_minor, go_patch) = self.toolchains[usize::from(patch.min(newest_patch))];
        Build {
            version: (self.newest.minor, patch),
            go_version: GoVersion::from_minor_patch(go_minor, go_patch),
            godebug_minor: self.godebug_minor,
        }
    }

    /// Returns the official build of each patch release, oldest first.
    pub(super) fn iter_official_builds(&self) -> impl Iterator<Item = Build> {
        (0..self.toolchains.len() as u16).map(|patch| self.get_official_build(Some(patch)))
    }
}
