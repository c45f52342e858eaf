//! Binary search in a commit graph.
//!
//! Bisects the first-parent chain, and enters a merged branch only if the merge is the first bad commit on that chain.
//! A failure that was introduced and fixed on a branch before its merge therefore does not affect the result.

use foldhash::HashMap;

use super::BisectError;
use crate::Error;

/// The classification of one commit.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CommitStatus {
    Good,
    Bad,
    /// The commit cannot be classified, for the given reason.
    Skip(String),
}

/// The transition from good to bad commits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Boundary {
    /// The oldest commit that is known to be bad.
    pub bad: String,
    /// The nearest commit before it that is known to be good.
    pub good: String,
    /// The skipped commits between `good` and `bad`, each with its skip reason. Any of them may be the first bad one.
    pub skipped: Vec<(String, String)>,
}

struct CommitGraph<'a> {
    /// Children before parents. Each entry is a commit hash followed by its parents' hashes.
    commits: &'a [Vec<String>],
    /// For each commit, the indices of its parents in `commits`.
    parents: Vec<Vec<usize>>,
    /// For each commit, its first parent that leads to the good commit, or else its first parent.
    mainline_parents: Vec<Option<&'a str>>,
    index_by_hash: HashMap<&'a str, usize>,
}

/// Bisects `commits`: those reachable from the bad commit `commits[0]` and not from `good`.
pub(super) fn find_boundary(
    commits: &[Vec<String>],
    good: &str,
    mut classify: impl FnMut(&str) -> Result<CommitStatus, Error>,
) -> Result<Boundary, Error> {
    let graph = CommitGraph::new(commits, good);
    let (mut tip, mut is_candidate) = (0, vec![true; commits.len()]);
    let mut skipped: HashMap<usize, String> = HashMap::default();
    // The boundary before the search last entered a merged branch.
    let mut merge_boundary = None;
    loop {
        let mainline = graph.get_mainline(tip, &is_candidate);
        let is_untested = |index: &usize| *index != tip && is_candidate[*index] && !skipped.contains_key(index);
        // Bisecting the longest untested run moves the search out of a run of skipped commits immediately.
        let mainline_midpoint = mainline
            .split(|index| !is_untested(index))
            .max_by_key(|run| run.len())
            .and_then(|run| run.get(run.len() / 2));
        let build_boundary = |indices: &mut dyn Iterator<Item = usize>| Boundary {
            bad: commits[tip][0].clone(),
            good: mainline.last().and_then(|&last| graph.mainline_parents[last]).unwrap_or(good).to_owned(),
            skipped: indices
                .filter_map(|index| Some((commits[index][0].clone(), skipped.get(&index)?.clone())))
                .collect(),
        };
        let Some(next) = mainline_midpoint.copied().or_else(|| (tip..commits.len()).find(is_untested)) else {
            let boundary = build_boundary(&mut (tip..commits.len()).filter(|&index| is_candidate[index]));
            return match (classify(&boundary.good)?, merge_boundary) {
                (CommitStatus::Good, _) => Ok(boundary),
                (CommitStatus::Skip(_), _) => Ok(Boundary { good: good.to_owned(), ..boundary }),
                // The branch had the failure from its start, and the merge reintroduced it.
                (CommitStatus::Bad, Some(merge_boundary)) => Ok(merge_boundary),
                (CommitStatus::Bad, None) => Err(BisectError::FailureAtMergeBase { commit: boundary.good }.into()),
            };
        };
        match classify(&commits[next][0])? {
            CommitStatus::Skip(reason) => _ = skipped.insert(next, reason),
            CommitStatus::Good => is_candidate
                .iter_mut()
                .zip(graph.compute_ancestor_mask(next))
                .for_each(|(is_candidate, is_ancestor)| *is_candidate &= !is_ancestor),
            CommitStatus::Bad => {
                if mainline_midpoint.is_none() {
                    merge_boundary = Some(build_boundary(&mut mainline.iter().copied()));
                }
                is_candidate
                    .iter_mut()
                    .zip(graph.compute_ancestor_mask(next))
                    .for_each(|(is_candidate, is_ancestor)| *is_candidate &= is_ancestor);
                tip = next;
            }
        }
    }
}

impl<'a> CommitGraph<'a> {
    fn new(commits: &'a [Vec<String>], good: &str) -> Self {
        let index_by_hash: HashMap<_, _> =
            commits.iter().enumerate().map(|(index, commit)| (commit[0].as_str(), index)).collect();
        let find_index = |hash: &String| index_by_hash.get(hash.as_str()).copied();
        let (mut mainline_parents, mut leads_to_good) = (vec![None; commits.len()], vec![false; commits.len()]);
        for (index, commit) in commits.iter().enumerate().rev() {
            let parent_to_good = commit[1..].iter().find(|parent| {
                *parent == good || find_index(parent).is_some_and(|parent_index| leads_to_good[parent_index])
            });
            (mainline_parents[index], leads_to_good[index]) =
                (parent_to_good.or(commit.get(1)).map(String::as_str), parent_to_good.is_some());
        }
        let parents = commits.iter().map(|commit| commit[1..].iter().filter_map(find_index).collect()).collect();
        Self { commits, parents, mainline_parents, index_by_hash }
    }

    /// Returns the chain of mainline parents from `tip`, up to the first commit whose `is_candidate` entry is false.
    fn get_mainline(&self, tip: usize, is_candidate: &[bool]) -> Vec<usize> {
        let find_parent = |&index: &usize| {
            self.index_by_hash.get(self.mainline_parents[index]?).copied().filter(|&parent| is_candidate[parent])
        };
        std::iter::successors(Some(tip), find_parent).collect()
    }

    /// Returns, for each commit, whether it is `tip` or one of its ancestors.
    fn compute_ancestor_mask(&self, tip: usize) -> Vec<bool> {
        let mut is_ancestor = vec![false; self.commits.len()];
        is_ancestor[tip] = true;
        for index in tip..is_ancestor.len() {
            if is_ancestor[index] {
                self.parents[index].iter().for_each(|&parent| is_ancestor[parent] = true);
            }
        }
        is_ancestor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bisects `graph`, which has one token per commit, newest first: its letter, then its parents'. `g` is good.
    fn bisect_graph(graph: &str, bad_commits: &str) -> Result<String, Error> {
        let commits: Vec<Vec<_>> = graph.split(' ').map(|token| token.chars().map(String::from).collect()).collect();
        let boundary = find_boundary(&commits, "g", |commit| {
            Ok(if bad_commits.contains(commit) { CommitStatus::Bad } else { CommitStatus::Good })
        })?;
        Ok(boundary.bad + &boundary.good)
    }

    #[test]
    fn reports_merge_only_when_both_parents_are_good() {
        let graph = "tm mbz zy yx xg ba ag";
        for (bad, expected) in [("tmzy", "yx"), ("tm", "mb"), ("tmb", "ba"), ("ty", "tm")] {
            assert_eq!(bisect_graph(graph, bad).unwrap(), expected, "{bad}");
        }
        // The branch starts at o, whose failure the good commit fixed.
        assert_eq!(bisect_graph("max xo ag", "mxo").unwrap(), "ma");
        assert!(bisect_graph("ba ao", "bao").unwrap_err().to_string().contains("already in o"));
    }

    #[test]
    fn candidates_include_first_bad_commit_in_random_histories() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..500 {
            let commit_count = rng.usize(1..60);
            let commits: Vec<Vec<_>> = (0..commit_count)
                .map(|index| {
                    let mut commit = [index, index + 1, rng.usize(index + 1..=commit_count)]
                        .map(|number| number.to_string())
                        .to_vec();
                    commit[1..].rotate_left(rng.usize(..2));
                    commit.dedup();
                    commit
                })
                .collect();
            let (first_bad, good, skip_threshold) =
                (rng.usize(..commit_count), commit_count.to_string(), rng.usize(..4));
            let mut tested = Vec::new();
            let boundary = find_boundary(&commits, &good, |commit| {
                let index: usize = commit.parse().unwrap();
                tested.push(index);
                let should_skip = index < commit_count && index % 5 < skip_threshold;
                Ok(if should_skip {
                    CommitStatus::Skip(String::new())
                } else if index <= first_bad {
                    CommitStatus::Bad
                } else {
                    CommitStatus::Good
                })
            });
            let Boundary { bad, skipped, .. } = boundary.unwrap();
            let candidates: Vec<_> = skipped.into_iter().map(|(commit, _)| commit).chain([bad]).collect();
            assert!(candidates.contains(&first_bad.to_string()), "{first_bad} {candidates:?} {commits:?}");
            assert!(skip_threshold > 0 || candidates.len() == 1);
        }
    }

    #[test]
    fn long_skipped_range_away_from_boundary_needs_few_evaluations() {
        let commits: Vec<_> = (0..10_000).map(|index| vec![index.to_string(), (index + 1).to_string()]).collect();
        let mut evaluation_count = 0;
        let boundary = find_boundary(&commits, "10000", |commit| {
            evaluation_count += 1;
            Ok(match commit.parse().unwrap() {
                ..=1234 => CommitStatus::Bad,
                3000..8000 => CommitStatus::Skip(String::new()),
                _ => CommitStatus::Good,
            })
        });
        assert_eq!(boundary.unwrap().bad, "1234");
        assert!(evaluation_count < 25, "{evaluation_count}");
    }
}
