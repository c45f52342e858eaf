//! Tests `-k` and `--helm` with stub scripts as the renderers.

use std::os::unix::fs::PermissionsExt;

use crate::hints::format_crd;
use crate::support::{CommandOutput, TestDirectory};

/// Runs `crdmatrix` with only a stub `program` on `PATH`, which records its arguments and then runs `script_body`.
pub fn run_with_stub(directory: &TestDirectory, program: &str, script_body: &str, arguments: &str) -> CommandOutput {
    let script_path = format!("{program}-only/{program}");
    directory.write_file(&script_path, format!("#!/bin/sh\necho \"$KUBECONFIG $*\" > called\n{script_body}\n"));
    std::fs::set_permissions(directory.resolve_path(&script_path), PermissionsExt::from_mode(0o755)).unwrap();
    CommandOutput::from_command(
        directory.build_command(arguments).env("PATH", directory.resolve_path(&format!("{program}-only"))),
    )
}

#[test]
fn validates_renderer_output() {
    let (directory, print_crd) = (TestDirectory::new(), format!("echo '{}'", format_crd("{type: string}")));
    for (program, arguments, expected_invocation) in [
        ("kustomize", "check -k base", "/dev/null build -- base\n"),
        ("kubectl", "check -k base", "/dev/null kustomize -- base\n"),
        (
            "helm",
            "check --helm chart --values v.yaml --set a=b --k8s 1.30.3",
            "/dev/null template --include-crds --kube-version=v1.30.3 --values=v.yaml --set=a=b --api-versions=",
        ),
    ] {
        run_with_stub(&directory, program, &print_crd, arguments)
            .assert_exit_code(0)
            .assert_output_contains("1 accepted");
        let invocation = directory.read_file("called");
        assert!(invocation.starts_with(expected_invocation), "{invocation}");
    }
}

#[test]
fn reports_missing_or_failing_renderer_and_validates_other_files() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd("{type: string}"));
    let output =
        run_with_stub(&directory, "helm", "echo 'no Chart.yaml' >&2; exit 1", "check a.yaml -k base --helm chart");
    output
        .assert_exit_code(2)
        .assert_output_contains("neither is on PATH")
        .assert_output_contains("helm failed: no Chart.yaml")
        .assert_output_contains("1 accepted");
}

#[test]
fn ignores_registry_progress_in_helm_output() {
    let script = format!(
        "echo 'Pulled: registry.invalid/a:1\nDigest: sha256:00\n---\n# Source: a/templates/a.yaml\n{}'",
        format_crd("{type: string}")
    );
    run_with_stub(&TestDirectory::new(), "helm", &script, "check --helm oci://registry.invalid/a --k8s 1.34")
        .assert_exit_code(0)
        .assert_output_contains("1 accepted");
}
