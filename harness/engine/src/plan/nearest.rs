//! Selects the CRD for a resource when several files define its kind.

use std::path::{Component, Path, PathBuf};

use crdmatrix_core::Value;
use foldhash::HashMap;

use crate::{DocumentIndex, FileIndex};

/// One file's CRDs for one kind.
#[derive(Debug)]
pub(super) struct CrdCandidate<'a> {
    pub file_index: FileIndex,
    pub group_index: usize,
    /// The CRDs in file order, each with its document index in the plan.
    pub crds: Vec<(DocumentIndex, &'a Value)>,
}

/// Returns the parent directory of `path`, absolute and without `..` components.
pub fn get_parent_directory(path: &Path) -> PathBuf {
    let mut directory = normalize_path(path);
    directory.pop();
    directory
}

/// Returns `path` made absolute and without `..` components. Does not access the file system.
pub fn normalize_path(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_default().components() {
        if component == Component::ParentDir {
            normalized.pop();
        } else {
            normalized.push(component);
        }
    }
    normalized
}

/// Finds the directories nearest to an origin: the shallowest of those with the longest common path prefix. The time
/// does not depend on their number.
pub(super) struct NearestIndex<'a> {
    /// For each ancestor, the depth and the indices of the shallowest directories under it.
    shallowest: HashMap<&'a Path, (usize, Vec<usize>)>,
}

impl<'a> NearestIndex<'a> {
    pub fn new(directories: impl Iterator<Item = &'a Path>) -> Self {
        let mut shallowest = HashMap::default();
        for (index, directory) in directories.enumerate() {
            let depth = directory.components().count();
            for ancestor in iter_ancestors(directory) {
                let (min_depth, indices) = shallowest.entry(ancestor).or_insert((depth, Vec::new()));
                if depth < *min_depth {
                    (*min_depth, *indices) = (depth, Vec::new());
                }
                indices.extend((depth == *min_depth).then_some(index));
            }
        }
        Self { shallowest }
    }

    /// Returns the indices of the directories nearest to `origin`, in order, and their common ancestor with it. Origins
    /// with the same ancestor have the same indices.
    pub fn find_nearest(&self, origin: &Path) -> Option<(&'a Path, &[usize])> {
        let (ancestor, (_, indices)) =
            iter_ancestors(origin).find_map(|ancestor| self.shallowest.get_key_value(ancestor))?;
        Some((ancestor, indices))
    }
}

/// Returns `directory` and its ancestors, and last the empty path, which is the directory of input without a path.
fn iter_ancestors(directory: &Path) -> impl Iterator<Item = &Path> {
    directory.ancestors().chain(directory.is_absolute().then_some(Path::new("")))
}

/// The nearest candidate, or two that are equally near and differ.
pub(super) type NearestCandidate<'o, 'a> = Result<&'o CrdCandidate<'a>, [&'o CrdCandidate<'a>; 2]>;

/// Selects among the candidates of one kind.
pub(super) struct CandidateSelector<'o, 'a> {
    candidates: &'o [CrdCandidate<'a>],
    index: NearestIndex<'o>,
    selections_by_ancestor: HashMap<&'o Path, NearestCandidate<'o, 'a>>,
}

impl<'o, 'a> CandidateSelector<'o, 'a> {
    /// `directories` has the directory of each file.
    pub fn new(candidates: &'o [CrdCandidate<'a>], directories: &'o [PathBuf]) -> Self {
        let index = NearestIndex::new(candidates.iter().map(|candidate| directories[candidate.file_index].as_path()));
        Self { candidates, index, selections_by_ancestor: HashMap::default() }
    }

    /// Returns the candidate for a resource in the directory `origin`.
    pub fn select_candidate(&mut self, origin: &Path) -> Option<NearestCandidate<'o, 'a>> {
        let (candidates, (ancestor, indices)) = (self.candidates, self.index.find_nearest(origin)?);
        let (&first_index, other_indices) = indices.split_first()?;
        Some(*self.selections_by_ancestor.entry(ancestor).or_insert_with(|| {
            let (best, mut others) = (&candidates[first_index], other_indices.iter().map(|&index| &candidates[index]));
            others.find(|other| !is_equivalent(best, other)).map_or(Ok(best), |conflicting| Err([best, conflicting]))
        }))
    }
}

fn is_equivalent(a: &CrdCandidate, b: &CrdCandidate) -> bool {
    a.crds.len() == b.crds.len() && a.crds.iter().zip(&b.crds).all(|(a, b)| super::is_same_definition(a.1, b.1))
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;

    /// Orders directories by nearness to `origin`: the longest common path prefix first, then the shallowest directory.
    fn compute_distance(directory: &Path, origin: &Path) -> (Reverse<usize>, usize) {
        let common_prefix_length = directory.components().zip(origin.components()).take_while(|(a, b)| a == b).count();
        (Reverse(common_prefix_length), directory.components().count())
    }

    #[test]
    fn index_agrees_with_distance() {
        let paths = ["/a/b/c", "/a/d", "/a/b/e", "/f", "/a/d", "/g/h/i", ""].map(Path::new);
        for directories in [&paths[..], &paths[..6], &paths[..3]] {
            let index = NearestIndex::new(directories.iter().copied());
            for origin in ["/a/b", "/a/b/c/x", "/a/x", "/g", "/x", "/", ""].map(Path::new) {
                let get_distance = |index: &usize| compute_distance(directories[*index], origin);
                let min_distance = (0..directories.len()).map(|index| get_distance(&index)).min();
                let expected: Vec<_> =
                    (0..directories.len()).filter(|index| Some(get_distance(index)) == min_distance).collect();
                assert_eq!(index.find_nearest(origin).unwrap().1, expected, "{origin:?}");
            }
        }
    }
}
