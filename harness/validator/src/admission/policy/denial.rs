//! The results of policies that are not an acceptance.

use std::fmt;

use crdmatrix_core::Str;
use crdmatrix_core::go::strconv;

use crate::admission::kinds::MUTATING_POLICY;
use crate::{Cause, ErrorKind, FieldError, Rejection, Verdict};

/// One reason for which a policy denies a request. It displays as the server's message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PolicyDenial {
    /// `ValidatingAdmissionPolicy` or `MutatingAdmissionPolicy`.
    pub policy_kind: Str,
    /// The name of the policy.
    pub policy_name: Str,
    /// `None` if the policy itself is misconfigured.
    pub binding_name: Option<Str>,
    /// The field of the policy that causes the denial, such as `spec.validations[0].expression`.
    pub field_path: Str,
    /// The policy's message, or the error.
    pub detail: String,
    /// The HTTP status, if the validation has a `reason` other than `Invalid`.
    pub code: Option<u16>,
}

impl PolicyDenial {
    /// Returns the cause that the server reports.
    pub fn to_cause(&self) -> Cause {
        let error = FieldError::without_type("", self.to_string(), ErrorKind::Other);
        Cause { message: error.detail.clone(), error: Some(error.into()), ..Cause::default() }
    }
}

impl fmt::Display for PolicyDenial {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { policy_kind, policy_name, detail, .. } = self;
        let is_mutating = policy_kind == MUTATING_POLICY.kind;
        let noun = if is_mutating { "policy" } else { policy_kind };
        match &self.binding_name {
            Some(binding_name) => write!(formatter, "{noun} '{policy_name}' with binding '{binding_name}'")?,
            None if is_mutating => write!(formatter, "{noun} {}", strconv::quote(policy_name))?,
            None => write!(formatter, "{noun} '{policy_name}'")?,
        }
        write!(formatter, " denied request: {detail}")
    }
}

/// The reason why only a real cluster can evaluate a policy. The object is then not validated.
#[derive(Debug)]
pub(super) struct Unpredictable(pub(super) String);

impl From<Unpredictable> for Rejection {
    fn from(Unpredictable(reason): Unpredictable) -> Self {
        Verdict::skipped(reason).into()
    }
}
