//! The options and the entry point of `crdmatrix cost`.

use std::path::Path;

use crdmatrix_engine::Exit;
use crdmatrix_engine::config::versions::Versions;
use crdmatrix_engine::policy_costs::measure_policy_costs;
use crdmatrix_engine::sources::{InputError, InputSpec};
use rayon::prelude::*;

use super::cost_report::CostReport;
use super::table;
use crate::args::{InputArgs, parse_percent};
use crate::{Error, console};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Without --k8s, costs are estimated for every version of `crdmatrix versions`.

Examples:
  crdmatrix cost config/crd --k8s 1.29..1.34
  crdmatrix cost config/crd --max-percent 80 --top 5")]
pub struct Args {
    /// Kubernetes versions: 1.30, 1.29..1.34, or a comma-separated list
    #[arg(long, value_name = "VERSIONS")]
    k8s: Vec<Versions>,
    /// Fail if a rule, or the total of a schema's rules, exceeds this percentage of its budget
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_percent)]
    max_percent: f64,
    /// List only the N most expensive rules of each schema, and any that exceed the limit
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "table", value_parser = ["table", "json"])]
    output: String,
    #[command(flatten)]
    inputs: InputArgs,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    let mut versions = Versions::union(&args.k8s).unwrap_or_else(Versions::all);
    let version_error = versions.remove_unknown()?;
    let releases = versions.resolve_releases()?;
    let mut inputs = InputSpec { versions: versions.to_vec(), ..args.inputs.to_spec() }.load(Path::new(""));
    inputs.convert_rejections_to_errors();
    inputs.errors.extend(version_error.map(|message| InputError { file: "--k8s".to_owned(), position: None, message }));
    inputs.errors.iter().for_each(console::print_error);
    let crds = inputs.list_crd_variants();
    let policies = measure_policy_costs(&inputs, &releases);
    if crds.is_empty() && policies.is_empty() {
        return Err(Error::NothingToEstimate);
    }
    let build_report = |crd| CostReport::new(crd, &releases, args.max_percent);
    let mut reports: Vec<_> = crds.par_iter().with_max_len(1).map(build_report).collect();
    for schema in reports.iter_mut().flat_map(|report| &mut report.schemas) {
        let mut ranks = 0..args.top.unwrap_or(usize::MAX);
        schema.rules.retain(|rule| ranks.next().is_some() || rule.is_over_limit || rule.hint.is_some());
    }
    if args.output == "json" {
        console::write_stdout(|out| {
            let mut json = serde_json::json!({"format": 1, "crds": reports});
            if !policies.is_empty() {
                json["policies"] = serde_json::json!(policies);
            }
            serde_json::to_writer(&mut *out, &json)?;
            writeln!(out)
        })?;
    } else {
        let versions: Vec<_> = releases.iter().map(|release| release.version()).collect();
        console::print_styled(&table::render_policy_table(&policies, &versions, args.max_percent))?;
        if !reports.is_empty() {
            console::print_styled(&table::render_table(&reports, &versions, args.max_percent))?;
        }
    }
    let is_over_limit = policies.iter().any(|expression| expression.percent > args.max_percent);
    Ok(match (inputs.errors.is_empty(), is_over_limit || reports.iter().any(CostReport::is_failure)) {
        (false, _) => Exit::BadInput,
        (_, true) => Exit::Unexpected,
        _ => Exit::Success,
    })
}
