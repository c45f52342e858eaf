//! `crdmatrix report`.

use std::path::PathBuf;

use crdmatrix_engine::Exit;
use crdmatrix_engine::results::Report;

use crate::Error;
use crate::reporters::OutputArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
The exit code is that of the whole job, and 2 if a shard is missing.

Example:
  crdmatrix report shards/*.json --html report.html --junit junit.xml")]
pub struct Args {
    /// JSON written by `check` or `run`
    #[arg(value_name = "RESULTS", required = true)]
    results: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    args.output.validate_paths()?;
    // The process is about to exit, which frees a large report much faster than dropping it.
    Ok(args.output.write_reports(&std::mem::ManuallyDrop::new(Report::merge(&args.results))))
}
