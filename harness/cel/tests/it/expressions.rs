//! Compares the parser, checker, cost estimator and interpreter with the results that `expressions/record` recorded.

use crdmatrix_cel::{CompileError, Env, EnvironmentType, VariableValue, compile, declare_rule_variables};
use crdmatrix_core::Value;
use crdmatrix_core::schema::Schema;
use serde_json::json;

use crate::{get_capabilities, parse_json};

const CASES: &str = include_str!("../expressions/cases.jsonl");
const FIXTURE: &str = include_str!("../expressions/fixture.json");
/// The types whose values the recorder can make a server print.
const PRINTABLE_TYPES: [&str; 5] = ["bool", "int", "uint", "double", "string"];
/// From this estimated cost on, the recorder can neither read the estimate nor evaluate the expression.
const MAX_RECORDED_COST: u64 = 500_000;

/// Returns the result of `source` in the format of a case's `expected`.
fn compute_result(source: &str, version: &str, fixture: &Value) -> serde_json::Value {
    let capabilities = &get_capabilities(version);
    let variables = &declare_rule_variables(&Schema::from_value(fixture.get_field("schema")), false, false);
    let env = Env { variables, capabilities, environment_type: EnvironmentType::NewExpressions };
    let program = match compile(source, &[], env) {
        Ok(program) => program,
        Err(CompileError::Invalid(issues)) => return json!({"compile_error": issues.to_string()}),
        Err(CompileError::Instantiation(error)) => return json!({"compile_error": error.to_string()}),
        Err(CompileError::WrongResultType { actual }) => unreachable!("no result type is required, but got {actual}"),
    };
    if program.estimated_cost() >= MAX_RECORDED_COST {
        return json!({"type": program.result_type(), "estimated_cost": null});
    }
    let mut result = json!({"type": program.result_type(), "estimated_cost": program.estimated_cost()});
    match program.evaluate(&[("self", VariableValue::Json(fixture.get_field("value")))], capabilities).result {
        Err(error) => result["eval_error"] = error.to_string().into(),
        Ok(output) if PRINTABLE_TYPES.contains(&program.result_type()) => result["value"] = output.to_string().into(),
        Ok(_) => {}
    }
    result
}

#[test]
fn results_match_real_servers() {
    let fixture = parse_json(FIXTURE);
    let (mut mismatches, mut comparison_count) = (Vec::new(), 0);
    for line in CASES.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (source, expected) = (case["expression"].as_str().unwrap(), &case["expected"]);
        for version in case["k8s"].as_array().unwrap() {
            let actual = compute_result(source, version.as_str().unwrap(), &fixture);
            comparison_count += 1;
            if actual != *expected {
                mismatches.push(format!("{source} on {version}\n  expected {expected}\n  actual   {actual}"));
            }
        }
    }
    assert!(comparison_count > 0);
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
