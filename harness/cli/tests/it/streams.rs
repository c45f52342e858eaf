//! Tests what every command writes to standard output and standard error.

use serde_json::json;

use crate::check::create_widget_fixture;
use crate::live::{build_crd, build_resource};
use crate::support::TestDirectory;

const INJECTION: &str = "a ##[error]b\n::error::c";

#[test]
fn no_command_prints_input_as_a_workflow_command() {
    let directory = TestDirectory::new();
    let property = json!({"type": "integer", "x-kubernetes-validations": [{"rule": "self < 0 || '##[x]' == ''"}]});
    let crd = build_crd("Widget", json!({"type": "object", "properties": {INJECTION: property}}));
    directory.write_manifests("in/::a##[b].yaml", &[crd, build_resource("Widget", "w", json!({INJECTION: 1}))]);
    directory.write_file(&format!("in/{INJECTION}.yaml"), "[");
    let checks = ["table", "json", "junit", "sarif", "markdown", "html"].map(|format| format!("check in -o {format}"));
    let others =
        ["cost in", "cost in -o json", "schema in --out ##[a]", "init in --out ##[b]", "explain ##[c]", "##[d]"];
    for arguments in checks.iter().map(String::as_str).chain(others).chain(["check in -o json --junit /dev/stderr"]) {
        let output = directory.run_command(arguments);
        let text = output.stdout + "\n" + &output.stderr;
        assert!(text.contains("##\\u005b") && !text.contains("##["), "{arguments}: {text}");
        assert!(text.lines().all(|line| !line.trim_start().starts_with("::")), "{arguments}: {text}");
    }
    assert_eq!(directory.run_command("check in -o json").parse_json()["results"][0]["file"], "in/::a##[b].yaml");
}

#[test]
#[cfg(target_os = "linux")]
fn unwritable_streams_do_not_cause_a_panic() {
    let directory = create_widget_fixture();
    let open_full_device = || std::fs::File::options().write(true).open("/dev/full").unwrap();
    for arguments in [
        "check widgets.yaml missing.yaml",
        "cost widgets.yaml",
        "versions",
        "--help",
        "unknown",
        "doctor --backend process",
    ] {
        let mut command = directory.build_command(arguments);
        command.env("CRDMATRIX_LOG", "debug").stdout(open_full_device()).stderr(open_full_device());
        assert_eq!(command.status().unwrap().code(), Some(2), "{arguments}");
    }
}

#[test]
fn quiet_run_prints_only_the_summary() {
    let output =
        create_widget_fixture().run_command("run widgets.yaml --skip Widget --k8s 1.34 -q").assert_exit_code(0);
    assert_eq!((output.stdout.lines().count(), output.stderr.as_str()), (1, ""), "{}", output.stdout);
}
