//! `crdmatrix hunt`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser};
use crdmatrix_differential::generate::{EDITS_FAMILY, FAMILIES, Sample};
use crdmatrix_differential::{ExecutorPool, HuntSettings};
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::BackendName;
use crdmatrix_engine::config::versions::Versions;
use crdmatrix_engine::executor::PlanExecutor;
use crdmatrix_engine::plan::{ManifestFile, ManifestSet, Plan};
use crdmatrix_engine::redaction::is_sensitive;
use crdmatrix_engine::sources::InputSpec;

use crate::args::BackendArgs;
use crate::reporters::hunt::TerminalHuntReporter;
use crate::{Error, console};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Each finding is minimized and written with a recording of the servers' verdicts. Exits 3 if there is a finding.
Stops at the first limit that is reached; the default is --time 1m.

Examples:
  crdmatrix hunt --k8s 1.34 --time 10m
  crdmatrix hunt config/crd config/samples --k8s 1.30,1.34
  crdmatrix hunt --between 1.33,1.34")]
pub struct Args {
    /// Generate cases by mutating the CRDs and resources in these files or directories
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the validator with these versions [default: the newest version that conda-forge has]
    #[arg(long, value_name = "VERSIONS")]
    k8s: Vec<Versions>,
    /// Compare real servers of consecutive versions in this list instead
    #[arg(long, value_name = "VERSIONS", conflicts_with = "k8s")]
    between: Vec<Versions>,
    /// The random seed; the same seed generates the same cases [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Generate only these case families [default: all, or edits if PATH is given]
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = create_family_parser())]
    focus: Vec<String>,
    /// Treat any message difference as a divergence; always enabled for the CEL families
    #[arg(long)]
    strict_wording: bool,
    /// The output directory for findings
    #[arg(long, value_name = "DIR", default_value = "hunted")]
    out: PathBuf,
    /// Stop after this duration, such as 90s, 20m or 1h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, help_heading = "Limits")]
    time: Option<Duration>,
    /// Stop after this many cases; most have dozens of documents
    #[arg(long, value_name = "N", help_heading = "Limits")]
    cases: Option<NonZeroUsize>,
    /// Stop after each version has validated this many documents
    #[arg(long, value_name = "N", help_heading = "Limits")]
    documents: Option<NonZeroUsize>,
    /// Stop after this many findings
    #[arg(long, value_name = "N", default_value = "50", help_heading = "Limits")]
    findings: NonZeroUsize,
    #[command(flatten)]
    backend: BackendArgs,
}

fn create_family_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(FAMILIES.iter().map(|family| PossibleValue::new(family.name).help(family.description)))
}

fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let nanoseconds = crdmatrix_core::go::time::parse_duration(text).ok().and_then(|signed| u64::try_from(signed).ok());
    nanoseconds.map(Duration::from_nanos).ok_or("expected a duration such as 90s, 20m or 1h")
}

pub fn execute(args: &Args, validator: &mut dyn PlanExecutor) -> Result<Exit, Error> {
    if args.backend.to_options().backend == Some(BackendName::Existing) {
        return Err(Error::ExistingBackendUnsupported { feature: "hunt", reason: "it installs thousands of CRDs" });
    }
    let versions = match (Versions::union(&args.between), Versions::union(&args.k8s)) {
        (Some(between), _) if between.to_vec().len() < 2 => {
            return Err(crdmatrix_differential::Error::TooFewVersions.into());
        }
        (Some(between), _) => between.to_vec(),
        (_, Some(versions)) => versions.resolve_releases().map(|_| versions.to_vec())?,
        _ => Versions::downloadable().to_vec().pop().into_iter().collect(),
    };
    let is_selected = |name: &str| match &args.focus[..] {
        [] => (name == EDITS_FAMILY) != args.paths.is_empty(),
        focus => focus.iter().any(|family| family == name),
    };
    let (samples, load_exit) =
        if is_selected(EDITS_FAMILY) { load_samples(&args.paths)? } else { (Vec::new(), Exit::Success) };
    let is_unlimited = args.cases.is_none() && args.documents.is_none();
    let settings = HuntSettings {
        seed: args.seed.unwrap_or_else(|| fastrand::u32(..).into()),
        families: FAMILIES.iter().filter(|family| is_selected(family.name)).collect(),
        should_compare_servers: !args.between.is_empty(),
        should_compare_messages: args.strict_wording,
        max_cases: args.cases.map(usize::from),
        max_documents: args.documents.map(usize::from),
        timeout: args.time.or(is_unlimited.then_some(DEFAULT_TIME_LIMIT)),
        max_findings: args.findings.into(),
        output_directory: args.out.clone(),
    };
    let mut servers = super::create_live_executor(&args.backend.to_options(), &Default::default())?;
    let pool = ExecutorPool::start(&mut servers, validator, &versions, &TerminalHuntReporter)?;
    Ok(crdmatrix_differential::run_hunt(&settings, pool, samples)?.max(load_exit))
}

/// Returns the CRDs in `paths` with their resources, and `Exit::BadInput` if any input was unreadable.
fn load_samples(paths: &[PathBuf]) -> Result<(Vec<Sample>, Exit), Error> {
    let inputs = InputSpec { paths: paths.to_vec(), ..InputSpec::default() }.load(Path::new(""));
    inputs.errors.iter().for_each(console::print_error);
    let files = inputs.files.iter().map(|file| ManifestFile {
        path: file.path.clone(),
        // Findings are written to files that are meant to be shared.
        objects: file
            .documents
            .iter()
            .filter(|document| !is_sensitive(&document.yaml))
            .map(|document| document.yaml.value().clone())
            .collect(),
        ..ManifestFile::default()
    });
    match Sample::collect_from_plan(&Plan::new(&[ManifestSet { files: files.collect(), ..ManifestSet::default() }])) {
        samples if samples.is_empty() => Err(Error::NothingToMutate),
        samples => Ok((samples, if inputs.errors.is_empty() { Exit::Success } else { Exit::BadInput })),
    }
}
