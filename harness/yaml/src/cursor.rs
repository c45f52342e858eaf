//! A cursor over a document's text that skips whitespace, line breaks and comments.

use std::ops::Range;

use crate::error::{ParseResult, SyntaxError};

/// The column of the enclosing block collection, or -1 at the root.
pub(super) type Indent = isize;

pub(super) struct Cursor<'a> {
    /// The source up to the document's end, so that offsets are relative to the whole source.
    pub text: &'a str,
    pub offset: usize,
    pub line_start: usize,
    /// The end offset of the last token.
    pub token_end: usize,
    /// Whether a block key or list item may start here.
    pub is_key_allowed: bool,
    pub is_in_flow: bool,
    pub is_json: bool,
    /// Whether the text has NEL, LS or PS, which YAML 1.1 counts as line breaks.
    has_unicode_breaks: bool,
    /// The line breaks consumed since the last content of a scalar.
    pub pending_breaks: String,
    /// Scratch buffer for a scalar that is not a contiguous slice of `text`.
    pub buffer: String,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, range: Range<usize>, is_json: bool) -> ParseResult<Self> {
        let text = &text[..range.end];
        let offset = range.end - text[range.start..].trim_start_matches('\u{feff}').len();
        Ok(Self {
            text,
            offset,
            line_start: offset,
            token_end: offset,
            is_key_allowed: true,
            is_in_flow: is_json,
            is_json,
            has_unicode_breaks: !is_json && check_characters(text, offset)?,
            pending_breaks: String::new(),
            buffer: String::new(),
        })
    }

    /// Returns the byte at `offset`, or 0 past the end. The text contains no NUL byte.
    #[inline]
    pub fn get_byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.get_byte(self.offset)
    }

    #[inline]
    pub fn column(&self) -> Indent {
        (self.offset - self.line_start) as Indent
    }

    pub fn create_error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.offset, message)
    }

    /// Consumes a one-byte token.
    #[inline]
    pub fn consume_byte(&mut self) {
        self.offset += 1;
        self.token_end = self.offset;
    }

    /// Returns the length of the line break at `offset`, or 0 if there is none.
    #[inline]
    pub fn get_break_length(&self, offset: usize) -> usize {
        match self.get_byte(offset) {
            b'\n' => 1,
            b'\r' => 1 + usize::from(self.get_byte(offset + 1) == b'\n'),
            0xC2 | 0xE2 if self.has_unicode_breaks => self.text[offset..]
                .chars()
                .next()
                .filter(|&character| is_unicode_break(character))
                .map_or(0, char::len_utf8),
            _ => 0,
        }
    }

    /// Returns true if `offset` is at a space, a tab, a line break or the end of the text.
    #[inline]
    pub fn is_blank_or_end(&self, offset: usize) -> bool {
        matches!(self.get_byte(offset), b' ' | b'\t' | 0) || self.get_break_length(offset) > 0
    }

    /// Returns true if the cursor is at `indicator` followed by whitespace or the end of the text.
    #[inline]
    pub fn is_at_indicator(&self, indicator: u8) -> bool {
        self.peek() == indicator && self.is_blank_or_end(self.offset + 1)
    }

    #[inline]
    pub fn is_at_document_marker(&self) -> bool {
        self.offset == self.line_start
            && matches!(self.text.as_bytes().get(self.offset..self.offset + 3), Some(b"---" | b"..."))
            && self.is_blank_or_end(self.offset + 3)
    }

    pub fn is_at_directive(&self) -> bool {
        self.offset == self.line_start
            && ["%YAML ", "%TAG "].iter().any(|prefix| self.text[self.offset..].starts_with(prefix))
    }

    #[inline]
    pub fn is_at_document_end(&self) -> bool {
        self.offset >= self.text.len()
            || self.offset == self.line_start && (self.is_at_document_marker() || self.is_at_directive())
    }

    pub fn find_line_end(&self) -> usize {
        let rest = &self.text[self.offset..];
        let length = if self.has_unicode_breaks {
            rest.find(|character| character == '\n' || character == '\r' || is_unicode_break(character))
        } else {
            memchr::memchr2(b'\n', b'\r', rest.as_bytes())
        };
        self.offset + length.unwrap_or(rest.len())
    }

    /// Skips spaces eight bytes at a time, because indentation is about half of a typical CRD.
    #[inline]
    pub fn skip_spaces(&mut self) {
        while let Some(word) = self.text.as_bytes().get(self.offset..).and_then(<[u8]>::first_chunk) {
            let non_space_bits = u64::from_le_bytes(*word) ^ u64::from_le_bytes([b' '; 8]);
            if non_space_bits != 0 {
                self.offset += non_space_bits.trailing_zeros() as usize / 8;
                return;
            }
            self.offset += 8;
        }
        while self.peek() == b' ' {
            self.offset += 1;
        }
    }

    #[inline]
    pub fn skip_blanks(&mut self) {
        while matches!(self.peek(), b' ' | b'\t') {
            self.offset += 1;
        }
    }

    /// Consumes a line break and appends it to `pending_breaks`. Returns false if there is none.
    #[inline]
    pub fn consume_break(&mut self) -> bool {
        match self.get_break_length(self.offset) {
            // kubectl appends a final line break if the file has none.
            0 if self.offset < self.text.len() || self.offset == self.line_start => return false,
            3 => {
                self.pending_breaks.push_str(&self.text[self.offset..self.offset + 3]);
                self.offset += 3;
            }
            length => {
                self.pending_breaks.push('\n');
                self.offset += length;
            }
        }
        self.line_start = self.offset;
        true
    }

    /// Skips whitespace, comments and line breaks.
    #[inline]
    pub fn skip_to_token(&mut self) -> ParseResult<()> {
        loop {
            match self.peek() {
                b' ' => self.skip_spaces(),
                b'\t' if self.is_in_flow || !self.is_key_allowed => self.offset += 1,
                b'\t' => return Err(self.create_tab_error()),
                b'#' => self.offset = self.find_line_end(),
                _ => match self.get_break_length(self.offset) {
                    0 => return Ok(()),
                    length => {
                        self.offset += length;
                        self.line_start = self.offset;
                        self.is_key_allowed = true;
                    }
                },
            }
        }
    }

    pub fn create_tab_error(&self) -> SyntaxError {
        self.create_error("found a tab where YAML requires spaces")
    }
}

fn is_unicode_break(character: char) -> bool {
    matches!(character, '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Errors if `text` has a non-printable character after `start_offset`. Returns true if it has Unicode line breaks.
fn check_characters(text: &str, start_offset: usize) -> ParseResult<bool> {
    const BLOCK_BYTES: usize = 64;
    let needs_check = |byte: u8| (byte.wrapping_sub(b' ') > b'~' - b' ') & (byte != b'\n') & (byte != b'\r');
    let mut has_unicode_breaks = false;
    for (index, block) in text.as_bytes()[start_offset..].chunks(BLOCK_BYTES).enumerate() {
        // Without an early exit this compiles to vector instructions.
        if !block.iter().fold(false, |found, &byte| found | needs_check(byte)) {
            continue;
        }
        let start = text.floor_char_boundary(start_offset + index * BLOCK_BYTES);
        for (offset, character) in text[start..text.ceil_char_boundary(start + BLOCK_BYTES + 3)].char_indices() {
            if is_unicode_break(character) {
                has_unicode_breaks = true;
            } else if character.is_control() && !matches!(character, '\t' | '\n' | '\r')
                || matches!(character, '\u{fffe}' | '\u{ffff}')
            {
                let message = format!("the control character U+{:04X} is not allowed in YAML", u32::from(character));
                return Err(SyntaxError::new(start + offset, message));
            }
        }
    }
    Ok(has_unicode_breaks)
}
