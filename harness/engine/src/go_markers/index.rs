//! Collects a project's markers, and matches them with the errors of a CRD.

use std::fs;
use std::path::{Path, PathBuf};

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_diagnostics::{ValidationError, format_described_field};
use crdmatrix_yaml::{Document, PathSegment, get_at_path};
use foldhash::HashMap;

use super::parse::{Marker, parse_markers};
use crate::Error;
use crate::files::compute_relative_path;
use crate::git::Repository;

const GENERATOR_ANNOTATION: &str = "controller-gen.kubebuilder.io/version";

/// With more equally good matches than this, none is reported.
const MAX_MATCHES: usize = 3;

/// The markers of one project, by keyword, each with the path of its file.
#[derive(Debug, Default)]
pub(crate) struct MarkerIndex(HashMap<String, Vec<(PathBuf, Marker)>>);

/// The markers of the Go modules in the work tree. Each module is read on first use.
#[derive(Debug, Default)]
pub(crate) struct WorkTreeMarkers(HashMap<PathBuf, MarkerIndex>);

/// Returns true if controller-gen generated `crd`.
pub(crate) fn is_generated(crd: &Value) -> bool {
    ObjectView(crd).metadata().get_field("annotations").get(GENERATOR_ANNOTATION).is_some()
}

/// Returns false for a file or directory `name` that holds no API types of the project.
fn may_have_types(name: &str) -> bool {
    let is_excluded = matches!(name, "vendor" | "testdata" | "node_modules") || name.ends_with("_test.go");
    !is_excluded && !name.starts_with('.') && !name.starts_with("zz_generated")
}

impl WorkTreeMarkers {
    /// Returns the markers of the nearest Go module that contains the canonical path `crd_path`.
    pub fn load_index(&mut self, crd_path: &Path) -> Option<&MarkerIndex> {
        let root = crd_path.ancestors().skip(1).find(|directory| directory.join("go.mod").is_file())?;
        let current_directory = fs::canonicalize(".").ok()?;
        Some(self.0.entry(root.to_owned()).or_insert_with(|| {
            let mut index = MarkerIndex::default();
            index.add_directory(root, &current_directory);
            index
        }))
    }
}

impl MarkerIndex {
    /// Reads the Go files of `commit`. Their paths are relative to the repository's root.
    pub fn from_commit(repository: &Repository, commit: &str) -> Result<Self, Error> {
        let is_go_source = |path: &Path| {
            path.extension() == Some("go".as_ref()) && path.iter().all(|name| may_have_types(&name.to_string_lossy()))
        };
        let mut index = Self::default();
        repository.visit_files(commit, is_go_source, |path, text| index.add_file(path, text))?;
        Ok(index)
    }

    /// Unreadable files are skipped, because a marker's location only adds to a diagnostic.
    fn add_directory(&mut self, directory: &Path, current_directory: &Path) {
        for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            match entry.file_type() {
                _ if !may_have_types(&name) => {}
                Ok(file_type) if file_type.is_dir() => self.add_directory(&path, current_directory),
                Ok(file_type) if file_type.is_file() && name.ends_with(".go") => {
                    let text = fs::read_to_string(&path).unwrap_or_default();
                    self.add_file(&compute_relative_path(current_directory, &path), &text);
                }
                _ => {}
            }
        }
    }

    fn add_file(&mut self, path: &Path, text: &str) {
        for marker in parse_markers(text) {
            self.0.entry(marker.keyword.clone()).or_default().push((path.to_owned(), marker));
        }
    }

    /// Returns the best matches for the keyword of `crd` that has `error`, each as `file:line`.
    pub fn find_locations(&self, crd: &Document, error: &ValidationError) -> Vec<String> {
        let Some(target) = Target::new(crd.value(), &crd.resolve_field_path(&error.field).0) else { return Vec::new() };
        let candidates = self.0.get(&target.keyword).into_iter().flatten();
        let mut matches: Vec<_> = candidates
            .filter_map(|(path, marker)| Some((target.rank_marker(path, marker)?, path, marker.line)))
            .collect();
        let best_rank = matches.iter().map(|(rank, ..)| *rank).max();
        matches.retain(|(rank, ..)| Some(*rank) == best_rank);
        matches.sort();
        if matches.len() > MAX_MATCHES {
            return Vec::new();
        }
        matches.iter().map(|(_, path, line)| format!("{}:{line}", path.display())).collect()
    }
}

/// The keyword of a schema whose marker is searched for.
struct Target<'a> {
    /// As in [`Marker::keyword`].
    keyword: String,
    /// The keyword's value, or the whole rule.
    value: &'a Value,
    /// The name of the nearest property, or empty at the root.
    field_name: String,
    version_name: &'a str,
}

impl<'a> Target<'a> {
    fn new(crd: &'a Value, path: &[PathSegment]) -> Option<Self> {
        let field = format_described_field(path)?;
        // The keyword is the first segment that does not lead to a subschema.
        let keyword_index = (0..path.len())
            .filter(|&index| format_described_field(&path[..index]).is_some_and(|prefix| prefix == field))
            .min()?;
        let (keyword, length) = match &path[keyword_index..] {
            [PathSegment::Key(key), PathSegment::Index(_), ..] if key == "x-kubernetes-validations" => {
                ("rule".into(), 2)
            }
            [PathSegment::Key(key), ..] => (key.to_string().to_ascii_lowercase(), 1),
            _ => return None,
        };
        Some(Self {
            keyword,
            value: get_at_path(crd, &path[..keyword_index + length])?,
            field_name: field.trim_end_matches("[*]").rsplit('.').next()?.to_owned(),
            version_name: get_at_path(crd, path.get(..3)?)?.get_str("name"),
        })
    }

    /// Returns `None` if `marker` in the file `path` cannot have generated this keyword. A higher rank is more likely.
    fn rank_marker(&self, path: &Path, marker: &Marker) -> Option<[bool; 3]> {
        let is_same_field = marker.field_name.as_ref() == Some(&self.field_name);
        let is_match = match self.value {
            rule if self.keyword == "rule" => rule.get_str("rule").trim() == marker.value.trim(),
            Value::String(text) => text.as_str() == marker.value,
            // Lists and objects have their own syntax in markers.
            Value::List(_) | Value::Map(_) => is_same_field,
            scalar => is_same_field && serde_json::from_str(&marker.value).is_ok_and(|value: Value| value == *scalar),
        };
        let is_same_version = path.iter().any(|name| name == self.version_name);
        (is_match && (is_same_field || marker.field_name.is_none()))
            .then(|| [marker.message == self.value.get_str("message"), is_same_version, is_same_field])
    }
}
