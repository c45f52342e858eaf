//! The types of a plan and of the manifests that it is built from.

use std::path::PathBuf;

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{ObjectView, Value};
use crdmatrix_validator::{Mode, RuleRecorder, User};

use super::{AdmissionScope, Operation, VersionScopes, admission, groups};
use crate::DocumentIndex;
use crate::config::Toolchains;

/// Manifests that are validated together. CRDs and objects are never shared between sets.
#[derive(Debug, Clone, Default)]
pub struct ManifestSet {
    /// Objects in different files are independent; only CRDs and admission configuration are shared.
    pub files: Vec<ManifestFile>,
    /// How the objects are sent.
    pub mode: Mode,
    /// Whether to skip a custom resource that has no CRD instead of rejecting it.
    pub ignore_missing_crds: bool,
    /// Kinds that are not validated, as `Kind` or `group/Kind` (case-insensitive).
    pub skip: Vec<String>,
    /// The user that admission policies see, unless that is the administrator.
    pub user: Option<User>,
}

/// Objects that are applied in order. An object with the same identity as an earlier one updates it.
#[derive(Debug, Clone, Default)]
pub struct ManifestFile {
    /// The name used in error messages.
    pub name: String,
    /// The path used to select the nearest CRD. The file is never read.
    pub path: PathBuf,
    /// The JSON that is sent.
    pub objects: Vec<Value>,
    /// The file only provides CRDs (`--crds`) or policies (`--policies`); what no other file needs is not sent.
    pub is_definitions_only: bool,
}

/// The requests for one or more manifest sets.
#[derive(Debug, Clone)]
pub struct Plan {
    /// Every object of every file of every set, in input order. All indices in a plan refer to this list.
    pub documents: Vec<Document>,
    /// Each document that is not skipped occurs exactly once, in exactly one group.
    pub groups: Vec<RequestGroup>,
    /// The distinct scopes of the documents.
    pub admission_scopes: Vec<AdmissionScope>,
    /// Input errors for kinds that have equally near but different CRDs. The affected resources are skipped.
    pub ambiguity_errors: Vec<String>,
    /// For each resource without a CRD that is probably misspelled, or whose CRD is ambiguous: how to resolve that.
    /// If such a resource is skipped, the user did not exclude it.
    pub resolution_hints: foldhash::HashMap<DocumentIndex, String>,
    /// The documents that exist only on some versions. An executor applies them with [`Plan::select_version`].
    pub version_scopes: VersionScopes,
    /// Whether verdicts include the stored objects. Defaults to true.
    pub should_keep_stored: bool,
    /// The Go toolchains that predictions assume. Real servers ignore them.
    pub toolchains: Toolchains,
    /// The documents that are not sent in the mode of their group.
    pub operations: foldhash::HashMap<DocumentIndex, Operation>,
    /// Receives the results of the CEL rules that the offline validator evaluates.
    pub rule_recorder: Option<RuleRecorder>,
}

/// One object in a plan.
#[derive(Debug, Clone)]
pub struct Document {
    /// The JSON that is sent.
    pub object: Value,
    /// The reason why the document is not sent, if it is skipped.
    pub skip_reason: Option<String>,
    /// For a custom resource, the index of the last CRD of its kind that is sent before it.
    pub crd_index: Option<DocumentIndex>,
    /// The index in [`Plan::admission_scopes`], if admission configuration in the set can affect the document.
    pub admission_scope: Option<usize>,
}

/// Requests that start from an empty server. Groups are independent and may run in any order. On one real server
/// they can run concurrently unless their CRDs reserve the same name (see [`CrdView::list_conflict_keys`]).
#[derive(Debug, Clone, Default)]
pub struct RequestGroup {
    /// How the objects are sent.
    pub mode: Mode,
    /// Sent first, in order: CRDs that affect each other, and the resources that must observe a change to one of them.
    /// Empty in the group that holds a set's built-in and undefined kinds.
    pub setup_requests: Vec<DocumentIndex>,
    /// Each sequence lists, in order, the documents of one object, or of a file's Services that request specific node
    /// ports or cluster IPs. It sees the CRDs as the setup requests left them, but no object from the setup requests
    /// or from another sequence, even one with the same name.
    pub object_sequences: Vec<Vec<DocumentIndex>>,
}

impl RequestGroup {
    /// Returns the setup requests, and then the documents of each sequence.
    pub fn iter_documents(&self) -> impl Iterator<Item = &DocumentIndex> {
        self.setup_requests.iter().chain(self.object_sequences.iter().flatten())
    }
}

impl Plan {
    /// Builds the plan for `sets`.
    pub fn new(sets: &[ManifestSet]) -> Self {
        let mut plan = Self {
            documents: Vec::new(),
            groups: Vec::new(),
            admission_scopes: Vec::new(),
            ambiguity_errors: Vec::new(),
            resolution_hints: Default::default(),
            version_scopes: VersionScopes::default(),
            should_keep_stored: true,
            toolchains: Toolchains::default(),
            operations: Default::default(),
            rule_recorder: None,
        };
        for set in sets {
            let start = plan.get_next_index();
            groups::add_manifest_set(&mut plan, set);
            admission::assign_scopes(&mut plan, start, set);
        }
        plan
    }

    /// Builds the plan for `objects`, treated as a single file.
    pub fn from_objects(objects: Vec<Value>, mode: Mode) -> Self {
        Self::new(&[ManifestSet {
            files: vec![ManifestFile { objects, ..ManifestFile::default() }],
            mode,
            ..ManifestSet::default()
        }])
    }

    /// Returns the index that the next added document gets.
    pub fn get_next_index(&self) -> DocumentIndex {
        DocumentIndex(self.documents.len())
    }

    /// Returns each document with its index.
    pub fn iter_documents(&self) -> impl Iterator<Item = (DocumentIndex, &Document)> {
        (0..).map(DocumentIndex).zip(&self.documents)
    }

    /// Returns the distinct names of the CRDs that `group` sends, in order.
    pub fn list_crd_names(&self, group: &RequestGroup) -> Vec<&str> {
        let mut seen = foldhash::HashSet::default();
        let objects = group.setup_requests.iter().map(|&index| &self.documents[index].object);
        objects
            .filter(|object| ObjectView(object).is_crd())
            .map(|crd| CrdView(crd).name())
            .filter(|name| seen.insert(*name))
            .collect()
    }
}
