//! Go toolchains, and the comparison of the release table with upstream's tags.

use crdmatrix_core::release::MINORS;
use serde_json::{Value, json};

use crate::live::{build_crd, build_resource};
use crate::repository::TestRepository;
use crate::support::{TestDirectory, get_repository_root};

/// Returns a directory whose `case.yaml` has a CRD with the pattern `\p{Letter}`, which requires Go 1.25.
fn create_toolchain_case() -> TestDirectory {
    let directory = TestDirectory::new();
    let case = std::fs::read(get_repository_root().join("manifests/releases/regex-unicode-aliases.yaml")).unwrap();
    directory.write_file("case.yaml", case);
    directory
}

fn get_first_verdict(report: &Value, side: &str) -> String {
    report["results"][0][side]["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn check_assumes_official_toolchain_unless_overridden() {
    let directory = create_toolchain_case();
    directory.write_file("matrix.yaml", "{version: 1, k8s: 1.34.3, go: 1.25, sets: [{name: a, paths: [case.yaml]}]}");
    for (arguments, expected) in [
        ("case.yaml --k8s 1.34.3", "rejected"),
        ("case.yaml --k8s 1.34.7", "accepted"),
        ("case.yaml --k8s 1.34.3 --go 1.25.5", "accepted"),
        ("case.yaml --k8s 1.34.3 --go 1.33=1.25.5", "rejected"),
        ("--matrix matrix.yaml", "accepted"),
        ("--matrix matrix.yaml --go 1.34=1.24", "rejected"),
    ] {
        let report = directory.run_command(&format!("check {arguments} -o json")).parse_json();
        assert_eq!(get_first_verdict(&report, "offline"), expected, "{arguments}");
    }
    directory
        .run_command("check case.yaml --k8s 1.34 --go 1.22")
        .assert_exit_code(2)
        .assert_output_contains("Go 1.22 cannot compile Kubernetes 1.34");
}

#[test]
fn run_and_record_use_reported_toolchain() {
    let directory = create_toolchain_case();
    let report = directory.run_command("run case.yaml --k8s 1.34 -o json").parse_json();
    assert_eq!(get_first_verdict(&report, "offline"), get_first_verdict(&report, "server"));
    let column = &report["versions"][0];
    assert!(column["go"].is_string(), "{column}");

    let output = directory.run_command("record case.yaml --k8s 1.34").assert_exit_code(0);
    assert!(!output.stdout.contains("differs"), "{}", output.stdout);
    let recording: Value = serde_json::from_str(&directory.read_file("case.verdicts.json")).unwrap();
    assert_eq!(recording["go"]["apply"][column["k8s"].as_str().unwrap()], column["go"]);
}

#[test]
fn reverted_behavior_applies_only_within_its_range() {
    let directory = TestDirectory::new();
    let limits = json!({"type": "object", "properties": {"size": {"type": "integer"}}});
    let build_widget = |limits| build_resource("Widget", "w", json!({"limits": limits}));
    let crd = build_crd("Widget", json!({"type": "object", "properties": {"limits": limits}}));
    directory.write_manifests("w.yaml", &[crd, build_widget(json!({"size": 1})), build_widget(json!({}))]);
    for (version, expected_exit_code) in [("1.35.8", 1), ("1.36.0", 0), ("1.36.2", 0), ("1.36.3", 1), ("1.37", 1)] {
        directory.run_command(&format!("check w.yaml --k8s {version}")).assert_exit_code(expected_exit_code);
    }
}

#[test]
fn upstream_comparison_fails_on_newer_minor_or_patch() {
    let repository = TestRepository::new();
    let run_comparison = || repository.run_command("versions --upstream .");
    repository.commit_all("initial");
    run_comparison().assert_exit_code(2).assert_output_contains("no tag of a Kubernetes release");

    let (oldest, newest) = (MINORS[0].newest, MINORS[MINORS.len() - 1].newest);
    let (next_patch, next_minor) =
        (format!("1.{}.{}", oldest.minor, oldest.patch.unwrap() + 1), format!("1.{}.0", newest.minor + 1));
    for tag in ["v1.20.99".to_owned(), format!("v{oldest}"), format!("v{newest}"), format!("v{next_minor}-rc.1")] {
        repository.commit_all(&tag);
    }
    run_comparison().assert_exit_code(0);

    for version in [next_patch, next_minor] {
        repository.commit_all(&format!("v{version}"));
        run_comparison().assert_exit_code(1).assert_output_contains(&format!("lacks Kubernetes {version}"));
    }
    repository.run_command("versions --upstream missing").assert_exit_code(2).assert_output_contains("git ls-remote");
}
