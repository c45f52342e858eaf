//! Derives results from verdicts: compares executors, applies expectations, and handles resources of rejected CRDs.

use std::sync::Arc;

use crdmatrix_core::{ObjectView, Version};
use crdmatrix_diagnostics::messages::normalize_verdict;
use crdmatrix_validator::{Outcome, Verdict};
use ecow::EcoVec;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Job, build_document_info, establishment};
use crate::comparison::{self, Difference};
use crate::config::matrix::{EntryIndex, Expectation, ExpectedOutcome, KnownDivergence, Selector};
use crate::executor::{VersionResults, unwrap_or_skipped};
use crate::plan::upgrade::is_unmet_precondition;
use crate::results::{DocumentInfo, DocumentResult, LiveResult, Status, VersionGroupResult};
use crate::{DocumentIndex, VersionIndex};

/// Returns a result for each reported document, in plan order.
pub(super) fn build_results(
    job: &Job,
    offline: &[VersionResults],
    live: Option<&[VersionResults]>,
) -> Vec<DocumentResult> {
    let find_unestablished = |results| {
        let variants = job.crds_by_variant.iter();
        variants.flat_map(|crds| establishment::find_unestablished_crds(&job.plan, crds, results)).collect()
    };
    let unestablished_crds = live.unwrap_or(offline).par_iter().map(find_unestablished).collect();
    let sets = job.sets.iter().map(|(set, _)| set);
    let entries = sets.map(|set| (EntryIndex::new(&set.expect), EntryIndex::new(&set.known_divergences))).collect();
    let builder = ResultBuilder { job, offline, live, entries, unestablished_crds };
    // Collecting `Option`s keeps the iterator indexed, so results are written in place without copying.
    let results: Vec<_> = (0..job.plan.documents.len())
        .into_par_iter()
        .map(DocumentIndex)
        .map_init(EcoVec::new, |accepted_groups, plan_index| {
            let mut result = builder.build_result(plan_index)?;
            share_accepted_groups(&mut result.version_groups, accepted_groups);
            Some(result)
        })
        .collect();
    #[allow(clippy::filter_map_identity, reason = "unlike `flatten`, it reuses the vector")]
    results.into_iter().filter_map(|result| result).collect()
}

/// If `groups` is an acceptance by all versions, makes it share its allocation with `latest`, the last such result.
fn share_accepted_groups(groups: &mut EcoVec<VersionGroupResult>, latest: &mut EcoVec<VersionGroupResult>) {
    if matches!(&groups[..], [group] if group.status == Status::Accepted && group.offline.denials.is_none()) {
        if groups == latest { *groups = latest.clone() } else { *latest = groups.clone() }
    }
}

struct ResultBuilder<'a> {
    job: &'a Job,
    offline: &'a [VersionResults],
    live: Option<&'a [VersionResults]>,
    /// The matrix entries of each set.
    entries: Vec<(EntryIndex<'a, Expectation>, EntryIndex<'a, KnownDivergence>)>,
    /// For each version, the reason why each such CRD is never established.
    unestablished_crds: Vec<HashMap<DocumentIndex, String>>,
}

/// A document with the matrix entries that select it.
struct DocumentContext<'a> {
    info: DocumentInfo,
    expectations: Vec<&'a Expectation>,
    known_divergences: Vec<&'a KnownDivergence>,
}

impl DocumentContext<'_> {
    fn find_expectation(&self, version: Version) -> Option<&Expectation> {
        find_last_entry(&self.expectations, version)
    }
}

fn find_last_entry<'a, E: Selector>(entries: &[&'a E], version: Version) -> Option<&'a E> {
    entries.iter().copied().rfind(|entry| entry.matches_version(version))
}

impl ResultBuilder<'_> {
    fn build_context(&self, plan_index: DocumentIndex) -> Option<DocumentContext<'_>> {
        let (origin, (file, document)) = (self.job.origins[plan_index]?, self.job.get_source(plan_index)?);
        let set = &self.job.sets[origin.set_index].0;
        let mut info = build_document_info(set, file, document, origin.phase);
        info.is_approximate = self.job.has_catalog_crd(plan_index);
        let (expectations, known_divergences) = &self.entries[origin.set_index.0];
        Some(DocumentContext {
            expectations: expectations.find_entries(&info),
            known_divergences: known_divergences.find_entries(&info),
            info,
        })
    }

    fn build_result(&self, plan_index: DocumentIndex) -> Option<DocumentResult> {
        let context = self.build_context(plan_index)?;
        let mut result = DocumentResult {
            info: DocumentInfo::default(),
            plan_index,
            version_groups: EcoVec::new(),
            diagnostic: None,
        };
        let depends_on_version = self.live.is_some()
            || self.unestablished_crds.iter().any(|crds| crds.contains_key(&plan_index))
            || !(context.expectations.is_empty() && context.known_divergences.is_empty());
        let has_same_verdict =
            |a: &VersionResults, b: &VersionResults| match (&a.verdicts[plan_index], &b.verdicts[plan_index]) {
                // A 404 verdict does not show whether the CRD was rejected, which may differ between versions.
                (Some(a), Some(b)) => !depends_on_version && Arc::ptr_eq(a, b) && a.code != Some(404),
                _ => false,
            };
        let mut version_index = VersionIndex(0);
        for chunk in self.offline.chunk_by(has_same_verdict) {
            if self.job.plan.version_scopes.includes(plan_index, chunk[0].version) {
                result.add_versions(
                    chunk.iter().map(|version_results| version_results.version),
                    self.build_group_result(&context, plan_index, version_index),
                );
            }
            version_index.0 += chunk.len();
        }
        (!result.version_groups.is_empty()).then_some(DocumentResult { info: context.info, ..result })
    }

    fn build_group_result(
        &self,
        context: &DocumentContext,
        plan_index: DocumentIndex,
        version_index: VersionIndex,
    ) -> VersionGroupResult {
        let server = self.live.map(|live| live[version_index].verdicts[plan_index].as_deref().cloned());
        let mut group = VersionGroupResult {
            versions: Vec::new(),
            status: Status::Accepted,
            note: String::new(),
            rejected_crd: None,
            parsed_causes: Vec::new(),
            offline: unwrap_or_skipped(self.offline[version_index].verdicts[plan_index].clone()),
            live: server.map(|server| LiveResult { server, ..LiveResult::default() }.into()),
        };
        let authoritative = &self.live.unwrap_or(self.offline)[version_index];
        let is_rejected = |&crd: &DocumentIndex| {
            authoritative.verdicts[crd].as_ref().is_some_and(|verdict| verdict.outcome == Outcome::Rejected)
        };
        let crd = self.job.plan.documents[plan_index].crd_index.filter(|_| group.effective_verdict().code == Some(404));
        self.assign_status(
            context,
            crd.filter(is_rejected).and_then(|crd| self.build_context(crd)),
            authoritative.version,
            &mut group,
        );
        self.fail_unearned_pass(context.find_expectation(authoritative.version), plan_index, version_index, &mut group);
        if group.offline.stored.is_some() || group.live.is_some() {
            group.verdicts_mut().for_each(|verdict| verdict.stored = None);
        }
        group
    }

    /// Changes a passing status of `group` if the document was not validated or is a CRD that is never established.
    /// Also adds the plan's hint to a failure.
    fn fail_unearned_pass(
        &self,
        expectation: Option<&Expectation>,
        plan_index: DocumentIndex,
        version_index: VersionIndex,
        group: &mut VersionGroupResult,
    ) {
        let (verdict, hint) = (group.effective_verdict(), self.job.plan.resolution_hints.get(&plan_index));
        let accepts_any = expectation.is_some_and(|entry| entry.verdict == ExpectedOutcome::Any);
        let unestablished = self.unestablished_crds[version_index.0].get(&plan_index).filter(|_| verdict.is_accepted());
        (group.status, group.note) = match (group.status, unestablished) {
            (Status::Skipped, _)
                if accepts_any || self.job.is_excluded(plan_index) || is_unmet_precondition(verdict) =>
            {
                return;
            }
            (Status::Skipped, _) => {
                let kind = ObjectView(&self.job.plan.documents[plan_index].object).kind();
                let format_default =
                    || format!("to exclude it, pass --skip {kind}, or expect `verdict: any` in a matrix file");
                (Status::NotValidated, hint.cloned().unwrap_or_else(format_default))
            }
            (Status::Accepted | Status::Unexpected, Some(reason)) => {
                let is_expected =
                    allows_rejection(expectation) && expectation.is_some_and(|entry| entry.matches_message(reason));
                (if is_expected { Status::ExpectedRejection } else { Status::NotEstablished }, reason.clone())
            }
            (Status::Rejected, _) if group.note.is_empty() => (Status::Rejected, hint.cloned().unwrap_or_default()),
            _ => return,
        };
    }

    /// Sets the status and note of `group` from its verdicts. `crd` is the document's CRD, if it was rejected.
    fn assign_status(
        &self,
        context: &DocumentContext,
        crd: Option<DocumentContext>,
        version: Version,
        group: &mut VersionGroupResult,
    ) {
        let difference = self.compare_verdicts(group);
        let expectation = context.find_expectation(version);
        (group.status, group.note) = match &crd {
            Some(crd) => check_unserved_resource(expectation, crd.find_expectation(version), &crd.info.name),
            None => check_expectation(expectation, group.effective_verdict()),
        };
        group.rejected_crd = crd.map(|crd| (crd.info.file, crd.info.document));
        let known_divergence =
            find_last_entry(&context.known_divergences, version).map(|known_divergence| &known_divergence.reason);
        let is_validated = group.offline.outcome != Outcome::Skipped && group.status != Status::Skipped;
        (group.status, group.note) =
            match (group.live.as_deref(), known_divergence.filter(|_| is_validated), difference) {
                (Some(LiveResult { server: None, .. }), ..) => {
                    (Status::NoResponse, "the server did not respond".to_owned())
                }
                (Some(_), None, Some(difference)) => (Status::Diverged, difference.to_string()),
                (Some(_), Some(_), _) if group.status.is_failure() => return,
                (Some(_), Some(reason), None) => {
                    (Status::Unexpected, format!("this known divergence no longer occurs: {reason}"))
                }
                // Also applies offline, where the only verdict is a prediction that is known to be wrong.
                (_, Some(reason), _) => (Status::KnownDivergence, reason.clone()),
                (_, None, _) => return,
            };
    }

    /// Compares the validator's and the server's verdicts in `group`. Returns the difference if it is a divergence.
    fn compare_verdicts(&self, group: &mut VersionGroupResult) -> Option<Difference> {
        let live = group.live.as_mut()?;
        let server = live.server.as_mut()?;
        normalize_verdict(server);
        let difference = comparison::compare_verdicts(&group.offline, server)?;
        live.diff = comparison::render_verdict_diff(("validator", &group.offline), ("server", server));
        live.diverged = difference != Difference::Wording || self.job.strict_wording;
        live.diverged.then_some(difference)
    }
}

fn check_expectation(expectation: Option<&Expectation>, verdict: &Verdict) -> (Status, String) {
    let expected_rejection = expectation.filter(|entry| entry.verdict == ExpectedOutcome::Rejected);
    let status = match (verdict.outcome, expected_rejection) {
        (Outcome::Skipped, _) => Status::Skipped,
        (Outcome::Accepted, None) => Status::Accepted,
        (Outcome::Rejected, None) if allows_rejection(expectation) => Status::ExpectedRejection,
        (Outcome::Rejected, None) => Status::Rejected,
        // An expected rejection tests nothing if the cause is only a missing CRD.
        (Outcome::Rejected, Some(expected)) if verdict.code == Some(404) && !expected.has_message() => {
            let hint = format!("if that is intended, expect `message: {}`", verdict.message);
            return (
                Status::Unexpected,
                format!("{}, but no schema validated it; {hint}", expected.describe_rejection()),
            );
        }
        (Outcome::Rejected, Some(expected)) if expected.matches_rejection(verdict) => Status::ExpectedRejection,
        (outcome, Some(expected)) => {
            let actual = if outcome == Outcome::Accepted { "it was accepted" } else { "no cause matches" };
            return (Status::Unexpected, format!("{}, but {actual}", expected.describe_rejection()));
        }
    };
    (status, String::new())
}

/// Returns the status of a resource whose CRD is rejected. If the CRD's rejection is expected, so is the resource's,
/// unless `expectation` requires acceptance.
fn check_unserved_resource(
    expectation: Option<&Expectation>,
    crd_expectation: Option<&Expectation>,
    crd_name: &str,
) -> (Status, String) {
    let status = match (expectation.map(|entry| entry.verdict), allows_rejection(crd_expectation)) {
        // The CRD does not fail, so this failure must not be collapsed under it.
        (Some(ExpectedOutcome::Accepted), true) => {
            return (Status::Unexpected, format!("expected it to be accepted, but its CRD {crd_name} is rejected"));
        }
        (Some(ExpectedOutcome::Any), _) | (_, true) => Status::ExpectedRejection,
        (_, false) => Status::Rejected,
    };
    (status, format!("its CRD {crd_name} is rejected"))
}

fn allows_rejection(expectation: Option<&Expectation>) -> bool {
    expectation.is_some_and(|entry| entry.verdict != ExpectedOutcome::Accepted)
}
