//! Finds the entries of a matrix file that test nothing.

use crdmatrix_core::Version;

use crate::DocumentIndex;
use crate::config::SetSpec;
use crate::config::matrix::{EntryIndex, ExpectedOutcome, Selector};
use crate::plan::Plan;
use crate::results::DocumentInfo;

/// A document that entries can select, in any shard.
#[derive(Debug)]
pub(super) struct Subject {
    pub plan_index: DocumentIndex,
    pub info: DocumentInfo,
    pub is_excluded: bool,
}

/// What an entry achieves on the document and version where it achieves most, in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    NoDocument,
    /// It selects only versions that are not validated, which a matrix file may anticipate.
    NoVersion,
    Shadowed,
    Skipped,
    Tested,
}

/// Checks the entries of one set.
pub(super) struct EntryChecker<'a> {
    pub plan: &'a Plan,
    pub subjects: &'a [Subject],
    /// The matrix file's versions and the requested ones, so that a narrower `--k8s` shadows no entry.
    pub versions: &'a [Version],
    /// Returns true if the document is an old resource that the upgrade skips on the version.
    pub is_skipped_by_upgrade: &'a dyn Fn(DocumentIndex, Version) -> bool,
    /// Returns true if documents may exist on the version that are not among `subjects`.
    pub is_unrendered: &'a dyn Fn(Version) -> bool,
}

impl EntryChecker<'_> {
    /// Returns an error message for each entry of `set` that has no effect.
    pub fn find_errors(&self, set: &SetSpec) -> Vec<String> {
        let expectation_effects = self.compute_effects(&set.expect).into_iter().zip(&set.expect);
        // `verdict: any` asserts nothing about a verdict, so it needs none.
        let expectation_effects = expectation_effects.map(|(effect, entry)| match (effect, entry.verdict) {
            (Effect::Skipped, ExpectedOutcome::Any) => Effect::Tested,
            _ => effect,
        });
        let mut errors = Vec::new();
        for (list_name, effects) in [
            ("expect", expectation_effects.collect()),
            ("knownDivergences", self.compute_effects(&set.known_divergences)),
        ] {
            for (index, effect) in Vec::into_iter(effects).enumerate() {
                let problem = match effect {
                    Effect::NoDocument => "matches no document",
                    Effect::Shadowed => "has no effect, because later entries override it wherever it matches",
                    Effect::Skipped => "has no effect, because every document that it applies to is skipped",
                    Effect::NoVersion | Effect::Tested => continue,
                };
                errors.push(format!("{list_name}[{index}] of the set {} {problem}", set.name));
            }
        }
        errors
    }

    fn compute_effects(&self, entries: &[impl Selector]) -> Vec<Effect> {
        let mut effects = vec![Effect::NoDocument; entries.len()];
        let entry_index = EntryIndex::new(entries);
        for Subject { plan_index, info, is_excluded } in self.subjects {
            let matching = entry_index.find_indices(info);
            matching.iter().for_each(|&index| effects[index] = effects[index].max(Effect::NoVersion));
            for &version in
                self.versions.iter().filter(|&&version| self.plan.version_scopes.includes(*plan_index, version))
            {
                let is_skipped = *is_excluded || (self.is_skipped_by_upgrade)(*plan_index, version);
                let mut effect = if is_skipped { Effect::Skipped } else { Effect::Tested };
                for &index in matching.iter().rev().filter(|&&index| entries[index].matches_version(version)) {
                    effects[index] = effects[index].max(effect);
                    effect = Effect::Shadowed;
                }
            }
        }
        for (effect, entry) in effects.iter_mut().zip(entries) {
            if self.versions.iter().any(|&version| entry.matches_version(version) && (self.is_unrendered)(version)) {
                *effect = Effect::Tested;
            }
        }
        effects
    }
}
