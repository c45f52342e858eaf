//! `--find breaking-change`: the failures of a commit are its breaking changes against the good commit.

use std::rc::Rc;

use crdmatrix_core::{Release, Version};
use crdmatrix_diagnostics::diff::{DiffOptions, Severity};
use crdmatrix_validator::Cause;

use super::change::format_field_path;
use super::failure::{Evaluation, Failure, FailureKey};
use crate::Error;
use crate::config::SetSpec;
use crate::diff::{AllowList, DiffRequest, ReportedChange, confirm_counterexamples};
use crate::executor::PlanExecutor;
use crate::job::build_document_info;
use crate::sources::Inputs;

/// Returns the breaking changes from `old` to `new`. With `server`, omits those whose counterexample it refutes.
pub(super) fn evaluate_changes(
    [old, new]: [&Inputs; 2],
    allow_list: &AllowList,
    release: Release,
    server: Option<(&mut dyn PlanExecutor, Version)>,
) -> Result<Evaluation, Error> {
    let options = DiffOptions { releases: &[release], should_include_existing_differences: false };
    let request =
        DiffRequest { names: [""; 2], inputs: [old, new], options, allow_list, failing_severity: Severity::Breaking };
    let mut report = request.compare_inputs();
    if let Some((executor, version)) = server {
        confirm_counterexamples(&mut report, executor, &[version]);
    }
    if let Some(failure) = report.servers.iter().find_map(|server| server.error.clone()) {
        return Err(Error::Server(failure.into()));
    }
    let mut evaluation = Evaluation::from_input_errors(report.input_errors.iter().map(|error| &error.message));
    evaluation.has_verdicts = !report.crd_names.is_empty();
    for reported in
        report.changes.iter().filter(|reported| reported.is_failure && reported.diverging_versions.is_empty())
    {
        // A CRD in a file that cannot be parsed is not removed.
        if !reported.change.location.is_empty() || new.errors.is_empty() {
            evaluation.failures.push(create_failure(reported));
        }
    }
    Ok(evaluation)
}

fn create_failure(reported: &ReportedChange) -> Failure {
    let (change, source) = (&reported.change, reported.source);
    let subject = build_document_info(&SetSpec::default(), source.file, source.document, None);
    let object = [subject.kind.clone(), "".into(), subject.name.clone()];
    Failure {
        key: FailureKey {
            object,
            field: change.format_subject(),
            normalized_message: change.format_summary(),
            ordinal: 0,
        },
        subject,
        cause: Rc::new(Cause {
            field: format_field_path(&reported.location.path),
            reason: change.kind.name().to_owned(),
            message: change.format_summary(),
            ..Cause::default()
        }),
        document: source.document.yaml.clone(),
        crd: None,
    }
}
