//! Plans an upgrade: installs the old manifests first, then validates the old resources against the new CRDs.

use std::ops::Range;
use std::path::Path;

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_validator::Mode;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::groups::ResourceIdentity;
use super::upgrade_checks::{ExistingResource, build_stored_object};
use super::{ManifestSet, Plan, RequestGroup, exported, with_metadata};
use crate::DocumentIndex;

pub(super) const CRD_REJECTED_REASON: &str = "the update of its CRD is rejected";
pub(super) const ALREADY_REJECTED_REASON: &str = "it is also rejected before the upgrade";

/// Returns true if `verdict` skips an old resource because of an unmet [`Precondition`].
pub fn is_unmet_precondition(verdict: &crdmatrix_validator::Verdict) -> bool {
    [CRD_REJECTED_REASON, ALREADY_REJECTED_REASON].contains(&verdict.message.as_str())
}

/// The phase of the upgrade in which an old document is validated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UpgradePhase {
    /// The document is sent before the upgrade.
    Install,
    /// The document is created again after the upgrade.
    Create,
    /// The object is stored before the upgrade and written back afterwards with an extra label, as a controller would.
    Update,
    /// The stored object's status is written back afterwards, through the status subresource.
    Status,
    /// The stored object, which has a field manager in a removed API version, is applied afterwards.
    Apply,
}

/// The manifests to upgrade from.
pub struct OldManifests<'a> {
    /// The manifests as loaded.
    pub set: &'a ManifestSet,
    /// The plan for `set` alone.
    pub plan: &'a Plan,
    /// For each document of `plan`, the object as a server would store it, if known.
    pub stored: &'a [Option<Value>],
    /// For each document of `plan`, its exported `metadata.managedFields`, or null.
    pub managed_fields: &'a [Value],
}

/// A request that validates an old document during the upgrade.
#[derive(Debug, Clone, Copy)]
pub struct UpgradeCheck {
    /// The index in the extended plan.
    pub index: DocumentIndex,
    /// The index in [`OldManifests::plan`].
    pub old_index: DocumentIndex,
    /// The phase in which the request is sent.
    pub phase: UpgradePhase,
}

/// The verdict on `document` is meaningful only if `prerequisite` is accepted.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct Precondition {
    pub document: DocumentIndex,
    pub prerequisite: DocumentIndex,
    /// The skip reason if `prerequisite` is rejected.
    pub reason: &'static str,
}

/// What [`plan_upgrade`] added to a plan.
#[derive(Debug, Default)]
pub struct UpgradePlan {
    /// The added documents whose verdicts are reported.
    pub checks: Vec<UpgradeCheck>,
    /// The conditions under which those verdicts are meaningful.
    pub preconditions: Vec<Precondition>,
    /// The number of new CRDs that have an old counterpart.
    pub upgraded_crd_count: usize,
}

/// The old or new documents of a plan, with their file paths.
pub(super) struct UpgradeSide<'a> {
    plan: &'a Plan,
    start: DocumentIndex,
    paths: Vec<&'a Path>,
    /// For each CRD name, the index of the last non-skipped CRD with that name in each file.
    crds: HashMap<&'a str, Vec<DocumentIndex>>,
}

pub(super) struct UpgradeBuilder<'a> {
    pub(super) plan: &'a mut Plan,
    pub(super) old: UpgradeSide<'a>,
    pub(super) new: UpgradeSide<'a>,
    pub(super) managed_fields: &'a [Value],
    pub(super) upgrade_plan: UpgradePlan,
}

/// Rewrites the groups of `set`, whose documents begin at index `start` in `plan`, as an upgrade from `old`.
pub fn plan_upgrade(plan: &mut Plan, start: DocumentIndex, set: &ManifestSet, old: &OldManifests) -> UpgradePlan {
    let original_plan = plan.clone();
    let (old_side, new_side) =
        (UpgradeSide::new(old.plan, DocumentIndex(0), old.set), UpgradeSide::new(&original_plan, start, set));
    let mut builder = UpgradeBuilder {
        plan,
        old: old_side,
        new: new_side,
        managed_fields: old.managed_fields,
        upgrade_plan: UpgradePlan::default(),
    };
    let resources = builder.old.list_resources();
    let predecessors = builder.find_predecessors(&resources);
    let new_range = builder.new.get_range();
    for group_index in (0..original_plan.groups.len()).filter(|&group_index| {
        original_plan.groups[group_index].setup_requests.first().is_some_and(|index| new_range.contains(index))
    }) {
        builder.prepend_old_documents(group_index, &predecessors);
    }
    let mut resources_by_crd = std::collections::BTreeMap::<_, Vec<_>>::new();
    for resource in resources {
        resources_by_crd.entry(old.plan.documents[resource].crd_index).or_default().push(resource);
    }
    for (old_crd, resources) in resources_by_crd.into_iter().filter_map(|(key, value)| Some((key?, value))) {
        let Some(new_crd) = builder.new.find_nearest_crd(&builder.old, old_crd) else { continue };
        for layer in builder.old.group_existing_resources(resources, old.stored, builder.old.get_object(old_crd)) {
            builder.add_create_checks([old_crd, new_crd], &layer, set.mode);
            builder.add_update_checks([old_crd, new_crd], &layer);
            if set.mode == Mode::Apply {
                builder.add_apply_checks([old_crd, new_crd], &layer);
            }
        }
    }
    builder.upgrade_plan
}

impl<'a> UpgradeSide<'a> {
    fn new(plan: &'a Plan, start: DocumentIndex, set: &'a ManifestSet) -> Self {
        let paths: Vec<_> =
            set.files.iter().flat_map(|file| file.objects.iter().map(|_| file.path.as_path())).collect();
        let mut crds = HashMap::<_, Vec<DocumentIndex>>::default();
        for (offset, document) in plan.documents[start.0..][..paths.len()].iter().enumerate() {
            if document.skip_reason.is_none() && ObjectView(&document.object).is_crd() {
                let same_name_indices = crds.entry(ObjectView(&document.object).name()).or_default();
                same_name_indices.pop_if(|last| paths[last.0 - start.0] == paths[offset]);
                same_name_indices.push(start.advance(offset));
            }
        }
        Self { plan, start, paths, crds }
    }

    fn get_range(&self) -> Range<DocumentIndex> {
        self.start..self.start.advance(self.paths.len())
    }

    fn get_path(&self, index: DocumentIndex) -> &'a Path {
        self.paths[index.0 - self.start.0]
    }

    pub(super) fn get_object(&self, index: DocumentIndex) -> &'a Value {
        &self.plan.documents[index].object
    }

    fn get_key(&self, index: DocumentIndex) -> ResourceIdentity {
        ResourceIdentity::new(
            index,
            self.get_object(index),
            self.plan.documents[index].crd_index.map(|crd_index| self.get_object(crd_index)),
        )
    }

    /// Returns the index of the last document of each custom resource.
    fn list_resources(&self) -> Vec<DocumentIndex> {
        let indices =
            DocumentIndex::iter_range(self.get_range()).filter(|&index| self.plan.documents[index].crd_index.is_some());
        let last_indices: HashMap<_, _> =
            indices.map(|index| ((self.get_path(index), self.get_key(index)), index)).collect();
        let mut resources: Vec<_> = last_indices.into_values().collect();
        resources.sort_unstable();
        resources
    }

    /// Splits `resources`, which share `crd`, into groups that one server can hold at once. Validation rules cannot
    /// read the namespace, so resources with the same name get distinct namespaces, which avoids resending the CRDs.
    fn group_existing_resources(
        &self,
        resources: Vec<DocumentIndex>,
        stored: &[Option<Value>],
        crd: &Value,
    ) -> Vec<Vec<ExistingResource>> {
        let mut groups = vec![Vec::new()];
        for (layer_index, layer) in split_into_layers(resources, |&index| self.get_key(index)).into_iter().enumerate() {
            for old_index in layer {
                let mut submitted = self.get_object(old_index).clone();
                let namespace = self.get_key(old_index).key.namespace;
                if layer_index > 0 && !namespace.is_empty() {
                    submitted = with_metadata(
                        &submitted,
                        "namespace",
                        Some(format!("{:.50}-copy{layer_index}", namespace.as_str()).into()),
                    );
                }
                let group = if namespace.is_empty() { layer_index } else { 0 };
                groups.resize_with(groups.len().max(group + 1), Vec::new);
                groups[group].push(ExistingResource {
                    old_index,
                    stored: build_stored_object(&submitted, stored[old_index.0].as_ref(), crd),
                    submitted,
                });
            }
        }
        groups
    }

    /// Counts the trailing path components that the document at `index` shares with `other_index` on the `other` side.
    fn count_common_path_suffix(&self, index: DocumentIndex, other: &UpgradeSide, other_index: DocumentIndex) -> usize {
        crate::files::count_common_path_suffix(self.get_path(index), other.get_path(other_index))
    }

    fn find_nearest(
        &self,
        candidates: &[DocumentIndex],
        other: &UpgradeSide,
        other_index: DocumentIndex,
    ) -> Option<DocumentIndex> {
        candidates.iter().copied().rev().max_by_key(|&index| self.count_common_path_suffix(index, other, other_index))
    }

    fn find_nearest_crd(&self, other: &UpgradeSide, other_index: DocumentIndex) -> Option<DocumentIndex> {
        self.find_nearest(self.crds.get(ObjectView(other.get_object(other_index)).name())?, other, other_index)
    }
}

impl UpgradeBuilder<'_> {
    /// Maps the first document of each new sequence to the old resource that it updates. Objects in different files
    /// are independent, so if several share a name, only those in the same file are the same object.
    fn find_predecessors(&self, resources: &[DocumentIndex]) -> HashMap<DocumentIndex, DocumentIndex> {
        let mut indices_by_key = HashMap::<_, [Vec<DocumentIndex>; 2]>::default();
        resources.iter().for_each(|&old| indices_by_key.entry(self.old.get_key(old)).or_default()[0].push(old));
        let first_indices =
            self.plan.groups.iter().flat_map(|group| &group.object_sequences).map(|sequence| sequence[0]);
        for new in first_indices.filter(|index| self.new.get_range().contains(index)) {
            indices_by_key.entry(self.new.get_key(new)).or_default()[1].push(new);
        }
        let match_pair = |[old_indices, new_indices]: &[Vec<DocumentIndex>; 2], new: DocumentIndex| {
            let old = self.old.find_nearest(old_indices, &self.new, new)?;
            let is_unambiguous = old_indices.len() + new_indices.len() == 2
                || self.old.count_common_path_suffix(old, &self.new, new) > 0;
            (is_unambiguous && self.new.find_nearest(new_indices, &self.old, old) == Some(new)).then_some((new, old))
        };
        let named = indices_by_key.iter().filter(|(identity, _)| identity.unnamed_index.is_none());
        named.flat_map(|(_, sides)| sides[1].iter().filter_map(move |&new| match_pair(sides, new))).collect()
    }

    /// Adds the documents that store the old resource at `old_index`, with its status and managed fields.
    fn add_predecessor(&mut self, old_index: DocumentIndex) {
        let object = self.old.get_object(old_index);
        self.plan.add_document(object.clone(), None);
        if let Some(crd) = self.old.plan.documents[old_index].crd_index.map(|index| self.old.get_object(index)) {
            self.plan.add_status_update(object, crd);
            let entries = exported::select_convertible_entries(self.managed_fields[old_index.0].items(), object, crd);
            self.plan.add_managed_fields_update(object, entries);
        }
    }

    /// Returns the documents that were added from `start` on.
    pub(super) fn list_documents_since(&self, start: DocumentIndex) -> Vec<DocumentIndex> {
        DocumentIndex::iter_range(start..self.plan.get_next_index()).collect()
    }

    /// Prepends the old CRDs, and the old resources that new ones update, to the group at `group_index`.
    fn prepend_old_documents(&mut self, group_index: usize, predecessors: &HashMap<DocumentIndex, DocumentIndex>) {
        let RequestGroup { mode, setup_requests, object_sequences } = self.plan.groups[group_index].clone();
        let (crds, others): (Vec<_>, Vec<_>) =
            setup_requests.iter().partition(|&&index| ObjectView(self.new.get_object(index)).is_crd());
        let mut old_crds: Vec<_> =
            crds.iter().filter_map(|&index| self.old.find_nearest_crd(&self.new, index)).collect();
        old_crds.sort_unstable();
        old_crds.dedup();
        self.upgrade_plan.upgraded_crd_count += old_crds.len();
        let is_update = |sequence: &Vec<DocumentIndex>| {
            !old_crds.is_empty() && others.is_empty() && predecessors.contains_key(&sequence[0])
        };
        let (updates, object_sequences) = object_sequences.into_iter().partition(is_update);
        let mut layers = split_into_layers(updates, |sequence| self.new.get_key(sequence[0])).into_iter();

        let mut build_setup = |layer: Vec<Vec<DocumentIndex>>, is_repeated: bool| -> Vec<DocumentIndex> {
            let start = self.plan.get_next_index();
            for &old_crd in &old_crds {
                self.plan.add_crd_with_history(self.old.get_object(old_crd));
            }
            for sequence in &layer {
                self.add_predecessor(predecessors[&sequence[0]]);
            }
            let mut requests = self.list_documents_since(start);
            requests.extend(setup_requests.iter().map(|&index| {
                if is_repeated { self.plan.add_document(self.new.get_object(index).clone(), None) } else { index }
            }));
            [requests, layer.concat()].concat()
        };
        let first_group = RequestGroup {
            mode,
            setup_requests: build_setup(layers.next().unwrap_or_default(), false),
            object_sequences,
        };
        let extra_groups: Vec<_> = layers
            .map(|layer| RequestGroup { mode, setup_requests: build_setup(layer, true), ..RequestGroup::default() })
            .collect();
        self.plan.groups[group_index] = first_group;
        self.plan.groups.extend(extra_groups);
    }
}

/// Splits `items` into layers without duplicate keys; on one server, items with equal keys would be one object.
fn split_into_layers<T, K: Eq + std::hash::Hash>(items: Vec<T>, get_key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut layers, mut seen) = (Vec::new(), HashMap::<K, usize>::default());
    for item in items {
        let count = seen.entry(get_key(&item)).or_default();
        layers.resize_with(layers.len().max(*count + 1), Vec::new);
        layers[*count].push(item);
        *count += 1;
    }
    layers
}
