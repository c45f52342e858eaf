//! Evaluates a schema's rules on a value, within the runtime cost budget.

use std::cell::OnceCell;

use crdmatrix_cel::{
    Activation, EvalError, EvalErrorKind, Evaluation, OLD_SELF_VARIABLE, SELF_VARIABLE, VariableValue,
};
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::strconv;
use crdmatrix_core::schema::{Schema, SchemaType};
use crdmatrix_core::{Capability, Str, Value};

use super::RuleTree;
use super::coverage::{RuleResult, RuleResults};
use super::field_path::{self, ArrayNotation};
use super::rule::{CompileMode, ResultType, Rule, SelfType, format_compile_error};
use crate::ErrorKind;
use crate::field_error::{BadValue, ErrorList, ErrorType, FieldError};
use crate::structural::correlation::{OldMapList, is_value_unchanged};

const RUNTIME_COST_BUDGET: u64 = 10_000_000;
const MAX_MESSAGE_BYTES: usize = 5 * 1024;
const NO_FURTHER_RULES: &str = "no further validation rules will be run";

/// An error of one of these types prevents rule evaluation (upstream's `hasBlockingErr`).
pub(crate) const BLOCKING_ERROR_TYPES: [ErrorType; 5] =
    [ErrorType::NotSupported, ErrorType::Required, ErrorType::TooLong, ErrorType::TooMany, ErrorType::TypeInvalid];

/// The cost budget is exhausted, so no further rules are evaluated.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BudgetExhausted;

/// The remaining runtime cost budget of one object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CostBudget(u64);

impl Default for CostBudget {
    fn default() -> Self {
        Self(RUNTIME_COST_BUDGET)
    }
}

/// The value bound to `oldSelf`.
#[derive(Debug, Clone, Copy)]
pub(crate) enum OldSelf<'v> {
    None,
    /// The stored object. With the capability, a rule that fails on an unchanged value produces only a warning.
    Stored(&'v Value, Capability),
    /// The value itself, as when a default is validated.
    Same,
}

pub(crate) fn evaluate_rules(
    tree: &RuleTree,
    value: &Value,
    old: OldSelf,
    path: FieldPath,
    budget: CostBudget,
    errors: &mut ErrorList,
) -> Result<CostBudget, BudgetExhausted> {
    evaluate_rules_with_results(tree, value, old, path, budget, None, errors)
}

/// Like [`evaluate_rules`], and adds to `results` each rule that passes or rejects the value.
pub(crate) fn evaluate_rules_with_results(
    tree: &RuleTree,
    value: &Value,
    old: OldSelf,
    path: FieldPath,
    budget: CostBudget,
    results: Option<&mut RuleResults>,
    errors: &mut ErrorList,
) -> Result<CostBudget, BudgetExhausted> {
    let (old, correlation, ratcheting) = match old {
        OldSelf::None => (None, None, None),
        OldSelf::Stored(old, ratcheting) => {
            (Some(old), Some(CorrelatedObject::new(&tree.schema, value, old)), Some(ratcheting))
        }
        OldSelf::Same => (Some(value), None, None),
    };
    let mut evaluator = RuleEvaluator { errors, remaining_budget: budget.0, ratcheting, results };
    evaluator.evaluate_node(tree, EvaluationContext { value, old, correlation: correlation.as_ref(), path })?;
    Ok(CostBudget(evaluator.remaining_budget))
}

/// The nearest value, at or above a rule, that is correlated with an old value. Ratcheting checks whether it changed.
struct CorrelatedObject<'a> {
    schema: &'a Schema,
    new: &'a Value,
    old: &'a Value,
    cached_is_unchanged: OnceCell<bool>,
}

impl<'a> CorrelatedObject<'a> {
    fn new(schema: &'a Schema, new: &'a Value, old: &'a Value) -> Self {
        Self { schema, new, old, cached_is_unchanged: OnceCell::new() }
    }

    fn is_unchanged(&self) -> bool {
        *self.cached_is_unchanged.get_or_init(|| is_value_unchanged(self.schema, self.new, self.old))
    }
}

#[derive(Clone, Copy)]
struct EvaluationContext<'a> {
    value: &'a Value,
    old: Option<&'a Value>,
    correlation: Option<&'a CorrelatedObject<'a>>,
    path: FieldPath<'a>,
}

impl EvaluationContext<'_> {
    /// Binds `self` and `oldSelf`. If `wraps_old_self` is true, `oldSelf` is an optional.
    fn create_activation(self, wraps_old_self: bool) -> impl Activation {
        let old_self = match self.old {
            old if wraps_old_self => VariableValue::Optional(old),
            Some(old) => VariableValue::Json(old),
            None => VariableValue::Unbound,
        };
        [(SELF_VARIABLE, VariableValue::Json(self.value)), (OLD_SELF_VARIABLE, old_self)]
    }
}

struct RuleEvaluator<'r, 'b> {
    errors: &'r mut ErrorList<'b>,
    remaining_budget: u64,
    /// The capability that enables ratcheting for this request.
    ratcheting: Option<Capability>,
    results: Option<&'r mut RuleResults>,
}

impl RuleEvaluator<'_, '_> {
    fn add_result(&mut self, rule: &Rule, result: RuleResult) {
        if let Some(results) = &mut self.results {
            results.insert(rule, result);
        }
    }

    fn evaluate_node(&mut self, tree: &RuleTree, context: EvaluationContext) -> Result<(), BudgetExhausted> {
        let Some(self_type) = tree.evaluation_type.as_ref().filter(|_| !context.value.is_null()) else { return Ok(()) };
        self.evaluate_expressions(
            tree,
            self_type,
            EvaluationContext { old: context.old.filter(|old| !old.is_null()), ..context },
        )?;
        if let Some(items) = &tree.items {
            let old_items = OldMapList::new(&tree.schema, context.old);
            for (index, value) in context.value.items().iter().enumerate() {
                let old = old_items.as_ref().and_then(|old| old.get(value));
                self.evaluate_child(
                    items,
                    EvaluationContext { value, old, path: context.path.index(index), ..context },
                )?;
            }
        }
        for (name, value) in context.value.entries() {
            let (child, path) = match (tree.get_property(name), &tree.values) {
                (Some(property), _) => (property, context.path.child(name)),
                (None, Some(values)) => (&**values, context.path.key(name)),
                (None, None) => continue,
            };
            let is_type_meta = context.path.is_root() && matches!(name.as_str(), "apiVersion" | "kind");
            let (old, correlation) =
                (context.old.and_then(|old| old.get(name)), context.correlation.filter(|_| !is_type_meta));
            self.evaluate_child(child, EvaluationContext { value, old, correlation, path })?;
        }
        Ok(())
    }

    fn evaluate_child(&mut self, tree: &RuleTree, context: EvaluationContext) -> Result<(), BudgetExhausted> {
        let child_correlation =
            context.correlation.and(context.old).map(|old| CorrelatedObject::new(&tree.schema, context.value, old));
        self.evaluate_node(
            tree,
            EvaluationContext { correlation: child_correlation.as_ref().or(context.correlation), ..context },
        )
    }

    fn evaluate_expressions(
        &mut self,
        tree: &RuleTree,
        self_type: &SelfType,
        context: EvaluationContext,
    ) -> Result<(), BudgetExhausted> {
        let capabilities = self.errors.capabilities;
        let type_name = || tree.schema.type_name();
        // Older releases keep the `fieldPath` of the last failed rule as the base path of later rules.
        let mut carried_path: Option<String> = None;
        for rule in &tree.rules {
            let path = carried_path.as_deref().map_or(context.path, FieldPath::new);
            if self.remaining_budget == 0 && std::ptr::eq(rule, &tree.rules[0]) {
                return self.report_budget_exhausted(path, type_name());
            }
            let program =
                match rule.compile_expression(ResultType::Bool, CompileMode::Evaluate, self_type, capabilities) {
                    Ok(program) => program,
                    Err(error) => {
                        if !rule.get_str("rule").trim().is_empty() {
                            let detail =
                                format!("rule compile error: {}", format_compile_error(ResultType::Bool, error));
                            let kind = ErrorKind::from_compile_error(error);
                            self.errors.add_with_kind(kind, FieldError::invalid(path, type_name(), &detail));
                        }
                        continue;
                    }
                };
            let allows_missing_old_self =
                || rule.get_optional_old_self(capabilities) == Some(true) && capabilities.has(Capability::Ratcheting);
            let uses_old_self = program.references_variable(OLD_SELF_VARIABLE);
            if uses_old_self && context.old.is_none() && !allows_missing_old_self() {
                continue;
            }
            let activation =
                context.create_activation(uses_old_self && rule.get_optional_old_self(capabilities) == Some(true));
            let Evaluation { result, cost } = program.evaluate(&activation, capabilities);
            let Some(remaining) = self.remaining_budget.checked_sub(cost) else {
                return self.report_budget_exhausted(path, type_name());
            };
            self.remaining_budget = remaining;
            match result {
                Ok(output) if output.as_bool() == Some(true) => self.add_result(rule, RuleResult::Passed),
                Ok(_) => {
                    let target = field_path::resolve_field_path(
                        rule.get_str("fieldPath"),
                        Some(&tree.schema),
                        ArrayNotation::Allowed,
                    )
                    .ok();
                    let target = target.filter(|target| !target.path.is_empty());
                    let path = target.as_ref().map_or(path, |target| path.child(&target.path));
                    let correlation = context.correlation.filter(|_| !uses_old_self);
                    // `oldSelf` is bound in a message expression only if some rule of this node uses it.
                    let compiled = tree.rules.iter().map(|sibling| {
                        sibling.compile_expression(ResultType::Bool, CompileMode::Evaluate, self_type, capabilities)
                    });
                    let old = context
                        .old
                        .filter(|_| compiled.flatten().any(|program| program.references_variable(OLD_SELF_VARIABLE)));
                    self.report_rule_failure(
                        rule,
                        &tree.schema,
                        self_type,
                        EvaluationContext { path, correlation, old, ..context },
                    )?;
                    if target.is_some() && !capabilities.has(Capability::FieldPathPerRule) {
                        carried_path = Some(path.to_string());
                    }
                }
                Err(error) => self.report_evaluation_error(rule, &error, path, type_name())?,
            }
        }
        Ok(())
    }

    fn report_budget_exhausted(&mut self, path: FieldPath, type_name: &str) -> Result<(), BudgetExhausted> {
        let detail = format!("validation failed due to running out of cost budget, {NO_FURTHER_RULES}");
        self.errors.add_with_kind(ErrorKind::RuleEvaluationFailed, FieldError::invalid(path, type_name, &detail));
        Err(BudgetExhausted)
    }

    fn report_evaluation_error(
        &mut self,
        rule: &Rule,
        error: &EvalError,
        path: FieldPath,
        type_name: &str,
    ) -> Result<(), BudgetExhausted> {
        let rule_description =
            if rule.get_str("message").is_empty() { rule.get_str("rule") } else { rule.get_str("message") }.trim();
        let is_call_limit_exceeded = error.kind == EvalErrorKind::CostLimitExceeded;
        let detail = if is_call_limit_exceeded {
            format!("'{error}': {NO_FURTHER_RULES} due to call cost exceeds limit for rule: {rule_description}")
        } else if error.kind == EvalErrorKind::NoSuchOverload {
            let mismatch = "call arguments did not match a supported operator, function or macro signature";
            format!("'{error}': {mismatch} for rule: {rule_description}")
        } else {
            format!("{error} evaluating rule: {rule_description}")
        };
        self.errors.add_with_kind(ErrorKind::RuleEvaluationFailed, FieldError::invalid(path, type_name, &detail));
        if is_call_limit_exceeded { Err(BudgetExhausted) } else { Ok(()) }
    }

    fn report_rule_failure(
        &mut self,
        rule: &Rule,
        schema: &Schema,
        self_type: &SelfType,
        context: EvaluationContext,
    ) -> Result<(), BudgetExhausted> {
        let message = self.evaluate_message_expression(rule, self_type, context);
        let error = match &message {
            Ok(computed_message) => self.build_rule_error(rule, schema, computed_message.as_deref(), context),
            Err(detail) => FieldError {
                kind: ErrorKind::RuleEvaluationFailed,
                ..FieldError::invalid(context.path, schema.type_name(), detail)
            },
        };
        let cause = error.into_cause(self.errors.capabilities);
        if context.correlation.is_some_and(CorrelatedObject::is_unchanged)
            && self.ratcheting.is_some_and(|capability| self.errors.has_capability(capability))
        {
            self.errors.warnings.push(cause.to_string());
        } else {
            self.errors.add_cause(cause);
            self.add_result(rule, RuleResult::Failed);
        }
        message.map(drop).map_err(|_| BudgetExhausted)
    }

    /// Builds the error of a rule that evaluated to false. `computed_message` is the result of `messageExpression`.
    fn build_rule_error(
        &self,
        rule: &Rule,
        schema: &Schema,
        computed_message: Option<&str>,
        context: EvaluationContext,
    ) -> FieldError {
        let error_type = match ErrorType::from_reason(rule.get_str("reason")) {
            Some(error_type @ (ErrorType::Forbidden | ErrorType::Required | ErrorType::Duplicate)) => error_type,
            _ => ErrorType::Invalid,
        };
        let (kind, detail) = match (computed_message, rule.get_str("message")) {
            _ if error_type == ErrorType::Duplicate => (ErrorKind::Other, String::new()),
            (Some(computed_message), _) => (ErrorKind::Other, computed_message.to_owned()),
            (None, "") => (ErrorKind::RuleFailed, format!("failed rule: {}", rule.get_str("rule").trim())),
            (None, message) => (ErrorKind::Other, message.trim().to_owned()),
        };
        let value = match schema.schema_type {
            _ if !self.errors.has_capability(Capability::RuleValues) => schema.type_name().into(),
            SchemaType::Object | SchemaType::Array => BadValue::Omitted,
            _ => context.value.clone().into(),
        };
        FieldError { kind, ..FieldError::new(error_type, context.path, value, &detail) }
    }

    /// Returns the result of `messageExpression`, or `None` if absent or unusable. Errors if a cost limit is exceeded.
    fn evaluate_message_expression(
        &mut self,
        rule: &Rule,
        self_type: &SelfType,
        context: EvaluationContext,
    ) -> Result<Option<Str>, String> {
        let (source, capabilities) = (rule.get_expression(ResultType::String), self.errors.capabilities);
        if source.is_empty() {
            return Ok(None);
        }
        let Ok(program) = rule.compile_expression(ResultType::String, CompileMode::Evaluate, self_type, capabilities)
        else {
            return Ok(None);
        };
        // The API server does not wrap `oldSelf` for a message expression, even if its declared type is an optional.
        let Evaluation { result, cost } = program.evaluate(&context.create_activation(false), capabilities);
        self.remaining_budget = self.remaining_budget.checked_sub(cost).ok_or_else(|| {
            format!("messageExpression evaluation failed due to running out of cost budget, {NO_FURTHER_RULES}")
        })?;
        match &result {
            Ok(output) if let Some(text) = output.as_str() => {
                let text = text.trim();
                Ok((!text.is_empty() && text.len() <= MAX_MESSAGE_BYTES && !text.contains('\n')).then(|| text.into()))
            }
            Err(error) if error.kind == EvalErrorKind::CostLimitExceeded => Err(format!(
                "{NO_FURTHER_RULES} due to call cost exceeds limit for messageExpression: {}",
                strconv::quote(source)
            )),
            _ => Ok(None),
        }
    }
}
