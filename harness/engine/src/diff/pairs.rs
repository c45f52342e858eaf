//! Matches each new CRD with its old revision.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{ObjectView, Value};
use foldhash::{HashMap, HashSet};

use crate::files::count_common_path_suffix;
use crate::sources::{Document, File, Inputs};

/// A CRD and the file that contains it.
#[derive(Debug, Clone, Copy)]
pub struct CrdSource<'a> {
    pub file: &'a File,
    pub document: &'a Document,
}

/// The CRDs of one side, by name.
pub(crate) struct CrdIndex<'a> {
    crds: Vec<CrdSource<'a>>,
    crds_by_name: HashMap<&'a str, Vec<CrdSource<'a>>>,
}

impl<'a> CrdSource<'a> {
    pub fn value(self) -> &'a Value {
        self.document.yaml.value()
    }

    pub fn name(self) -> &'a str {
        CrdView(self.value()).name()
    }
}

/// Returns true for a complete CRD of the served API version. A kustomize patch of a CRD has no `spec.names`.
fn is_comparable_crd(object: &Value) -> bool {
    ObjectView(object).is_crd()
        && ObjectView(object).group_version_kind().version == "v1"
        && !CrdView(object).names().is_null()
}

impl<'a> CrdIndex<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let (mut crds, mut crds_by_name) = (Vec::new(), HashMap::<_, Vec<_>>::default());
        for file in inputs.files.iter().filter(|file| !file.is_definitions_only) {
            for document in file.documents.iter().filter(|document| is_comparable_crd(document.yaml.value())) {
                let source = CrdSource { file, document };
                crds.push(source);
                crds_by_name.entry(source.name()).or_default().push(source);
            }
        }
        Self { crds, crds_by_name }
    }

    pub fn is_empty(&self) -> bool {
        self.crds.is_empty()
    }

    /// Returns the entry of `document`, if it is one of these CRDs.
    pub fn find_source(&self, document: &crdmatrix_yaml::Document) -> Option<CrdSource<'a>> {
        let same_name = self.crds_by_name.get(CrdView(document.value()).name())?;
        same_name.iter().copied().find(|source| std::ptr::eq(&source.document.yaml, document))
    }

    /// Returns the CRD with the name of `crd` whose path has the longest common suffix with that of `crd`. Of equally
    /// near ones, a chart's rendering for the same Kubernetes version wins, then an equal CRD, and then the last.
    pub fn find_nearest(&self, crd: CrdSource) -> Option<CrdSource<'a>> {
        let newest_version = crd.file.versions.as_deref().and_then(<[_]>::last);
        let get_rank = |candidate: &CrdSource| {
            let is_same_rendering = newest_version.is_none_or(|&version| candidate.file.exists_on(version));
            let suffix_length = count_common_path_suffix(&candidate.file.path, &crd.file.path);
            (suffix_length, is_same_rendering, candidate.value() == crd.value())
        };
        match &self.crds_by_name.get(crd.name())?[..] {
            [only] => Some(*only),
            candidates => candidates.iter().copied().max_by_key(get_rank),
        }
    }

    /// Returns each distinct pair of an old and a new CRD, and then the old CRDs that `new` lacks.
    pub fn list_pairs(&self, new: &Self) -> Vec<[Option<CrdSource<'a>>; 2]> {
        let added = new.crds.iter().map(|&crd| [self.find_nearest(crd), Some(crd)]);
        let mut pairs: Vec<_> = added.collect();
        let mut seen = HashSet::default();
        pairs.retain(|pair| seen.insert(pair.map(|crd| crd.map(|crd| (crd.name(), CrdView(crd.value()).spec())))));
        let mut removed_names = HashSet::default();
        let is_removed =
            |crd: &CrdSource<'a>| !new.crds_by_name.contains_key(crd.name()) && removed_names.insert(crd.name());
        pairs.extend(self.crds.iter().copied().filter(is_removed).map(|crd| [Some(crd), None]));
        pairs
    }
}

/// Returns an error message for each CRD in `inputs` that cannot be compared because of its API version.
pub(super) fn list_unsupported_crds(inputs: &Inputs) -> Vec<crate::sources::InputError> {
    let is_unsupported =
        |document: &crdmatrix_yaml::Document| ObjectView(document.value()).group_version_kind().version != "v1";
    let to_error = |(file, document): (&File, &crdmatrix_yaml::Document)| crate::sources::InputError {
        file: file.name.clone(),
        position: Some(document.position()),
        message: format!(
            "cannot compare a CRD of {} (expected apiextensions.k8s.io/v1); convert it with `crdmatrix check --fix`, or pass --exclude",
            ObjectView(document.value()).api_version()
        ),
    };
    inputs.iter_crds().filter(|(_, document)| is_unsupported(document)).map(to_error).collect()
}
