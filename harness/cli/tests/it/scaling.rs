//! Tests inputs with very many errors. Their run time is measured elsewhere; these tests check the results.

use serde_json::{Value, json};

use crate::live::{build_crd, build_maximum_schema, build_resource};
use crate::repository::TestRepository;
use crate::support::TestDirectory;

fn write_widget(spec_schema: Value, spec_lines: impl Iterator<Item = String>) -> TestDirectory {
    let directory = TestDirectory::new();
    let header = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n";
    directory
        .write_manifests("crd.yaml", &[build_crd("Widget", spec_schema)])
        .write_file("a.yaml", header.to_owned() + &spec_lines.collect::<String>());
    directory
}

#[test]
fn fixes_thousands_of_errors_in_one_document() {
    let schema = json!({"type": "object", "additionalProperties": {"type": "string"}});
    let directory = write_widget(schema, (0..4100).map(|index| format!("  k{index}: on\n")));
    directory.run_command("check --fix -q --k8s 1.34 .").assert_exit_code(0);
    assert_eq!(directory.read_file("a.yaml").matches(": \"on\"\n").count(), 4100);
}

#[test]
fn fixes_errors_that_the_server_reveals_one_by_one() {
    let schema = json!({"type": "object", "properties": {"size": {"type": "integer"}}});
    let build_lines = |count| (0..count).map(|index| format!("  k{index}:\n")).chain(["  size: 1\n".to_owned()]);
    let directory = write_widget(schema.clone(), build_lines(20));
    directory.run_command("check --fix --k8s 1.34 .").assert_exit_code(0);
    assert!(directory.read_file("a.yaml").ends_with("spec:\n  size: 1\n"));
    let directory = write_widget(schema, build_lines(80));
    directory.run_command("check --fix --k8s 1.34 .").assert_exit_code(1).assert_output_contains("run it again");
    directory.run_command("check --fix --k8s 1.34 .").assert_exit_code(0);
}

#[test]
fn message_has_every_type_error_and_only_the_first_are_located() {
    let directory = TestDirectory::new();
    let crd = build_crd("Widget", json!({"type": "array", "items": {"type": "string"}}));
    directory.write_manifests("a.yaml", &[crd, build_resource("Widget", "a", vec![1; 10_500])]);
    let report = directory.run_command("check a.yaml --k8s 1.34 -o json").assert_exit_code(1).parse_json();
    let result = &report["results"][1];
    assert_eq!(result["offline"]["message"].as_str().unwrap().matches("expected string").count(), 10_500);
    assert_eq!(result["faults"].as_array().unwrap().len(), 10_000);
}

#[test]
fn verbose_output_does_not_repeat_a_long_message_for_every_error() {
    let schema = json!({"type": "array", "items": {"type": "string"}});
    let directory = write_widget(schema, (0..30).map(|_| "- 1\n".to_owned()));
    let output = directory.run_command("check . --k8s 1.34 -v").assert_exit_code(1);
    assert_eq!(output.stdout.matches("failed to create typed patch object").count(), 10);
}

#[test]
fn each_of_many_crd_versions_has_its_own_schema() {
    let mut crd = build_crd("Widget", json!({}));
    let build_version = |index: usize| {
        let schema = json!({"type": "object", "properties": {"spec": {"type": "integer", "maximum": index % 20}}});
        json!({"name": format!("v{index}"), "served": true, "storage": index == 30, "schema": {"openAPIV3Schema": schema}})
    };
    crd["spec"]["versions"] = (1..40).map(build_version).collect();
    let mut documents = vec![crd];
    for index in [17, 18, 37, 38] {
        documents.push(build_resource("Widget", &format!("a{index}"), 18));
        documents.last_mut().unwrap()["apiVersion"] = format!("example.com/v{index}").into();
    }
    let directory = TestDirectory::new();
    let report =
        directory.write_manifests("a.yaml", &documents).run_command("check a.yaml --k8s 1.34 -o json").parse_json();
    let statuses: Vec<_> = report["results"].as_array().unwrap().iter().map(|result| &result["status"]).collect();
    assert_eq!(statuses, ["accepted", "rejected", "accepted", "rejected", "accepted"]);
}

#[test]
fn errors_over_the_size_limit_are_replaced_by_one_that_names_it() {
    let directory = TestDirectory::new();
    let schema = json!({"type": "array", "items": {"type": "string", "enum": ["x".repeat(1 << 19)]}});
    directory.write_manifests("a.yaml", &[build_crd("Widget", schema), build_resource("Widget", "a", vec!["a"; 100])]);
    let report = directory.run_command("check a.yaml --k8s 1.34 -o json").assert_exit_code(1).parse_json();
    let causes = report["results"][1]["offline"]["causes"].as_array().unwrap();
    let omission = causes.iter().find(|cause| cause["reason"] == "TooManyErrors").unwrap();
    assert!(omission["message"].as_str().unwrap().contains("16 MiB"));
    assert_eq!(causes.len(), 33);
}

#[test]
fn bisect_explains_each_of_many_rejections() {
    let repository = TestRepository::new();
    let resources: Vec<_> = (0..300).map(|index| build_resource("Widget", &format!("r{index}"), 6 + index)).collect();
    repository.write_manifests("resources.yaml", &resources);
    for (maximum, subject) in [(1000, "good"), (5, "culprit")] {
        repository
            .write_manifests("crd.yaml", &[build_crd("Widget", build_maximum_schema(maximum))])
            .commit_all(subject);
    }
    let report =
        repository.run_command("bisect --offline --k8s 1.30 --good good -o json .").assert_exit_code(0).parse_json();
    let failures = report["failures"].as_array().unwrap();
    assert_eq!(failures.len(), 300);
    assert!(failures.iter().all(|failure| failure["changes"][0]["diff"].as_str().unwrap().contains("+maximum: 5")));
}
