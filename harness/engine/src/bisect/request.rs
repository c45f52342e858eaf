//! Runs a search: selects the failures to look for, finds their first commit, and confirms it on a server.

use crdmatrix_core::Version;
use foldhash::HashSet;

use super::failure::{Evaluation, Failure};
use super::search::Boundary;
use super::{BisectError, BisectEvent, BisectReport, CommitEvaluator, CommitStatus, SearchMethod, failure, search};
use crate::Error;
use crate::git::{GitError, Repository};
use crate::text::format_count;

/// The parameters of a search.
pub struct BisectRequest<'a> {
    /// The repository to search.
    pub repository: &'a Repository,
    /// The hash of the `--good` commit.
    pub good: String,
    /// The hash of the `--bad` commit.
    pub bad: String,
    /// The value of `--match`: only failures that contain this text are considered.
    pub match_pattern: Option<&'a str>,
}

/// The result of one search.
pub(super) struct SearchResult {
    pub(super) method: SearchMethod,
    /// Whether a real API server confirmed that the failures start at `boundary`.
    pub(super) is_confirmed: bool,
    pub(super) k8s: Version,
    pub(super) boundary: Boundary,
    /// The failures that start at `boundary`.
    pub(super) failures: Vec<Failure>,
    pub(super) notes: Vec<String>,
}

impl BisectRequest<'_> {
    /// Errors if the range from `good` to `bad` cannot contain a first bad commit.
    pub fn validate_range(&self) -> Result<(), Error> {
        let commits = self.repository.list_commits_between(&self.good, &self.bad)?;
        if self.good == self.bad {
            Err(BisectError::SameCommit.into())
        } else if commits.is_empty() {
            Err(BisectError::BadIsAncestor.into())
        } else if commits.iter().any(|commit| commit.len() == 1) && self.repository.is_shallow() {
            Err(GitError::ShallowClone(BisectError::MissingCommits.into()).into())
        } else if !self.repository.has_common_ancestor(&self.good, &self.bad) {
            Err(BisectError::NoCommonAncestor.into())
        } else {
            Ok(())
        }
    }

    /// Searches with `method` only, without a confirmation step.
    pub fn run_search(&self, evaluator: &mut CommitEvaluator, method: SearchMethod) -> Result<BisectReport, Error> {
        let result = self.find_first_bad_commit(evaluator, method)??;
        BisectReport::new(self, evaluator, result, None)
    }

    /// Searches with the validator and confirms the result on a server. Searches on the server if the validator
    /// finds no new failure or the server does not confirm it.
    pub fn run_confirmed_search(&self, evaluator: &mut CommitEvaluator) -> Result<BisectReport, Error> {
        let fallback_reason = match self.find_first_bad_commit(evaluator, SearchMethod::Offline)? {
            Err(_) => "the validator finds no new failure in --bad".to_owned(),
            Ok(result) => match confirm_on_server(evaluator, &result) {
                Ok(Some(confirmed_result)) => return BisectReport::new(self, evaluator, confirmed_result, None),
                Ok(None) => {
                    format!("the server does not confirm the validator's first bad commit {}", result.boundary.bad)
                }
                Err(Error::Server(cause)) => {
                    return BisectReport::new(self, evaluator, result, Some(cause.to_string()));
                }
                Err(error) => return Err(error),
            },
        };
        (evaluator.report_event)(BisectEvent::SearchingOnServer { reason: &fallback_reason });
        let mut result = self.find_first_bad_commit(evaluator, SearchMethod::Live)??;
        result.notes.insert(0, format!("{fallback_reason}, so the search ran on the server"));
        BisectReport::new(self, evaluator, result, None)
    }

    /// Finds the first bad commit. The inner `Err` explains why `bad` has no new failure to search for.
    fn find_first_bad_commit(
        &self,
        evaluator: &mut CommitEvaluator,
        method: SearchMethod,
    ) -> Result<Result<SearchResult, BisectError>, Error> {
        let good = evaluator.evaluate_endpoint(method, &self.good, "--good")?;
        let bad = evaluator.evaluate_endpoint(method, &self.bad, "--bad")?;
        let select_new_failures = |evaluation: &Evaluation| -> Vec<_> {
            let is_selected =
                |failure: &Failure| self.match_pattern.is_none_or(|pattern| failure.matches_pattern(pattern));
            evaluation.find_new_failures(&good).into_iter().filter(is_selected).collect()
        };
        let (mut target_failures, mut tip, mut notes) = (select_new_failures(&bad), self.bad.clone(), Vec::new());
        if target_failures.is_empty() {
            return Ok(Err(self.explain_no_new_failures(method, evaluator.get_version(method), &good, &bad)));
        }
        loop {
            let target_keys: HashSet<_> = target_failures.iter().map(|failure| &failure.key).collect();
            let commits = self.repository.list_commits_between(&self.good, &tip)?;
            let boundary = search::find_boundary(&commits, &self.good, |commit| {
                let status = classify_commit(&*evaluator.evaluate_commit(method, commit)?, &good, &target_keys);
                evaluator.report_progress(method, commit, &status);
                Ok(status)
            })?;
            let (before, after) =
                (evaluator.evaluate_commit(method, &boundary.good)?, evaluator.evaluate_commit(method, &boundary.bad)?);
            let failures: Vec<_> =
                after.failures.iter().filter(|failure| target_keys.contains(&failure.key)).cloned().collect();
            let later_failure_count = target_failures.len() - failures.len();
            if later_failure_count > 0 && tip == self.bad {
                notes.push(format!(
                    "--bad also has {} from later commits; use --match to select one",
                    format_count(later_failure_count, "new failure")
                ));
            }
            // A replaced failure is the same error on a renamed object, or an earlier error on the same object.
            let remaining_keys: HashSet<_> = after.failures.iter().map(|failure| &failure.key).collect();
            let objects: HashSet<_> = failures.iter().map(|failure| &failure.key.object).collect();
            let messages: HashSet<_> = failures.iter().map(|failure| &failure.key.normalized_message).collect();
            let is_predecessor = |old: &Failure| {
                !remaining_keys.contains(&old.key)
                    && (objects.contains(&old.key.object) || messages.contains(&old.key.normalized_message))
            };
            target_failures = select_new_failures(&before).into_iter().filter(is_predecessor).collect();
            if target_failures.is_empty() || !commits.iter().any(|commit| commit[0] == boundary.good) {
                let (is_confirmed, k8s) = (method != SearchMethod::Offline, evaluator.get_version(method));
                return Ok(Ok(SearchResult { method, is_confirmed, k8s, boundary, failures, notes }));
            }
            notes.push(format!("the failure is replaced by a related one in the later commit {}", boundary.bad));
            tip = boundary.good;
        }
    }

    fn explain_no_new_failures(
        &self,
        method: SearchMethod,
        k8s: Version,
        good: &Evaluation,
        bad: &Evaluation,
    ) -> BisectError {
        let noun = if method == SearchMethod::Divergence { "divergence" } else { "failure" };
        let has_match = |evaluation: &Evaluation| {
            self.match_pattern
                .is_none_or(|pattern| evaluation.failures.iter().any(|failure| failure.matches_pattern(pattern)))
        };
        if let Some(input_error) = bad.find_new_input_error(good) {
            BisectError::UnreadableInput { noun, input_error: input_error.to_owned() }
        } else if !bad.has_verdicts {
            BisectError::NothingValidated
        } else if bad.failures.is_empty() && !good.failures.is_empty() {
            BisectError::OnlyGoodFails { noun, k8s }
        } else if bad.failures.is_empty() {
            BisectError::NoFailure { noun, k8s }
        } else if !has_match(bad) {
            BisectError::NoMatch { noun, failure_count: bad.failures.len() }
        } else {
            BisectError::NoNewFailure { noun, k8s, has_pattern: self.match_pattern.is_some() }
        }
    }
}

fn classify_commit(
    evaluation: &Evaluation,
    good: &Evaluation,
    target_keys: &HashSet<&failure::FailureKey>,
) -> CommitStatus {
    let is_masked = |key: &&&failure::FailureKey| {
        evaluation.unserved_objects.contains(&key.object) && !good.unserved_objects.contains(&key.object)
    };
    if evaluation.failures.iter().any(|failure| target_keys.contains(&failure.key)) {
        CommitStatus::Bad
    } else if let Some(input_error) = evaluation.find_new_input_error(good) {
        CommitStatus::Skip(input_error.to_owned())
    } else if let Some(key) = target_keys.iter().filter(is_masked).min_by_key(|key| &key.object) {
        CommitStatus::Skip(format!("the CRD of {} is rejected at this commit", key.object[0]))
    } else {
        CommitStatus::Good
    }
}

/// Returns `result` with the server's failures, or `None` if none of the predicted failures starts at its boundary.
fn confirm_on_server(evaluator: &mut CommitEvaluator, result: &SearchResult) -> Result<Option<SearchResult>, Error> {
    let before = evaluator.evaluate_commit(SearchMethod::Live, &result.boundary.good)?;
    let new_failures = evaluator.evaluate_commit(SearchMethod::Live, &result.boundary.bad)?.find_new_failures(&before);
    let predicted: HashSet<_> =
        result.failures.iter().map(|failure| (&failure.key.object, &failure.key.field)).collect();
    let is_predicted = |actual: &Failure| predicted.contains(&(&actual.key.object, &actual.key.field));
    let failures: Vec<_> = new_failures.into_iter().filter(is_predicted).collect();
    let (k8s, boundary, notes) =
        (evaluator.get_version(SearchMethod::Live), result.boundary.clone(), result.notes.clone());
    Ok((!failures.is_empty()).then_some(SearchResult {
        method: result.method,
        is_confirmed: true,
        k8s,
        boundary,
        failures,
        notes,
    }))
}
