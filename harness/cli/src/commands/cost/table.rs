//! Renders costs for a terminal, with one line for each group of versions that have equal costs.

use std::fmt::{self, Write};

use crdmatrix_core::Version;
use crdmatrix_engine::config::versions::format_versions;
use crdmatrix_engine::policy_costs::ExpressionCost;
use crdmatrix_engine::text::{escape_single_line, format_count, truncate_middle};

use super::cost_report::{CostReport, RuleCosts, SchemaCosts};
use crate::reporters::{BOLD, DIM, ERROR_STYLE, SUCCESS_STYLE, WARNING_STYLE};

const BAR_WIDTH: usize = 20;
const MAX_EXPRESSION_LENGTH: usize = 110;

struct TableWriter<'a> {
    out: String,
    versions: &'a [Version],
    max_percent: f64,
}

pub(super) fn render_table(reports: &[CostReport], versions: &[Version], max_percent: f64) -> String {
    let mut writer = TableWriter { out: String::new(), versions, max_percent };
    let _ = writer.write_reports(reports);
    writer.out
}

/// Formats `number` with thousands separators (`1,048,576`). The estimator uses `u64::MAX` for an unknown cost.
fn format_number(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        1000..1_000_000_000_000 => format!("{},{:03}", format_number(number / 1000), number % 1000),
        u64::MAX => "unbounded".into(),
        _ => format!("{:.1e}", number as f64),
    }
}

fn format_percent(percent: f64) -> String {
    match percent {
        0.0 => "0%".into(),
        ..0.1 => "<0.1%".into(),
        ..10_000.0 => format!("{percent:.1}%"),
        _ => ">100x".into(),
    }
}

impl TableWriter<'_> {
    fn write_reports(&mut self, reports: &[CostReport]) -> fmt::Result {
        for report in reports {
            report.schemas.iter().try_for_each(|schema| self.write_schema(report, schema))?;
            if !report.rejected_by.is_empty() {
                let (name, versions) =
                    (escape_single_line(&report.name), format_versions(&report.rejected_by, self.versions));
                let hint = "so its costs may omit rules; run `crdmatrix check` for details";
                writeln!(
                    self.out,
                    "{ERROR_STYLE}error:{ERROR_STYLE:#} {name} is rejected by {versions} for reasons other than cost, {hint}\n"
                )?;
            }
        }
        let without_rules_count =
            reports.iter().filter(|report| report.schemas.is_empty() && !report.is_failure()).count();
        let failure_count = reports.iter().filter(|report| report.is_failure()).count();
        let (style, all_versions) = (
            if failure_count > 0 { ERROR_STYLE } else { SUCCESS_STYLE.bold() },
            format_versions(self.versions, self.versions),
        );
        write!(self.out, "{style}{} on {all_versions}: ", format_count(reports.len(), "CRD"))?;
        let within_budget_label = format!("within {}% of both budgets", self.max_percent);
        let counts = [
            (failure_count, "over the limit or rejected"),
            (reports.len() - failure_count - without_rules_count, &within_budget_label),
            (without_rules_count, "without rules"),
        ];
        let counts = counts
            .iter()
            .filter(|(crd_count, _)| *crd_count > 0)
            .map(|(crd_count, label)| format!("{crd_count} {label}"));
        writeln!(self.out, "{}{style:#}", counts.collect::<Vec<_>>().join(", "))
    }

    fn write_schema(&mut self, report: &CostReport, schema: &SchemaCosts) -> fmt::Result {
        let title = format!("{} {}", report.name, schema.versions.join(", "));
        writeln!(self.out, "{BOLD}{}{BOLD:#}  {}", escape_single_line(&title), escape_single_line(&report.file))?;
        self.write_row(
            "Kubernetes",
            ["estimate", "cardinality", "cost"],
            &format!("{:28}", "of a rule's 10,000,000"),
            "of the schema's 100,000,000",
        )?;
        writeln!(self.out, "  all rules")?;
        for group in schema.totals.chunk_by(|a, b| a.cost == b.cost) {
            let versions = format_versions(&group.iter().map(|total| total.k8s).collect::<Vec<_>>(), self.versions);
            self.write_row(
                &versions,
                ["", "", &format_number(group[0].cost)],
                &format!("{:28}", ""),
                &self.render_bar(group[0].percent),
            )?;
        }
        schema.rules.iter().try_for_each(|rule| self.write_rule(rule))?;
        writeln!(self.out)
    }

    fn write_rule(&mut self, rule: &RuleCosts) -> fmt::Result {
        let text = rule.expression.split_whitespace().collect::<Vec<_>>().join(" ");
        let kind = if rule.is_message { " (messageExpression)" } else { "" };
        let (target_field, text) =
            (escape_single_line(&rule.target_field), truncate_middle(&text, MAX_EXPRESSION_LENGTH));
        writeln!(self.out, "  line {}, {target_field}{kind}: {DIM}{}{DIM:#}", rule.line, escape_single_line(&text))?;
        for group in rule.costs.chunk_by(|a, b| (a.estimate, a.cardinality) == (b.estimate, b.cardinality)) {
            let (cost, versions) =
                (&group[0], format_versions(&group.iter().map(|entry| entry.k8s).collect::<Vec<_>>(), self.versions));
            let numbers = [cost.estimate, cost.cardinality, cost.cost].map(format_number);
            let schema_percent = format!("{:>7}", format_percent(cost.percent_of_schema_budget));
            self.write_row(
                &versions,
                numbers.each_ref().map(String::as_str),
                &self.render_bar(cost.percent_of_rule_budget),
                &schema_percent,
            )?;
        }
        if let Some(hint) = &rule.hint {
            writeln!(self.out, "    {BOLD}help:{BOLD:#} {}", escape_single_line(hint))?;
        }
        if let Some(marker) = &rule.rewrite_marker {
            writeln!(self.out, "      {DIM}line {}: {}{DIM:#}", rule.line, escape_single_line(marker))?;
        }
        for bound in &rule.bounds {
            writeln!(self.out, "      {DIM}line {}: {}{DIM:#}", bound.line, bound.marker)?;
        }
        Ok(())
    }

    fn write_row(
        &mut self,
        versions: &str,
        [estimate, cardinality, cost]: [&str; 3],
        rule_percent: &str,
        schema_percent: &str,
    ) -> fmt::Result {
        writeln!(
            self.out,
            "    {versions:10} {estimate:>15} {cardinality:>12} {cost:>15}  {rule_percent}  {schema_percent}"
        )
    }

    fn render_bar(&self, percent: f64) -> String {
        let style = if percent > self.max_percent {
            ERROR_STYLE
        } else if percent > self.max_percent / 2.0 {
            WARNING_STYLE
        } else {
            SUCCESS_STYLE
        };
        let filled_width = ((percent / 100.0 * BAR_WIDTH as f64).round() as usize).min(BAR_WIDTH);
        format!(
            "{style}{:>7} {}{style:#}{DIM}{}{DIM:#}",
            format_percent(percent),
            "█".repeat(filled_width),
            "░".repeat(BAR_WIDTH - filled_width)
        )
    }
}

/// Renders the highest run-time cost of each policy expression. `costs` is ordered by expression.
pub(super) fn render_policy_table(costs: &[ExpressionCost], versions: &[Version], max_percent: f64) -> String {
    let mut out = String::new();
    for expression in costs.chunk_by(|a, b| a.policy == b.policy && a.field == b.field) {
        let _ = writeln!(out, "{BOLD}{}{BOLD:#} {}", escape_single_line(&expression[0].policy), expression[0].field);
        for group in expression.chunk_by(|a, b| a.cost == b.cost && a.object == b.object) {
            let ExpressionCost { cost, percent, object, .. } = &group[0];
            let style = if *percent > max_percent { ERROR_STYLE } else { SUCCESS_STYLE };
            let group_versions: Vec<_> = group.iter().map(|entry| entry.k8s).collect();
            let _ = writeln!(
                out,
                "  {style}{:>9} {:>7}{style:#}  {} on {}",
                format_number(*cost),
                format_percent(*percent),
                escape_single_line(object),
                format_versions(&group_versions, versions)
            );
        }
    }
    out
}
