//! The CEL expressions of admission configuration.

use crdmatrix_cel::{Env, EnvironmentType, Program};
use foldhash::HashSet;

use crate::admission::policy::{ExpressionRole, PolicyEnvironment};
use crate::builtin::Cursor;
use crate::builtin::common::{compile_expression, validate_qualified_name};

const MAX_MATCH_CONDITIONS: usize = 64;

/// Compiles the expressions of one policy or webhook.
pub(super) struct ExpressionValidator<'a> {
    pub(super) environment: PolicyEnvironment,
    /// The expressions of the stored object, which may use the release's newest libraries.
    pub(super) stored_expressions: &'a HashSet<&'a str>,
}

impl ExpressionValidator<'_> {
    /// Compiles `source`, or reports the error at `field`.
    pub(super) fn validate_expression(&self, field: Cursor, source: &str, role: ExpressionRole) -> Option<Program> {
        let environment_type = match self.stored_expressions.contains(source) {
            true => EnvironmentType::StoredExpressions,
            false => EnvironmentType::NewExpressions,
        };
        let (variables, capabilities) = (&self.environment.declare_variables(role), field.capabilities());
        let env = Env { variables, capabilities, environment_type };
        compile_expression(field, source, &role.list_result_types(), env, |actual| {
            role.format_type_error(actual, capabilities)
        })
    }
}

/// `validateMatchConditions`. A match condition cannot reference a policy's `variables`.
pub(super) fn validate_match_conditions(conditions: Cursor, has_params: bool, stored_expressions: &HashSet<&str>) {
    if conditions.len() > MAX_MATCH_CONDITIONS {
        conditions.too_many(MAX_MATCH_CONDITIONS);
    }
    let validator = ExpressionValidator { environment: PolicyEnvironment::new(has_params, false), stored_expressions };
    let mut names = HashSet::default();
    for condition in conditions.items() {
        let expression = condition.child("expression");
        match expression.as_str().trim() {
            "" => expression.required(""),
            source => drop(validator.validate_expression(expression, source, ExpressionRole::MatchCondition)),
        }
        let name = condition.child("name");
        if name.require("") {
            name.validate_format(validate_qualified_name);
            if !names.insert(name.as_str()) {
                name.duplicate();
            }
        }
    }
}
