//! Records which CEL rules pass and fail over many requests.

use std::sync::{Arc, Mutex, PoisonError};

use crdmatrix_core::crd::{CrdVersionView, CrdView};
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{GroupVersionKind, Str};
use crdmatrix_yaml::PathSegment;
use foldhash::HashSet;

use super::RuleTree;
use super::rule::Rule;

/// Identifies a rule. It is the same in every CRD that has this expression on this field of the kind.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct RuleId {
    pub api_version: Str,
    pub kind: Str,
    /// The path of the rule's values, such as `spec.ports[*].name`. Empty for the root.
    pub field: String,
    pub expression: Str,
}

/// The result of evaluating a rule. A ratcheted failure and an evaluation error are neither.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum RuleResult {
    Passed,
    Failed,
}

/// The results of one request, keyed by the address of each rule.
#[derive(Default)]
pub(crate) struct RuleResults(HashSet<(*const Rule, RuleResult)>);

impl RuleResults {
    pub(super) fn insert(&mut self, rule: &Rule, result: RuleResult) {
        self.0.insert((std::ptr::from_ref(rule), result));
    }
}

/// Collects the results of rules on any number of servers. Clones share their contents, and only they are equal.
#[derive(Debug, Clone, Default)]
pub struct RuleRecorder(Arc<Mutex<HashSet<(RuleId, RuleResult)>>>);

impl PartialEq for RuleRecorder {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl RuleRecorder {
    /// Returns true if `rule` had `result` in some request.
    pub fn has_result(&self, rule: &RuleId, result: RuleResult) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).contains(&(rule.clone(), result))
    }

    pub(crate) fn record_results(&self, kind: GroupVersionKind, tree: &RuleTree, results: &RuleResults) {
        let mut recorded = Vec::new();
        visit_rules(tree, "", &[], &mut |rule, field, _| {
            for result in [RuleResult::Passed, RuleResult::Failed] {
                if results.0.contains(&(std::ptr::from_ref(rule), result)) {
                    recorded.push((build_rule_id(kind, field, rule), result));
                }
            }
        });
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(recorded);
    }
}

/// Returns each rule of `version`, with its path under `openAPIV3Schema`.
pub fn list_rules(crd: CrdView, version: CrdVersionView) -> Vec<(RuleId, Vec<PathSegment>)> {
    let kind = GroupVersionKind { group: crd.group(), version: version.name(), kind: crd.defined_kind().kind };
    let mut rules = Vec::new();
    if let Some(tree) = RuleTree::new(&Schema::from_value(version.schema())) {
        visit_rules(&tree, "", &[], &mut |rule, field, path| rules.push((build_rule_id(kind, field, rule), path)));
    }
    rules
}

fn build_rule_id(kind: GroupVersionKind, field: &str, rule: &Rule) -> RuleId {
    RuleId {
        api_version: kind.to_api_version().into(),
        kind: kind.kind.into(),
        field: field.trim_start_matches('.').to_owned(),
        expression: rule.get_str("rule").trim().into(),
    }
}

/// Calls `visit` with each rule in `tree`, the path of its values and its path in the schema.
fn visit_rules(
    tree: &RuleTree,
    field: &str,
    schema_path: &[PathSegment],
    visit: &mut impl FnMut(&Rule, &str, Vec<PathSegment>),
) {
    let extend_path = |segments: &[PathSegment]| [schema_path, segments].concat();
    for (index, rule) in tree.rules.iter().enumerate() {
        visit(rule, field, extend_path(&["x-kubernetes-validations".into(), PathSegment::Index(index)]));
    }
    for (name, child) in &tree.properties {
        let child_path = extend_path(&["properties".into(), PathSegment::Key(name.clone())]);
        visit_rules(child, &format!("{field}.{name}"), &child_path, visit);
    }
    for (keyword, child) in [("items", &tree.items), ("additionalProperties", &tree.values)] {
        if let Some(child) = child {
            visit_rules(child, &format!("{field}[*]"), &extend_path(&[keyword.into()]), visit);
        }
    }
}
