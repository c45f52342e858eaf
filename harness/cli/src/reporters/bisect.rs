//! The progress output and the output formats of `bisect`.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use annotate_snippets::{Level, Renderer};
use anstyle::{AnsiColor, Style};
use crdmatrix_engine::bisect::{
    BisectEvent, BisectReport, Candidate, CommitStatus, DependencyChange, FieldChange, SearchMethod,
};
use crdmatrix_engine::git::Commit;
use crdmatrix_engine::text::{escape_multiline, escape_single_line, format_count, truncate_middle};
use junit_report::{ReportBuilder, TestSuite};

use super::diagnostic::{render_error, render_hints};
use super::{BOLD, junit};
use crate::console;

/// Truncation limits for lists, diffs and messages in text output. JSON output is not truncated.
const MAX_LIST_ITEMS: usize = 20;
const MAX_DIFF_LINES: usize = 60;
const MAX_LINE_BYTES: usize = 900;

/// The output format of a [`BisectReport`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Junit,
}

/// Prints `event` to standard error.
pub fn print_event(event: BisectEvent) {
    match event {
        BisectEvent::CommitClassified { commit, status } => {
            let label = match status {
                CommitStatus::Good => "good".to_owned(),
                CommitStatus::Bad => "bad".to_owned(),
                CommitStatus::Skip(reason) => {
                    format!("skipped: {}", escape_single_line(reason.lines().next().unwrap_or_default()))
                }
            };
            console::print_stderr(&format!("{commit:.9} {label}\n"));
        }
        BisectEvent::SearchingOnServer { reason } => {
            console::print_stderr(&format!("{}; searching on the server\n", escape_multiline(reason)))
        }
    }
}

/// Writes JSON or JUnit. Writes nothing for `Format::Text`: styled text comes from [`render_text`].
pub fn write_structured(report: &BisectReport, format: Format, output: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text => return Ok(()),
        Format::Json => serde_json::to_writer_pretty(&mut *output, report)?,
        Format::Junit => ReportBuilder::new()
            .add_testsuite(build_test_suite(report))
            .build()
            .write_xml(&mut *output)
            .map_err(io::Error::other)?,
    }
    writeln!(output)
}

fn build_test_suite(report: &BisectReport) -> TestSuite {
    let plain_text = anstream::adapter::strip_str(&render_text(report)).to_string();
    let mut suite = TestSuite::new(&format!("Bisect on Kubernetes {}", report.k8s));
    suite.add_testcase(junit::create_test_case(
        format!("first bad commit on {}", report.k8s),
        junit::create_failure("first-bad-commit", &plain_text),
    ));
    suite.add_testcases(report.error.iter().map(|error| {
        junit::create_test_case(format!("server on {}", report.k8s), junit::create_error("no-server", error))
    }));
    suite
}

/// Renders the report as styled text for a terminal.
pub fn render_text(report: &BisectReport) -> String {
    let mut text = String::new();
    let _ = write_text(report, &mut text);
    text
}

fn write_text(report: &BisectReport, output: &mut String) -> fmt::Result {
    if let Some(Commit { hash, author, date, subject }) = &report.commit {
        writeln!(output, "{BOLD}{hash}{BOLD:#} is the first bad commit")?;
        writeln!(output, "  {}\n  {}, {date}", escape_single_line(subject), escape_single_line(author))?;
    } else {
        writeln!(output, "{BOLD}The first bad commit is one of these {}{BOLD:#}", report.candidates.len())?;
        write_list(output, &report.candidates, "commit", |output, Candidate { commit, skipped }| {
            let status = skipped
                .as_ref()
                .map_or("bad".to_owned(), |reason| format!("skipped: {}", reason.lines().next().unwrap_or_default()));
            writeln!(
                output,
                "  {} {}\n    {}",
                commit.hash,
                escape_single_line(&commit.subject),
                escape_single_line(&status)
            )
        })?;
        writeln!(
            output,
            "The last good commit is {} {}",
            report.last_good.hash,
            escape_single_line(&report.last_good.subject)
        )?;
    }
    let mut printed_diffs = Vec::new();
    write_list(output, &report.failures, "failure", |output, failure| {
        let location = format!("{}:{}", failure.subject.file, failure.cause.line.unwrap_or(failure.subject.line));
        writeln!(
            output,
            "\n{BOLD}{}{BOLD:#}  {}",
            escape_single_line(&failure.subject.format_label()),
            escape_single_line(&location)
        )?;
        for line in failure.message.lines().filter(|_| failure.errors.is_empty()) {
            writeln!(output, "  {}", escape_multiline(&truncate_middle(line, MAX_LINE_BYTES)))?;
        }
        write_list(output, &failure.errors, "error", |output, error_group| {
            let group = render_error(Level::ERROR, &error_group.error, &failure.subject.file, &failure.document);
            writeln!(output, "{}", Renderer::styled().render(&[group.elements(render_hints(error_group, false))]))
        })?;
        for change in &failure.changes {
            if !printed_diffs.contains(&&change.diff) {
                printed_diffs.push(&change.diff);
                write_change(change, output)?;
            }
        }
        Ok(())
    })?;
    if !report.dependencies.is_empty() {
        writeln!(output, "\n{BOLD}Changed dependencies{BOLD:#}")?;
    }
    write_list(output, &report.dependencies, "change", |output, DependencyChange { file, name, from, to }| {
        let [from, to] = [from, to].map(|version| if version.is_empty() { "none" } else { version });
        writeln!(output, "  {}", escape_single_line(&format!("{file}: {name} {from} → {to}")))
    })?;
    let method_description = match (report.search, report.confirmed) {
        (SearchMethod::Offline, false) => format!("offline for {}; not confirmed by a server", report.k8s),
        (SearchMethod::Offline, true) => format!("offline; confirmed by a real {} server", report.k8s),
        _ => format!("on a real {} server", report.k8s),
    };
    writeln!(output, "\nSearched {} {method_description}", format_count(report.commit_count, "commit"))
}

fn write_change(change: &FieldChange, output: &mut String) -> fmt::Result {
    let field = if change.field.is_empty() { String::new() } else { format!(" at {}", change.field) };
    writeln!(output, "\n  The change{}:", escape_single_line(&format!(" in {}{field}", change.file)))?;
    let mut lines = change.diff.lines().skip(2);
    for line in lines.by_ref().take(MAX_DIFF_LINES) {
        let style = match line.bytes().next() {
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        writeln!(output, "    {style}{}{style:#}", escape_multiline(&truncate_middle(line, MAX_LINE_BYTES)))?;
    }
    write_omitted_count(output, lines.count(), "line")
}

fn write_list<'a, T>(
    output: &mut String,
    items: &'a [T],
    noun: &str,
    mut write_item: impl FnMut(&mut String, &'a T) -> fmt::Result,
) -> fmt::Result {
    items.iter().take(MAX_LIST_ITEMS).try_for_each(|item| write_item(output, item))?;
    write_omitted_count(output, items.len().saturating_sub(MAX_LIST_ITEMS), noun)
}

fn write_omitted_count(output: &mut String, omitted_count: usize, noun: &str) -> fmt::Result {
    if omitted_count == 0 {
        Ok(())
    } else {
        writeln!(
            output,
            "  … and {}; use --output json for the full output",
            format_count(omitted_count, &format!("more {noun}"))
        )
    }
}
