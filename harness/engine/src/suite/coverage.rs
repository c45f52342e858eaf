//! Which CEL rules the tests have seen pass and fail.

use crdmatrix_core::crd::CrdView;
use crdmatrix_validator::{RuleRecorder, RuleResult, list_rules};
use crdmatrix_yaml::PathSegment;
use foldhash::HashSet;
use serde::Serialize;

use super::Suites;

/// The coverage of all rules in the served versions of the loaded CRDs, whether or not a suite names the CRD.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// The share of the rules that are covered, or 100 if there is none.
    pub percent: f64,
    /// The lowest `percent` that passes.
    pub min_percent: f64,
    /// In file order. Variants of a CRD that have the same rule on the same field count once.
    pub rules: Vec<RuleCoverage>,
}

/// What the tests have seen of one rule.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct RuleCoverage {
    pub file: String,
    pub line: usize,
    pub api_version: String,
    pub kind: String,
    /// Empty for a rule on the root.
    pub field: String,
    pub rule: String,
    pub has_passed: bool,
    pub has_failed: bool,
}

impl RuleCoverage {
    /// Returns true if the rule both accepted a value and rejected one.
    pub fn is_covered(&self) -> bool {
        self.has_passed && self.has_failed
    }
}

impl Coverage {
    pub(super) fn new(suites: &Suites, recorder: &RuleRecorder, min_percent: f64) -> Self {
        let (mut rules, mut seen) = (Vec::new(), HashSet::default());
        for (file, document) in suites.iter_crd_inputs().flat_map(|inputs| inputs.iter_crds()) {
            let crd = CrdView(document.value());
            for (index, version) in crd.versions().enumerate().filter(|(_, version)| version.is_served()) {
                let schema_path = [
                    "spec".into(),
                    "versions".into(),
                    PathSegment::Index(index),
                    "schema".into(),
                    "openAPIV3Schema".into(),
                ];
                for (id, path) in list_rules(crd, version).into_iter().filter(|(id, _)| seen.insert(id.clone())) {
                    rules.push(RuleCoverage {
                        file: file.name.clone(),
                        line: document.locate_path(&[&schema_path[..], &path].concat()).line,
                        has_passed: recorder.has_result(&id, RuleResult::Passed),
                        has_failed: recorder.has_result(&id, RuleResult::Failed),
                        api_version: id.api_version.to_string(),
                        kind: id.kind.to_string(),
                        rule: id.expression.to_string(),
                        field: id.field,
                    });
                }
            }
        }
        rules.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let mut coverage = Self { percent: 100.0, min_percent, rules };
        if !coverage.rules.is_empty() {
            coverage.percent = 100.0 * coverage.count_covered() as f64 / coverage.rules.len() as f64;
        }
        coverage
    }

    /// Returns the number of covered rules.
    pub fn count_covered(&self) -> usize {
        self.rules.iter().filter(|rule| rule.is_covered()).count()
    }

    /// Returns true if `percent` is below `min_percent`.
    pub fn is_insufficient(&self) -> bool {
        self.percent < self.min_percent
    }
}
