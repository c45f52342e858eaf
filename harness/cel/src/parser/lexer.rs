//! The lexer, which uses longest match. Unrecognized input is reported and skipped.

use crdmatrix_core::Capability;

use super::token::{Token, TokenKind};
use crate::env::Env;
use crate::issues::IssueCollector;

/// A token's kind and length, or the offset of the first character that cannot continue it.
type ScanResult = Result<(TokenKind, usize), usize>;

pub fn tokenize(source: &str, env: Env, issues: &mut IssueCollector) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(source.len() / 3 + 2);
    let mut start = 0;
    loop {
        start += scan_whitespace(&source.as_bytes()[start..]);
        if start == source.len() {
            tokens.push(Token { kind: TokenKind::Eof, start, end: start });
            return tokens;
        }
        match scan_token(&source.as_bytes()[start..], env) {
            Ok((kind, length)) => {
                tokens.push(Token { kind, start, end: start + length });
                start += length;
            }
            Err(error_offset) => {
                let end = source.ceil_char_boundary(start + error_offset + 1);
                issues
                    .report_syntax_error(start, format_args!("token recognition error at: '{}'", &source[start..end]));
                start = end;
            }
        }
    }
}

fn count_leading(text: &[u8], predicate: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| predicate(byte)).count()
}

/// Returns the length of leading whitespace and comments.
fn scan_whitespace(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += count_leading(&text[length..], u8::is_ascii_whitespace);
        if !text[length..].starts_with(b"//") {
            return length;
        }
        length += count_leading(&text[length..], |&byte| byte != b'\n');
    }
}

fn scan_token(text: &[u8], env: Env) -> ScanResult {
    let single_char = |kind| Ok((kind, 1));
    match text {
        [b'=', b'=', ..] => Ok((TokenKind::Equals, 2)),
        [b'!', b'=', ..] => Ok((TokenKind::NotEquals, 2)),
        [b'<', b'=', ..] => Ok((TokenKind::LessEquals, 2)),
        [b'>', b'=', ..] => Ok((TokenKind::GreaterEquals, 2)),
        [b'&', b'&', ..] => Ok((TokenKind::And, 2)),
        [b'|', b'|', ..] => Ok((TokenKind::Or, 2)),
        [b'=' | b'&' | b'|', ..] => Err(1),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Ok(scan_number(text)),
        [b'<', ..] => single_char(TokenKind::Less),
        [b'>', ..] => single_char(TokenKind::Greater),
        [b'[', ..] => single_char(TokenKind::OpenBracket),
        [b']', ..] => single_char(TokenKind::CloseBracket),
        [b'{', ..] => single_char(TokenKind::OpenBrace),
        [b'}', ..] => single_char(TokenKind::CloseBrace),
        [b'(', ..] => single_char(TokenKind::OpenParen),
        [b')', ..] => single_char(TokenKind::CloseParen),
        [b'.', ..] => single_char(TokenKind::Dot),
        [b',', ..] => single_char(TokenKind::Comma),
        [b'-', ..] => single_char(TokenKind::Minus),
        [b'!', ..] => single_char(TokenKind::Not),
        [b'?', ..] => single_char(TokenKind::Question),
        [b':', ..] => single_char(TokenKind::Colon),
        [b'+', ..] => single_char(TokenKind::Plus),
        [b'*', ..] => single_char(TokenKind::Star),
        [b'/', ..] => single_char(TokenKind::Slash),
        [b'%', ..] => single_char(TokenKind::Percent),
        [b'"' | b'\'', ..] => scan_quoted(text, false).map(|length| (TokenKind::String, length)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Ok(scan_word(text)),
        [b'`', name @ ..] if env.has_capability(Capability::CelBacktickToken) => {
            match count_leading(name, |byte| byte.is_ascii_alphanumeric() || b"_.-/ ".contains(byte)) {
                length @ 1.. if name.get(length) == Some(&b'`') => Ok((TokenKind::QuotedIdent, length + 2)),
                length => Err(length + 1),
            }
        }
        _ => Err(0),
    }
}

/// Scans a keyword, an identifier, or a string with an `r` or `b` prefix.
fn scan_word(text: &[u8]) -> (TokenKind, usize) {
    let length = count_leading(text, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let scan_prefixed = |kind, is_raw| {
        scan_quoted(&text[length..], is_raw)
            .map_or((TokenKind::Ident, length), |quoted_length| (kind, length + quoted_length))
    };
    match &text[..length] {
        b"in" => (TokenKind::In, length),
        b"true" => (TokenKind::True, length),
        b"false" => (TokenKind::False, length),
        b"null" => (TokenKind::Null, length),
        [b'r' | b'R'] => scan_prefixed(TokenKind::String, true),
        [b'b' | b'B'] => scan_prefixed(TokenKind::Bytes, false),
        [b'b' | b'B', b'r' | b'R'] => scan_prefixed(TokenKind::Bytes, true),
        _ => (TokenKind::Ident, length),
    }
}

fn scan_number(text: &[u8]) -> (TokenKind, usize) {
    let skip_digits = |start: usize| start + count_leading(&text[start..], u8::is_ascii_digit);
    let finish_integer = |end: usize| match text.get(end) {
        Some(b'u' | b'U') => (TokenKind::Uint, end + 1),
        _ => (TokenKind::Int, end),
    };
    if let [b'0', b'x', hex @ ..] = text
        && let length @ 1.. = count_leading(hex, u8::is_ascii_hexdigit)
    {
        return finish_integer(2 + length);
    }
    let integer_end = skip_digits(0);
    let fraction_end =
        if matches!(text[integer_end..], [b'.', b'0'..=b'9', ..]) { skip_digits(integer_end + 1) } else { integer_end };
    let end = match text[fraction_end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => skip_digits(fraction_end + 2),
        _ => fraction_end,
    };
    if end == integer_end { finish_integer(end) } else { (TokenKind::Double, end) }
}

fn scan_quoted(text: &[u8], is_raw: bool) -> Result<usize, usize> {
    let Some(&quote @ (b'"' | b'\'')) = text.first() else { return Err(0) };
    if text.starts_with(&[quote; 3]) {
        // An unterminated triple quote is lexed as an empty string followed by the start of another string.
        return scan_to_closing_quote(text, &[quote; 3], is_raw).or(Ok(2));
    }
    scan_to_closing_quote(text, &[quote], is_raw)
}

fn scan_to_closing_quote(text: &[u8], quote: &[u8], is_raw: bool) -> Result<usize, usize> {
    let mut offset = quote.len();
    while !text[offset..].starts_with(quote) {
        offset += match text[offset..] {
            [] => return Err(offset),
            [b'\n' | b'\r', ..] if quote.len() == 1 => return Err(offset),
            [b'\\', ..] if !is_raw => scan_escape(&text[offset..]).map_err(|error_offset| offset + error_offset)?,
            _ => 1,
        };
    }
    Ok(offset + quote.len())
}

fn scan_escape(text: &[u8]) -> Result<usize, usize> {
    let scan_digits = |count: usize, predicate: fn(&u8) -> bool| match count_leading(
        &text[2..text.len().min(2 + count)],
        predicate,
    ) {
        digit_count if digit_count == count => Ok(2 + count),
        digit_count => Err(2 + digit_count),
    };
    match text.get(1) {
        Some(b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v' | b'"' | b'\'' | b'\\' | b'?' | b'`') => Ok(2),
        Some(b'0'..=b'3') => scan_digits(2, |byte| (b'0'..=b'7').contains(byte)),
        Some(b'x' | b'X') => scan_digits(2, u8::is_ascii_hexdigit),
        Some(b'u') => scan_digits(4, u8::is_ascii_hexdigit),
        Some(b'U') => scan_digits(8, u8::is_ascii_hexdigit),
        _ => Err(1),
    }
}
