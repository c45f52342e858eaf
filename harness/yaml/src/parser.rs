//! Parses one document: anchors, aliases, tags, merge keys and size limits. Collections are in `block` and `flow`.

use std::ops::Range;

use crdmatrix_core::{Str, Value};
use foldhash::HashMap;

use crate::cursor::{Cursor, Indent};
use crate::error::{ParseResult, SyntaxError};
use crate::resolve::{self, Tag};
use crate::scalar::Scalar;
use crate::span_table::{Node, NodeSpan, SpanTable, ValueBuilder};
use crate::split::Syntax;
use crate::{MAX_DOCUMENT_BYTES, MAX_VALUES, RawDocument, Style};

/// A key and its `:` must be on one line and within this many characters.
pub(super) const MAX_KEY_LENGTH: usize = 1024;

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub builder: ValueBuilder,
    anchors: Vec<Anchor>,
    anchor_names: HashMap<&'a str, usize>,
    depth: usize,
    max_depth: usize,
    /// The maximum depth reached since the innermost open anchor started.
    peak_depth: usize,
    pub node_count: usize,
    aliased_node_count: usize,
    aliased_byte_count: usize,
}

pub(super) struct ParsedDocument {
    pub node: Node,
    pub span_table: SpanTable,
    /// The offset of trailing text that kubectl silently ignores.
    pub ignored_offset: Option<usize>,
}

/// An anchored node and its size. While `node` is `None`, the other fields hold the parser's counters at its start.
struct Anchor {
    node: Option<Node>,
    node_count: usize,
    byte_count: usize,
    height: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NodeProperties {
    anchor: Option<u32>,
    tag: Option<Tag>,
}

/// A parsed node that is not yet known to be a key or a value.
pub(super) enum PendingNode {
    Scalar(Scalar),
    Alias(usize, usize),
    Collection(Node),
}

pub(super) enum Key {
    Name(Str, Range<usize>),
    Merge(usize),
}

impl NodeProperties {
    pub fn is_empty(self) -> bool {
        self.anchor.is_none() && self.tag.is_none()
    }

    pub fn try_merge(self, other: Self, offset: usize) -> ParseResult<Self> {
        if self.anchor.and(other.anchor).is_some() || self.tag.and(other.tag).is_some() {
            return Err(SyntaxError::new(offset, "a value can have only one anchor and one tag"));
        }
        Ok(Self { anchor: self.anchor.or(other.anchor), tag: self.tag.or(other.tag) })
    }
}

pub(super) fn parse_document(raw_document: &RawDocument) -> ParseResult<ParsedDocument> {
    if let Syntax::Invalid(error) = &raw_document.syntax {
        return Err(error.clone());
    }
    if raw_document.range.len() > MAX_DOCUMENT_BYTES || u32::try_from(raw_document.range.end).is_err() {
        let message = format!("the document is larger than the limit of {} MiB", MAX_DOCUMENT_BYTES >> 20);
        return Err(SyntaxError::new(raw_document.range.start, message));
    }
    let parser = Parser {
        cursor: Cursor::new(
            raw_document.source.text(),
            raw_document.range.clone(),
            matches!(raw_document.syntax, Syntax::Json),
        )?,
        builder: ValueBuilder::new(),
        anchors: Vec::new(),
        anchor_names: HashMap::default(),
        depth: 0,
        max_depth: raw_document.source.max_depth,
        peak_depth: 0,
        node_count: 0,
        aliased_node_count: 0,
        aliased_byte_count: 0,
    };
    parser.parse_root()
}

impl<'a> Parser<'a> {
    fn parse_root(mut self) -> ParseResult<ParsedDocument> {
        self.cursor.skip_to_token()?;
        if self.cursor.is_at_directive() {
            return Err(self
                .cursor
                .create_error("kubectl does not support `%YAML` and `%TAG` directives; remove the line"));
        }
        if self.cursor.is_at_document_marker() && self.cursor.peek() == b'.' {
            return Err(self
                .cursor
                .create_error("kubectl does not accept `...` without a preceding document; remove the line"));
        }
        self.skip_document_marker()?;
        let root = if self.cursor.is_json { self.parse_flow_node(-1)? } else { self.parse_block_node(-1, false)? };
        let node = self.resolve_value(root)?;
        self.cursor.skip_to_token()?;
        if matches!(self.cursor.peek(), b':' | b'@' | b'`') {
            return Err(self.create_unexpected_token_error("the end of the document"));
        }
        let mut is_readable = true;
        while is_readable && self.cursor.is_at_document_marker() {
            is_readable = self.skip_document_marker().is_ok();
        }
        let ignored_offset = (is_readable && !self.cursor.is_at_document_end()).then_some(self.cursor.offset);
        let mut span_table = self.builder.finish();
        span_table.has_aliases = self.aliased_node_count > 0;
        Ok(ParsedDocument { node, span_table, ignored_offset })
    }

    fn skip_document_marker(&mut self) -> ParseResult<()> {
        if self.cursor.is_at_document_marker() {
            self.cursor.offset += 3;
            self.cursor.is_key_allowed = false;
        }
        self.cursor.skip_to_token()
    }

    /// Parses the anchor and tag on the current line, and skips the whitespace after them.
    #[inline]
    pub fn parse_properties(&mut self) -> ParseResult<NodeProperties> {
        let (mut properties, line_start) = (NodeProperties::default(), self.cursor.line_start);
        while matches!(self.cursor.peek(), b'&' | b'!') && self.cursor.line_start == line_start {
            let start = self.cursor.offset;
            let parsed = if self.cursor.peek() == b'&' {
                NodeProperties { anchor: Some(self.open_anchor()?), tag: None }
            } else {
                NodeProperties { anchor: None, tag: Some(self.parse_tag()?) }
            };
            properties = properties.try_merge(parsed, start)?;
            self.cursor.skip_to_token()?;
        }
        Ok(properties)
    }

    /// Consumes the sigil at the cursor and returns the alphanumeric or `allowed` bytes after it.
    fn scan_word(&mut self, allowed: &[u8]) -> &'a str {
        let start = self.cursor.offset + 1;
        self.cursor.consume_byte();
        while self.cursor.peek().is_ascii_alphanumeric() || allowed.contains(&self.cursor.peek()) {
            self.cursor.consume_byte();
        }
        self.cursor.is_key_allowed = false;
        &self.cursor.text[start..self.cursor.offset]
    }

    fn scan_anchor_name(&mut self) -> ParseResult<&'a str> {
        let name = self.scan_word(b"_-");
        if name.is_empty()
            || !(self.cursor.is_blank_or_end(self.cursor.offset) || b"?:,]}%@`".contains(&self.cursor.peek()))
        {
            let message = "an anchor name may contain only letters, digits, `_` and `-`; quote a value that starts with `*` or `&`";
            return Err(self.cursor.create_error(message));
        }
        Ok(name)
    }

    fn open_anchor(&mut self) -> ParseResult<u32> {
        let (name, index) = (self.scan_anchor_name()?, self.anchors.len());
        self.anchor_names.insert(name, index);
        let byte_count = self.cursor.offset + self.aliased_byte_count;
        self.anchors.push(Anchor { node: None, node_count: self.node_count, byte_count, height: self.peak_depth });
        self.peak_depth = self.depth;
        Ok(index as u32)
    }

    fn close_anchor(&mut self, index: u32, node: Node) {
        let anchor = &mut self.anchors[index as usize];
        let outer_peak_depth = anchor.height;
        *anchor = Anchor {
            node: Some(node),
            node_count: self.node_count - anchor.node_count,
            byte_count: (self.cursor.token_end + self.aliased_byte_count).saturating_sub(anchor.byte_count),
            height: self.peak_depth.saturating_sub(self.depth),
        };
        self.peak_depth = self.peak_depth.max(outer_peak_depth);
    }

    fn parse_tag(&mut self) -> ParseResult<Tag> {
        const URI_BYTES: &[u8] = b"_-;/?:@&=+$,.!~*'()[]%";
        let start = self.cursor.offset;
        let name = if self.cursor.get_byte(start + 1) == b'<' {
            self.cursor.consume_byte();
            let uri = self.scan_word(URI_BYTES);
            let is_closed = !uri.is_empty() && self.cursor.peek() == b'>';
            self.cursor.offset += usize::from(is_closed);
            is_closed.then(|| uri.strip_prefix("tag:yaml.org,2002:").unwrap_or(""))
        } else {
            match self.scan_word(URI_BYTES).split_once('!') {
                Some(("", name)) => Some(name).filter(|suffix| !suffix.is_empty()),
                Some((handle, _))
                    if handle.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) =>
                {
                    None
                }
                _ => Some(""),
            }
        };
        let name = name.filter(|_| self.cursor.is_blank_or_end(self.cursor.offset));
        name.map(Tag::from_name)
            .ok_or_else(|| SyntaxError::new(start, "malformed tag; quote a value that starts with `!`"))
    }

    fn parse_alias(&mut self) -> ParseResult<PendingNode> {
        let start = self.cursor.offset;
        let name = self.scan_anchor_name()?;
        let Some(&index) = self.anchor_names.get(name) else {
            return Err(SyntaxError::new(
                start,
                "undefined anchor; define it earlier in the same document, or quote a value that starts with `*`",
            ));
        };
        let anchor = &self.anchors[index];
        if anchor.node.is_none() {
            return Err(SyntaxError::new(start, "the anchor contains itself"));
        }
        self.node_count += anchor.node_count;
        self.aliased_node_count += anchor.node_count;
        self.aliased_byte_count += anchor.byte_count;
        // go-yaml allows 99% of a small document's nodes to come from aliases, decreasing to 10% for a large document.
        let max_alias_ratio = 0.99 - 0.89 * ((self.node_count as f64 - 400_000.0) / 3_600_000.0).clamp(0.0, 1.0);
        if self.node_count > 1000 && self.aliased_node_count as f64 > max_alias_ratio * self.node_count as f64
            || self.aliased_byte_count > MAX_DOCUMENT_BYTES
        {
            return Err(SyntaxError::new(start, "the document's aliases expand beyond the limit"));
        }
        self.check_depth(self.depth + anchor.height)?;
        Ok(PendingNode::Alias(index, start))
    }

    #[inline]
    fn check_depth(&mut self, depth: usize) -> ParseResult<()> {
        self.peak_depth = self.peak_depth.max(depth);
        if depth > self.max_depth {
            return Err(self
                .cursor
                .create_error(format!("the document nests deeper than the limit of {} levels", self.max_depth)));
        }
        Ok(())
    }

    /// Starts a collection and returns the `first_member` argument for `leave_collection`.
    #[inline]
    pub fn enter_collection(&mut self) -> ParseResult<usize> {
        self.depth += 1;
        self.check_depth(self.depth).map(|()| self.builder.open_collection())
    }

    pub fn leave_collection(&mut self, first_member: usize, style: Style, start: usize) -> PendingNode {
        self.depth -= 1;
        PendingNode::Collection(self.builder.close_collection(first_member, style, start..self.cursor.token_end))
    }

    /// Creates an empty node, located at the end of the last token.
    pub fn create_empty_node(&self) -> PendingNode {
        let end = self.cursor.token_end;
        PendingNode::Scalar(Scalar { text: Str::new(), style: Style::Plain, span: end..end })
    }

    /// Parses a node that may be a key: an alias, a flow collection, or a plain or quoted scalar.
    #[inline]
    pub fn parse_inline_node(&mut self, indent: Indent) -> ParseResult<PendingNode> {
        match self.cursor.peek() {
            b'"' | b'\'' => self.cursor.scan_quoted_scalar().map(PendingNode::Scalar),
            b'[' | b'{' => self.parse_flow_collection(indent),
            b'*' => self.parse_alias(),
            b'-' if self.cursor.is_blank_or_end(self.cursor.offset + 1) => {
                Err(self.create_unexpected_token_error("a value"))
            }
            b'?' | b':' if self.cursor.is_in_flow || self.cursor.is_blank_or_end(self.cursor.offset + 1) => {
                Err(self.create_unexpected_token_error("a value"))
            }
            0 | b',' | b']' | b'}' => Err(self.create_unexpected_token_error("a value")),
            b'`' if self.cursor.text[self.cursor.offset..].starts_with("```") => {
                Err(self.create_unexpected_token_error("a value"))
            }
            first @ (b'&' | b'!' | b'|' | b'>' | b'%' | b'@' | b'`') => Err(self
                .cursor
                .create_error(format!("a value that starts with `{}` must be quoted", char::from(first)))),
            _ => self.cursor.scan_plain_scalar(indent).map(PendingNode::Scalar),
        }
    }

    /// Returns true if the text from `start` to the `:` at the cursor is on one line and within `MAX_KEY_LENGTH`.
    #[inline]
    pub fn is_valid_simple_key(&self, start: usize, line_start: usize) -> bool {
        let cursor = &self.cursor;
        cursor.line_start == line_start
            && (cursor.offset - start <= MAX_KEY_LENGTH
                || cursor.text[start..cursor.offset].chars().count() <= MAX_KEY_LENGTH)
    }

    #[cold]
    pub fn create_unexpected_token_error(&self, expected: &str) -> SyntaxError {
        let (before, rest) = self.cursor.text.split_at(self.cursor.offset);
        let previous_line_start = before.rmatch_indices('\n').nth(1).map_or(0, |(offset, _)| offset);
        let recent_text = &before[previous_line_start..];
        self.cursor.create_error(match rest.chars().next() {
            _ if rest.starts_with("```") => "this is a Markdown code fence, not YAML; remove the line".into(),
            Some(':') if recent_text.contains(":\u{a0}") => {
                "a no-break space follows a `:` here or on the line above; use a plain space".into()
            }
            Some(':') if before.trim_start().starts_with("//") => "neither JSON nor YAML supports `//` comments".into(),
            None => format!("expected {expected}, found the end of the document"),
            Some(':') => "unexpected `:`; check the indentation, or quote a value that contains `: `".into(),
            Some('-') if self.cursor.is_at_indicator(b'-') => {
                "a list item cannot start here; check the indentation".into()
            }
            Some(found) if found.is_alphanumeric() => format!("expected {expected}, found other text"),
            Some(found) => format!("expected {expected}, found `{}`", found.escape_debug()),
        })
    }

    #[inline]
    pub fn count_node(&mut self) -> ParseResult<()> {
        self.node_count += 1;
        if self.builder.count_values() > MAX_VALUES {
            return Err(self
                .cursor
                .create_error(format!("the document has more than the limit of {MAX_VALUES} values")));
        }
        Ok(())
    }

    /// Resolves the node to its YAML value, before kubectl's conversion to JSON.
    #[inline]
    fn resolve_node(&mut self, (pending, properties): (PendingNode, NodeProperties)) -> ParseResult<Node> {
        self.count_node()?;
        let node = match pending {
            PendingNode::Scalar(scalar) => {
                let node_span = NodeSpan::new(scalar.style, scalar.span.clone());
                (resolve::resolve_scalar(scalar, properties.tag)?, node_span)
            }
            PendingNode::Collection(node) => node,
            PendingNode::Alias(index, start) => {
                let node = self.anchors[index].node.clone().filter(|_| properties.is_empty());
                node.ok_or_else(|| SyntaxError::new(start, "an alias cannot have an anchor or a tag"))?
            }
        };
        if let Some(anchor) = properties.anchor {
            self.close_anchor(anchor, node.clone());
        }
        Ok(node)
    }

    #[inline]
    pub fn resolve_value(&mut self, node: (PendingNode, NodeProperties)) -> ParseResult<Node> {
        let (value, node_span) = self.resolve_node(node)?;
        if self.cursor.is_json && node_span.style == Style::Plain && value.as_str().is_some() {
            return Err(SyntaxError::new(node_span.value().start, "the number is out of range"));
        }
        if matches!(value, Value::Float(number) if !number.is_finite()) {
            self.builder.record_non_finite(node_span.value());
        }
        Ok((resolve::normalize_number(value), node_span))
    }

    #[inline]
    pub fn resolve_key(&mut self, node: (PendingNode, NodeProperties)) -> ParseResult<Key> {
        if let (PendingNode::Scalar(Scalar { text, style, span }), NodeProperties { tag, .. }) = &node
            && text == "<<"
            && tag.map_or(*style == Style::Plain, |tag| tag == Tag::Merge)
        {
            return Ok(Key::Merge(span.start));
        }
        let (value, node_span) = self.resolve_node(node)?;
        if let Some(flag) = value.as_bool() {
            self.builder.record_boolean_key(node_span.value(), flag);
        }
        Ok(Key::Name(resolve::to_json_key(value, node_span.value().start)?, node_span.value()))
    }

    #[inline]
    pub fn add_entry(&mut self, key: Key, value: (PendingNode, NodeProperties)) -> ParseResult<()> {
        let is_alias = matches!(value.0, PendingNode::Alias(..));
        let node = self.resolve_value(value)?;
        match key {
            Key::Name(name, span) => self.builder.add_entry(name, span, node),
            // Unlike the YAML specification, go-yaml lets merged keys override keys that precede the `<<`.
            Key::Merge(_) if self.builder.merge_entries(&node, !is_alias) => {}
            Key::Merge(start) => return Err(SyntaxError::new(start, "`<<` requires a map or a list of maps")),
        }
        Ok(())
    }
}
