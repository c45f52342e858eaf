//! Coverage of the generated cases, measured from the servers' responses.

use std::collections::{BTreeMap, BTreeSet};

use crdmatrix_core::Value;
use crdmatrix_diagnostics::messages;
use crdmatrix_validator::{ErrorKind, ErrorType, FieldError, Outcome, Verdict};

use crate::case::Case;
use crate::generate::{find_function_calls, list_template_functions};

const MESSAGES: &str = include_str!("messages.txt");
const BUILT_IN_MESSAGES: &str = include_str!("builtin_messages.txt");

/// The phase in which a request ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RequestPhase {
    CrdDecodeFailed,
    CrdInvalid,
    CrdCompileFailed,
    CrdCostExceeded,
    CrdAccepted,
    ResourceDecodeFailed,
    ResourceInvalid,
    ResourceRuleFailed,
    ResourceCreated,
    ResourceUpdated,
    BuiltInRejectedWithoutCause,
    BuiltInInvalid,
    BuiltInCreated,
    BuiltInUpdated,
    /// The server did not validate the document, so it is excluded from the validated count.
    NotValidated,
}

fn is_compile_failure(error: &FieldError) -> bool {
    matches!(error.kind, ErrorKind::CompilationFailed(_) | ErrorKind::WrongResultType)
}

/// A generated rule that has its own message is recognized by its reason, `FieldValueForbidden`.
fn is_rule_failure(error: &FieldError) -> bool {
    matches!(error.kind, ErrorKind::RuleFailed | ErrorKind::RuleEvaluationFailed)
        || error.error_type == Some(ErrorType::Forbidden)
}

impl RequestPhase {
    fn from_verdict(verdict: &Verdict, case: &Case, index: usize, is_update: bool) -> Self {
        let is_built_in = case.is_built_in(index);
        let errors = messages::get_field_errors(verdict);
        let has_error = |predicate: fn(&FieldError) -> bool| errors.iter().any(|error| predicate(error));
        match (case.is_crd(index), verdict.is_accepted()) {
            _ if verdict.outcome == Outcome::Skipped || verdict.code == Some(404) => Self::NotValidated,
            (true, true) => Self::CrdAccepted,
            (true, _) if verdict.causes.is_empty() => Self::CrdDecodeFailed,
            (true, _) if has_error(|error| error.kind.is_over_budget()) => Self::CrdCostExceeded,
            (true, _) if has_error(is_compile_failure) => Self::CrdCompileFailed,
            (true, _) => Self::CrdInvalid,
            (_, true) if is_built_in && is_update => Self::BuiltInUpdated,
            (_, true) if is_built_in => Self::BuiltInCreated,
            _ if is_built_in && verdict.causes.is_empty() => Self::BuiltInRejectedWithoutCause,
            _ if is_built_in => Self::BuiltInInvalid,
            (_, true) if is_update => Self::ResourceUpdated,
            (_, true) => Self::ResourceCreated,
            _ if verdict.causes.is_empty() => Self::ResourceDecodeFailed,
            _ if has_error(is_rule_failure) => Self::ResourceRuleFailed,
            _ => Self::ResourceInvalid,
        }
    }

    pub fn get_label(self) -> &'static str {
        match self {
            Self::CrdDecodeFailed => "CRD: not decoded or merged",
            Self::CrdInvalid => "CRD: invalid",
            Self::CrdCompileFailed => "CRD: CEL does not compile",
            Self::CrdCostExceeded => "CRD: CEL is over budget",
            Self::CrdAccepted => "CRD: accepted",
            Self::ResourceDecodeFailed => "resource: not decoded or merged",
            Self::ResourceInvalid => "resource: invalid",
            Self::ResourceRuleFailed => "resource: failed a CEL rule",
            Self::ResourceCreated => "resource: created",
            Self::ResourceUpdated => "resource: updated",
            Self::BuiltInRejectedWithoutCause => "built-in: not decoded or not admitted",
            Self::BuiltInInvalid => "built-in: invalid",
            Self::BuiltInCreated => "built-in: created",
            Self::BuiltInUpdated => "built-in: updated",
            Self::NotValidated => "not counted: kind not served, or no response",
        }
    }
}

/// The messages of one list that no server returned.
pub struct MessageCoverage {
    pub uncovered: Vec<&'static str>,
    pub total_count: usize,
    /// The number of responses that were searched for the messages.
    pub response_count: usize,
}

impl MessageCoverage {
    fn new(list: &'static str) -> Self {
        let uncovered: Vec<_> = list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
        Self { total_count: uncovered.len(), uncovered, response_count: 0 }
    }

    fn record_verdict(&mut self, verdict: &Verdict) {
        self.response_count += 1;
        let causes = verdict.causes.iter().map(|cause| &cause.message);
        for text in causes.chain(&verdict.warnings).chain([&verdict.message]) {
            self.uncovered.retain(|message| !text.contains(message));
        }
    }
}

pub struct Coverage {
    /// For each phase, the number of documents that ended in it, per version.
    pub phase_counts: BTreeMap<RequestPhase, Vec<usize>>,
    /// The number of CEL rules sent to each version.
    pub rule_count: usize,
    /// The CEL functions that no evaluated rule calls.
    pub uncovered_functions: BTreeSet<&'static str>,
    /// The validator's messages for CRDs and custom resources.
    pub crd_messages: MessageCoverage,
    /// The validator's messages for the other built-in kinds.
    pub built_in_messages: MessageCoverage,
    version_count: usize,
}

impl Coverage {
    pub fn new(version_count: usize) -> Self {
        Self {
            phase_counts: BTreeMap::new(),
            rule_count: 0,
            uncovered_functions: list_template_functions(),
            crd_messages: MessageCoverage::new(MESSAGES),
            built_in_messages: MessageCoverage::new(BUILT_IN_MESSAGES),
            version_count,
        }
    }

    /// Records the verdicts on `case`. `server_verdicts` yields one item per version.
    pub fn record_case<'a>(&mut self, case: &Case, server_verdicts: impl Iterator<Item = &'a Vec<Verdict>>) {
        let rules: Vec<_> = case.documents.iter().map(collect_rules).collect();
        self.rule_count += rules.iter().map(Vec::len).sum::<usize>();
        for (version_index, verdicts) in server_verdicts.enumerate() {
            let mut active_crd = None;
            for (index, verdict) in verdicts.iter().enumerate() {
                let is_update =
                    (0..index).any(|prior| verdicts[prior].is_accepted() && case.is_same_object(prior, index));
                let phase = RequestPhase::from_verdict(verdict, case, index, is_update);
                self.phase_counts.entry(phase).or_insert_with(|| vec![0; self.version_count])[version_index] += 1;
                if phase == RequestPhase::CrdAccepted {
                    active_crd = Some(index);
                } else if let Some(crd_index) = active_crd.take_if(|_| phase == RequestPhase::ResourceRuleFailed) {
                    rules[crd_index]
                        .iter()
                        .flat_map(|rule| find_function_calls(rule))
                        .for_each(|function| _ = self.uncovered_functions.remove(function));
                }
                if case.is_built_in(index) && !case.is_crd(index) {
                    self.built_in_messages.record_verdict(verdict);
                } else {
                    self.crd_messages.record_verdict(verdict);
                }
            }
        }
    }

    /// Returns the number of documents that each version validated.
    pub fn count_validated_documents(&self) -> Vec<usize> {
        let validated_phases = || self.phase_counts.iter().filter(|(phase, _)| **phase != RequestPhase::NotValidated);
        (0..self.version_count)
            .map(|version_index| validated_phases().map(|(_, counts)| counts[version_index]).sum())
            .collect()
    }
}

fn collect_rules(value: &Value) -> Vec<&str> {
    let children = value.items().iter().chain(value.entries().iter().map(|(_, field)| field));
    children.flat_map(collect_rules).chain(value.get_field("rule").as_str()).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn read_sources(path: &Path) -> String {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| read_sources(&entry.unwrap().path())).collect(),
            Err(_) => std::fs::read_to_string(path).unwrap(),
        }
    }

    #[test]
    fn listed_messages_exist_in_validator_sources() {
        let harness = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let source =
            ["validator/src", "cel/src", "core/src"].map(|directory| read_sources(&harness.join(directory))).concat();
        let source: String = source.split("\\\n").map(str::trim_start).collect();
        let source = source.replace("\\\"", "\"") + &source;
        let listed = [MESSAGES, BUILT_IN_MESSAGES].map(|list| MessageCoverage::new(list).uncovered).concat();
        let stale: Vec<_> = listed.into_iter().filter(|message| !source.contains(message)).collect();
        assert_eq!(stale, [""; 0]);
    }
}
