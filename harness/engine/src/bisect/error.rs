//! The reasons why a range has no first bad commit to report.

use crdmatrix_core::Version;

use crate::text::format_count;

/// A range that cannot be searched. `noun` is "failure" or "divergence".
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum BisectError {
    #[error("--good and --bad are the same commit; specify an older commit as --good")]
    SameCommit,
    #[error("--bad is an ancestor of --good, so the revisions seem to be swapped; --good must be the older commit")]
    BadIsAncestor,
    #[error("commits between --good and --bad are missing")]
    MissingCommits,
    #[error("--good and --bad have no common ancestor; specify an ancestor of --bad as --good")]
    NoCommonAncestor,
    #[error("{option} cannot be rendered; specify a revision that can be rendered\n{input_error}")]
    UnrenderableEndpoint { option: &'static str, input_error: String },
    #[error(
        "the failure is already in {commit}, where the two revisions diverge, and was fixed before --good; \
         specify a --good older than that commit"
    )]
    FailureAtMergeBase { commit: String },
    #[error("--bad has no new {noun} in its readable inputs; specify a revision without this error: {input_error}")]
    UnreadableInput { noun: &'static str, input_error: String },
    #[error("no documents were validated at --bad; check the paths")]
    NothingValidated,
    #[error("--good has a {noun} on {k8s} and --bad has none; are the revisions swapped?")]
    OnlyGoodFails { noun: &'static str, k8s: Version },
    #[error("--bad has no {noun} on {k8s}; check --k8s and the paths, and that the change is committed")]
    NoFailure { noun: &'static str, k8s: Version },
    #[error("none of the {} in --bad contains the text of --match", format_count(*failure_count, noun))]
    NoMatch { noun: &'static str, failure_count: usize },
    #[error(
        "--good already has every {noun} that {} on {k8s}; specify an older --good",
        if *has_pattern { "--match selects" } else { "--bad has" }
    )]
    NoNewFailure { noun: &'static str, k8s: Version, has_pattern: bool },
}
