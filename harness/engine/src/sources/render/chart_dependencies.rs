//! Provides the dependencies of a chart that are not in its `charts/`, without downloading and without changing it.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crdmatrix_core::Value;

use super::RenderContext;
use super::overlay::link_entries;
use crate::sources::contents;
use crate::sources::discovery::CHART_FILE_NAME;

/// Ends a cycle of `file://` dependencies, which Helm then reports as missing.
const MAX_DEPTH: usize = 6;

/// Creates a copy of the chart in `directory` at `destination`, with symlinks to its missing dependencies that are
/// available. Returns the paths of those; if there are none, `destination` is not created.
pub(super) fn link_dependencies(
    directory: &Path,
    destination: &Path,
    context: &RenderContext,
) -> io::Result<Vec<PathBuf>> {
    link_recursively(directory, destination, context, 0)
}

fn link_recursively(
    directory: &Path,
    destination: &Path,
    context: &RenderContext,
    depth: usize,
) -> io::Result<Vec<PathBuf>> {
    let mut available = Vec::new();
    for dependency in list_missing_dependencies(directory).iter().filter(|_| depth < MAX_DEPTH) {
        available.extend(find_dependency(directory, dependency, context)?);
    }
    // Aliases repeat a dependency.
    available.sort();
    available.dedup();
    if available.is_empty() {
        return Ok(available);
    }
    let (old_charts, new_charts) = (directory.join("charts"), destination.join("charts"));
    link_entries(directory, destination, &[OsStr::new("charts")])?;
    fs::create_dir(&new_charts)?;
    if old_charts.is_dir() {
        link_entries(&old_charts, &new_charts, &[])?;
    }
    let mut linked = available.clone();
    for (index, path) in available.iter().enumerate() {
        let link = new_charts.join(format!("dependency-{index}{}", if path.is_dir() { "" } else { ".tgz" }));
        let nested = link_recursively(path, &link, context, depth + 1)?;
        if nested.is_empty() {
            symlink(path, link)?;
        }
        linked.extend(nested);
    }
    Ok(linked)
}

/// Returns the entries of `dependencies` for which `charts/` has neither a directory nor an archive.
fn list_missing_dependencies(directory: &Path) -> Vec<Value> {
    let source = contents::read_file(&directory.join(CHART_FILE_NAME));
    let chart = source.ok().and_then(|source| crdmatrix_yaml::read(&source).into_iter().next()?.ok());
    let entries = fs::read_dir(directory.join("charts")).into_iter().flatten().flatten();
    let file_names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let is_present = |name: &str| {
        let is_archive_suffix = |suffix: &str| {
            let version = suffix.strip_prefix("-v").or(suffix.strip_prefix('-'));
            version.is_some_and(|version| version.starts_with(|first: char| first.is_ascii_digit()))
        };
        let mut suffixes = file_names.iter().filter_map(|file_name| file_name.strip_prefix(name));
        suffixes.any(|suffix| suffix.is_empty() || is_archive_suffix(suffix))
    };
    let dependencies = chart.iter().flat_map(|chart| chart.value().get_field("dependencies").items());
    dependencies.filter(|dependency| !is_present(dependency.get_str("name"))).cloned().collect()
}

fn find_dependency(directory: &Path, dependency: &Value, context: &RenderContext) -> io::Result<Option<PathBuf>> {
    let repository = dependency.get_str("repository");
    match repository.strip_prefix("file://") {
        Some(path) => Ok(directory.join(path).canonicalize().ok().filter(|path| path.join(CHART_FILE_NAME).is_file())),
        None => context
            .find_cached_chart(repository, dependency.get_str("name"), dependency.get_str("version"))
            .map_err(io::Error::other),
    }
}
