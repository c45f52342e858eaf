//! Tests terminal diagnostics, and the source locations and hints in JSON output.

use serde_json::json;

use crate::hints::{format_crd, format_crd_and_widget};
use crate::support::{TestDirectory, get_repository_root};

const FOLDED_RULE: &str = "
            type: object
            properties: {namespace: {type: string, maxLength: 63}}
            x-kubernetes-validations:
            - rule: >-
                !has(self.namespace) ||
                'é' != self.namespace";

#[test]
fn rejection_shows_token_versions_and_fix() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd(FOLDED_RULE));
    assert_eq!(
        directory.run_command("check a.yaml --k8s 1.29..1.34").assert_exit_code(1).stdout,
        include_str!("diagnostics.stdout")
    );
    directory
        .run_command("check a.yaml --k8s 1.30 --verbose")
        .assert_exit_code(1)
        .assert_output_contains("compilation failed: ERROR: <input>:1:5")
        .assert_output_contains("accepted from 1.32");

    let result =
        &directory.run_command("check a.yaml --k8s 1.30 -o json").assert_exit_code(1).parse_json()["results"][0];
    let cause = &result["offline"]["causes"][0];
    assert_eq!((&cause["line"], &cause["column"]), (&json!(21), &json!(27)));
    assert!(cause["hint"].as_str().unwrap().contains("`__namespace__`"));
    assert_eq!(
        result["changesAt"],
        json!({"k8s": "1.32", "verdict": "accepted", "capabilities": ["cel-reserved-word-fields"]})
    );
}

#[test]
fn rejection_without_causes_has_location_and_hint_in_every_format() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd_and_widget("name: {type: string}", "\n  nmae: a"));
    let error = &directory.run_command("check a.yaml --k8s 1.34 -o json").assert_exit_code(1).parse_json()["results"]
        [1]["faults"][0];
    assert_eq!(
        (&error["line"], &error["column"], &error["hint"]),
        (&json!(22), &json!(3), &json!("replace `nmae` with `name`"))
    );
    directory
        .run_command("check a.yaml -o github")
        .assert_exit_code(1)
        .assert_output_contains("::error file=a.yaml,line=22,col=3");
    directory
        .run_command("check a.yaml -o junit")
        .assert_exit_code(1)
        .assert_output_contains("hint: replace `nmae` with `name`");
}

#[test]
fn locates_error_whose_field_appears_only_in_message() {
    let one_of_schema =
        "type: object, properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]";
    let properties =
        format!("from: {{type: array, items: {{{one_of_schema}}}}}, size: {{type: integer, format: int32}}");
    let directory = TestDirectory::new();
    directory.write_file(
        "a.yaml",
        format_crd_and_widget(&properties, "\n  size: 3000000000\n  from:\n  - {a: x}\n  - {a: x, b: z}"),
    );
    directory
        .run_command("check a.yaml --k8s 1.36")
        .assert_exit_code(1)
        .assert_output_contains("a.yaml:22:9")
        .assert_output_contains("a.yaml:25:5");
}

#[test]
fn explains_managed_fields_of_removed_version() {
    let directory = TestDirectory::new();
    directory.write_file(
        "a.yaml",
        std::fs::read(get_repository_root().join("manifests/hunted/applier-version-removed.yaml")).unwrap(),
    );
    directory
        .run_command("check a.yaml")
        .assert_exit_code(1)
        .assert_output_contains("`managedFields` still reference hunt.test/v2");
}

#[test]
fn merges_version_specific_messages_into_one_diagnostic() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd_and_widget("name: {type: string, maxLength: 1}", "{name: long}"));
    let output = directory
        .run_command("check a.yaml --k8s 1.29..1.34")
        .assert_exit_code(1)
        .assert_output_contains("rejected by 1.29–1.34");
    assert_eq!(output.stdout.matches("error:").count(), 1, "{}", output.stdout);
}

#[test]
fn reports_first_rejecting_version() {
    let directory = TestDirectory::new();
    directory
        .write_file("a.yaml", format_crd_and_widget("name: {type: string, format: k8s-short-name}", "{name: A_B}"));
    directory
        .run_command("check a.yaml --k8s 1.33..1.35")
        .assert_exit_code(1)
        .assert_output_contains("rejected by 1.35, accepted by 1.33, 1.34")
        .assert_output_contains("[name-formats]");
}

#[test]
fn rejects_and_locates_non_finite_numbers() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd_and_widget("size: {type: number}", "{size: .inf}"));
    directory
        .run_command("check a.yaml")
        .assert_exit_code(1)
        .assert_output_contains("unsupported value: +Inf")
        .assert_output_contains("a.yaml:21:14");
    directory.run_command("check a.yaml --mode create").assert_exit_code(1).assert_output_contains("quote it");
    directory
        .write_file("b.yaml", "apiVersion: v1\nkind: Pod\nspec: .nan")
        .run_command("check b.yaml")
        .assert_exit_code(2)
        .assert_output_contains("b.yaml:3:7: JSON has no");
}

#[test]
fn never_prints_source_lines_of_secret() {
    let secret =
        r#"{"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"},"stringData":{"a":"hunter2","a":"hunter2"}}"#;
    let undefined_resource = r#"{"apiVersion":"example.com/v1","kind":"Undefined","metadata":{"name":"w"}}"#;
    let directory = TestDirectory::new();
    directory.write_file(
        "a.json",
        format!(r#"{{"apiVersion":"v1","kind":"List","items":[{secret},{undefined_resource},{secret}]}}"#),
    );
    let output = directory
        .run_command("check a.json --verbose")
        .assert_exit_code(1)
        .assert_output_contains("repeated-key")
        .assert_output_contains("\"kind\":\"Undefined\"");
    assert!(!output.stdout.contains("hunter2"), "{}", output.stdout);
}

#[test]
fn escapes_control_characters_and_omits_styles_when_piped() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd_and_widget("name: {type: string}", "{\"\\e[2J\u{202e}\": a}"));
    let stdout =
        crate::support::CommandOutput::from_command(directory.build_command("check a.yaml").env_remove("NO_COLOR"))
            .assert_exit_code(1)
            .stdout;
    assert!(stdout.contains("\\u{1b}[2J") && !stdout.contains(['\u{1b}', '\u{202e}']), "{stdout}");
}
