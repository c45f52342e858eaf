//! A parsed document: its value and the source location of each node.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crdmatrix_core::{Str, Value};

use crate::error::ParseResult;
use crate::parser::{self, ParsedDocument};
use crate::span_table::{NodeSpan, SpanTable};
use crate::split::Syntax;
use crate::{DuplicateKey, Location, PathSegment, Position, RawDocument, Source, Style, field_path};

/// One document of a file, or one item of a list document. Clones share their contents.
#[derive(Debug, Clone)]
pub struct Document {
    value: Value,
    source: Source,
    layout: Arc<Layout>,
    has_secret_values: bool,
}

/// Where a document is in its source. The parser limits offsets to 32 bits.
#[derive(Debug)]
struct Layout {
    /// From the first token to the last.
    span: [u32; 2],
    /// The range of the [`RawDocument`].
    raw_range: [u32; 2],
    is_json: bool,
    value_count: u32,
    /// If empty, it is computed on first use by parsing `raw_range` again, and has no irregularities.
    spans: OnceLock<Box<Spans>>,
}

#[derive(Debug)]
struct Spans {
    /// The value as parsed, before any edit. The spans follow its structure.
    original_value: Value,
    root: NodeSpan,
    table: Arc<SpanTable>,
    ignored_offset: Option<usize>,
    aliasing_kinds: Option<Arc<Vec<Str>>>,
}

impl From<ParsedDocument> for Spans {
    fn from(ParsedDocument { node: (original_value, root), mut span_table, ignored_offset }: ParsedDocument) -> Self {
        span_table.shrink_to_fit();
        Self { original_value, root, table: Arc::new(span_table), ignored_offset, aliasing_kinds: None }
    }
}

impl Spans {
    fn get_child<'a>(
        &'a self,
        value: &'a Value,
        node_span: &NodeSpan,
        segment: &PathSegment,
    ) -> Option<(&'a Value, &'a NodeSpan)> {
        let (index, child) = match segment {
            PathSegment::Index(index) => (*index, value.items().get(*index)?),
            PathSegment::Key(key) => {
                let index = value.entries().binary_search_by(|entry| entry.0.cmp(key)).ok()?;
                (index, &value.entries()[index].1)
            }
        };
        Some((child, self.table.get_member_spans(node_span).get(index)?))
    }
}

fn pack_range(range: Range<usize>) -> [u32; 2] {
    [range.start as u32, range.end as u32]
}

fn unpack_range([start, end]: [u32; 2]) -> Range<usize> {
    start as usize..end as usize
}

impl Document {
    pub(super) fn parse(
        raw_document: &RawDocument,
        should_defer_spans: impl FnOnce(&Value) -> bool,
    ) -> ParseResult<Option<Self>> {
        let parsed = parser::parse_document(raw_document)?;
        let value = parsed.node.0.clone();
        if value.is_null() {
            return Ok(None);
        }
        let is_regular = parsed.ignored_offset.is_none() && parsed.span_table.is_regular();
        let layout = Layout {
            span: pack_range(parsed.node.1.value()),
            raw_range: pack_range(raw_document.range()),
            is_json: matches!(raw_document.syntax, Syntax::Json),
            value_count: parsed.span_table.count_values() as u32,
            spans: if is_regular && should_defer_spans(&value) {
                OnceLock::new()
            } else {
                OnceLock::from(Box::new(Spans::from(parsed)))
            },
        };
        Ok(Some(Self {
            value,
            source: raw_document.source.clone(),
            layout: Arc::new(layout),
            has_secret_values: false,
        }))
    }

    #[expect(clippy::expect_used, reason = "the same text was parsed before")]
    fn get_spans(&self) -> &Spans {
        self.layout.spans.get_or_init(|| {
            let syntax = if self.layout.is_json { Syntax::Json } else { Syntax::Yaml };
            let raw = RawDocument { source: self.source.clone(), range: unpack_range(self.layout.raw_range), syntax };
            let mut spans = Spans::from(parser::parse_document(&raw).expect("the document parses"));
            // Frees the second copy.
            if spans.original_value == self.value {
                spans.original_value = self.value.clone();
            }
            Box::new(spans)
        })
    }

    /// Returns the span table, unless it is deferred and therefore has no irregularities.
    fn peek_span_table(&self) -> Option<&SpanTable> {
        Some(&self.layout.spans.get()?.table)
    }

    /// Returns the number of values that the parser allocated. It is 0 for a list item, which its list includes.
    pub fn value_count(&self) -> usize {
        self.layout.value_count as usize
    }

    /// Returns the JSON value that kubectl would send.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Returns the value as it was parsed, before any edit.
    pub fn original_value(&self) -> &Value {
        &self.get_spans().original_value
    }

    /// Returns the value for editing. Unchanged fields keep their source locations.
    pub fn value_mut(&mut self) -> &mut Value {
        &mut self.value
    }

    /// Returns the file that contains the document.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Reports the document's lines as `lines`; see [`Source::with_line_map`].
    pub fn map_lines(&mut self, lines: Vec<usize>) {
        self.source = self.source.clone().with_line_map(self.line(), lines);
    }

    /// Returns the position of the document's first token.
    pub fn position(&self) -> Position {
        self.source.get_position(self.span().start)
    }

    /// Returns the line of the document's first token.
    pub fn line(&self) -> usize {
        self.source.get_line(self.span().start)
    }

    /// Returns the byte range from the document's first token to its last.
    pub fn span(&self) -> Range<usize> {
        unpack_range(self.layout.span)
    }

    /// Returns each element of `items` as a separate document, as kubectl does for a `List`.
    pub fn split_items(&self) -> impl Iterator<Item = Document> {
        let spans = self.get_spans();
        let list = spans.get_child(&spans.original_value, &spans.root, &"items".into());
        let items = list
            .into_iter()
            .flat_map(|(list, list_span)| list.items().iter().zip(spans.table.get_member_spans(list_span)));
        let aliasing_kinds = spans.table.has_aliases.then(|| {
            let items = spans.original_value.get_field("items").items();
            let kinds: BTreeSet<Str> = items.iter().map(|item| item.get_str("kind").into()).collect();
            Arc::new(kinds.into_iter().collect())
        });
        items.enumerate().map(move |(index, (item, &root))| {
            let item_spans = Spans {
                original_value: item.clone(),
                root,
                table: spans.table.clone(),
                ignored_offset: spans.ignored_offset.filter(|_| index == 0),
                aliasing_kinds: aliasing_kinds.clone(),
            };
            let (span, spans) = (pack_range(root.value()), OnceLock::from(Box::new(item_spans)));
            let layout = Layout { span, value_count: 0, spans, ..*self.layout };
            Document { value: item.clone(), layout: Arc::new(layout), ..self.clone() }
        })
    }

    /// Resolves the server's field path `field` to the nearest existing value. The flag is true for an exact match.
    pub fn resolve_field_path(&self, field: &str) -> (Vec<PathSegment>, bool) {
        field_path::resolve_field_path(&self.value, field)
    }

    /// Returns the location of the server's field path `field`, or of its nearest existing ancestor.
    pub fn locate_field(&self, field: &str) -> Location {
        let (path, is_exact) = self.resolve_field_path(field);
        let location = self.locate_path(&path);
        Location { is_exact: is_exact && location.is_exact, ..location }
    }

    /// Returns the location of the value at `path`, or of its nearest ancestor in the source.
    pub fn locate_path(&self, path: &[PathSegment]) -> Location {
        let spans = self.get_spans();
        let (mut value, mut node_span, mut depth) = (&spans.original_value, &spans.root, 0);
        while let Some(child) = path.get(depth).and_then(|segment| spans.get_child(value, node_span, segment)) {
            (value, node_span) = child;
            depth += 1;
        }
        let key = matches!(path[..depth].last(), Some(PathSegment::Key(_))).then(|| node_span.key());
        let Position { line, column } = self.source.get_position(key.clone().unwrap_or(node_span.value()).start);
        let (path, is_exact) = (path[..depth].to_vec(), depth == path.len());
        Location { line, column, key, value: node_span.value(), style: node_span.style, path, is_exact }
    }

    /// Returns the duplicate map keys in source order.
    pub fn get_duplicate_keys(&self) -> &[DuplicateKey] {
        let keys = self.peek_span_table().map_or(&[][..], |table| &table.duplicate_keys);
        let count_before = |offset| keys.partition_point(|duplicate| duplicate.later.start < offset);
        &keys[count_before(self.span().start)..count_before(self.span().end)]
    }

    /// Returns the span and value of each key, such as `on` or `y`, that is sent as `true` or `false`.
    pub fn iter_boolean_keys(&self) -> impl Iterator<Item = (Range<usize>, bool)> {
        let keys = self.peek_span_table().map_or(&[][..], |table| &table.boolean_keys);
        let count_before = |offset| keys.partition_point(|(span, _)| span.start < offset);
        let document_keys = &keys[count_before(self.span().start)..count_before(self.span().end)];
        document_keys.iter().filter(|(span, _)| !matches!(&self.source.text()[span.clone()], "true" | "false")).cloned()
    }

    /// Returns the span of the first `.inf` or `.nan`. JSON cannot represent them, so such a document is rejected.
    pub fn find_non_finite(&self) -> Option<Range<usize>> {
        self.peek_span_table()?.non_finite.clone().filter(|span| self.span().contains(&span.start))
    }

    /// Returns the offset of text that kubectl silently ignores: content after `...`, or a line that is indented less
    /// than the document's first line.
    pub fn ignored_offset(&self) -> Option<usize> {
        self.layout.spans.get()?.ignored_offset
    }

    /// Returns the distinct kinds of the list items that may share values with this item through aliases.
    pub fn get_aliasing_kinds(&self) -> &[Str] {
        self.layout.spans.get().and_then(|spans| spans.aliasing_kinds.as_deref()).map_or(&[], Vec::as_slice)
    }

    /// Records that the text was rendered with values of a Secret.
    pub fn mark_secret_values(&mut self) {
        self.has_secret_values = true;
    }

    /// Returns true after [`Self::mark_secret_values`].
    pub fn has_secret_values(&self) -> bool {
        self.has_secret_values
    }

    /// Returns the spans of all keys and scalars, in no particular order. A block scalar's header is excluded.
    pub(super) fn list_scalar_spans(&self) -> Vec<Range<usize>> {
        let Spans { original_value, root, table, .. } = self.get_spans();
        let (mut spans, mut pending) = (Vec::new(), vec![(original_value, root)]);
        while let Some((value, node_span)) = pending.pop() {
            let span = node_span.value();
            spans.push(node_span.key());
            match node_span.style {
                Style::Plain | Style::SingleQuoted | Style::DoubleQuoted => spans.push(span),
                Style::BlockScalar => {
                    let header_length = self.source.text()[span.clone()].find('\n').unwrap_or(span.len());
                    spans.push(span.start + header_length..span.end);
                }
                _ => {
                    let children = value.entries().iter().map(|(_, child)| child).chain(value.items());
                    pending.extend(children.zip(table.get_member_spans(node_span)));
                }
            }
        }
        spans
    }
}
