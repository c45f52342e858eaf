//! Compiles an expression to a program, and evaluates it.

use crdmatrix_core::{Capability, CapabilityTracker, Str};
use ecow::eco_format;

use crate::env::Env;
use crate::env::declarations::{CelType, VariableDecl};
use crate::env::types::SimpleType;
use crate::interpreter::activation::{Activation, EvaluationOptions, VariableValue};
use crate::interpreter::{self, Interpreter, Plan};
use crate::issues::{IssueKind, Issues};
use crate::output::Output;
use crate::value::{EvalError, EvalErrorKind, Opaque, Val};
use crate::{checker, cost, parser};

/// The reasons for which the API server rejects an expression, in the order of its checks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CompileError {
    /// Syntax or type errors.
    Invalid(Issues),
    /// The expression has none of the required types.
    WrongResultType {
        /// The type of the expression, as compile errors print it.
        actual: Str,
    },
    /// A constant subexpression cannot be evaluated.
    Instantiation(EvalError),
}

impl CompileError {
    /// Returns true if the API server panics on the expression and drops the connection, instead of rejecting it.
    pub fn is_server_panic(&self) -> bool {
        match self {
            Self::Invalid(issues) => issues.iter().any(|issue| issue.kind == IssueKind::ServerPanic),
            Self::WrongResultType { .. } => false,
            Self::Instantiation(error) => error.kind == EvalErrorKind::Panic,
        }
    }
}

/// A compiled expression.
#[derive(Debug)]
pub struct Program {
    plan: Plan,
    /// The variables that the expression references, indexed by slot.
    variables: Vec<VariableDecl>,
    result_type: Str,
    variable_type: CelType,
    estimated_cost: u64,
}

/// The result and cost of one evaluation.
#[derive(Debug, Clone)]
pub struct Evaluation<'p> {
    /// The value, or the API server's error.
    pub result: Result<Output<'p>, EvalError>,
    /// The run-time cost.
    pub cost: u64,
}

/// Parses, type-checks and plans `source`, and estimates its cost.
/// The expression must have exactly one of `result_types`; if that is empty, it may have any type.
pub fn compile(source: &str, result_types: &[CelType], env: Env) -> Result<Program, CompileError> {
    let ast = parser::parse(source, env).map_err(CompileError::Invalid)?;
    let checked = checker::check(ast, env).map_err(|issues| {
        CompileError::Invalid(issues.finish(source, || !env.capabilities.has(Capability::CelLineStartPosition)))
    })?;
    let actual = &checked.types[checked.ast.root];
    let result_type = eco_format!("{}", actual.display(env));
    if !result_types.is_empty() && !result_types.iter().any(|expected| expected.to_checker_type() == *actual) {
        return Err(CompileError::WrongResultType { actual: result_type });
    }
    Ok(Program {
        plan: interpreter::create_plan(&checked, env).map_err(CompileError::Instantiation)?,
        variables: checked.referenced_variables.iter().map(|&variable| variable.clone()).collect(),
        result_type,
        variable_type: CelType::from_checker_type(actual),
        estimated_cost: cost::estimate_cost(&checked, env),
    })
}

impl Program {
    /// Returns the names of the declared variables that the expression references, in order of first use.
    /// Like the API server, this includes a variable that is only shadowed by a comprehension variable.
    pub fn referenced_variables(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| variable.name.as_str())
    }

    /// Returns true if `name` is one of [`Self::referenced_variables`].
    pub fn references_variable(&self, name: &str) -> bool {
        self.referenced_variables().any(|referenced| referenced == name)
    }

    /// Returns the static type of the expression, as compile errors print it.
    pub fn result_type(&self) -> &str {
        &self.result_type
    }

    /// Returns the type that a policy variable with this expression has.
    pub fn variable_type(&self) -> &CelType {
        &self.variable_type
    }

    /// Returns the API server's worst-case cost estimate for one evaluation.
    pub fn estimated_cost(&self) -> u64 {
        self.estimated_cost
    }

    /// Evaluates the expression with the variables of `activation`.
    pub fn evaluate(
        &self,
        activation: &(impl Activation + ?Sized),
        capabilities: &CapabilityTracker,
    ) -> Evaluation<'_> {
        self.evaluate_with_options(activation, EvaluationOptions::default(), capabilities)
    }

    /// Like [`Self::evaluate`], with `options`.
    pub fn evaluate_with_options<'p>(
        &'p self,
        activation: &(impl Activation + ?Sized),
        options: EvaluationOptions<'_, 'p>,
        capabilities: &CapabilityTracker,
    ) -> Evaluation<'p> {
        let values = self.variables.iter().map(|variable| {
            let convert = |value| Val::from_json(value, variable.cel_type.get_decl_type(), capabilities);
            match activation.resolve_name(&variable.name) {
                VariableValue::Json(value) => convert(value),
                VariableValue::Reflected(value, go_type) => Val::from_reflected(value, Some(go_type)),
                VariableValue::Optional(value) => Val::from_option(value.map(convert)),
                VariableValue::LazyObject => Val::Opaque(Opaque::LazyObject),
                VariableValue::Authorizer { is_administrator } => {
                    let simple_type = match variable.cel_type {
                        CelType::Simple(simple_type) => simple_type,
                        _ => SimpleType::Authorizer,
                    };
                    Val::Opaque(Opaque::Authorization { simple_type, is_administrator })
                }
                VariableValue::Unbound => EvalError::no_such_attribute(&variable.name).into(),
            }
        });
        let (result, cost) = Interpreter::evaluate_plan(&self.plan, values, options, capabilities);
        Evaluation { result: result.map(Output), cost }
    }
}
