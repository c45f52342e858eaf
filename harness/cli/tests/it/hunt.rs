//! Tests `hunt` on real servers.

use std::fs;
use std::path::PathBuf;

use crdmatrix_core::Version;
use crdmatrix_engine::Exit;
use crdmatrix_engine::executor::{OfflineExecutor, PlanExecutor, VersionResults};
use crdmatrix_engine::plan::Plan;
use crdmatrix_engine::recording::Recording;
use crdmatrix_engine::sources::InputSpec;

use crate::check::create_widget_fixture;
use crate::support::TestDirectory;

/// A deliberately incorrect validator that treats every version as 1.29, which has no validation ratcheting.
struct FixedVersionExecutor;

impl PlanExecutor for FixedVersionExecutor {
    fn execute_plan(&mut self, plan: &Plan, versions: &[Version]) -> Vec<VersionResults> {
        OfflineExecutor.execute_plan(plan, &vec![Version::from_minor(29); versions.len()])
    }
}

fn list_finding_files(directory: &TestDirectory) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory.resolve_path("hunted")).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml")).collect()
}

#[test]
fn finds_shrinks_and_records_injected_bug() {
    let directory = TestDirectory::new();
    let output_directory = directory.resolve_path("hunted").display().to_string();
    let arguments = "crdmatrix hunt --k8s 1.30 --seed 1 --focus ratcheting --cases 48 --findings 1 --out";
    assert_eq!(
        crdmatrix::execute(arguments.split(' ').chain([output_directory.as_str()]), &mut FixedVersionExecutor),
        Exit::Diverged
    );
    let [case_path] = &list_finding_files(&directory)[..] else { panic!("expected exactly one finding") };
    let text = fs::read_to_string(case_path).unwrap();
    assert!(text.lines().count() < 40, "{text}");

    let inputs = InputSpec { paths: vec![case_path.clone()], ..InputSpec::default() }.load("".as_ref());
    let (objects, recording) = (inputs.files[0].to_objects(), Recording::read(case_path).unwrap());
    assert!(recording.matches_objects(&objects));
    assert_eq!(recording.replay(&objects, &mut OfflineExecutor), [""; 0]);
}

#[test]
fn all_families_run_without_divergence() {
    let directory = create_widget_fixture();
    directory
        .run_command("hunt --k8s 1.34 --seed 1 --cases 48 --strict-wording")
        .assert_exit_code(0)
        .assert_output_contains("resource: failed a CEL rule");
    directory
        .run_command("hunt widgets.yaml --k8s 1.34 --seed 1 --cases 2")
        .assert_exit_code(0)
        .assert_output_contains("No divergence. Seed 1: 2 cases");
    assert!(!directory.resolve_path("hunted").exists());
}

#[test]
fn between_compares_two_servers() {
    let directory = TestDirectory::new();
    let output = directory
        .run_command("hunt --between 1.30,1.34 --seed 1 --focus compiling --cases 4 --findings 1")
        .assert_exit_code(3);
    output
        .assert_output_contains("--- 1.30.")
        .assert_output_contains("+++ 1.34.")
        .assert_output_contains("1 difference in hunted");
    assert_eq!(list_finding_files(&directory).len(), 1);
}

#[test]
fn rejects_invalid_arguments_before_starting_server() {
    for (arguments, expected_message) in [
        ("--backend existing --context mine", "hunt does not support --backend existing"),
        ("--between 1.33", "requires two different versions"),
        ("--k8s 1.12", "outside the release table"),
        ("--focus edits", "pass a PATH that contains a CRD"),
        ("--time 5", "expected a duration such as"),
    ] {
        TestDirectory::new()
            .run_command(&format!("hunt {arguments}"))
            .assert_exit_code(2)
            .assert_output_contains(expected_message);
    }
}
