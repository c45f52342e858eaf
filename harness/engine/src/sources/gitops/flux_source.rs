//! Resolves a path in a Flux source to a path in the checkout.

use std::path::PathBuf;

use crdmatrix_core::{Map, Value};

use super::artifacts;
use super::checkout::Locality;
use super::resolver::Resolver;

/// The name of the source that `flux bootstrap` creates for the repository with the cluster's configuration.
const BOOTSTRAP_SOURCE_NAME: &str = "flux-system";

/// Returns true if a git `revision` most likely has the paths of the work tree.
pub(super) fn is_default_revision(revision: &str) -> bool {
    matches!(revision.trim_start_matches("refs/heads/"), "" | "HEAD" | "main" | "master")
}

impl Resolver<'_> {
    /// Returns the canonical form of `path` in the source of `reference`, or `None` if that is not the checkout.
    pub(super) fn resolve_source_path(&self, reference: &Value, path: &str) -> Result<Option<PathBuf>, String> {
        if reference.get_str("kind") != "ExternalArtifact" {
            return self.resolve_path(path, self.classify_source(reference));
        }
        let mut paths = Vec::new();
        let mut generators: Vec<_> = self.index.artifact_generators.iter().collect();
        generators.sort_by_key(|generator| std::cmp::Reverse(generator.compute_rank(self.object)));
        for generator in generators {
            for candidate in artifacts::list_source_paths(generator.spec(), reference.get_str("name"), path) {
                if self.classify_source(candidate.source) != Locality::Remote {
                    paths.extend(self.resolve_path(&candidate.path, Locality::Unknown)?);
                }
            }
            paths.dedup();
            match paths.len() {
                0 => {}
                1 => return Ok(paths.pop()),
                // The artifact merges several directories, which are then validated separately.
                _ => return Ok(None),
            }
        }
        self.resolve_path(path, Locality::Unknown)
    }

    fn classify_source(&self, reference: &Value) -> Locality {
        if reference.get_str("kind") != "GitRepository" {
            return Locality::Unknown;
        }
        let spec = self.index.find_object(self.object, reference).map_or(&Value::Null, |source| source.spec());
        let locality = match spec.get_str("url") {
            _ if reference.get_str("name") == BOOTSTRAP_SOURCE_NAME => Locality::Local,
            "" => Locality::Unknown,
            url => self.checkout.classify_url(url, self.find_bootstrap_url()),
        };
        let has_other_paths = !spec.get_field("include").items().is_empty()
            || !spec
                .get_field("ref")
                .entries()
                .iter()
                .all(|(_, revision)| revision.as_str().is_some_and(is_default_revision));
        if locality == Locality::Local && has_other_paths { Locality::Unknown } else { locality }
    }

    fn find_bootstrap_url(&self) -> Option<&str> {
        let fields = [("kind", "GitRepository"), ("name", BOOTSTRAP_SOURCE_NAME), ("namespace", "")];
        let reference: Map = fields.into_iter().map(|(key, value)| (key, value.into())).collect();
        self.index.find_object(self.object, &reference.into())?.spec().get("url")?.as_str()
    }
}
