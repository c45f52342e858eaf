//! The builds that a row of the release table applies to.

use std::fmt;

use super::GoVersion;
use crate::Version;

/// A minor number and a patch number, of Kubernetes or of Go.
pub(super) type MinorPatch = (u16, u16);

/// What determines the behavior of a kube-apiserver binary.
#[derive(Debug, Clone, Copy)]
pub(super) struct Build {
    pub version: MinorPatch,
    pub go_version: GoVersion,
    /// The minor version of Go whose `GODEBUG` defaults the binary keeps.
    pub godebug_minor: u16,
}

/// The versions from `since`, up to but excluding `until`.
#[derive(Debug, Clone, Copy)]
pub(super) struct VersionRange {
    pub since: MinorPatch,
    pub until: Option<MinorPatch>,
}

/// The builds that have a behavior.
#[derive(Debug, Clone, Copy)]
pub(super) enum Availability {
    /// Those of these Kubernetes versions.
    Kubernetes(&'static [VersionRange]),
    /// Those compiled by these Go versions, if their `GODEBUG` default is at least `min_godebug_minor`.
    Go { ranges: &'static [VersionRange], min_godebug_minor: u16 },
}

impl Availability {
    pub fn includes(self, build: Build) -> bool {
        let contains = |ranges: &[VersionRange], version: MinorPatch| {
            ranges.iter().any(|range| version >= range.since && range.until.is_none_or(|until| version < until))
        };
        match self {
            Self::Kubernetes(ranges) => contains(ranges, build.version),
            Self::Go { ranges, min_godebug_minor } => {
                build.godebug_minor >= min_godebug_minor && contains(ranges, build.go_version.to_minor_patch())
            }
        }
    }
}

/// Consecutive official patch releases of one minor version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PatchRange {
    /// The first release.
    pub since: Version,
    /// The first later release of the minor version that is outside the range, if there is one.
    pub until: Option<Version>,
}

impl fmt::Display for PatchRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.until {
            Some(until) => write!(f, "{} until {until}", self.since),
            None => write!(f, "{}", self.since),
        }
    }
}

/// Builds an [`Availability`] from `[go] (minor, patch) [until (minor, patch)], ... [godebug minor]`.
macro_rules! availability {
    (go $($since:tt $(until $until:tt)?),+ $(; godebug $godebug:literal)?) => {
        $crate::release::availability::Availability::Go {
            ranges: availability!(@ranges $($since $(until $until)?),+),
            min_godebug_minor: [$($godebug,)? 0][0],
        }
    };
    (@ranges $($since:tt $(until $until:tt)?),+) => {
        const { &[$($crate::release::availability::VersionRange { since: $since, until: [$(Some($until),)? None][0] }),+] }
    };
    ($($since:tt $(until $until:tt)?),+) => {
        $crate::release::availability::Availability::Kubernetes(availability!(@ranges $($since $(until $until)?),+))
    };
}
pub(super) use availability;
