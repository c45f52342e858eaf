//! Failures in a normalized form that can be matched across commits.

use std::rc::Rc;

use crdmatrix_core::Str;
use crdmatrix_diagnostics::messages;
use crdmatrix_validator::{Cause, Outcome};
use foldhash::{HashMap, HashSet};

use crate::comparison::get_stable_field;
use crate::job::Job;
use crate::results::{DocumentInfo, Report, Status, VersionGroupResult};

/// One cause of a rejection, or one divergence.
#[derive(Debug, Clone)]
pub(super) struct Failure {
    pub key: FailureKey,
    pub subject: DocumentInfo,
    /// The errors in one message without causes share it.
    pub cause: Rc<Cause>,
    pub document: crdmatrix_yaml::Document,
    /// For a custom resource, the name of the file that contains its CRD, and that CRD.
    pub crd: Option<(String, crdmatrix_yaml::Document)>,
}

/// The identity of a failure, stable when a file is renamed, a list is reordered or a version is added.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct FailureKey {
    pub object: ObjectId,
    pub field: String,
    /// The cause's reason and the stable part of its message.
    pub normalized_message: String,
    /// Distinguishes failures whose other fields are equal.
    pub ordinal: usize,
}

/// A kind, a namespace and a name.
pub(super) type ObjectId = [Str; 3];

/// The result of evaluating the inputs of one commit.
#[derive(Debug, Default)]
pub(super) struct Evaluation {
    pub failures: Vec<Failure>,
    /// The resources whose own failures are masked because their CRD is rejected.
    pub unserved_objects: HashSet<ObjectId>,
    /// Read and render errors, as pairs of normalized message and full message.
    pub input_errors: Vec<(String, String)>,
    /// Whether any document got a verdict.
    pub has_verdicts: bool,
}

impl Evaluation {
    /// Creates an evaluation without failures from the messages of read and render errors.
    pub fn from_input_errors<'a>(messages: impl Iterator<Item = &'a String>) -> Self {
        let normalize = |message: &str| strip_digits(message.split_once(": ").map_or(message, |(_, cause)| cause));
        Self {
            input_errors: messages.map(|message| (normalize(message), message.clone())).collect(),
            ..Self::default()
        }
    }

    /// Collects the rejections in the single-version `report`, or its divergences if it has offline and live verdicts.
    pub fn new(job: &Job, report: &Report) -> Self {
        let input_errors = report
            .input_errors
            .iter()
            .filter(|error| error.file.is_some())
            .map(|error| &error.message)
            .chain(&job.plan.ambiguity_errors);
        let mut evaluation = Self::from_input_errors(input_errors);
        let mut key_counts = HashMap::<FailureKey, usize>::default();
        for document_result in &report.results {
            let (Some((_, document)), Some(group_result)) =
                (job.get_source(document_result.plan_index), document_result.version_groups.first())
            else {
                continue;
            };
            let object = [&document_result.info.kind, &document_result.info.namespace, &document_result.info.name]
                .map(Str::clone);
            evaluation.has_verdicts |= group_result.effective_verdict().outcome != Outcome::Skipped;
            evaluation.unserved_objects.extend(group_result.is_collapsed().then(|| object.clone()));
            let crd = job.plan.documents[document_result.plan_index]
                .crd_index
                .and_then(|crd_index| job.get_source(crd_index));
            for (cause, normalized_message) in collect_causes(group_result) {
                let field = get_stable_field(&cause);
                let field =
                    strip_digits(field.split_once("openAPIV3Schema").map_or(field, |(_, schema_path)| schema_path));
                let key = FailureKey {
                    object: object.clone(),
                    field,
                    normalized_message: strip_digits(&normalized_message),
                    ordinal: 0,
                };
                let ordinal = *key_counts.entry(key.clone()).and_modify(|count| *count += 1).or_default();
                evaluation.failures.push(Failure {
                    key: FailureKey { ordinal, ..key },
                    subject: document_result.info.clone(),
                    cause,
                    document: document.yaml.clone(),
                    crd: crd.map(|(file, crd_document)| {
                        (file.get_source_name(crd_document).to_owned(), crd_document.yaml.clone())
                    }),
                });
            }
        }
        evaluation
    }

    /// Returns the failures that `baseline` does not have.
    pub fn find_new_failures(&self, baseline: &Self) -> Vec<Failure> {
        let baseline_keys: HashSet<_> = baseline.failures.iter().map(|failure| &failure.key).collect();
        self.failures.iter().filter(|failure| !baseline_keys.contains(&failure.key)).cloned().collect()
    }

    /// Returns the first input error that `baseline` does not have.
    pub fn find_new_input_error(&self, baseline: &Self) -> Option<&str> {
        let known: HashSet<_> =
            baseline.input_errors.iter().map(|(normalized_message, _)| normalized_message).collect();
        let new_error = self.input_errors.iter().find(|(normalized_message, _)| !known.contains(normalized_message));
        new_error.map(|(_, message)| message.as_str())
    }
}

impl Failure {
    /// Formats the field and the message, as in `spec.size: Invalid value: 3: too big`.
    pub fn format_message(&self) -> String {
        let Cause { field, message, .. } = &*self.cause;
        if matches!(field.as_str(), "" | "<nil>") { message.clone() } else { format!("{field}: {message}") }
    }

    /// Returns true if the file name, the label or the message contains `pattern`, the value of `--match`.
    pub fn matches_pattern(&self, pattern: &str) -> bool {
        [self.subject.file.as_str(), &self.subject.format_label(), &self.format_message()]
            .iter()
            .any(|part| part.contains(pattern))
    }
}

/// Returns the failure causes in `group_result`, each with its normalized message.
fn collect_causes(group_result: &VersionGroupResult) -> Vec<(Rc<Cause>, String)> {
    let verdict = group_result.effective_verdict();
    let to_cause = |message: String| Rc::new(Cause { message, ..Cause::default() });
    match group_result.status {
        Status::Diverged => {
            vec![(to_cause(format!("{}\n{}", group_result.note, group_result.diff())), group_result.note.clone())]
        }
        Status::NotEstablished if group_result.live.is_none() => {
            vec![(to_cause(group_result.note.clone()), group_result.status.to_string())]
        }
        Status::Rejected if group_result.live.is_some() || group_result.is_collapsed() => Vec::new(),
        Status::Rejected if verdict.causes.is_empty() => {
            let errors = messages::normalize_rejection_across_commits(&verdict.message);
            let cause = to_cause(verdict.message.clone());
            errors.into_iter().map(|error| (cause.clone(), error)).collect()
        }
        Status::Rejected => verdict
            .causes
            .iter()
            .map(|cause| (Rc::new(cause.clone()), messages::normalize_cause_across_commits(cause)))
            .collect(),
        _ => Vec::new(),
    }
}

fn strip_digits(text: &str) -> String {
    text.replace(|character: char| character.is_ascii_digit(), "")
}
