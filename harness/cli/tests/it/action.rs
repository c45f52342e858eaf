//! Tests the GitHub action's script with the environment that a runner provides.

use std::path::Path;
use std::process::Command;

use crate::check::create_widget_fixture;
use crate::support::{CommandOutput, TestDirectory, get_repository_root};

fn run_action_script(directory: &TestDirectory, inputs: &[(&str, &str)]) -> CommandOutput {
    let binary_directory = Path::new(env!("CARGO_BIN_EXE_crdmatrix")).parent().unwrap();
    let mut command = Command::new(get_repository_root().join(".github/actions/crdmatrix/run-command"));
    command
        .current_dir(directory.resolve_path(""))
        .env("PATH", format!("{}:{}", binary_directory.display(), env!("PATH")));
    command.envs([("GITHUB_OUTPUT", "output"), ("GITHUB_STEP_SUMMARY", "summary"), ("INPUT_REPORTS", "the reports")]);
    CommandOutput::from_command(command.envs(inputs.iter().map(|(name, value)| (format!("INPUT_{name}"), value))))
}

#[test]
fn action_writes_annotations_and_summary_and_propagates_exit_code() {
    let directory = create_widget_fixture();
    directory.write_file("a b/$(touch pwned).yaml", directory.read_file("widgets.yaml"));
    let inputs = [("COMMAND", "check"), ("PATHS", "a b/*.yaml\n"), ("K8S", "1.30, 1.34"), ("ARGS", "--skip *\n-q")];
    run_action_script(&directory, &inputs)
        .assert_exit_code(1)
        .assert_output_contains("::error file=a b/$(touch pwned).yaml,line=5");
    assert_eq!(directory.read_file("output"), "exit-code=1\n");
    assert!(directory.read_file("summary").contains("3 documents on 1.30, 1.34"));
    assert!(directory.resolve_path("the reports/results.sarif").exists() && !directory.resolve_path("pwned").exists());

    run_action_script(&directory, &[("COMMAND", "report"), ("PATHS", "the reports/*.json")])
        .assert_exit_code(1)
        .assert_output_contains("3 documents");
}

#[test]
fn init_writes_workflow_at_repository_root_and_never_overwrites_it() {
    let directory = create_widget_fixture();
    directory.write_file(".git/HEAD", "");
    let arguments = "init widgets.yaml --out ci/${{x}}.yaml --github --action-repository example/tool";
    directory.run_command(arguments).assert_exit_code(0).assert_output_contains("workflows/crdmatrix.yml");
    let workflow_file = ".github/workflows/crdmatrix.yml";
    let workflow = directory.read_file(workflow_file);
    let action = format!("uses: example/tool/.github/actions/crdmatrix@v{}\n", env!("CARGO_PKG_VERSION"));
    for expected in [&action, r#"MATRIX: "ci/${{ '${{' }}x}}.yaml""#, "fetch-depth: 0"] {
        assert!(workflow.contains(expected), "{expected} is not in {workflow}");
    }
    directory.run_command("plan --matrix ci/${{x}}.yaml").assert_exit_code(0);
    directory.run_command(arguments).assert_exit_code(2).assert_output_contains("already exists");

    std::fs::remove_file(directory.resolve_path(workflow_file)).unwrap();
    directory.write_file("crdmatrix.yaml", "edited");
    directory.run_command("init --github").assert_exit_code(0).assert_output_contains("Replace OWNER/crdmatrix");
    assert_eq!(directory.read_file("crdmatrix.yaml"), "edited");
}
