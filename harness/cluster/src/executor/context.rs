//! The state of one plan's execution on one server: the documents and the verdicts recorded so far.

use std::cell::{Cell, RefCell};

use crdmatrix_core::Value;
use crdmatrix_engine::DocumentIndex;
use crdmatrix_engine::executor::VersionResults;
use crdmatrix_engine::plan::Plan;
use crdmatrix_validator::Verdict;

use super::api::ApiSession;
use crate::{Event, Progress};

pub(super) struct ExecutionContext<'a> {
    pub plan: &'a Plan,
    pub api: &'a ApiSession,
    /// Whether to also store objects that no later request needs, so that the user can inspect them.
    pub should_store_all: bool,
    results: RefCell<VersionResults>,
    completed_count: Cell<usize>,
    progress: Option<&'a Progress>,
}

impl<'a> ExecutionContext<'a> {
    pub fn new(
        plan: &'a Plan,
        api: &'a ApiSession,
        results: VersionResults,
        should_store_all: bool,
        progress: Option<&'a Progress>,
    ) -> Self {
        let completed_count = Cell::new(results.verdicts.iter().flatten().count());
        Self { plan, api, should_store_all, results: RefCell::new(results), completed_count, progress }
    }

    pub fn get_object(&self, index: DocumentIndex) -> &'a Value {
        &self.plan.documents[index].object
    }

    /// Returns true if any of `documents` has an admission scope.
    pub fn has_scope<'d>(&self, documents: impl IntoIterator<Item = &'d DocumentIndex>) -> bool {
        documents.into_iter().any(|&index| self.plan.documents[index].admission_scope.is_some())
    }

    /// Returns a sort key that puts the sequences with the same scope together, and next to those with a similar one.
    pub fn get_first_scope(&self, sequence: &[DocumentIndex]) -> Option<(&'a [DocumentIndex], usize)> {
        let scope_index = self.plan.documents[*sequence.first()?].admission_scope?;
        Some((&self.plan.admission_scopes[scope_index].documents, scope_index))
    }

    /// Records the verdict for the document at `index`. A document that is resent as setup keeps its first verdict.
    pub fn record_verdict(&self, index: DocumentIndex, mut verdict: Verdict) {
        let slot = &mut self.results.borrow_mut().verdicts[index];
        if slot.is_none() {
            verdict.stored.take_if(|_| !self.plan.should_keep_stored);
            *slot = Some(verdict.into());
            self.completed_count.update(|count| count + 1);
        }
        if let Some(progress) = self.progress {
            progress
                .report_event(Event::Validated { done: self.completed_count.get(), total: self.plan.documents.len() });
        }
    }

    pub fn into_results(self) -> VersionResults {
        self.results.into_inner()
    }
}
