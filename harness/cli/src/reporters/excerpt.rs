//! Source snippets for diagnostics.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Origin, Snippet};
use crdmatrix_engine::redaction::is_sensitive;
use crdmatrix_engine::text::{escape_single_line, is_unsafe_char};
use crdmatrix_yaml::Document;

/// Number of bytes of a long line that are kept on each side of the annotated span.
const MARGIN_BYTES: usize = 200;

/// Renders the file, line and column of `offset`, without a source snippet.
pub(super) fn render_origin<'a>(file: &'a str, document: &Document, offset: usize) -> Element<'a> {
    let position = document.source().get_position(offset);
    Origin::path(escape_single_line(file)).line(position.line).char_column(position.column).into()
}

/// Renders the lines of `annotations` and the line of `key`. The source of a Secret is never shown.
pub(super) fn render_excerpt<'a>(
    file: &'a str,
    document: &'a Document,
    annotations: &[(Range<usize>, &str)],
    key: Option<Range<usize>>,
) -> Vec<Element<'a>> {
    let spans = || annotations.iter().map(|(span, _)| span).chain(&key);
    let (Some(start), Some(end)) = (spans().map(|span| span.start).min(), spans().map(|span| span.end).max()) else {
        return Vec::new();
    };
    let origin = render_origin(file, document, annotations.first().map_or(start, |(span, _)| span.start));
    // Text outside the document belongs to another one, which may be a Secret.
    if is_sensitive(document) || start < document.span().start || start > document.span().end {
        return vec![origin];
    }
    let (window, is_at_line_start) = compute_window(document, start..end);
    // A replacement has the same byte length as the original character, so the spans stay valid.
    let sanitize_char = |character: char| match character {
        '\n' | '\r' | '\t' => character.to_string(),
        _ if is_unsafe_char(character) => "?".repeat(character.len_utf8()),
        _ => character.to_string(),
    };
    let text: String = document.source().text()[window.clone()].chars().map(sanitize_char).collect();
    let to_window_span = |span: &Range<usize>| span.start - window.start..span.end - window.start;
    let to_primary_annotation = |(span, label): &(_, &str)| {
        AnnotationKind::Primary
            .span(to_window_span(span))
            .label((!label.is_empty()).then(|| escape_single_line(label).into_owned()))
    };
    let snippet = Snippet::source(text)
        .line_start(document.source().get_line(window.start))
        .annotations(annotations.iter().map(to_primary_annotation))
        .annotations(key.iter().map(|key| AnnotationKind::Visible.span(to_window_span(key))));
    if is_at_line_start { vec![snippet.path(escape_single_line(file)).into()] } else { vec![origin, snippet.into()] }
}

/// Returns the byte range to show around `span`, and whether it begins at a line start. Excludes text that is more
/// than `MARGIN_BYTES` away or belongs to another document.
fn compute_window(document: &Document, span: Range<usize>) -> (Range<usize>, bool) {
    let (text, document_span) = (document.source().text(), document.span());
    let min_start = text.floor_char_boundary(span.start.saturating_sub(MARGIN_BYTES));
    let max_end = text.ceil_char_boundary(span.end + MARGIN_BYTES);
    let mut start = text[min_start..span.start].rfind('\n').map_or(min_start, |offset| min_start + offset + 1);
    let mut end = text[span.end..max_end].find(['\r', '\n']).map_or(max_end, |offset| span.end + offset);
    if start < document_span.start
        && document_span.start <= span.start
        && !text[start..document_span.start].trim_matches([' ', '-']).is_empty()
    {
        start = document_span.start;
    }
    if span.end <= document_span.end
        && document_span.end < end
        && !text[document_span.end..end].trim_start().starts_with('#')
    {
        end = document_span.end;
    }
    (start..end, start == 0 || text[..start].ends_with('\n'))
}
