//! The steps of loading: find the files, discover what renders them, then build, read and render.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::find::{self, Exclusions, NamedDirectory};
use super::render::RenderContext;
use super::selection::{self, LoadedFile, Renderers};
use super::{Candidate, InputSpec, Inputs, Origin, contents, discovery};

impl InputSpec {
    /// Reads all inputs in parallel. An empty `base` means the current directory.
    pub fn load(&self, base: &Path) -> Inputs {
        let mut inputs = Inputs::default();
        let exclusions = Exclusions::new(&self.exclude).unwrap_or_else(|error| {
            inputs.add_error("--exclude", None, error.to_string());
            Exclusions::default()
        });
        let (candidates, named_directories) = find::find_candidates(self, base, &exclusions, &mut inputs);
        let sources = discovery::discover_sources(self, base, candidates, &mut inputs);

        let read = |candidate: Candidate| LoadedFile {
            path: candidate.path.clone(),
            is_replaceable: candidate.is_discovered && !candidate.is_definitions_only,
            inputs: self.read_candidate(candidate),
        };
        let mut files: Vec<_> = sources.files.into_par_iter().with_max_len(1).map(read).collect();
        let mut source_crds = Inputs::default();
        self.add_source_crds(&mut source_crds);
        files.push(LoadedFile { path: PathBuf::new(), is_replaceable: false, inputs: source_crds });
        let renderers =
            Renderers { named_kustomizations: sources.kustomizations, roots: sources.roots, charts: sources.charts };
        let context = RenderContext { spec: self, base, exclusions: &exclusions, plain_files: HashSet::default() };
        let directories: Vec<_> =
            self.paths.iter().flat_map(|path| base.join(path).canonicalize()).filter(|path| path.is_dir()).collect();
        let directories = directories.iter().map(PathBuf::as_path).collect();
        inputs.append(selection::render_and_select(files, &renderers, directories, &context));
        if !self.is_empty_input_allowed {
            report_empty_directories(&named_directories, &mut inputs);
        }
        if !self.policies.is_empty() {
            self.add_policy_files(base, &mut inputs);
        }
        inputs
    }

    fn add_policy_files(&self, base: &Path, inputs: &mut Inputs) {
        let (paths, exclude, versions) = (self.policies.clone(), self.exclude.clone(), self.versions.clone());
        let mut loaded =
            Self { paths, exclude, versions, is_empty_input_allowed: self.is_empty_input_allowed, ..Self::default() }
                .load(base);
        let checked_paths: HashSet<_> =
            inputs.files.iter().filter(|file| !file.is_definitions_only).map(|file| &file.path).collect();
        loaded.files.retain(|file| !checked_paths.contains(&file.path));
        loaded.files.iter_mut().for_each(|file| file.is_definitions_only = true);
        inputs.append(loaded);
    }

    fn read_candidate(&self, candidate: Candidate) -> Inputs {
        let (source, empty_message) = match candidate.origin {
            Origin::StandardInput => (
                contents::read_stream(std::io::stdin().lock(), 0),
                "standard input has no manifest; check that the command that writes it succeeded",
            ),
            _ => (contents::read_file(&candidate.path), "the file has no manifest; remove it, or pass --exclude"),
        };
        let is_required = !candidate.is_discovered && !self.is_empty_input_allowed;
        contents::load_candidate(candidate, source, is_required.then_some(empty_message))
    }
}

/// Adds an error for each of `directories` that contributed neither a document nor another error.
fn report_empty_directories(directories: &[NamedDirectory], inputs: &mut Inputs) {
    if directories.is_empty() {
        return;
    }
    // A file that a symlink leads to is under the directory only by name, and one that is reached twice only by path.
    let paths = inputs.files.iter().flat_map(|file| {
        let sources = file.documents.iter().filter_map(|document| Some(document.source.as_ref()?.path.as_path()));
        [file.path.as_path(), Path::new(&file.name)].into_iter().chain(sources)
    });
    let mut non_empty: HashSet<PathBuf> = HashSet::default();
    for path in paths.chain(inputs.errors.iter().map(|error| Path::new(&error.file))) {
        for ancestor in path.ancestors() {
            if !non_empty.insert(ancestor.to_owned()) {
                break;
            }
        }
    }
    for NamedDirectory { name, path, is_definitions_only } in directories {
        let relative_path = Path::new(if name == "." { "" } else { name });
        if !non_empty.contains(path) && !non_empty.contains(relative_path) {
            let noun = if *is_definitions_only { "CRD" } else { "manifest" };
            inputs.add_error(name, None, format!("nothing to validate: the directory has no {noun}"));
        }
    }
}
