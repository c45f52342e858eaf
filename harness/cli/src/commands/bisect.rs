//! `crdmatrix bisect`.

use std::path::PathBuf;

use crdmatrix_cluster::workspace::create_export_directory;
use crdmatrix_core::{GoVersion, Release, Version};
use crdmatrix_engine::Exit;
use crdmatrix_engine::bisect::{BisectReport, BisectRequest, CommitEvaluator, SearchMethod};
use crdmatrix_engine::config::SetSpec;
use crdmatrix_engine::executor::PlanExecutor;
use crdmatrix_engine::git::{HistoryReader, Repository};
use crdmatrix_engine::sources::InputSpec;
use crdmatrix_engine::text::escape_multiline;

use crate::args::{AllowedChangeArgs, BackendArgs, CatalogArgs, InputArgs, RuleArgs};
use crate::reporters::bisect::{self, Format};
use crate::reporters::{parse_report_path, validate_report_paths, write_report_file};
use crate::{Error, console};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Does not modify the work tree, the index or HEAD. Exits 0 if one commit is found, 1 if skipped commits leave several.

Examples:
  crdmatrix bisect --good v1.2.0 --k8s 1.30 config/crd
  crdmatrix bisect --good v1.2.0 --bad main --k8s 1.30 --generate 'make manifests' -k config/default")]
pub struct Args {
    /// A revision without the failure
    #[arg(long, value_name = "REV")]
    good: String,
    /// A revision with the failure
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    bad: String,
    /// The Kubernetes version to validate against, such as 1.30 or 1.30.3
    #[arg(long, value_name = "VERSION")]
    k8s: Version,
    /// The Go toolchain that the offline search assumes, such as 1.25.5 [default: the official one]
    #[arg(long, value_name = "VERSION", conflicts_with = "live")]
    go: Option<GoVersion>,
    /// Run as if started in this directory of the repository
    #[arg(long, short = 'C', value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// Only consider failures whose file, object, field or message contains this text
    #[arg(long = "match", value_name = "TEXT")]
    matching: Option<String>,
    /// The kind of failure to search for
    #[arg(long, value_enum, default_value_t)]
    find: FailureKind,
    /// Do not start a server to confirm the result
    #[arg(long, conflicts_with = "live")]
    offline: bool,
    /// Search on a real server, without the validator
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    catalogs: CatalogArgs,
    #[command(flatten)]
    rules: RuleArgs,
    /// A shell command that generates the inputs; it runs in a temporary export of each revision
    #[arg(long, value_name = "COMMAND", help_heading = "Inputs")]
    generate: Option<String>,
    /// The format of standard output
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t, help_heading = "Reports")]
    output: Format,
    /// Also write JSON to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path, help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Also write JUnit XML to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path, help_heading = "Reports")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    allowed_changes: AllowedChangeArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum FailureKind {
    /// A rejected document
    #[default]
    Rejection,
    /// A document on which the validator and the server differ
    Divergence,
    /// A breaking change of a CRD since --good, as `crdmatrix diff` reports it
    BreakingChange,
}

pub fn execute(args: &Args, validator: &mut dyn PlanExecutor) -> Result<Exit, Error> {
    validate_report_paths(args.json.iter().chain(&args.junit))?;
    let method = args.select_method()?;
    let repository = Repository::open(&args.repo)?;
    let (good, bad) = (repository.resolve_revision(&args.good)?, repository.resolve_revision(&args.bad)?);
    let endpoints = [good.clone(), bad.clone()];
    let search = BisectRequest { repository: &repository, good, bad, match_pattern: args.matching.as_deref() };
    search.validate_range()?;
    let inputs = InputSpec { versions: vec![args.k8s], ..args.inputs.to_spec() };
    let mut reader = HistoryReader::new(
        &repository,
        &args.repo,
        &inputs,
        args.generate.as_deref(),
        endpoints,
        create_export_directory,
    )?;
    if let Some(path) = reader.find_unknown_path()? {
        return Err(Error::PathNotInHistory { path });
    }
    let mut set = SetSpec { inputs, catalogs: args.catalogs.to_catalogs()?, ..SetSpec::default() };
    args.rules.apply_to(&mut set.rules);
    let mut live = super::create_live_executor(&args.backend.to_options(), &Default::default())?;
    let mut evaluator = CommitEvaluator::new(reader, set, args.k8s, validator, &mut live, bisect::print_event)
        .with_toolchains(args.go.map(|go_version| (args.k8s, go_version)).into_iter().collect());
    if args.find == FailureKind::BreakingChange {
        evaluator = evaluator.with_baseline(&search.good, args.allowed_changes.read_allow_list(None)?)?;
    }
    let result = match method {
        Some(method) => search.run_search(&mut evaluator, method)?,
        None => search.run_confirmed_search(&mut evaluator)?,
    };
    drop(live);
    Ok(args.write_reports(&result))
}

impl Args {
    /// Returns the search method, or `None` to search offline and confirm the result on a server.
    fn select_method(&self) -> Result<Option<SearchMethod>, Error> {
        match (self.find, Release::with_toolchain(self.k8s, self.go)) {
            _ if self.inputs.to_spec().is_empty() => Err(Error::NoBisectInputs),
            (FailureKind::Divergence, _) if self.offline => Err(Error::OfflineDivergenceSearch),
            (FailureKind::Divergence, Ok(_)) => Ok(Some(SearchMethod::Divergence)),
            (_, Ok(_)) if self.offline => Ok(Some(SearchMethod::Offline)),
            (_, Ok(_)) if !self.live => Ok(None),
            (_, Err(error)) if self.offline || self.go.is_some() || self.find != FailureKind::Rejection => {
                Err(error.into())
            }
            _ => Ok(Some(SearchMethod::Live)),
        }
    }

    fn write_reports(&self, result: &BisectReport) -> Exit {
        let report_files = [(Format::Json, &self.json), (Format::Junit, &self.junit)];
        let mut write_results: Vec<_> = (report_files.into_iter())
            .filter_map(|(format, path)| {
                Some(write_report_file(path.as_ref()?, |out| bisect::write_structured(result, format, out)))
            })
            .collect();
        write_results.push(match self.output {
            Format::Text => console::print_styled(&bisect::render_text(result)),
            format => console::write_stdout(|out| bisect::write_structured(result, format, out)),
        });
        result.notes.iter().for_each(|note| console::print_stderr(&format!("note: {}\n", escape_multiline(note))));
        let confirmation_error =
            result.error.iter().map(|failure| Error::ConfirmationFailed { failure: failure.clone() });
        let errors: Vec<_> = write_results.into_iter().filter_map(Result::err).chain(confirmation_error).collect();
        errors.iter().for_each(console::print_error);
        errors.iter().map(Error::exit_code).fold(result.get_exit_code(), Exit::max)
    }
}
