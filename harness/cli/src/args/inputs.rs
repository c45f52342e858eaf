//! The options that name the inputs.

use std::path::{Path, PathBuf};

use crdmatrix_cluster::SystemNetwork;
use crdmatrix_engine::crd_sources::SourceStore;
use crdmatrix_engine::sources::{HelmRelease, InputSpec};

/// The input options.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Inputs")]
pub struct InputArgs {
    /// YAML or JSON files, directories to search for them, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Validate the output of `kustomize build` for this directory
    #[arg(short, long, value_name = "DIR")]
    kustomize: Vec<PathBuf>,
    /// Validate this chart, including its crds/, as Helm renders it for each Kubernetes version
    #[arg(long, value_name = "CHART")]
    helm: Vec<PathBuf>,
    /// A values file for --helm
    #[arg(long, visible_alias = "helm-values", value_name = "FILE", requires = "helm")]
    values: Vec<PathBuf>,
    /// A value for --helm
    #[arg(long, visible_alias = "helm-set", value_name = "KEY=VALUE", requires = "helm")]
    set: Vec<String>,
    /// The release name for --helm
    #[arg(long, value_name = "NAME", requires = "helm")]
    release_name: Option<String>,
    /// The release namespace for --helm
    #[arg(long, value_name = "NAME", requires = "helm")]
    namespace: Option<String>,
    /// APIs that charts see in addition to the built-in kinds and the input's CRDs, as GROUP/VERSION[/Kind]
    #[arg(long, value_name = "API", value_delimiter = ',')]
    api_versions: Vec<String>,
    /// Files, directories and sources (see `crdmatrix crds --help`) that provide CRDs and are not validated themselves
    #[arg(long, value_name = "PATH|SOURCE")]
    crds: Vec<PathBuf>,
    /// Files and directories with a cluster's admission policies, Namespaces and LimitRanges, which are not validated
    #[arg(long, value_name = "PATH")]
    policies: Vec<PathBuf>,
    /// Exclude the files and directories whose path ends with a match of this glob
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
}

impl InputArgs {
    /// Returns the inputs that the options name.
    pub fn to_spec(&self) -> InputSpec {
        let Self {
            paths,
            kustomize,
            helm,
            values,
            set,
            release_name,
            namespace,
            api_versions,
            crds,
            policies,
            exclude,
        } = self.clone();
        let release = HelmRelease { name: release_name, namespace, api_versions };
        let store = SourceStore::default().with_network(&SystemNetwork);
        InputSpec { paths, kustomize, helm, values, set, release, store, policies, exclude, ..InputSpec::default() }
            .with_crds(&crds, Path::to_owned)
    }
}
