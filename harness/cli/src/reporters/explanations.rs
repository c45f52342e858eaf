//! Selects the documents whose rejections the requested formats explain.

use crdmatrix_diagnostics::FindingKind;
use crdmatrix_engine::diagnosis::{self, Diagnosis};
use crdmatrix_engine::job::Job;
use crdmatrix_engine::results::{Finding, Report};
use rayon::prelude::*;

use super::diagnostic::DiagnosticRenderer;
use super::{OutputArgs, Verbosity};

/// If more documents than this have diagnostics, findings that are not denied are shown without a source snippet.
const MAX_DETAILED_DOCUMENTS: usize = 3;

/// Adds findings and hints to `report`, and renders diagnostics for the documents that `output` shows.
pub fn add_diagnostics(job: &Job, report: &mut Report, output: &OutputArgs) {
    diagnosis::add_findings(job, report);
    if report.version_changes.is_some() {
        // The other findings are not changes.
        let is_kept = |finding: &Finding| finding.denied || finding.name == FindingKind::DroppedField.name();
        report.results.iter_mut().for_each(|result| result.info.findings.retain(is_kept));
    }
    let (explained_indices, versions) = (output.select_detailed_results(report), report.list_versions());
    let shown_indices =
        if output.is_table_only() { explained_indices.clone() } else { (0..report.results.len()).collect() };
    let diagnoses = diagnosis::diagnose_rejections(job, report, &shown_indices);
    if !output.is_table_only() {
        diagnosis::annotate_rejections(job, report, &diagnoses);
    }
    let is_brief = output.get_verbosity() == Verbosity::Normal && explained_indices.len() > MAX_DETAILED_DOCUMENTS;
    let render = |&index: &usize| {
        let result = &report.results[index];
        let (file, document) = job.get_source(result.plan_index)?;
        let renderer = DiagnosticRenderer {
            result,
            file,
            document: &document.yaml,
            versions: &versions,
            detail: output.get_verbosity(),
            is_brief,
        };
        let text = diagnoses
            .get(&result.plan_index)
            .map_or_else(|| renderer.render(&Diagnosis::new(result)), |diagnosis| renderer.render(diagnosis));
        Some((index, text)).filter(|(_, text)| !text.is_empty())
    };
    for (index, text) in explained_indices.par_iter().filter_map(render).collect::<Vec<_>>() {
        report.results[index].diagnostic = Some(text);
    }
}
