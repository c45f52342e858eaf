//! `crdmatrix run`.

use crdmatrix_cluster::executor::LiveExecutor;
use crdmatrix_cluster::workspace::create_export_directory;
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::matrix::Matrix;
use crdmatrix_engine::config::versions::{Versions, get_sort_key};
use crdmatrix_engine::config::{BackendName, ServerSettings};
use crdmatrix_engine::executor::{PlanExecutor, VersionResults};
use crdmatrix_engine::job::Job;
use crdmatrix_engine::plan::Plan;

use crate::Error;
use crate::args::{BackendArgs, JobArgs};
use crate::reporters::OutputArgs;
use crate::reporters::progress::ProgressDisplay;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  crdmatrix run config/crd config/samples --k8s 1.30,1.34
  crdmatrix run --matrix crdmatrix.yaml --backend kind --junit report.xml")]
pub struct Args {
    /// Also treat a message difference as a divergence
    #[arg(long)]
    strict_wording: bool,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    backend: BackendArgs,
    /// Enable or disable feature gates on the servers; disables the comparison with the validator
    #[arg(long, value_name = "NAME=BOOL", value_delimiter = ',', value_parser = parse_feature_gate, help_heading = "Servers")]
    feature_gates: Vec<(String, bool)>,
    /// Pass an additional flag to kube-apiserver
    #[arg(long, value_name = "--NAME=VALUE", allow_hyphen_values = true, help_heading = "Servers")]
    server_flag: Vec<String>,
}

fn parse_feature_gate(text: &str) -> Result<(String, bool), &'static str> {
    let gate = text.split_once('=').and_then(|(name, value)| Some((name.to_owned(), value.parse().ok()?)));
    gate.ok_or("expected NAME=true or NAME=false")
}

pub fn execute(args: &Args, validator: &mut dyn PlanExecutor) -> Result<Exit, Error> {
    args.output.validate_paths()?;
    let mut spec = args.job.build_spec()?;
    spec.strict_wording |= args.strict_wording;
    let backend = spec
        .matrix
        .as_ref()
        .map_or_else(|| args.backend.to_options(), |matrix| matrix.merge_backend_options(args.backend.to_options()));
    let mut settings = spec.matrix.as_ref().map(Matrix::get_server_settings).unwrap_or_default();
    settings.feature_gates.extend(args.feature_gates.iter().cloned());
    settings.flags.extend_from_slice(&args.server_flag);
    let is_existing_cluster = backend.backend == Some(BackendName::Existing);
    if spec.versions.is_none() && !is_existing_cluster {
        return Err(Error::MissingVersions);
    }
    if is_existing_cluster && spec.sets.iter().any(|set| !set.from.is_empty()) {
        return Err(Error::ExistingBackendUnsupported {
            feature: "--from",
            reason: "it must install the old manifests",
        });
    }
    if is_existing_cluster && !args.job.has_versions() && backend.context.is_some() {
        spec.versions = Some(Versions::from(LiveExecutor::get_existing_cluster_version(&backend)?));
    }
    let mut job = Job::load(&spec, create_export_directory);
    let mut executor = ProgressDisplay::new(args.output.get_verbosity()).create_executor(&backend, &settings)?;
    let mut live = if job.plan.groups.is_empty() {
        job.versions.iter().map(|&version| VersionResults::new(&job.plan, version)).collect()
    } else {
        executor.execute_plan(&job.plan, &job.versions)
    };
    drop(executor);
    // Two requested versions may resolve to the same patch version.
    live.sort_by_key(|results| (get_sort_key(results.version), results.failure.is_none()));
    live.dedup_by_key(|results| results.version);
    job.plan.toolchains = VersionResults::collect_toolchains(&live);
    let (offline, notes) = predict_verdicts(validator, &job.plan, &live, &settings);
    let mut report = job.build_report(offline, Some(live));
    report.notes.extend(notes);
    Ok(super::finalize_report(job, report, &args.output))
}

/// Returns the validator's results for the versions in `live`, and a note for each version it cannot predict.
fn predict_verdicts(
    validator: &mut dyn PlanExecutor,
    plan: &Plan,
    live: &[VersionResults],
    settings: &ServerSettings,
) -> (Vec<VersionResults>, Vec<String>) {
    let versions: Vec<_> = live.iter().map(|results| results.version).collect();
    if let Some(reason) = settings.find_unsupported_setting() {
        let skip_version = |&version| VersionResults::with_all_skipped(plan, version, &reason);
        return (versions.iter().map(skip_version).collect(), vec![format!("nothing was compared: {reason}")]);
    }
    let unsupported_note = |&version| {
        plan.toolchains
            .resolve_release(version)
            .err()
            .map(|reason| format!("nothing was compared on {version}: {reason}"))
    };
    (validator.execute_plan(plan, &versions), versions.iter().filter_map(unsupported_note).collect())
}
