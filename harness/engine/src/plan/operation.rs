//! Requests that are not sent in the mode of their group.

use crdmatrix_core::Value;
use crdmatrix_validator::{Mode, Operation};

use super::{Document, Plan};
use crate::DocumentIndex;

impl Plan {
    /// Returns how the document at `index` is sent in a group that has `mode`.
    pub fn get_operation(&self, index: DocumentIndex, mode: Mode) -> Operation {
        self.operations.get(&index).copied().unwrap_or(Operation::Write(mode))
    }

    /// Appends a document, which the caller must add to a group.
    pub fn add_document(&mut self, object: Value, crd_index: Option<DocumentIndex>) -> DocumentIndex {
        let index = self.get_next_index();
        self.documents.push(Document { object, skip_reason: None, crd_index, admission_scope: None });
        index
    }

    /// Returns the plan of recorded cases, in which annotations select the operations.
    pub fn with_annotated_operations(mut self) -> Self {
        let find_operation =
            |(index, document): (_, &Document)| Some((index, Operation::from_annotation(&document.object)?));
        self.operations = self.iter_documents().filter_map(find_operation).collect();
        self
    }
}
