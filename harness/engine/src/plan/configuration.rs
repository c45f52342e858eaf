//! Subjects documents that were added one by one to admission configuration.

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_validator::{Mode, User};

use super::{ManifestFile, ManifestSet, Plan, admission};
use crate::DocumentIndex;

impl Plan {
    /// Installs `configuration`, like the files of `--policies`, for the documents from `start` on other than CRDs.
    pub(crate) fn add_admission_configuration(
        &mut self,
        start: DocumentIndex,
        configuration: &[Value],
        user: Option<User>,
    ) {
        if configuration.is_empty() {
            return;
        }
        let objects = self.documents[start.0..].iter().map(|document| document.object.clone()).collect();
        for object in configuration {
            let index = self.add_document(object.clone(), None);
            self.documents[index].skip_reason = Some("it is admission configuration".to_owned());
        }
        let files = vec![
            ManifestFile { objects, ..ManifestFile::default() },
            ManifestFile { objects: configuration.to_vec(), is_definitions_only: true, ..ManifestFile::default() },
        ];
        admission::assign_scopes(
            self,
            start,
            &ManifestSet { files, mode: Mode::Create, user, ..ManifestSet::default() },
        );
        for document in self.documents[start.0..].iter_mut().filter(|document| ObjectView(&document.object).is_crd()) {
            document.admission_scope = None;
        }
    }
}
