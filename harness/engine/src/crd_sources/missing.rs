//! Provides the CRDs that the input lacks: from the pinned sources in the cache, and then from catalogs.

use std::collections::{BTreeMap, BTreeSet};

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupKind, ObjectView};
use foldhash::HashSet;

use super::load::{format_kind, parse_content};
use super::store::read_cached_content;
use super::{LOCK_FILE_NAME, catalog};
use crate::config::{SetSpec, Toolchains};
use crate::plan::{can_be_custom, matches_kind};
use crate::sources::Inputs;

/// What the input shows of a kind that has no CRD.
#[derive(Debug, Default)]
pub(super) struct MissingKind {
    pub group: String,
    /// The number of resources with each capitalization of the kind.
    counts_by_spelling: BTreeMap<String, usize>,
    pub versions: BTreeSet<String>,
    /// True if any resource names a namespace.
    pub has_namespace: bool,
}

impl MissingKind {
    /// Returns the most frequent spelling. A catalog's file names are lowercase, so they do not decide.
    pub fn get_kind(&self) -> &str {
        // Of equally frequent ones, this prefers the one whose capital letters come first.
        self.counts_by_spelling.iter().rev().max_by_key(|(_, count)| **count).map_or("", |(spelling, _)| spelling)
    }
}

/// Adds a CRD to `inputs` for each kind that they use, and that neither they nor `old_inputs` define.
pub(crate) fn add_missing_crds(set: &SetSpec, inputs: &mut Inputs, old_inputs: &Inputs, toolchains: &Toolchains) {
    if set.inputs.store.get_lock_path().exists() {
        let missing_kinds = collect_missing_kinds(set, inputs, old_inputs);
        add_pinned_crds(set, &missing_kinds, inputs);
    }
    if !set.catalogs.is_empty() {
        let missing_kinds: Vec<_> = collect_missing_kinds(set, inputs, old_inputs).into_values().collect();
        catalog::add_catalog_crds(set, &missing_kinds, toolchains, inputs);
    }
}

fn to_key(kind: GroupKind) -> String {
    format_kind(kind).to_lowercase()
}

fn collect_missing_kinds(set: &SetSpec, inputs: &Inputs, old_inputs: &Inputs) -> BTreeMap<String, MissingKind> {
    let crds = inputs.iter_crds().chain(old_inputs.iter_crds());
    let defined_kinds: HashSet<_> = crds.map(|(_, crd)| to_key(CrdView(crd.value()).defined_kind())).collect();
    let mut missing_kinds = BTreeMap::<String, MissingKind>::new();
    let validated_files = inputs.files.iter().filter(|file| !file.is_definitions_only);
    for document in validated_files.flat_map(|file| &file.documents) {
        let object = ObjectView(document.yaml.value());
        let (identity, kind) = (object.group_version_kind(), object.group_kind());
        if object.is_crd()
            || !can_be_custom(identity)
            || defined_kinds.contains(&to_key(kind))
            || set.rules.skip.iter().any(|pattern| matches_kind(pattern, kind))
        {
            continue;
        }
        let missing = missing_kinds.entry(to_key(kind)).or_default();
        kind.group.clone_into(&mut missing.group);
        *missing.counts_by_spelling.entry(kind.kind.to_owned()).or_default() += 1;
        missing.versions.insert(identity.version.to_owned());
        missing.has_namespace |= !object.namespace().is_empty();
    }
    missing_kinds
}

/// Never downloads, because the user did not name these sources.
fn add_pinned_crds(set: &SetSpec, missing_kinds: &BTreeMap<String, MissingKind>, inputs: &mut Inputs) {
    if missing_kinds.is_empty() {
        return;
    }
    let lock = match set.inputs.store.read_lock() {
        Ok(lock) => lock,
        Err(error) => return inputs.add_source_error(LOCK_FILE_NAME, &error),
    };
    // A named source that failed to load already has an error.
    let named_sources: HashSet<_> = set.inputs.crd_sources.iter().flatten().map(ToString::to_string).collect();
    for pin in lock.pins.iter().filter(|pin| !named_sources.contains(&pin.source.to_string())) {
        if !pin.kinds.iter().any(|kind| missing_kinds.contains_key(&kind.to_lowercase())) {
            continue;
        }
        match read_cached_content(pin).and_then(|content| parse_content(&pin.source, content, &set.inputs.versions)) {
            Ok(mut loaded) => {
                loaded.retain_crds(|kind| missing_kinds.contains_key(&to_key(kind)));
                inputs.append(loaded);
            }
            Err(error) => inputs.add_source_error(&pin.source, &error),
        }
    }
}
