//! What a counterexample must show. A CRD usually has several changes, so each error is attributed to one of them.

use std::sync::Arc;

use crdmatrix_cel::{
    CelType, Env, EnvironmentType, OLD_SELF_VARIABLE, Program, SELF_VARIABLE, VariableValue, declare_rule_variables,
};
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{CapabilityTracker, Str, Value};
use crdmatrix_validator::subschema::{apply_defaults, is_valid_value};
use crdmatrix_validator::{Cause, ErrorKind, ErrorType, Verdict};

use super::model::find_pruning_warning;
use super::mutation::Draft;
use super::{Effect, Write};
use crate::diff::SchemaPath;
use crate::schemas::is_set;

/// The effect that a change should have on a value at `path`.
#[derive(Debug, Clone)]
pub(in crate::diff) struct Goal {
    pub kind: GoalKind,
    pub path: SchemaPath,
    /// The old schema of the value. Not used by `Missing`.
    pub old: Arc<Schema>,
}

#[derive(Debug, Clone)]
pub(in crate::diff) enum GoalKind {
    /// Any object gets a 404.
    NotServed,
    /// The value is not stored.
    Pruned,
    /// A null is rejected or not stored.
    Null,
    /// An object without this field is rejected.
    Missing(Str),
    /// The value violates `constraint`, which has only the changed keyword, and the error contains `message_part`.
    Invalid { constraint: Arc<Schema>, message_part: &'static str },
    /// Two items are equal in `keys`, or entirely if there are none.
    Duplicate { keys: Vec<Str> },
    /// `rule` of the schema `new` fails, and the node's `removed` rules pass.
    Rule { rule: Value, new: Arc<Schema>, removed: Vec<Value> },
}

/// A goal with its rules compiled, which tests values without the cost of a request.
pub(super) struct GoalChecker<'a> {
    pub goal: &'a Goal,
    capabilities: &'a CapabilityTracker,
    new_rule: Option<CompiledRule<'a>>,
    removed_rules: Vec<CompiledRule<'a>>,
}

struct CompiledRule<'a> {
    program: Program,
    schema: &'a Schema,
    has_optional_old_self: bool,
}

impl<'a> CompiledRule<'a> {
    fn new(rule: &Value, schema: &'a Arc<Schema>, is_root: bool, capabilities: &CapabilityTracker) -> Option<Self> {
        let has_optional_old_self = is_set(rule, "optionalOldSelf");
        let variables = &declare_rule_variables(schema, is_root || schema.embedded_resource, has_optional_old_self);
        let env = Env { variables, capabilities, environment_type: EnvironmentType::StoredExpressions };
        let program = crdmatrix_cel::compile(rule.get_str("rule"), &[CelType::BOOL], env).ok()?;
        Some(Self { program, schema, has_optional_old_self })
    }

    fn is_satisfied(&self, previous: Option<&Value>, value: &Value, capabilities: &CapabilityTracker) -> bool {
        let previous = previous.map(|previous| apply_defaults(self.schema, previous));
        let old_self = match &previous {
            previous if self.has_optional_old_self => VariableValue::Optional(previous.as_ref()),
            Some(previous) => VariableValue::Json(previous),
            None if self.program.references_variable(OLD_SELF_VARIABLE) => return true,
            None => VariableValue::Unbound,
        };
        let value = apply_defaults(self.schema, value);
        let activation = [(SELF_VARIABLE, VariableValue::Json(&value)), (OLD_SELF_VARIABLE, old_self)];
        self.program.evaluate(&activation, capabilities).result.is_ok_and(|output| output.as_bool() == Some(true))
    }
}

impl<'a> GoalChecker<'a> {
    pub fn new(goal: &'a Goal, capabilities: &'a CapabilityTracker) -> Self {
        let mut checker = Self { goal, capabilities, new_rule: None, removed_rules: Vec::new() };
        if let GoalKind::Rule { rule, new, removed } = &goal.kind {
            let compile = |rule, schema| CompiledRule::new(rule, schema, goal.path.0.is_empty(), capabilities);
            checker.new_rule = compile(rule, new);
            checker.removed_rules = removed.iter().filter_map(|rule| compile(rule, &goal.old)).collect();
        }
        checker
    }

    /// Returns true if `value`, at the goal's path and after `previous`, can show the change.
    pub fn is_met_by_value(&self, previous: Option<&Value>, value: &Value) -> bool {
        match &self.goal.kind {
            GoalKind::NotServed | GoalKind::Pruned => true,
            GoalKind::Null => value.is_null(),
            GoalKind::Missing(name) => value.as_map().is_some_and(|fields| !fields.contains_key(name)),
            GoalKind::Invalid { constraint, .. } => {
                !is_valid_value(constraint, &apply_defaults(&self.goal.old, value), self.capabilities)
            }
            GoalKind::Duplicate { .. } => value.items().len() > 1,
            GoalKind::Rule { .. } => {
                let is_satisfied = |rule: &CompiledRule| rule.is_satisfied(previous, value, self.capabilities);
                self.new_rule.as_ref().is_some_and(|rule| !is_satisfied(rule))
                    && self.removed_rules.iter().all(is_satisfied)
            }
        }
    }

    /// Like [`Self::is_met_by_value`], for whole objects.
    pub fn is_met_by_draft(&self, draft: &Draft) -> bool {
        let find_value = |object| self.goal.path.find_last_value(object).map(|(_, value)| value);
        let previous = draft.previous.as_ref().and_then(find_value);
        find_value(&draft.current).is_some_and(|value| self.is_met_by_value(previous, value))
    }
}

impl Goal {
    /// Returns the effect and its message, if the verdicts `old` and `new` on `write` differ because of the change.
    pub(super) fn find_effect(&self, write: &Write, old: &Verdict, new: &Verdict) -> Option<(Effect, String)> {
        if let Some(cause) = new.causes.iter().find(|cause| self.is_own_cause(write, cause)) {
            let message =
                if matches!(cause.field.as_str(), "" | "<nil>") { cause.message.clone() } else { cause.to_string() };
            return Some((
                Effect::Rejected { field: write.qualify_field(&cause.field), reason: cause.reason.clone() },
                message,
            ));
        }
        let (effect, message) = match self.kind {
            GoalKind::NotServed => (Effect::NotServed, new.message.clone()),
            GoalKind::Pruned | GoalKind::Null => {
                let (path, _) = self.path.find_last_value(&write.object)?;
                let warning = find_pruning_warning(&write.object, &path, new).cloned();
                (Effect::Pruned(path), warning.unwrap_or_else(|| format!("{} is not stored", self.path)))
            }
            _ => return None,
        };
        effect.is_shown_by(write, old, new).then_some((effect, message))
    }

    fn is_own_cause(&self, write: &Write, cause: &Cause) -> bool {
        let path = write.locate_cause(cause);
        let (is_exact, is_required) = (path.len() == self.path.0.len(), cause.reason == ErrorType::Required.as_str());
        match &self.kind {
            // Validation follows pruning, so a required field that is null is reported as missing.
            GoalKind::Null => is_exact && self.path.is_prefix_of(&path),
            _ if !self.path.is_prefix_of(&path) => false,
            GoalKind::NotServed | GoalKind::Pruned => false,
            GoalKind::Missing(name) => {
                let parent = cause.field.strip_suffix(name.as_str());
                is_exact && is_required && parent.is_some_and(|parent| parent.is_empty() || parent.ends_with('.'))
            }
            GoalKind::Invalid { message_part, .. } => is_exact && cause.message.contains(message_part),
            GoalKind::Duplicate { .. } => {
                path.len() == self.path.0.len() + 1 && cause.reason == ErrorType::Duplicate.as_str()
            }
            GoalKind::Rule { rule, .. } => {
                (is_exact || rule.get("fieldPath").is_some()) && is_cause_of_rule(cause, rule)
            }
        }
    }
}

/// Returns true if the failure of `rule`, or an error in its evaluation, has the text of `cause`.
pub(super) fn is_cause_of_rule(cause: &Cause, rule: &Value) -> bool {
    let Some(error) = &cause.error else { return false };
    let description = rule.get_str(if rule.get_str("message").is_empty() { "rule" } else { "message" }).trim();
    match error.kind {
        ErrorKind::RuleFailed | ErrorKind::RuleEvaluationFailed => error.detail.ends_with(description),
        ErrorKind::Other if error.error_type == Some(ErrorType::Duplicate) => rule.get_str("reason") == cause.reason,
        // The result of a message expression can be any text.
        ErrorKind::Other if rule.get("messageExpression").is_some() => {
            !error.detail.is_empty() && !error.detail.contains(" in body ")
        }
        ErrorKind::Other => error.detail == description,
        _ => false,
    }
}
