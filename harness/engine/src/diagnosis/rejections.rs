//! Diagnoses the rejected documents of a report.

use crdmatrix_diagnostics::DiagnosticContext;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Diagnosis, admission, contexts, markers};
use crate::DocumentIndex;
use crate::job::Job;
use crate::results::{DocumentResult, Report};

/// If more documents than this are rejected, only the requested versions are searched for a verdict transition.
const MAX_TRANSITION_SEARCH_DOCUMENTS: usize = 100;

/// Diagnoses the rejected documents among `result_indices` of `report`. The map's key is the plan index.
pub fn diagnose_rejections(job: &Job, report: &Report, result_indices: &[usize]) -> HashMap<DocumentIndex, Diagnosis> {
    let rejected_results: Vec<_> = result_indices
        .iter()
        .map(|&index| &report.results[index])
        .filter(|result| result.has_own_rejection())
        .collect();
    let should_search_later_versions = rejected_results.len() <= MAX_TRANSITION_SEARCH_DOCUMENTS;
    let diagnose = |result: &DocumentResult, context: &DiagnosticContext| {
        Diagnosis::with_hints(result, context, should_search_later_versions)
    };
    let mut diagnoses = contexts::map_rejected_documents(job, report, rejected_results.iter().copied(), diagnose);
    for result in
        rejected_results.into_iter().filter(|result| job.plan.get_admission_scope(result.plan_index).is_some())
    {
        admission::add_denial_hints(
            job,
            result,
            diagnoses.entry(result.plan_index).or_insert_with(|| Diagnosis::new(result)),
        );
    }
    markers::add_marker_locations(job, &mut diagnoses);
    diagnoses
}

/// Adds source positions to the causes of every rejection in `report`, and the hints of those in `diagnoses`.
pub fn annotate_rejections(job: &Job, report: &mut Report, diagnoses: &HashMap<DocumentIndex, Diagnosis>) {
    report.results.par_iter_mut().filter(|result| result.has_own_rejection()).for_each(|result| {
        match (job.get_source(result.plan_index), diagnoses.get(&result.plan_index)) {
            (Some((_, document)), Some(diagnosis)) => diagnosis.annotate_result(result, &document.yaml),
            (Some((_, document)), None) => Diagnosis::new(result).annotate_result(result, &document.yaml),
            (None, _) => {}
        }
    });
}
