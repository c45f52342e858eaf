//! Reads what a kustomization references.

use std::path::{Path, PathBuf};

use crdmatrix_core::Value;
use crdmatrix_yaml::Source;

use super::{IgnoreReason, contents};

const RESOURCE_FIELDS: &[&str] = &["resources", "bases", "components"];
const PATCH_FIELDS: &[&str] = &["patches", "patchesStrategicMerge", "patchesJson6902"];
const PLUGIN_FIELDS: &[&str] = &["transformers", "generators", "validators"];
const CONFIG_FIELDS: &[&str] = &["configurations", "replacements"];

/// The fields that do not change a resource.
const PLAIN_FIELDS: &[&str] = &["apiVersion", "kind", "metadata", "resources", "bases", "configurations"];

/// The file names that kustomize looks for in a directory.
pub const KUSTOMIZATION_FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The references of one kustomization. All paths are canonical.
#[derive(Debug, Default)]
pub(super) struct Kustomization {
    pub is_component: bool,
    /// Whether its output is exactly its resources, all of which exist.
    pub is_plain: bool,
    pub has_remote_resource: bool,
    pub has_helm_charts: bool,
    pub resource_files: Vec<PathBuf>,
    /// The kustomizations that it includes.
    pub directories: Vec<PathBuf>,
    /// Patches, plugin configurations and the data of generators, which may parse as incomplete manifests.
    pub auxiliary_files: Vec<(PathBuf, IgnoreReason)>,
}

pub(super) fn is_kustomization(path: &Path) -> bool {
    path.file_name().is_some_and(|name| KUSTOMIZATION_FILE_NAMES.iter().any(|expected| name == *expected))
}

/// Returns the name of the kustomization file in `directory`.
pub(super) fn find_file_name(directory: &Path) -> Option<&'static str> {
    KUSTOMIZATION_FILE_NAMES.into_iter().find(|name| directory.join(name).is_file())
}

/// Returns the fields and the text of the kustomization in `directory`.
pub(super) fn read_fields(directory: &Path) -> Result<(Value, Source), String> {
    let name = find_file_name(directory).ok_or("the directory has no kustomization")?;
    let source = contents::read_file(&directory.join(name))?;
    match &crdmatrix_yaml::read(&source)[..] {
        [] => Ok((Value::Null, source)),
        [Ok(document)] => Ok((document.value().clone(), source)),
        [Err(error), ..] => Err(format!("{name}:{}:{}: {}", error.line, error.column, error.cause)),
        _ => Err(format!("{name} has several documents")),
    }
}

impl Kustomization {
    /// Reads the kustomization in `directory`. One that is unreadable is not plain, so kustomize reports the error.
    pub fn read(directory: &Path) -> Self {
        let Ok((fields, source)) = read_fields(directory) else { return Self::default() };
        Self::new(directory, &fields, find_disabled_patches(&source))
    }

    /// Reads the references of `fields`, a kustomization for `directory`.
    pub fn new<'a>(directory: &Path, fields: &'a Value, disabled_patches: impl Iterator<Item = &'a str>) -> Self {
        let is_plain_field =
            |(name, value): &(crdmatrix_core::Str, Value)| PLAIN_FIELDS.contains(&name.as_str()) || value.is_null();
        let mut kustomization = Self {
            is_component: fields.get_str("kind") == "Component",
            is_plain: fields.entries().iter().all(is_plain_field),
            has_remote_resource: has_remote_file(fields),
            has_helm_charts: !fields.get_field("helmCharts").items().is_empty(),
            ..Self::default()
        };
        for name in list_paths(fields, RESOURCE_FIELDS) {
            kustomization.add_resource(directory, name, None);
        }
        for name in list_paths(fields, PLUGIN_FIELDS).filter(|name| !name.contains('\n')) {
            kustomization.add_resource(directory, name, Some(IgnoreReason::NotManifest));
        }
        let patches = list_paths(fields, PATCH_FIELDS).chain(disabled_patches);
        let patches = patches.map(|name| (name, IgnoreReason::Patch));
        let configurations = list_paths(fields, CONFIG_FIELDS).chain(list_generator_files(fields));
        let configurations = configurations.map(|name| (name, IgnoreReason::NotManifest));
        for (name, reason) in patches.chain(configurations) {
            kustomization.auxiliary_files.extend(directory.join(name).canonicalize().map(|path| (path, reason)));
        }
        kustomization
    }

    /// Adds an entry that may be a file, a directory or a URL. A file is auxiliary if there is an `ignore_reason`.
    fn add_resource(&mut self, directory: &Path, name: &str, ignore_reason: Option<IgnoreReason>) {
        match (directory.join(name).canonicalize(), ignore_reason) {
            (Ok(path), _) if path.is_dir() => self.directories.push(path),
            (Ok(path), Some(reason)) => self.auxiliary_files.push((path, reason)),
            (Ok(path), None) => self.resource_files.push(path),
            (Err(_), _) => {
                self.is_plain = false;
                self.has_remote_resource |= name.contains([':', '@']) || name.to_lowercase().starts_with("github.com/");
            }
        }
    }
}

fn list_paths<'a>(kustomization: &'a Value, fields: &'static [&str]) -> impl Iterator<Item = &'a str> {
    let entries = fields.iter().flat_map(|field| kustomization.get_field(field).items());
    entries.map(|entry| entry.as_str().unwrap_or_else(|| entry.get_str("path"))).filter(|path| !path.is_empty())
}

/// Returns the files that ConfigMaps and Secrets are generated from. An entry is `PATH` or `KEY=PATH`.
fn list_generator_files(kustomization: &Value) -> impl Iterator<Item = &str> {
    let generators = ["configMapGenerator", "secretGenerator"].into_iter();
    let generators = generators.flat_map(|field| kustomization.get_field(field).items());
    let entries = generators.flat_map(|generator| list_paths(generator, &["files", "envs"]));
    entries.map(|entry| entry.split_once('=').filter(|(key, _)| !key.contains('/')).map_or(entry, |(_, path)| path))
}

/// Returns true if a field that names files, other than a resource list, has a URL. kustomize would download it.
fn has_remote_file(kustomization: &Value) -> bool {
    let generator_files = list_generator_files(kustomization);
    let file_fields = [PATCH_FIELDS, CONFIG_FIELDS, &["crds"]].into_iter();
    let files = file_fields.flat_map(|fields| list_paths(kustomization, fields));
    let mut paths = files.chain(generator_files).chain([kustomization.get_field("openapi").get_str("path")]);
    paths.any(|path| path.contains("://") && !path.contains('\n'))
}

/// Returns the patch entries that are commented out. kubebuilder scaffolds its optional patches as
/// `#- path: patches/webhook_in_things.yaml`, or `#- manager_webhook_patch.yaml` in older releases.
fn find_disabled_patches(source: &Source) -> impl Iterator<Item = &str> {
    source.text().lines().filter_map(|line| {
        let entry = line.trim_start().strip_prefix('#')?.trim().strip_prefix("- ")?;
        let path = entry.strip_prefix("path: ").unwrap_or(entry);
        (path.starts_with("patches/") || path.ends_with("_patch.yaml")).then_some(path)
    })
}
