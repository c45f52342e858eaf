//! Partitions the documents of a manifest set into request groups.

use std::path::PathBuf;

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupKind, ObjectKey, ObjectView, Value};
use foldhash::{HashMap, HashSet};

use super::nearest::{self, CandidateSelector, CrdCandidate, NearestCandidate};
use super::{Document, ManifestSet, Plan, RequestGroup, missing_crds, services};
use crate::{DocumentIndex, FileIndex};

/// Identifies the object that a resource writes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct ResourceIdentity {
    pub key: ObjectKey,
    /// Set for a resource without a name, which never writes the same object as another.
    pub unnamed_index: Option<DocumentIndex>,
}

impl ResourceIdentity {
    pub fn new(index: DocumentIndex, object: &Value, crd: Option<&Value>) -> Self {
        // Unlike `CrdView::is_namespaced`, this treats an invalid scope as namespaced.
        let is_namespaced = crd.is_none_or(|crd| CrdView(crd).spec().get_str("scope") != "Cluster");
        let key = ObjectKey::new(object, is_namespaced);
        Self { unnamed_index: key.name.is_empty().then_some(index), key }
    }
}

pub(super) fn add_manifest_set(plan: &mut Plan, set: &ManifestSet) {
    let mut file_offsets = Vec::new();
    for file in &set.files {
        file_offsets.push(plan.get_next_index());
        let to_document = |object: &Value| Document {
            object: object.clone(),
            skip_reason: None,
            crd_index: None,
            admission_scope: None,
        };
        plan.documents.extend(file.objects.iter().map(to_document));
    }
    let directories: Vec<_> = set.files.iter().map(|file| nearest::get_parent_directory(&file.path)).collect();
    let mut builder = GroupBuilder {
        plan,
        set,
        file_offsets,
        groups: vec![GroupDraft::default()],
        reported_conflicts: HashSet::default(),
        near_misses: HashMap::default(),
    };
    let mut candidates = HashMap::default();
    (0..set.files.len()).map(FileIndex).for_each(|file_index| builder.assign_crds(file_index, &mut candidates));
    let mut selectors = HashMap::default();
    (0..set.files.len())
        .map(FileIndex)
        .for_each(|file_index| builder.assign_resources(file_index, &candidates, &directories, &mut selectors));
    builder.build_groups();
}

/// The index of the group that holds built-in and undefined kinds.
const NO_CRD_GROUP_INDEX: usize = 0;

struct SetupRequest {
    index: DocumentIndex,
    /// The index of the document to send it at or just after.
    send_order: DocumentIndex,
}

#[derive(Default)]
struct GroupDraft {
    setup_requests: Vec<SetupRequest>,
    last_crd_index: DocumentIndex,
    object_sequences: Vec<Vec<DocumentIndex>>,
    /// The group's CRDs are sent only if a resource needs them.
    is_definitions_only: bool,
}

type CandidatesByKind<'a> = HashMap<GroupKind<'a>, Vec<CrdCandidate<'a>>>;

/// The nearest candidate, if any, or the reason why the resource is skipped.
type Selection<'o, 'a> = Result<Option<&'o CrdCandidate<'a>>, String>;

struct GroupBuilder<'p, 'a> {
    plan: &'p mut Plan,
    set: &'a ManifestSet,
    /// The index of each file's first document.
    file_offsets: Vec<DocumentIndex>,
    groups: Vec<GroupDraft>,
    /// The pairs of conflicting CRDs that have already been reported.
    reported_conflicts: HashSet<[DocumentIndex; 2]>,
    /// The hint for each kind without a CRD, if it is probably misspelled.
    near_misses: HashMap<GroupKind<'a>, Option<String>>,
}

impl<'a> GroupBuilder<'_, 'a> {
    fn iter_objects(&self, file_index: FileIndex) -> impl Iterator<Item = (DocumentIndex, &'a Value)> + use<'a> {
        (self.file_offsets[file_index].0..).map(DocumentIndex).zip(&self.set.files[file_index].objects)
    }

    fn should_skip(&self, kind: GroupKind) -> bool {
        self.set.skip.iter().any(|pattern| matches_kind(pattern, kind))
    }

    fn assign_crds(&mut self, file_index: FileIndex, candidates: &mut CandidatesByKind<'a>) {
        let crds: Vec<_> = self.iter_objects(file_index).filter(|(_, object)| ObjectView(object).is_crd()).collect();
        let mut group_by_component = HashMap::default();
        for (&(index, object), component) in crds.iter().zip(find_connected_components(&crds)) {
            let is_definitions_only =
                self.set.files[file_index].is_definitions_only || self.should_skip(ObjectView(object).group_kind());
            let group_index = *group_by_component.entry(component).or_insert_with(|| {
                self.groups.push(GroupDraft { is_definitions_only, ..GroupDraft::default() });
                self.groups.len() - 1
            });
            self.groups[group_index].setup_requests.push(SetupRequest { index, send_order: index });
            self.groups[group_index].last_crd_index = index;
            let candidates = candidates.entry(CrdView(object).defined_kind()).or_default();
            match candidates.last_mut().filter(|candidate| candidate.file_index == file_index) {
                Some(candidate) => candidate.crds.push((index, object)),
                None => candidates.push(CrdCandidate { file_index, group_index, crds: vec![(index, object)] }),
            }
        }
    }

    fn assign_resources<'o>(
        &mut self,
        file_index: FileIndex,
        candidates_by_kind: &'o CandidatesByKind<'a>,
        directories: &'o [PathBuf],
        selectors: &mut HashMap<GroupKind<'a>, CandidateSelector<'o, 'a>>,
    ) {
        // For each object seen so far, the index of its sequence, or `None` if it is among the setup requests.
        let mut sequence_indices: HashMap<ResourceIdentity, Option<usize>> = HashMap::default();
        let competing_services = services::find_competing_services(&self.set.files[file_index].objects);
        let mut first_competing_key = None;
        for (index, object) in self.iter_objects(file_index).filter(|(_, object)| !ObjectView(object).is_crd()) {
            let kind = ObjectView(object).group_kind();
            let candidates = candidates_by_kind.get(&kind).map_or(&[][..], Vec::as_slice);
            let selection = if self.set.files[file_index].is_definitions_only || self.should_skip(kind) {
                Err(format_skip_reason(kind))
            } else if let Ok(position) = candidates.binary_search_by_key(&file_index, |candidate| candidate.file_index)
            {
                Ok(Some(&candidates[position]))
            } else if candidates.is_empty() {
                self.select_without_crd(index, object, candidates_by_kind)
            } else {
                let selector = selectors.entry(kind).or_insert_with(|| CandidateSelector::new(candidates, directories));
                let selection =
                    self.report_conflict(selector.select_candidate(&directories[file_index]), kind, file_index);
                if selection.is_err() {
                    self.plan.resolution_hints.insert(index, "exclude one of the CRDs with --exclude".to_owned());
                }
                selection
            };
            let candidate = match selection {
                Ok(candidate) => candidate,
                Err(reason) => {
                    self.plan.documents[index].skip_reason = Some(reason);
                    continue;
                }
            };
            let group = &mut self.groups[candidate.map_or(NO_CRD_GROUP_INDEX, |candidate| candidate.group_index)];
            let (send_order, crd) = candidate.map(|candidate| compute_send_order(candidate, file_index, index)).unzip();
            self.plan.documents[index].crd_index = crd.map(|(index, _)| index);
            let mut key = ResourceIdentity::new(index, object, crd.map(|(_, object)| object));
            if competing_services.contains(&key.key) {
                key = first_competing_key.get_or_insert(key).clone();
            }
            let send_order = send_order.unwrap_or(DocumentIndex::MAX);
            let sequence_index = sequence_indices.entry(key).or_insert_with(|| {
                (send_order >= group.last_crd_index).then(|| {
                    group.object_sequences.push(Vec::with_capacity(1));
                    group.object_sequences.len() - 1
                })
            });
            match *sequence_index {
                Some(sequence_index) => group.object_sequences[sequence_index].push(index),
                None => group.setup_requests.push(SetupRequest { index, send_order }),
            }
        }
    }

    /// Skips the resource at `index` if `ignore_missing_crds` applies to it. Otherwise the server decides.
    fn select_without_crd<'o>(
        &mut self,
        index: DocumentIndex,
        object: &'a Value,
        candidates_by_kind: &CandidatesByKind<'a>,
    ) -> Selection<'o, 'a> {
        let kind = ObjectView(object).group_kind();
        let find_near_miss = || missing_crds::find_near_miss(kind, candidates_by_kind.keys().copied());
        if let Some(hint) = self.near_misses.entry(kind).or_insert_with(find_near_miss) {
            self.plan.resolution_hints.insert(index, hint.clone());
        } else if self.set.ignore_missing_crds && missing_crds::can_be_custom(ObjectView(object).group_version_kind()) {
            return Err(format!("no CRD defines {}.{}", kind.kind, kind.group));
        }
        Ok(None)
    }

    /// Converts `nearest` to a selection, and adds an input error for the first use of an ambiguous pair of CRDs.
    fn report_conflict<'o>(
        &mut self,
        nearest: Option<NearestCandidate<'o, 'a>>,
        GroupKind { group, kind }: GroupKind,
        file_index: FileIndex,
    ) -> Selection<'o, 'a> {
        match nearest {
            Some(Ok(candidate)) => Ok(Some(candidate)),
            Some(Err(conflicting_candidates)) => {
                let [a, b, resource_file] =
                    [conflicting_candidates[0].file_index, conflicting_candidates[1].file_index, file_index]
                        .map(|index| &self.set.files[index].name);
                if self.reported_conflicts.insert(conflicting_candidates.map(|candidate| candidate.crds[0].0)) {
                    self.plan.ambiguity_errors.push(format!(
                        "{a} and {b} define {kind}.{group} differently, and neither is nearer to resources \
                         such as those in {resource_file}; exclude one with --exclude"
                    ));
                }
                Err(format!("{a} and {b} define {kind} differently"))
            }
            None => Ok(None),
        }
    }

    fn build_groups(self) {
        for GroupDraft { mut setup_requests, object_sequences, is_definitions_only, .. } in self.groups {
            let documents = &mut self.plan.documents;
            if is_definitions_only
                && object_sequences.is_empty()
                && setup_requests.iter().all(|request| documents[request.index].crd_index.is_none())
            {
                for SetupRequest { index, .. } in setup_requests {
                    documents[index].skip_reason =
                        Some(format_skip_reason(ObjectView(&documents[index].object).group_kind()));
                }
            } else if !setup_requests.is_empty() || !object_sequences.is_empty() {
                // CRDs were added first, so a stable sort keeps each one ahead of the resources that depend on it.
                setup_requests.sort_by_key(|request| request.send_order);
                let setup_requests = setup_requests.into_iter().map(|request| request.index).collect();
                self.plan.groups.push(RequestGroup { mode: self.set.mode, setup_requests, object_sequences });
            }
        }
    }
}

/// Returns true if `pattern` (`Kind` or `group/Kind`, case-insensitive) matches `kind`.
pub(crate) fn matches_kind(pattern: &str, kind: GroupKind) -> bool {
    let (group_name, kind_name) = pattern.split_once('/').unwrap_or((kind.group, pattern));
    group_name.eq_ignore_ascii_case(kind.group) && kind_name.eq_ignore_ascii_case(kind.kind)
}

fn format_skip_reason(kind: GroupKind) -> String {
    format!("{} is excluded", kind.kind)
}

/// Returns the send order of the resource at `index`, and the last CRD of `candidate` that is sent before it.
fn compute_send_order<'a>(
    candidate: &CrdCandidate<'a>,
    file_index: FileIndex,
    index: DocumentIndex,
) -> (DocumentIndex, (DocumentIndex, &'a Value)) {
    let send_order =
        if candidate.file_index == file_index { index.max(candidate.crds[0].0) } else { DocumentIndex::MAX };
    (send_order, candidate.crds[candidate.crds.partition_point(|&(crd_index, _)| crd_index <= send_order) - 1])
}

/// Returns a component ID for each CRD. CRDs linked by reserved names, directly or transitively, share an ID.
fn find_connected_components(crds: &[(DocumentIndex, &Value)]) -> Vec<usize> {
    fn find_root(parents: &mut [usize], mut index: usize) -> usize {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    }
    let mut parents: Vec<_> = (0..crds.len()).collect();
    let mut owners = HashMap::default();
    for (index, (_, crd)) in crds.iter().enumerate() {
        for reserved_name in CrdView(crd).list_conflict_keys() {
            let (owner_root, crd_root) = (
                find_root(&mut parents, *owners.entry(reserved_name).or_insert(index)),
                find_root(&mut parents, index),
            );
            parents[crd_root] = owner_root;
        }
    }
    (0..crds.len()).map(|index| find_root(&mut parents, index)).collect()
}
