//! Determines which Namespaces, LimitRanges and policies count as installed when each document is sent.
//!
//! An object from the document's own file counts if it comes earlier. One that the file does not define at all comes
//! from the nearest file that does.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupKind, GroupVersionKind, ObjectKey, ObjectView, Value};
use crdmatrix_validator::admission_kinds::{self as kinds, LIMIT_RANGE, MUTATING_BINDING, NAMESPACE};
use crdmatrix_validator::{Mode, User, is_built_in_group};
use foldhash::{HashMap, HashSet};

use super::nearest::{self, NearestIndex};
use super::{ManifestSet, Plan};
use crate::DocumentIndex;

/// The admission configuration that a document is sent under.
#[derive(Debug, Clone)]
pub struct AdmissionScope {
    /// The documents to install, in order. One that the server rejects has no effect.
    pub documents: Vec<DocumentIndex>,
    /// Those of `documents` that come from `--policies`, and have no verdict of their own.
    pub unvalidated_documents: Vec<DocumentIndex>,
    /// How the documents are installed.
    pub mode: Mode,
    /// The user who sends the document, unless that is the administrator.
    pub user: Option<User>,
    /// The reason why the configuration is ambiguous, in which case the document is not validated.
    pub ambiguity: Option<String>,
}

/// One file's documents for one object, in order.
struct Definition {
    file_index: usize,
    documents: Vec<DocumentIndex>,
}

/// Selects among the definitions of one object.
struct DefinitionSelector<'a> {
    index: NearestIndex<'a>,
    /// The index of a conflicting definition, by the common ancestor and [`ScopeKey::has_policies`].
    conflicts: RefCell<HashMap<(&'a Path, bool), Option<usize>>>,
}

/// A document of the set that the user did not exclude.
#[derive(Clone, Copy)]
struct Entry<'a> {
    file_index: usize,
    index: DocumentIndex,
    object: &'a Value,
}

/// Everything that a document's scope depends on.
#[derive(PartialEq, Eq, Hash)]
struct ScopeKey<'a> {
    directory: &'a Path,
    /// The document's file and the number of configuration documents before it, if the file has any.
    position: Option<(usize, usize)>,
    namespace: &'a str,
    has_policies: bool,
    has_namespace_rules: bool,
    /// The object that the document itself defines, if that is configuration.
    own_key: Option<ObjectKey>,
}

struct ScopeBuilder<'a> {
    set: &'a ManifestSet,
    plan: &'a Plan,
    directories: &'a [PathBuf],
    /// The definitions of each object, in the order of their files.
    definitions: BTreeMap<ObjectKey, Vec<Definition>>,
    selectors: HashMap<ObjectKey, DefinitionSelector<'a>>,
    /// The keys of the policies, their bindings and params, and what those need.
    policy_keys: Vec<ObjectKey>,
    /// The keys of the LimitRanges in each namespace.
    limit_range_keys: HashMap<&'a str, Vec<ObjectKey>>,
    /// The configuration documents of each file.
    documents_by_file: Vec<Vec<DocumentIndex>>,
    /// The API groups in the rules of the bound policies.
    matched_groups: HashSet<&'a str>,
    has_mutating_policies: bool,
}

/// Assigns a scope to each document of `set` that needs one. The set's documents begin at `start`.
pub(super) fn assign_scopes(plan: &mut Plan, start: DocumentIndex, set: &ManifestSet) {
    let is_configuration = |object: &Value| {
        let kind = ObjectView(object).group_kind();
        kinds::is_binding(kind) || kind == LIMIT_RANGE || (kind == NAMESPACE && kinds::has_admission_labels(object))
    };
    if !set.files.iter().flat_map(|file| &file.objects).any(is_configuration) {
        return;
    }
    let entries = list_entries(plan, start, set);
    let directories: Vec<_> = set.files.iter().map(|file| nearest::get_parent_directory(&file.path)).collect();
    let builder = ScopeBuilder::new(plan, set, &directories, &entries);
    let (mut scopes, mut assignments) = (Vec::new(), Vec::new());
    let (mut index_by_key, mut index_by_contents) = (HashMap::default(), HashMap::default());
    for entry in entries.iter().filter(|entry| !set.files[entry.file_index].is_definitions_only) {
        let Some(key) = builder.build_key(entry) else { continue };
        let scope_index = *index_by_key.entry(key).or_insert_with_key(|key| {
            let scope = builder.build_scope(key, entry)?;
            Some(*index_by_contents.entry((scope.documents.clone(), scope.ambiguity.clone())).or_insert_with(|| {
                scopes.push(scope);
                plan.admission_scopes.len() + scopes.len() - 1
            }))
        });
        assignments.push((entry.index, scope_index));
    }
    plan.admission_scopes.extend(scopes);
    for (index, scope_index) in assignments {
        plan.documents[index].admission_scope = scope_index;
    }
}

fn list_entries<'a>(plan: &Plan, start: DocumentIndex, set: &'a ManifestSet) -> Vec<Entry<'a>> {
    let files = set.files.iter().enumerate();
    let objects = files.flat_map(|(file_index, file)| file.objects.iter().map(move |object| (file_index, object)));
    let entries = objects.enumerate().map(|(offset, (file_index, object))| Entry {
        file_index,
        index: start.advance(offset),
        object,
    });
    let is_included = |entry: &Entry| {
        plan.documents[entry.index].skip_reason.is_none() || set.files[entry.file_index].is_definitions_only
    };
    entries.filter(is_included).collect()
}

/// Only the namespace that is written matters here: a document need not have a CRD that gives its scope.
fn build_object_key(object: &Value) -> ObjectKey {
    let kind = ObjectView(object).group_kind();
    let is_cluster_scoped = kind == NAMESPACE || kind == GroupKind::CRD || kinds::is_exempt_from_policies(kind);
    ObjectKey::new(object, !is_cluster_scoped)
}

impl<'a> ScopeBuilder<'a> {
    fn new(plan: &'a Plan, set: &'a ManifestSet, directories: &'a [PathBuf], entries: &[Entry<'a>]) -> Self {
        let mut builder = Self {
            set,
            plan,
            directories,
            definitions: BTreeMap::new(),
            selectors: HashMap::default(),
            policy_keys: Vec::new(),
            limit_range_keys: HashMap::default(),
            documents_by_file: vec![Vec::new(); set.files.len()],
            matched_groups: HashSet::default(),
            has_mutating_policies: false,
        };
        let param_bindings = builder.inspect_bindings(entries);
        for entry in entries {
            let object = ObjectView(entry.object);
            let kind = object.group_kind();
            let is_param = |(param_kind, binding): &(GroupKind, &Value)| {
                (kind == *param_kind && kinds::can_select_param(binding, entry.object))
                    || (object.is_crd() && CrdView(entry.object).defined_kind() == *param_kind)
            };
            let is_for_policies = kinds::is_policy(kind)
                || kinds::is_binding(kind)
                || kinds::is_default_class(entry.object)
                || param_bindings.iter().any(is_param);
            if !(is_for_policies || kind == NAMESPACE || kind == LIMIT_RANGE) {
                continue;
            }
            let key = build_object_key(entry.object);
            if !builder.definitions.contains_key(&key) {
                if kind == LIMIT_RANGE {
                    builder.limit_range_keys.entry(object.request_namespace()).or_default().push(key.clone());
                }
                builder.policy_keys.extend(is_for_policies.then(|| key.clone()));
            }
            let definitions = builder.definitions.entry(key).or_default();
            match definitions.last_mut().filter(|definition| definition.file_index == entry.file_index) {
                Some(definition) => definition.documents.push(entry.index),
                None => definitions.push(Definition { file_index: entry.file_index, documents: vec![entry.index] }),
            }
            builder.documents_by_file[entry.file_index].push(entry.index);
        }
        for (key, definitions) in &builder.definitions {
            let index = NearestIndex::new(definitions.iter().map(|definition| &*directories[definition.file_index]));
            builder.selectors.insert(key.clone(), DefinitionSelector { index, conflicts: RefCell::default() });
        }
        builder
    }

    /// Records what the bound policies can match. Returns each binding whose policy has params, with their kind.
    fn inspect_bindings(&mut self, entries: &[Entry<'a>]) -> Vec<(GroupKind<'a>, &'a Value)> {
        let objects = entries.iter().map(|entry| ObjectView(entry.object));
        let mut policies = HashMap::<_, Vec<_>>::default();
        for policy in objects.clone().filter(|object| kinds::is_policy(object.group_kind())) {
            policies.entry(policy.name()).or_default().push(policy.0);
        }
        let mut param_bindings = Vec::new();
        for binding in objects.filter(|object| kinds::is_binding(object.group_kind())) {
            self.has_mutating_policies |= binding.group_kind() == MUTATING_BINDING;
            for &policy in policies.get(binding.0.get_field("spec").get_str("policyName")).into_iter().flatten() {
                let rules = policy.get_field("spec").get_field("matchConstraints").get_field("resourceRules").items();
                let groups = rules.iter().flat_map(|rule| rule.get_field("apiGroups").items());
                self.matched_groups.extend(groups.filter_map(Value::as_str));
                param_bindings.extend(kinds::get_param_kind(policy).map(|kind| (kind.to_group_kind(), binding.0)));
            }
        }
        param_bindings
    }

    fn build_key(&self, entry: &Entry<'a>) -> Option<ScopeKey<'a>> {
        let object = ObjectView(entry.object);
        let kind = object.group_kind();
        let has_namespace_rules = kinds::is_subject_to_namespace_rules(kind);
        // A workload's Pods are in the core group, and Events are in two groups.
        let other_groups: &[&str] = match kind.kind {
            "Event" => &["", "events.k8s.io"],
            _ if has_namespace_rules => &[""],
            _ => &[],
        };
        let has_policies = !kinds::is_exempt_from_policies(kind)
            && ["*", kind.group].iter().chain(other_groups).any(|group| self.matched_groups.contains(group));
        let own_documents = &self.documents_by_file[entry.file_index];
        let preceding_count = own_documents.partition_point(|&index| index < entry.index);
        (has_policies || has_namespace_rules).then(|| ScopeKey {
            directory: &self.directories[entry.file_index],
            position: (!own_documents.is_empty()).then_some((entry.file_index, preceding_count)),
            namespace: if kind == NAMESPACE || object.is_crd() { "" } else { object.request_namespace() },
            has_policies,
            has_namespace_rules,
            own_key: (own_documents.get(preceding_count) == Some(&entry.index)).then(|| build_object_key(entry.object)),
        })
    }

    /// Returns `None` if nothing affects the document of `entry`.
    fn build_scope(&self, key: &ScopeKey, entry: &Entry) -> Option<AdmissionScope> {
        let namespace_key = ObjectKey {
            group: "".into(),
            kind: NAMESPACE.kind.into(),
            namespace: "".into(),
            name: key.namespace.into(),
        };
        let limit_ranges = self.limit_range_keys.get(key.namespace).filter(|_| key.has_namespace_rules);
        let policy_keys = self.policy_keys.iter().filter(|_| key.has_policies);
        let (mut documents, mut own_documents, mut ambiguity) =
            (Vec::<DocumentIndex>::new(), Vec::<DocumentIndex>::new(), None);
        for object_key in policy_keys.chain([&namespace_key]).chain(limit_ranges.into_iter().flatten()) {
            let Some(definitions) =
                self.definitions.get(object_key).filter(|_| key.own_key.as_ref() != Some(object_key))
            else {
                continue;
            };
            if let Ok(own_index) = definitions.binary_search_by_key(&entry.file_index, |other| other.file_index) {
                own_documents.extend(definitions[own_index].documents.iter().filter(|&&index| index < entry.index));
            } else if let Some((nearest, conflict)) = self.select_definition(object_key, key) {
                documents.extend(&nearest.documents);
                ambiguity = ambiguity.or(conflict.map(|other| self.format_ambiguity(object_key, [nearest, other])));
            }
        }
        documents.sort_by_key(|&index| (self.rank_for_installation(index), index));
        own_documents.sort_unstable();
        documents.extend(own_documents);
        documents.dedup();

        let objects = documents.iter().map(|&index| ObjectView(&self.plan.documents[index].object));
        let has_bindings = objects.clone().any(|object| kinds::is_binding(object.group_kind()));
        let is_namespace_rule = |object: ObjectView| {
            object.group_kind() == LIMIT_RANGE
                || (object.group_kind() == NAMESPACE && kinds::has_admission_labels(object.0))
        };
        let has_effect =
            has_bindings || ambiguity.is_some() || (key.has_namespace_rules && objects.clone().any(is_namespace_rule));
        let user = self.set.user.clone().filter(|_| has_bindings);
        let is_unvalidated = |index: &DocumentIndex| self.plan.documents[*index].skip_reason.is_some();
        let unvalidated_documents = documents.iter().copied().filter(is_unvalidated).collect();
        has_effect.then_some(AdmissionScope { documents, unvalidated_documents, mode: self.set.mode, user, ambiguity })
    }

    /// Returns the nearest definition, and another one that is equally near but has a different effect.
    fn select_definition(&self, object_key: &ObjectKey, key: &ScopeKey) -> Option<(&Definition, Option<&Definition>)> {
        let (definitions, selector) = (self.definitions.get(object_key)?, self.selectors.get(object_key)?);
        let get_effect = |definition: &Definition| {
            let object = definition.documents.last().map_or(&Value::Null, |&index| &self.plan.documents[index].object);
            let fields: Vec<_> =
                object.entries().iter().filter(|(name, _)| !matches!(name.as_str(), "metadata" | "status")).collect();
            let is_namespace = ObjectView(object).group_kind() == NAMESPACE;
            let labels = ObjectView(object).metadata().get_field("labels").entries().iter();
            let is_relevant =
                |label: &str| is_namespace && (key.has_policies || label.starts_with(kinds::POD_SECURITY_LABEL_PREFIX));
            (fields, labels.filter(|(label, _)| is_relevant(label)).collect::<Vec<_>>())
        };
        let (ancestor, indices) = selector.index.find_nearest(key.directory)?;
        let (&first_index, other_indices) = indices.split_first()?;
        let conflict_index =
            *selector.conflicts.borrow_mut().entry((ancestor, key.has_policies)).or_insert_with(|| {
                let effect = get_effect(&definitions[first_index]);
                other_indices.iter().copied().find(|&index| get_effect(&definitions[index]) != effect)
            });
        Some((&definitions[first_index], conflict_index.map(|index| &definitions[index])))
    }

    fn format_ambiguity(&self, key: &ObjectKey, definitions: [&Definition; 2]) -> String {
        let [first, second] = definitions.map(|definition| &self.set.files[definition.file_index].name);
        format!(
            "{first} and {second} define {} {} differently, and neither is nearer; exclude one with --exclude",
            key.kind, key.name
        )
    }

    /// Orders the documents from other files. A Namespace follows the policies only if they can change its labels.
    fn rank_for_installation(&self, index: DocumentIndex) -> u8 {
        match ObjectView(&self.plan.documents[index].object).group_kind() {
            kind if kind == GroupKind::CRD => 0,
            kind if kind == NAMESPACE && self.has_mutating_policies => 4,
            kind if kind == NAMESPACE => 1,
            kind if kinds::is_policy(kind) || kinds::is_binding(kind) => 3,
            _ => 2,
        }
    }
}

impl Plan {
    /// Returns true if a scope has an admission policy or a binding.
    pub fn has_policies(&self) -> bool {
        let documents = self.admission_scopes.iter().flat_map(|scope| &scope.documents);
        let mut kinds = documents.map(|&index| ObjectView(&self.documents[index].object).group_kind());
        kinds.any(|kind| kinds::is_policy(kind) || kinds::is_binding(kind))
    }

    /// Returns true if a scope has a policy whose params are custom resources, or the CRD of such params.
    pub fn has_custom_params(&self) -> bool {
        let documents = self.admission_scopes.iter().flat_map(|scope| &scope.documents);
        documents.map(|&index| &self.documents[index].object).any(|object| {
            ObjectView(object).is_crd()
                || kinds::get_param_kind(object).is_some_and(|kind| !is_built_in_group(kind.group))
        })
    }

    /// Returns true if a binding in the scope of the document at `index` may select that document as a param.
    pub fn can_be_param(&self, index: DocumentIndex) -> bool {
        let Some(scope) = self.get_admission_scope(index) else { return false };
        let object = &self.documents[index].object;
        let mut installed = scope.documents.iter().map(|&index| &self.documents[index].object);
        let is_param_kind = |kind: GroupVersionKind| kind.to_group_kind() == ObjectView(object).group_kind();
        installed.clone().filter_map(kinds::get_param_kind).any(is_param_kind)
            && installed.any(|binding| {
                binding.get_field("spec").get("paramRef").is_some() && kinds::can_select_param(binding, object)
            })
    }

    /// Returns the scope that the document at `index` is sent under, if it has one.
    pub fn get_admission_scope(&self, index: DocumentIndex) -> Option<&AdmissionScope> {
        self.admission_scopes.get(self.documents[index].admission_scope?)
    }
}

impl AdmissionScope {
    /// Returns the reason why the scope is not usable if a server answers its document at `index` with `code`. That is
    /// so if it rejects an unvalidated document, which would otherwise go unnoticed.
    pub fn explain_failure(&self, plan: &Plan, index: DocumentIndex, code: Option<u16>) -> Option<String> {
        let object = ObjectView(&plan.documents[index].object);
        (code.is_some_and(|code| code != 404) && self.unvalidated_documents.contains(&index)).then(|| {
            format!(
                "this version rejects {} {} from --policies; pass its file as an input to see why",
                object.kind(),
                object.name()
            )
        })
    }
}
