//! Files in `format1/` were written by, or for, the release that defined format 1. Never regenerate them.

use std::fs;

use crdmatrix_engine::executor::OfflineExecutor;
use crdmatrix_engine::recording::Recording;
use crdmatrix_engine::sources::InputSpec;
use serde_json::Value;

use crate::support::{TestDirectory, get_repository_root};

/// Returns a temporary copy of `format1/`.
pub fn copy_format1_files() -> TestDirectory {
    let directory = TestDirectory::new();
    for entry in fs::read_dir(get_repository_root().join("harness/cli/tests/it/format1")).unwrap().map(Result::unwrap) {
        directory.write_file(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    directory
}

#[test]
fn opens_format_1_matrix_files() {
    let directory = copy_format1_files();
    directory
        .run_command("check --matrix all-keys.yaml --only widgets")
        .assert_exit_code(0)
        .assert_output_contains("known");
    directory
        .run_command("check --matrix crdmatrix.yaml")
        .assert_exit_code(1)
        .assert_output_contains("less than or equal to 5");
}

#[test]
fn opens_format_1_recordings() {
    let directory = copy_format1_files();
    let inputs =
        InputSpec { paths: vec!["widgets.yaml".into()], ..InputSpec::default() }.load(&directory.resolve_path(""));
    let (objects, recording) = (inputs.files[0].to_objects(), Recording::read(&inputs.files[0].path).unwrap());
    assert!(recording.matches_objects(&objects));
    assert_eq!(recording.list_modes().len(), 2);
    assert_eq!(recording.replay(&objects, &mut OfflineExecutor), Vec::<String>::new());
}

#[test]
fn opens_format_1_reports_without_losing_a_field() {
    let directory = copy_format1_files();
    let stored: Value = serde_json::from_str(&directory.read_file("report.json")).unwrap();
    let rewritten = directory.run_command("report report.json -o json").assert_exit_code(1).parse_json();
    for key in ["versions", "errors", "notes", "results"] {
        assert_eq!(rewritten[key], stored[key], "{key}");
    }
}
