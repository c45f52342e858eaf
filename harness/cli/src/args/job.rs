//! The options that select the manifests and versions to validate.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use crdmatrix_cluster::SystemNetwork;
use crdmatrix_engine::config::matrix::Matrix;
use crdmatrix_engine::config::shard::Shard;
use crdmatrix_engine::config::versions::Versions;
use crdmatrix_engine::config::{JobSpec, SetSpec};
use crdmatrix_engine::plan;
use crdmatrix_validator::{Mode, User};

use super::{AllowedChangeArgs, CatalogArgs, FindingArgs, InputArgs};
use crate::Error;

/// The inputs of a job: manifests given on the command line, or a matrix file.
#[derive(Debug, Clone, clap::Args)]
pub struct JobArgs {
    /// Kubernetes versions: 1.30 (its newest patch), 1.30.3, 1.29..1.34, 1.32.., or a comma-separated list
    #[arg(long, value_name = "VERSIONS")]
    k8s: Vec<Versions>,
    /// Read the manifests, versions and expectations from a matrix file [default: crdmatrix.yaml, if no input is given]
    #[arg(long, value_name = "FILE", conflicts_with = "InputArgs")]
    matrix: Option<PathBuf>,
    /// Validate only this set of the matrix file
    #[arg(long, value_name = "SET", conflicts_with = "InputArgs")]
    only: Vec<String>,
    /// Run one shard of the job, such as 2/6; `crdmatrix report` merges the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    inputs: InputArgs,
    /// Simulate an upgrade: first install the inputs at this git revision, or these files or directories
    #[arg(long, value_name = "REV|PATH", help_heading = "Inputs")]
    from: Vec<String>,
    #[command(flatten)]
    catalogs: CatalogArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    levels: FindingArgs,
    #[command(flatten)]
    allowed_changes: AllowedChangeArgs,
}

/// The options that control how manifests are planned.
#[derive(Debug, Clone, clap::Args)]
pub struct RuleArgs {
    /// Server-side apply, or a plain create as client libraries send it [default: apply]
    #[arg(long, value_parser = JobArgs::create_mode_parser(), help_heading = "Inputs")]
    mode: Option<Mode>,
    /// Skip this kind, given as Kind or group/Kind
    #[arg(long, value_name = "KIND", value_delimiter = ',', help_heading = "Inputs")]
    skip: Vec<String>,
    /// Skip, rather than reject, a custom resource whose CRD is not in the input
    #[arg(long, help_heading = "Inputs")]
    ignore_missing_crds: bool,
    /// The user that admission policies see [default: an administrator]
    #[arg(long = "as", value_name = "USER", help_heading = "Inputs")]
    user: Option<String>,
    /// A group of that user
    #[arg(long = "as-group", value_name = "GROUP", requires = "user", help_heading = "Inputs")]
    groups: Vec<String>,
}

impl RuleArgs {
    /// Overrides `rules` with these options.
    pub fn apply_to(&self, rules: &mut plan::ManifestSet) {
        rules.mode = self.mode.unwrap_or(rules.mode);
        rules.skip.extend_from_slice(&self.skip);
        rules.ignore_missing_crds |= self.ignore_missing_crds;
        if let Some(name) = &self.user {
            rules.user = Some(User::new(name, &self.groups));
        }
    }
}

impl JobArgs {
    /// Returns the value parser for `--mode`.
    pub fn create_mode_parser() -> impl TypedValueParser<Value = Mode> {
        PossibleValuesParser::new(["apply", "create"])
            .map(|mode| if mode == "create" { Mode::Create } else { Mode::Apply })
    }

    /// Returns true if `--k8s` is given.
    pub fn has_versions(&self) -> bool {
        !self.k8s.is_empty()
    }

    /// Builds the job specification from the options and the matrix file, if any. Options take precedence.
    pub fn build_spec(&self) -> Result<JobSpec, Error> {
        let inputs = self.inputs.to_spec();
        let matrix = Matrix::find(self.matrix.as_deref(), inputs == Default::default())?;
        let mut sets = match &matrix {
            Some(matrix) => matrix.select_sets(&self.only)?,
            None if inputs.is_empty() => return Err(Error::NoJobInputs),
            None => vec![SetSpec { inputs, ..SetSpec::default() }],
        };
        let option_catalogs = self.catalogs.to_catalogs()?;
        for SetSpec { rules, from, catalogs, inputs, .. } in &mut sets {
            catalogs.splice(..0, option_catalogs.iter().cloned());
            inputs.store.network = Some(&SystemNetwork);
            if !self.from.is_empty() {
                from.clone_from(&self.from);
            }
            self.rules.apply_to(rules);
        }
        Ok(JobSpec {
            versions: Versions::union(&self.k8s).or_else(|| matrix.as_ref().map(|matrix| matrix.k8s.clone())),
            toolchains: matrix.as_ref().map(|matrix| matrix.go.clone()).unwrap_or_default(),
            sets,
            shard: self.shard,
            strict_wording: matrix.as_ref().is_some_and(|matrix| matrix.strict_wording),
            allow_list: self.allowed_changes.read_allow_list(matrix.as_ref().and_then(Matrix::get_allow_list_path))?,
            levels: self
                .levels
                .to_levels()
                .with_fallback(&matrix.as_ref().map(Matrix::get_finding_levels).unwrap_or_default()),
            matrix,
        })
    }
}
