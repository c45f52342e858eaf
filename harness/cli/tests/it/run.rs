//! Tests `run` and `record` on real servers.

use crdmatrix_core::Version;
use crdmatrix_engine::Exit;
use crdmatrix_engine::executor::{OfflineExecutor, PlanExecutor, VersionResults};
use crdmatrix_engine::plan::Plan;
use serde_json::{Value, json};

use crate::check::create_widget_fixture;
use crate::matrix::write_matrix;
use crate::reports::get_element_texts;
use crate::support::{CommandOutput, TestDirectory, get_repository_root};

/// A deliberately incorrect validator that returns the first document's verdict for every document.
struct FirstVerdictExecutor;

impl PlanExecutor for FirstVerdictExecutor {
    fn execute_plan(&mut self, plan: &Plan, versions: &[Version]) -> Vec<VersionResults> {
        let mut results = OfflineExecutor.execute_plan(plan, versions);
        for VersionResults { verdicts, .. } in &mut results {
            let first_verdict = verdicts[0].clone();
            verdicts.fill(first_verdict);
        }
        results
    }
}

fn run_with_incorrect_validator(directory: &TestDirectory) -> Exit {
    let [matrix_path, junit_path] = ["m.yaml", "r.xml"].map(|name| directory.resolve_path(name).display().to_string());
    crdmatrix::execute(
        ["crdmatrix", "run", "--quiet", "--matrix", &matrix_path, "--junit", &junit_path],
        &mut FirstVerdictExecutor,
    )
}

#[test]
fn incorrect_validator_causes_divergence_exit_code() {
    let directory = create_widget_fixture();
    write_matrix(&directory, "1.30", "widgets.yaml", "expect: [{name: big, verdict: rejected}]");
    assert_eq!(run_with_incorrect_validator(&directory), Exit::Diverged);
    let failures = get_element_texts(&directory.read_file("r.xml"), "failure");
    let expected_diff =
        "--- validator\n+++ server\n@@ -1 +1,2 @@\n-accepted\n+rejected (422)\n+spec (FieldValueInvalid): ";
    assert!(failures.len() == 1 && failures[0].contains(expected_diff), "{failures:?}");
}

#[test]
fn known_divergence_passes_until_it_stops_reproducing() {
    let directory = create_widget_fixture();
    let extra_keys =
        "expect: [{name: big, verdict: rejected}]\n  knownDivergences: [{name: big, reason: maximum is ignored}]";
    write_matrix(&directory, "1.30", "widgets.yaml", extra_keys);
    assert_eq!(run_with_incorrect_validator(&directory), Exit::Success);
    directory
        .run_command("run --matrix m.yaml")
        .assert_exit_code(1)
        .assert_output_contains("this known divergence no longer occurs: maximum is ignored");
}

#[test]
fn default_matrix_passes_with_strict_wording() {
    let directory = TestDirectory::new();
    let mut command = directory.build_command("run --strict-wording --output json --matrix");
    let report = CommandOutput::from_command(command.arg(get_repository_root().join("matrices/default.yaml")))
        .assert_exit_code(0)
        .parse_json();
    for result in report["results"].as_array().unwrap() {
        assert!(result["k8s"].as_str().unwrap().parse::<Version>().unwrap().patch.is_some(), "{result}");
        assert_eq!([&result["server"]["verdict"], &result["diverged"]], [&result["offline"]["verdict"], &json!(false)]);
    }
}

#[test]
fn feature_gates_disable_comparison_and_reports_redact_secrets() {
    let directory = create_widget_fixture();
    let build_secret = |name: &str, field: &str, value: Value| json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, field: {"password": value}});
    let secrets = [
        build_secret("a", "stringData", json!(73517351)),
        build_secret("b", "data", json!("not*base64*73517351")),
        build_secret("c", "stringData", json!({"73517351": ["two\nlines 73517351"]})),
    ];
    directory.write_manifests("secrets.yaml", &secrets);
    let formats = ["junit", "json", "sarif", "markdown", "html"];
    let options = formats.map(|format| format!("--{format} out/{format}")).join(" ");
    let output =
        directory.run_command(&format!("run . --k8s 1.30 --feature-gates CRDValidationRatcheting=false -v {options}"));
    let output =
        output.assert_exit_code(1).assert_output_contains("nothing was compared").assert_output_contains("4 rejected");
    for text in formats
        .map(|format| directory.read_file(&format!("out/{format}")))
        .iter()
        .chain([&output.stdout, &output.stderr])
    {
        assert!(!text.contains("73517351") && !text.contains("Bearer") && !text.contains("PRIVATE KEY"), "{text}");
    }
}

#[test]
fn version_outside_release_table_reports_only_server_verdict() {
    let output = create_widget_fixture()
        .run_command("run widgets.yaml --k8s 1.25.3 --output json")
        .assert_exit_code(1)
        .assert_output_contains("nothing was compared");
    let report = output.parse_json();
    let collect_verdicts = |side: &str| {
        report["results"].as_array().unwrap().iter().map(|result| result[side]["verdict"].clone()).collect::<Value>()
    };
    assert_eq!(collect_verdicts("server"), json!(["accepted", "accepted", "rejected"]));
    assert_eq!(collect_verdicts("offline"), json!(["skipped", "skipped", "skipped"]));
}

#[test]
fn unavailable_server_is_junit_error() {
    let directory = create_widget_fixture();
    CommandOutput::from_command(
        directory.build_command("run widgets.yaml --k8s 1.30.999 --junit r.xml").env("CRDMATRIX_SOURCES", "none"),
    )
    .assert_exit_code(4);
    let xml = directory.read_file("r.xml");
    assert!(
        get_element_texts(&xml, "error")[0].contains("1.30.999") && get_element_texts(&xml, "failure").is_empty(),
        "{xml}"
    );
}

#[test]
fn recording_is_deterministic_and_retains_other_versions() {
    let directory = create_widget_fixture();
    directory.run_command("record widgets.yaml --k8s 1.30,1.34").assert_exit_code(0);
    let initial_recording = directory.read_file("widgets.verdicts.json");
    directory.run_command("record . --k8s 1.34").assert_exit_code(0);
    assert_eq!(directory.read_file("widgets.verdicts.json"), initial_recording);
    let recording: Value = serde_json::from_str(&initial_recording).unwrap();
    let entries = recording["verdicts"].as_array().unwrap().iter();
    let verdicts: Vec<_> =
        entries.map(|entry| json!([entry["verdict"], entry["k8s"].as_array().unwrap().len()])).collect();
    assert_eq!(json!(verdicts), json!([["accepted", 2], ["accepted", 2], ["rejected", 2]]));
}
