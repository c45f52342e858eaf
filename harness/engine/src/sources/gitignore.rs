//! Matches paths against the `.gitignore` files of their directories.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use ignore::gitignore::Gitignore;

use crate::git::Repository;

/// Returns the nearest ancestor of `path`, or `path` itself, that is the root of a git work tree.
pub(super) fn find_work_tree(path: &Path) -> Option<&Path> {
    path.ancestors().find(|directory| directory.join(".git").exists())
}

/// The files of one name, in the syntax of `.gitignore`, in the directories under a root.
pub(super) struct PatternFiles {
    root: PathBuf,
    file_name: &'static str,
    patterns_by_directory: HashMap<PathBuf, Gitignore>,
}

/// The ignore rules for the search of one named directory.
pub(super) struct IgnoreRules {
    patterns: PatternFiles,
    /// The committed files that match a pattern, and their ancestors. Listed when the first path matches.
    tracked_paths: Option<HashSet<PathBuf>>,
}

impl IgnoreRules {
    /// Returns `None` if the rules ignore `directory` or every YAML file in it: the user named generated output.
    pub fn new(directory: &Path) -> Option<Self> {
        let root = find_work_tree(directory).unwrap_or(directory);
        let mut patterns = PatternFiles::new(root, ".gitignore");
        let is_generated = directory != root && patterns.matches_path(&directory.join("crdmatrix-probe.yaml"), false);
        (!is_generated).then_some(Self { patterns, tracked_paths: None })
    }

    /// Returns true if git ignores `path`. It never ignores a file that was added with `--force`, which is deployed.
    pub fn is_ignored(&mut self, path: &Path, is_directory: bool) -> bool {
        if !self.patterns.matches_path(path, is_directory) {
            return false;
        }
        let tracked_paths = self.tracked_paths.get_or_insert_with(|| {
            let repository = find_work_tree(&self.patterns.root).and_then(|root| Repository::open(root).ok());
            let files = repository.and_then(|repository| repository.list_tracked_ignored_files().ok());
            files.iter().flatten().flat_map(|file| file.ancestors()).map(Path::to_owned).collect()
        });
        !tracked_paths.contains(path)
    }
}

impl PatternFiles {
    pub fn new(root: &Path, file_name: &'static str) -> Self {
        Self { root: root.to_owned(), file_name, patterns_by_directory: HashMap::default() }
    }

    /// Returns true if the nearest pattern that matches `path`, or a directory above it, excludes it.
    pub fn matches_path(&mut self, path: &Path, is_directory: bool) -> bool {
        for directory in path.ancestors().skip(1).take_while(|directory| directory.starts_with(&self.root)) {
            // git also skips a line that it cannot parse.
            let read_patterns = || Gitignore::new(directory.join(self.file_name)).0;
            let patterns = self.patterns_by_directory.entry(directory.to_owned()).or_insert_with(read_patterns);
            let result = patterns.matched_path_or_any_parents(path, is_directory);
            if !result.is_none() {
                return result.is_ignore();
            }
        }
        false
    }
}
