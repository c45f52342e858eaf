//! The kinds of validation error that callers handle differently.

use crdmatrix_cel::{CompileError, Issue, IssueKind, Issues};
use crdmatrix_core::List;
use crdmatrix_core::schema::SchemaType;

/// What a [`FieldError`](crate::FieldError) means. Every kind can also be recognized in a real server's message, so
/// that predicted and received verdicts are diagnosed alike.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// Any other error, including the failure of a rule that has its own message.
    #[default]
    Other,
    /// No established CRD serves the object's kind and version.
    NotServed,
    /// The object's managed fields name this API version, which its CRD no longer has.
    UnknownVersion(String),
    /// The server panics on the request. crdmatrix writes this message, because the server sends no response.
    ServerPanic,
    /// Server-side apply found a field that the schema does not declare.
    UndeclaredField,
    /// A value cannot be decoded into the Go type of a built-in kind. The error has no field.
    Undecodable,
    /// A list that server-side apply merges by key has two items with the same key.
    DuplicateListKey,
    /// An update changes a field of a built-in kind that cannot change.
    Immutable,
    /// A workload's selector does not match the labels of its pod template.
    SelectorMismatch,
    /// The value does not have this type.
    TypeMismatch(SchemaType),
    /// The value is not one of these strings.
    UnsupportedValue(List),
    /// The value at this path fails `allOf`, `anyOf`, `oneOf` or `not`. The error's own field omits the path.
    JunctorFailed(String),
    /// The number at this path does not fit its type or format. The error's own field omits the path.
    OutOfRange(String),
    /// A CRD's name is not its plural followed by its group.
    CrdNameMismatch,
    /// A structural schema does not allow the keyword inside a junctor.
    NotStructural,
    /// A CEL expression has these syntax or type errors.
    CompilationFailed(Vec<CompileIssue>),
    /// A CEL expression does not have the required result type.
    WrongResultType,
    /// The estimated cost of one CEL expression exceeds its budget.
    ExpressionOverBudget,
    /// The total estimated cost of a schema's expressions exceeds its budget.
    SchemaOverBudget,
    /// The expression is among the most expensive ones of a schema that is over budget.
    SchemaCostContributor,
    /// Other errors prevented the evaluation of the rules.
    RulesNotChecked,
    /// A rule without its own message evaluated to false.
    RuleFailed,
    /// The evaluation of a rule ended with an error, or exceeded a cost limit.
    RuleEvaluationFailed,
}

/// One syntax or type error in a CEL expression.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CompileIssue {
    /// The 1-based line and column, in characters, as the release reports them; `None` for the whole expression.
    pub position: Option<(usize, usize)>,
    /// The first line of the compiler's message.
    pub message: String,
    /// What the issue means.
    pub kind: CompileIssueKind,
}

/// What a [`CompileIssue`] means.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum CompileIssueKind {
    /// The expression selects this field, which the schema does not declare.
    UndefinedField(String),
    /// The expression uses this variable or function, which the environment does not declare.
    UndeclaredReference(String),
    /// The compiler panics on the expression.
    ServerPanic,
    /// Any other issue.
    Other,
}

impl CompileIssue {
    fn new(issue: &Issue, issues: &Issues) -> Self {
        let kind = match &issue.kind {
            IssueKind::UndefinedField(name) => CompileIssueKind::UndefinedField(name.to_string()),
            IssueKind::UndeclaredReference(name) => CompileIssueKind::UndeclaredReference(name.to_string()),
            IssueKind::ServerPanic => CompileIssueKind::ServerPanic,
            _ => CompileIssueKind::Other,
        };
        let message = issue.message.lines().next().unwrap_or_default().to_owned();
        Self { position: issues.get_position(issue), message, kind }
    }
}

impl ErrorKind {
    pub(crate) fn from_compile_error(error: &CompileError) -> Self {
        match error {
            CompileError::Invalid(issues) => {
                Self::CompilationFailed(issues.iter().map(|issue| CompileIssue::new(issue, issues)).collect())
            }
            CompileError::WrongResultType { .. } => Self::WrongResultType,
            CompileError::Instantiation(_) if error.is_server_panic() => Self::ServerPanic,
            CompileError::Instantiation(_) => Self::Other,
        }
    }

    /// Returns the kind for a value that does not have the OpenAPI type or format `expected`. Of several types, as in
    /// `integer,string`, the first one is used.
    pub fn from_expected_type(expected: &str) -> Self {
        Self::TypeMismatch(SchemaType::from_name(expected.split(',').next().unwrap_or_default()))
    }

    /// Returns true if the server panics, in its CEL compiler or elsewhere.
    pub fn is_server_panic(&self) -> bool {
        match self {
            Self::CompilationFailed(issues) => issues.iter().any(|issue| issue.kind == CompileIssueKind::ServerPanic),
            kind => *kind == Self::ServerPanic,
        }
    }

    /// Returns true if the error only follows from other errors, and disappears when those are fixed.
    pub fn is_secondary(&self) -> bool {
        matches!(self, Self::RulesNotChecked | Self::SchemaCostContributor)
    }

    /// Returns true if the estimated cost of an expression, or a schema's total, exceeds its budget.
    pub fn is_over_budget(&self) -> bool {
        matches!(self, Self::ExpressionOverBudget | Self::SchemaOverBudget)
    }

    /// Returns the path of the invalid value, for the errors that report it only in their detail.
    pub fn get_value_path(&self) -> Option<&str> {
        match self {
            Self::JunctorFailed(path) | Self::OutOfRange(path) if !path.is_empty() => Some(path),
            _ => None,
        }
    }
}
