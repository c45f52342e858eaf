//! The result of a bisect run.

use std::rc::Rc;

use crdmatrix_core::Version;
use crdmatrix_validator::Cause;
use serde::Serialize;

use super::change::{ChangeFinder, FieldChange};
use super::dependencies::{self, DependencyChange};
use super::errors::FailureContext;
use super::failure::Failure;
use super::{BisectRequest, CommitEvaluator, SearchMethod, SearchResult};
use crate::diagnosis::ErrorGroup;
use crate::git::Commit;
use crate::results::DocumentInfo;
use crate::{Error, Exit};

const JSON_FORMAT_VERSION: u32 = 1;

/// The first bad commit and the failures that it introduced.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct BisectReport {
    pub format: u32,
    pub k8s: Version,
    /// The method that evaluated commits during the search.
    pub search: SearchMethod,
    /// Whether a real API server confirmed that the failures start at this commit.
    pub confirmed: bool,
    /// `None` if skipped commits leave more than one candidate.
    pub commit: Option<Commit>,
    /// Newest first. The first is known to be bad.
    pub candidates: Vec<Candidate>,
    pub last_good: Commit,
    pub failures: Vec<ExplainedFailure>,
    pub dependencies: Vec<DependencyChange>,
    #[serde(rename = "commits")]
    pub commit_count: usize,
    /// The number of evaluations: one per distinct pair of search method and input content.
    #[serde(rename = "judged")]
    pub evaluation_count: usize,
    pub notes: Vec<String>,
    /// The server error that prevented a requested confirmation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// A commit that may be the first bad one, with its skip reason.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Candidate {
    #[serde(flatten)]
    pub commit: Commit,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
}

/// A failure with the changes that may have caused it.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct ExplainedFailure {
    #[serde(flatten)]
    pub subject: DocumentInfo,
    pub cause: Cause,
    pub changes: Vec<FieldChange>,
    #[serde(skip)]
    pub message: String,
    #[serde(skip)]
    pub document: crdmatrix_yaml::Document,
    /// The errors in `cause`, with their hints. Empty for a divergence or a breaking change.
    #[serde(skip)]
    pub errors: Vec<ErrorGroup>,
}

impl BisectReport {
    pub(super) fn new(
        request: &BisectRequest,
        evaluator: &mut CommitEvaluator,
        result: SearchResult,
        error: Option<String>,
    ) -> Result<Self, Error> {
        let (repository, boundary) = (request.repository, result.boundary);
        // A bad merge commit combines two changes; each appears in the diff against the other parent.
        let commits = repository.list_commits_between(&request.good, &request.bad)?;
        let parents = commits.iter().filter(|commit| commit[0] == boundary.bad).flat_map(|commit| &commit[1..]);
        let merged_parents = parents.filter(|&parent| boundary.skipped.is_empty() && *parent != boundary.good);
        let parent_inputs =
            std::iter::once(&boundary.good).chain(merged_parents).map(|commit| evaluator.reader.load_inputs(commit));
        let parent_inputs = parent_inputs.collect::<Result<Vec<_>, _>>()?;
        let mut change_finders: Vec<_> = parent_inputs.iter().map(|inputs| ChangeFinder::new(inputs)).collect();
        let explain_failure = |failure: &Failure| {
            let location = failure.document.locate_field(&failure.cause.field);
            let cause =
                Cause { line: Some(location.line), column: Some(location.column), ..Cause::clone(&failure.cause) };
            let changes = change_finders.iter_mut().flat_map(|finder| finder.find_related_changes(failure)).collect();
            ExplainedFailure {
                subject: failure.subject.clone(),
                cause,
                changes,
                message: failure.format_message(),
                document: failure.document.clone(),
                errors: Vec::new(),
            }
        };
        let mut failures = result.failures;
        // Each line of a rejection without causes is a separate failure, and all of them share one message.
        failures.dedup_by(|current, previous| {
            (&current.subject.file, current.subject.document) == (&previous.subject.file, previous.subject.document)
                && (Rc::ptr_eq(&current.cause, &previous.cause)
                    || current.format_message() == previous.format_message())
        });
        let mut failures: Vec<_> = failures.iter().map(explain_failure).collect();
        if result.method != SearchMethod::Divergence && evaluator.baseline.is_none() {
            let (release, mode) = (evaluator.toolchains.resolve_release(result.k8s).ok(), evaluator.set.rules.mode);
            FailureContext { repository, commit: &boundary.bad, release, mode }.add_errors(&mut failures)?;
        }
        let skipped_commits = boundary.skipped.into_iter().map(|(hash, reason)| (hash, Some(reason)));
        let candidate_commits = std::iter::once((boundary.bad.clone(), None)).chain(skipped_commits);
        let describe_candidate =
            |(hash, skipped): (String, _)| Ok(Candidate { commit: repository.get_commit(&hash)?, skipped });
        let candidates = candidate_commits.map(describe_candidate).collect::<Result<Vec<_>, Error>>()?;
        Ok(Self {
            format: JSON_FORMAT_VERSION,
            k8s: result.k8s,
            search: result.method,
            confirmed: result.is_confirmed,
            commit: (candidates.len() == 1).then(|| candidates[0].commit.clone()),
            candidates,
            last_good: repository.get_commit(&boundary.good)?,
            failures,
            dependencies: dependencies::find_dependency_changes(repository, &boundary.good, &boundary.bad)?,
            commit_count: commits.len(),
            evaluation_count: evaluator.count_evaluations(),
            notes: result.notes,
            error,
        })
    }

    /// Returns `Exit::Success` only if one commit was identified and a requested confirmation did not fail.
    pub fn get_exit_code(&self) -> Exit {
        match (&self.error, &self.commit) {
            (Some(_), _) => Exit::NoServer,
            (None, None) => Exit::Unexpected,
            (None, Some(_)) => Exit::Success,
        }
    }
}
