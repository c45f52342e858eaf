//! `crdmatrix init`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crdmatrix_cluster::SystemNetwork;
use crdmatrix_cluster::workspace::create_export_directory;
use crdmatrix_core::{GroupKind, ObjectView};
use crdmatrix_engine::config::versions::{Versions, format_versions};
use crdmatrix_engine::config::{JobSpec, SetSpec, matrix};
use crdmatrix_engine::job::Job;
use crdmatrix_engine::sources::{self, InputError, Inputs};
use crdmatrix_engine::text::{escape_multiline, format_count};
use crdmatrix_engine::{Exit, files};

use super::init_matrix::MatrixWriter;
use super::init_sets::Repository;
use super::init_workflow::{Workflow, parse_repository};
use crate::args::CatalogArgs;
use crate::{Error, console};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files or directories to search for manifests, kustomizations and charts
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// The matrix file to write; an existing file is never overwritten
    #[arg(long, value_name = "FILE", default_value = matrix::DEFAULT_FILE)]
    out: PathBuf,
    /// Kubernetes versions [default: every version of `crdmatrix versions`]
    #[arg(long, value_name = "VERSIONS")]
    k8s: Option<String>,
    /// Also write .github/workflows/crdmatrix.yml, which runs the matrix nightly; an existing matrix file is reused
    #[arg(long)]
    github: bool,
    /// The GitHub repository that hosts crdmatrix's action [default: the one that released this binary]
    #[arg(long, value_name = "OWNER/NAME", requires = "github", value_parser = parse_repository)]
    action_repository: Option<String>,
    /// Print the JSON Schema of matrix files, for editors, instead of writing a file
    #[arg(long, exclusive = true)]
    json_schema: bool,
    #[command(flatten)]
    catalogs: CatalogArgs,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    if args.json_schema {
        console::write_stdout(|out| {
            serde_json::to_writer_pretty(&mut *out, &matrix::generate_schema())?;
            writeln!(out)
        })?;
        return Ok(Exit::Success);
    }
    if !args.github {
        return write_matrix(args);
    }
    let workflow = Workflow::new(&args.out, args.action_repository.as_deref())?;
    let exit = if args.out.is_file() { Exit::Success } else { write_matrix(args)? };
    console::print_styled(&workflow.write()?)?;
    Ok(exit)
}

fn write_matrix(args: &Args) -> Result<Exit, Error> {
    if args.out.symlink_metadata().is_ok() {
        return Err(Error::MatrixExists { path: args.out.clone() });
    }
    let k8s = args.k8s.clone().unwrap_or_else(format_supported_range);
    let versions = k8s.parse::<Versions>().map_err(|reason| Error::InvalidVersions { reason })?;
    if args.catalogs.catalog.iter().any(|name| name.contains("://") && name.contains(['@', '?'])) {
        return Err(Error::CatalogWithCredentials);
    }
    let paths: Vec<_> = args.paths.iter().map(|path| path.canonicalize().unwrap_or_else(|_| path.clone())).collect();
    let test_directories: Vec<_> = paths.iter().flat_map(|path| sources::list_test_directories(path)).collect();
    let job = load_job(args, versions, &paths, &test_directories)?;
    let inputs = &job.sets[0].1;
    let error_count = print_errors(inputs);
    let repository = Repository::new(inputs, &paths, &test_directories);
    let sets = repository.list_sets();
    let set_count = sets.iter().filter(|set| set.missing_requirement.is_none()).count();
    if set_count == 0 {
        return Err(Error::NoManifestForMatrix { notes: inputs.format_notes() });
    }
    let directory = crdmatrix_engine::plan::get_parent_directory(&args.out);
    let writer = MatrixWriter {
        directory: directory.canonicalize().unwrap_or(directory),
        k8s: &k8s,
        catalogs: &args.catalogs.catalog,
        third_party_kinds: list_third_party_kinds(&job),
    };
    files::write_atomically(&args.out, |out| out.write_all(writer.format_matrix(&repository, &sets).as_bytes()))?;
    let name = args.out.to_string_lossy();
    let name = escape_multiline(&name);
    let mut summary = format!(
        "Wrote {name} for {} in {}.",
        format_count(repository.count_crds(), "CRD"),
        format_count(set_count, "set")
    );
    for (count, noun, action) in [
        (test_directories.len(), "test path", "Left out"),
        (sets.len() - set_count, "set", "Commented out"),
        (writer.third_party_kinds.len(), "third-party kind", "Skips"),
    ] {
        if count > 0 {
            summary += &format!(" {action} {}.", format_count(count, noun));
        }
    }
    let option = if name == matrix::DEFAULT_FILE { String::new() } else { format!(" --matrix {name}") };
    console::print_styled(&format!("{summary} Next:\n  crdmatrix check{option}\n  crdmatrix run{option}\n"))?;
    Ok(if error_count == 0 { Exit::Success } else { Exit::BadInput })
}

/// Plans `paths` without `test_directories` as one set, in which a resource without a CRD is skipped.
fn load_job(args: &Args, versions: Versions, paths: &[PathBuf], test_directories: &[PathBuf]) -> Result<Job, Error> {
    let mut set = SetSpec { catalogs: args.catalogs.to_catalogs()?, ..SetSpec::default() };
    set.inputs.paths = paths.to_vec();
    set.inputs.exclude = test_directories.iter().map(|path| sources::format_exclude_glob(path)).collect();
    set.inputs.store.network = Some(&SystemNetwork);
    set.rules.ignore_missing_crds = true;
    Ok(Job::load(&JobSpec { versions: Some(versions), sets: vec![set], ..JobSpec::default() }, create_export_directory))
}

/// Prints the errors, except those of a kustomization or a chart that the matrix leaves out. Returns their number.
fn print_errors(inputs: &Inputs) -> usize {
    let is_left_out = |error: &InputError| {
        let mut renderers = inputs.renderers.iter().filter(|renderer| renderer.missing_requirement.is_some());
        renderers.any(|renderer| Path::new(&error.file).starts_with(&renderer.directory))
    };
    let errors: Vec<_> = inputs.errors.iter().filter(|error| !is_left_out(error)).collect();
    // The inputs were loaded by their canonical paths.
    let prefix = Path::new(".").canonicalize().map(|directory| format!("{}/", directory.display())).unwrap_or_default();
    for error in &errors {
        let message = error.to_string();
        console::print_error(message.strip_prefix(&prefix).unwrap_or(&message));
    }
    errors.len()
}

/// Returns the kinds that have no CRD. One that is probably misspelled has a hint, and is left for `check` to report.
fn list_third_party_kinds(job: &Job) -> BTreeSet<GroupKind<'_>> {
    let mut kinds = BTreeSet::new();
    for (index, document) in job.plan.iter_documents() {
        if document.skip_reason.is_some() && !job.plan.resolution_hints.contains_key(&index) {
            let source =
                job.get_source(index).filter(|(file, _)| !file.is_definitions_only && file.rejection.is_none());
            kinds.extend(source.map(|(_, document)| ObjectView(document.yaml.value()).group_kind()));
        }
    }
    kinds
}

fn format_supported_range() -> String {
    let versions = Versions::all().to_vec();
    format_versions(&versions, &versions).replace('–', "..")
}
