//! Replacements of byte ranges.

use std::ops::Range;

/// A replacement of a byte range in a source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextEdit {
    /// The byte range to replace.
    pub span: Range<usize>,
    /// The replacement text.
    pub text: String,
}

impl TextEdit {
    /// Returns `text` with `edits` applied, or `None` if they overlap. Duplicates, as from an alias, are applied once.
    pub fn apply_all(edits: Vec<TextEdit>, text: &str) -> Option<String> {
        Self::apply_in_span(edits, text, 0..text.len())
    }

    /// Returns `span` of `text` with `edits` applied, or `None` if they overlap or lie outside `span`.
    pub(super) fn apply_in_span(mut edits: Vec<TextEdit>, text: &str, span: Range<usize>) -> Option<String> {
        // The sort is stable, so insertions at one offset keep their order.
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        edits.dedup();
        let (mut output, mut copied_end) = (String::with_capacity(span.len()), span.start);
        for edit in &edits {
            output.extend([text.get(copied_end..edit.span.start)?, &edit.text]);
            copied_end = edit.span.end;
        }
        Some(output + text.get(copied_end..span.end)?)
    }
}
