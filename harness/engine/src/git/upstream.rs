//! Compares the release table with the tags of a Kubernetes repository.

use crdmatrix_core::Version;
use crdmatrix_core::release::{MINORS, MinorRelease};

use super::{GitError, Repository};
use crate::Error;

/// Returns the releases that the repository at `url` has tagged after those of the release table, oldest first.
/// Pre-releases are ignored.
pub fn list_unknown_releases(url: &str) -> Result<Vec<Version>, Error> {
    let refs = Repository { root: ".".into() }.run_for_text(&["ls-remote", "--tags", "--refs", "--", url, "v1.*"])?;
    let tags = refs.lines().filter_map(|line| line.split_once("refs/tags/")?.1.parse::<Version>().ok());
    let mut versions: Vec<_> = tags.filter(|version| version.patch.is_some()).collect();
    if versions.is_empty() {
        return Err(GitError::NoReleaseTags { url: url.to_owned() }.into());
    }
    versions.retain(|&version| version > MinorRelease::find(version).unwrap_or(&MINORS[0]).newest);
    versions.sort();
    Ok(versions)
}
