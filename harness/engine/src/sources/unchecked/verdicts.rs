//! Removes the errors and warnings that are about a placeholder, and not about the user's value.

use crdmatrix_core::Value;
use crdmatrix_diagnostics::messages::{get_cause_error, get_field_errors};
use crdmatrix_validator::{FieldError, Outcome, Verdict};
use crdmatrix_yaml::{PathSegment, resolve_field_path};

use super::UncheckedFields;

/// The start of the warning for a TLS Secret whose key pair does not parse.
const KEY_PAIR_WARNING_PREFIX: &str = "tls: ";

impl UncheckedFields {
    pub(super) fn contains_path(&self, path: &[PathSegment]) -> bool {
        self.fields.iter().any(|field| field.path == path)
    }
}

/// Returns the path in `object` of the value that `error` is about, or of its nearest ancestor.
pub(super) fn resolve_error_path(object: &Value, error: &FieldError) -> Vec<PathSegment> {
    resolve_field_path(object, error.kind.get_value_path().unwrap_or(&error.field)).0
}

/// Returns `verdict`, the response to `object`, without what it says about the `unchecked` fields. If only their errors
/// kept other fields from being validated, the verdict is a skip.
pub(crate) fn remove_placeholder_errors(verdict: &Verdict, object: &Value, unchecked: &UncheckedFields) -> Verdict {
    let mut verdict = verdict.clone();
    verdict.warnings.retain(|warning| {
        let field = warning.split(": ").next().unwrap_or_default();
        !warning.starts_with(KEY_PAIR_WARNING_PREFIX) && !unchecked.contains_path(&resolve_field_path(object, field).0)
    });
    if verdict.outcome != Outcome::Rejected {
        return verdict;
    }
    if ["apiVersion", "kind"].into_iter().any(|key| unchecked.contains_path(&[key.into()])) {
        return Verdict::skipped("its apiVersion or kind is encrypted, or is an unresolved variable");
    }
    let is_unchecked = |error: &FieldError| unchecked.contains_path(&resolve_error_path(object, error));
    let errors = get_field_errors(&verdict);
    let Some(field) = errors.iter().find(|error| is_unchecked(error)).map(|error| error.field.clone()) else {
        return verdict;
    };
    if errors.iter().any(|error| !is_unchecked(error) && !error.kind.is_secondary()) {
        verdict.causes.retain(|cause| !is_unchecked(&get_cause_error(cause)));
        verdict
    } else if verdict.causes.is_empty() || errors.iter().any(|error| error.kind.is_secondary()) {
        Verdict::skipped(format!("the value of {field} is unknown, and no placeholder lets validation continue"))
    } else {
        Verdict { warnings: verdict.warnings, ..Verdict::accepted_without_object() }
    }
}
