//! Splits a set whose charts render differently by version into variants, and merges their results again.

use std::collections::hash_map::Entry;
use std::ops::Range;

use crdmatrix_core::Version;
use foldhash::HashMap;

use super::DocumentOrigin;
use crate::plan::{ManifestFile, ManifestSet, Plan};
use crate::results::DocumentResult;
use crate::sources::{File, Inputs};
use crate::{DocumentIndex, FileIndex, SetIndex};

/// The files of one set on the versions that have the same renderings. Each variant is planned as a set of its own.
#[derive(Debug)]
pub(super) struct SetVariant {
    pub set_index: SetIndex,
    /// `None` if the set has no other variant.
    pub versions: Option<Vec<Version>>,
}

impl SetVariant {
    /// Returns the variants of the set that has the new and old `inputs`.
    pub fn list(set_index: SetIndex, inputs: [&Inputs; 2], versions: &[Version]) -> Vec<Self> {
        let files = inputs.into_iter().flat_map(|inputs| &inputs.files);
        let renderings: Vec<_> = files.filter(|file| file.versions.is_some()).collect();
        if renderings.is_empty() {
            return vec![Self { set_index, versions: None }];
        }
        let mut partitions: Vec<Vec<Version>> = Vec::new();
        for &version in versions {
            let is_same =
                |other: Version| renderings.iter().all(|file| file.exists_on(other) == file.exists_on(version));
            match partitions.iter_mut().find(|partition| is_same(partition[0])) {
                Some(partition) => partition.push(version),
                None => partitions.push(vec![version]),
            }
        }
        partitions.into_iter().map(|versions| Self { set_index, versions: Some(versions) }).collect()
    }

    /// Returns a plan set with this variant's files of `inputs`, and the options of `rules`.
    pub fn build_plan_set(&self, rules: &ManifestSet, inputs: &Inputs) -> ManifestSet {
        let to_plan_file = |(_, file): (_, &File)| ManifestFile {
            name: file.name.clone(),
            path: file.path.clone(),
            objects: file.to_objects(),
            // The document that stands for a rejected chart is not sent either.
            is_definitions_only: file.is_definitions_only || file.rejection.is_some(),
        };
        ManifestSet { files: self.iter_files(inputs).map(to_plan_file).collect(), ..rules.clone() }
    }

    /// Returns the origin of each document of [`Self::build_plan_set`].
    pub fn list_origins(&self, inputs: &Inputs) -> Vec<DocumentOrigin> {
        let (set_index, mut origins) = (self.set_index, Vec::new());
        for (file_index, file) in self.iter_files(inputs) {
            let positions = 0..file.documents.len();
            origins.extend(positions.map(|position| DocumentOrigin { set_index, file_index, position, phase: None }));
        }
        origins
    }

    /// Restricts `documents` of `plan` to this variant's versions.
    pub fn restrict_documents(&self, plan: &mut Plan, documents: Range<DocumentIndex>) {
        if let Some(versions) = &self.versions {
            plan.version_scopes.restrict(documents, versions.clone());
        }
    }

    fn iter_files<'a>(&self, inputs: &'a Inputs) -> impl Iterator<Item = (FileIndex, &'a File)> {
        let version = self.versions.as_ref().map(|versions| versions[0]);
        let files = (0..).map(FileIndex).zip(&inputs.files);
        files.filter(move |(_, file)| version.is_none_or(|version| file.exists_on(version)))
    }
}

/// Merges the results that one document has in several variants. Diagnostics use the rendering that fares worst.
pub(super) fn merge_variant_results(results: Vec<DocumentResult>) -> Vec<DocumentResult> {
    let get_severity = |result: &DocumentResult| (result.worst_status(), result.needs_attention());
    let (mut merged, mut indices) = (Vec::<DocumentResult>::new(), HashMap::default());
    for mut result in results {
        match indices.entry(result.info.to_key()) {
            Entry::Vacant(entry) => {
                entry.insert(merged.len());
                merged.push(result);
            }
            Entry::Occupied(entry) => {
                let existing = &mut merged[*entry.get()];
                if get_severity(&result) > get_severity(existing) {
                    std::mem::swap(existing, &mut result);
                }
                existing.add_groups(result.version_groups);
            }
        }
    }
    merged
}
