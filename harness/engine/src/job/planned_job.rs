//! Loads and plans a job, and builds its report.

use std::path::Path;

use crdmatrix_core::{ObjectView, Version};
use crdmatrix_validator::{Cause, Verdict};
use rayon::prelude::*;

use super::entries::{EntryChecker, Subject};
use super::upgrade::Upgrades;
use super::{SetVariant, results, variants};
use crate::config::shard::{Shard, ShardInfo};
use crate::config::{FindingLevels, JobSpec, SetSpec};
use crate::diff::AllowList;
use crate::executor::VersionResults;
use crate::git::CreateTemporaryDirectory;
use crate::plan::upgrade::{UpgradePhase, is_unmet_precondition};
use crate::plan::{Plan, VersionScopes};
use crate::results::{DocumentInfo, InputError, Report, Status, VersionColumn};
use crate::sources::{self, Inputs};
use crate::{DocumentIndex, FileIndex, SetIndex};

/// Loaded manifests and their plan.
#[derive(Debug)]
pub struct Job {
    /// Each set with its loaded inputs.
    pub sets: Vec<(SetSpec, Inputs)>,
    /// The requests to send.
    pub plan: Plan,
    /// The versions to validate against.
    pub versions: Vec<Version>,
    /// The allowed and denied findings.
    pub levels: FindingLevels,
    /// The intended changes of CRDs in an upgrade.
    pub(crate) allow_list: AllowList,
    /// The origin of each document in `plan`, or `None` for a document that is not reported.
    pub(super) origins: Vec<Option<DocumentOrigin>>,
    upgrades: Upgrades,
    /// The CRDs of each variant in the order of installation, in which those of `--crds` come first.
    pub(super) crds_by_variant: Vec<Vec<DocumentIndex>>,
    /// The documents of each set that has `expect` or `knownDivergences`.
    subjects_by_set: Vec<Vec<Subject>>,
    /// The versions of the matrix file, and those that are requested.
    entry_versions: Vec<Version>,
    shard_info: Option<ShardInfo>,
    pub(super) strict_wording: bool,
    /// Creates the directories that `--from` exports a revision to.
    pub(crate) create_directory: CreateTemporaryDirectory,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DocumentOrigin {
    pub(super) set_index: SetIndex,
    pub(super) file_index: FileIndex,
    /// The position in [`File::documents`](sources::File::documents).
    pub(super) position: usize,
    /// The upgrade phase, for a document from `--from`.
    pub(super) phase: Option<UpgradePhase>,
}

impl Job {
    /// Loads and plans the inputs of `spec`.
    pub fn load(spec: &JobSpec, create_directory: CreateTemporaryDirectory) -> Self {
        let load_set = |set: &SetSpec| {
            let mut set = set.clone();
            set.inputs.versions = spec.list_versions();
            let inputs = set.inputs.load(Path::new(""));
            (set, inputs)
        };
        Self::new(spec, spec.sets.par_iter().map(load_set).collect(), create_directory)
    }

    /// Plans `sets`, whose inputs are already loaded.
    pub fn new(spec: &JobSpec, mut sets: Vec<(SetSpec, Inputs)>, create_directory: CreateTemporaryDirectory) -> Self {
        let versions = spec.list_versions();
        let matrix_versions = spec.matrix.iter().flat_map(|matrix| matrix.k8s.to_vec());
        let upgrades = Upgrades::load(sets.iter().map(|(set, _)| set), create_directory);
        for ((set, inputs), old_inputs) in sets.iter_mut().zip(&upgrades.old_inputs) {
            crate::crd_sources::add_missing_crds(set, inputs, old_inputs, &spec.toolchains);
            let release = versions.iter().rev().find_map(|&version| spec.toolchains.resolve_release(version).ok());
            sources::fit_placeholders(inputs, release);
        }
        let mut job = Self {
            upgrades,
            subjects_by_set: sets.iter().map(|_| Vec::new()).collect(),
            sets,
            plan: Plan::new(&[]),
            entry_versions: matrix_versions.chain(versions.iter().copied()).collect(),
            versions,
            levels: spec.levels.clone(),
            allow_list: spec.allow_list.clone(),
            origins: Vec::new(),
            crds_by_variant: Vec::new(),
            shard_info: None,
            strict_wording: spec.strict_wording,
            create_directory,
        };
        job.build_plan(spec);
        job.collect_subjects();
        if let Some(shard) = spec.shard {
            job.select_shard(shard);
        }
        tracing::info!(
            sets = job.sets.len(),
            documents = job.plan.documents.len(),
            groups = job.plan.groups.len(),
            versions = job.versions.len(),
            "built plan"
        );
        job
    }

    fn build_plan(&mut self, spec: &JobSpec) {
        let (mut variants, mut plan_sets) = (Vec::new(), Vec::new());
        for (set_index, (set, inputs)) in (0..).map(SetIndex).zip(&self.sets) {
            for variant in SetVariant::list(set_index, [inputs, &self.upgrades.old_inputs[set_index]], &self.versions) {
                plan_sets.push(variant.build_plan_set(&set.rules, inputs));
                variants.push(variant);
            }
        }
        self.plan = Plan {
            version_scopes: VersionScopes::new(self.versions.clone()),
            toolchains: spec.toolchains.clone(),
            ..Plan::new(&plan_sets)
        };
        let mut start_indices = Vec::new();
        for variant in &variants {
            let start_index = DocumentIndex(self.origins.len());
            self.origins.extend(variant.list_origins(&self.sets[variant.set_index].1).into_iter().map(Some));
            let documents = start_index..DocumentIndex(self.origins.len());
            variant.restrict_documents(&mut self.plan, documents.clone());
            let is_crd = |&index: &DocumentIndex| ObjectView(&self.plan.documents[index].object).is_crd();
            let mut crds: Vec<_> = DocumentIndex::iter_range(documents).filter(is_crd).collect();
            crds.sort_by_key(|&index| !self.is_definitions_only(index));
            self.crds_by_variant.push(crds);
            start_indices.push(start_index);
        }
        for ((variant, plan_set), start_index) in variants.iter().zip(&plan_sets).zip(start_indices) {
            self.upgrades.plan_variant(variant, plan_set, start_index, &mut self.plan, &mut self.origins);
        }
    }

    fn collect_subjects(&mut self) {
        for plan_index in (0..self.origins.len()).map(DocumentIndex) {
            let Some(origin) = self.origins[plan_index] else { continue };
            let set = &self.sets[origin.set_index].0;
            if set.expect.is_empty() && set.known_divergences.is_empty() || origin.phase == Some(UpgradePhase::Install)
            {
                continue;
            }
            let Some((file, document)) = self.get_source(plan_index) else { continue };
            let info = build_document_info(set, file, document, origin.phase);
            let is_excluded = self.is_excluded(plan_index) && file.rejection.is_none();
            self.subjects_by_set[origin.set_index.0].push(Subject { plan_index, info, is_excluded });
        }
    }

    fn select_shard(&mut self, shard: Shard) {
        let files = self.sets.iter().flat_map(|(_, inputs)| &inputs.files);
        self.shard_info = Some(ShardInfo::new(shard, &self.versions, &self.plan, files));
        let is_in_shard = shard.filter_plan(&mut self.plan, &self.versions);
        for (origin, is_included) in self.origins.iter_mut().zip(is_in_shard) {
            origin.take_if(|_| !is_included);
        }
        self.versions = shard.select_versions(&self.versions);
    }

    /// Returns the file and document at `plan_index`, or `None` if the document is not reported.
    pub fn get_source(&self, plan_index: DocumentIndex) -> Option<(&sources::File, &sources::Document)> {
        let DocumentOrigin { set_index, file_index, position, phase } = self.origins[plan_index]?;
        let file = &if phase.is_some() { &self.upgrades.old_inputs[set_index] } else { &self.sets[set_index].1 }.files
            [file_index];
        Some((file, &file.documents[position]))
    }

    /// Returns the inputs of `--from` for each set. Those of a set without an upgrade are empty.
    pub(crate) fn get_old_inputs(&self) -> &[Inputs] {
        &self.upgrades.old_inputs
    }

    /// Returns the set of the document at `plan_index`, or `None` if the document is not reported.
    pub(crate) fn get_set_index(&self, plan_index: DocumentIndex) -> Option<SetIndex> {
        Some(self.origins[plan_index]?.set_index)
    }

    /// Returns the document at `plan_index` as its chart renders it for other versions, where that differs.
    pub(crate) fn list_other_renderings(&self, plan_index: DocumentIndex) -> Vec<&crdmatrix_yaml::Document> {
        let origin = self.origins[plan_index].filter(|origin| origin.phase.is_none());
        let source = self.get_source(plan_index).filter(|(file, _)| file.versions.is_some());
        let Some((origin, (file, document))) = origin.zip(source) else { return Vec::new() };
        // The renderings of a chart are adjacent.
        let (before, after) = self.sets[origin.set_index].1.files.split_at(origin.file_index.0);
        let is_same_chart = |other: &&sources::File| other.path == file.path;
        let renderings = before.iter().rev().take_while(is_same_chart).chain(after.iter().take_while(is_same_chart));
        let same_object = renderings.flat_map(|other| &other.documents).filter(|other| other.index == document.index);
        same_object.map(|other| &other.yaml).filter(|other| other.value() != document.yaml.value()).collect()
    }

    /// Returns true if the user's options keep the document at `plan_index` from being sent.
    pub(super) fn is_excluded(&self, plan_index: DocumentIndex) -> bool {
        self.plan.documents[plan_index].skip_reason.is_some() && !self.plan.resolution_hints.contains_key(&plan_index)
    }

    /// Returns true if the CRD of the document at `plan_index` was converted from a catalog's schema.
    pub(super) fn has_catalog_crd(&self, plan_index: DocumentIndex) -> bool {
        let crd = self.plan.documents[plan_index].crd_index.and_then(|crd_index| self.get_source(crd_index));
        crd.is_some_and(|(file, _)| file.origin == sources::Origin::Catalog)
    }

    fn is_definitions_only(&self, plan_index: DocumentIndex) -> bool {
        self.get_source(plan_index).is_some_and(|(file, _)| file.is_definitions_only)
    }

    /// Sets the verdict of each document that stands for a chart which Helm refuses to install.
    fn reject_unsupported_charts(&self, results: &mut VersionResults) {
        for (plan_index, _) in self.plan.iter_documents().filter(|(_, document)| document.skip_reason.is_some()) {
            if let Some(message) = self.get_source(plan_index).and_then(|(file, _)| file.rejection.clone()) {
                let cause = Cause { field: "kubeVersion".to_owned(), message, ..Cause::default() };
                results.verdicts[plan_index] = Some(Verdict { code: None, ..Verdict::invalid(vec![cause]) }.into());
            }
        }
    }

    fn remove_placeholder_errors(&self, results: &mut VersionResults) {
        for (plan_index, verdict) in (0..).map(DocumentIndex).zip(results.verdicts.iter_mut()) {
            if let Some(verdict) =
                verdict.as_mut().filter(|verdict| !verdict.is_accepted() || !verdict.warnings.is_empty())
                && let Some((_, document)) = self.get_source(plan_index)
                && let Some(unchecked) = &document.unchecked
            {
                *verdict = sources::remove_placeholder_errors(verdict, document.yaml.value(), unchecked).into();
            }
        }
    }

    /// Builds the report. `offline` must have the same versions as `live`, in the same order.
    pub fn build_report(&self, mut offline: Vec<VersionResults>, mut live: Option<Vec<VersionResults>>) -> Report {
        for version_results in offline.iter_mut().chain(live.iter_mut().flatten()) {
            self.upgrades.skip_unmet_preconditions(version_results);
            self.reject_unsupported_charts(version_results);
            self.remove_placeholder_errors(version_results);
        }
        let to_column = |version_results: &VersionResults| VersionColumn {
            k8s: version_results.version,
            go: version_results.go_version,
            error: version_results.failure.clone(),
        };
        let columns = live.as_ref().unwrap_or(&offline).iter().map(to_column).collect();
        let mut results = results::build_results(self, &offline, live.as_deref());
        // Each rendering has its own secret values, so this precedes the merge.
        crate::redaction::redact_results(self, &mut results);
        if !self.plan.version_scopes.is_empty() {
            results = variants::merge_variant_results(results);
        }
        results.retain(|result| !self.is_definitions_only(result.plan_index) || result.worst_status().is_failure());
        results.retain(|result| {
            result.info.upgrade != Some(UpgradePhase::Install) || result.worst_status() == Status::Diverged
        });
        // The keys are distinct, and an unstable sort allocates nothing.
        results.sort_unstable_by_key(|result| {
            (result.info.upgrade.is_some(), self.origins[result.plan_index], result.plan_index)
        });
        let notes =
            self.sets.iter().flat_map(|(_, inputs)| inputs.format_notes()).chain(self.upgrades.notes.clone()).collect();
        let mut report = Report {
            columns,
            results,
            input_errors: self.collect_input_errors(live.as_ref().unwrap_or(&offline)),
            notes,
            shard: self.shard_info.clone(),
            version_changes: None,
        };
        report.deduplicate_messages();
        report.add_error_if_nothing_validated();
        report
    }

    fn collect_input_errors(&self, results: &[VersionResults]) -> Vec<InputError> {
        let mut errors = Vec::new();
        for (set_index, (set, inputs)) in (0..).map(SetIndex).zip(&self.sets) {
            let old_inputs = &self.upgrades.old_inputs[set_index];
            errors.extend(inputs.errors.iter().chain(&old_inputs.errors).map(InputError::from));
            // A read error already explains why an entry matches no document.
            if inputs.errors.is_empty() && old_inputs.errors.is_empty() && !set.name.is_empty() {
                errors.extend(self.find_matrix_errors(set_index, results).into_iter().map(InputError::new));
            }
        }
        errors.extend(self.plan.ambiguity_errors.iter().map(InputError::new));
        errors
    }

    /// Returns an error message if the set is empty, or one for each of its entries that tests nothing.
    fn find_matrix_errors(&self, set_index: SetIndex, results: &[VersionResults]) -> Vec<String> {
        let (set, inputs) = &self.sets[set_index];
        if inputs.files.iter().all(|file| file.is_definitions_only) {
            return vec![format!("the set {} has no manifests", set.name)];
        }
        let is_skipped_by_upgrade = |plan_index: DocumentIndex, version: Version| {
            let column = results.iter().find(|column| column.version.minor == version.minor);
            column.and_then(|column| column.verdicts[plan_index].as_deref()).is_some_and(is_unmet_precondition)
        };
        let has_chart = inputs.files.iter().any(|file| file.origin == sources::Origin::Helm);
        let checker = EntryChecker {
            plan: &self.plan,
            subjects: &self.subjects_by_set[set_index.0],
            versions: &self.entry_versions,
            is_skipped_by_upgrade: &is_skipped_by_upgrade,
            is_unrendered: &|version| has_chart && !set.inputs.versions.contains(&version),
        };
        checker.find_errors(set)
    }
}

pub(crate) fn build_document_info(
    set: &SetSpec,
    file: &sources::File,
    document: &sources::Document,
    upgrade: Option<UpgradePhase>,
) -> DocumentInfo {
    let object = ObjectView(document.yaml.value());
    DocumentInfo {
        set: set.name.as_str().into(),
        file: file.get_source_name(document).into(),
        rendered_by: document.source.is_some().then(|| file.name.clone()),
        document: document.index,
        line: document.yaml.line(),
        api_version: object.api_version().into(),
        kind: object.kind().into(),
        namespace: object.namespace().into(),
        name: object.name().into(),
        upgrade,
        is_approximate: false,
        unchecked_fields: document.unchecked.as_ref().map(|unchecked| unchecked.list_paths()).unwrap_or_default(),
        findings: Vec::new(),
        transition: None,
    }
}
