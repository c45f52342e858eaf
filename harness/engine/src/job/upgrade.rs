//! `--from`: loads the old manifests and interprets their verdicts.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crdmatrix_core::object_meta::CREATE_BLOCKING_FIELDS;
use crdmatrix_core::{ObjectView, Value};
use crdmatrix_validator::{Mode, Outcome, Verdict};

use super::{DocumentOrigin, SetVariant};
use crate::config::SetSpec;
use crate::config::versions::Versions;
use crate::executor::{OfflineExecutor, PlanExecutor, VersionResults};
use crate::git::{CreateTemporaryDirectory, HistoryReader, Repository};
use crate::plan::upgrade::{OldManifests, Precondition, UpgradeCheck, plan_upgrade};
use crate::plan::{self, Plan};
use crate::sources::{InputError, InputSpec, Inputs};
use crate::text::format_count;
use crate::{DocumentIndex, Error};

/// The upgrades that a job simulates.
#[derive(Debug, Default)]
pub(super) struct Upgrades {
    /// The old inputs of each set.
    pub old_inputs: Vec<Inputs>,
    pub notes: Vec<String>,
    preconditions: Vec<Precondition>,
}

impl Upgrades {
    /// Loads the old inputs of each of `sets`. Those of a set without `from` are empty.
    pub fn load<'a>(sets: impl Iterator<Item = &'a SetSpec>, create_directory: CreateTemporaryDirectory) -> Self {
        let load_set =
            |set| load_old_inputs(set, create_directory).unwrap_or_else(|error| create_error_inputs(error.to_string()));
        Self { old_inputs: sets.map(load_set).collect(), ..Self::default() }
    }

    /// Extends `plan` with the upgrade of `variant`, which is planned as `new_set` from `start_index` on.
    pub fn plan_variant(
        &mut self,
        variant: &SetVariant,
        new_set: &plan::ManifestSet,
        start_index: DocumentIndex,
        plan: &mut Plan,
        origins: &mut Vec<Option<DocumentOrigin>>,
    ) {
        let old_inputs = &self.old_inputs[variant.set_index];
        if old_inputs.files.is_empty() {
            return;
        }
        let (old_set, old_origins) = (variant.build_plan_set(new_set, old_inputs), variant.list_origins(old_inputs));
        let first_added_index = plan.get_next_index();
        // Loading removes the server's metadata from an export.
        let get_managed_fields = |origin: &DocumentOrigin| {
            let exported = old_inputs.files[origin.file_index].documents[origin.position].yaml.original_value();
            ObjectView(exported).metadata().get_field("managedFields").clone()
        };
        let managed_fields: Vec<_> = old_origins.iter().map(get_managed_fields).collect();
        let checks = self.add_upgrade(plan, start_index, new_set, old_set, &managed_fields);
        let added_documents = first_added_index..plan.get_next_index();
        variant.restrict_documents(plan, added_documents);
        origins.resize(plan.documents.len(), None);
        for UpgradeCheck { index, old_index, phase } in checks {
            origins[index] = Some(DocumentOrigin { phase: Some(phase), ..old_origins[old_index.0] });
        }
    }

    fn add_upgrade(
        &mut self,
        plan: &mut Plan,
        start_index: DocumentIndex,
        new_set: &plan::ManifestSet,
        old_set: plan::ManifestSet,
        managed_fields: &[Value],
    ) -> Vec<UpgradeCheck> {
        let mut set = plan::ManifestSet { mode: Mode::Create, ..old_set };
        for object in set.files.iter_mut().flat_map(|file| &mut file.objects) {
            *object = CREATE_BLOCKING_FIELDS
                .iter()
                .fold(object.clone(), |object, field| plan::with_metadata(&object, field, None));
        }
        let old_plan = Plan::new(std::slice::from_ref(&set));
        let newest: Vec<_> = Versions::all().to_vec().pop().into_iter().collect();
        let verdicts =
            OfflineExecutor.execute_plan(&old_plan, &newest).into_iter().flat_map(VersionResults::into_verdicts);
        let stored: Vec<_> = verdicts.map(|verdict| verdict.stored).collect();
        let old = OldManifests { set: &set, plan: &old_plan, stored: &stored, managed_fields };
        let upgrade = plan_upgrade(plan, start_index, new_set, &old);

        plan.ambiguity_errors.extend_from_slice(&old_plan.ambiguity_errors);
        let missing_crd_count = old_plan
            .documents
            .iter()
            .filter(|document| document.crd_index.is_none() && is_custom_resource(&document.object))
            .count();
        if missing_crd_count > 0 {
            self.notes.push(format!(
                "--from has no CRD for {}, so they are skipped",
                format_count(missing_crd_count, "old resource")
            ));
        }
        if upgrade.upgraded_crd_count == 0 {
            self.notes.push("--from has none of these CRDs, so each is validated as a first install".to_owned());
        }
        self.preconditions.extend(upgrade.preconditions);
        upgrade.checks
    }

    /// Marks a verdict as skipped if its prerequisite, the CRD upgrade or the resource's creation, was rejected.
    pub fn skip_unmet_preconditions(&self, results: &mut VersionResults) {
        for &Precondition { document, prerequisite, reason } in &self.preconditions {
            let is_rejected =
                results.verdicts[prerequisite].as_ref().is_some_and(|verdict| verdict.outcome == Outcome::Rejected);
            if let Some(verdict) = results.verdicts[document].as_mut().filter(|_| is_rejected) {
                *verdict = Verdict::skipped(reason).into();
            }
        }
    }
}

fn is_custom_resource(object: &Value) -> bool {
    !ObjectView(object).is_crd() && !crdmatrix_validator::Manifest::new(object.clone()).is_built_in()
}

fn create_error_inputs(message: String) -> Inputs {
    Inputs { errors: vec![InputError { file: "--from".to_owned(), position: None, message }], ..Inputs::default() }
}

fn load_old_inputs(set: &SetSpec, create_directory: CreateTemporaryDirectory) -> Result<Inputs, Error> {
    let is_existing_path = |from: &String| Path::new(from).exists();
    let mut old = match &set.from[..] {
        [] => return Ok(Inputs::default()),
        [name] if !is_existing_path(name) => load_from_revision(&set.inputs, name, create_directory)?,
        [name] if open_repository(&set.inputs).is_ok_and(|repository| repository.resolve_revision(name).is_ok()) => {
            return Err(Error::AmbiguousUpgradeSource { name: name.clone() });
        }
        paths => load_from_paths(&set.inputs, paths),
    };
    old.convert_rejections_to_errors();
    let mut documents = old.files.iter().flat_map(|file| &file.documents);
    if old.errors.is_empty() && !documents.any(|document| ObjectView(document.yaml.value()).is_crd()) {
        return Err(Error::NoCrdToUpgrade { names: set.from.clone() });
    }
    Ok(old)
}

/// Opens the repository that contains the first path in `new_args`.
pub(crate) fn open_repository(new_args: &InputSpec) -> Result<Repository, Error> {
    let first =
        new_args.paths.iter().chain(&new_args.kustomize).chain(&new_args.helm).next().cloned().unwrap_or_default();
    Repository::open(
        plan::normalize_path(&first).ancestors().find(|ancestor| ancestor.is_dir()).unwrap_or(Path::new(".")),
    )
}

/// Loads the paths of `new_args` as `revision` has them.
pub(crate) fn load_from_revision(
    new_args: &InputSpec,
    revision: &str,
    create_directory: CreateTemporaryDirectory,
) -> Result<Inputs, Error> {
    let to_error = |cause: Error| Error::UnknownUpgradeSource { name: revision.to_owned(), source: cause.into() };
    let repository = open_repository(new_args).map_err(to_error)?;
    let commit = repository.resolve_revision(revision).map_err(to_error)?;
    let endpoints = [commit.clone(), repository.resolve_revision("HEAD").unwrap_or_else(|_| commit.clone())];
    let old = HistoryReader::new(&repository, Path::new("."), new_args, None, endpoints, create_directory)?
        .load_inputs(&commit)?;
    let mut old = Rc::unwrap_or_clone(old);
    old.add_name_prefix(&format!("{revision}:"));
    Ok(old)
}

/// Loads `paths`. An old kustomization or chart is rendered with the options in `new_args`.
fn load_from_paths(new_args: &InputSpec, paths: &[String]) -> Inputs {
    let mut old_args =
        InputSpec { paths: Vec::new(), kustomize: Vec::new(), helm: Vec::new(), crds: Vec::new(), ..new_args.clone() };
    old_args.crd_sources.clear();
    for path in paths.iter().map(PathBuf::from) {
        let contains_any = |names: &[&str]| names.iter().any(|name| path.join(name).is_file());
        if !new_args.helm.is_empty()
            && (contains_any(&["Chart.yaml"]) || path.extension().is_some_and(|extension| extension == "tgz"))
        {
            old_args.helm.push(path);
        } else if !new_args.kustomize.is_empty() && contains_any(&crate::sources::KUSTOMIZATION_FILE_NAMES) {
            old_args.kustomize.push(path);
        } else {
            old_args.paths.push(path);
        }
    }
    old_args.load(Path::new(""))
}
