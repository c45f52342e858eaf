//! Escapes and character classes.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::parse::create_syntax_error;
use crate::go::{Error, unicode};
use crate::{Capability, CapabilityTracker};

const INVALID_RANGE_MESSAGE: &str = "invalid character class range";

/// A cursor over the unparsed remainder of a pattern.
pub(super) struct Scanner<'a> {
    pub(super) rest: &'a str,
    pub(super) capabilities: &'a CapabilityTracker,
}

/// Returns the class of code points from `low` to `high` inclusive. Either bound may be a surrogate.
pub(super) fn create_range_class(low: u32, high: u32, ignore_case: bool) -> ClassUnicode {
    let (low, high) = (char::from_u32(low).unwrap_or('\u{e000}'), char::from_u32(high).unwrap_or('\u{d7ff}'));
    apply_class_flags(ClassUnicode::new((low <= high).then(|| ClassUnicodeRange::new(low, high))), ignore_case, false)
}

fn apply_class_flags(mut class: ClassUnicode, ignore_case: bool, is_negated: bool) -> ClassUnicode {
    if ignore_case {
        unicode::fold_case(&mut class);
    }
    if is_negated {
        class.negate();
    }
    class
}

/// Builds an ASCII class from `bounds`, which holds the first and last byte of each range.
fn create_ascii_class(bounds: &[u8]) -> ClassUnicode {
    ClassUnicode::new(bounds.chunks(2).map(|bounds| ClassUnicodeRange::new(bounds[0].into(), bounds[1].into())))
}

fn lookup_posix_class(name: &str) -> Option<ClassUnicode> {
    Some(create_ascii_class(match name {
        "alnum" => b"09AZaz",
        "alpha" => b"AZaz",
        "ascii" => b"\0\x7f",
        "blank" => b"\t\t  ",
        "cntrl" => b"\0\x1f\x7f\x7f",
        "digit" => b"09",
        "graph" => b"!~",
        "lower" => b"az",
        "print" => b" ~",
        "punct" => b"!/:@[`{~",
        "space" => b"\t\r  ",
        "upper" => b"AZ",
        "word" => b"09AZ__az",
        "xdigit" => b"09AFaf",
        _ => return None,
    }))
}

impl Scanner<'_> {
    pub(super) fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let c = chars.next();
        self.rest = chars.as_str();
        c
    }

    pub(super) fn consume_prefix(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Returns an error that quotes the input consumed since `self.rest` was `start`.
    pub(super) fn create_error(&self, message: &str, start: &str) -> Error {
        create_syntax_error(message, &start[..start.len() - self.rest.len()])
    }

    /// Parses the escape at `start`, whose backslash is already consumed, and returns its code point.
    pub(super) fn parse_escape(&mut self, start: &str) -> Result<u32, Error> {
        let c = self.next_char().ok_or_else(|| create_syntax_error("trailing backslash at end of expression", ""))?;
        let is_octal = |c: char| c.is_digit(8);
        let code = match c {
            '0'..='7' if c == '0' || self.rest.starts_with(is_octal) => {
                let extra_digit_count = self.rest.chars().take(2).take_while(|&c| is_octal(c)).count();
                self.rest = &self.rest[extra_digit_count..];
                u32::from_str_radix(&start[1..2 + extra_digit_count], 8).ok()
            }
            'x' if self.consume_prefix("{") => self.parse_braced_hex(),
            'x' => [self.next_char(), self.next_char()]
                .iter()
                .try_fold(0, |code, digit| Some(code * 16 + (*digit)?.to_digit(16)?)),
            'a' => Some(7),
            'f' => Some(12),
            'n' => Some(10),
            'r' => Some(13),
            't' => Some(9),
            'v' => Some(11),
            _ => (c.is_ascii() && !c.is_ascii_alphanumeric()).then_some(c.into()),
        };
        code.ok_or_else(|| self.create_error("invalid escape sequence", start))
    }

    fn parse_braced_hex(&mut self) -> Option<u32> {
        let mut code = self.next_char()?.to_digit(16)?;
        while !self.consume_prefix("}") {
            code = Some(code * 16 + self.next_char()?.to_digit(16)?).filter(|&code| code <= char::MAX.into())?;
        }
        Some(code)
    }

    /// Parses a character class. Returns `None` if the input does not start with one.
    pub(super) fn parse_class(&mut self, ignore_case: bool) -> Result<Option<ClassUnicode>, Error> {
        let start = self.rest;
        if !self.consume_prefix("[") {
            return self.parse_escaped_class(ignore_case);
        }
        let is_negated = self.consume_prefix("^");
        let (mut ranges, mut is_first) = (Vec::new(), true);
        // Caches a failed search for `:]`; otherwise a class with many `[:` would take quadratic time.
        let mut may_have_posix_class = true;
        while std::mem::take(&mut is_first) || !self.consume_prefix("]") {
            let mut member = None;
            if may_have_posix_class && self.rest.starts_with("[:") {
                member = self.parse_posix_class(ignore_case)?;
                may_have_posix_class = member.is_some();
            }
            let member = match member {
                Some(member) => member,
                None => self
                    .parse_escaped_class(ignore_case)?
                    .map_or_else(|| self.parse_class_range(start, ignore_case), Ok)?,
            };
            ranges.extend_from_slice(member.ranges());
            if ranges.len() == ranges.capacity() && ranges.len() > 4096 {
                ranges = ClassUnicode::new(ranges).ranges().to_vec();
                ranges.reserve(ranges.len());
            }
        }
        Ok(Some(apply_class_flags(ClassUnicode::new(ranges), false, is_negated)))
    }

    fn parse_class_range(&mut self, class_start: &str, ignore_case: bool) -> Result<ClassUnicode, Error> {
        let start = self.rest;
        let low = self.parse_class_char(class_start)?;
        let is_range = self.rest.len() > 1 && !self.rest.starts_with("-]") && self.consume_prefix("-");
        let high = if is_range { self.parse_class_char(class_start)? } else { low };
        if high < low {
            Err(self.create_error(INVALID_RANGE_MESSAGE, start))
        } else {
            Ok(create_range_class(low, high, ignore_case))
        }
    }

    fn parse_class_char(&mut self, class_start: &str) -> Result<u32, Error> {
        let start = self.rest;
        match self.next_char() {
            None => Err(create_syntax_error("missing closing ]", class_start)),
            Some('\\') => self.parse_escape(start),
            Some(c) => Ok(c.into()),
        }
    }

    fn parse_posix_class(&mut self, ignore_case: bool) -> Result<Option<ClassUnicode>, Error> {
        let start = self.rest;
        let Some((name, rest)) = start[2..].split_once(":]") else { return Ok(None) };
        self.rest = rest;
        let class = lookup_posix_class(name.strip_prefix('^').unwrap_or(name))
            .ok_or_else(|| self.create_error(INVALID_RANGE_MESSAGE, start))?;
        Ok(Some(apply_class_flags(class, ignore_case, name.starts_with('^'))))
    }

    /// Parses `\d`, `\s`, `\w`, `\p` or their negations. Returns `None` for any other input.
    fn parse_escaped_class(&mut self, ignore_case: bool) -> Result<Option<ClassUnicode>, Error> {
        let start = self.rest;
        let [b'\\', letter, ..] = start.as_bytes() else { return Ok(None) };
        let is_negated = letter.is_ascii_uppercase();
        let bounds: &[u8] = match letter.to_ascii_lowercase() {
            b'd' => b"09",
            b's' => b"\t\n\x0c\r  ",
            b'w' => b"09AZ__az",
            b'p' => return self.parse_unicode_class(ignore_case, is_negated).map(Some),
            _ => return Ok(None),
        };
        self.rest = &start[2..];
        Ok(Some(apply_class_flags(create_ascii_class(bounds), ignore_case, is_negated)))
    }

    fn parse_unicode_class(&mut self, ignore_case: bool, is_negated: bool) -> Result<ClassUnicode, Error> {
        let (start, after) = (self.rest, &self.rest[2..]);
        let name;
        (name, self.rest) = match after.strip_prefix('{') {
            Some(braced) => braced.split_once('}').ok_or_else(|| create_syntax_error(INVALID_RANGE_MESSAGE, start))?,
            None => after.split_at(after.ceil_char_boundary(1)),
        };
        let has_aliases = || self.capabilities.has(Capability::RegexUnicodeAliases);
        let class = unicode::lookup_class(name.strip_prefix('^').unwrap_or(name), ignore_case, has_aliases);
        Ok(apply_class_flags(
            class.ok_or_else(|| self.create_error(INVALID_RANGE_MESSAGE, start))?,
            false,
            is_negated != name.starts_with('^'),
        ))
    }
}
