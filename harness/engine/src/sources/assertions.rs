//! Recognizes the files of chainsaw and kuttl tests that hold partial objects, which are compared and never applied.

use std::path::{Path, PathBuf};

use crdmatrix_core::Value;
use foldhash::HashMap;
use globset::{Glob, GlobSet};

use super::{Candidate, IgnoreReason, Inputs, contents};

/// The chainsaw operations whose `file` has partial objects.
const PARTIAL_OPERATIONS: [&str; 4] = ["assert", "error", "patch", "delete"];

/// Removes the discovered assertion files from `files`.
pub(super) fn remove_assertions(files: &mut Vec<Candidate>, inputs: &mut Inputs) {
    let tests = files.iter().filter(|file| file.path.file_stem().is_some_and(|stem| stem == "chainsaw-test"));
    let globs_by_directory: HashMap<PathBuf, GlobSet> =
        tests.map(|test| (test.path.with_file_name(""), read_assertion_globs(&test.path))).collect();
    let is_assertion = |path: &Path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_in_test = |directory: &Path| {
            let Some(globs) = globs_by_directory.get(directory) else { return false };
            // A step template, which is elsewhere, may name the file.
            stem.contains("assert") || path.strip_prefix(directory).is_ok_and(|suffix| globs.is_match(suffix))
        };
        is_assertion_step(&stem) || !globs_by_directory.is_empty() && path.ancestors().any(is_in_test)
    };
    for file in files.extract_if(.., |file| file.is_discovered && is_assertion(&file.path)) {
        inputs.add_ignored_path(file.name, IgnoreReason::Assertion);
    }
}

/// Returns true for `01-assert`, `01-assert-pods` and `01-errors`, the convention of both tools. `10-error-pages` is an
/// ordinary manifest.
fn is_assertion_step(file_stem: &str) -> bool {
    let Some((step, name)) = file_stem.split_once('-') else { return false };
    step.parse::<u32>().is_ok() && (matches!(name, "assert" | "error" | "errors") || name.starts_with("assert-"))
}

fn read_assertion_globs(test_path: &Path) -> GlobSet {
    let documents = contents::read_file(test_path).map(|source| crdmatrix_yaml::read(&source)).unwrap_or_default();
    let mut pending: Vec<&Value> = documents.iter().flatten().map(crdmatrix_yaml::Document::value).collect();
    let mut globs = Vec::new();
    while let Some(value) = pending.pop() {
        let names = PARTIAL_OPERATIONS.iter().filter_map(|operation| value.get(operation)?.get("file")?.as_str());
        globs.extend(names.flat_map(|name| Glob::new(name.trim_start_matches("./"))));
        pending.extend(value.items().iter().chain(value.entries().iter().map(|(_, field)| field)));
    }
    GlobSet::new(globs).unwrap_or_default()
}
