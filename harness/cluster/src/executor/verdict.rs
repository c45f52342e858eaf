//! Converts server responses to verdicts.

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_validator::{Cause, Verdict};

use crate::api::Response;

/// Returns the verdict with the stored object. The response contains the object as stored, even for a dry run.
pub(super) fn with_stored(submitted: &Value, response: &Response) -> Verdict {
    match response.parse_json() {
        Ok(stored) => Verdict { warnings: response.warnings.clone(), ..Verdict::accepted(submitted, stored) },
        Err(_) => without_stored(response),
    }
}

/// Like [`with_stored`], for a status update.
pub(super) fn from_status_response(submitted: &Value, response: &Response) -> Verdict {
    match response.parse_json() {
        Ok(stored) => Verdict { warnings: response.warnings.clone(), ..Verdict::accepted_status(submitted, stored) },
        Err(_) => without_stored(response),
    }
}

/// Returns the verdict without the stored object, for when it is irrelevant or would differ on a real cluster.
pub(super) fn without_stored(response: &Response) -> Verdict {
    let verdict = if response.is_success() { Verdict::accepted_without_object() } else { from_rejection(response) };
    Verdict { warnings: response.warnings.clone(), stored: None, ..verdict }
}

fn from_rejection(response: &Response) -> Verdict {
    let causes = response.get_causes();
    // Only the denial of an admission policy has a cause without a reason, and it can have another code.
    let is_denial = matches!(response.code, 403 | 413) && causes.iter().all(|cause| cause.reason.is_none());
    if causes.is_empty() || !(response.code == 422 || is_denial) {
        return Verdict::rejected(response.code, response.get_message());
    }
    let causes = causes.into_iter().map(|cause| Cause {
        field: cause.field.unwrap_or_default(),
        reason: cause.reason.unwrap_or_default(),
        message: cause.message.unwrap_or_default(),
        ..Cause::default()
    });
    Verdict { code: Some(response.code), ..Verdict::invalid(causes.collect()) }
}

pub(super) fn skip_for_missing_namespace(object: &Value) -> Verdict {
    Verdict::skipped(format!(
        "the cluster has no namespace {}, and crdmatrix does not create one",
        ObjectView(object).request_namespace()
    ))
}

pub(super) fn skip_for_admission_scope() -> Verdict {
    Verdict::skipped("the input's admission configuration applies to it, and is not installed on an existing cluster")
}

pub(super) fn skip_for_conversion_webhook() -> Verdict {
    Verdict::skipped("the result depends on the conversion webhook, which is never called")
}

pub(super) fn skip_for_unstored_object() -> Verdict {
    Verdict::skipped("it updates an object that a dry run did not store")
}
