//! Declared variables, result types, conversion to JSON and the kinds of errors.

use std::assert_matches;

use crdmatrix_cel::{
    CelType, CompileError, Env, EnvironmentType, EvalError, EvalErrorKind, IssueKind, Program, VariableDecl,
    VariableValue, compile,
};
use crdmatrix_core::Value;
use crdmatrix_core::schema::Schema;

use crate::{OBJECT, SCHEMA, get_capabilities, parse_json};

fn create_schema_type(type_name: &str, schema: &str) -> CelType {
    let schema = Schema::from_value(&parse_json(schema));
    CelType::Schema { type_name: type_name.into(), schema, is_resource_root: false }
}

fn compile_expression(source: &str, result_types: &[CelType]) -> Result<Program, CompileError> {
    let variables = &[
        VariableDecl::new("typed", create_schema_type("Typed", SCHEMA)),
        VariableDecl::new("object", CelType::Dyn),
        VariableDecl::new("previous", CelType::Optional(create_schema_type("Typed", SCHEMA).into())),
        VariableDecl::new("unbound", create_schema_type("Text", r#"{"type": "string", "maxLength": 1000}"#)),
    ];
    let capabilities = &get_capabilities("1.34");
    compile(source, result_types, Env { variables, capabilities, environment_type: EnvironmentType::NewExpressions })
}

fn evaluate_to_json(source: &str) -> Result<Value, EvalError> {
    let (object, capabilities) = (parse_json(OBJECT), &get_capabilities("1.34"));
    let activation = [
        ("previous", VariableValue::Optional(Some(&object))),
        ("object", VariableValue::Json(&object)),
        ("typed", VariableValue::Json(&object)),
    ];
    compile_expression(source, &[]).unwrap().evaluate(&activation, capabilities).result?.to_json(capabilities)
}

#[test]
fn binds_variables_by_name_and_converts_results_to_json() {
    for (source, expected) in [
        ("object", OBJECT),
        ("object.numbers.map(n, n + typed.any)", "[4, 2, 3, 2]"),
        ("previous.text", r#""héllo""#),
        ("object.?missing", "null"),
        ("{'a': [1u, 18446744073709551615u]}", r#"{"a": [1, "18446744073709551615"]}"#),
        ("[dyn(b'a'), dyn(duration('1m')), dyn(quantity('1Ki')), dyn(0.5)]", r#"["YQ==", "60s", "1Ki", 0.5]"#),
    ] {
        assert_eq!(evaluate_to_json(source), Ok(parse_json(expected)), "{source}");
    }
}

#[test]
fn lists_referenced_variables_in_order_of_first_use() {
    let program = compile_expression("object.all(key, key != typed.text) && has(object.a)", &[]).unwrap();
    assert_eq!(Vec::from_iter(program.referenced_variables()), ["object", "typed"]);
    assert!(!program.references_variable("previous"));
}

#[test]
fn estimates_sizes_from_each_variables_own_schema() {
    let estimate_cost = |source| compile_expression(source, &[]).unwrap().estimated_cost();
    // One for the identifier, and a tenth for each of the 4,000 bytes of 1,000 characters.
    assert_eq!(estimate_cost("bytes(unbound)"), 401);
    assert_eq!(estimate_cost("bytes(typed.text)"), 10);
}

#[test]
fn requires_one_of_the_result_types() {
    let result_types = &[CelType::STRING, CelType::List(CelType::STRING.into())];
    assert_eq!(compile_expression("[typed.text]", result_types).unwrap().result_type(), "list(string)");
    assert_matches!(
        compile_expression("typed", result_types),
        Err(CompileError::WrongResultType { actual }) if actual == "Typed"
    );
}

#[test]
fn compile_issues_have_a_kind_and_a_position() {
    for (source, kind, position) in [
        ("1 +", IssueKind::Syntax, (1, 4)),
        ("typed.missing", IssueKind::UndefinedField("missing".into()), (1, 6)),
        ("true &&\n self", IssueKind::UndeclaredReference("self".into()), (2, 2)),
        ("size(1)", IssueKind::NoMatchingOverload("size".into()), (1, 5)),
        ("true && 1", IssueKind::TypeMismatch, (1, 9)),
        ("[?object]", IssueKind::ServerPanic, (1, 3)),
    ] {
        let error = compile_expression(source, &[]).unwrap_err();
        assert_eq!(error.is_server_panic(), kind == IssueKind::ServerPanic, "{source}");
        let CompileError::Invalid(issues) = error else { unreachable!("{source}: {error:?}") };
        let actual = issues.iter().map(|issue| (issue.kind.clone(), issues.get_position(issue)));
        assert_eq!(Vec::from_iter(actual), [(kind, Some(position))], "{source}");
    }
}

#[test]
fn evaluation_errors_have_a_kind() {
    for (source, kind, message) in [
        ("object.missing", EvalErrorKind::NoSuchKey, "no such key: missing"),
        ("object.text - 1", EvalErrorKind::NoSuchOverload, "no such overload"),
        ("unbound", EvalErrorKind::Other, "no such attribute(s): unbound"),
        ("{bytes(typed.text): 1}", EvalErrorKind::Panic, "internal error: runtime error: hash of unhashable type"),
        ("{1: 2}", EvalErrorKind::Other, "cannot convert a map with a key of type 'int' to JSON"),
    ] {
        let error = evaluate_to_json(source).unwrap_err();
        assert!(error.kind == kind && error.message.starts_with(message), "{source}: {error:?}");
    }
}
