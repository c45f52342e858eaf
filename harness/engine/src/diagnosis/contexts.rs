//! Builds a [`DiagnosticContext`] for each rejected document from the requests that precede it in its group.

use crdmatrix_core::{ObjectView, Release};
use crdmatrix_diagnostics::{DiagnosticContext, ServerCache};
use crdmatrix_validator::{Manifest, Outcome};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::DocumentIndex;
use crate::job::Job;
use crate::plan::{self, RequestGroup};
use crate::results::{DocumentResult, Report, Status, VersionGroupResult};

/// Maximum number of preceding requests. Verifying a hint replays them all, so later documents get no hints.
const MAX_PRECEDING_REQUESTS: usize = 64;

/// Number of object sequences of one request group that are processed per parallel task.
const CHUNK_SIZE: usize = 256;

impl DocumentResult {
    /// Returns true if any version rejects the document itself, as opposed to its CRD.
    pub(super) fn has_own_rejection(&self) -> bool {
        self.version_groups.iter().any(|version_result| {
            version_result.effective_verdict().outcome == Outcome::Rejected && version_result.rejected_crd.is_none()
        })
    }

    /// Returns the releases whose verdicts apply to the document itself, or none if the offline result is unreliable.
    fn filter_diagnosable_releases(&self, releases: &[Release]) -> Vec<Release> {
        let has_diverged = self
            .version_groups
            .iter()
            .any(|version_result| matches!(version_result.status, Status::Diverged | Status::KnownDivergence));
        // An upgrade's update request sends the stored object, not the document's text.
        if has_diverged || self.info.upgrade >= Some(plan::upgrade::UpgradePhase::Update) {
            return Vec::new();
        }
        let is_document_verdict = |version_result: &VersionGroupResult| {
            version_result.rejected_crd.is_none() && version_result.offline.outcome != Outcome::Skipped
        };
        releases
            .iter()
            .filter(|release| self.find_group(release.version()).is_some_and(is_document_verdict))
            .copied()
            .collect()
    }
}

/// Calls `callback` with the context of each rejected document in `results`. The map's key is the plan index.
pub(super) fn map_rejected_documents<'r, T: Send>(
    job: &Job,
    report: &Report,
    results: impl Iterator<Item = &'r DocumentResult>,
    callback: impl Fn(&DocumentResult, &DiagnosticContext) -> T + Sync,
) -> HashMap<DocumentIndex, T> {
    let results: HashMap<_, _> =
        results.filter(|result| result.has_own_rejection()).map(|result| (result.plan_index, result)).collect();
    if results.is_empty() {
        return HashMap::default();
    }
    let releases: Vec<_> =
        report.list_versions().into_iter().flat_map(|version| job.plan.toolchains.resolve_release(version)).collect();
    let process_group = |group: &RequestGroup| {
        GroupDiagnoser {
            job,
            group,
            results: &results,
            releases: &releases,
            setup_requests: create_manifests(job, &group.setup_requests),
        }
        .map_documents(&callback)
    };
    let groups = job.plan.groups.par_iter().with_max_len(1);
    let outputs: Vec<_> = groups.flat_map(process_group).collect();
    outputs.into_iter().collect()
}

/// Processes one request group. Its setup requests are validated once and shared by all contexts.
struct GroupDiagnoser<'a> {
    job: &'a Job,
    group: &'a RequestGroup,
    results: &'a HashMap<DocumentIndex, &'a DocumentResult>,
    releases: &'a [Release],
    setup_requests: Vec<(DocumentIndex, Manifest)>,
}

impl GroupDiagnoser<'_> {
    fn map_documents<T: Send>(
        &self,
        callback: &(impl Fn(&DocumentResult, &DiagnosticContext) -> T + Sync),
    ) -> Vec<(DocumentIndex, T)> {
        let mut outputs = Vec::new();
        for (index, document) in self.setup_requests.iter().enumerate().take(MAX_PRECEDING_REQUESTS) {
            outputs.extend(self.map_document(
                self.setup_requests[..index].iter(),
                document,
                &ServerCache::default(),
                callback,
            ));
        }
        let crds: Vec<_> =
            self.setup_requests.iter().filter(|(_, manifest)| ObjectView(manifest.object()).is_crd()).collect();
        let process_chunk = |sequences: &[Vec<DocumentIndex>]| {
            let (mut outputs, server_cache) = (Vec::new(), ServerCache::default());
            for sequence in sequences
                .iter()
                .filter(|sequence| sequence.iter().any(|plan_index| self.results.contains_key(plan_index)))
            {
                let sequence = create_manifests(self.job, sequence);
                for (index, document) in
                    sequence.iter().enumerate().take(MAX_PRECEDING_REQUESTS.saturating_sub(crds.len()))
                {
                    let preceding = crds.iter().copied().chain(&sequence[..index]);
                    outputs.extend(self.map_document(preceding, document, &server_cache, callback));
                }
            }
            outputs
        };
        outputs.par_extend(self.group.object_sequences.par_chunks(CHUNK_SIZE).flat_map_iter(process_chunk));
        outputs
    }

    fn map_document<'m, T>(
        &self,
        preceding: impl Iterator<Item = &'m (DocumentIndex, Manifest)>,
        (plan_index, manifest): &(DocumentIndex, Manifest),
        server_cache: &ServerCache,
        callback: impl FnOnce(&DocumentResult, &DiagnosticContext) -> T,
    ) -> Option<(DocumentIndex, T)> {
        let (result, get_document) =
            (self.results.get(plan_index)?, |plan_index| Some(&self.job.get_source(plan_index)?.1.yaml));
        let crd_index = self.job.plan.documents[*plan_index].crd_index;
        let crd = self.setup_requests.iter().find(|(index, _)| Some(*index) == crd_index);
        let mut releases = result.filter_diagnosable_releases(self.releases);
        releases.retain(|release| self.job.plan.version_scopes.includes(*plan_index, release.version()));
        let scope = self.job.plan.get_admission_scope(*plan_index);
        if scope.is_some_and(|scope| scope.user.is_some() || scope.documents.len() > MAX_PRECEDING_REQUESTS) {
            return None;
        }
        let installed = create_manifests(self.job, scope.map_or(&[], |scope| &scope.documents));
        // The shared servers have only the CRDs of the group.
        let server_cache = if installed.is_empty() { server_cache } else { &ServerCache::default() };
        let mut preceding: Vec<_> = preceding.map(|(_, manifest)| manifest).collect();
        preceding.extend(installed.iter().map(|(_, manifest)| manifest));
        let context = DiagnosticContext {
            document: (get_document(*plan_index)?, manifest),
            crd: crd.and_then(|(index, manifest)| Some((get_document(*index)?, manifest))),
            preceding: &preceding,
            mode: self.group.mode,
            releases: &releases,
            server_cache,
        };
        (!context.releases.is_empty()).then(|| (*plan_index, callback(result, &context)))
    }
}

fn create_manifests(job: &Job, plan_indices: &[DocumentIndex]) -> Vec<(DocumentIndex, Manifest)> {
    plan_indices.iter().map(|&index| (index, Manifest::new(job.plan.documents[index].object.clone()))).collect()
}
