//! `crdmatrix record`.

use std::path::{Path, PathBuf};

use crdmatrix_core::{Value, Version};
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::BackendName;
use crdmatrix_engine::config::versions::{Versions, format_versions};
use crdmatrix_engine::executor::{PlanExecutor, VersionResults};
use crdmatrix_engine::plan::{ManifestFile, ManifestSet, Plan};
use crdmatrix_engine::recording::Recording;
use crdmatrix_engine::redaction::{contains_secret, is_sensitive};
use crdmatrix_engine::sources::{InputSpec, Origin};
use crdmatrix_engine::text::escape_single_line;
use crdmatrix_validator::Mode;

use crate::args::{BackendArgs, JobArgs};
use crate::{Error, console};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Each file is a case, applied in isolation to an empty server. Its verdicts are written to NAME.verdicts.json next to it.
Existing verdicts for other versions or modes are kept, unless the case has changed.

Example:
  crdmatrix record manifests/reports --mode apply,create")]
pub struct Args {
    /// Case files, or directories to search for them
    #[arg(value_name = "CASE", required = true)]
    cases: Vec<PathBuf>,
    /// Kubernetes versions [default: those that `crdmatrix versions` lists with a conda-forge build]
    #[arg(long, value_name = "VERSIONS")]
    k8s: Vec<Versions>,
    /// The request mode [default: the modes of each case's existing recording, otherwise apply]
    #[arg(long, value_delimiter = ',', value_parser = JobArgs::create_mode_parser())]
    mode: Vec<Mode>,
    #[command(flatten)]
    backend: BackendArgs,
}

struct Case {
    name: String,
    objects: Vec<Value>,
    modes: Vec<Mode>,
    recording: Recording,
    /// The versions of the previous recording.
    previous_versions: Vec<Version>,
}

pub fn execute(args: &Args, validator: &mut dyn PlanExecutor) -> Result<Exit, Error> {
    if args.backend.to_options().backend == Some(BackendName::Existing) {
        return Err(Error::ExistingBackendUnsupported { feature: "record", reason: "it requires an empty server" });
    }
    let mut errors = Vec::new();
    let mut cases = read_cases(args, &mut errors);
    if !cases.is_empty() {
        let versions = Versions::union(&args.k8s).unwrap_or_else(Versions::downloadable).to_vec();
        let plan = Plan::new(&cases.iter().flat_map(Case::build_sets).collect::<Vec<_>>()).with_annotated_operations();
        let results = super::create_live_executor(&args.backend.to_options(), &Default::default())?
            .execute_plan(&plan, &versions);
        let to_error = |result: &VersionResults| {
            Some(Error::ServerFailed { version: result.version, failure: result.failure.clone()? })
        };
        let failures: Vec<_> = results.iter().filter_map(to_error).collect();
        // If a version failed, an edited case would lose that version's recorded verdicts.
        if failures.is_empty() {
            results.into_iter().for_each(|version_results| distribute_verdicts(version_results, &mut cases));
            errors.extend(cases.iter().filter_map(|case| case.write_recording(validator).err()));
        }
        errors.extend(failures);
    }
    errors.iter().for_each(console::print_error);
    Ok(errors.iter().map(Error::exit_code).max().unwrap_or(Exit::Success))
}

fn read_cases(args: &Args, errors: &mut Vec<Error>) -> Vec<Case> {
    let inputs = InputSpec { paths: args.cases.clone(), ..InputSpec::default() }.load(Path::new(""));
    errors.extend(inputs.errors.iter().cloned().map(Error::Input));
    let mut cases: Vec<Case> = Vec::new();
    for file in inputs.files.iter().filter(|file| inputs.errors.iter().all(|error| error.file != file.name)) {
        let (name, objects) = (file.name.clone(), file.to_objects());
        let path = Recording::get_path(name.as_ref());
        let existing = if file.origin != Origin::Disk {
            Err(Error::CaseNotOnDisk)
        } else if file
            .documents
            .iter()
            .any(|document| is_sensitive(&document.yaml) && !contains_secret(document.yaml.value()))
        {
            Err(Error::UnredactableCase { name: name.clone() })
        } else if let Some(conflicting_case) = cases.iter().find(|case| Recording::get_path(case.name.as_ref()) == path)
        {
            Err(Error::SharedRecording { name: name.clone(), other_name: conflicting_case.name.clone() })
        } else {
            path.exists().then(|| Recording::read(name.as_ref())).transpose().map_err(Error::from)
        };
        match existing {
            Ok(existing) => {
                let modes =
                    [args.mode.clone(), existing.iter().flat_map(Recording::list_modes).collect(), vec![Mode::Apply]];
                let modes = modes.into_iter().find(|modes| !modes.is_empty()).unwrap_or_default();
                let previous_versions = existing.as_ref().map(|old| old.list_versions(modes[0])).unwrap_or_default();
                let recording = existing
                    .filter(|recording| recording.matches_objects(&objects))
                    .unwrap_or_else(|| Recording::new(&objects));
                cases.push(Case { name, objects, modes, recording, previous_versions });
            }
            Err(error) => errors.push(error),
        }
    }
    if cases.is_empty() && errors.is_empty() {
        errors.push(Error::NothingToRecord);
    }
    cases
}

fn distribute_verdicts(results: VersionResults, cases: &mut [Case]) {
    let (version, go_version) = (results.version, results.go_version);
    let mut verdicts = results.into_verdicts();
    for case in cases {
        for &mode in &case.modes {
            case.recording.add_verdicts(mode, version, go_version, case.objects.iter().zip(verdicts.by_ref()));
        }
    }
}

impl Case {
    fn build_sets(&self) -> impl Iterator<Item = ManifestSet> {
        let build_file = || ManifestFile { objects: self.objects.clone(), ..ManifestFile::default() };
        self.modes.iter().map(move |&mode| ManifestSet { files: vec![build_file()], mode, ..ManifestSet::default() })
    }

    fn write_recording(&self, validator: &mut dyn PlanExecutor) -> Result<(), Error> {
        self.recording.write(self.name.as_ref())?;
        let versions = self.recording.list_versions(self.modes[0]);
        let mut lost_versions = self.previous_versions.clone();
        lost_versions.retain(|lost| versions.iter().all(|version| version.minor != lost.minor));
        if !lost_versions.is_empty() {
            console::print_stderr(&format!(
                "note: {} changed, so its verdicts on {} were removed; record them with --k8s\n",
                escape_single_line(&self.name),
                format_versions(&lost_versions, &lost_versions)
            ));
        }
        let matches_validator = self.recording.replay(&self.objects, validator).is_empty();
        let suffix =
            if matches_validator { "" } else { "; the validator differs, as `crdmatrix run --strict-wording` shows" };
        console::print_styled(&format!(
            "Recorded {} on {}{suffix}\n",
            escape_single_line(&self.name),
            format_versions(&versions, &versions)
        ))
    }
}
