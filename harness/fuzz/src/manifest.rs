//! The properties of the validator, with the parsers of field values: quantities, selectors, schedules and certificates.

use crdmatrix_diagnostics::ValidationError;
use crdmatrix_validator::{ApiServer, Manifest, Mode};
use crdmatrix_yaml::Source;

use crate::releases::list_boundary_releases;

/// Checks that each document gets a verdict, and that each of its errors has a title and a source location.
pub fn fuzz_manifest(bytes: &[u8]) -> bool {
    let documents = crdmatrix_yaml::read(&Source::new(bytes));
    for (release, mode) in list_boundary_releases().zip([Mode::Create, Mode::Apply]) {
        let mut server = ApiServer::new(release);
        for document in documents.iter().flatten() {
            let verdict = server.send(&Manifest::new(document.value().clone()), mode);
            for error in ValidationError::extract_all(&verdict) {
                assert!(!error.format_title(document).is_empty(), "{error:?}");
                assert!(error.locate_field(document).line > 0, "{error:?}");
            }
        }
    }
    documents.iter().any(Result::is_ok)
}
