//! The inputs to load, and the files, documents and errors that loading produces.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crdmatrix_core::{ObjectView, Version};
use foldhash::HashMap;

use super::{IgnoreReason, IgnoredPath, UncheckedFields, contents, ignored, objects, unchecked};
use crate::config::versions::format_versions;
use crate::crd_sources::{CrdSource, SourceError, SourceStore};

/// The inputs to load. Relative paths are resolved against the `base` directory of [`InputSpec::load`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct InputSpec {
    /// YAML or JSON files, directories to search for them, or `-` for standard input.
    pub paths: Vec<PathBuf>,
    /// Directories to build with kustomize.
    pub kustomize: Vec<PathBuf>,
    /// Charts to render with Helm.
    pub helm: Vec<PathBuf>,
    /// Values files for the charts.
    pub values: Vec<PathBuf>,
    /// Values for the charts, each as `KEY=VALUE`.
    pub set: Vec<String>,
    /// The release that the charts are installed as.
    pub release: HelmRelease,
    /// Files and directories that provide CRDs and are not validated themselves.
    pub crds: Vec<PathBuf>,
    /// Downloads that provide CRDs. An invalid one becomes an input error.
    pub crd_sources: Vec<Result<CrdSource, SourceError>>,
    /// Where pinned sources and charts are found.
    pub store: SourceStore,
    /// Files and directories that provide admission configuration and are not validated themselves.
    pub policies: Vec<PathBuf>,
    /// Globs that match the ends of the paths to exclude.
    pub exclude: Vec<String>,
    /// The versions to render charts for, oldest first. Empty means every version in the release table.
    pub versions: Vec<Version>,
    /// Whether a named input may have no manifest, as it may at an old commit.
    pub is_empty_input_allowed: bool,
}

/// The options of a Helm release. `None` selects Helm's default.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct HelmRelease {
    /// `.Release.Name`.
    pub name: Option<String>,
    /// `.Release.Namespace`, which is also the namespace of the objects that name none.
    pub namespace: Option<String>,
    /// APIs that count as served in addition to the built-in kinds and the input's CRDs.
    pub api_versions: Vec<String>,
}

/// The result of loading the inputs.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// The files that contain manifests, in argument order, and sorted by name within a directory.
    pub files: Vec<File>,
    /// Read and parse errors. Other files, and other documents of the same file, are still loaded.
    pub errors: Vec<InputError>,
    /// The paths that a directory search found but did not treat as manifests.
    pub ignored_paths: Vec<IgnoredPath>,
    /// Notes on the CRDs from sources and catalogs.
    pub notes: Vec<String>,
    /// The Flux and Argo CD objects that a directory search tried to follow.
    pub deployments: Vec<DeploymentPaths>,
    /// The root kustomizations and the charts that a directory search found, and that none of `deployments` uses.
    pub renderers: Vec<Renderer>,
}

/// A discovered kustomization or chart. Paths are canonical.
#[derive(Debug, Clone)]
pub struct Renderer {
    /// [`Origin::Kustomize`] or [`Origin::Helm`].
    pub origin: Origin,
    /// Its directory.
    pub directory: PathBuf,
    /// The files and directories that it reads.
    pub inputs: Vec<PathBuf>,
    /// What it needs to be rendered, if that is not in the repository, such as "a download".
    pub missing_requirement: Option<&'static str>,
}

/// The canonical paths of a Flux Kustomization, a HelmRelease or an Argo CD Application.
#[derive(Debug, Clone)]
pub struct DeploymentPaths {
    /// The file that has the object.
    pub file: PathBuf,
    /// The files and directories of the repository that it deploys. Empty if its source is elsewhere.
    pub inputs: Vec<PathBuf>,
}

/// The manifests of one file, one kustomization, or one distinct rendering of a chart.
#[derive(Debug, Clone)]
pub struct File {
    /// The name in reports: the path as given, without the base directory.
    pub name: String,
    /// The canonical path. For rendered output, that of the kustomization file or of Chart.yaml.
    pub path: PathBuf,
    /// The source of the text.
    pub origin: Origin,
    /// True if the file came from `--policies`, or from `--crds`, in which case `documents` contains only CRDs.
    pub is_definitions_only: bool,
    /// In file order, with `List` objects flattened.
    pub documents: Vec<Document>,
    /// The versions that have this rendering, or `None` if all do.
    pub versions: Option<Vec<Version>>,
    /// Why Helm refuses to install the chart on `versions`. The only document then stands for the chart.
    pub rejection: Option<String>,
}

/// The source of a [`File`]'s text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Origin {
    Disk,
    StandardInput,
    Kustomize,
    Helm,
    CrdSource,
    /// A CRD that was converted from a JSON Schema.
    Catalog,
    /// The plain manifests of an Argo CD Application.
    ArgoCd,
}

/// One manifest.
#[derive(Debug, Clone)]
pub struct Document {
    /// Zero-based index among the file's non-empty documents, including invalid ones. Each list item counts as one.
    /// An object has the same index in all renderings of a chart.
    pub index: usize,
    /// The JSON value that both executors receive, with source positions.
    pub yaml: crdmatrix_yaml::Document,
    /// For a rendered document, the file that it was rendered from. The lines of `yaml` refer to that file.
    pub source: Option<Arc<SourceFile>>,
    /// The fields whose values cannot be known. The value of `yaml` has placeholders for them.
    pub unchecked: Option<Arc<UncheckedFields>>,
}

/// A template, or a file that kustomize reads.
#[derive(Debug, Clone)]
pub struct SourceFile {
    /// The name in reports.
    pub name: String,
    /// The canonical path.
    pub path: PathBuf,
    /// True for a file in a chart's `templates/`.
    pub is_template: bool,
}

/// One distinct rendering of a CRD.
#[derive(Debug, Clone)]
pub struct CrdVariant<'a> {
    /// The name of its source file.
    pub file_name: &'a str,
    /// The CRD.
    pub document: &'a crdmatrix_yaml::Document,
    /// The versions that have it, or `None` if all do.
    pub versions: Option<Vec<Version>>,
}

/// An error in reading or parsing an input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputError {
    /// As in [`File::name`].
    pub file: String,
    /// The position in the file, if known.
    pub position: Option<crdmatrix_yaml::Position>,
    /// The error message.
    pub message: String,
}

/// An input that has not been read or classified yet.
#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) origin: Origin,
    pub(super) is_definitions_only: bool,
    /// True if a directory search found it, in which case it need not be a manifest.
    pub(super) is_discovered: bool,
}

impl InputSpec {
    /// Returns true if no input to validate is given.
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.kustomize.is_empty() && self.helm.is_empty()
    }

    /// Returns false at an old commit. Its files are all tracked or generated on purpose, so git ignores none.
    pub(super) fn is_work_tree(&self) -> bool {
        !self.is_empty_input_allowed
    }
}

impl Candidate {
    pub(super) fn into_file(self, documents: Vec<Document>) -> File {
        let Self { name, path, origin, is_definitions_only, .. } = self;
        File { name, path, origin, is_definitions_only, documents, versions: None, rejection: None }
    }
}

impl Document {
    pub(super) fn new(index: usize, yaml: crdmatrix_yaml::Document) -> Self {
        Self { index, yaml, source: None, unchecked: None }
    }

    /// Creates a document with the changes that SOPS and Argo CD make to `yaml` before it is applied.
    pub(super) fn from_manifest(index: usize, mut yaml: crdmatrix_yaml::Document, origin: Origin) -> Self {
        objects::set_hook_name(&mut yaml, origin);
        let mut document = Self::new(index, yaml);
        document.extract_ciphertexts();
        document
    }
}

impl File {
    /// Returns true if the file is part of the input on `version`, one of [`InputSpec::versions`].
    pub fn exists_on(&self, version: Version) -> bool {
        self.versions.as_ref().is_none_or(|versions| versions.contains(&version))
    }

    /// Returns the name of the file in which `document` is written.
    pub fn get_source_name<'a>(&'a self, document: &'a Document) -> &'a str {
        document.source.as_ref().map_or(&self.name, |source| &source.name)
    }

    /// Returns the JSON value of each document.
    pub fn to_objects(&self) -> Vec<crdmatrix_core::Value> {
        self.documents.iter().map(|document| document.yaml.value().clone()).collect()
    }
}

/// Returns `file` with its contents parsed from `source`, or `None` if `source` has no manifest.
pub fn reparse_file(file: &File, source: crdmatrix_yaml::Source) -> Option<File> {
    let File { name, path, origin, is_definitions_only, .. } = file.clone();
    contents::load_candidate(
        Candidate { name, path, origin, is_definitions_only, is_discovered: false },
        Ok(source),
        None,
    )
    .files
    .pop()
}

impl Inputs {
    /// Returns the CRDs in `source`, which is not on disk, as a file that is not validated itself.
    pub(crate) fn parse_definitions(name: String, origin: Origin, source: crdmatrix_yaml::Source) -> Self {
        let path = Self::get_definitions_path(&name);
        let candidate = Candidate { name, path, origin, is_definitions_only: true, is_discovered: false };
        contents::load_candidate(candidate, Ok(source.with_max_depth()), None)
    }

    /// Returns the path of the file `name` that is not on disk. Any file near a resource is nearer.
    pub(crate) fn get_definitions_path(name: &str) -> PathBuf {
        format!("/<download>/{}", name.replace('/', "%2F")).into()
    }

    /// Returns each CustomResourceDefinition with its file.
    pub fn iter_crds(&self) -> impl Iterator<Item = (&File, &crdmatrix_yaml::Document)> {
        let documents =
            self.files.iter().flat_map(|file| file.documents.iter().map(move |document| (file, &document.yaml)));
        documents.filter(|(_, document)| ObjectView(document.value()).is_crd())
    }

    /// Returns each CRD once for each distinct way in which it is rendered.
    pub fn list_crd_variants(&self) -> Vec<CrdVariant<'_>> {
        let mut variants: Vec<CrdVariant> = Vec::new();
        let mut indices_by_document = HashMap::<_, Vec<usize>>::default();
        for file in &self.files {
            for document in file.documents.iter().filter(|document| ObjectView(document.yaml.value()).is_crd()) {
                let indices = indices_by_document.entry((&file.path, document.index)).or_default();
                match indices.iter().find(|&&index| variants[index].document.value() == document.yaml.value()) {
                    Some(&index) => {
                        if let Some(versions) = &mut variants[index].versions {
                            versions.extend(file.versions.iter().flatten());
                        }
                    }
                    None => {
                        indices.push(variants.len());
                        let (file_name, versions) = (file.get_source_name(document), file.versions.clone());
                        variants.push(CrdVariant { file_name, document: &document.yaml, versions });
                    }
                }
            }
        }
        variants
    }

    /// Replaces each [`File::rejection`] with an error, for a caller that does not report rejections.
    pub fn convert_rejections_to_errors(&mut self) {
        for file in self.files.extract_if(.., |file| file.rejection.is_some()) {
            let versions = file.versions.as_deref().map(|versions| format_versions(versions, versions));
            let suffix = versions.map(|versions| format!(", which excludes {versions}")).unwrap_or_default();
            let message = format!("{}{suffix}; change --k8s", file.rejection.as_deref().unwrap_or_default());
            self.errors.extend(file.documents.iter().map(|document| InputError {
                file: file.get_source_name(document).to_owned(),
                position: Some(document.yaml.position()),
                message: message.clone(),
            }));
        }
    }

    /// Prepends `prefix` to every file name.
    pub fn add_name_prefix(&mut self, prefix: &str) {
        for file in &mut self.files {
            file.name.insert_str(0, prefix);
            for source in file.documents.iter_mut().filter_map(|document| document.source.as_mut()) {
                Arc::make_mut(source).name.insert_str(0, prefix);
            }
        }
        self.errors.iter_mut().for_each(|error| error.file.insert_str(0, prefix));
    }

    /// Returns one note per [`IgnoreReason`], with the number of ignored paths and a hint, and the other notes.
    pub fn format_notes(&self) -> Vec<String> {
        let mut notes = ignored::format_notes(&self.ignored_paths);
        notes.extend(unchecked::format_note(&self.files));
        notes.extend_from_slice(&self.notes);
        notes
    }

    pub(super) fn list_crds(&self) -> Vec<crdmatrix_core::Value> {
        self.iter_crds().map(|(_, crd)| crd.value().clone()).collect()
    }

    /// Returns the path of each rendered document's source file.
    pub(super) fn iter_source_paths(&self) -> impl Iterator<Item = &PathBuf> {
        let documents = self.files.iter().flat_map(|file| &file.documents);
        documents.filter_map(|document| Some(&document.source.as_ref()?.path))
    }

    pub(crate) fn append(&mut self, other: Inputs) {
        self.files.extend(other.files);
        self.errors.extend(other.errors);
        self.ignored_paths.extend(other.ignored_paths);
        self.notes.extend(other.notes);
        self.deployments.extend(other.deployments);
        self.renderers.extend(other.renderers);
    }

    pub(crate) fn add_error(
        &mut self,
        file: &str,
        position: Option<crdmatrix_yaml::Position>,
        message: impl Into<String>,
    ) {
        self.errors.push(InputError { file: file.to_owned(), position, message: message.into() });
    }

    pub(super) fn add_ignored_path(&mut self, name: String, reason: IgnoreReason) {
        tracing::debug!(path = ?name, ?reason, "ignored path");
        self.ignored_paths.push(IgnoredPath { name, reason });
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.position {
            Some(crdmatrix_yaml::Position { line, column }) => {
                write!(f, "{}:{line}:{column}: {}", self.file, self.message)
            }
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}
