//! The subset of Go's `net/mail` that validates a single address.

use super::netip::Addr;
use super::{base64, split_while};
use crate::{Capability, CapabilityTracker};

/// Returns true if `ParseAddress` accepts `text`.
pub fn is_address(text: &str, capabilities: &CapabilityTracker) -> bool {
    let mut parser = Parser { rest: text, capabilities };
    parser.parse_address(true).and_then(|()| parser.skip_comments()).is_some() && parser.rest.is_empty()
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a str,
    capabilities: &'a CapabilityTracker,
}

fn is_vchar(c: char) -> bool {
    c.is_ascii_graphic() || !c.is_ascii()
}

impl<'a> Parser<'a> {
    fn consume_char(&mut self, c: char) -> Option<()> {
        self.rest = self.rest.strip_prefix(c)?;
        Some(())
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
    }

    fn skip_comments(&mut self) -> Option<()> {
        self.skip_spaces();
        while self.rest.starts_with('(') {
            self.consume_comment()?;
            self.skip_spaces();
        }
        Some(())
    }

    fn consume_comment(&mut self) -> Option<String> {
        let (mut chars, mut depth, mut text) = (self.rest.chars(), 0, String::new());
        loop {
            let c = chars.next()?;
            depth += i32::from(c == '(') - i32::from(c == ')');
            if depth == 0 {
                self.rest = chars.as_str();
                return Some(text.split_off(1));
            }
            text.push(if c == '\\' { chars.next()? } else { c });
        }
    }

    /// Parses one mailbox or, if `allow_group` is true, a group of exactly one mailbox.
    fn parse_address(&mut self, allow_group: bool) -> Option<()> {
        self.skip_spaces();
        let mut lookahead = *self;
        if lookahead.consume_addr_spec().is_some() {
            *self = lookahead;
            self.skip_spaces();
            let name = if self.rest.starts_with('(') { self.consume_comment()? } else { String::new() };
            return (!name.split([' ', '\t']).any(has_unknown_charset)).then_some(());
        }
        if !self.rest.starts_with('<') {
            self.consume_phrase()?;
        }
        self.skip_spaces();
        if allow_group && self.consume_char(':').is_some() {
            self.parse_address(false)?;
            self.skip_comments()?;
            return self.consume_char(';');
        }
        self.consume_char('<')?;
        self.consume_addr_spec()?;
        self.consume_char('>')
    }

    fn consume_addr_spec(&mut self) -> Option<()> {
        self.skip_spaces();
        if self.rest.starts_with('"') {
            self.consume_quoted_string().filter(|text| !text.is_empty())?;
        } else {
            self.consume_dot_atom()?;
        }
        self.consume_char('@')?;
        self.skip_spaces();
        if self.consume_char('[').is_none() {
            return self.consume_dot_atom();
        }
        let literal;
        (literal, self.rest) = self.rest.split_once(']')?;
        Addr::parse_without_zone(literal, self.capabilities)?;
        self.capabilities.has(Capability::EmailDomainLiteral).then_some(())
    }

    fn consume_phrase(&mut self) -> Option<()> {
        self.consume_word()?;
        loop {
            self.skip_comments()?;
            if self.consume_word().is_none() {
                return Some(());
            }
        }
    }

    fn consume_word(&mut self) -> Option<&'a str> {
        if self.rest.starts_with('"') {
            self.consume_quoted_string()
        } else {
            self.consume_atom().filter(|atom| !has_unknown_charset(atom))
        }
    }

    fn consume_quoted_string(&mut self) -> Option<&'a str> {
        let (text, mut is_escaped) = (&self.rest[1..], false);
        for (index, c) in text.char_indices().take_while(|&(_, c)| is_vchar(c) || c == ' ' || c == '\t') {
            if c == '"' && !is_escaped {
                self.rest = &text[index + 1..];
                return Some(&text[..index]);
            }
            is_escaped = c == '\\' && !is_escaped;
        }
        None
    }

    fn consume_atom(&mut self) -> Option<&'a str> {
        let atom;
        (atom, self.rest) = split_while(self.rest, |c| is_vchar(c) && !"()<>[]:;@\\,\"".contains(c));
        (!atom.is_empty()).then_some(atom)
    }

    fn consume_dot_atom(&mut self) -> Option<()> {
        self.consume_atom()?.split('.').all(|part| !part.is_empty()).then_some(())
    }
}

/// Returns true if `word` is a well-formed RFC 2047 encoded word in a charset that Go cannot convert.
fn has_unknown_charset(word: &str) -> bool {
    let ["=", charset, encoding, text, "="] = word.split('?').collect::<Vec<_>>()[..] else { return false };
    let is_escape = |after: &str| after.as_bytes().get(..2).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit));
    let is_well_formed = match encoding {
        "b" | "B" => base64::decode_std(text).is_ok(),
        "q" | "Q" => {
            text.chars().all(|c| matches!(c, ' '..='~' | '\t' | '\r' | '\n')) && text.split('=').skip(1).all(is_escape)
        }
        _ => false,
    };
    is_well_formed && !["", "utf-8", "iso-8859-1", "us-ascii"].iter().any(|known| charset.eq_ignore_ascii_case(known))
}
