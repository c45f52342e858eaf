//! The releases that the properties are checked on.

use crdmatrix_core::{CapabilityTracker, Release};

/// Returns the oldest and the newest release, which cover both states of nearly every capability.
pub fn list_boundary_releases() -> impl Iterator<Item = Release> {
    Release::all().next().into_iter().chain(Release::all().last())
}

/// Returns a tracker for each boundary release.
pub fn create_boundary_trackers() -> impl Iterator<Item = CapabilityTracker> {
    list_boundary_releases().map(|release| release.track_capabilities())
}
