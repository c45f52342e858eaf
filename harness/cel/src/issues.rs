//! Compile errors, formatted as cel-go formats them.

use std::fmt::{self, Display};

use crdmatrix_core::Str;

const MAX_REPORTED_ERRORS: usize = 100;
const MAX_SNIPPET_BYTES: usize = 16_384;

/// crdmatrix's own error for expressions that grow exponentially, which would also exhaust an API server.
pub const TOO_COMPLEX_MESSAGE: &str = "expression is too complex: its macros or types exceed 1,000,000 nodes";

/// The message prefix for an expression that panics the API server's compiler, which fails the whole request.
pub const PANIC_MESSAGE_PREFIX: &str = "this release panics, and drops the connection, on";

/// The category of an [`Issue`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum IssueKind {
    /// The source does not match the grammar. The message starts with `Syntax error`.
    Syntax,
    /// The object type has no field with this name.
    UndefinedField(Str),
    /// No variable, type or function has this name.
    UndeclaredReference(Str),
    /// The function with this name has no overload for the argument types.
    NoMatchingOverload(Str),
    /// A subexpression does not have the type that its context requires.
    TypeMismatch,
    /// The API server's compiler panics. The message is crdmatrix's own.
    ServerPanic,
    /// Any other error, such as an invalid literal or macro argument, or an exceeded limit.
    Other,
}

/// One syntax or type error.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Issue {
    /// The category.
    pub kind: IssueKind,
    /// The byte offset in the source, if the error has a location. For a selection it is the offset of the dot, and
    /// for a call that of the opening parenthesis.
    pub offset: Option<usize>,
    /// cel-go's message, without the location and the source snippet.
    pub message: String,
}

/// The errors of one expression, ordered by offset. They display as cel-go formats them.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Issues {
    source: Str,
    issues: Vec<Issue>,
    truncated_count: usize,
    /// Whether an error at the start of a line is located after the end of the previous line.
    uses_previous_line: bool,
}

impl Issues {
    /// Returns the expression that the offsets refer to.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Iterates over the errors. Like cel-go, the compiler keeps only the first 100.
    pub fn iter(&self) -> std::slice::Iter<'_, Issue> {
        self.issues.iter()
    }

    /// Returns the 1-based line and column that the API server prints for `issue`, if it has a location.
    pub fn get_position(&self, issue: &Issue) -> Option<(usize, usize)> {
        let (before, _) = self.split_source(issue)?;
        let line_prefix = before.rsplit('\n').next().unwrap_or("");
        Some((before.split('\n').count(), line_prefix.chars().count() + 1 + self.get_offset_shift(issue)))
    }

    /// Splits the source at the printed location of `issue`.
    fn split_source(&self, issue: &Issue) -> Option<(&str, &str)> {
        self.source.split_at_checked(issue.offset? - self.get_offset_shift(issue))
    }

    fn get_offset_shift(&self, issue: &Issue) -> usize {
        usize::from(self.uses_previous_line && is_at_line_start(&self.source, issue))
    }
}

impl Display for Issues {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines: Vec<_> = self.iter().map(|issue| format_issue(self, issue)).collect();
        if self.truncated_count > 0 {
            lines.push(format!("{} more errors were truncated", self.truncated_count));
        }
        f.write_str(&lines.join("\n"))
    }
}

/// Accumulates errors during parsing or checking.
#[derive(Debug, Default)]
pub struct IssueCollector {
    issues: Vec<Issue>,
    truncated_count: usize,
}

impl IssueCollector {
    pub fn report_issue(&mut self, kind: IssueKind, offset: Option<usize>, message: impl Display) {
        if self.issues.len() < MAX_REPORTED_ERRORS {
            self.issues.push(Issue { kind, offset, message: message.to_string() });
        } else {
            self.truncated_count += 1;
        }
    }

    pub fn report_error(&mut self, offset: Option<usize>, message: impl Display) {
        self.report_issue(IssueKind::Other, offset, message);
    }

    pub fn report_syntax_error(&mut self, offset: usize, message: impl Display) {
        self.report_issue(IssueKind::Syntax, Some(offset), format_args!("Syntax error: {message}"));
    }

    pub fn report_undefined_field(&mut self, offset: Option<usize>, field: &str) {
        self.report_issue(IssueKind::UndefinedField(field.into()), offset, format_args!("undefined field '{field}'"));
    }

    pub fn append(&mut self, other: Self) {
        other.issues.into_iter().for_each(|issue| self.report_issue(issue.kind, issue.offset, issue.message));
        self.truncated_count += other.truncated_count;
    }

    pub fn is_empty(&self) -> bool {
        self.issues.is_empty()
    }

    /// Returns the errors of `source`. `uses_previous_line` is called only if an error is at the start of a line.
    pub fn finish(self, source: &str, uses_previous_line: impl FnOnce() -> bool) -> Issues {
        let Self { mut issues, truncated_count } = self;
        issues.sort_by_key(|issue| issue.offset);
        let uses_previous_line = issues.iter().any(|issue| is_at_line_start(source, issue)) && uses_previous_line();
        Issues { source: source.into(), issues, truncated_count, uses_previous_line }
    }
}

fn is_at_line_start(source: &str, issue: &Issue) -> bool {
    issue.offset.and_then(|offset| source.get(..offset)).is_some_and(|prefix| prefix.ends_with('\n'))
}

fn format_issue(issues: &Issues, issue: &Issue) -> String {
    let (source, message) = (issues.source(), &issue.message);
    let (Some((before, after)), Some((line, column))) = (issues.split_source(issue), issues.get_position(issue)) else {
        return format!("ERROR: <input>:-1:0: {message}");
    };
    let before = before.rsplit('\n').next().unwrap_or("");
    let after = after.split('\n').next().unwrap_or("");
    let header = format!("ERROR: <input>:{line}:{column}: {message}");
    if source.is_empty() || before.len() + after.len() > MAX_SNIPPET_BYTES {
        return header;
    }
    let snippet = [before, after].concat().replace('\t', " ");
    let dots: String = before.chars().map(|character| if character.is_ascii() { '.' } else { '\u{ff0e}' }).collect();
    let caret = if after.starts_with(|character: char| !character.is_ascii()) { '\u{ff3e}' } else { '^' };
    format!("{header}\n | {snippet}\n | {dots}{caret}")
}
