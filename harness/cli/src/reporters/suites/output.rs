//! The output options of `crdmatrix test`, and dispatch to its formats.

use std::path::PathBuf;

use crdmatrix_engine::Exit;
use crdmatrix_engine::suite::TestReport;
use crdmatrix_engine::text::escape_single_line;

use super::{json, junit, text};
use crate::reporters::{Verbosity, parse_report_path, validate_report_paths, write_report_file};
use crate::{Error, console};

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Junit,
}

/// The options that select the reports.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct TestOutputArgs {
    /// The format of standard output
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
    /// Also write JUnit XML to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    junit: Option<PathBuf>,
    /// Also write JSON to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    json: Option<PathBuf>,
    /// Show only failures and the summary
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
    /// Show every test, and the server's messages in full
    #[arg(short, long)]
    verbose: bool,
}

impl TestOutputArgs {
    pub fn get_verbosity(&self) -> Verbosity {
        Verbosity::from_flags(self.quiet, self.verbose)
    }

    /// Fails if a report would replace another report or a file that is not a report. Call it before any work.
    pub fn validate_paths(&self) -> Result<(), Error> {
        validate_report_paths(self.junit.iter().chain(&self.json))
    }

    /// Writes every requested report. A write error does not prevent the other reports.
    pub fn write_reports(&self, report: &TestReport) -> Exit {
        let mut results = Vec::new();
        results.extend(self.junit.iter().map(|path| write_report_file(path, |out| junit::write_report(report, out))));
        results.extend(self.json.iter().map(|path| write_report_file(path, |out| json::write_report(report, out))));
        results.push(match self.output {
            Format::Text => console::print_styled(&text::render_report(report, self.get_verbosity())),
            Format::Json => console::write_stdout(|out| json::write_report(report, out)),
            Format::Junit => console::write_stdout(|out| junit::write_report(report, out)),
        });
        for note in report.notes.iter().filter(|_| !self.quiet) {
            console::print_stderr(&format!("note: {}\n", escape_single_line(note)));
        }
        report.errors.iter().for_each(|error| console::print_error(&error.message));
        for column in &report.columns {
            column.error.iter().for_each(|error| console::print_error(format!("{}: {error}", column.k8s)));
        }
        let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        errors.iter().for_each(console::print_error);
        errors.iter().map(Error::exit_code).fold(report.exit_code(), Exit::max)
    }
}
