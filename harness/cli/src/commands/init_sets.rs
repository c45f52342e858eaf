//! Divides the manifests of a repository into the sets of a matrix file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupKind, ObjectView, Value};
use crdmatrix_engine::plan::is_same_definition;
use crdmatrix_engine::sources::{Document, File, Inputs, Origin, Renderer};

/// How a set reads its manifests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum InputKey {
    Paths,
    Kustomize,
    Helm,
}

/// One set of the matrix file. Paths are canonical.
pub(super) struct SetDraft<'a> {
    pub name: SetName<'a>,
    pub key: InputKey,
    pub paths: Vec<&'a Path>,
    /// The paths to exclude, each with what it needs if it is not test data.
    pub exclusions: Vec<(&'a Path, Option<&'static str>)>,
    /// What the set needs before it can be validated.
    pub missing_requirement: Option<&'static str>,
    files: Vec<&'a File>,
}

pub(super) enum SetName<'a> {
    Fixed(&'static str),
    Directory(&'a Path),
}

/// A loaded repository. Paths are canonical.
pub(super) struct Repository<'a> {
    inputs: &'a Inputs,
    named_paths: &'a [PathBuf],
    test_directories: &'a [PathBuf],
    /// For each kind, the copy of its CRD that other sets use.
    definitions: BTreeMap<GroupKind<'a>, Definition<'a>>,
}

#[derive(Clone, Copy)]
struct Definition<'a> {
    crd: &'a Value,
    /// The file that has the CRD, or the directory of the chart that has a template for it.
    path: &'a Path,
    is_template: bool,
}

impl<'a> SetDraft<'a> {
    fn new(name: SetName<'a>, key: InputKey, paths: Vec<&'a Path>, files: Vec<&'a File>) -> Self {
        Self { name, key, paths, exclusions: Vec::new(), missing_requirement: None, files }
    }

    /// Returns the kinds of the set's documents that it has no CRD for.
    pub fn list_undefined_kinds(&self) -> BTreeSet<GroupKind<'a>> {
        let objects =
            || self.files.iter().flat_map(|file| &file.documents).map(|document| ObjectView(document.yaml.value()));
        let mut kinds: BTreeSet<_> = objects().map(ObjectView::group_kind).collect();
        for crd in objects().filter(|object| object.is_crd()) {
            kinds.remove(&CrdView(crd.0).defined_kind());
        }
        kinds
    }
}

impl<'a> Repository<'a> {
    pub fn new(inputs: &'a Inputs, named_paths: &'a [PathBuf], test_directories: &'a [PathBuf]) -> Self {
        let mut candidates: Vec<_> = iter_definitions(inputs).collect();
        // A generator writes one file for each CRD, usually under bases/. The other copies are made from those.
        candidates.sort_by_cached_key(|definition| {
            let size = definition.path.metadata().map_or(u64::MAX, |metadata| metadata.len());
            let is_base = definition.path.parent().is_some_and(|directory| directory.ends_with("bases"));
            let version_count = CrdView(definition.crd).versions().count();
            (definition.is_template, !is_base, std::cmp::Reverse(version_count), size, definition.path)
        });
        let definitions =
            candidates.into_iter().rev().map(|definition| (CrdView(definition.crd).defined_kind(), definition));
        Self { inputs, named_paths, test_directories, definitions: definitions.collect() }
    }

    pub fn count_crds(&self) -> usize {
        self.definitions.len()
    }

    /// Returns the sets: what Flux and Argo CD deploy, the plain manifests, and each kustomization and chart.
    pub fn list_sets(&self) -> Vec<SetDraft<'a>> {
        let mut files: Vec<_> = self.inputs.files.iter().filter(|file| !file.is_definitions_only).collect();
        let mut renderers: Vec<_> = self.inputs.renderers.iter().collect();
        let gitops_set = self.take_gitops_set(&mut files, &mut renderers);
        let renderer_sets: Vec<_> =
            renderers.iter().filter_map(|renderer| self.take_renderer_set(renderer, &mut files)).collect();
        let gitops_paths = gitops_set.iter().flat_map(|set| set.paths.iter().copied());
        let renderer_paths = renderers.iter().flat_map(|renderer| &renderer.inputs);
        let other_paths =
            renderer_paths.chain(self.test_directories).map(PathBuf::as_path).chain(gitops_paths).collect();
        let plain_sets = self.create_plain_sets(files, &other_paths);
        gitops_set.into_iter().chain(plain_sets).chain(renderer_sets).collect()
    }

    /// Returns the paths under `crds` and the charts under `paths` that provide the CRDs which `set` lacks.
    pub fn list_crd_paths(&self, set: &SetDraft<'a>) -> [Vec<&'a Path>; 2] {
        let needed = set.list_undefined_kinds().into_iter().filter_map(|kind| self.definitions.get(&kind));
        let (charts, files): (Vec<&Definition>, Vec<_>) = needed.partition(|definition| definition.is_template);
        let selected: BTreeSet<_> = self.definitions.values().map(|definition| definition.path).collect();
        let other_copies =
            iter_definitions(self.inputs).map(|definition| definition.path).filter(|path| !selected.contains(path));
        let renderer_paths = self.inputs.renderers.iter().flat_map(|renderer| &renderer.inputs).map(PathBuf::as_path);
        let other_paths = other_copies.chain(renderer_paths.filter(|path| !selected.contains(path)));
        let other_paths = other_paths.chain(self.test_directories.iter().map(PathBuf::as_path)).collect();
        let chart_paths: BTreeSet<_> = charts.iter().map(|definition| definition.path).collect();
        [
            self.merge_paths(files.iter().map(|definition| definition.path), &other_paths),
            chart_paths.into_iter().collect(),
        ]
    }

    /// Returns a set for the directory that has every followed Flux and Argo CD object and all that they deploy.
    fn take_gitops_set(&self, files: &mut Vec<&'a File>, renderers: &mut Vec<&'a Renderer>) -> Option<SetDraft<'a>> {
        let followed = self.inputs.deployments.iter().filter(|deployment| !deployment.inputs.is_empty());
        let used_paths: Vec<_> =
            followed.flat_map(|deployment| deployment.inputs.iter().chain([&deployment.file])).collect();
        let find_common_directory = |named_path: &'a PathBuf| {
            let inside: Vec<_> = used_paths.iter().filter(|path| path.starts_with(named_path)).collect();
            inside
                .first()?
                .ancestors()
                .find(|ancestor| ancestor.is_dir() && inside.iter().all(|path| path.starts_with(ancestor)))
        };
        let paths: Vec<_> = self.named_paths.iter().filter_map(find_common_directory).collect();
        if paths.is_empty() {
            return None;
        }
        let is_inside = |path: &Path| paths.iter().any(|directory| path.starts_with(directory));
        let own_files = files.extract_if(.., |file| is_inside(&file.path)).collect();
        let own_renderers = renderers.extract_if(.., |renderer| is_inside(&renderer.directory));
        let blocked = own_renderers.filter(|renderer| renderer.missing_requirement.is_some());
        let mut exclusions: Vec<_> =
            blocked.map(|renderer| (renderer.directory.as_path(), renderer.missing_requirement)).collect();
        exclusions
            .extend(self.test_directories.iter().filter(|path| is_inside(path)).map(|path| (path.as_path(), None)));
        Some(SetDraft { exclusions, ..SetDraft::new(SetName::Fixed("gitops"), InputKey::Paths, paths, own_files) })
    }

    fn take_renderer_set(&self, renderer: &'a Renderer, files: &mut Vec<&'a File>) -> Option<SetDraft<'a>> {
        let directory = renderer.directory.as_path();
        let is_output = |file: &File| match renderer.origin {
            Origin::Helm => {
                file.path.starts_with(directory.join("crds"))
                    || file.origin == Origin::Helm && file.path.starts_with(directory)
            }
            _ => file.origin == Origin::Kustomize && file.path.parent() == Some(directory),
        };
        let own_files: Vec<_> = files.extract_if(.., |file| is_output(file)).collect();
        let has_error = self.iter_error_paths().any(|path| path.starts_with(directory));
        let key = match renderer.origin {
            // A directory search also renders the values in ci/.
            Origin::Helm if directory.join("ci").is_dir() => InputKey::Paths,
            Origin::Helm => InputKey::Helm,
            _ => InputKey::Kustomize,
        };
        (has_error || own_files.iter().any(|file| !file.documents.is_empty())).then(|| SetDraft {
            missing_requirement: renderer.missing_requirement,
            ..SetDraft::new(SetName::Directory(directory), key, vec![directory], own_files)
        })
    }

    /// Returns one set for `files`, and one for each directory that defines a kind differently, such as an old release.
    fn create_plain_sets(&self, mut files: Vec<&'a File>, other_paths: &BTreeSet<&'a Path>) -> Vec<SetDraft<'a>> {
        let is_different = |document: &Document| {
            let crd = document.yaml.value();
            let definition = self.definitions.get(&CrdView(crd).defined_kind()).filter(|_| ObjectView(crd).is_crd());
            definition.is_some_and(|definition| !is_same_definition(definition.crd, crd))
        };
        let different_files = files.iter().filter(|file| file.documents.iter().any(is_different));
        let directories: BTreeSet<_> = different_files.filter_map(|file| file.path.parent()).collect();
        let mut groups: Vec<(_, Vec<_>)> = Vec::new();
        for directory in directories {
            let own_files = files.extract_if(.., |file| file.path.parent() == Some(directory));
            groups.push((SetName::Directory(directory), own_files.collect()));
        }
        groups.insert(0, (SetName::Fixed("manifests"), files));
        let all_paths: Vec<_> = groups.iter().flat_map(|(_, files)| files).map(|file| file.path.as_path()).collect();
        let mut sets = Vec::new();
        for (name, files) in groups {
            let mut own_paths: BTreeSet<_> = files.iter().map(|file| file.path.as_path()).collect();
            let mut other_paths = other_paths.clone();
            if matches!(name, SetName::Fixed(_)) {
                let is_plain =
                    |path: &&Path| path.is_file() && !path.ancestors().any(|ancestor| other_paths.contains(ancestor));
                own_paths.extend(self.iter_error_paths().filter(is_plain));
            }
            other_paths.extend(all_paths.iter().filter(|path| !own_paths.contains(*path)));
            let paths = self.merge_paths(own_paths.into_iter(), &other_paths);
            sets.extend((!paths.is_empty()).then(|| SetDraft::new(name, InputKey::Paths, paths, files)));
        }
        sets
    }

    /// Returns the files that have errors. They are canonical, because `named_paths` are.
    fn iter_error_paths(&self) -> impl Iterator<Item = &'a Path> {
        self.inputs.errors.iter().map(|error| Path::new(&error.file))
    }

    /// Replaces several of `files` with the directory that has them, so that files added later are included. No
    /// directory of the result contains one of `other_paths`, or is above the named paths.
    fn merge_paths(&self, files: impl Iterator<Item = &'a Path>, other_paths: &BTreeSet<&Path>) -> Vec<&'a Path> {
        let mixed_directories: BTreeSet<_> = other_paths.iter().flat_map(|path| path.ancestors()).collect();
        let is_allowed = |path: &&Path| {
            !mixed_directories.contains(path) && self.named_paths.iter().any(|named_path| path.starts_with(named_path))
        };
        let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
        for file in files {
            groups
                .entry(file.ancestors().skip(1).take_while(is_allowed).last().unwrap_or(file))
                .or_default()
                .insert(file);
        }
        let find_common_ancestor = |group: &BTreeSet<&'a Path>| {
            group.first()?.ancestors().find(|ancestor| group.iter().all(|path| path.starts_with(ancestor)))
        };
        groups.values().filter_map(find_common_ancestor).collect()
    }
}

/// Returns each CRD that is in the repository, with the path from which a set can read it.
fn iter_definitions(inputs: &Inputs) -> impl Iterator<Item = Definition<'_>> {
    inputs.files.iter().filter(|file| !file.is_definitions_only).flat_map(|file| {
        let crds = file.documents.iter().filter(|document| ObjectView(document.yaml.value()).is_crd());
        crds.filter_map(|document| {
            let (crd, source) = (document.yaml.value(), document.source.as_deref());
            let path = source.map_or(file.path.as_path(), |source| &source.path);
            if source.is_some_and(|source| source.is_template) || path.ends_with("Chart.yaml") {
                let chart = path.ancestors().find(|directory| directory.join("Chart.yaml").is_file())?;
                return Some(Definition { crd, path: chart, is_template: true });
            }
            Some(Definition { crd, path, is_template: false })
        })
    })
}
