//! Resolves a Flux Kustomization to the kustomization that kustomize-controller generates for it.

use std::collections::BTreeMap;
use std::path::Path;

use crdmatrix_core::Value;
use crdmatrix_core::go::json;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::checkout::is_unresolved;
use super::deployment::Deployment;
use super::post_build::{PostBuild, Variable, mark_expressions};
use super::resolver::Resolver;
use crate::sources::gitignore::PatternFiles;
use crate::sources::render::Overlay;
use crate::sources::unchecked::format_marker;
use crate::sources::{IgnoreReason, kustomization};

/// The YAML files that source-controller leaves out of an artifact, unless the source has `spec.ignore`.
const DEFAULT_IGNORE_PATTERNS: &str = ".github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\nappveyor.yml\n.drone.yml\n\
                                       cloudbuild.yaml\ncodeship-*.yml\n.goreleaser.yml\n.sops.yaml\n.flux.yaml";

impl Resolver<'_> {
    pub(super) fn resolve_flux_kustomization(&mut self) -> Result<Option<Deployment>, String> {
        let spec = self.object.spec();
        let path = self.resolve_source_path(spec.get_field("sourceRef"), spec.get_str("path"))?;
        let Some(directory) = self.select_path(path, IgnoreReason::RemoteSource) else { return Ok(None) };
        let mut overlay = self.read_overlay(&directory)?;
        if kustomization::find_file_name(&directory).is_none() {
            overlay.append_items("resources", &self.list_resources(&directory)?);
        }
        overlay.set_field("namespace", spec.get_field("targetNamespace"));
        for field in ["namePrefix", "nameSuffix"] {
            overlay.set_field(field, spec.get_field(field));
        }
        for field in ["patches", "images"] {
            overlay.append_items(field, spec.get_field(field).items());
        }
        self.add_components(&mut overlay)?;
        let common_metadata = spec.get_field("commonMetadata").clone();
        let post_build = PostBuild { variables: self.collect_variables()?, common_metadata };
        Ok(Some(Deployment::Kustomization { overlay, post_build }))
    }

    /// Returns the resources of a `directory` without a kustomization: each YAML file under it, and each subdirectory
    /// that has a kustomization instead of its files.
    fn list_resources(&self, directory: &Path) -> Result<Vec<Value>, String> {
        let source_patterns = self.build_source_patterns();
        let mut pattern_files = PatternFiles::new(&self.checkout.root, ".sourceignore");
        let mut resources = Vec::new();
        for path in self.list_entries(directory, |path| kustomization::find_file_name(path).is_none())? {
            let file = kustomization::find_file_name(&path).map(|name| path.join(name));
            let is_resource =
                file.is_some() || path.extension().is_some_and(|suffix| suffix == "yaml" || suffix == "yml");
            let file = file.unwrap_or_else(|| path.clone());
            let source_match = source_patterns.matched_path_or_any_parents(&file, false);
            if is_resource && !source_match.is_ignore() && !pattern_files.matches_path(&file, false) {
                let relative_path = path.strip_prefix(directory).unwrap_or(&path);
                resources.push(format!("./{}", relative_path.display()).into());
            }
        }
        Ok(resources)
    }

    fn build_source_patterns(&self) -> Gitignore {
        let source = self.index.find_object(self.object, self.object.spec().get_field("sourceRef"));
        let patterns = source.and_then(|source| source.spec().get("ignore")?.as_str());
        let mut builder = GitignoreBuilder::new(&self.checkout.root);
        for line in patterns.unwrap_or(DEFAULT_IGNORE_PATTERNS).lines() {
            // Flux also skips a line that it cannot parse.
            let _ = builder.add_line(None, line);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }

    fn add_components(&mut self, overlay: &mut Overlay) -> Result<(), String> {
        let spec = self.object.spec();
        for name in spec.get_field("components").items().iter().filter_map(Value::as_str) {
            if overlay.directory.join(name).exists() {
                overlay.append_items("components", &[name.into()]);
            } else if is_unresolved(name) {
                self.ignore_reasons.push(IgnoreReason::RemoteSource);
            } else if spec.get_field("ignoreMissingComponents").as_bool() != Some(true) {
                return Err(format!("the component {name} does not exist in {}", self.format_path(&overlay.directory)));
            }
        }
        Ok(())
    }

    /// Returns the variables of `postBuild`, or `None` if Flux does not substitute. Later sources override earlier
    /// ones, and inline values override all. A source that the repository lacks may exist in the cluster.
    fn collect_variables(&self) -> Result<Option<BTreeMap<String, Variable>>, String> {
        let post_build = self.object.spec().get_field("postBuild");
        let references = post_build.get_field("substituteFrom").items();
        let mut variables = BTreeMap::new();
        let mut add_variable = |name: &str, value: Option<String>, is_secret: bool| {
            let value = value.map_or_else(|| format_marker(name), |value| value.replace('\n', ""));
            variables.insert(name.to_owned(), Variable { value: mark_expressions(&value).unwrap_or(value), is_secret });
        };
        for source in references.iter().filter_map(|reference| self.index.find_object(self.object, reference)) {
            source.list_data().into_iter().for_each(|(name, value)| add_variable(name, value, source.is_secret()));
        }
        for (name, value) in post_build.get_field("substitute").entries() {
            let text = value.as_str().map_or_else(|| json::marshal(value), str::to_owned);
            add_variable(name, Some(text), self.object.is_secret());
        }
        if let Some(name) = variables.keys().find(|name| !is_variable_name(name)) {
            return Err(format!(
                "Flux refuses the variable name `{name}`; use letters, digits and `_`, and no leading digit"
            ));
        }
        let is_enabled =
            !variables.is_empty() || !references.is_empty() || post_build.get_str("substituteStrategy") == "Always";
        Ok(is_enabled.then_some(variables))
    }
}

fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}
