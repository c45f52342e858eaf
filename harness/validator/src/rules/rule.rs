//! A CEL rule, compiled at most once per combination of the capabilities that affect it.

use std::sync::Arc;

use crdmatrix_cel::{CelType, CompileError, Env, EnvironmentType, Program, declare_rule_variables};
use crdmatrix_core::go::{json, strconv};
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{Capability, CapabilityCache, CapabilityTracker, Value};

use crate::field_error::BadValue;

/// The purpose of a compilation, which selects the CEL environment and the type of `self`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CompileMode {
    ValidateNew,
    ValidateStored,
    Evaluate,
}

/// The required result type of an expression, which identifies its field in a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ResultType {
    /// `rule`
    Bool,
    /// `messageExpression`
    String,
}

pub(super) type CompilationResult = Result<Program, CompileError>;

#[derive(Debug)]
pub(super) struct Rule {
    source: Value,
    programs: [[CapabilityCache<CompilationResult>; 3]; 2],
}

/// The type of `self`.
#[derive(Debug, Clone)]
pub(super) struct SelfType {
    pub(super) schema: Arc<Schema>,
    pub(super) is_resource_root: bool,
}

impl Rule {
    pub(super) fn new(source: &Value) -> Self {
        Self { source: source.clone(), programs: Default::default() }
    }

    /// Returns the string field `field` of the rule.
    pub(super) fn get_str(&self, field: &str) -> &str {
        self.source.get_str(field)
    }

    /// Returns the source of `rule` or `messageExpression`, according to `result_type`.
    pub(super) fn get_expression(&self, result_type: ResultType) -> &str {
        self.get_str(get_expression_field(result_type))
    }

    /// Returns `optionalOldSelf`, or `None` on releases that drop the field because ratcheting is disabled.
    pub(super) fn get_optional_old_self(&self, capabilities: &CapabilityTracker) -> Option<bool> {
        let is_retained =
            || capabilities.has(Capability::Ratcheting) || !capabilities.has(Capability::GatedFieldsDropped);
        self.source.get_field("optionalOldSelf").as_bool().filter(|_| is_retained())
    }

    /// Compiles and caches an expression. Every call with the same `mode` must pass the same `self_type`.
    pub(super) fn compile_expression(
        &self,
        result_type: ResultType,
        mode: CompileMode,
        self_type: &SelfType,
        capabilities: &CapabilityTracker,
    ) -> &CompilationResult {
        self.programs[usize::from(result_type == ResultType::String)][mode as usize].get_or_compute(
            capabilities,
            |capabilities| {
                let optional_old_self = self.get_optional_old_self(capabilities) == Some(true);
                let variables =
                    &declare_rule_variables(&self_type.schema, self_type.is_resource_root, optional_old_self);
                let environment_type = match mode {
                    CompileMode::ValidateNew => EnvironmentType::NewExpressions,
                    CompileMode::ValidateStored | CompileMode::Evaluate => EnvironmentType::StoredExpressions,
                };
                let cel_type = if result_type == ResultType::Bool { CelType::BOOL } else { CelType::STRING };
                let env = Env { variables, capabilities, environment_type };
                crdmatrix_cel::compile(self.get_expression(result_type), &[cel_type], env)
            },
        )
    }

    /// Returns the rule as the Go struct that error messages print.
    pub(super) fn to_bad_value(&self, capabilities: &CapabilityTracker) -> BadValue {
        let optional = self.get_optional_old_self(capabilities).map_or(Value::Null, Value::Bool);
        let string_field = |field| Value::from(self.get_str(field));
        let fields = [
            ("Rule", string_field("rule"), None),
            ("Message", string_field("message"), None),
            ("MessageExpression", string_field("messageExpression"), None),
            ("Reason", self.source.get_field("reason").clone(), Some("apiextensions.FieldValueErrorReason")),
            ("FieldPath", string_field("fieldPath"), None),
            ("OptionalOldSelf", optional, Some("bool")),
        ];
        let go_syntax = fields.each_ref().map(|(name, value, pointee)| match pointee {
            Some(pointee) => format!("{name}:(*{pointee})({})", if value.is_null() { "nil" } else { "0x0" }),
            None => format!("{name}:{}", strconv::quote(value.as_str().unwrap_or(""))),
        });
        let json = fields.map(|(name, value, _)| format!("\"{name}\":{}", json::marshal(&value)));
        BadValue::Typed {
            go_syntax: format!("apiextensions.ValidationRule{{{}}}", go_syntax.join(", ")),
            json: format!("{{{}}}", json.join(",")),
        }
    }
}

pub(super) fn get_expression_field(result_type: ResultType) -> &'static str {
    match result_type {
        ResultType::Bool => "rule",
        ResultType::String => "messageExpression",
    }
}

/// Returns the server's detail for an expression that does not compile.
pub(super) fn format_compile_error(result_type: ResultType, error: &CompileError) -> String {
    match (result_type, error) {
        (ResultType::Bool, CompileError::Invalid(issues)) => format!("compilation failed: {issues}"),
        (ResultType::Bool, CompileError::WrongResultType { .. }) => "cel expression must evaluate to a bool".into(),
        (ResultType::Bool, CompileError::Instantiation(message)) => format!("program instantiation failed: {message}"),
        (ResultType::String, CompileError::Invalid(issues)) => {
            format!("messageExpression compilation failed: {issues}")
        }
        (ResultType::String, CompileError::WrongResultType { .. }) => {
            "messageExpression must evaluate to a string".into()
        }
        (ResultType::String, CompileError::Instantiation(message)) => {
            format!("messageExpression instantiation failed: {message}")
        }
    }
}
