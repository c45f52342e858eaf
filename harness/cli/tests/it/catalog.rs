//! `--catalog`: CRDs that are converted from JSON Schemas.

use std::fs;
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::mock_server::{MockServer, build_response};
use crate::support::{CommandOutput, TestDirectory};

const SCHEMA_PATH: &str = "widgets.k8s.io/widget_v1.json";

/// A schema in a protected group, with the rewrites of a catalog, a rule that is over the cost budget and one that
/// needs Kubernetes 1.31.
fn build_schema() -> Value {
    let address = json!({"type": "string", "maxLength": 40, "x-kubernetes-validations": [{"rule": "isIP(self)"}]});
    let costly_rules = json!([{"rule": "self.all(a, a in self)"}]);
    let spec = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["size"],
        "x-kubernetes-validations": [{"rule": "self.size != 3", "message": "size 3 is reserved"}],
        "properties": {
            "size": {"type": "integer", "maximum": 5, "default": 1},
            "port": {"oneOf": [{"type": "string"}, {"type": "integer"}]},
            "address": address,
            "tags": {"type": "array", "items": {"type": "string"}, "x-kubernetes-validations": costly_rules},
        },
    });
    json!({"type": "object", "properties": {"spec": spec}})
}

fn build_widget(version: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": format!("widgets.k8s.io/{version}"), "kind": "Widget", "metadata": {"name": name}, "spec": spec})
}

fn create_directory(widgets: &[Value]) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file(&format!("catalog/{SCHEMA_PATH}"), build_schema().to_string());
    directory.write_file("catalog/widgets.k8s.io/unused_v1.json", "not JSON").write_manifests("widgets.yaml", widgets);
    directory
}

fn create_directory_with_every_verdict() -> TestDirectory {
    let directory = create_directory(&[
        build_widget("v1", "valid", json!({"port": "http", "tags": ["a"]})),
        build_widget("v1", "unknown-field", json!({"colour": "red"})),
        build_widget("v1", "bad-value", json!({"size": 6})),
        build_widget("v1", "failed-rule", json!({"size": 3})),
        build_widget("v1", "newer-rule", json!({"address": "a"})),
        build_widget("v2", "other-version", json!({"colour": "red"})),
    ]);
    let spec = json!({"type": "object", "properties": {"colour": {"type": "string"}}});
    let schema = json!({"type": "object", "properties": {"spec": spec}});
    directory.write_file("catalog/widgets.k8s.io/widget_v2.json", schema.to_string());
    directory
}

#[test]
fn server_and_validator_reject_only_the_faults_of_the_resources() {
    let arguments = "run widgets.yaml --catalog catalog --k8s 1.29,1.34 --deny all -o json";
    let output = create_directory_with_every_verdict().run_command(arguments).assert_exit_code(1);
    let report = output.assert_output_contains("widget_v1.json: not checking up to 2 constraints").parse_json();
    let results = report["results"].as_array().unwrap();
    assert!(results.iter().all(|result| result["approximate"] == true && result["findings"].is_null()), "{report}");
    let statuses: Vec<_> = results.iter().map(|result| result["status"].as_str().unwrap()).collect();
    let (accepted, rejected) = (["accepted"; 2], ["rejected"; 2]);
    assert_eq!(statuses, [accepted, rejected, rejected, rejected, ["accepted", "rejected"], accepted].concat());
}

#[test]
fn every_format_marks_approximate_verdicts() {
    for (spec, exit_code) in [(json!({}), 0), (json!({"size": 6}), 1)] {
        let directory = create_directory(&[build_widget("v1", "a", spec)]);
        for format in ["table", "table -q", "json", "junit", "sarif", "github", "markdown", "html"] {
            let output = directory.run_command(&format!("check widgets.yaml --catalog catalog --k8s 1.34 -o {format}"));
            assert!(output.assert_exit_code(exit_code).stdout.contains("approximate"), "{format}");
        }
        let output = directory.run_command("check widgets.yaml --catalog catalog --k8s 1.34");
        assert_eq!(output.stdout.contains("may be of another release"), exit_code == 1);
    }
}

#[test]
fn real_crd_wins() {
    let directory = create_directory(&[build_widget("v1", "a", json!({"size": 6}))]);
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.widgets.k8s.io", "annotations": {"api-approved.kubernetes.io": "unapproved"}},
        "spec": {
            "group": "widgets.k8s.io",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    });
    let output = directory
        .write_manifests("crd.yaml", &[crd])
        .run_command("check widgets.yaml --crds crd.yaml --catalog catalog");
    assert!(!output.assert_exit_code(0).stdout.contains("approximate"));
}

#[test]
fn matrix_key_is_relative_to_the_matrix_file() {
    let directory = create_directory(&[build_widget("v1", "a", json!({}))]);
    directory.write_file(
        "ci/m.yaml",
        "version: 1\nk8s: 1.34\ncatalog: ../catalog\nsets: [{name: a, paths: [../widgets.yaml]}]",
    );
    directory.run_command("check --matrix ci/m.yaml").assert_exit_code(0).assert_output_contains("1 approximate");
}

#[test]
fn missing_crd_gives_the_commands_that_resolve_it() {
    let directory = create_directory(&[build_widget("v1", "a", json!({})), build_widget("v1", "b", json!({}))]);
    directory
        .run_command("check widgets.yaml --k8s 1.34 -q")
        .assert_exit_code(1)
        .assert_output_contains("    crdmatrix check widgets.yaml --k8s 1.34 -q --catalog datree\n")
        .assert_output_contains("    crdmatrix check widgets.yaml --k8s 1.34 -q --skip widgets.k8s.io/Widget\n");
}

#[test]
fn unusable_catalog_is_an_input_error() {
    let directory = create_directory(&[build_widget("v1", "a", json!({}))]);
    directory.run_command("check widgets.yaml --catalog absent").assert_exit_code(2).assert_output_contains("absent");
    for text in ["{", "{}", "[]"] {
        directory.write_file(&format!("catalog/{SCHEMA_PATH}"), text);
        directory
            .run_command("check widgets.yaml --catalog catalog")
            .assert_exit_code(2)
            .assert_output_contains(SCHEMA_PATH);
    }
}

#[test]
fn url_is_asked_once_for_each_needed_schema() {
    let server = MockServer::with_handler(|_, path, previous_count| match previous_count {
        0 if path.starts_with(&format!("/{SCHEMA_PATH}")) => {
            build_response(200, "", format!("\u{feff}{}\r\n", build_schema()))
        }
        0 => build_response(404, "", ""),
        _ => build_response(403, "", ""),
    });
    let gadget = json!({"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": "a"}});
    let directory = create_directory(&[build_widget("v1", "a", json!({})), build_widget("v1", "b", json!({})), gadget]);
    let run_check = || {
        let mut command =
            directory.build_command(&format!("check widgets.yaml --k8s 1.34 --catalog {}?sig=s3cret", server.url));
        let output = CommandOutput::from_command(command.env("CRDMATRIX_CACHE", "cache")).assert_exit_code(1);
        assert!(!format!("{output:?}").contains("s3cret"), "{output:?}");
        output.assert_output_contains("1 rejected, 2 accepted")
    };
    run_check();
    run_check();
    assert_eq!(server.requests().len(), 2);
    for entry in fs::read_dir(directory.resolve_path("cache/catalogs")).unwrap() {
        fs::File::open(entry.unwrap().path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    run_check().assert_output_contains("using cached schemas that may be outdated");
}
