//! `crdmatrix test`.

use std::path::PathBuf;

use crdmatrix_cluster::SystemNetwork;
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::versions::Versions;
use crdmatrix_engine::config::{BackendName, ServerSettings, Toolchains};
use crdmatrix_engine::crd_sources::SourceStore;
use crdmatrix_engine::executor::PlanExecutor;
use crdmatrix_engine::results::InputError;
use crdmatrix_engine::suite::{RunOptions, SuiteInputs, Suites};

use crate::Error;
use crate::args::{BackendArgs, parse_percent};
use crate::reporters::progress::ProgressDisplay;
use crate::reporters::suites::TestOutputArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
A suite has the format of openshift/api's tests. Without --k8s, it runs on every version of `crdmatrix versions`.

Examples:
  crdmatrix test tests/ --crds config/crd
  crdmatrix test tests/ --crds config/crd --min-coverage 90 --junit report.xml
  crdmatrix test tests/ --crds config/crd --live --k8s 1.30,1.34")]
pub struct Args {
    /// Suite files, or directories to search for them
    #[arg(value_name = "SUITE", required = true)]
    paths: Vec<PathBuf>,
    /// Files, directories and sources with the CRDs under test [default: each suite's `crds`]
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// Files and directories with admission policies, Namespaces and LimitRanges that apply to every suite
    #[arg(long, value_name = "PATH")]
    policies: Vec<PathBuf>,
    /// Exclude the files and directories whose path ends with a match of this glob
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Run only the tests whose name, or whose suite's name, contains this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Kubernetes versions: 1.30 (its newest patch), 1.30.3, 1.29..1.34, 1.32.., or a comma-separated list
    #[arg(long, value_name = "VERSIONS")]
    k8s: Vec<Versions>,
    /// The Go toolchain of a vendor's build: 1.25.5, 1.31=1.24.9, or a comma-separated list [default: the official one]
    #[arg(long, value_name = "TOOLCHAINS", conflicts_with = "live")]
    go: Option<Toolchains>,
    /// List the CEL rules that no test has seen both pass and fail
    #[arg(long)]
    coverage: bool,
    /// Like --coverage, and fail if less than this percentage of the rules is covered
    #[arg(long, value_name = "N", value_parser = parse_percent)]
    min_coverage: Option<f64>,
    /// Also run the tests on real API servers, and fail if a prediction differs
    #[arg(long)]
    live: bool,
    /// With --live, also treat a message difference as a divergence
    #[arg(long, requires = "live")]
    strict_wording: bool,
    #[command(flatten)]
    output: TestOutputArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn execute(args: &Args, validator: &mut dyn PlanExecutor) -> Result<Exit, Error> {
    args.output.validate_paths()?;
    let backend = args.backend.to_options();
    if backend.backend == Some(BackendName::Existing) {
        return Err(Error::ExistingBackendUnsupported { feature: "test", reason: "it must store objects" });
    }
    if !args.live && backend != Default::default() {
        return Err(Error::ServerOptionWithoutLive);
    }
    let (mut versions, toolchains) = (Versions::union(&args.k8s), args.go.clone().unwrap_or_default());
    let version_error = if args.live { None } else { versions.get_or_insert_with(Versions::all).remove_unknown()? };
    let options = RunOptions {
        versions: versions.ok_or(Error::MissingVersions)?.to_vec(),
        toolchains,
        min_coverage: args.min_coverage.or(args.coverage.then_some(0.0)),
        strict_wording: args.strict_wording,
    };
    let suites = Suites::load(&SuiteInputs {
        paths: args.paths.clone(),
        crds: args.crds.clone(),
        store: SourceStore::default().with_network(&SystemNetwork),
        policies: args.policies.clone(),
        exclude: args.exclude.clone(),
        filter: args.filter.clone(),
    });
    let mut report = if args.live {
        let progress = ProgressDisplay::new(args.output.get_verbosity());
        suites.run(&options, validator, Some(&mut progress.create_executor(&backend, &ServerSettings::default())?))
    } else {
        suites.run(&options, validator, None)
    };
    report.errors.extend(version_error.map(InputError::new));
    Ok(args.output.write_reports(&report))
}
