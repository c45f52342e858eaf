//! Finds the directories of a repository that hold test data, whose manifests are often invalid on purpose.

use std::path::{Component, Path, PathBuf};

use ignore::WalkBuilder;

const TEST_DIRECTORY_NAMES: [&str; 11] = [
    "test",
    "tests",
    "testing",
    "testdata",
    "test-data",
    "testutil",
    "testutils",
    "e2e",
    "e2etest",
    "e2e-tests",
    "fixtures",
];

/// Next to one of these, `test` is an environment.
const ENVIRONMENT_NAMES: [&str; 5] = ["dev", "prod", "production", "stage", "staging"];

/// Returns the outermost test directories below `root`, sorted. The tests in a chart's `templates/` are installed.
pub fn list_test_directories(root: &Path) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(root);
    walk.filter_entry(|entry| {
        let is_nested = entry.depth() > 1 && entry.path().parent().is_some_and(is_test_directory);
        entry.file_type().is_some_and(|file_type| file_type.is_dir()) && entry.file_name() != "templates" && !is_nested
    });
    let entries = walk.sort_by_file_name(Ord::cmp).build().flatten().filter(|entry| entry.depth() > 0);
    entries.map(ignore::DirEntry::into_path).filter(|path| is_test_directory(path)).collect()
}

fn is_test_directory(path: &Path) -> bool {
    let is_environment = || ENVIRONMENT_NAMES.iter().any(|name| path.with_file_name(name).is_dir());
    TEST_DIRECTORY_NAMES.iter().any(|name| path.ends_with(name)) && !is_environment()
}

/// Returns the glob for `--exclude` that matches the relative `path`.
pub fn format_exclude_glob(path: &Path) -> String {
    let suffix: PathBuf = path.components().filter(|component| matches!(component, Component::Normal(_))).collect();
    globset::escape(&suffix.to_string_lossy())
}
