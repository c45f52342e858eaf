//! Splits a verdict into individual facts, to identify which ones differ and which ones are deterministic.

use std::fmt;

use crdmatrix_core::go::json;
use crdmatrix_diagnostics::messages;
use crdmatrix_validator::Verdict;

use super::{collect_sorted, get_stable_field};

/// One component of a verdict, with known nondeterministic parts removed.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fact {
    /// The field path of a cause; empty for other facts.
    pub field: String,
    /// The reason of a cause, or one of `accepted`, `refused`, `warning` and `stored`.
    pub reason: String,
    /// The message, or the stored object.
    pub message: String,
    /// The number of identical facts that precede this one.
    pub occurrence: usize,
}

/// Returns all facts of `verdict`, sorted.
pub fn extract_facts(verdict: &Verdict) -> Vec<Fact> {
    let new_fact = |field: &str, reason: &str, message| Fact {
        field: field.into(),
        reason: reason.into(),
        message,
        occurrence: 0,
    };
    let [rejection_lines, ..] = super::difference::collect_normalized_messages(verdict);
    let outcome = match verdict.code {
        None => vec![new_fact("", "accepted", String::new())],
        Some(_) if !verdict.causes.is_empty() => Vec::new(),
        Some(code) if rejection_lines.is_empty() => vec![new_fact("", "refused", code.to_string())],
        Some(code) => rejection_lines.iter().map(|line| new_fact("", "refused", format!("{code} {line}"))).collect(),
    };
    let causes = verdict.causes.iter().map(|cause| {
        new_fact(get_stable_field(cause), &cause.reason, messages::normalize_cause_message(&cause.message))
    });
    let warnings =
        verdict.warnings.iter().map(|warning| new_fact("", "warning", messages::normalize_cause_message(warning)));
    let stored = verdict.stored.iter().map(|object| new_fact("", "stored", json::marshal(object)));
    let mut facts = collect_sorted(outcome.into_iter().chain(causes).chain(warnings).chain(stored));
    for duplicates in facts.chunk_by_mut(|a, b| a == b) {
        duplicates.iter_mut().enumerate().for_each(|(occurrence, fact)| fact.occurrence = occurrence);
    }
    facts
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [&self.field, &self.reason, &self.message].map(String::as_str);
        f.write_str(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": "))
    }
}
