//! Groups a document's validation errors across Kubernetes versions.

use crdmatrix_core::{Release, Version};
use crdmatrix_diagnostics::{DiagnosticContext, Hint, ValidationError};
use crdmatrix_validator::{Cause, Outcome};
use crdmatrix_yaml::Document;
use foldhash::{HashMap, HashSet};

use crate::config::versions::get_sort_key;
use crate::redaction::Redactor;
use crate::results::{DocumentResult, VerdictTransition, VersionGroupResult};

/// A document's validation errors on all versions.
pub struct Diagnosis {
    /// The distinct errors, in order of first occurrence.
    pub error_groups: Vec<ErrorGroup>,
    /// For each version group, its errors and their indices in `error_groups`.
    errors_by_version: Vec<Vec<(ValidationError, usize)>>,
    /// The version at which the verdict changes, if there is one.
    pub transition: Option<VerdictTransition>,
}

/// One validation error, whose message may differ between versions.
#[derive(Debug)]
pub struct ErrorGroup {
    /// The error as the oldest version reports it.
    pub error: ValidationError,
    /// Where the error occurs in the result.
    pub occurrences: Vec<Occurrence>,
    /// The verified hints for the error.
    pub hints: Vec<Hint>,
    /// For a generated CRD, the kubebuilder markers that may have caused the error, each as `file:line`.
    pub marker_locations: Vec<String>,
}

/// One occurrence of an error in a document's result.
#[derive(Debug, Clone, Copy)]
pub struct Occurrence {
    /// The index in [`DocumentResult::version_groups`].
    pub version_group_index: usize,
    /// The error's index among those of that version group.
    pub error_index: usize,
}

impl Diagnosis {
    /// Groups the errors of `result`, without hints or a verdict transition.
    pub fn new(result: &DocumentResult) -> Self {
        let extract_errors = |version_result: &VersionGroupResult| {
            if version_result.rejected_crd.is_some() {
                Vec::new()
            } else {
                ValidationError::extract_all(version_result.effective_verdict())
            }
        };
        let errors: Vec<_> = result.version_groups.iter().map(extract_errors).collect();
        let (mut error_groups, mut errors_by_version) = (Vec::<ErrorGroup>::new(), Vec::new());
        let mut group_indices: HashMap<&ValidationError, usize> = HashMap::default();
        for (version_group_index, errors) in errors.iter().enumerate() {
            // An earlier group that this version does not match exactly may be the same error with a different message.
            let matched_groups: HashSet<_> =
                errors.iter().filter_map(|error| group_indices.get(error).copied()).collect();
            let mut unmatched_groups: HashMap<_, Vec<usize>> = HashMap::default();
            for (error, &group_index) in group_indices
                .iter()
                .filter(|(error, group_index)| !matched_groups.contains(group_index) && !error.is_compile_error())
            {
                unmatched_groups.entry(error.get_identity()).or_default().push(group_index);
            }
            for candidates in unmatched_groups.values_mut() {
                candidates.sort_unstable_by(|a, b| b.cmp(a));
                candidates.dedup();
            }
            for (error_index, error) in errors.iter().enumerate() {
                let group_index = *group_indices.entry(error).or_insert_with(|| {
                    let candidates =
                        unmatched_groups.get_mut(&error.get_identity()).filter(|_| !error.is_compile_error());
                    candidates.and_then(Vec::pop).unwrap_or_else(|| {
                        error_groups.push(ErrorGroup::new(error.clone()));
                        error_groups.len() - 1
                    })
                });
                error_groups[group_index].occurrences.push(Occurrence { version_group_index, error_index });
            }
            errors_by_version.push(errors.iter().map(|error| (error.clone(), group_indices[error])).collect());
        }
        Self { error_groups, errors_by_version, transition: None }
    }

    /// Groups the errors and adds verified hints and the verdict transition. If `should_search_later_versions` is true,
    /// the transition is also searched for in versions that were not requested.
    pub fn with_hints(
        result: &DocumentResult,
        context: &DiagnosticContext,
        should_search_later_versions: bool,
    ) -> Self {
        let mut diagnosis = Self::new(result);
        let errors: Vec<_> = diagnosis.error_groups.iter().map(|error_group| error_group.error.clone()).collect();
        let (mut hints, transition) = rayon::join(
            || context.compute_hints(&errors),
            || find_transition(result, context, should_search_later_versions),
        );
        if let Some(redactor) = Redactor::for_document(context.document.0) {
            hints.iter_mut().flatten().for_each(|hint| hint.text = redactor.redact_text(&hint.text));
        }
        diagnosis.error_groups.iter_mut().zip(hints).for_each(|(error_group, hints)| error_group.hints = hints);
        Self { transition, ..diagnosis }
    }

    /// Stores source positions and hints in the causes of `result`, where every output format reads them.
    pub fn annotate_result(&self, result: &mut DocumentResult, document: &Document) {
        result.info.transition = self.transition.clone().map(Box::new);
        for (version_result, members) in result.version_groups.make_mut().iter_mut().zip(&self.errors_by_version) {
            // The validator and the server may print a bad value differently, and no hint depends on it.
            let group_indices: HashMap<_, _> = members
                .iter()
                .map(|(error, group_index)| ((error.get_identity(), error.detail.as_str()), *group_index))
                .collect();
            let annotate_cause = |cause: &mut Cause, error: &ValidationError| {
                let span = error.compute_spans(document).swap_remove(0).0;
                let [start, end] = [span.start, span.end].map(|offset| document.source().get_position(offset));
                (cause.line, cause.column) = (Some(start.line), Some(start.column));
                (cause.end_line, cause.end_column) = (Some(end.line), Some(end.column));
                let group_index = group_indices.get(&(error.get_identity(), error.detail.as_str())).copied();
                cause.hint = group_index.and_then(|group_index| self.error_groups[group_index].format_hints());
            };
            if version_result.effective_verdict().causes.is_empty() {
                let to_cause = |(error, _): &(ValidationError, _)| {
                    let mut cause =
                        Cause { field: error.field.clone(), message: error.detail.clone(), ..Cause::default() };
                    annotate_cause(&mut cause, error);
                    cause
                };
                version_result.parsed_causes = members.iter().map(to_cause).collect();
            }
            for cause in version_result.verdicts_mut().flat_map(|verdict| &mut verdict.causes) {
                let error = ValidationError::from_cause(cause);
                annotate_cause(cause, &error);
            }
        }
    }
}

impl ErrorGroup {
    pub(crate) fn new(error: ValidationError) -> Self {
        Self { error, occurrences: Vec::new(), hints: Vec::new(), marker_locations: Vec::new() }
    }

    /// Returns the versions of `result` that report the error, oldest first.
    pub fn collect_versions(&self, result: &DocumentResult) -> Vec<Version> {
        let mut versions: Vec<_> = self
            .occurrences
            .iter()
            .flat_map(|occurrence| &result.version_groups[occurrence.version_group_index].versions)
            .copied()
            .collect();
        versions.sort_by_key(|&version| get_sort_key(version));
        versions.dedup();
        versions
    }

    pub(crate) fn format_hints(&self) -> Option<String> {
        let format_hint = |hint: &Hint| match &hint.marker {
            Some(marker) => format!("{} (kubebuilder: {marker})", hint.text),
            None => hint.text.clone(),
        };
        let hints = self.hints.iter().map(format_hint).reduce(|joined, next| format!("{joined}\nor {next}"));
        let locations = self.marker_locations.iter().map(|location| format!("marker: {location}"));
        hints.into_iter().chain(locations).reduce(|joined, next| format!("{joined}\n{next}"))
    }
}

/// Finds the first version whose verdict differs from that of the oldest version.
fn find_transition(
    result: &DocumentResult,
    context: &DiagnosticContext,
    should_search_later_versions: bool,
) -> Option<VerdictTransition> {
    let is_accepted_by = |release: &Release| {
        result
            .find_group(release.version())
            .is_some_and(|version_result| version_result.effective_verdict().is_accepted())
    };
    let is_initially_accepted = is_accepted_by(context.releases.first()?);
    let unchanged_count =
        context.releases.iter().take_while(|release| is_accepted_by(release) == is_initially_accepted).count();
    let transition = (should_search_later_versions || unchanged_count < context.releases.len())
        .then(|| context.find_transition_after(context.releases[unchanged_count - 1]))??;
    let capabilities = transition.capabilities.iter().map(|capability| capability.spec().name.to_owned()).collect();
    Some(VerdictTransition {
        k8s: transition.version,
        verdict: if is_initially_accepted { Outcome::Rejected } else { Outcome::Accepted },
        capabilities,
    })
}
