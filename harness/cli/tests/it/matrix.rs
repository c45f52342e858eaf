//! Tests matrix files: expectations, configuration errors and `init`.

use crate::check::{create_reserved_word_fixture, create_widget_fixture};
use crate::live::{build_crd, build_maximum_schema, build_resource};
use crate::support::{CommandOutput, TestDirectory, get_repository_root};

/// Writes `m.yaml` with one set that contains `file` and the YAML in `extra_keys`.
pub fn write_matrix(directory: &TestDirectory, k8s: &str, file: &str, extra_keys: &str) {
    directory.write_file(
        "m.yaml",
        format!("version: 1\nk8s: {k8s}\nsets:\n- name: main\n  paths: [{file}]\n  {extra_keys}\n"),
    );
}

#[test]
fn expectation_must_match_exactly() {
    let directory = create_widget_fixture();
    for (expectation, exit_code, expected_message) in [
        ("{name: big, verdict: rejected}", 0, "1 rejected as expected"),
        ("{document: 2, verdict: rejected, field: spec, message: less than}", 0, "1 rejected as expected"),
        ("{verdict: any}", 0, "1 rejected as expected"),
        ("{name: big, verdict: rejected, field: status}", 1, "no cause matches"),
        ("{name: big, verdict: rejected, message: more than}", 1, "no cause matches"),
        ("{name: big, k8s: 1.31.., verdict: rejected}", 1, "1 rejected,"),
        ("{kind: Widget, verdict: rejected}", 1, "but it was accepted"),
        ("{kind: Widget, verdict: rejected}, {name: sm*, verdict: accepted}", 0, "2 accepted"),
        ("{name: bgi, verdict: rejected}", 2, "expect[0] of the set main matches no document"),
    ] {
        write_matrix(&directory, "1.30..1.31", "widgets.yaml", &format!("expect: [{expectation}]"));
        directory
            .run_command("check --matrix m.yaml")
            .assert_exit_code(exit_code)
            .assert_output_contains(expected_message);
    }
}

#[test]
fn expected_crd_rejection_covers_its_resources() {
    let directory = create_reserved_word_fixture();
    let expected_rejections =
        "{name: workloads.*, k8s: ..1.31, verdict: rejected}, {name: foreign-claim, verdict: rejected}";
    write_matrix(&directory, "1.31..1.32", "case.yaml", &format!("expect: [{expected_rejections}]"));
    directory.run_command("check --matrix m.yaml").assert_exit_code(0);
    write_matrix(
        &directory,
        "1.31..1.32",
        "case.yaml",
        &format!("expect: [{expected_rejections}, {{name: own-claim, verdict: accepted}}]"),
    );
    directory
        .run_command("check --matrix m.yaml")
        .assert_exit_code(1)
        .assert_output_contains("expected it to be accepted, but its CRD");
}

#[test]
fn missing_crd_does_not_satisfy_expected_rejection() {
    let directory = TestDirectory::new();
    directory.write_manifests("invalid.yaml", &[build_resource("Widget", "big", 9)]);
    write_matrix(&directory, "1.30", "invalid.yaml", "expect: [{verdict: rejected}]");
    directory.run_command("check --matrix m.yaml").assert_exit_code(1).assert_output_contains("no schema validated it");
    write_matrix(&directory, "1.30", "invalid.yaml", "expect: [{verdict: rejected, message: no such kind}]");
    directory.run_command("check --matrix m.yaml").assert_exit_code(0);
}

#[test]
fn sets_are_isolated_and_paths_are_relative_to_matrix_file() {
    let directory = TestDirectory::new();
    directory
        .write_manifests("crd.yaml", &[build_crd("Widget", build_maximum_schema(5))])
        .write_manifests("w.yaml", &[build_resource("Widget", "w", 1)]);
    let sets = "[{name: a, paths: [../crd.yaml, ../w.yaml]}, {name: b, paths: [../w.yaml]}]";
    directory.write_file("ci/m.yaml", format!("\u{feff}version: 1\r\nk8s: 1.30\r\nsets: {sets}\r\n"));
    directory.run_command("check --matrix ci/m.yaml").assert_exit_code(1).assert_output_contains("[b] w.yaml");
    directory.run_command("check --matrix ci/m.yaml --only a").assert_exit_code(0);
}

#[test]
fn reports_unknown_key_with_line_number() {
    let directory = create_widget_fixture();
    write_matrix(&directory, "1.30", "widgets.yaml", "expcet: []");
    directory
        .run_command("check --matrix m.yaml")
        .assert_exit_code(2)
        .assert_output_contains("m.yaml:6")
        .assert_output_contains("did you mean `expect`");
}

#[test]
fn check_rejects_non_default_feature_gates() {
    let directory = create_widget_fixture();
    write_matrix(&directory, "1.30\nfeatureGates: {CRDValidationRatcheting: false}", "widgets.yaml", "");
    directory
        .run_command("check --matrix m.yaml")
        .assert_exit_code(2)
        .assert_output_contains("does not model the feature gate CRDValidationRatcheting");
}

#[test]
fn init_writes_runnable_matrix_and_never_overwrites() {
    let directory = TestDirectory::new();
    directory.run_command("init").assert_exit_code(2).assert_output_contains("no manifest was found");
    directory.write_manifests("config/crd.yaml", &[build_crd("Widget", build_maximum_schema(5))]);
    directory
        .write_manifests("my: samples/w.yaml", &[build_resource("Widget", "w", 1)])
        .write_file("other.yaml", "a: b\n");
    directory.run_command("init").assert_exit_code(0).assert_output_contains("1 CRD");
    directory.run_command("check").assert_exit_code(0).assert_output_contains("2 accepted");
    directory.run_command("check crdmatrix.yaml").assert_exit_code(2).assert_output_contains("pass it with --matrix");
    directory.run_command("init").assert_exit_code(2).assert_output_contains("the file exists");
}

#[test]
fn bundled_matrices_pass_on_every_version() {
    for matrix in ["default.yaml", "nightly.yaml"] {
        let directory = TestDirectory::new();
        CommandOutput::from_command(
            directory
                .build_command("check --k8s all --matrix")
                .arg(get_repository_root().join("matrices").join(matrix)),
        )
        .assert_exit_code(0);
    }
}

#[test]
fn committed_json_schema_is_current() {
    let generated = TestDirectory::new().run_command("init --json-schema").assert_exit_code(0).stdout;
    assert!(
        generated == include_str!("../../matrix.schema.json"),
        "run `crdmatrix init --json-schema > harness/cli/matrix.schema.json`"
    );
}
