//! What all renderers share.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::files::compute_relative_path;
use crate::plan::normalize_path;
use crate::sources::find::{Exclusions, format_path};
use crate::sources::{Candidate, InputSpec, SourceFile};

#[derive(Clone)]
pub(in crate::sources) struct RenderContext<'a> {
    pub spec: &'a InputSpec,
    pub base: &'a Path,
    pub exclusions: &'a Exclusions,
    /// The canonical paths of the files that are validated as they are.
    pub plain_files: HashSet<PathBuf>,
}

impl RenderContext<'_> {
    /// Returns the source at the canonical `path`, named consistently with `renderer`, its chart or kustomization.
    pub(super) fn create_source(&self, renderer: &Candidate, path: PathBuf) -> SourceFile {
        let display_path = match path.strip_prefix(&renderer.path) {
            Ok(suffix) if suffix.as_os_str().is_empty() => PathBuf::from(&renderer.name),
            Ok(suffix) => Path::new(&renderer.name).join(suffix),
            Err(_) => self.format_path_like(&renderer.name, &path).into(),
        };
        SourceFile { name: format_path(&display_path), path, is_template: false }
    }

    /// Formats the canonical `path` for reports: as an absolute path if `other_name` is one, else relative to the base.
    pub fn format_path_like(&self, other_name: &str, path: &Path) -> String {
        if Path::new(other_name).is_absolute() {
            return format_path(path);
        }
        format_path(&compute_relative_path(&self.resolve_base(), path))
    }

    /// Returns the archive of a chart that the lock file pins. Never downloads.
    pub fn find_cached_chart(
        &self,
        repository_url: &str,
        name: &str,
        version: &str,
    ) -> Result<Option<PathBuf>, String> {
        self.spec.store.find_chart(repository_url, name, version).map_err(|error| format!("the chart {name}: {error}"))
    }

    /// Returns the canonical base directory.
    pub fn resolve_base(&self) -> PathBuf {
        let base = self.base.join(".");
        base.canonicalize().unwrap_or_else(|_| normalize_path(&base))
    }

    /// Returns true if `source` is excluded, or is validated as a file of its own.
    pub fn should_omit(&self, source: &SourceFile) -> bool {
        self.exclusions.matches_ancestor(Path::new(&source.name)) || self.plain_files.contains(&source.path)
    }
}
