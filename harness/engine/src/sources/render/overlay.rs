//! Builds a directory with a changed kustomization, as Flux and Argo CD do, but without writing to the directory.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io, iter};

use crdmatrix_core::go::json;
use crdmatrix_core::{Map, Value};
use crdmatrix_yaml::Source;

use super::kustomize::run_kustomize;
use super::process::{RenderError, create_scratch_directory};
use crate::sources::KUSTOMIZATION_FILE_NAMES;
use crate::sources::kustomization::Kustomization;
use crate::sources::kustomization_tree::KustomizationTree;

/// A kustomization that replaces that of a directory.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::sources) struct Overlay {
    /// Canonical, and an ancestor of `directory`. Relative paths may lead anywhere under it.
    pub repository_root: PathBuf,
    pub directory: PathBuf,
    pub fields: Map,
}

impl Overlay {
    /// Sets the field `name`, unless `value` is null or an empty string.
    pub fn set_field(&mut self, name: &str, value: &Value) {
        if !value.is_null() && value.as_str() != Some("") {
            self.fields.insert(name, value.clone());
        }
    }

    /// Appends `items` to the list field `name`.
    pub fn append_items(&mut self, name: &str, items: &[Value]) {
        if !items.is_empty() {
            let existing = self.fields.get(name).map_or(&[][..], Value::items);
            self.fields.insert(name, [existing, items].concat());
        }
    }

    pub fn read_tree(&self) -> KustomizationTree {
        let fields = Value::Map(self.fields.clone());
        KustomizationTree::read(&self.directory, Kustomization::new(&self.directory, &fields, iter::empty()))
    }

    /// Returns kustomize's output, with origin annotations that are relative to `directory`.
    pub(super) fn build(&self) -> Result<Source, RenderError> {
        let to_error = |error: io::Error| RenderError::Io(format!("cannot create a temporary kustomization: {error}"));
        let scratch = create_scratch_directory().map_err(to_error)?;
        let mirror_root = scratch.path().canonicalize().map_err(to_error)?;
        let mirror = self.create_mirror(&mirror_root).map_err(to_error)?;
        match run_kustomize(&mirror, &["--load-restrictor=LoadRestrictionsNone"]) {
            Err(RenderError::Failed { program, stderr }) => {
                let stderr = stderr.replace(&*mirror_root.to_string_lossy(), &self.repository_root.to_string_lossy());
                Err(RenderError::Failed { program, stderr })
            }
            result => result,
        }
    }

    /// Recreates the path from the repository root to the directory under `mirror_root`, with a symlink for every other
    /// entry along it. Returns the copy of the directory.
    fn create_mirror(&self, mirror_root: &Path) -> io::Result<PathBuf> {
        let (mut original, mut mirror) = (self.repository_root.clone(), mirror_root.to_owned());
        for name in self.directory.strip_prefix(&self.repository_root).map_err(io::Error::other)? {
            link_entries(&original, &mirror, &[name])?;
            original.push(name);
            mirror.push(name);
        }
        link_entries(&original, &mirror, &KUSTOMIZATION_FILE_NAMES.map(OsStr::new))?;
        write_kustomization(&mirror, self.fields.clone())?;
        Ok(mirror)
    }
}

/// Writes `fields` as the kustomization of `directory`, with origin annotations enabled.
pub(super) fn write_kustomization(directory: &Path, mut fields: Map) -> io::Result<()> {
    fields.insert("buildMetadata", vec![Value::from("originAnnotations")]);
    fs::write(directory.join(KUSTOMIZATION_FILE_NAMES[0]), json::marshal(&Value::Map(fields)))
}

/// Creates `destination` with a symlink to each entry of `directory` that is not in `omitted_names`.
pub(super) fn link_entries(directory: &Path, destination: &Path, omitted_names: &[&OsStr]) -> io::Result<()> {
    fs::create_dir_all(destination)?;
    for entry in fs::read_dir(directory)? {
        let name = entry?.file_name();
        if !omitted_names.contains(&name.as_os_str()) {
            symlink(directory.join(&name), destination.join(&name))?;
        }
    }
    Ok(())
}
