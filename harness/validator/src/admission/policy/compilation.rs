//! Compiles a stored policy, once for each set of capabilities that it depends on.

use std::sync::Arc;

use crdmatrix_cel::{CompileError, Env, EnvironmentType, Program, compile};
use crdmatrix_core::{CapabilityCache, CapabilityTracker, Str, Value};

use super::{ExpressionRole, PolicyEnvironment};
use crate::admission::kinds::get_param_kind;
use crate::rest::StoredObject;

/// One expression of a policy.
#[derive(Debug)]
pub(super) struct Expression {
    pub(super) role: ExpressionRole,
    /// Such as `spec.validations[0].expression`.
    pub(super) field_path: Str,
    pub(super) source: Str,
    pub(super) program: Result<Program, CompileError>,
}

/// The expressions of a validating or mutating policy. Each list has the order of its field.
#[derive(Debug)]
pub(super) struct CompiledPolicy {
    pub(super) variables: Vec<(Str, Expression)>,
    pub(super) match_conditions: Vec<Expression>,
    pub(super) validations: Vec<Expression>,
    pub(super) messages: Vec<Option<Expression>>,
    pub(super) audit_annotations: Vec<Expression>,
    pub(super) mutations: Vec<Expression>,
}

impl CompiledPolicy {
    pub(super) fn get_or_compile(policy: &StoredObject, capabilities: &CapabilityTracker) -> Arc<Self> {
        let compile_policy = |capabilities: &CapabilityTracker| {
            let environment = PolicyEnvironment::new(get_param_kind(&policy.encoded).is_some(), true);
            Arc::new(Self::compile(&policy.encoded, environment, capabilities))
        };
        match policy.get_derived::<CapabilityCache<Arc<Self>>>() {
            Some(cache) => cache.get_or_compute(capabilities, compile_policy).clone(),
            None => compile_policy(capabilities),
        }
    }

    pub(super) fn compile(
        policy: &Value,
        mut environment: PolicyEnvironment,
        capabilities: &CapabilityTracker,
    ) -> Self {
        let spec = policy.get_field("spec");
        let compile_item = |environment: &PolicyEnvironment, list: &str, index: usize, field: &str, role| {
            let item = &spec.get_field(list).items()[index];
            let source = field.split('.').fold(item, Value::get_field).as_str().filter(|source| !source.is_empty())?;
            let field_path = ecow::eco_format!("spec.{list}[{index}].{field}");
            let variables = &environment.declare_variables(role);
            let env = Env { variables, capabilities, environment_type: EnvironmentType::StoredExpressions };
            let program = compile(source, &role.list_result_types(), env);
            Some(Expression { role, field_path, source: source.into(), program })
        };
        let mut variables = Vec::new();
        for (index, variable) in spec.get_field("variables").items().iter().enumerate() {
            if let Some(expression) =
                compile_item(&environment, "variables", index, "expression", ExpressionRole::Variable)
            {
                environment.add_variable(variable.get_str("name"), expression.program.as_ref().ok());
                variables.push((variable.get_str("name").into(), expression));
            }
        }
        let compile_list = |list: &str, field: &str, role| -> Vec<Option<Expression>> {
            let indices = 0..spec.get_field(list).items().len();
            indices.map(|index| compile_item(&environment, list, index, field, role)).collect()
        };
        let compile_required = |list, field, role| compile_list(list, field, role).into_iter().flatten().collect();
        let configurations =
            compile_list("mutations", "applyConfiguration.expression", ExpressionRole::ApplyConfiguration);
        let patches = compile_list("mutations", "jsonPatch.expression", ExpressionRole::JsonPatch);
        Self {
            variables,
            match_conditions: compile_required("matchConditions", "expression", ExpressionRole::MatchCondition),
            validations: compile_required("validations", "expression", ExpressionRole::Validation),
            messages: compile_list("validations", "messageExpression", ExpressionRole::Message),
            audit_annotations: compile_required("auditAnnotations", "valueExpression", ExpressionRole::AuditAnnotation),
            mutations: configurations.into_iter().zip(patches).filter_map(|(first, second)| first.or(second)).collect(),
        }
    }

    pub(super) fn iter_expressions(&self) -> impl Iterator<Item = &Expression> {
        let variables = self.variables.iter().map(|(_, expression)| expression);
        let lists = [&self.match_conditions, &self.validations, &self.audit_annotations, &self.mutations];
        variables.chain(lists.into_iter().flatten()).chain(self.messages.iter().flatten())
    }
}

impl Expression {
    /// Returns the program, or the compiler's message.
    pub(super) fn get_program(&self, capabilities: &CapabilityTracker) -> Result<&Program, String> {
        self.program.as_ref().map_err(|error| match error {
            CompileError::Invalid(issues) => format!("compilation failed: {issues}"),
            CompileError::WrongResultType { actual } => self.role.format_type_error(actual, capabilities),
            CompileError::Instantiation(error) => format!("program instantiation failed: {error}"),
        })
    }
}
