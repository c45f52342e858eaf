//! Parses flow collections (`[...]` and `{...}`), which includes all of JSON.

use crate::Style;
use crate::cursor::Indent;
use crate::error::{ParseResult, SyntaxError};
use crate::parser::{NodeProperties, Parser, PendingNode};

impl Parser<'_> {
    pub fn parse_flow_collection(&mut self, indent: Indent) -> ParseResult<PendingNode> {
        let (start, is_map) = (self.cursor.offset, self.cursor.peek() == b'{');
        let (closing_byte, style) = if is_map { (b'}', Style::FlowMap) } else { (b']', Style::FlowList) };
        let was_in_flow = std::mem::replace(&mut self.cursor.is_in_flow, true);
        let first_member = self.enter_collection()?;
        self.cursor.consume_byte();
        while self.peek_flow_token(start)? != closing_byte {
            self.parse_flow_member(indent, is_map)?;
            match self.peek_flow_token(start)? {
                b',' => self.cursor.consume_byte(),
                next if next == closing_byte => {}
                _ => return Err(self.create_unexpected_token_error(if is_map { "`,` or `}`" } else { "`,` or `]`" })),
            }
        }
        self.cursor.consume_byte();
        self.cursor.is_in_flow = was_in_flow;
        self.cursor.is_key_allowed = false;
        Ok(self.leave_collection(first_member, style, start))
    }

    /// Skips to the next token of the collection that opens at `start`, and returns its first byte.
    #[inline]
    fn peek_flow_token(&mut self, start: usize) -> ParseResult<u8> {
        self.cursor.skip_to_token()?;
        if self.cursor.is_at_document_end() {
            return Err(SyntaxError::new(
                start,
                format!("this `{}` is never closed", char::from(self.cursor.get_byte(start))),
            ));
        }
        Ok(self.cursor.peek())
    }

    /// Parses a map entry or a list item. In a list, `key: value` is a single-entry map.
    fn parse_flow_member(&mut self, indent: Indent, is_in_map: bool) -> ParseResult<()> {
        let (start, line_start) = (self.cursor.offset, self.cursor.line_start);
        let is_explicit = self.cursor.peek() == b'?';
        if is_explicit {
            self.cursor.consume_byte();
        }
        let node = self.parse_flow_node(indent)?;
        self.cursor.skip_to_token()?;
        let has_value = self.cursor.peek() == b':'
            && (is_explicit || self.cursor.is_json || self.is_valid_simple_key(start, line_start));
        let item = if is_in_map {
            return self.parse_flow_entry(indent, node, has_value);
        } else if is_explicit || has_value {
            let first_member = self.enter_collection()?;
            self.parse_flow_entry(indent, node, has_value)?;
            (self.leave_collection(first_member, Style::FlowMap, start), NodeProperties::default())
        } else {
            node
        };
        let item = self.resolve_value(item)?;
        self.builder.add_item(item);
        Ok(())
    }

    fn parse_flow_entry(
        &mut self,
        indent: Indent,
        key: (PendingNode, NodeProperties),
        has_value: bool,
    ) -> ParseResult<()> {
        let key = self.resolve_key(key)?;
        if has_value {
            self.cursor.consume_byte();
            self.cursor.skip_to_token()?;
        }
        let value = if has_value && !matches!(self.cursor.peek(), b',' | b']' | b'}') {
            self.parse_flow_node(indent)?
        } else {
            (self.create_empty_node(), NodeProperties::default())
        };
        self.add_entry(key, value)
    }

    #[inline]
    pub fn parse_flow_node(&mut self, indent: Indent) -> ParseResult<(PendingNode, NodeProperties)> {
        self.cursor.skip_to_token()?;
        let properties = self.parse_properties()?.try_merge(self.parse_properties()?, self.cursor.offset)?;
        let is_empty_node = !properties.is_empty() && matches!(self.cursor.peek(), b',' | b']' | b'}' | b':');
        Ok((if is_empty_node { self.create_empty_node() } else { self.parse_inline_node(indent)? }, properties))
    }
}
