//! Resolves input paths to a deduplicated list of files.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use globset::{GlobBuilder, GlobSet};

use super::gitignore::IgnoreRules;
use super::{Candidate, IgnoreReason, InputSpec, Inputs, Origin, kustomization};

/// The globs of `--exclude`.
#[derive(Default)]
pub(super) struct Exclusions(GlobSet);

/// A directory argument that must contain a manifest.
pub(super) struct NamedDirectory {
    pub name: String,
    /// The canonical path.
    pub path: PathBuf,
    pub is_definitions_only: bool,
}

struct FileSearch<'a> {
    inputs: &'a mut Inputs,
    exclusions: &'a Exclusions,
    excluded_count: usize,
    named_directories: Vec<NamedDirectory>,
    is_definitions_only: bool,
    is_work_tree: bool,
    /// The rules of the directory argument that is being searched.
    ignore_rules: Option<IgnoreRules>,
    candidates: Vec<Candidate>,
    /// Maps a canonical path to its index in `candidates`.
    candidate_indexes: HashMap<PathBuf, usize>,
    visited_directories: HashSet<PathBuf>,
    /// Symlinks are followed last, so that a file is reported under its real name.
    pending_symlinks: VecDeque<(PathBuf, PathBuf)>,
}

pub(super) fn find_candidates(
    args: &InputSpec,
    base: &Path,
    exclusions: &Exclusions,
    inputs: &mut Inputs,
) -> (Vec<Candidate>, Vec<NamedDirectory>) {
    let (candidates, candidate_indexes, visited_directories, pending_symlinks) = Default::default();
    let mut search = FileSearch {
        inputs,
        exclusions,
        excluded_count: 0,
        named_directories: Vec::new(),
        is_definitions_only: false,
        is_work_tree: args.is_work_tree(),
        ignore_rules: None,
        candidates,
        candidate_indexes,
        visited_directories,
        pending_symlinks,
    };
    args.paths.iter().for_each(|path| search.visit_argument(path, base));
    search.is_definitions_only = true;
    args.crds.iter().for_each(|path| search.visit_argument(path, base));
    (search.candidates, search.named_directories)
}

impl Exclusions {
    pub fn new(patterns: &[String]) -> Result<Self, globset::Error> {
        let compile_glob = |pattern: &String| {
            let suffix = pattern.trim_start_matches("./").trim_matches('/');
            GlobBuilder::new(&format!("**/{suffix}")).literal_separator(true).build()
        };
        GlobSet::new(patterns.iter().map(compile_glob).collect::<Result<Vec<_>, _>>()?).map(Self)
    }

    /// Returns true if `path` or a directory above it is excluded.
    pub fn matches_ancestor(&self, path: &Path) -> bool {
        path.ancestors().any(|ancestor| self.0.is_match(ancestor))
    }
}

/// Formats `path` for reports, without a leading `./`.
pub(super) fn format_path(path: &Path) -> String {
    path.strip_prefix(".")
        .ok()
        .filter(|stripped| !stripped.as_os_str().is_empty())
        .unwrap_or(path)
        .display()
        .to_string()
}

impl FileSearch<'_> {
    fn visit_argument(&mut self, display_path: &Path, base: &Path) {
        let path = base.join(display_path);
        if display_path == Path::new("-") {
            let directory = fs::canonicalize(base.join(".")).unwrap_or_default();
            return self.add_candidate("<stdin>".into(), directory.join("-"), Origin::StandardInput, false);
        }
        if self.exclusions.0.is_match(display_path) {
            return;
        }
        // A pipe, such as from process substitution, has no canonical path but is readable.
        let canonical_path = fs::canonicalize(&path).unwrap_or(path);
        if canonical_path.is_dir() {
            let excluded_count = self.excluded_count;
            // Downloaded CRDs are often ignored by git.
            let has_rules = self.is_work_tree && !self.is_definitions_only;
            self.ignore_rules = has_rules.then(|| IgnoreRules::new(&canonical_path)).flatten();
            self.visit_directory(display_path, canonical_path.clone());
            if self.excluded_count == excluded_count {
                let (name, is_definitions_only) = (format_path(display_path), self.is_definitions_only);
                self.named_directories.push(NamedDirectory { name, path: canonical_path, is_definitions_only });
            }
            while let Some((display_path, link)) = self.pending_symlinks.pop_front() {
                self.visit_symlink(&display_path, &link);
            }
        } else if !is_recording(display_path) && !self.exclusions.matches_ancestor(display_path) {
            self.add_candidate(format_path(display_path), canonical_path, Origin::Disk, false);
        }
    }

    fn add_candidate(&mut self, name: String, path: PathBuf, origin: Origin, is_discovered: bool) {
        match self.candidate_indexes.entry(path.clone()) {
            Entry::Occupied(entry) => self.candidates[*entry.get()].is_discovered &= is_discovered,
            Entry::Vacant(entry) => {
                entry.insert(self.candidates.len());
                self.candidates.push(Candidate {
                    name,
                    path,
                    origin,
                    is_definitions_only: self.is_definitions_only,
                    is_discovered,
                });
            }
        }
    }

    fn visit_directory(&mut self, display_path: &Path, canonical_path: PathBuf) {
        if !self.visited_directories.insert(canonical_path.clone()) {
            return;
        }
        let read_entry =
            |entry: std::io::Result<fs::DirEntry>| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)));
        let mut entries: Vec<_> =
            match fs::read_dir(&canonical_path).and_then(|entries| entries.map(read_entry).collect()) {
                Ok(entries) => entries,
                Err(error) => {
                    return self.inputs.add_error(
                        &format_path(display_path),
                        None,
                        format!("cannot read the directory: {error}"),
                    );
                }
            };
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (name, file_type) in entries {
            let (display_path, canonical_path) = (display_path.join(&name), canonical_path.join(&name));
            if self.exclusions.0.is_match(&display_path) {
                self.excluded_count += 1;
                continue;
            }
            if [".git", ".hg", ".jj", ".svn"].iter().any(|vcs_directory| name == *vcs_directory) {
                continue;
            }
            if file_type.is_symlink() {
                self.pending_symlinks.push_back((display_path, canonical_path));
            } else {
                self.visit_entry(&display_path, canonical_path, file_type);
            }
        }
    }

    fn visit_entry(&mut self, display_path: &Path, canonical_path: PathBuf, file_type: fs::FileType) {
        let is_directory = file_type.is_dir();
        if !(is_directory || file_type.is_file() && may_contain_manifests(display_path)) {
            return;
        }
        match self.find_ignore_reason(display_path, &canonical_path, is_directory) {
            Some(reason) => self.inputs.add_ignored_path(format_path(display_path), reason),
            None if is_directory => self.visit_directory(display_path, canonical_path),
            None => self.add_candidate(format_path(display_path), canonical_path, Origin::Disk, true),
        }
    }

    fn find_ignore_reason(&mut self, display_path: &Path, path: &Path, is_directory: bool) -> Option<IgnoreReason> {
        let is_hidden = display_path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if is_directory && is_dependency_directory(path) {
            Some(IgnoreReason::Dependencies)
        } else if is_directory && is_hidden && !self.is_definitions_only {
            Some(IgnoreReason::Hidden)
        } else {
            self.ignore_rules.as_mut()?.is_ignored(path, is_directory).then_some(IgnoreReason::GitIgnored)
        }
    }

    fn visit_symlink(&mut self, display_path: &Path, link: &Path) {
        match fs::canonicalize(link)
            .and_then(|canonical_path| Ok((fs::metadata(&canonical_path)?.file_type(), canonical_path)))
        {
            Ok((_, canonical_path)) if link.starts_with(&canonical_path) => {
                self.inputs.add_ignored_path(format_path(display_path), IgnoreReason::SymlinkLoop)
            }
            Ok((file_type, canonical_path)) => self.visit_entry(display_path, canonical_path, file_type),
            Err(_) if may_contain_manifests(display_path) => {
                self.add_candidate(format_path(display_path), link.into(), Origin::Disk, true)
            }
            Err(error) if error.raw_os_error() == Some(rustix::io::Errno::LOOP.raw_os_error()) => {
                self.inputs.add_ignored_path(format_path(display_path), IgnoreReason::SymlinkLoop);
            }
            Err(_) => {}
        }
    }
}

fn is_recording(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".verdicts.json")
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

pub(super) fn may_contain_manifests(path: &Path) -> bool {
    // macOS stores extended attributes in `._NAME` when a file is archived or copied to another file system.
    let is_apple_double = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    let has_manifest_extension = ["yaml", "yml", "json"].iter().any(|extension| has_extension(path, extension));
    has_manifest_extension && !is_recording(path) && !is_apple_double || kustomization::is_kustomization(path)
}

/// Returns true if a directory search reads `path` or depends on its existence.
pub fn affects_file_search(path: &Path) -> bool {
    may_contain_manifests(path) || path.ends_with("modules.txt") || path.ends_with("CACHEDIR.TAG")
}

fn is_dependency_directory(directory: &Path) -> bool {
    match directory.file_name().and_then(OsStr::to_str) {
        Some("node_modules" | ".terraform" | ".venv") => true,
        Some("vendor") => directory.join("modules.txt").exists(),
        Some("target") => directory.join("CACHEDIR.TAG").exists(),
        _ => false,
    }
}
