//! Tests through the public API. `expressions` compares with real servers; the rest is behavior that they cannot show.
#![allow(clippy::unwrap_used)]

mod expressions;
mod limits;
mod releases;
mod variables;

use crdmatrix_cel::{CelType, CompileError, Env, EnvironmentType, Program, VariableValue, declare_rule_variables};
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{CapabilityTracker, Release, Value};

const SCHEMA: &str = r#"{"type": "object", "properties": {
    "text": {"type": "string", "maxLength": 20},
    "any": {"x-kubernetes-int-or-string": true},
    "numbers": {"type": "array", "maxItems": 5, "items": {"type": "integer"}}}}"#;
const OBJECT: &str = r#"{"text": "héllo", "any": 1, "numbers": [3, 1, 2, 1]}"#;

fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn get_capabilities(version: &str) -> CapabilityTracker {
    version.parse::<Release>().unwrap().track_capabilities()
}

fn compile_rule(
    source: &str,
    environment_type: EnvironmentType,
    capabilities: &CapabilityTracker,
) -> Result<Program, CompileError> {
    let schema = &Schema::from_value(&parse_json(SCHEMA));
    let variables = &declare_rule_variables(schema, false, false);
    crdmatrix_cel::compile(source, &[CelType::BOOL], Env { variables, capabilities, environment_type })
}

/// Compiles `source` as a new rule and evaluates it on [`OBJECT`]. Returns the result or the error message.
fn evaluate_rule(source: &str, capabilities: &CapabilityTracker) -> Result<bool, String> {
    let program =
        compile_rule(source, EnvironmentType::NewExpressions, capabilities).map_err(|error| format!("{error:?}"))?;
    let result = program.evaluate(&[("self", VariableValue::Json(&parse_json(OBJECT)))], capabilities).result;
    result.map(|output| output.as_bool() == Some(true)).map_err(|error| error.to_string())
}
