//! Parses the command line and runs the selected command.

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use crdmatrix_engine::Exit;
use crdmatrix_engine::executor::PlanExecutor;

use super::{
    bisect, check, clean, completions, cost, crds, diff, doctor, eval, explain, hunt, init, plan, record, report, run,
    schema, test, versions,
};
use crate::{Error, console};

/// Schemas and expressions are traversed recursively, up to the nesting limits. Unused stack pages are not committed.
const STACK_BYTES: usize = 64 << 20;

const EXIT_CODES: &str = "\
Exit codes (the highest applies):
  0  all as expected
  1  an unexpected rejection or acceptance, or a breaking change
  2  invalid usage, unreadable input, or nothing to validate
  3  the validator and a server differ
  4  a server was unavailable or crashed";

#[derive(Debug, Parser)]
#[command(name = "crdmatrix", version, about, after_help = EXIT_CODES, max_term_width = 110)]
pub(super) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
#[allow(clippy::large_enum_variant, reason = "only one instance is created")]
enum Command {
    /// Predict each version's verdict offline
    Check(check::Args),
    /// Also validate against real API servers, and fail if a prediction differs
    Run(run::Args),
    /// Run suites of create and update tests against CRDs
    Test(test::Args),
    /// Classify the changes between two revisions of CRDs, with a counterexample for each breaking one
    Diff(diff::Args),
    /// Find the first commit that breaks some manifests
    Bisect(bisect::Args),
    /// Record real servers' verdicts next to a case, for offline tests
    Record(record::Args),
    /// Generate cases until the validator and a server differ, then minimize them
    Hunt(hunt::Args),
    /// Show each CEL rule's estimated cost against its budgets
    Cost(cost::Args),
    /// Print a CEL expression's result, type and cost on each version
    Eval(eval::Args),
    /// Write JSON Schemas from CRDs, for editors and kubeconform
    Schema(schema::Args),
    /// Pin sources of CRDs in crdmatrix.lock, and fill the cache
    Crds(crds::Args),
    /// Explain a finding and how to fix it
    Explain(explain::Args),
    /// Create a matrix file from the manifests, kustomizations and charts in a directory
    Init(init::Args),
    /// Print a GitHub Actions job matrix that splits a run into shards
    Plan(plan::Args),
    /// Merge JSON reports and render them in any format
    Report(report::Args),
    /// List the Kubernetes versions that the validator supports
    Versions(versions::Args),
    /// Check each backend's prerequisites on this machine
    Doctor(doctor::Args),
    /// Remove kept servers and the resources of killed runs
    Clean,
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    fn execute(self, validator: &mut dyn PlanExecutor) -> Result<Exit, Error> {
        crate::logging::initialize_logging()?;
        match self {
            Self::Check(args) => check::execute(&args, validator),
            Self::Run(args) => run::execute(&args, validator),
            Self::Test(args) => test::execute(&args, validator),
            Self::Diff(args) => diff::execute(&args),
            Self::Bisect(args) => bisect::execute(&args, validator),
            Self::Record(args) => record::execute(&args, validator),
            Self::Hunt(args) => hunt::execute(&args, validator),
            Self::Cost(args) => cost::execute(&args),
            Self::Eval(args) => eval::execute(&args),
            Self::Schema(args) => schema::execute(&args),
            Self::Crds(args) => crds::execute(&args),
            Self::Explain(args) => explain::execute(&args),
            Self::Init(args) => init::execute(&args),
            Self::Plan(args) => plan::execute(&args),
            Self::Report(args) => report::execute(&args),
            Self::Versions(args) => versions::execute(&args),
            Self::Doctor(args) => doctor::execute(&args),
            Self::Clean => clean::execute(),
            Self::Completions(args) => completions::execute(&args),
        }
    }
}

/// Runs a command line, with `validator` as the offline executor. `arguments` starts with the program name.
pub fn execute(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    validator: &mut dyn PlanExecutor,
) -> Exit {
    let command = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command,
        Err(usage_error) if usage_error.use_stderr() => {
            console::print_stderr(&usage_error.render().ansi().to_string());
            return Exit::BadInput;
        }
        Err(help) => {
            return console::print_styled(&help.render().ansi().to_string())
                .map_or_else(report_error, |()| Exit::Success);
        }
    };
    // Fails if the global pool already exists, which happens when a process runs several commands.
    let _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global();
    let result = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        match thread.spawn_scoped(scope, || command.execute(validator)) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(cause) => Err(Error::SpawnThread(cause)),
        }
    });
    result.unwrap_or_else(report_error)
}

fn report_error(error: Error) -> Exit {
    console::print_error(&error);
    error.exit_code()
}
