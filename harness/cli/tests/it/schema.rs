//! Tests `crdmatrix schema`.

use serde_json::{Value, json};

use crate::hints::format_crd;
use crate::support::TestDirectory;

fn read_output_schema(directory: &TestDirectory, name: &str) -> Value {
    serde_json::from_str(&directory.read_file(&format!("out/{name}"))).unwrap()
}

#[test]
fn converts_kubernetes_keywords_to_json_schema() {
    for (schema, expected) in [
        ("{type: string, nullable: true, format: duration}", json!({"type": ["string", "null"]})),
        ("{x-kubernetes-int-or-string: true}", json!({"type": ["integer", "string"]})),
        ("{type: number, minimum: 0, exclusiveMinimum: true}", json!({"type": "number", "exclusiveMinimum": 0})),
        ("{type: object, x-kubernetes-preserve-unknown-fields: true}", json!({"type": "object"})),
        ("{type: string, oneOf: [{format: ipv4}, {format: ipv6}]}", json!({"type": "string", "anyOf": [{}, {}]})),
        (
            "{type: object, properties: {a: {type: boolean, default: true}}, oneOf: [{required: [a]}]}",
            json!({"type": "object", "additionalProperties": false,
                "properties": {"a": {"type": ["boolean", "null"], "default": true}},
                "if": {"required": ["a"], "not": {"type": "null"}}, "then": {"oneOf": [{"required": ["a"]}]},
            }),
        ),
        (
            "{type: array, x-kubernetes-list-type: set, items: {type: string}}",
            json!({"type": "array", "uniqueItems": true, "items": {"type": "string"}}),
        ),
        (
            "{type: object, required: [a, b], properties: {a: {type: string, default: x, enum: [x]}, b: {type: string}}}",
            json!({"type": "object", "required": ["b"], "additionalProperties": false, "properties": {
                "a": {"type": ["string", "null"], "default": "x", "enum": ["x", null]}, "b": {"type": "string"},
            }}),
        ),
    ] {
        let directory = TestDirectory::new();
        directory.write_file("a.yaml", format_crd(schema)).run_command("schema a.yaml --out out").assert_exit_code(0);
        assert_eq!(read_output_schema(&directory, "example.com/widget_v1.json")["properties"]["spec"], expected);
        assert_eq!(
            read_output_schema(&directory, "all.json")["allOf"][1]["then"]["$ref"],
            "example.com/widget_v1.json"
        );
    }
}

#[test]
fn writes_crd_schema_without_input_and_with_required_spec_fields() {
    let directory = TestDirectory::new();
    directory.run_command("schema --out out").assert_exit_code(0);
    let spec =
        &read_output_schema(&directory, "apiextensions.k8s.io/customresourcedefinition_v1.json")["properties"]["spec"];
    assert_eq!((&spec["type"], &spec["required"]), (&json!("object"), &json!(["group", "names", "scope", "versions"])));
}

#[test]
fn rejected_or_conflicting_crd_is_an_error_and_cannot_escape_output_directory() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd("{type: string}").replace("group: example.com", "group: ../escaped"));
    directory
        .run_command("schema a.yaml --out out")
        .assert_exit_code(1)
        .assert_output_contains("a.yaml:1: no version accepts this CRD");
    assert!(!directory.resolve_path("escaped").exists());
    directory.write_file("b.yaml", format_crd("{type: string}")).write_file("c.yaml", format_crd("{type: integer}"));
    directory
        .run_command("schema b.yaml c.yaml --out out")
        .assert_exit_code(2)
        .assert_output_contains("b.yaml and c.yaml define Widget differently");
}
