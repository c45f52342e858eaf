//! Compares the CEL rules of one node.

use crdmatrix_core::Value;
use crdmatrix_yaml::PathSegment;

use super::ChangeKind;
use super::change::list_changed_keys;
use super::counterexample::GoalKind;
use super::structure::NodeComparison;
use crate::keywords::VALIDATIONS;
use crate::schemas::is_set;

/// Returns the parts of a CEL rule that decide whether it fails.
fn get_rule_condition(rule: &Value) -> (&str, bool) {
    (rule.get_str("rule").trim(), is_set(rule, "optionalOldSelf"))
}

impl NodeComparison<'_> {
    /// Matches rules by their condition, and the remaining ones by their message.
    pub(super) fn compare_rules(&mut self) {
        let (old, new) = (self.old, self.new);
        let find_rule = |rules: &[Value], rule: &Value| {
            rules.iter().find(|other| get_rule_condition(other) == get_rule_condition(rule)).cloned()
        };
        let removed: Vec<_> = old.rules.iter().filter(|rule| find_rule(&new.rules, rule).is_none()).cloned().collect();
        let added_count = new.rules.iter().filter(|rule| find_rule(&old.rules, rule).is_none()).count();
        let mut unmatched = removed.clone();
        for (index, rule) in new.rules.iter().enumerate() {
            let expression = get_rule_condition(rule).0;
            let change = if let Some(old_rule) = find_rule(&old.rules, rule) {
                let changed_keys = list_changed_keys(&old_rule, rule);
                let Some(key) = changed_keys.into_iter().find(|key| !["rule", "optionalOldSelf"].contains(key)) else {
                    continue;
                };
                let is_message = ["message", "messageExpression", "reason", "fieldPath"].contains(&key);
                let kind = if is_message { ChangeKind::RuleMessageChanged } else { ChangeKind::KeywordChanged };
                self.add_change(kind, VALIDATIONS, format!("`{key}` changes in the rule `{expression}`"))
            } else {
                let is_predecessor = |old_rule: &Value| {
                    (removed.len(), added_count) == (1, 1)
                        || (old_rule.get("message").is_some() && old_rule.get("message") == rule.get("message"))
                };
                let (kind, message) = match unmatched.iter().position(is_predecessor) {
                    Some(position) => {
                        (ChangeKind::RuleChanged, describe_rule_change(&unmatched.remove(position), rule))
                    }
                    None => (ChangeKind::RuleAdded, format!("the rule `{expression}` is new")),
                };
                let goal =
                    self.create_goal(GoalKind::Rule { rule: rule.clone(), new: new.clone(), removed: removed.clone() });
                let change = self.add_change(kind, VALIDATIONS, message);
                change.goal = goal;
                change
            };
            change.location.push(PathSegment::Index(index));
        }
        for rule in unmatched {
            let message = format!("the rule `{}` is removed", get_rule_condition(&rule).0);
            self.add_change(ChangeKind::RuleRemoved, VALIDATIONS, message);
        }
    }
}

fn describe_rule_change(old: &Value, new: &Value) -> String {
    match (get_rule_condition(old), get_rule_condition(new)) {
        ((old, _), (new, is_optional)) if old == new => {
            format!("`optionalOldSelf` is now {is_optional} in the rule `{new}`")
        }
        ((old, _), (new, _)) => format!("the rule `{old}` is now `{new}`"),
    }
}
