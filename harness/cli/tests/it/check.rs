//! Tests the JSON output, table output and exit codes of `check`.

use serde_json::json;

use crate::live::{build_crd, build_maximum_schema, build_resource};
use crate::support::{TestDirectory, get_repository_root};

/// Creates `widgets.yaml` with a CRD, a valid resource on line 3 and an invalid resource on line 5.
pub fn create_widget_fixture() -> TestDirectory {
    let directory = TestDirectory::new();
    let documents = [
        build_crd("Widget", build_maximum_schema(5)),
        build_resource("Widget", "small", 1),
        build_resource("Widget", "big", 9),
    ];
    directory.write_manifests("widgets.yaml", &documents);
    directory
}

/// Creates `case.yaml` with a CRD whose rule compiles on 1.32 and later, and custom resources of that CRD.
pub fn create_reserved_word_fixture() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file(
        "case.yaml",
        std::fs::read(get_repository_root().join("manifests/reports/reserved-word.yaml")).unwrap(),
    );
    directory
}

#[test]
fn json_has_one_result_for_each_document_and_version() {
    let report = create_widget_fixture()
        .run_command("check widgets.yaml --k8s 1.34,1.30.3 --output json")
        .assert_exit_code(1)
        .parse_json();
    let results = report["results"].as_array().unwrap();
    let keys: Vec<_> =
        results.iter().map(|result| json!([result["document"], result["k8s"], result["offline"]["verdict"]])).collect();
    let expected = json!([
        [0, "1.30.3", "accepted"],
        [0, "1.34", "accepted"],
        [1, "1.30.3", "accepted"],
        [1, "1.34", "accepted"],
        [2, "1.30.3", "rejected"],
        [2, "1.34", "rejected"],
    ]);
    assert_eq!(json!(keys), expected);
    let (last_result, verdict) = (&results[5], &results[5]["offline"]);
    let identity = json!([last_result["file"], last_result["apiVersion"], last_result["kind"], last_result["name"]]);
    assert_eq!(identity, json!(["widgets.yaml", "example.com/v1", "Widget", "big"]));
    assert_eq!(json!([verdict["code"], verdict["warnings"], verdict["dropped"]]), json!([422, [], []]));
    let cause = &verdict["causes"][0];
    assert_eq!(json!([cause["field"], cause["reason"], cause["line"]]), json!(["spec", "FieldValueInvalid", 5]));
    assert!(last_result.get("server").is_none() && last_result.get("diverged").is_none());
}

#[test]
fn table_collapses_resources_under_rejected_crd() {
    let output = create_reserved_word_fixture().run_command("check case.yaml --k8s 1.31,1.32").assert_exit_code(1);
    let line = output.stdout.lines().rfind(|line| line.contains("CRD workloads.")).unwrap();
    assert_eq!(line.split_whitespace().skip(2).collect::<Vec<_>>(), ["REJECTED", "ok"]);
    assert!(!output.stdout.contains(" Workload own-claim"), "{}", output.stdout);
    output.assert_output_contains("undefined field 'namespace'").assert_output_contains("2 resources not served");
}

#[test]
fn wide_table_merges_equal_versions_and_summarizes_skipped_documents() {
    let output = create_reserved_word_fixture()
        .run_command("check case.yaml --k8s 1.29..1.36 --skip PortableWorkload")
        .assert_exit_code(1);
    assert!(!output.stdout.contains("PortableWorkload own-claim"), "{}", output.stdout);
    output
        .assert_output_contains("  1.29–1.31  1.32–1.36\n")
        .assert_output_contains("\n2 skipped: PortableWorkload is excluded\n");
}

#[test]
fn quiet_success_prints_only_the_summary() {
    let output = create_widget_fixture().run_command("check widgets.yaml --skip Widget --quiet").assert_exit_code(0);
    assert_eq!((output.stdout.lines().count(), output.stderr.as_str()), (1, ""));
    output.assert_output_contains("; 1 validated, 2 excluded");
}

#[test]
fn unreadable_file_determines_exit_code_and_other_files_are_validated() {
    let directory = create_widget_fixture();
    directory.write_file("broken.yaml", "kind: [\n");
    directory
        .run_command("check broken.yaml absent.yaml widgets.yaml")
        .assert_exit_code(2)
        .assert_output_contains("broken.yaml:")
        .assert_output_contains("absent.yaml")
        .assert_output_contains("big");
}

#[test]
fn fails_when_no_document_is_validated() {
    let directory = create_widget_fixture();
    directory.write_file("empty/notes.txt", "");
    directory
        .write_manifests("map.yaml", &[json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}})]);
    for arguments in ["check", "check empty", "check map.yaml --skip ConfigMap"] {
        directory.run_command(arguments).assert_exit_code(2).assert_output_contains("nothing to validate");
    }
}

#[test]
fn rejects_version_outside_release_table() {
    create_widget_fixture()
        .run_command("check widgets.yaml --k8s 1.20")
        .assert_exit_code(2)
        .assert_output_contains("1.20 is outside the release table");
}

#[test]
fn versions_lists_server_verification_status() {
    TestDirectory::new()
        .run_command("versions")
        .assert_exit_code(0)
        .assert_output_contains("conda-forge's build of 1.30.3")
        .assert_output_contains("an unofficial build of release candidate v1.37.0-rc.1");
}

#[test]
fn completions_include_options() {
    for shell in ["bash", "zsh", "fish"] {
        TestDirectory::new()
            .run_command(&format!("completions {shell}"))
            .assert_exit_code(0)
            .assert_output_contains("ignore-missing-crds");
    }
}
