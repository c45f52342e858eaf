//! The specification of a job, before its inputs are read.

use super::matrix::{Expectation, KnownDivergence, Matrix};
use super::shard::Shard;
use super::versions::Versions;
use super::{FindingLevels, Toolchains};
use crate::crd_sources::Catalog;
use crate::diff::AllowList;
use crate::plan;
use crate::sources::InputSpec;

/// The command-line options merged with the matrix file.
#[derive(Debug, Clone, Default)]
pub struct JobSpec {
    /// `None` if neither the options nor the matrix file specify versions.
    pub versions: Option<Versions>,
    /// The Go toolchains that predictions assume.
    pub toolchains: Toolchains,
    /// The matrix file's sets, or a single unnamed set.
    pub sets: Vec<SetSpec>,
    /// The shard to run.
    pub shard: Option<Shard>,
    /// Whether a message difference alone is a divergence.
    pub strict_wording: bool,
    /// The allowed and denied findings.
    pub levels: FindingLevels,
    /// The intended changes of CRDs in an upgrade.
    pub allow_list: AllowList,
    /// The matrix file, for its server settings.
    pub matrix: Option<Matrix>,
}

impl JobSpec {
    /// Returns the versions to validate against, oldest first.
    pub fn list_versions(&self) -> Vec<crdmatrix_core::Version> {
        self.versions.as_ref().map(Versions::to_vec).unwrap_or_default()
    }
}

/// A set of manifests that are validated together, with their expectations.
#[derive(Debug, Clone, Default)]
pub struct SetSpec {
    /// Empty outside a matrix file.
    pub name: String,
    /// The inputs to read.
    pub inputs: InputSpec,
    /// The catalogs that provide the CRDs which the inputs lack, in order of preference.
    pub catalogs: Vec<Catalog>,
    /// The upgrade source: a revision, paths, or empty for no upgrade.
    pub from: Vec<String>,
    /// The planning options. `files` is filled in after the inputs are read.
    pub rules: plan::ManifestSet,
    /// The last matching entry applies.
    pub expect: Vec<Expectation>,
    /// The tolerated divergences.
    pub known_divergences: Vec<KnownDivergence>,
}
