//! Finds known values in text, and replaces spans of text.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use crdmatrix_core::go::{json, strconv};

/// The text that replaces a value.
pub const REDACTED: &str = "<redacted>";

/// From this length, a value with a digit or punctuation is unlikely to occur in a message by coincidence.
const MIN_DISTINCTIVE_LENGTH: usize = 6;
/// From this length, the same holds for a value that has only letters.
const MIN_DISTINCTIVE_WORD_LENGTH: usize = 16;

/// One occurrence of a value, with the text on both sides.
pub(super) struct Occurrence<'a> {
    pub before: &'a str,
    pub value: &'a str,
    pub after: &'a str,
}

impl Occurrence<'_> {
    pub fn is_distinctive(&self) -> bool {
        let is_word = self.value.chars().all(char::is_alphabetic);
        self.value.len() >= if is_word { MIN_DISTINCTIVE_WORD_LENGTH } else { MIN_DISTINCTIVE_LENGTH }
    }

    pub fn is_whole_word(&self) -> bool {
        !self.before.ends_with(char::is_alphanumeric) && !self.after.starts_with(char::is_alphanumeric)
    }

    /// Returns true if the value is in quotes, or is a list key as in `[port=80]`.
    pub fn is_delimited(&self) -> bool {
        ['"', '`'].into_iter().any(|quote| self.before.ends_with(quote) && self.after.starts_with(quote))
            || self.before.ends_with('=') && self.after.starts_with([',', ']'])
    }
}

/// Searches for many values at once, also in the escaped forms that Go prints.
pub(super) struct ValueMatcher(Option<AhoCorasick>);

impl ValueMatcher {
    pub fn new(values: &[String]) -> Self {
        let mut patterns = BTreeSet::new();
        for value in values {
            for quoted in [strconv::quote(value), json::marshal(&value.as_str().into())] {
                patterns.insert(quoted[1..quoted.len() - 1].to_owned());
            }
            patterns.extend(value.lines().map(str::trim).chain([value.as_str()]).map(str::to_owned));
        }
        patterns.retain(|pattern| !pattern.trim().is_empty() && pattern != REDACTED);
        // This automaton is the fastest to build, and searches only a few messages.
        Self(AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(patterns).ok())
    }

    /// Returns the span of each occurrence in `text` that `is_echo` accepts. If the values exceeded the automaton's
    /// limits, returns all of `text`.
    pub fn find_spans(&self, text: &str, is_echo: impl Fn(&Occurrence) -> bool) -> Vec<Range<usize>> {
        let Some(automaton) = &self.0 else { return std::iter::once(0..text.len()).collect() };
        let spans = automaton.find_overlapping_iter(text).map(|found| found.range());
        spans
            .filter(|span| {
                let (before, after) = (&text[..span.start], &text[span.end..]);
                let is_placeholder = before.ends_with('<') && text[span.start - 1..].starts_with(REDACTED);
                !is_placeholder && is_echo(&Occurrence { before, value: &text[span.clone()], after })
            })
            .collect()
    }
}

/// Replaces each of `spans` in `text`. Overlapping spans share one replacement.
pub(super) fn replace_spans(text: &str, mut spans: Vec<Range<usize>>) -> String {
    spans.retain(|span| !span.is_empty());
    spans.sort_by_key(|span| span.start);
    let (mut output, mut copied_end) = (String::new(), 0);
    for (index, span) in spans.into_iter().enumerate() {
        if index == 0 || span.start > copied_end {
            output.extend([&text[copied_end..span.start], REDACTED]);
        }
        copied_end = copied_end.max(span.end);
    }
    output + &text[copied_end..]
}
