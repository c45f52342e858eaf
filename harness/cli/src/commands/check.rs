//! `crdmatrix check`.

use crdmatrix_cluster::workspace::create_export_directory;
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::Toolchains;
use crdmatrix_engine::config::versions::Versions;
use crdmatrix_engine::executor::PlanExecutor;
use crdmatrix_engine::job::Job;
use crdmatrix_engine::results::InputError;

use crate::Error;
use crate::args::JobArgs;
use crate::reporters::OutputArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Without --k8s, every version of `crdmatrix versions` is checked.

Examples:
  crdmatrix check config/crd config/samples --k8s 1.29..1.34
  crdmatrix check apps/ --crds crds/ --k8s 1.32 --junit report.xml
  crdmatrix check apps/ --catalog datree --upgrade 1.30..1.34
  kustomize build config/default | crdmatrix check -")]
pub struct Args {
    /// Apply the suggested edits that preserve meaning to the files, then check them
    #[arg(long, conflicts_with = "shard")]
    fix: bool,
    /// List only what changes when a cluster is upgraded from one version to another, such as 1.30..1.34
    #[arg(long, value_name = "FROM..TO", value_parser = parse_upgrade_range, conflicts_with_all = ["k8s", "fix", "shard", "from"])]
    upgrade: Option<Versions>,
    #[command(flatten)]
    job: JobArgs,
    /// The Go toolchain of a vendor's build: 1.25.5, 1.31=1.24.9, or a comma-separated list [default: the official one]
    #[arg(long, value_name = "TOOLCHAINS")]
    go: Option<Toolchains>,
    #[command(flatten)]
    output: OutputArgs,
}

fn parse_upgrade_range(text: &str) -> Result<Versions, String> {
    let versions: Versions = text.parse()?;
    let has_both_ends = text.split_once("..").is_some_and(|(from, to)| !from.is_empty() && !to.is_empty());
    if !has_both_ends || text.contains(',') || versions.to_vec().len() < 2 {
        return Err("expected two different versions, as in 1.30..1.34".to_owned());
    }
    versions.resolve_releases().map_err(|error| error.to_string())?;
    Ok(versions)
}

pub fn execute(args: &Args, validator: &mut dyn PlanExecutor) -> Result<Exit, Error> {
    args.output.validate_paths()?;
    let mut spec = args.job.build_spec()?;
    spec.versions = args.upgrade.clone().or(spec.versions);
    let version_error = spec.versions.get_or_insert_with(Versions::all).remove_unknown()?;
    spec.toolchains.merge(&args.go.clone().unwrap_or_default());
    for version in spec.list_versions() {
        spec.toolchains.resolve_release(version)?;
    }
    if let Some(reason) =
        spec.matrix.as_ref().and_then(|matrix| matrix.get_server_settings().find_unsupported_setting())
    {
        return Err(Error::UnsupportedServerSetting { reason });
    }
    let mut validate_job = |job: &mut Job| {
        job.plan.should_keep_stored = false;
        job.build_report(validator.execute_plan(&job.plan, &job.versions), None)
    };
    let mut job = Job::load(&spec, create_export_directory);
    let mut report = if args.fix {
        crdmatrix_engine::diagnosis::fix_files(&spec, &mut job, validate_job)
    } else {
        validate_job(&mut job)
    };
    if args.upgrade.is_some() {
        crdmatrix_engine::diagnosis::reduce_to_version_changes(&job, &mut report);
    }
    report.input_errors.extend(version_error.map(InputError::new));
    Ok(super::finalize_report(job, report, &args.output))
}
