//! Decides whether a URL means the repository that is being validated, and resolves paths inside of it.

use std::path::{Path, PathBuf};

use crate::git::Repository;
use crate::plan::normalize_path;
use crate::sources::unchecked::has_marker;

/// The repository that is being validated.
pub(super) struct Checkout {
    /// Canonical. No path leads out of it.
    pub root: PathBuf,
    /// The directory that the path `.` means.
    default_directory: PathBuf,
    remote_urls: Vec<String>,
}

/// Whether a source is the checkout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Locality {
    Local,
    /// It counts as local if the checkout has the path.
    Unknown,
    Remote,
}

impl Checkout {
    pub fn from_work_tree(root: &Path) -> Self {
        let mut remote_urls = Repository::open(root).and_then(|git| git.list_remote_urls()).unwrap_or_default();
        // The path of a local clone says nothing about the URL that a cluster uses.
        remote_urls.retain(|url| url.contains(':') && !url.starts_with("file:"));
        Self { root: root.to_owned(), default_directory: root.to_owned(), remote_urls }
    }

    /// Creates the checkout of a `named_directory` without git. It extends to `base`, if that is above it.
    pub fn from_directory(named_directory: &Path, base: &Path) -> Self {
        let root = if named_directory.starts_with(base) { base } else { named_directory };
        Self { root: root.to_owned(), default_directory: named_directory.to_owned(), remote_urls: Vec::new() }
    }

    /// Compares `url` with the remotes, and with `bootstrap_url`, from which Flux deploys itself.
    pub fn classify_url(&self, url: &str, bootstrap_url: Option<&str>) -> Locality {
        let own_urls = self.remote_urls.iter().map(String::as_str).chain(bootstrap_url);
        let own_names: Vec<_> = own_urls.map(parse_name_and_owner).collect();
        let name_and_owner = parse_name_and_owner(url);
        // A fork has another owner.
        let has_same_name = own_names.iter().any(|own| own.first() == name_and_owner.first())
            || self.root.file_name().zip(name_and_owner.first()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        if own_names.contains(&name_and_owner) {
            Locality::Local
        } else if own_names.is_empty() || has_same_name || is_unresolved(url) {
            Locality::Unknown
        } else {
            Locality::Remote
        }
    }

    /// Returns the canonical form of `path` in a source with `locality`, or `None` if that is not the checkout. The
    /// root of an artifact is often a subdirectory, so each ancestor of `entry_point` is tried, outermost first.
    pub fn resolve_path(&self, path: &str, locality: Locality, entry_point: &Path) -> Result<Option<PathBuf>, String> {
        if locality == Locality::Remote || is_unresolved(path) {
            return Ok(None);
        }
        let is_local = locality == Locality::Local;
        let relative_path = Path::new(path.trim_start_matches('/'));
        if normalize_path(&self.root.join(relative_path)) == self.root {
            // Every repository has this path.
            return Ok(is_local.then(|| self.default_directory.clone()));
        }
        let mut bases: Vec<_> = entry_point.ancestors().filter(|ancestor| ancestor.starts_with(&self.root)).collect();
        bases.push(&self.root);
        match bases.iter().rev().find_map(|base| base.join(relative_path).canonicalize().ok()) {
            Some(resolved) => self.require_inside(resolved, path).map(Some),
            None if is_local => {
                Err(format!("the path {path} does not exist in the repository; correct it, or pass --exclude"))
            }
            None => Ok(None),
        }
    }

    /// Errors if the canonical `path`, which is written as `name`, is outside the checkout.
    pub fn require_inside(&self, path: PathBuf, name: &str) -> Result<PathBuf, String> {
        if path.starts_with(&self.root) {
            Ok(path)
        } else {
            Err(format!("the path {name} leads out of the repository"))
        }
    }
}

/// Returns true if `text` depends on a variable whose value is not known.
pub(super) fn is_unresolved(text: &str) -> bool {
    has_marker(text) || text.contains("${")
}

/// Returns the last two segments of `url`, last first, which are the same in its HTTPS and SSH forms.
fn parse_name_and_owner(url: &str) -> Vec<String> {
    let path = url.trim_end_matches('/').trim_end_matches(".git");
    path.rsplit(['/', ':']).take(2).map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classifies_urls_by_owner_and_name() {
        let without_remotes = Checkout::from_directory(Path::new("/clone"), Path::new("/other"));
        assert_eq!(without_remotes.classify_url("https://example.com/team/fleet", None), Locality::Unknown);
        let checkout = Checkout { remote_urls: vec!["git@example.com:Team/fleet.git".into()], ..without_remotes };
        for (url, expected) in [
            ("https://example.com/team/fleet/", Locality::Local),
            ("ssh://git@example.com/team/bootstrap.git", Locality::Local),
            ("https://example.com/upstream/fleet", Locality::Unknown),
            ("https://example.com/team/apps", Locality::Remote),
        ] {
            assert_eq!(checkout.classify_url(url, Some("https://example.com/team/bootstrap")), expected, "{url}");
        }
    }
}
