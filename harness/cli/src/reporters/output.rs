//! The output options, and dispatch to the report formats.

use std::io::{self, Write};
use std::path::PathBuf;

use crdmatrix_engine::Exit;
use crdmatrix_engine::results::{Report, json};

use super::annotation::list_errors;
use super::report_files::{parse_report_path, validate_report_paths, write_report_file};
use super::terminal::{self, Verbosity};
use super::{github, html, junit, markdown, sarif};
use crate::{Error, console};

/// A report format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[allow(missing_docs)]
pub enum Format {
    #[default]
    Table,
    Json,
    Junit,
    Sarif,
    Github,
    Markdown,
    Html,
}

/// The options of every command that produces a report.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct OutputArgs {
    /// The format of standard output
    #[arg(short, long, value_name = "FORMAT", value_enum, default_value_t)]
    pub output: Format,
    /// Also write JUnit XML to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    junit: Option<PathBuf>,
    /// Also write JSON to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    json: Option<PathBuf>,
    /// Also write SARIF to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    sarif: Option<PathBuf>,
    /// Also write a Markdown summary to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    markdown: Option<PathBuf>,
    /// Also write a self-contained HTML page to FILE
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    html: Option<PathBuf>,
    /// Show only failures and the summary
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Show every document, and the server's messages in full
    #[arg(short, long)]
    pub verbose: bool,
}

impl Format {
    fn write_report(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Table => Ok(()),
            Self::Json => json::write_report(report, out),
            Self::Junit => junit::write_report(report, out),
            Self::Sarif => sarif::write_report(report, out),
            Self::Github => github::write_report(report, out),
            Self::Markdown => markdown::write_report(report, out),
            Self::Html => html::write_report(report, out),
        }
    }
}

impl OutputArgs {
    pub fn get_verbosity(&self) -> Verbosity {
        Verbosity::from_flags(self.quiet, self.verbose)
    }

    /// The table also precedes GitHub annotations, so that the job log is readable.
    fn should_show_table(&self) -> bool {
        matches!(self.output, Format::Table | Format::Github)
    }

    /// Returns the indexes of the results whose diagnostics are shown.
    pub fn select_detailed_results(&self, report: &Report) -> Vec<usize> {
        if self.should_show_table() {
            terminal::select_detailed_results(report, self.get_verbosity()).0
        } else {
            Vec::new()
        }
    }

    /// Returns true if the table is the only output, so that only its detailed results need diagnostics.
    pub fn is_table_only(&self) -> bool {
        self.output == Format::Table && self.list_report_files().iter().all(|(_, path)| path.is_none())
    }

    fn list_report_files(&self) -> [(Format, &Option<PathBuf>); 5] {
        [
            (Format::Junit, &self.junit),
            (Format::Json, &self.json),
            (Format::Sarif, &self.sarif),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
        ]
    }

    /// Fails if a report would replace another report or a file that is not a report. Call it before any work.
    pub fn validate_paths(&self) -> Result<(), Error> {
        validate_report_paths(self.list_report_files().into_iter().flat_map(|(_, path)| path))
    }

    /// Writes every requested report. A write error does not prevent the other reports.
    pub fn write_reports(&self, report: &Report) -> Exit {
        let write_file = |(format, path): (Format, &Option<PathBuf>)| {
            write_report_file(path.as_ref()?, |out| format.write_report(report, out)).err()
        };
        let mut errors: Vec<Error> = self.list_report_files().into_iter().filter_map(write_file).collect();
        if self.should_show_table() {
            errors.extend(console::print_styled(&terminal::render_report(report, self.get_verbosity())).err());
        }
        let write_output = |out: &mut dyn Write| self.output.write_report(report, out);
        let written = match self.output {
            Format::Github => console::write_workflow_commands(write_output),
            _ => console::write_stdout(write_output),
        };
        errors.extend(written.err());
        console::print_stderr(&terminal::render_notes_and_errors(
            &report.notes,
            &list_errors(report),
            self.get_verbosity(),
        ));
        errors.iter().for_each(console::print_error);
        errors.iter().map(Error::exit_code).fold(report.exit_code(), Exit::max)
    }
}
