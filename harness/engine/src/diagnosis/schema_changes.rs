//! `--from`: reports the breaking and risky changes of each CRD as findings.

use crdmatrix_core::{Release, Value};
use crdmatrix_diagnostics::diff::{Change, ChangeKind, DiffOptions, Severity, compare_crds};
use crdmatrix_diagnostics::{Finding, FindingKind};
use crdmatrix_yaml::Document;

use crate::config::{FindingLevel, SetSpec};
use crate::diff::CrdIndex;
use crate::job::Job;
use crate::results::DocumentResult;
use crate::sources::Inputs;
use crate::text::truncate_middle;

const MAX_EXAMPLE_BYTES: usize = 300;

pub(super) struct ChangeLinter<'a> {
    job: &'a Job,
    releases: &'a [Release],
    /// The old and the new CRDs of each set that has an upgrade.
    crds_by_set: Vec<Option<[CrdIndex<'a>; 2]>>,
}

impl<'a> ChangeLinter<'a> {
    pub fn new(job: &'a Job, releases: &'a [Release]) -> Self {
        let index_crds = |(old, (_, new)): (&'a Inputs, &'a (SetSpec, Inputs))| {
            (!old.files.is_empty()).then(|| [old, new].map(CrdIndex::new))
        };
        Self { job, releases, crds_by_set: job.get_old_inputs().iter().zip(&job.sets).map(index_crds).collect() }
    }

    /// Returns the findings of `document`, a rendering of `result`'s document, if it is a CRD in an upgrade.
    pub fn lint_document(&self, result: &DocumentResult, document: &Document) -> Vec<Finding> {
        let job = self.job;
        let Some([old_crds, new_crds]) =
            job.get_set_index(result.plan_index).and_then(|set_index| self.crds_by_set[set_index.0].as_ref())
        else {
            return Vec::new();
        };
        let is_allowed = |kind| job.levels.get_level(kind) == FindingLevel::Allow;
        let is_disabled = is_allowed(FindingKind::BreakingChange) && is_allowed(FindingKind::RiskyChange);
        let Some(new) = new_crds.find_source(document).filter(|_| !is_disabled && !result.is_skipped()) else {
            return Vec::new();
        };
        let (name, old) = (new.name(), old_crds.find_nearest(new).map(|old| old.value()));
        let options = DiffOptions { releases: self.releases, should_include_existing_differences: false };
        let mut changes = compare_crds(old, Some(new.value()), options);
        // The CRD's own verdict says whether the update is accepted.
        changes.retain(|change| {
            change.kind != ChangeKind::CrdRejected && job.allow_list.find_entry(name, change).is_none()
        });
        changes.iter().filter_map(|change| create_finding(change, document)).collect()
    }
}

fn create_finding(change: &Change, document: &Document) -> Option<Finding> {
    let kind = match change.severity {
        Severity::Breaking => FindingKind::BreakingChange,
        Severity::Risky => FindingKind::RiskyChange,
        Severity::Compatible => return None,
    };
    let mut message = change.format_summary();
    if let Some(counterexample) = &change.counterexample
        && let [.., write] = &counterexample.sides[0].writes[..]
    {
        let is_shown = |name: &str| !["apiVersion", "kind", "metadata"].contains(&name);
        let fields = Value::Map(write.object.entries().iter().filter(|(name, _)| is_shown(name)).cloned().collect());
        if !fields.entries().is_empty() {
            let example = serde_json::to_string(&fields).unwrap_or_default();
            message +=
                &format!("; now {}: {}", counterexample.effect.name(), truncate_middle(&example, MAX_EXAMPLE_BYTES));
        }
    }
    Some(Finding::from_location(kind, document.locate_path(&change.location), message))
}
