//! Evaluates a policy's expressions under a shared cost budget.

use std::cell::{Cell, OnceCell};

use crdmatrix_cel::{
    Activation, EvalError, EvalErrorKind, EvaluationOptions, Output, Program, ReflectedType, VariableValue,
};
use crdmatrix_core::go::strconv;
use crdmatrix_core::{Feature, GroupVersionKind, Str, Value};

use super::attributes::{Attributes, VersionedAttributes};
use super::compilation::{CompiledPolicy, Expression};
use super::reflection::{RequestType, find_kind_type};
use crate::admission::errors::aggregate_messages;
use crate::admission::user::is_administrator;

/// The budget of a policy's validations with their messages, of its audit annotations, and of each mutation.
pub(super) const COST_BUDGET: u64 = 10_000_000;
const MATCH_CONDITIONS_COST_BUDGET: u64 = 2_500_000;
/// Bounds the stack. The server has no such limit.
const MAX_VARIABLE_DEPTH: usize = 32;
pub(super) const OUT_OF_BUDGET_MESSAGE: &str =
    "validation failed due to running out of cost budget, no further validation rules will be run";

/// The reason why no further expression is evaluated.
pub(super) enum Abort {
    /// The expression at this field path exhausted the budget.
    OutOfBudget(Str),
    Unpredictable(Str),
}

/// The value of an expression, or the server's error message.
pub(super) type ExpressionResult<'p> = Result<Output<'p>, String>;

/// The result of a policy's match conditions.
pub(super) enum MatchResult {
    Match,
    NoMatch,
    Error { field_path: Str, message: String },
}

/// One policy and the values of its variables other than `variables`.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'p> {
    pub(super) policy: &'p CompiledPolicy,
    pub(super) attributes: &'p Attributes<'p>,
    pub(super) versioned: &'p VersionedAttributes,
    pub(super) params: &'p Value,
    /// The type of `params`, if the server passes them as a Go struct.
    pub(super) params_type: Option<&'static dyn ReflectedType>,
    /// Whether newer servers pass a built-in `object` and `oldObject` by reflection.
    pub(super) can_reflect_objects: bool,
    pub(super) has_authorizer: bool,
    pub(super) has_namespace: bool,
}

impl Activation for Inputs<'_> {
    fn resolve_name(&self, name: &str) -> VariableValue<'_> {
        let find_object_type = || {
            let kind = GroupVersionKind::from_object(&self.versioned.object);
            self.can_reflect_objects.then(|| find_kind_type(kind)).flatten()
        };
        let (value, go_type) = match name {
            "object" => (&self.versioned.object, find_object_type()),
            "oldObject" => (&self.versioned.old_object, find_object_type()),
            "request" => (&self.versioned.request, Some::<&dyn ReflectedType>(&RequestType::Request)),
            "params" => (self.params, self.params_type),
            "namespaceObject" if self.has_namespace => {
                (self.attributes.get_namespace_object(), find_kind_type(GroupVersionKind::new("v1", "Namespace")))
            }
            "namespaceObject" => (&Value::Null, None),
            "variables" => return VariableValue::LazyObject,
            "authorizer" | "authorizer.requestResource" if self.has_authorizer => {
                let is_administrator = is_administrator(self.versioned.request.get_field("userInfo"));
                return VariableValue::Authorizer { is_administrator };
            }
            _ => return VariableValue::Unbound,
        };
        match go_type {
            Some(go_type) if self.attributes.capabilities.is_enabled(Feature::ReflectedPolicyVariables) => {
                VariableValue::Reflected(value, go_type)
            }
            _ => VariableValue::Json(value),
        }
    }
}

impl<'p> Inputs<'p> {
    /// Returns the inputs of a validation.
    pub(super) fn new(
        policy: &'p CompiledPolicy,
        attributes: &'p Attributes<'p>,
        versioned: &'p VersionedAttributes,
        params: &'p Value,
    ) -> Self {
        Self {
            policy,
            attributes,
            versioned,
            params,
            params_type: None,
            can_reflect_objects: true,
            has_authorizer: true,
            has_namespace: true,
        }
    }

    /// Evaluates the match conditions, for which `namespaceObject` is null. A false one outweighs any error.
    pub(super) fn check_match_conditions(self) -> Result<MatchResult, Str> {
        let evaluator = Evaluator::new(Self { has_namespace: false, ..self }, MATCH_CONDITIONS_COST_BUDGET);
        let conditions = &self.policy.match_conditions;
        let results = match evaluator.evaluate_all(conditions) {
            Ok(results) => results,
            Err(Abort::OutOfBudget(field_path)) => {
                return Ok(MatchResult::Error { field_path, message: OUT_OF_BUDGET_MESSAGE.into() });
            }
            Err(Abort::Unpredictable(reason)) => return Err(reason),
        };
        if results.iter().flatten().any(|output| output.as_bool() == Some(false)) {
            return Ok(MatchResult::NoMatch);
        }
        let Some(index) = results.iter().position(Result::is_err) else { return Ok(MatchResult::Match) };
        let message = aggregate_messages(results.into_iter().filter_map(Result::err).collect()).unwrap_or_default();
        Ok(MatchResult::Error { field_path: conditions[index].field_path.clone(), message })
    }
}

/// Evaluates one list of expressions. Each variable is evaluated at most once for it, when it is first read.
pub(super) struct Evaluator<'p> {
    inputs: Inputs<'p>,
    budget: u64,
    cost: Cell<u64>,
    variable_values: Vec<OnceCell<Result<Output<'p>, EvalError>>>,
    variable_depth: Cell<usize>,
    unpredictable_reason: OnceCell<Str>,
}

impl<'p> Evaluator<'p> {
    pub(super) fn new(inputs: Inputs<'p>, budget: u64) -> Self {
        Self {
            inputs,
            budget,
            cost: Cell::new(0),
            variable_values: vec![OnceCell::new(); inputs.policy.variables.len()],
            variable_depth: Cell::new(0),
            unpredictable_reason: OnceCell::new(),
        }
    }

    pub(super) fn get_remaining_budget(&self) -> u64 {
        self.budget.saturating_sub(self.cost.get())
    }

    pub(super) fn evaluate_all(&self, expressions: &'p [Expression]) -> Result<Vec<ExpressionResult<'p>>, Abort> {
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }

    pub(super) fn evaluate(&self, expression: &'p Expression) -> Result<ExpressionResult<'p>, Abort> {
        let result = match expression.get_program(self.inputs.attributes.capabilities) {
            Ok(program) => self
                .run_program(program, expression)
                .map_err(|error| format!("expression '{}' resulted in error: {error}", expression.source)),
            Err(message) => Err(format!("compilation error: {message}")),
        };
        match self.unpredictable_reason.get() {
            Some(reason) => Err(Abort::Unpredictable(reason.clone())),
            None if self.cost.get() > self.budget => Err(Abort::OutOfBudget(expression.field_path.clone())),
            None => Ok(result),
        }
    }

    fn run_program(&self, program: &'p Program, expression: &Expression) -> Result<Output<'p>, EvalError> {
        if expression.source.contains("managedFields") {
            return Err(self.stop_as_unpredictable("it reads managedFields"));
        }
        let capabilities = self.inputs.attributes.capabilities;
        let options = EvaluationOptions {
            resolve_lazy_field: &|name| self.resolve_variable(name),
            has_strict_cost: capabilities.is_enabled(Feature::StrictCostEnforcementForVAP),
        };
        let evaluation = program.evaluate_with_options(&self.inputs, options, capabilities);
        self.cost.update(|cost| cost.saturating_add(evaluation.cost));
        if let Some(costs) = &self.inputs.attributes.costs {
            costs.borrow_mut().push((expression.field_path.clone(), evaluation.cost));
        }
        evaluation.result.map_err(|error| match error.kind {
            EvalErrorKind::Unpredictable | EvalErrorKind::SizeLimitExceeded => {
                self.stop_as_unpredictable(&error.message)
            }
            _ => error,
        })
    }

    fn resolve_variable(&self, name: &str) -> Option<Result<Output<'p>, EvalError>> {
        let variables = &self.inputs.policy.variables;
        let index = variables.iter().rposition(|(variable_name, _)| variable_name == name)?;
        if self.variable_values[index].get().is_none() {
            // Not `get_or_init`, which panics if a variable reads itself through `dyn(variables)`.
            let value = self.evaluate_variable(name, &variables[index].1);
            self.variable_values[index].set(value).ok();
        }
        self.variable_values[index].get().cloned()
    }

    fn evaluate_variable(&self, name: &str, expression: &'p Expression) -> Result<Output<'p>, EvalError> {
        let build_error = |verb: &str, message: &str| EvalError {
            kind: EvalErrorKind::Other,
            message: ecow::eco_format!("composited variable {} fails to {verb}: {message}", strconv::quote(name)),
        };
        let program = expression
            .get_program(self.inputs.attributes.capabilities)
            .map_err(|message| build_error("compile", &message))?;
        if self.variable_depth.get() == MAX_VARIABLE_DEPTH {
            return Err(self.stop_as_unpredictable("its variables are nested too deeply"));
        }
        if self.cost.get() > self.budget {
            return Err(build_error("evaluate", OUT_OF_BUDGET_MESSAGE));
        }
        self.variable_depth.update(|depth| depth + 1);
        let result = self.run_program(program, expression);
        self.variable_depth.update(|depth| depth - 1);
        result.map_err(|error| build_error("evaluate", &error.message))
    }

    fn stop_as_unpredictable(&self, reason: &str) -> EvalError {
        let message = self.unpredictable_reason.get_or_init(|| reason.into()).clone();
        EvalError { kind: EvalErrorKind::Unpredictable, message }
    }
}
