//! Source locations of values, and of character ranges within scalars.

use std::ops::Range;

use crate::scalar::unescape;
use crate::{PathSegment, Source};

/// The YAML style of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// After `|` or `>`.
    BlockScalar,
    BlockList,
    BlockMap,
    FlowList,
    FlowMap,
}

/// The source location of a value. An aliased value is located at its anchor.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// The 1-based line of the key, or of the value if it has no key.
    pub line: usize,
    /// The 1-based column on that line.
    pub column: usize,
    /// The byte range of the key; `None` for a list item and for the root.
    pub key: Option<Range<usize>>,
    /// The byte range of the value, including quotes or brackets. An absent value is an empty range after the `:`.
    pub value: Range<usize>,
    /// The YAML style of the value.
    pub style: Style,
    /// The path from the document's root to the value.
    pub path: Vec<PathSegment>,
    /// Whether this is the requested field, as opposed to its nearest ancestor.
    pub is_exact: bool,
}

impl Location {
    /// Maps `range` within this scalar's value `text` to a byte range in `source`.
    pub fn map_range_to_source(&self, source: &Source, text: &str, range: Range<usize>) -> Option<Range<usize>> {
        // Folding and indentation change only whitespace, so the other characters correspond one to one.
        let count_non_whitespace = |text: &str| text.chars().filter(|character| !character.is_whitespace()).count();
        let (prefix_count, range_count) =
            (count_non_whitespace(text.get(..range.start)?), count_non_whitespace(text.get(range)?));
        let mut characters = self
            .iter_characters(source)
            .filter(|(character, _)| !character.is_whitespace())
            .skip(prefix_count)
            .take(range_count);
        let (_, first) = characters.next()?;
        Some(first.start..characters.last().map_or(first.end, |(_, last)| last.end))
    }

    /// Yields the scalar's source characters, with escapes decoded, and the byte range of each.
    fn iter_characters(&self, source: &Source) -> impl Iterator<Item = (char, Range<usize>)> {
        let (text, Range { start, end }) = (source.text(), self.value.clone());
        let (mut offset, end) = match self.style {
            Style::SingleQuoted | Style::DoubleQuoted => (start + 1, end - 1),
            Style::BlockScalar => (text[start..end].find(['\n', '\r']).map_or(end, |header| start + header), end),
            _ => (start, end),
        };
        std::iter::from_fn(move || {
            let rest = text.get(offset..end)?;
            let (character, length) = match (self.style, rest.chars().next()?) {
                (Style::SingleQuoted, '\'') => ('\'', 2),
                (Style::DoubleQuoted, '\\') => unescape(rest, true).unwrap_or((' ', 1)),
                (_, character) => (character, character.len_utf8()),
            };
            offset += length;
            Some((character, offset - length..offset))
        })
    }
}
