//! `crdmatrix diff`.

use std::path::PathBuf;

use crdmatrix_cluster::workspace::create_export_directory;
use crdmatrix_diagnostics::diff::{DiffOptions, Severity};
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::BackendName;
use crdmatrix_engine::config::versions::Versions;
use crdmatrix_engine::diff::{DiffReport, DiffRequest, confirm_counterexamples, load_sides};
use crdmatrix_engine::sources::InputSpec;

use crate::args::{AllowedChangeArgs, BackendArgs};
use crate::reporters::diff::{self, Format};
use crate::reporters::{Verbosity, parse_report_path, validate_report_paths, write_report_file};
use crate::{Error, console};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
A side is a file, a directory, - for standard input, a git revision, or REV:PATH. The revision @latest is the
newest tag that HEAD descends from. A revision without a path takes the other side's path.

Examples:
  crdmatrix diff @latest config/crd
  crdmatrix diff origin/main config/crd --markdown comment.md
  crdmatrix diff v1.2.0:deploy/crds v1.3.0 --live --k8s 1.34")]
pub struct Args {
    /// The CRDs before the change
    old: String,
    /// The CRDs after the change
    new: String,
    /// The Kubernetes versions that verify counterexamples [default: all]
    #[arg(long, value_name = "VERSIONS")]
    k8s: Vec<Versions>,
    /// Also send each counterexample to real API servers
    #[arg(long, requires = "k8s")]
    live: bool,
    /// Exclude the files and directories whose path ends with a match of this glob
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// The lowest severity that fails the command
    #[arg(long, value_name = "SEVERITY", value_enum, default_value_t, help_heading = "CRD changes")]
    fail_on: FailingSeverity,
    /// Also report the differences between served versions that the old CRD already has
    #[arg(long, help_heading = "CRD changes")]
    all_version_differences: bool,
    #[command(flatten)]
    allowed_changes: AllowedChangeArgs,
    #[command(flatten)]
    output: DiffOutputArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
enum FailingSeverity {
    #[default]
    Breaking,
    Risky,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reports")]
struct DiffOutputArgs {
    /// The format of standard output
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
    /// Also write JUnit XML to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    junit: Option<PathBuf>,
    /// Also write JSON to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    json: Option<PathBuf>,
    /// Also write SARIF to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    sarif: Option<PathBuf>,
    /// Also write Markdown for a pull request to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    markdown: Option<PathBuf>,
    /// Show only the failing changes, without counterexamples, and the summary
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
    /// Show every change and every counterexample
    #[arg(short, long)]
    verbose: bool,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    validate_report_paths(args.output.list_report_files().map(|(_, path)| path))?;
    let backend = args.backend.to_options();
    if args.live && backend.backend == Some(BackendName::Existing) {
        return Err(Error::ExistingBackendUnsupported { feature: "diff", reason: "it must install both CRDs" });
    }
    let versions = Versions::union(&args.k8s).unwrap_or_else(Versions::all);
    let releases = versions.resolve_releases()?;
    let allow_list = args.allowed_changes.read_allow_list(None)?;
    // A chart is rendered once, for the newest version.
    let newest_version = versions.to_vec().pop().into_iter().collect();
    let input_options = InputSpec { exclude: args.exclude.clone(), versions: newest_version, ..InputSpec::default() };
    let [old, new] = load_sides([&args.old, &args.new], &input_options, create_export_directory)?;
    let request = DiffRequest {
        names: [&old.name, &new.name],
        inputs: [&old.inputs, &new.inputs],
        options: DiffOptions { releases: &releases, should_include_existing_differences: args.all_version_differences },
        allow_list: &allow_list,
        failing_severity: match args.fail_on {
            FailingSeverity::Breaking => Severity::Breaking,
            FailingSeverity::Risky => Severity::Risky,
        },
    };
    let mut report = request.compare_inputs();
    if args.live {
        let mut executor = super::create_live_executor(&backend, &Default::default())?;
        confirm_counterexamples(&mut report, &mut executor, &versions.to_vec());
    }
    Ok(args.output.write_reports(&report))
}

impl DiffOutputArgs {
    fn list_report_files(&self) -> impl Iterator<Item = (Format, &PathBuf)> {
        let files = [
            (Format::Junit, &self.junit),
            (Format::Json, &self.json),
            (Format::Sarif, &self.sarif),
            (Format::Markdown, &self.markdown),
        ];
        files.into_iter().filter_map(|(format, path)| Some((format, path.as_ref()?)))
    }

    /// Writes every requested report. A write error does not prevent the other reports.
    fn write_reports(&self, report: &DiffReport) -> Exit {
        let write_file =
            |(format, path): (Format, &PathBuf)| write_report_file(path, |out| format.write_report(report, out));
        let mut results: Vec<_> = self.list_report_files().map(write_file).collect();
        results.push(diff::print_report(report, self.output, Verbosity::from_flags(self.quiet, self.verbose)));
        let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        errors.iter().for_each(console::print_error);
        errors.iter().map(Error::exit_code).fold(report.exit_code(), Exit::max)
    }
}
