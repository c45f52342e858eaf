//! Verifies hints. An edit is applied in memory, together with the edits for the document's other errors, and is
//! suggested only if no release then reports an error on a path that it affects. The server stops at the first failing
//! validation phase, so fixing one error may reveal another, which the next round fixes.

use crdmatrix_core::Value;
use crdmatrix_validator::Manifest;
use crdmatrix_yaml::{Document, PathSegment};
use foldhash::HashSet;

use crate::edit::{Change, ChangeSet, PathMap};
use crate::hints::{self, Hint, HintContext};
use crate::{DiagnosticContext, Edit, EditTarget, ValidationError};

/// Server-side apply reports only one undeclared field of an object per request, so several rounds are needed.
const MAX_REPAIR_ROUNDS: usize = 8;

/// Maximum number of alternative edits that are tried for one error.
const MAX_ALTERNATIVES: usize = 3;

/// Only this many errors of a document get hints, whose texts take quadratic time. Fixes have no such limit.
const MAX_VERIFIED_ERRORS: usize = 500;

/// A copy of the context's manifests with edits applied. Unchanged values keep their source locations.
#[derive(Clone)]
struct RepairState<'a> {
    context: &'a DiagnosticContext<'a>,
    document: Document,
    crd: Option<Document>,
    crd_changes: Vec<Change>,
    applied_hints: Vec<Hint>,
    /// The errors that the releases reported in the last round.
    errors: Vec<ValidationError>,
    /// The number of `errors` that edits are proposed for.
    max_error_count: usize,
    /// True if the rounds ended while edits were still proposed.
    is_incomplete: bool,
}

impl<'a> RepairState<'a> {
    fn new(context: &'a DiagnosticContext, errors: &[ValidationError], max_error_count: usize) -> Self {
        Self {
            context,
            document: context.document.0.clone(),
            crd: context.crd.map(|(crd_document, _)| crd_document.clone()),
            crd_changes: Vec::new(),
            applied_hints: Vec::new(),
            errors: errors.to_vec(),
            max_error_count,
            is_incomplete: false,
        }
    }

    fn propose_hints(&self, manifest: &Manifest) -> Vec<Vec<Hint>> {
        let hint_context = HintContext::new(self.context, (&self.document, manifest), self.crd.as_ref());
        let propose_for_error = |(index, error)| {
            if index < self.max_error_count { hints::propose_hints(&hint_context, error) } else { Vec::new() }
        };
        self.errors.iter().enumerate().map(propose_for_error).collect()
    }

    /// Applies the edits of `hints`, except any that conflicts with an earlier one. Returns true if any was applied.
    fn apply_hints<'h>(&mut self, hints: impl Iterator<Item = &'h Hint>) -> bool {
        let (previous_count, mut changes) = (self.applied_hints.len(), ChangeSet::default());
        for (hint, edit) in hints.filter_map(|hint| Some((hint, hint.edit.as_ref()?))) {
            if !changes.try_add_edit(edit) {
                continue;
            }
            if let (EditTarget::Crd, Some(crd)) = (edit.target, &mut self.crd) {
                edit.apply(crd.value_mut());
                self.crd_changes.extend_from_slice(&edit.changes);
            } else {
                edit.apply(self.document.value_mut());
            }
            self.applied_hints.push(hint.clone());
        }
        self.applied_hints.len() > previous_count
    }

    /// Repeatedly validates the manifests and applies the first allowed edit for each error. Returns `None` if the last
    /// edits could not be validated.
    fn run_repair_rounds(mut self, is_allowed: &dyn Fn(&Edit) -> bool) -> Option<Self> {
        for round in 1..=MAX_REPAIR_ROUNDS {
            let crd = match &self.crd {
                Some(edited_crd) if !self.crd_changes.is_empty() => {
                    Some(self.context.server_cache.get_or_insert_edited_crd(&self.crd_changes, edited_crd)?)
                }
                _ => None,
            };
            let manifest = Manifest::new(self.document.value().clone());
            let verdicts = self
                .context
                .releases
                .iter()
                .map(|&release| self.context.validate_manifest(release, &manifest, crd.as_deref()));
            self.errors =
                ValidationError::deduplicate(verdicts.flat_map(|verdict| ValidationError::extract_all(&verdict)));
            let proposed_hints = self.propose_hints(&manifest);
            let mut allowed_hints = proposed_hints
                .iter()
                .filter_map(|hints| filter_hints_with_edits(hints).find(|hint| hint.edit.iter().all(is_allowed)));
            if round == MAX_REPAIR_ROUNDS {
                self.is_incomplete = allowed_hints.next().is_some();
            } else if !self.apply_hints(allowed_hints) {
                break;
            }
        }
        Some(self)
    }

    /// Applies any edit until none is proposed. Returns `None` if that takes too many rounds.
    fn repair_completely(self) -> Option<Self> {
        self.run_repair_rounds(&|_| true).filter(|state| !state.is_incomplete)
    }

    /// Returns a predicate that is true if a remaining error may be attributed to an edit. An error that is already in
    /// `original_errors` is attributed only to the edit that should have fixed it.
    fn create_failure_predicate(&self, original_errors: &[ValidationError]) -> impl Fn(&Edit) -> bool + use<> {
        let original_identities: HashSet<_> = original_errors.iter().map(ValidationError::get_identity).collect();
        let (mut unfixed_paths, mut new_paths) = (HashSet::default(), PathMap::default());
        for error in self.errors.iter().filter(|error| !error.is_secondary()) {
            let path = error.resolve_path(&self.document);
            if original_identities.contains(&error.get_identity()) {
                unfixed_paths.insert(path);
            } else {
                new_paths.0.insert(path, ());
            }
        }
        move |edit| {
            unfixed_paths.contains(&edit.error_path)
                || edit.iter_affected_paths().any(|path| new_paths.iter_overlapping(path).next().is_some())
        }
    }
}

fn filter_hints_with_edits(hints: &[Hint]) -> impl Iterator<Item = &Hint> {
    hints.iter().filter(|hint| hint.edit.is_some())
}

impl DiagnosticContext<'_> {
    /// Returns the verified hints for each of `errors` across all releases, best first.
    pub fn compute_hints(&self, errors: &[ValidationError]) -> Vec<Vec<Hint>> {
        let initial_state = RepairState::new(self, errors, MAX_VERIFIED_ERRORS);
        let proposed_hints = initial_state.propose_hints(self.document.1);
        let mut verified: Vec<Vec<Hint>> = vec![Vec::new(); errors.len()];
        let mut is_fixed = false;
        for alternative_index in 0..MAX_ALTERNATIVES {
            let candidates: Vec<_> =
                proposed_hints.iter().map(|hints| filter_hints_with_edits(hints).nth(alternative_index)).collect();
            if candidates.iter().all(Option::is_none) {
                break;
            }
            let mut state = initial_state.clone();
            state.apply_hints(
                candidates.iter().zip(&verified).filter_map(|(candidate, verified)| candidate.or(verified.first())),
            );
            let follow_up_start = state.applied_hints.len();
            let Some(state) = state.repair_completely() else { continue };
            let is_failed_edit = state.create_failure_predicate(errors);
            is_fixed |= state.errors.is_empty() && state.applied_hints.len() == follow_up_start;
            for (hint, verified) in
                candidates.into_iter().zip(&mut verified).filter_map(|(hint, verified)| Some((hint?, verified)))
            {
                if state.applied_hints.contains(hint) && !hint.edit.iter().any(&is_failed_edit) {
                    verified.push(
                        hint.clone().with_follow_up(&state.applied_hints[follow_up_start..], !state.errors.is_empty()),
                    );
                }
            }
        }
        for (verified, proposed_hints) in
            verified.iter_mut().zip(proposed_hints).filter(|(verified, _)| verified.is_empty())
        {
            verified.extend(is_fixed.then(Hint::new_side_effect));
            verified.extend(proposed_hints.into_iter().filter(|hint| hint.edit.is_none() && !is_fixed));
        }
        verified
    }

    /// Returns the document with all verified safe edits applied, and their hints; `None` if there are none. If the
    /// rounds do not suffice, another call on the result fixes more.
    pub fn apply_safe_fixes(&self) -> Option<(Value, Vec<Hint>)> {
        let verdicts = self.releases.iter().map(|&release| self.validate_manifest(release, self.document.1, None));
        let errors = ValidationError::deduplicate(verdicts.flat_map(|verdict| ValidationError::extract_all(&verdict)));
        let mut excluded_paths = HashSet::<Vec<PathSegment>>::default();
        for _ in 0..MAX_ALTERNATIVES {
            let is_allowed = |edit: &Edit| edit.is_safe && !excluded_paths.contains(&edit.error_path);
            let fixed_state = RepairState::new(self, &errors, usize::MAX)
                .run_repair_rounds(&is_allowed)
                .filter(|state| !state.applied_hints.is_empty())?;
            // An error that an edit reveals does not invalidate the edit if another hint fixes that error.
            let speculative_state =
                if fixed_state.errors.is_empty() { None } else { fixed_state.clone().repair_completely() };
            let is_failed_edit = speculative_state.as_ref().unwrap_or(&fixed_state).create_failure_predicate(&errors);
            let failed_edits: Vec<_> = fixed_state
                .applied_hints
                .iter()
                .flat_map(|hint| &hint.edit)
                .filter(|edit| is_failed_edit(edit))
                .collect();
            if failed_edits.is_empty() {
                return Some((fixed_state.document.value().clone(), fixed_state.applied_hints));
            }
            excluded_paths.extend(failed_edits.into_iter().map(|edit| edit.error_path.clone()));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::test_support::{collect_hints, format_crd_and_widget, format_crd_with_rule, parse_documents};

    #[test]
    fn omits_edit_that_any_version_rejects() {
        for text in [
            format_crd_and_widget("name: {type: string}", "{nmae: [1]}"),
            format_crd_and_widget("name: {type: string, minLength: 3}", "{name: no}"),
            format_crd_with_rule("namespace: {type: string}", "isIP(self.namespace)"),
            format_crd_with_rule("replicas: {type: string}", "self.replcas > 0"),
        ] {
            assert!(collect_hints(&parse_documents(&text)).iter().all(|hint| hint.edit.is_none()), "{text}");
        }
    }

    #[test]
    fn mentions_unrelated_error_and_still_suggests_edit() {
        let hints = collect_hints(&parse_documents(&format_crd_and_widget(
            "name: {type: string}, size: {type: integer, minimum: 1}",
            "{nmae: a, size: 0}",
        )));
        assert_eq!(hints[0].text, "replace `nmae` with `name` (other errors remain)");
    }
}
