//! `check --upgrade`.

use serde_json::{Value, json};

use crate::support::TestDirectory;

/// Its API version is removed in 1.32.
fn build_flow_schema(name: &str) -> Value {
    let spec = json!({"priorityLevelConfiguration": {"name": "a"}});
    let api_version = "flowcontrol.apiserver.k8s.io/v1beta3";
    json!({"apiVersion": api_version, "kind": "FlowSchema", "metadata": {"name": name}, "spec": spec})
}

/// Its kind is deprecated in 1.33.
fn build_endpoints() -> Value {
    json!({"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": "c"}})
}

/// Every version warns about its annotation.
fn build_service() -> Value {
    let metadata = json!({"name": "d", "annotations": {"service.kubernetes.io/topology-aware-hints": "auto"}});
    json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"ports": [{"port": 80}]}})
}

#[test]
fn lists_only_what_changes_grouped_by_cause() {
    let directory = TestDirectory::new();
    directory.write_manifests(
        "a.yaml",
        &[build_flow_schema("a"), build_flow_schema("b"), build_endpoints(), build_service()],
    );
    directory.run_command("check a.yaml --k8s 1.30").assert_exit_code(0).assert_output_contains("topology-aware-hints");
    let output = directory.run_command("check a.yaml --upgrade 1.30..1.34").assert_exit_code(1);
    insta::assert_snapshot!("upgrade-table", output.stdout);
    for format in ["json", "junit", "sarif", "github", "markdown", "html"] {
        let output =
            directory.run_command(&format!("check a.yaml --upgrade 1.30..1.34 -o {format}")).assert_exit_code(1);
        assert!(output.stdout.contains("FlowSchema") && !output.stdout.contains("topology"), "{}", output.stdout);
    }
    let report = directory.run_command("check a.yaml --upgrade 1.30..1.34 -o json").parse_json();
    let change = &report["upgrade"]["changes"][0];
    assert_eq!(
        [&change["type"], &change["k8s"], &change["documents"][1]["label"]],
        ["rejection", "1.32", "FlowSchema b"]
    );
}

#[test]
fn exit_code_is_that_of_the_newer_version() {
    let directory = TestDirectory::new();
    directory.write_manifests("a.yaml", &[build_endpoints(), build_service()]);
    directory
        .run_command("check a.yaml --upgrade 1.30..1.34")
        .assert_exit_code(0)
        .assert_output_contains("1 new warning");
    directory.run_command("check a.yaml --upgrade 1.30..1.34 --deny server-warning").assert_exit_code(1);
    directory.run_command("check a.yaml --upgrade 1.33..1.34 --deny server-warning").assert_exit_code(0);
    directory
        .write_manifests("a.yaml", &[json!({"apiVersion": "example.com/v1", "kind": "A", "metadata": {"name": "a"}})])
        .run_command("check a.yaml --upgrade 1.30..1.34")
        .assert_exit_code(1)
        .assert_output_contains("0 new rejections")
        .assert_output_contains("Failing for another reason: 1 document");
}

#[test]
fn range_must_have_two_known_versions() {
    let directory = TestDirectory::new();
    directory.write_manifests("a.yaml", &[build_endpoints()]);
    for range in ["1.30", "1.30..1.30", "1.34..1.30", "..1.34", "1.30,1.34", "1.20..1.34", "1.30..1.34 --k8s 1.30"] {
        directory.run_command(&format!("check a.yaml --upgrade {range}")).assert_exit_code(2);
    }
}

#[test]
fn error_that_is_only_reworded_is_not_a_change() {
    let metadata = json!({"name": "a", "ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "b"}]});
    TestDirectory::new()
        .write_manifests("a.yaml", &[json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})])
        .run_command("check a.yaml --upgrade 1.36..1.37 --mode create")
        .assert_exit_code(1)
        .assert_output_contains("0 new rejections");
}
