//! Renders the results of suites for a terminal: the failures, the uncovered rules, and a summary.

use std::collections::BTreeMap;

use anstyle::Style;
use crdmatrix_core::Version;
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::versions::format_versions;
use crdmatrix_engine::suite::{Coverage, TestOutcome, TestReport, TestResult, TestStatus};
use crdmatrix_engine::text::{escape_single_line, format_count, truncate_middle};

use crate::reporters::{BOLD, DIM, ERROR_STYLE, SUCCESS_STYLE, Verbosity};

/// Longer lines and messages are truncated without `--verbose`.
const MAX_LINE_BYTES: usize = 600;
const MAX_MESSAGE_LINES: usize = 40;
const MAX_RULE_BYTES: usize = 100;

pub(super) fn render_report(report: &TestReport, verbosity: Verbosity) -> String {
    let (mut text, versions) = (String::new(), report.list_versions());
    for test in &report.tests {
        let status = test.get_worst_status();
        // A server's failure is reported once, not for each test.
        let is_failure = |outcome: &TestOutcome| (TestStatus::Failed..TestStatus::NoResponse).contains(&outcome.status);
        if test.outcomes.iter().any(is_failure) || verbosity == Verbosity::Verbose {
            let (style, name) = (get_style(status), escape_single_line(&test.name));
            let location = format!("{}:{}", escape_single_line(&test.file), test.line);
            text += &format!("{style}{status}{style:#} {BOLD}{name}{BOLD:#} {DIM}({location}){DIM:#}\n");
            text += &render_failures(test, &versions, verbosity);
        }
    }
    if let Some(coverage) = &report.coverage {
        if verbosity != Verbosity::Quiet || coverage.is_insufficient() {
            text += &list_uncovered_rules(coverage);
        }
        let style = if coverage.is_insufficient() { ERROR_STYLE } else { BOLD };
        text += &format!("{style}{}{style:#}\n", format_coverage_summary(coverage));
    }
    if !report.tests.is_empty() {
        text += &render_summary(report, &versions);
    }
    text
}

fn get_style(status: TestStatus) -> Style {
    match status {
        TestStatus::Passed => SUCCESS_STYLE,
        TestStatus::Skipped => DIM,
        _ => ERROR_STYLE,
    }
}

/// Renders each distinct failure of `test`, with the versions that have it.
fn render_failures(test: &TestResult, versions: &[Version], verbosity: Verbosity) -> String {
    let mut failures: Vec<(&TestOutcome, Vec<Version>)> = Vec::new();
    for (outcome, &version) in
        test.outcomes.iter().zip(versions).filter(|(outcome, _)| outcome.status > TestStatus::Passed)
    {
        match failures.iter_mut().find(|(other, _)| *other == outcome) {
            Some((_, same_versions)) => same_versions.push(version),
            None => failures.push((outcome, vec![version])),
        }
    }
    let (max_lines, max_bytes) =
        if verbosity == Verbosity::Verbose { (usize::MAX, usize::MAX) } else { (MAX_MESSAGE_LINES, MAX_LINE_BYTES) };
    let mut text = String::new();
    for (outcome, same_versions) in &failures {
        let mut lines =
            outcome.message.lines().map(|line| escape_single_line(&truncate_middle(line, max_bytes)).into_owned());
        let shown: Vec<_> = lines.by_ref().take(max_lines).collect();
        text += &format!("  {BOLD}{}{BOLD:#}: {}\n", format_versions(same_versions, versions), shown.join("\n    "));
        if lines.next().is_some() {
            text += "    … pass --verbose for the rest\n";
        }
    }
    if failures.is_empty() { text } else { text + "\n" }
}

/// Returns one line for each rule that is not covered.
pub(super) fn list_uncovered_rules(coverage: &Coverage) -> String {
    let mut text = String::new();
    for rule in coverage.rules.iter().filter(|rule| !rule.is_covered()) {
        let gap = match (rule.has_passed, rule.has_failed) {
            (true, _) => "never failed",
            (_, true) => "never passed",
            _ => "never evaluated",
        };
        let field = if rule.field.is_empty() { "the root" } else { &rule.field };
        let source = rule.rule.split_whitespace().collect::<Vec<_>>().join(" ");
        let line =
            format!("{}:{}: {gap} on {field}: {}", rule.file, rule.line, truncate_middle(&source, MAX_RULE_BYTES));
        text += &format!("{}\n", escape_single_line(&line));
    }
    text
}

pub(super) fn format_coverage_summary(coverage: &Coverage) -> String {
    // Rounded down, so that an uncovered rule never shows as 100%.
    let (percent, total) = ((coverage.percent * 10.0).floor() / 10.0, format_count(coverage.rules.len(), "rule"));
    let limit = if coverage.is_insufficient() {
        format!(", below --min-coverage {}", coverage.min_percent)
    } else {
        String::new()
    };
    format!("Rule coverage: {} of {total} seen to pass and to fail ({percent}%){limit}", coverage.count_covered())
}

fn render_summary(report: &TestReport, versions: &[Version]) -> String {
    let mut counts = BTreeMap::from([(TestStatus::Passed, 0)]);
    for test in &report.tests {
        *counts.entry(test.get_worst_status()).or_default() += 1;
    }
    let counts: Vec<_> = counts.iter().rev().map(|(status, count)| format!("{count} {status}")).collect();
    let style = if report.exit_code() == Exit::Success { SUCCESS_STYLE } else { ERROR_STYLE };
    let (total, versions) = (format_count(report.tests.len(), "test"), format_versions(versions, versions));
    format!("{style}{total} on {versions}: {}{style:#}\n", counts.join(", "))
}
