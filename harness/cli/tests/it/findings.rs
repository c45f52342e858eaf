//! Tests `--allow`, `--deny` and `explain`.

use crate::hints::format_crd_and_widget;
use crate::support::TestDirectory;

#[test]
fn finding_fails_only_when_denied_and_does_not_change_verdict() {
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", format_crd_and_widget("a: {type: object}", "{a: {b: 1}}"));
    directory
        .run_command("check a.yaml")
        .assert_exit_code(0)
        .assert_output_contains("warning[dropped-field]")
        .assert_output_contains("a.yaml:21:12");
    assert!(
        !directory.run_command("check a.yaml --allow dropped-field").assert_exit_code(0).stdout.contains("dropped")
    );
    assert_eq!(directory.run_command("check a.yaml --quiet").assert_exit_code(0).stdout.lines().count(), 1);
    directory.run_command("check a.yaml --deny all --allow dropped-field").assert_exit_code(0);
    directory
        .run_command("check a.yaml --deny all --quiet")
        .assert_exit_code(1)
        .assert_output_contains("error[dropped-field]")
        .assert_output_contains("2 accepted; 1 denied finding");
    directory
        .run_command("check a.yaml --deny droped-field")
        .assert_exit_code(2)
        .assert_output_contains("dropped-field");

    let matrix = "version: 1\nk8s: '1.34'\ndeny: [dropped-field]\nsets: [{name: s, paths: [a.yaml]}]";
    directory.write_file("m.yaml", matrix).run_command("check --matrix m.yaml").assert_exit_code(1);
    directory.run_command("check --matrix m.yaml --allow all").assert_exit_code(0);
    directory
        .write_file("m.yaml", matrix.replace("-field", ""))
        .run_command("check --matrix m.yaml")
        .assert_exit_code(2)
        .assert_output_contains("unknown finding `dropped`");
}

#[test]
fn explain_describes_findings_and_capabilities() {
    let directory = TestDirectory::new();
    directory.run_command("explain").assert_exit_code(0).assert_output_contains("unguarded-field");
    directory
        .run_command("explain nested-metadata")
        .assert_exit_code(0)
        .assert_output_contains("generateEmbeddedObjectMeta");
    directory.run_command("explain cel-sets").assert_exit_code(0).assert_output_contains("From Kubernetes 1.30");
    directory
        .run_command("explain nested-metdata")
        .assert_exit_code(2)
        .assert_output_contains("closest match: `nested-metadata`");
}
