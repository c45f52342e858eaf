//! Sends the counterexamples of a report to real servers, in one plan.

use std::sync::Arc;

use crdmatrix_core::Version;
use crdmatrix_diagnostics::diff::Side;
use crdmatrix_validator::{Mode, Verdict};
use foldhash::HashMap;

use super::DiffReport;
use crate::DocumentIndex;
use crate::executor::{PlanExecutor, VersionResults};
use crate::plan::{Operation, Plan, RequestGroup};
use crate::results::VersionColumn;

/// A plan with one group for each distinct CRD, and one sequence for each side of a counterexample.
struct PlanBuilder {
    plan: Plan,
    /// Keyed by the address of a CRD's fields, which its clones share. Hashing a large CRD for each side is slow.
    group_indices: HashMap<usize, usize>,
}

impl PlanBuilder {
    /// Adds the requests of `side`, and returns their indices.
    fn add_side(&mut self, side: &Side) -> Vec<DocumentIndex> {
        let plan = &mut self.plan;
        let group_index = *self.group_indices.entry(side.crd.entries().as_ptr().addr()).or_insert_with(|| {
            let setup_requests = vec![plan.add_document(side.crd.clone(), None)];
            plan.groups.push(RequestGroup { mode: Mode::Create, setup_requests, object_sequences: Vec::new() });
            plan.groups.len() - 1
        });
        let (crd_index, mut sequence) = (plan.groups[group_index].setup_requests[0], Vec::new());
        for write in &side.writes {
            let index = plan.add_document(write.object.clone(), Some(crd_index));
            if write.is_status {
                plan.operations.insert(index, Operation::UpdateStatus);
            }
            sequence.push(index);
        }
        plan.groups[group_index].object_sequences.push(sequence.clone());
        sequence
    }
}

fn collect_verdicts(results: &VersionResults, indices: &[DocumentIndex]) -> Option<Vec<Verdict>> {
    indices.iter().map(|&index| results.verdicts[index].clone().map(Arc::unwrap_or_clone)).collect()
}

/// Records in `report` which of the servers `versions` confirm each counterexample. Starts none if there is none.
pub fn confirm_counterexamples(report: &mut DiffReport, executor: &mut dyn PlanExecutor, versions: &[Version]) {
    let mut builder = PlanBuilder { plan: Plan::new(&[]), group_indices: HashMap::default() };
    let mut sequences = Vec::new();
    for (change_index, reported) in report.changes.iter().enumerate() {
        if let Some(counterexample) = &reported.change.counterexample {
            sequences.push((change_index, counterexample.sides.each_ref().map(|side| builder.add_side(side))));
        }
    }
    if sequences.is_empty() {
        return;
    }
    for results in executor.execute_plan(&builder.plan, versions) {
        for (change_index, [old, new]) in &sequences {
            let reported = &mut report.changes[*change_index];
            if let Some(counterexample) = &reported.change.counterexample
                && counterexample.versions.iter().any(|version| version.minor == results.version.minor)
                && let (Some(old), Some(new)) = (collect_verdicts(&results, old), collect_verdicts(&results, new))
            {
                if counterexample.is_confirmed_by(&old, &new) {
                    reported.confirming_versions.push(results.version);
                } else {
                    reported.diverging_versions.push(results.version);
                }
            }
        }
        report.servers.push(VersionColumn { k8s: results.version, go: results.go_version, error: results.failure });
    }
}
