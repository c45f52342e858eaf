//! Parses block (indentation-based) collections.

use std::ops::Range;

use crdmatrix_core::{Str, Value};

use crate::cursor::Indent;
use crate::error::{ParseResult, SyntaxError};
use crate::parser::{Key, MAX_KEY_LENGTH, NodeProperties, Parser, PendingNode};
use crate::scalar::Scalar;
use crate::span_table::NodeSpan;
use crate::{Style, resolve};

impl Parser<'_> {
    /// Parses the node after an indicator. A list that is a map's value may have the same indentation as its key.
    pub fn parse_block_node(&mut self, indent: Indent, is_in_map: bool) -> ParseResult<(PendingNode, NodeProperties)> {
        // Properties on their own line belong to the collection below, not to its first key.
        let mut outer_properties = NodeProperties::default();
        self.cursor.skip_to_token()?;
        loop {
            let (start, line_start, column) = (self.cursor.offset, self.cursor.line_start, self.cursor.column());
            let may_nest = self.cursor.is_key_allowed;
            let node = match self.cursor.peek() {
                _ if column < indent || self.cursor.is_at_document_end() => self.create_empty_node(),
                b'|' | b'>' => PendingNode::Scalar(self.cursor.scan_block_scalar(indent)?),
                b'-' if may_nest && self.cursor.is_at_indicator(b'-') && (is_in_map || column > indent) => {
                    self.parse_block_list(indent)?
                }
                _ if column == indent => self.create_empty_node(),
                b'?' if may_nest && self.cursor.is_at_indicator(b'?') => self.parse_block_map(start, column, None)?,
                _ if may_nest && let Some(key) = self.try_parse_word_key() => {
                    self.parse_block_map(start, column, Some(key))?
                }
                _ => {
                    let line_properties = self.parse_properties()?;
                    if !line_properties.is_empty()
                        && (self.cursor.line_start != line_start || matches!(self.cursor.peek(), b'|' | b'>' | 0))
                    {
                        outer_properties = outer_properties.try_merge(line_properties, start)?;
                        continue;
                    }
                    let node = self.parse_key_or_value(indent, line_properties)?;
                    if !(may_nest && self.cursor.is_at_indicator(b':') && self.is_valid_simple_key(start, line_start)) {
                        return Ok((node, outer_properties.try_merge(line_properties, start)?));
                    }
                    let key = self.resolve_key((node, line_properties))?;
                    self.parse_block_map(start, column, Some(key))?
                }
            };
            return Ok((node, outer_properties));
        }
    }

    #[inline]
    fn parse_key_or_value(&mut self, indent: Indent, properties: NodeProperties) -> ParseResult<PendingNode> {
        let node = if !properties.is_empty() && self.cursor.is_at_indicator(b':') {
            self.create_empty_node()
        } else {
            self.parse_inline_node(indent)?
        };
        if !self.cursor.is_key_allowed {
            self.cursor.skip_blanks();
        }
        Ok(node)
    }

    /// Skips to the next token. Returns true if it belongs to the collection at `column`.
    #[inline]
    fn advance_in_collection(&mut self, column: Indent) -> ParseResult<bool> {
        if !self.cursor.peek().is_ascii_alphanumeric() {
            self.cursor.skip_to_token()?;
        }
        if self.cursor.column() < column || self.cursor.is_at_document_end() {
            return Ok(false);
        }
        match (self.cursor.is_key_allowed, self.cursor.column() == column) {
            (true, true) => Ok(true),
            (true, false) => Err(self.cursor.create_error("indentation does not match any enclosing block")),
            (false, _) => Err(self.create_unexpected_token_error("the end of the line")),
        }
    }

    /// Consumes a `-`, `?` or `:` and parses the node after it.
    #[inline]
    fn parse_after_indicator(
        &mut self,
        column: Indent,
        is_in_map: bool,
        may_nest: bool,
    ) -> ParseResult<(PendingNode, NodeProperties)> {
        self.cursor.consume_byte();
        self.cursor.is_key_allowed = may_nest;
        self.parse_block_node(column, is_in_map)
    }

    fn parse_block_list(&mut self, parent_indent: Indent) -> ParseResult<PendingNode> {
        let (start, column, first_member) = (self.cursor.offset, self.cursor.column(), self.enter_collection()?);
        loop {
            let item = self.parse_after_indicator(column, false, true)?;
            let item = self.resolve_value(item)?;
            self.builder.add_item(item);
            if !self.advance_in_collection(column)? || column == parent_indent && !self.cursor.is_at_indicator(b'-') {
                return Ok(self.leave_collection(first_member, Style::BlockList, start));
            }
            if !self.cursor.is_at_indicator(b'-') {
                return Err(self.cursor.create_error("expected a list item (`- `) here; check the indentation"));
            }
        }
    }

    /// Parses a block map. If given, `key` is its first key, already consumed up to the `:`.
    fn parse_block_map(&mut self, start: usize, column: Indent, mut key: Option<Key>) -> ParseResult<PendingNode> {
        let first_member = self.enter_collection()?;
        loop {
            match key.take().or_else(|| self.try_parse_word_key()) {
                Some(Key::Name(name, span)) if self.cursor.is_at_word_value() => {
                    self.parse_word_entry(name, span, column)?
                }
                key => self.parse_block_entry(key, column)?,
            }
            if !self.advance_in_collection(column)? {
                return Ok(self.leave_collection(first_member, Style::BlockMap, start));
            }
        }
    }

    fn parse_block_entry(&mut self, key: Option<Key>, column: Indent) -> ParseResult<()> {
        let is_explicit = key.is_none() && self.cursor.is_at_indicator(b'?');
        let key = match key {
            Some(key) => key,
            None if is_explicit => {
                let key = self.parse_after_indicator(column, true, true)?;
                self.resolve_key(key)?
            }
            None => self.parse_simple_key(column)?,
        };
        let value = if !is_explicit || self.advance_in_collection(column)? && self.cursor.is_at_indicator(b':') {
            self.parse_after_indicator(column, true, is_explicit)?
        } else {
            (self.create_empty_node(), NodeProperties::default())
        };
        self.add_entry(key, value)
    }

    /// Fast path for the most common key: a word immediately followed by `:`.
    #[inline]
    fn try_parse_word_key(&mut self) -> Option<Key> {
        let span = self.cursor.peek_word_key()?;
        let word = &self.cursor.text[span.clone()];
        if word.len() > MAX_KEY_LENGTH || resolve::resolve_keyword(word).is_some() {
            return None;
        }
        (self.cursor.offset, self.cursor.token_end, self.cursor.is_key_allowed) = (span.end, span.end, false);
        self.node_count += 1;
        Some(Key::Name(word.into(), span))
    }

    /// Fast path for the most common value: a plain scalar on its key's line.
    #[inline]
    fn parse_word_entry(&mut self, name: Str, key_span: Range<usize>, column: Indent) -> ParseResult<()> {
        self.cursor.offset += ": ".len();
        let Scalar { text, style, span } = self.cursor.scan_plain_scalar(column)?;
        self.count_node()?;
        let value = resolve::resolve_implicit(&text).map_or(Value::String(text), resolve::normalize_number);
        self.builder.add_entry(name, key_span, (value, NodeSpan::new(style, span)));
        Ok(())
    }

    #[inline]
    fn parse_simple_key(&mut self, column: Indent) -> ParseResult<Key> {
        let (start, line_start) = (self.cursor.offset, self.cursor.line_start);
        let properties = self.parse_properties()?;
        let node = self.parse_key_or_value(column, properties)?;
        if !(self.cursor.is_at_indicator(b':') && self.is_valid_simple_key(start, line_start)) {
            let is_template = self.cursor.text[start..].starts_with("{{");
            let hint = if is_template { "render the template first" } else { "a key ends with `:` and a space" };
            return Err(SyntaxError::new(start, format!("expected `key: value` on this line; {hint}")));
        }
        self.resolve_key((node, properties))
    }
}
