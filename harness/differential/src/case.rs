//! A generated test case.

use crdmatrix_core::go::json;
use crdmatrix_core::{ObjectView, Value};
use crdmatrix_engine::DocumentIndex;
use crdmatrix_engine::plan::{ManifestFile, ManifestSet, Plan};
use crdmatrix_validator::{Mode, Verdict, is_built_in_group};

/// The API group of generated CRDs.
pub const GROUP: &str = "hunt.test";

/// A sequence of documents that is sent to an empty server.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    pub mode: Mode,
    pub documents: Vec<Value>,
    /// Whether a difference in message text is a divergence. Set for cases that test messages, such as cost probes.
    pub should_compare_messages: bool,
}

impl Case {
    pub fn new(mode: Mode, documents: impl IntoIterator<Item = serde_json::Value>) -> Self {
        let documents = documents.into_iter().filter_map(|document| serde_json::from_value(document).ok());
        // The round trip through JSON text converts `1.0` to the integer that a server would receive.
        Self {
            mode,
            documents: documents.map(|document| replace_text(&document, GROUP, GROUP)).collect(),
            should_compare_messages: false,
        }
    }

    pub fn to_input_set(&self, alias: Option<&GroupAlias>) -> ManifestSet {
        let apply_alias =
            |document: &Value| alias.map_or_else(|| document.clone(), |alias| replace_text(document, GROUP, &alias.0));
        let file =
            ManifestFile { objects: self.documents.iter().map(apply_alias).collect(), ..ManifestFile::default() };
        ManifestSet { files: vec![file], mode: self.mode, ..ManifestSet::default() }
    }

    /// Serializes the documents. The caller must prepend a comment, or a YAML reader may detect the file as JSON.
    pub fn to_yaml(&self) -> String {
        // A short document is written on one line when it is a list item.
        let to_single_line = |document: &Value| {
            Some(crdmatrix_yaml::to_compact_string(&vec![document.clone()].into()))
                .filter(|text| text.lines().count() == 1)
        };
        let serialize = |document| {
            to_single_line(document)
                .map_or_else(|| crdmatrix_yaml::to_compact_string(document), |line| line["- ".len()..].to_owned())
        };
        self.documents.iter().map(serialize).collect::<Vec<_>>().join("---\n")
    }

    /// Returns a case with only the documents that can affect those at `indices`, and their indices in the new case.
    pub fn extract_subcase(&self, indices: &[usize]) -> (Self, Vec<usize>) {
        let mut retained = Vec::new();
        let plan = Plan::new(&[self.to_input_set(None)]);
        for scope in indices.iter().filter_map(|&target| plan.get_admission_scope(DocumentIndex(target))) {
            retained.extend(scope.documents.iter().map(|index| index.0));
        }
        for group in &plan.groups {
            for &target in indices {
                let sequence = group.object_sequences.iter().find(|sequence| sequence.contains(&DocumentIndex(target)));
                if sequence.is_some() || group.setup_requests.contains(&DocumentIndex(target)) {
                    let setup_requests = group
                        .setup_requests
                        .iter()
                        .filter(|index| self.is_crd(index.0) || self.is_same_object(index.0, target));
                    retained.extend(
                        setup_requests
                            .chain(sequence.into_iter().flatten())
                            .map(|index| index.0)
                            .filter(|&index| index <= target),
                    );
                }
            }
        }
        retained.sort_unstable();
        retained.dedup();
        let documents = retained.iter().map(|&index: &usize| self.documents[index].clone()).collect();
        (
            Self { documents, ..*self },
            indices.iter().map(|index| retained.partition_point(|retained_index| retained_index < index)).collect(),
        )
    }

    pub fn is_crd(&self, index: usize) -> bool {
        ObjectView(&self.documents[index]).is_crd()
    }

    /// Returns true if the document at `index` is not a custom resource. A CRD is built in.
    pub fn is_built_in(&self, index: usize) -> bool {
        let object = ObjectView(&self.documents[index]);
        self.documents[index].get_field("apiVersion").as_str().is_some() && is_built_in_group(object.group_kind().group)
    }

    pub fn is_same_object(&self, left_index: usize, right_index: usize) -> bool {
        let get_identity =
            |index: usize| (ObjectView(&self.documents[index]).kind(), ObjectView(&self.documents[index]).name());
        get_identity(left_index) == get_identity(right_index)
    }
}

/// A unique API group that replaces [`GROUP`] for one execution of a case, so that many cases can share a server.
pub struct GroupAlias(String);

impl GroupAlias {
    pub fn new(serial_number: usize) -> Self {
        let letters = (0..4).map(|position| char::from(b'a' + (serial_number / 26usize.pow(position) % 26) as u8));
        Self(format!("{}.test", letters.collect::<String>()))
    }

    /// Replaces this alias with [`GROUP`] in the messages, warnings and stored object of `verdict`.
    pub fn restore_group(&self, verdict: &mut Verdict) {
        verdict.map_messages(|text| text.replace(&self.0, GROUP));
        verdict.stored = verdict.stored.take().map(|stored| replace_text(&stored, &self.0, GROUP));
    }
}

fn replace_text(document: &Value, from: &str, to: &str) -> Value {
    serde_json::from_str(&json::marshal(document).replace(from, to)).unwrap_or_else(|_| document.clone())
}
