//! Tracks renames of a file or directory.

use std::path::{Path, PathBuf};

use super::repository::{Repository, path_from_bytes, split_records};
use crate::Error;

/// Returns the paths that the files at `path` were renamed from or to, in the symmetric difference of `endpoints`.
pub(super) fn find_renamed_paths(
    repository: &Repository,
    endpoints: &[String; 2],
    path: &Path,
) -> Result<Vec<PathBuf>, Error> {
    let mut paths = vec![path.to_owned()];
    let mut next_index = 0;
    while let Some(current) = paths.get(next_index).cloned() {
        for commit in list_add_or_delete_commits(repository, endpoints, &current)? {
            let arguments =
                ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", "--no-commit-id", &commit];
            let listing = repository.run_for_bytes(&arguments, &[])?;
            let records: Vec<_> = split_records(&listing).map(path_from_bytes).collect();
            for [_status, from, to] in records.as_chunks().0 {
                let other = map_path(&current, from, to).or(map_path(&current, to, from));
                paths.extend(other.filter(|other| !paths.contains(other)));
            }
        }
        next_index += 1;
    }
    paths.remove(0);
    Ok(paths)
}

/// Returns the commits that add or delete `path`.
fn list_add_or_delete_commits(
    repository: &Repository,
    [first, second]: &[String; 2],
    path: &Path,
) -> Result<Vec<String>, Error> {
    let path = path.to_string_lossy();
    let commits = repository.run_for_text(&["rev-list", "--no-merges", &format!("{first}...{second}"), "--", &path])?;
    let queries: String = commits.lines().map(|commit| format!("{commit}:{path}\n{commit}^:{path}\n")).collect();
    let output = repository.run_for_bytes(&["cat-file", "--batch-check"], queries.as_bytes())?;
    let missing: Vec<_> = output.split(|&byte| byte == b'\n').map(|line| line.ends_with(b" missing")).collect();
    let changed =
        commits.lines().zip(missing.as_chunks().0).filter(|(_, [in_commit, in_parent])| in_commit != in_parent);
    Ok(changed.map(|(commit, _)| commit.to_owned()).collect())
}

/// Maps `path` across the rename between `from` and `to`. Returns the renamed directory if the file kept its relative
/// path, and otherwise the file `to`. Returns `None` if `from` is not at or under `path`.
fn map_path(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    let relative_path = from.strip_prefix(path).ok()?;
    let directory = to.ancestors().nth(relative_path.components().count());
    let directory = directory.filter(|directory| to.ends_with(relative_path) && !directory.as_os_str().is_empty());
    Some(directory.unwrap_or(to).to_owned())
}
