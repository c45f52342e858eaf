//! Turns an object of Flux or Argo CD into the deployments that it stands for.

use std::fs;
use std::path::{Path, PathBuf};

use crdmatrix_core::{Map, ObjectView, Value};

use super::checkout::{Checkout, Locality};
use super::deployment::Deployment;
use super::object_index::{Object, ObjectIndex};
use crate::sources::gitignore::IgnoreRules;
use crate::sources::render::{Overlay, RenderContext};
use crate::sources::{IgnoreReason, kustomization};

/// The kinds that deploy other manifests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DeployerKind {
    FluxKustomization,
    HelmRelease,
    Application,
    ApplicationSet,
}

/// Resolves one object.
pub(super) struct Resolver<'a> {
    pub object: &'a Object,
    pub index: &'a ObjectIndex,
    pub checkout: &'a Checkout,
    pub context: &'a RenderContext<'a>,
    /// What the object deploys or uses, and is not available.
    pub ignore_reasons: Vec<IgnoreReason>,
}

impl DeployerKind {
    pub fn of_object(object: ObjectView) -> Option<Self> {
        let kind = object.group_kind();
        match (kind.group, kind.kind) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::FluxKustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet") => Some(Self::ApplicationSet),
            _ => None,
        }
    }
}

impl Resolver<'_> {
    /// Returns the object's deployments. The error is a message about the object.
    pub fn resolve_deployments(&mut self) -> Result<Vec<Deployment>, String> {
        match DeployerKind::of_object(self.object.view()) {
            Some(DeployerKind::FluxKustomization) => self.resolve_flux_kustomization().map(Vec::from_iter),
            Some(DeployerKind::HelmRelease) => self.resolve_helm_release().map(Vec::from_iter),
            Some(DeployerKind::Application) => self.resolve_application(),
            Some(DeployerKind::ApplicationSet) | None => {
                self.ignore_reasons.push(IgnoreReason::ApplicationSet);
                Ok(Vec::new())
            }
        }
    }

    /// Returns the canonical form of `path` in a source with `locality`, or `None` if that is not the checkout.
    pub fn resolve_path(&self, path: &str, locality: Locality) -> Result<Option<PathBuf>, String> {
        self.checkout.resolve_path(path, locality, &self.object.entry_point)
    }

    /// Returns `path` unless it is an excluded directory. Records `reason` if there is no path.
    pub fn select_path(&mut self, path: Option<PathBuf>, reason: IgnoreReason) -> Option<PathBuf> {
        self.ignore_reasons.extend(path.is_none().then_some(reason));
        path.filter(|path| path.is_file() || !self.is_excluded(path))
    }

    pub fn format_path(&self, path: &Path) -> String {
        self.context.format_path_like(&self.object.source.name, path)
    }

    fn is_excluded(&self, path: &Path) -> bool {
        self.context.exclusions.matches_ancestor(Path::new(&self.format_path(path)))
    }

    /// Returns an overlay with the kustomization of `directory`, or with no fields if it has none.
    pub fn read_overlay(&self, directory: &Path) -> Result<Overlay, String> {
        let fields = match kustomization::find_file_name(directory) {
            Some(_) => kustomization::read_fields(directory).map(|(fields, _)| fields),
            None if directory.is_dir() => Ok(Value::from(Map::new())),
            None => Err("it is not a directory".to_owned()),
        };
        let fields = fields.map_err(|reason| format!("cannot build {}: {reason}", self.format_path(directory)))?;
        let fields = fields.as_map().cloned().unwrap_or_default();
        Ok(Overlay { repository_root: self.checkout.root.clone(), directory: directory.to_owned(), fields })
    }

    /// Returns the files under `directory` that git would have and the user did not exclude, in lexical order. A
    /// subdirectory for which `should_descend` returns false is itself in the result.
    pub fn list_entries(
        &self,
        directory: &Path,
        should_descend: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, String> {
        let mut ignore_rules = self.context.spec.is_work_tree().then(|| IgnoreRules::new(directory)).flatten();
        let (mut entries, mut pending) = (Vec::new(), vec![directory.to_owned()]);
        while let Some(parent) = pending.pop() {
            let to_message = |error| format!("cannot read {}: {error}", self.format_path(&parent));
            for entry in fs::read_dir(&parent).map_err(to_message)? {
                let entry = entry.map_err(to_message)?;
                let (path, is_directory) = (entry.path(), entry.file_type().map_err(to_message)?.is_dir());
                if path.ends_with(".git")
                    || self.is_excluded(&path)
                    || ignore_rules.as_mut().is_some_and(|rules| rules.is_ignored(&path, is_directory))
                {
                    continue;
                }
                if is_directory && should_descend(&path) { pending.push(path) } else { entries.push(path) }
            }
        }
        entries.sort();
        Ok(entries)
    }
}
