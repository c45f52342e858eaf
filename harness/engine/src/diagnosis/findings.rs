//! Collects the findings of each document.

use crdmatrix_core::ObjectView;
use crdmatrix_diagnostics::{Finding, FindingKind};
use crdmatrix_yaml::Document;
use rayon::prelude::*;

use super::admission::AdmissionLinter;
use super::schema_changes::ChangeLinter;
use crate::config::FindingLevel;
use crate::job::Job;
use crate::redaction::Redactor;
use crate::results::{self, DocumentResult, Report};

/// Maximum number of findings of one kind per document.
const MAX_FINDINGS_PER_KIND: usize = 200;

/// Adds the findings of each document to `report`.
pub fn add_findings(job: &Job, report: &mut Report) {
    let releases: Vec<_> =
        report.list_versions().into_iter().flat_map(|version| job.plan.toolchains.resolve_release(version)).collect();
    let linters = (AdmissionLinter::new(job, &releases), ChangeLinter::new(job, &releases));
    report.results.par_iter_mut().with_max_len(256).for_each(|result| {
        if let Some((_, document)) = job.get_source(result.plan_index) {
            result.info.findings = collect_findings(result, &document.yaml, &linters, job);
            for rendering in job.list_other_renderings(result.plan_index) {
                let findings = collect_findings(result, rendering, &linters, job);
                add_other_findings(&mut result.info.findings, findings, &document.yaml);
            }
        }
    });
}

/// Adds the findings of another rendering of `document`. Their spans are in another text, so they point to its start.
fn add_other_findings(findings: &mut Vec<results::Finding>, others: Vec<results::Finding>, document: &Document) {
    for other in others {
        if !findings.iter().any(|finding| (&finding.name, &finding.message) == (&other.name, &other.message)) {
            findings.push(results::Finding { span: document.span().start..document.span().start, ..other });
        }
    }
}

fn collect_findings(
    result: &DocumentResult,
    document: &Document,
    (admission_linter, change_linter): &(AdmissionLinter, ChangeLinter),
    job: &Job,
) -> Vec<results::Finding> {
    let levels = &job.levels;
    // Source-text findings are skipped in an upgrade check: a published release can no longer be edited.
    let mut findings = if result.info.upgrade.is_none() { Finding::lint_source(document) } else { Vec::new() };
    let verdicts = result.version_groups.iter().map(|version_result| version_result.effective_verdict());
    let mut dropped_fields: Vec<_> =
        verdicts.flat_map(|verdict| verdict.dropped.iter().chain(&verdict.dropped_zero_values)).collect();
    dropped_fields.sort_unstable();
    dropped_fields.dedup();
    findings.extend(
        dropped_fields
            .into_iter()
            .take(MAX_FINDINGS_PER_KIND)
            .map(|field| Finding::from_dropped_field(document, field)),
    );
    // Every report already shows the warnings, so they are findings only in order to fail.
    if levels.get_level(FindingKind::ServerWarning) == FindingLevel::Deny {
        let warnings =
            result.version_groups.iter().flat_map(|version_result| &version_result.effective_verdict().warnings);
        findings.extend(
            warnings.take(MAX_FINDINGS_PER_KIND).map(|warning| Finding::from_server_warning(document, warning)),
        );
    }
    if ObjectView(document.value()).is_crd() {
        let accepting_versions = result
            .version_groups
            .iter()
            .filter(|version_result| version_result.effective_verdict().is_accepted())
            .flat_map(|version_result| &version_result.versions);
        findings.extend(Finding::lint_crd(
            document,
            &accepting_versions.flat_map(|&version| job.plan.toolchains.resolve_release(version)).collect::<Vec<_>>(),
        ));
    }
    findings.extend(admission_linter.lint_document(result, document));
    findings.extend(change_linter.lint_document(result, document));
    findings.retain(|finding| levels.get_level(finding.kind) != FindingLevel::Allow);
    findings.sort_by_key(|finding| (finding.kind, finding.span.start));
    // An anchored node is visited once per alias, which produces duplicates. Removed fields share their parent's span.
    let is_change = |kind| matches!(kind, FindingKind::BreakingChange | FindingKind::RiskyChange);
    findings.dedup_by(|a, b| (a.kind, a.span.start) == (b.kind, b.span.start) && !is_change(a.kind));
    if !findings.is_empty()
        && let Some(redactor) = Redactor::for_document(document)
    {
        findings.iter_mut().for_each(|finding| finding.message = redactor.redact_text(&finding.message));
    }
    let to_report_finding = |finding: &Finding| {
        let [position, end] =
            [finding.span.start, finding.span.end].map(|offset| document.source().get_position(offset));
        results::Finding {
            name: finding.kind.name().to_owned(),
            message: finding.message.clone(),
            hint: finding.get_hint(document).to_owned(),
            line: position.line,
            column: position.column,
            end_line: Some(end.line),
            end_column: Some(end.column),
            denied: levels.get_level(finding.kind) == FindingLevel::Deny,
            span: finding.span.clone(),
        }
    };
    findings
        .chunk_by(|a, b| a.kind == b.kind)
        .flat_map(|same_kind| same_kind.iter().take(MAX_FINDINGS_PER_KIND))
        .map(to_report_finding)
        .collect()
}
