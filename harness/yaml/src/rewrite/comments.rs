//! Finds comments, and the lines that belong to a member of a block collection.

use std::ops::Range;

use crate::Document;

impl Document {
    /// Returns the text of each comment from the document's first token to the comment lines after its last.
    pub fn list_comments(&self) -> Vec<&str> {
        self.find_comments().into_iter().map(|span| &self.source().text()[span]).collect()
    }

    /// Returns the spans of [`Self::list_comments`], in source order.
    pub(super) fn find_comments(&self) -> Vec<Range<usize>> {
        let (text, span) = (self.source().text(), self.span());
        let end = find_member_end(text, span.end, 0);
        let mut scalar_spans = self.list_scalar_spans();
        scalar_spans.sort_by_key(|scalar| scalar.start);
        let mut scalar_spans = scalar_spans.into_iter().peekable();
        let mut comments: Vec<Range<usize>> = Vec::new();
        for offset in memchr::memchr_iter(b'#', &text.as_bytes()[span.start..end]).map(|offset| span.start + offset) {
            while scalar_spans.next_if(|scalar| scalar.end <= offset).is_some() {}
            let is_in_scalar = scalar_spans.peek().is_some_and(|scalar| scalar.start <= offset);
            let is_in_comment = comments.last().is_some_and(|comment| offset < comment.end);
            if !is_in_scalar && !is_in_comment {
                comments.push(offset..find_line_end(text, offset));
            }
        }
        comments
    }
}

pub(super) fn find_line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\r', '\n']).map_or(text.len(), |length| offset + length)
}

/// Returns the end of the previous line if only spaces precede `offset` on its line.
pub(super) fn find_previous_line_end(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches(' ').strip_suffix('\n')?;
    Some(before.strip_suffix('\r').unwrap_or(before).len())
}

/// Returns the indentation of `line` if it contains only a comment.
fn get_comment_indent(line: &str) -> Option<usize> {
    let comment = line.trim_start_matches(' ');
    comment.starts_with('#').then_some(line.len() - comment.len())
}

/// Returns the start of the comment lines at `column` directly above `member_start`, or `member_start` if there are none.
pub(super) fn find_leading_comments(text: &str, member_start: usize, column: usize) -> usize {
    let mut start = member_start;
    while let Some(line_end) = find_previous_line_end(text, start) {
        let line_start = text[..line_end].rfind('\n').map_or(0, |offset| offset + 1);
        if get_comment_indent(&text[line_start..line_end]) != Some(column) {
            break;
        }
        start = line_start + column;
    }
    start
}

/// Returns the end of the line at `value_end`, or of the comment lines after it that are indented by `min_indent`.
pub(super) fn find_member_end(text: &str, value_end: usize, min_indent: usize) -> usize {
    let mut end = find_line_end(text, value_end);
    while let Some(rest) = text[end..].strip_prefix("\r\n").or_else(|| text[end..].strip_prefix('\n'))
        && get_comment_indent(rest).is_some_and(|indent| indent >= min_indent)
    {
        end = find_line_end(text, text.len() - rest.len());
    }
    end
}
