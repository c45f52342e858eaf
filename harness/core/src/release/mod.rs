//! Differences between Kubernetes releases. Code queries a [`CapabilityTracker`] for a [`Capability`] and never
//! compares versions.

mod availability;
mod features;
mod go_version;
mod minor_range;
mod minors;
mod resolve;
mod spec;
mod table;
mod tracker;

pub use availability::PatchRange;
pub use features::{Feature, FeatureSpec};
pub use go_version::{GoVersion, GoVersionError};
pub use minor_range::MinorRange;
pub use minors::{BuildOrigin, MINORS, MinorRelease, VerifiedBuild};
pub use resolve::{Release, ReleaseError};
pub use spec::CapabilitySpec;
pub use table::Capability;
pub use tracker::{CapabilityCache, CapabilityTracker};
