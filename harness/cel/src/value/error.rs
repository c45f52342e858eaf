//! Evaluation errors.

use std::fmt::{self, Display};

use crdmatrix_core::{Str, go};

/// The category of an evaluation error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum EvalErrorKind {
    /// The evaluation exceeded the per-call cost limit.
    CostLimitExceeded,
    /// The arguments of a call match none of its overloads.
    NoSuchOverload,
    /// A selected field or map key is absent.
    NoSuchKey,
    /// The API server panics. It recovers during an evaluation, but not during program instantiation.
    Panic,
    /// A value exceeded a crdmatrix size limit. The API server has none, and would exhaust memory or time.
    SizeLimitExceeded,
    /// The result depends on something that only a real cluster knows. The message says what.
    Unpredictable,
    /// Any other error.
    Other,
}

/// An evaluation error. It displays as the API server's message.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct EvalError {
    /// The category.
    pub kind: EvalErrorKind,
    /// The API server's message.
    pub message: Str,
}

impl EvalError {
    pub(crate) fn new(message: impl Display) -> Self {
        Self::with_kind(EvalErrorKind::Other, message)
    }

    pub(crate) fn with_kind(kind: EvalErrorKind, message: impl Display) -> Self {
        Self { kind, message: ecow::eco_format!("{message}") }
    }

    pub(crate) fn cost_limit_exceeded() -> Self {
        Self::with_kind(EvalErrorKind::CostLimitExceeded, "operation cancelled: actual cost limit exceeded")
    }

    pub(crate) fn no_such_overload() -> Self {
        Self { kind: EvalErrorKind::NoSuchOverload, message: "no such overload".into() }
    }

    /// Like [`Self::no_such_overload`], but the message names the function or signature `call`.
    pub(crate) fn no_such_overload_for(call: impl Display) -> Self {
        Self::with_kind(EvalErrorKind::NoSuchOverload, format_args!("no such overload: {call}"))
    }

    pub(crate) fn no_such_key(key: impl Display) -> Self {
        Self::with_kind(EvalErrorKind::NoSuchKey, format_args!("no such key: {key}"))
    }

    pub(crate) fn no_such_attribute(name: &str) -> Self {
        Self::new(format_args!("no such attribute(s): {name}"))
    }

    pub(crate) fn panic(message: impl Display) -> Self {
        Self::with_kind(EvalErrorKind::Panic, format_args!("internal error: {message}"))
    }

    pub(crate) fn unhashable(go_type: &str) -> Self {
        Self::panic(format_args!("runtime error: hash of unhashable type {go_type}"))
    }

    pub(crate) fn too_large(description: &str) -> Self {
        let message = format_args!("the rule builds {description}, which exceeds the crdmatrix size limit");
        Self { kind: EvalErrorKind::SizeLimitExceeded, ..Self::panic(message) }
    }

    pub(crate) fn unpredictable(reason: &str) -> Self {
        Self::with_kind(EvalErrorKind::Unpredictable, reason)
    }

    /// Returns true if the error aborts the evaluation like a panic, so that no operator can absorb it.
    pub(crate) fn is_panic(&self) -> bool {
        matches!(self.kind, EvalErrorKind::Panic | EvalErrorKind::SizeLimitExceeded | EvalErrorKind::Unpredictable)
    }
}

impl Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for EvalError {}

impl From<go::Error> for EvalError {
    fn from(error: go::Error) -> Self {
        Self::new(error)
    }
}

/// Returns early with an [`EvalError`] that has the formatted message.
macro_rules! fail {
    ($($text:tt)*) => {
        return Err($crate::value::EvalError::new(format_args!($($text)*)))
    };
}
pub(crate) use fail;
