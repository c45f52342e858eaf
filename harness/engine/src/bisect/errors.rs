//! Describes each failure as `check` does: its errors and, for a CRD, their hints and kubebuilder markers.

use crdmatrix_core::{ObjectView, Release};
use crdmatrix_diagnostics::{DiagnosticContext, ServerCache, ValidationError};
use crdmatrix_validator::{Cause, Manifest, Mode, Verdict};

use super::ExplainedFailure;
use crate::Error;
use crate::diagnosis::ErrorGroup;
use crate::git::Repository;
use crate::go_markers::{MarkerIndex, is_generated};

/// Verifying hints validates a CRD several times, so later CRDs get none.
const MAX_CRDS_WITH_HINTS: usize = 20;

/// Where and how the failures occur.
pub(super) struct FailureContext<'a> {
    pub repository: &'a Repository,
    pub commit: &'a str,
    /// `None` outside the release table.
    pub release: Option<Release>,
    pub mode: Mode,
}

impl FailureContext<'_> {
    /// Sets the errors of `failures`, in which those of one document are adjacent.
    pub fn add_errors(&self, failures: &mut [ExplainedFailure]) -> Result<(), Error> {
        for failure in failures.iter_mut() {
            failure.errors = extract_errors(&failure.cause).into_iter().map(ErrorGroup::new).collect();
        }
        let has_generated_crd = failures.iter().any(|failure| is_generated(failure.document.value()));
        let markers = if has_generated_crd {
            MarkerIndex::from_commit(self.repository, self.commit)?
        } else {
            Default::default()
        };
        let by_document = failures.chunk_by_mut(|a, b| a.subject.to_key() == b.subject.to_key());
        let by_crd = by_document.filter(|failures| ObjectView(failures[0].document.value()).is_crd());
        by_crd.take(MAX_CRDS_WITH_HINTS).for_each(|failures| self.add_crd_hints(failures, &markers));
        Ok(())
    }

    fn add_crd_hints(&self, failures: &mut [ExplainedFailure], markers: &MarkerIndex) {
        let crd = failures[0].document.clone();
        let context = DiagnosticContext {
            document: (&crd, &Manifest::new(crd.value().clone())),
            crd: None,
            preceding: &[],
            mode: self.mode,
            releases: self.release.as_slice(),
            server_cache: &ServerCache::default(),
        };
        let groups = failures.iter().flat_map(|failure| &failure.errors);
        let errors: Vec<_> = groups.map(|group| group.error.clone()).collect();
        // Without a release, no hint can be verified.
        let mut hints = self.release.into_iter().flat_map(|_| context.compute_hints(&errors));
        for failure in failures {
            for group in &mut failure.errors {
                group.hints = hints.next().unwrap_or_default();
                if is_generated(crd.value()) {
                    group.marker_locations = markers.find_locations(&crd, &group.error);
                }
            }
            failure.cause.hint = failure.errors.iter().find_map(ErrorGroup::format_hints);
        }
    }
}

/// A `cause` without a reason stands for the whole message of a rejection that has no causes.
fn extract_errors(cause: &Cause) -> Vec<ValidationError> {
    if cause.reason.is_empty() && cause.field.is_empty() {
        ValidationError::extract_all(&Verdict::rejected(500, &cause.message))
    } else {
        vec![ValidationError::from_cause(cause)]
    }
}
