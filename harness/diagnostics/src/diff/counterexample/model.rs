//! A counterexample, and the check that a server's verdicts show it.

use crdmatrix_core::{Value, Version};
use crdmatrix_validator::{Cause, ErrorKind, Outcome, Verdict};
use crdmatrix_yaml::{PathSegment, get_at_path, resolve_field_path};

use crate::messages;

/// Requests that succeed with the old CRD. With the new CRD, the last one fails or loses data.
#[derive(Debug, Clone)]
pub struct Counterexample {
    /// The old and the new CRD, each with its requests.
    pub sides: [Side; 2],
    /// What happens to the last request under the new CRD.
    pub effect: Effect,
    /// The error or the warning that shows the effect.
    pub message: String,
    /// The Kubernetes versions on which the validator predicts the effect.
    pub versions: Vec<Version>,
    /// Those of `versions` that still accept an update of the stored object that leaves the value unchanged. `None`
    /// if the effect is not a rejection of a value that can be stored.
    pub ratcheting_versions: Option<Vec<Version>>,
}

/// A CRD and the requests that are sent after it. A conversion webhook is removed, because it is never called.
#[derive(Debug, Clone)]
#[allow(missing_docs)]
pub struct Side {
    pub crd: Value,
    pub writes: Vec<Write>,
}

/// A create, or an update if an earlier write created the object.
#[derive(Debug, Clone, PartialEq)]
pub struct Write {
    /// The request body.
    pub object: Value,
    /// Whether the request goes to the status subresource.
    pub is_status: bool,
}

/// What the new CRD does with the last request of a counterexample.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// The API version is not served.
    NotServed,
    /// The request is rejected with a cause that has this field and reason.
    #[allow(missing_docs)]
    Rejected { field: String, reason: String },
    /// The value at this path is not stored.
    Pruned(Vec<PathSegment>),
}

impl Write {
    /// Returns the `field` of a cause relative to the root. In a status write, older versions omit `status`.
    pub(super) fn qualify_field(&self, field: &str) -> String {
        let first_name = field.split(['.', '[']).next().unwrap_or_default();
        let is_relative = self.is_status && field != "<nil>" && self.object.get(first_name).is_none();
        if is_relative { format!("status.{field}") } else { field.to_owned() }
    }

    /// Returns the path of the value that `cause` refers to, or of its nearest ancestor in the request body.
    pub(super) fn locate_cause(&self, cause: &Cause) -> Vec<PathSegment> {
        let field = match cause.error.as_ref().map(|error| &error.kind) {
            // These errors name the value only in their detail, relative to the validated part of the object.
            Some(ErrorKind::JunctorFailed(path) | ErrorKind::OutOfRange(path)) if self.is_status => {
                format!("status.{path}")
            }
            Some(ErrorKind::JunctorFailed(path) | ErrorKind::OutOfRange(path)) => path.clone(),
            _ => self.qualify_field(&cause.field),
        };
        resolve_field_path(&self.object, &field).0
    }
}

impl Effect {
    /// Returns the name that reports use.
    pub fn name(&self) -> &'static str {
        match self {
            Self::NotServed => "not-served",
            Self::Rejected { .. } => "rejected",
            Self::Pruned(_) => "pruned",
        }
    }

    /// Returns true if the verdicts `old` and `new` on `write` differ by this effect.
    pub(super) fn is_shown_by(&self, write: &Write, old: &Verdict, new: &Verdict) -> bool {
        let object = &write.object;
        match self {
            Self::NotServed => new.code == Some(404),
            Self::Rejected { field, reason } => {
                // An error without a field has the path `status` in a status write of a newer version.
                let is_same_field = |cause: &Cause| {
                    write.qualify_field(&cause.field) == *field
                        || (write.is_status
                            && [&cause.field, field].iter().all(|field| ["<nil>", "status"].contains(&field.as_str())))
                };
                new.outcome == Outcome::Rejected
                    && new.causes.iter().any(|cause| cause.reason == *reason && is_same_field(cause))
            }
            Self::Pruned(path) => {
                let [old_value, new_value] =
                    [old, new].map(|verdict| verdict.stored.as_ref().and_then(|stored| get_at_path(stored, path)));
                find_pruning_warning(object, path, new).is_some()
                    || (new.is_accepted() && old_value == get_at_path(object, path) && old_value != new_value)
                    || (new.is_accepted() && old_value.is_some() && new_value.is_none())
            }
        }
    }
}

/// Returns the warning in `verdict` that the field at `path` in `object` is unknown.
pub(super) fn find_pruning_warning<'a>(
    object: &Value,
    path: &[PathSegment],
    verdict: &'a Verdict,
) -> Option<&'a String> {
    verdict.warnings.iter().find(|warning| {
        messages::parse_unknown_field(warning).is_some_and(|field| resolve_field_path(object, field).0 == path)
    })
}

impl Counterexample {
    /// Returns true if `old` and `new`, a server's verdicts on the writes of each side, show the effect.
    pub fn is_confirmed_by(&self, old: &[Verdict], new: &[Verdict]) -> bool {
        let (Some(write), Some(old_verdict), Some((new_verdict, new_setup))) =
            (self.sides[1].writes.last(), old.last(), new.split_last())
        else {
            return false;
        };
        new.len() == self.sides[1].writes.len()
            && old.iter().chain(new_setup).all(Verdict::is_accepted)
            && self.effect.is_shown_by(write, old_verdict, new_verdict)
    }
}
