//! Loads the same inputs at different commits.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::export::CommitExport;
use super::repository::{EntryKind, Repository, TreeEntry};
use super::{CreateTemporaryDirectory, GitError, renames};
use crate::Error;
use crate::plan::normalize_path;
use crate::sources::{InputError, InputSpec, Inputs, affects_file_search, is_renderer_file};

/// Loads inputs at a given commit. Commits with identical input files share one cached result.
pub struct HistoryReader<'a> {
    repository: &'a Repository,
    /// Paths are relative to the repository root. A path outside the repository is absolute and is read from disk.
    args: InputSpec,
    /// The shell command that generates the inputs, and its working directory.
    generator: Option<(String, PathBuf)>,
    /// The two commits that bound the search for renames.
    endpoints: [String; 2],
    renamed_paths: HashMap<PathBuf, Vec<PathBuf>>,
    /// Loaded inputs, keyed by the hash of the exported entries.
    cache: HashMap<u64, Rc<Inputs>>,
    /// Whether the inputs have a Flux or Argo CD object, which may deploy any path of the repository.
    has_deployments: bool,
    pub(crate) create_directory: CreateTemporaryDirectory,
}

impl<'a> HistoryReader<'a> {
    /// The paths in `args` are relative to the directory `base`, which is also the working directory of `generator`.
    pub fn new(
        repository: &'a Repository,
        base: &Path,
        args: &InputSpec,
        generator: Option<&str>,
        endpoints: [String; 2],
        create_directory: CreateTemporaryDirectory,
    ) -> Result<Self, Error> {
        if args.paths.iter().any(|path| path == Path::new("-")) {
            return Err(GitError::StandardInput.into());
        }
        let base = base.canonicalize().map_err(|error| Error::from_file_operation("open", base, error))?;
        let to_repository_path = |path: &Path| {
            let path = normalize_path(&base.join(path));
            let strip_root = |path: &Path| path.strip_prefix(&repository.root).ok().map(Path::to_owned);
            strip_root(&path).or_else(|| strip_root(&path.canonicalize().ok()?)).unwrap_or(path)
        };
        let mut args = InputSpec { is_empty_input_allowed: true, ..args.clone() };
        get_path_lists(&mut args).into_iter().flatten().for_each(|path| *path = to_repository_path(path));
        let generator = generator.map(|command| (command.to_owned(), to_repository_path(Path::new(""))));
        Ok(Self {
            repository,
            args,
            generator,
            endpoints,
            renamed_paths: HashMap::default(),
            cache: HashMap::default(),
            has_deployments: false,
            create_directory,
        })
    }

    /// Returns an input path that exists in neither endpoint commit, or `None` if a generator could create it.
    pub fn find_unknown_path(&mut self) -> Result<Option<PathBuf>, Error> {
        if self.generator.is_some() {
            return Ok(None);
        }
        let entries =
            [self.repository.list_entries(&self.endpoints[0])?, self.repository.list_entries(&self.endpoints[1])?]
                .concat();
        Ok(get_path_lists(&mut self.args).into_iter().flatten().find(|path| !path_exists(path, &entries)).cloned())
    }

    /// Returns the inputs at `commit`. Skips a path that does not exist there, even under another name. Rendering
    /// failures are reported in `Inputs::errors`.
    pub fn load_inputs(&mut self, commit: &str) -> Result<Rc<Inputs>, Error> {
        let mut entries = self.repository.list_entries(commit)?;
        let mut args = self.args.clone();
        for paths in get_path_lists(&mut args) {
            let resolved = paths.iter().map(|path| self.resolve_path(path, &entries));
            *paths = resolved.collect::<Result<Vec<_>, _>>()?.concat();
        }
        if !self.has_deployments {
            self.retain_required_entries(&mut args, &mut entries);
        }
        let key = std::hash::BuildHasher::hash_one(self.cache.hasher(), &entries);
        if let Some(cached) = self.cache.get(&key) {
            return Ok(cached.clone());
        }
        // An empty path would be treated as a missing argument, so replace it with `.`.
        get_path_lists(&mut args)
            .into_iter()
            .flatten()
            .filter(|path| path.as_os_str().is_empty())
            .for_each(|path| path.push("."));
        let inputs = Rc::new(self.export_and_load(commit, &args, &entries)?);
        if !self.has_deployments && !inputs.deployments.is_empty() {
            self.has_deployments = true;
            return self.load_inputs(commit);
        }
        self.cache.insert(key, inputs.clone());
        Ok(inputs)
    }

    fn resolve_path(&mut self, path: &Path, entries: &[TreeEntry]) -> Result<Vec<PathBuf>, Error> {
        if path_exists(path, entries) {
            return Ok(vec![path.to_owned()]);
        }
        if !self.renamed_paths.contains_key(path) {
            self.renamed_paths
                .insert(path.to_owned(), renames::find_renamed_paths(self.repository, &self.endpoints, path)?);
        }
        let mut candidates: Vec<_> =
            self.renamed_paths[path].iter().filter(|candidate| path_exists(candidate, entries)).cloned().collect();
        if self.args.kustomize.iter().chain(&self.args.helm).any(|rendered_path| rendered_path == path) {
            candidates.retain(|candidate| !entries.iter().any(|entry| entry.path == *candidate));
            candidates.truncate(1);
        }
        Ok(if candidates.is_empty() && self.generator.is_some() { vec![path.to_owned()] } else { candidates })
    }

    /// Retains only the entries that loading `args` reads, if that set can be determined.
    fn retain_required_entries(&self, args: &mut InputSpec, entries: &mut Vec<TreeEntry>) {
        let input_paths = || args.paths.iter().chain(&args.crds).chain(&args.policies);
        let is_input = |entry: &TreeEntry| input_paths().any(|path| overlaps_path(entry, path));
        let is_indirect_input = |entry: &TreeEntry| {
            let is_link = matches!(entry.kind, EntryKind::Symlink | EntryKind::Submodule);
            (is_link || is_renderer_file(&entry.path)) && is_input(entry)
        };
        let is_rendered = self.generator.is_some() || !args.kustomize.is_empty() || !args.helm.is_empty();
        if !is_rendered && !entries.iter().any(is_indirect_input) {
            entries.retain(|entry| {
                is_input(entry) && (affects_file_search(&entry.path) || input_paths().any(|path| *path == entry.path))
            });
            // A directory without manifests is not exported.
            args.paths.retain(|path| path_exists(path, entries));
            args.crds.retain(|path| path_exists(path, entries));
            args.policies.retain(|path| path_exists(path, entries));
        }
    }

    fn export_and_load(&self, commit: &str, args: &InputSpec, entries: &[TreeEntry]) -> Result<Inputs, Error> {
        let export = CommitExport::new(self.repository, entries, self.create_directory)?;
        let generator_result = self
            .generator
            .as_ref()
            .map(|(command, directory)| export.run_generator(self.repository, commit, directory, command));
        let mut inputs = match generator_result {
            Some(Err(message)) => {
                let message = crate::redaction::redact_renderer_error(&message, args, &export.root);
                let error = InputError { file: "--generate".to_owned(), position: None, message };
                Inputs { errors: vec![error], ..Inputs::default() }
            }
            _ => args.load(&export.root),
        };
        let root = format!("{}/", export.root.display());
        inputs.errors.iter_mut().for_each(|error| error.message = error.message.replace(&root, ""));
        Ok(inputs)
    }
}

fn get_path_lists(args: &mut InputSpec) -> [&mut Vec<PathBuf>; 6] {
    [&mut args.paths, &mut args.kustomize, &mut args.helm, &mut args.values, &mut args.crds, &mut args.policies]
}

/// Returns true if `entry` is at or under `path`, or is a symlink or submodule that is an ancestor of `path`.
fn overlaps_path(entry: &TreeEntry, path: &Path) -> bool {
    entry.path.starts_with(path) || path.starts_with(&entry.path)
}

fn path_exists(path: &Path, entries: &[TreeEntry]) -> bool {
    path.is_absolute() || entries.iter().any(|entry| overlaps_path(entry, path))
}
