//! Compiles and evaluates one expression as if it were a new rule on a schema.

use std::sync::Arc;

use crdmatrix_cel::{
    CelType, CompileError, Env, EnvironmentType, Evaluation, OLD_SELF_VARIABLE, Program, SELF_VARIABLE, VariableDecl,
    VariableValue, declare_rule_variables, has_type,
};
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{Capability, CapabilityTracker, Release, Value};
use serde::Serialize;

use super::evaluate::BLOCKING_ERROR_TYPES;
use super::rule::{ResultType, format_compile_error};
use crate::edit;
use crate::field_error::ErrorList;
use crate::structural::defaults;
use crate::structural::openapi::{self, ValidationTarget};
use crate::structural::prune::Pruner;

/// A CEL expression of any type, and its variables.
#[derive(Debug, Clone, Default)]
pub struct Expression {
    /// The CEL text.
    pub source: String,
    /// The OpenAPI schema of `self`. Without one, its type is `dyn`.
    pub schema: Option<Value>,
    /// Whether `self` is a whole resource, which has `apiVersion`, `kind` and `metadata`.
    pub is_resource_root: bool,
    /// The value of `self`.
    pub value: Option<Value>,
    /// The value of `oldSelf`.
    pub old_value: Option<Value>,
    /// `optionalOldSelf`.
    pub has_optional_old_self: bool,
}

/// What one release makes of an [`Expression`]. A field is `None` if an error precedes its step.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExpressionResult {
    /// The value, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// The error of compilation or evaluation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The static type.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub result_type: Option<String>,
    /// The worst-case cost of one evaluation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_cost: Option<u64>,
    /// The cost of this evaluation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<u64>,
}

impl Expression {
    /// Returns the result on `release`. The values are pruned and defaulted first, as in a request.
    pub fn evaluate(&self, release: Release) -> ExpressionResult {
        let mut outcome = ExpressionResult::default();
        outcome.error = self.fill_result(&mut outcome, &release.track_capabilities()).err();
        outcome
    }

    fn fill_result(&self, outcome: &mut ExpressionResult, capabilities: &CapabilityTracker) -> Result<(), String> {
        let schema = self.schema.as_ref().map(Schema::from_value);
        let is_optional = self.has_optional_old_self && capabilities.has(Capability::Ratcheting);
        let program = self.compile(schema.as_ref(), is_optional, capabilities)?;
        outcome.result_type = Some(program.result_type().to_owned());
        outcome.estimated_cost = Some(program.estimated_cost());

        let [value, old_value] = [&self.value, &self.old_value].map(|value| {
            value
                .as_ref()
                .map(|value| schema.as_ref().map_or_else(|| value.clone(), |schema| self.decode(schema, value)))
        });
        if let Some((schema, value)) = schema.as_ref().zip(value.as_ref()) {
            check_against_schema(schema, value, capabilities)?;
        }
        let old_self = match &old_value {
            old_value if is_optional => VariableValue::Optional(old_value.as_ref()),
            Some(old_value) => VariableValue::Json(old_value),
            None => VariableValue::Unbound,
        };
        let activation = [
            (SELF_VARIABLE, value.as_ref().map_or(VariableValue::Unbound, VariableValue::Json)),
            (OLD_SELF_VARIABLE, old_self),
        ];
        let Evaluation { result, cost } = program.evaluate(&activation, capabilities);
        outcome.cost = Some(cost);
        let output = result.map_err(|error| error.to_string())?;
        outcome.result = Some(output.to_json(capabilities).unwrap_or_else(|_| output.to_string().into()));
        Ok(())
    }

    fn compile(
        &self,
        schema: Option<&Arc<Schema>>,
        is_old_self_optional: bool,
        capabilities: &CapabilityTracker,
    ) -> Result<Program, String> {
        let variables = &match schema {
            Some(schema) if !has_type(schema, self.is_resource_root) => return Err("the schema has no CEL type".into()),
            Some(schema) => declare_rule_variables(schema, self.is_resource_root, is_old_self_optional),
            None => {
                let old_type = if is_old_self_optional { CelType::Optional(CelType::Dyn.into()) } else { CelType::Dyn };
                [VariableDecl::new(SELF_VARIABLE, CelType::Dyn), VariableDecl::new(OLD_SELF_VARIABLE, old_type)]
            }
        };
        let env = Env { variables, capabilities, environment_type: EnvironmentType::NewExpressions };
        crdmatrix_cel::compile(&self.source, &[], env)
            .map_err(|error: CompileError| format_compile_error(ResultType::Bool, &error))
    }

    fn decode(&self, schema: &Schema, value: &Value) -> Value {
        let pruned = Pruner::with_nulls_dropped().prune_value(schema, value, self.is_resource_root, FieldPath::ROOT);
        let mut value = pruned.unwrap_or_else(|| value.clone());
        edit::update_value(&mut value, |value| defaults::apply_defaults(schema, value));
        value
    }
}

/// Errors if a server would not evaluate rules on `value`.
fn check_against_schema(schema: &Schema, value: &Value, capabilities: &CapabilityTracker) -> Result<(), String> {
    let (mut errors, path) = (ErrorList::new(capabilities), FieldPath::new(SELF_VARIABLE));
    openapi::validate_against_schema(schema, value, None, ValidationTarget::Resource, path, &mut errors);
    if !errors.has_error_of_type(&BLOCKING_ERROR_TYPES) {
        return Ok(());
    }
    let causes: Vec<_> = errors.causes.iter().map(ToString::to_string).collect();
    Err(format!("a server evaluates no rule on this value: {}", causes.join(", ")))
}
