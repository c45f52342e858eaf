//! The options, the entry point and the output of `crdmatrix eval`.

use crdmatrix_core::Version;
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::versions::{Versions, format_versions};
use crdmatrix_engine::text::escape_multiline;
use crdmatrix_validator::ExpressionResult;
use serde::Serialize;

use super::input::ExpressionArgs;
use crate::reporters::{BOLD, ERROR_STYLE};
use crate::{Error, console};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
The expression is compiled like a new rule of a CRD, but may have any type. Exits with 1 if a version has an error.

Examples:
  crdmatrix eval 'self.all(x, x > 0)' --value '[1, 2]' --schema '{type: array, maxItems: 8, items: {type: integer}}'
  crdmatrix eval 'self.min <= self.max' --crd config/crd --field spec --value @config/samples/widget.yaml")]
pub struct Args {
    #[command(flatten)]
    expression: ExpressionArgs,
    /// Kubernetes versions: 1.30, 1.29..1.34, or a comma-separated list [default: all]
    #[arg(long, value_name = "VERSIONS")]
    k8s: Vec<Versions>,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text", value_parser = ["text", "json"])]
    output: String,
}

#[derive(Serialize)]
struct VersionResult {
    k8s: Version,
    #[serde(flatten)]
    outcome: ExpressionResult,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    let releases = Versions::union(&args.k8s).unwrap_or_else(Versions::all).resolve_releases()?;
    let expression = args.expression.build_expression()?;
    let results: Vec<_> = releases
        .iter()
        .map(|&release| VersionResult { k8s: release.version(), outcome: expression.evaluate(release) })
        .collect();
    if args.output == "json" {
        console::write_stdout(|out| {
            serde_json::to_writer(&mut *out, &serde_json::json!({"format": 1, "results": results}))?;
            writeln!(out)
        })?;
    } else {
        console::print_styled(&render_results(&results))?;
    }
    Ok(if results.iter().any(|result| result.outcome.error.is_some()) { Exit::Unexpected } else { Exit::Success })
}

/// Renders one block for each run of versions that agree.
fn render_results(results: &[VersionResult]) -> String {
    let list_versions = |results: &[VersionResult]| results.iter().map(|result| result.k8s).collect::<Vec<_>>();
    let (mut text, all_versions) = (String::new(), list_versions(results));
    for run in results.chunk_by(|a, b| a.outcome == b.outcome) {
        let ExpressionResult { result, error, result_type, estimated_cost, cost } = &run[0].outcome;
        text += &format!("{BOLD}{}{BOLD:#}\n", format_versions(&list_versions(run), &all_versions));
        let rows = [
            ("result", result.as_ref().and_then(|value| serde_json::to_string(value).ok())),
            ("error", error.clone()),
            ("type", result_type.clone()),
            ("cost", cost.map(|cost| cost.to_string())),
            ("estimate", estimated_cost.map(|cost| cost.to_string())),
        ];
        for (label, value) in rows {
            let Some(value) = value else { continue };
            let style = if label == "error" { ERROR_STYLE } else { anstyle::Style::new() };
            text +=
                &format!("  {style}{label:9}{style:#} {}\n", escape_multiline(&value).replace('\n', "\n            "));
        }
    }
    text
}
