//! Formats the output of a hunt.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use crdmatrix_engine::text::{escape_multiline, escape_single_line, format_count, truncate_middle};

use crate::Hunt;
use crate::coverage::{Coverage, MessageCoverage};
use crate::finding::Finding;

/// Lists of uncovered functions and messages are truncated to this length.
const MAX_LISTED_ITEMS: usize = 250;

pub fn render_finding(number: usize, finding: &Finding, path: &Path) -> String {
    let mut text = format!("{number}. {}: {}\n   {}\n", finding.title, finding.divergence.difference, path.display());
    for line in finding.diff.lines().filter(|line| !line.starts_with("@@")) {
        let _ = writeln!(text, "   {}", escape_multiline(&truncate_middle(line, 400)));
    }
    text + "\n"
}

impl Hunt<'_> {
    pub(super) fn render_summary(&self, elapsed: Duration) -> String {
        let (mut text, validated_counts) = (String::new(), self.coverage.count_validated_documents());
        let mut write_row = |label: &str, cells: &mut dyn Iterator<Item = String>| {
            let _ = writeln!(text, "{label:44}{}", cells.map(|cell| format!("{cell:>9}")).collect::<String>());
        };
        write_row("Final request phase", &mut self.pool.list_versions().iter().map(ToString::to_string));
        for (phase, counts) in &self.coverage.phase_counts {
            write_row(&format!("  {}", phase.get_label()), &mut counts.iter().map(ToString::to_string));
        }
        write_row("Documents validated", &mut validated_counts.iter().map(ToString::to_string));

        let Coverage { crd_messages, built_in_messages, .. } = &self.coverage;
        if crd_messages.response_count > 0 {
            let functions: Vec<_> = self.coverage.uncovered_functions.iter().copied().collect();
            text += &render_uncovered("CEL functions never run", &functions, " ");
            text += &render_uncovered("Messages never reached", &crd_messages.uncovered, "\n  ");
        }
        if built_in_messages.response_count > 0 {
            let MessageCoverage { uncovered, total_count, .. } = built_in_messages;
            let title = format!("Messages for built-in kinds never reached ({} of {total_count})", uncovered.len());
            text += &render_uncovered(&title, uncovered, "\n  ");
        }
        if !self.nondeterminism.is_empty() {
            text += "\nNot compared (nondeterministic responses to the same request):\n";
        }
        for (occurrences, [first, second]) in self.nondeterminism.values() {
            let [first, second] =
                [first, second].map(|example| escape_single_line(&truncate_middle(example, 200)).into_owned());
            let _ = writeln!(text, "  {}, such as\n    {first}\n    {second}", format_count(*occurrences, "time"));
        }

        let rate = validated_counts.iter().sum::<usize>() as f64 / elapsed.as_secs_f64();
        let noun = if self.settings.should_compare_servers { "difference" } else { "divergence" };
        let outcome = match self.finding_keys.len() {
            0 => format!("No {noun}"),
            finding_count => {
                format!("{} in {}", format_count(finding_count, noun), self.settings.output_directory.display())
            }
        };
        let (cases, rules) = (format_count(self.case_count, "case"), format_count(self.coverage.rule_count, "rule"));
        let (seed, seconds) = (self.settings.seed, elapsed.as_secs());
        text + &format!(
            "\n{outcome}. Seed {seed}: {cases} with {rules} in {seconds} s, {rate:.0} documents per second.\n"
        )
    }
}

fn render_uncovered(title: &str, names: &[&str], separator: &str) -> String {
    let listed = names[..names.len().min(MAX_LISTED_ITEMS)].join(separator);
    match names.len().saturating_sub(MAX_LISTED_ITEMS) {
        _ if names.is_empty() => format!("\n{title}: none\n"),
        0 => format!("\n{title}:\n  {listed}\n"),
        omitted_count => format!("\n{title}:\n  {listed}{separator}and {omitted_count} more\n"),
    }
}
