//! Tests `CRDMATRIX_LOG`.

use serde_json::json;

use crate::live::{build_crd, build_resource};
use crate::support::{CommandOutput, TestDirectory};

fn run_with_log_level(level: &str, arguments: &str) -> CommandOutput {
    let directory = TestDirectory::new();
    let crd = build_crd("Widget", json!({"type": "string"}));
    directory.write_manifests("case.yaml", &[crd, build_resource("Widget", "a", "confidential")]);
    CommandOutput::from_command(directory.build_command(arguments).env("CRDMATRIX_LOG", level))
}

#[test]
fn logs_inputs_servers_and_requests_without_values_or_credentials() {
    let output = run_with_log_level("trace", "run case.yaml --k8s 1.34").assert_exit_code(0);
    for event in ["read input", "built plan", "starting subprocess", "started server", "received response"] {
        assert!(output.stderr.contains(event) && !output.stdout.contains(event), "{event}: {output:?}");
    }
    for text in ["confidential", "bearer", "authorization", "token"] {
        assert!(!output.stderr.to_lowercase().contains(text), "{text}: {}", output.stderr);
    }
}

#[test]
fn empty_level_logs_nothing_and_invalid_level_is_an_error() {
    assert_eq!(run_with_log_level("", "check case.yaml").assert_exit_code(0).stderr, "");
    run_with_log_level("loud", "check case.yaml").assert_exit_code(2).assert_output_contains("invalid CRDMATRIX_LOG");
}
