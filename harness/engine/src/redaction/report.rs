//! Redacts the results of a job, from which every report and diagnostic is rendered.

use std::sync::LazyLock;

use crdmatrix_core::Value;
use crdmatrix_validator::Verdict;
use foldhash::HashMap;
use rayon::prelude::*;

use super::redactor::get_identity;
use super::{Redactor, is_sensitive};
use crate::comparison::render_verdict_diff;
use crate::job::Job;
use crate::results::{DocumentResult, VersionGroupResult};

/// The number of documents with one identity whose values are redacted in each other's text. Bounds the work per result.
const MAX_REVISIONS: usize = 64;

/// Redacts the verdicts, notes and diffs of the sensitive documents in `results`.
pub(crate) fn redact_results(job: &Job, results: &mut [DocumentResult]) {
    let revisions = LazyLock::new(|| collect_revisions(job));
    results.par_iter_mut().filter(|result| result.version_groups.iter().any(has_text)).for_each(|result| {
        if let Some((_, document)) = job.get_source(result.plan_index)
            && is_sensitive(&document.yaml)
        {
            let revisions = revisions.get(&get_identity(document.yaml.value())).map_or(&[][..], Vec::as_slice);
            let redactor = Redactor::with_revisions(&document.yaml, &revisions[..revisions.len().min(MAX_REVISIONS)]);
            result.version_groups.make_mut().iter_mut().for_each(|group| redact_group(&redactor, group));
        }
    });
}

fn collect_revisions(job: &Job) -> HashMap<[&str; 3], Vec<&Value>> {
    let mut revisions = HashMap::<_, Vec<_>>::default();
    for document in &job.plan.documents {
        revisions.entry(get_identity(&document.object)).or_default().push(&document.object);
    }
    revisions
}

fn has_text(group: &VersionGroupResult) -> bool {
    let has_verdict_text =
        |verdict: &Verdict| !verdict.is_accepted() || !verdict.warnings.is_empty() || !verdict.dropped.is_empty();
    has_verdict_text(&group.offline) || has_verdict_text(group.effective_verdict()) || !group.diff().is_empty()
}

fn redact_group(redactor: &Redactor, group: &mut VersionGroupResult) {
    group.verdicts_mut().for_each(|verdict| redactor.redact_verdict(verdict));
    group.note = redactor.redact_text(&group.note);
    if let Some(live) = group.live.as_mut().filter(|live| !live.diff.is_empty())
        && let Some(server) = &live.server
    {
        live.diff = render_verdict_diff(("validator", &group.offline), ("server", server));
        if live.diff.is_empty() {
            live.diff = "the difference is in redacted values\n".to_owned();
        }
    }
}
