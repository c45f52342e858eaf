//! Scans plain, quoted and block scalars.

use std::ops::Range;

use crdmatrix_core::Str;

use crate::Style;
use crate::cursor::{Cursor, Indent};
use crate::error::{ParseResult, SyntaxError};

pub(super) struct Scalar {
    pub text: Str,
    pub style: Style,
    pub span: Range<usize>,
}

const fn create_byte_set(members: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    let mut index = 0;
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

/// The bytes at which a line of a scalar may end.
static BLOCK_STOPS: [bool; 256] = create_byte_set(b"\n\r\xC2\xE2:#");
static FLOW_STOPS: [bool; 256] = create_byte_set(b"\n\r\xC2\xE2:#,?[]{}");
static QUOTED_STOPS: [bool; 256] = create_byte_set(b"\n\r\xC2\xE2'\"\\");

static WORD_BYTES: [bool; 256] = create_byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./");

impl Cursor<'_> {
    /// Returns the range of the word at the cursor if it starts with a letter and is followed by a key's `:`.
    #[inline]
    pub fn peek_word_key(&self) -> Option<Range<usize>> {
        let rest = &self.text.as_bytes()[self.offset..];
        rest.first().filter(|first| first.is_ascii_alphabetic())?;
        let length = rest.iter().position(|&byte| !WORD_BYTES[usize::from(byte)])?;
        matches!(rest[length..], [b':', b' ' | b'\n' | b'\r', ..]).then_some(self.offset..self.offset + length)
    }

    /// Returns true if the `:` at the cursor is followed by one space and a letter or digit.
    #[inline]
    pub fn is_at_word_value(&self) -> bool {
        matches!(self.text.as_bytes()[self.offset..], [_, b' ', first, ..] if first.is_ascii_alphanumeric())
    }

    #[inline]
    fn skip_until(&mut self, stops: &[bool; 256]) {
        let rest = &self.text.as_bytes()[self.offset..];
        self.offset += rest.iter().position(|&byte| stops[usize::from(byte)]).unwrap_or(rest.len());
    }

    /// Returns the range from `start` to the cursor, without trailing blanks.
    #[inline]
    fn get_trimmed_range(&self, start: usize) -> Range<usize> {
        let blanks =
            self.text.as_bytes()[start..self.offset].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t'));
        start..self.offset - blanks.count()
    }

    /// Scans a plain scalar and the whitespace after it.
    #[inline]
    pub fn scan_plain_scalar(&mut self, indent: Indent) -> ParseResult<Scalar> {
        let mut span = self.scan_plain_line();
        self.is_key_allowed = false;
        let text = if self.advance_in_plain_scalar(indent)? {
            self.buffer.clear();
            self.buffer.push_str(&self.text[span.clone()]);
            loop {
                self.fold_breaks();
                let line = self.scan_plain_line();
                span.end = line.end;
                self.buffer.push_str(&self.text[line]);
                self.is_key_allowed = false;
                if !self.advance_in_plain_scalar(indent)? {
                    break Str::from(self.buffer.as_str());
                }
            }
        } else {
            Str::from(&self.text[span.clone()])
        };
        self.token_end = span.end;
        Ok(Scalar { text, style: Style::Plain, span })
    }

    #[inline]
    fn scan_plain_line(&mut self) -> Range<usize> {
        let start = self.offset;
        loop {
            self.skip_until(if self.is_in_flow { &FLOW_STOPS } else { &BLOCK_STOPS });
            let is_end = match self.peek() {
                b':' => self.is_blank_or_end(self.offset + 1),
                b'#' => self.offset == start || matches!(self.get_byte(self.offset - 1), b' ' | b'\t'),
                0xC2 | 0xE2 => self.get_break_length(self.offset) > 0,
                _ => true,
            };
            if is_end {
                return self.get_trimmed_range(start);
            }
            self.offset += 1;
        }
    }

    /// At a line end, skips to the next non-empty line. Returns true if the plain scalar continues there.
    #[inline]
    fn advance_in_plain_scalar(&mut self, indent: Indent) -> ParseResult<bool> {
        if self.peek() == b'\n' && !self.is_in_flow && self.try_skip_to_outer_line(indent) {
            return Ok(false);
        }
        self.pending_breaks.clear();
        while self.consume_break() {
            self.is_key_allowed = true;
            self.skip_spaces();
            if self.peek() == b'\t' && self.column() <= indent {
                return Err(self.create_tab_error());
            }
            self.skip_blanks();
        }
        if self.pending_breaks.is_empty() || !self.is_in_flow && self.column() <= indent {
            return Ok(false);
        }
        Ok(match self.peek() {
            0 | b'#' => false,
            b':' => !self.is_blank_or_end(self.offset + 1),
            b',' | b'?' | b'[' | b']' | b'{' | b'}' => !self.is_in_flow,
            _ => !self.is_at_document_marker(),
        })
    }

    /// Fast path: skips to the next line's content and returns true if its indentation is at most `indent`.
    #[inline]
    fn try_skip_to_outer_line(&mut self, indent: Indent) -> bool {
        let line_start = self.offset + 1;
        self.offset = line_start;
        self.skip_spaces();
        let is_outer = (self.offset - line_start) as Indent <= indent && self.peek().is_ascii_graphic();
        if is_outer {
            (self.line_start, self.is_key_allowed) = (line_start, true);
        } else {
            self.offset = line_start - 1;
        }
        is_outer
    }

    /// Folds line breaks: a single break becomes a space; of several, the first is dropped.
    fn fold_breaks(&mut self) {
        self.buffer.push_str(match self.pending_breaks.strip_prefix('\n') {
            Some("") => " ",
            Some(remaining_breaks) => remaining_breaks,
            None => &self.pending_breaks,
        });
    }

    pub fn scan_quoted_scalar(&mut self) -> ParseResult<Scalar> {
        let (start, quote) = (self.offset, self.peek());
        self.buffer.clear();
        self.offset += 1;
        let mut run_start = self.offset;
        loop {
            self.skip_until(&QUOTED_STOPS);
            match (quote, self.peek()) {
                (_, 0) => return Err(SyntaxError::new(start, "this quote is never closed")),
                (b'\'', b'\'') if self.get_byte(self.offset + 1) == b'\'' => {
                    self.buffer.push_str(&self.text[run_start..=self.offset]);
                    self.offset += 2;
                }
                (_, byte) if byte == quote => break,
                (b'"', b'\\') => {
                    self.buffer.push_str(&self.text[run_start..self.offset]);
                    self.scan_escape(start)?;
                }
                _ if self.get_break_length(self.offset) > 0 => {
                    self.buffer.push_str(&self.text[self.get_trimmed_range(run_start)]);
                    self.skip_quoted_breaks(start)?;
                    self.fold_breaks();
                }
                _ => {
                    self.offset += 1;
                    continue;
                }
            }
            run_start = self.offset;
        }
        self.buffer.push_str(&self.text[run_start..self.offset]);
        self.consume_byte();
        self.is_key_allowed = false;
        let style = if quote == b'"' { Style::DoubleQuoted } else { Style::SingleQuoted };
        Ok(Scalar { text: Str::from(self.buffer.as_str()), style, span: start..self.offset })
    }

    fn skip_quoted_breaks(&mut self, start: usize) -> ParseResult<()> {
        self.pending_breaks.clear();
        while self.consume_break() {
            self.skip_spaces();
            self.skip_blanks();
        }
        if self.is_at_document_marker() { Err(SyntaxError::new(start, "this quote is never closed")) } else { Ok(()) }
    }

    fn scan_escape(&mut self, start: usize) -> ParseResult<()> {
        if self.get_break_length(self.offset + 1) > 0 {
            self.offset += 1;
            self.skip_quoted_breaks(start)?;
            self.buffer.extend(self.pending_breaks.chars().skip(1));
            return Ok(());
        }
        let Some((character, length)) = unescape(&self.text[self.offset..], self.is_json) else {
            return Err(self
                .create_error("unknown escape in double quotes; write `\\\\` for a backslash, or use single quotes"));
        };
        self.buffer.push(character);
        self.offset += length;
        Ok(())
    }

    /// Scans a scalar that starts with `|` or `>`.
    pub fn scan_block_scalar(&mut self, parent_indent: Indent) -> ParseResult<Scalar> {
        let (start, is_literal) = (self.offset, self.peek() == b'|');
        let (chomping, width) = self.scan_block_header()?;
        let mut indent = width.map(|width| parent_indent.max(0) + width);
        self.pending_breaks.clear();
        self.buffer.clear();
        let max_indent = self.skip_block_breaks(indent)?;
        let indent = *indent.get_or_insert(max_indent.max(parent_indent + 1).max(1));
        let mut is_foldable = false;
        let mut has_text = false;
        while self.column() == indent && self.peek() != 0 {
            let is_unindented = !matches!(self.peek(), b' ' | b'\t');
            if is_foldable && is_unindented {
                self.fold_breaks();
            } else {
                self.buffer.push_str(&self.pending_breaks);
            }
            (is_foldable, has_text) = (!is_literal && is_unindented, true);
            self.token_end = self.find_line_end();
            self.buffer.push_str(&self.text[self.offset..self.token_end]);
            self.offset = self.token_end;
            self.pending_breaks.clear();
            self.consume_break();
            self.skip_block_breaks(Some(indent))?;
        }
        match chomping {
            Some(b'+') => self.buffer.push_str(&self.pending_breaks),
            None if has_text => self.buffer.extend(self.pending_breaks.chars().next()),
            _ => {}
        }
        self.is_key_allowed = true;
        Ok(Scalar { text: Str::from(self.buffer.as_str()), style: Style::BlockScalar, span: start..self.token_end })
    }

    /// Scans a block scalar's header and returns its chomping and indentation indicators.
    fn scan_block_header(&mut self) -> ParseResult<(Option<u8>, Option<Indent>)> {
        let (mut chomping, mut width) = (None, None);
        loop {
            self.consume_byte();
            match self.peek() {
                sign @ (b'+' | b'-') if chomping.is_none() => chomping = Some(sign),
                digit @ b'1'..=b'9' if width.is_none() => width = Some(Indent::from(digit - b'0')),
                _ => break,
            }
        }
        self.skip_blanks();
        if self.peek() == b'#' {
            self.offset = self.find_line_end();
        }
        if !self.consume_break() {
            return Err(
                self.create_error("the content of a `|` or `>` scalar must start on the next line; or quote the value")
            );
        }
        Ok((chomping, width))
    }

    /// Skips empty lines and the next line's indentation, and returns the largest indentation found.
    #[inline]
    fn skip_block_breaks(&mut self, indent: Option<Indent>) -> ParseResult<Indent> {
        let mut max_indent = 0;
        loop {
            self.skip_spaces();
            match indent {
                Some(indent) if self.column() >= indent => self.offset = self.line_start + indent.unsigned_abs(),
                _ if self.peek() == b'\t' => return Err(self.create_tab_error()),
                _ => {}
            }
            max_indent = max_indent.max(self.column());
            if !self.consume_break() {
                return Ok(max_indent);
            }
        }
    }
}

/// Decodes the escape sequence at the start of `text`. Returns the character and the sequence's length.
pub(super) fn unescape(text: &str, is_json: bool) -> Option<(char, usize)> {
    let parse_hex = |start: usize, digit_count: usize| {
        let digits =
            text.get(start..start + digit_count).filter(|slice| slice.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        u32::from_str_radix(digits, 16).ok()
    };
    let parse_code_point = |digit_count| Some((char::from_u32(parse_hex(2, digit_count)?)?, 2 + digit_count));
    let character = match *text.as_bytes().get(1)? {
        b'u' if is_json => {
            let second_unit = parse_hex(8, 4).filter(|_| text.get(6..8) == Some("\\u"));
            let units = std::iter::once(parse_hex(2, 4)?).chain(second_unit).map(|unit| unit as u16);
            let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
        b'/' if is_json => '/',
        b'x' => return parse_code_point(2),
        b'u' => return parse_code_point(4),
        b'U' => return parse_code_point(8),
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b't' | b'\t' => '\t',
        b'n' => '\n',
        b'v' => '\x0b',
        b'f' => '\x0c',
        b'r' => '\r',
        b'e' => '\x1b',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        byte @ (b' ' | b'"' | b'\'' | b'\\') => char::from(byte),
        _ => return None,
    };
    Some((character, 2))
}
