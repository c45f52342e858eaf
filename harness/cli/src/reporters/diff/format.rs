//! Dispatches to the formats.

use std::io::{self, Write};

use crdmatrix_engine::diff::{DiffReport, write_json};

use super::details::{list_annotations, list_errors};
use super::{junit, markdown, terminal};
use crate::reporters::terminal::render_notes_and_errors;
use crate::reporters::{Verbosity, github, sarif};
use crate::{Error, console};

/// A format of a comparison.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[allow(missing_docs)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Sarif,
    Github,
    Markdown,
}

impl Format {
    /// Writes `report` in this format. The text format is only printed, by [`print_report`].
    pub fn write_report(self, report: &DiffReport, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Text => Ok(()),
            Self::Json => write_json(report, out),
            Self::Junit => junit::write_report(report, out),
            Self::Sarif => {
                sarif::write_annotations(list_annotations(report), None, list_errors(report).is_empty(), out)
            }
            Self::Github => github::write_annotations(list_annotations(report), out),
            Self::Markdown => markdown::write_report(report, out),
        }
    }
}

/// Writes `report` to standard output, and its notes and errors to standard error.
pub fn print_report(report: &DiffReport, format: Format, verbosity: Verbosity) -> Result<(), Error> {
    let print_text = || console::print_styled(&terminal::render_report(report, verbosity));
    let write_output = |out: &mut dyn Write| format.write_report(report, out);
    let result = match format {
        Format::Text => print_text(),
        Format::Github => print_text().and_then(|()| console::write_workflow_commands(write_output)),
        _ => console::write_stdout(write_output),
    };
    console::print_stderr(&render_notes_and_errors(&report.notes, &list_errors(report), verbosity));
    result
}
