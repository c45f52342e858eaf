//! Matches a rejection against `expectedError` or `expectedStatusError`.

use std::fmt;

use crdmatrix_core::go::strconv;
use crdmatrix_core::{GroupKind, ObjectView, Value};
use crdmatrix_diagnostics::messages::get_cause_error;
use crdmatrix_validator::{Cause, ErrorKind, Verdict};

#[derive(Debug)]
pub(super) enum ExpectedError {
    /// A part of the message that a Go client gets.
    Substring(String),
    /// Each pattern must match a cause, and each cause a pattern.
    Causes(Vec<CausePattern>),
}

/// An omitted key matches every cause.
#[derive(Debug, Default)]
pub(super) struct CausePattern {
    pub field: Option<String>,
    /// With or without the prefix `FieldValue`.
    pub reason: Option<String>,
    /// A part of `field: message`.
    pub message: Option<String>,
}

impl ExpectedError {
    /// Returns a description of the mismatch, if `verdict`, the rejection of `object`, is not this error.
    pub fn find_mismatch(&self, verdict: &Verdict, object: &Value) -> Option<String> {
        let patterns = match self {
            Self::Substring(expected) => {
                let is_match = contains_in_any_order(&format_header(verdict, object), &list_errors(verdict), expected);
                return (!is_match).then(|| format!("the error does not contain {self}"));
            }
            Self::Causes(patterns) => patterns,
        };
        let message_cause = [Cause { message: verdict.message.clone(), ..Cause::default() }];
        let causes = if verdict.causes.is_empty() { &message_cause[..] } else { &verdict.causes };
        if let Some(pattern) = patterns.iter().find(|pattern| !causes.iter().any(|cause| pattern.matches(cause))) {
            return Some(format!("no cause matches {pattern}"));
        }
        let is_expected = |cause: &Cause| {
            patterns.iter().any(|pattern| pattern.matches(cause))
                || get_cause_error(cause).kind == ErrorKind::RulesNotChecked
        };
        let unexpected = causes.iter().find(|cause| !is_expected(cause))?;
        Some(format!("this cause is not expected: {}", format_cause(unexpected)))
    }
}

impl CausePattern {
    fn matches(&self, cause: &Cause) -> bool {
        let has_reason = |reason: &String| reason == &cause.reason || format!("FieldValue{reason}") == cause.reason;
        self.field.as_ref().is_none_or(|field| *field == cause.field)
            && self.reason.as_ref().is_none_or(has_reason)
            && self.message.as_ref().is_none_or(|message| format_cause(cause).contains(message))
    }
}

impl fmt::Display for ExpectedError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Substring(text) => write!(f, "`{text}`"),
            Self::Causes(patterns) => {
                f.write_str(&patterns.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and "))
            }
        }
    }
}

impl fmt::Display for CausePattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let keys = [("field", &self.field), ("reason", &self.reason), ("message", &self.message)];
        let parts: Vec<_> =
            keys.iter().filter_map(|(key, value)| Some(format!("{key}: {}", value.as_ref()?))).collect();
        write!(f, "{{{}}}", parts.join(", "))
    }
}

fn format_cause(cause: &Cause) -> String {
    if cause.field.is_empty() { cause.message.clone() } else { cause.to_string() }
}

/// Returns the distinct causes of a rejection as text, or its message if it has none.
pub(super) fn list_errors(verdict: &Verdict) -> Vec<String> {
    if verdict.causes.is_empty() {
        return vec![verdict.message.clone()];
    }
    let mut seen = foldhash::HashSet::default();
    verdict.causes.iter().map(format_cause).filter(|text| seen.insert(text.clone())).collect()
}

/// Returns the text that precedes the causes in the server's message. A policy's denial lacks the resource name.
fn format_header(verdict: &Verdict, object: &Value) -> String {
    let (GroupKind { group, kind }, name) =
        (ObjectView(object).group_kind(), strconv::quote(ObjectView(object).name()));
    match verdict.causes.first() {
        None => String::new(),
        Some(cause) if cause.reason.is_empty() => format!("{group} {name} is forbidden: "),
        Some(_) if group.is_empty() => format!("{kind} {name} is invalid: "),
        Some(_) => format!("{kind}.{group} {name} is invalid: "),
    }
}

/// Returns true if `expected` is a part of `header[cause, cause]` for some order of `causes`. A server visits the
/// fields of an object in random order.
fn contains_in_any_order(header: &str, causes: &[String], expected: &str) -> bool {
    if let [cause] = causes {
        return format!("{header}{cause}").contains(expected);
    }
    let (opening, causes) = (format!("{header}["), causes.iter().map(String::as_str).collect::<Vec<_>>());
    let starts_in_cause = |index: usize| {
        causes[index].contains(expected)
            || iter_remainders(causes[index], expected).any(|rest| matches_after_cause(rest, &causes, index, false))
    };
    opening.contains(expected)
        || iter_remainders(&opening, expected).any(|rest| matches_at_cause(rest, &causes, true))
        || (0..causes.len()).any(starts_in_cause)
}

/// Returns the rest of `expected` after each of its non-empty prefixes that `text` ends with.
fn iter_remainders<'a>(text: &str, expected: &'a str) -> impl Iterator<Item = &'a str> {
    let splits = (1..expected.len()).filter_map(|length| expected.split_at_checked(length));
    splits.filter(move |(prefix, _)| text.ends_with(prefix)).map(|(_, rest)| rest)
}

/// Returns true if `rest` matches from the start of one of `unused`. If `is_anchored`, the match began at the opening
/// bracket, so none of `unused` can precede it.
fn matches_at_cause(rest: &str, unused: &[&str], is_anchored: bool) -> bool {
    unused.iter().enumerate().any(|(index, cause)| {
        cause.starts_with(rest)
            || rest.strip_prefix(cause).is_some_and(|rest| matches_after_cause(rest, unused, index, is_anchored))
    })
}

/// Returns true if `rest` matches from the end of `causes[index]`.
fn matches_after_cause(rest: &str, causes: &[&str], index: usize, is_anchored: bool) -> bool {
    let unused = [&causes[..index], &causes[index + 1..]].concat();
    match rest {
        "]" => !is_anchored || unused.is_empty(),
        "," => !unused.is_empty(),
        _ => rest.strip_prefix(", ").is_some_and(|rest| matches_at_cause(rest, &unused, is_anchored)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn substring_matches_some_order_of_the_causes() {
        let causes = ["a: one", "b: two, 2", "c: three"].map(String::from);
        for (expected, is_match) in [
            ("two, 2", true),
            ("W is invalid", true),
            ("invalid: [c: three, a: o", true),
            ("[c: three, a: one, b: two, 2]", true),
            ("ee, b: two", true),
            ("one]", true),
            ("[c: three, a: one]", false),
            ("invalid: a: one", false),
            ("one, a: one", false),
            ("one, two", false),
            ("é", false),
        ] {
            assert_eq!(contains_in_any_order("W is invalid: ", &causes, expected), is_match, "{expected}");
        }
        assert!(contains_in_any_order("W is invalid: ", &causes[..1], "invalid: a: one"));
        assert!(!contains_in_any_order("W is invalid: ", &causes[..1], "[a: one]"));
    }
}
