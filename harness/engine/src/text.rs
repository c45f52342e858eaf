//! Escaping, truncation and pluralization of report text.

use std::borrow::Cow;

/// Returns true if `character` could control a terminal, is invalid in XML, or changes the text direction.
pub fn is_unsafe_char(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn escape_matching(text: &str, should_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&should_escape) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if should_escape(character) { escaped.extend(character.escape_default()) } else { escaped.push(character) }
    }
    escaped.into()
}

/// Escapes control characters, as in `\u{1b}`, except line feeds and tabs.
pub fn escape_multiline(text: &str) -> Cow<'_, str> {
    escape_matching(text, |character| is_unsafe_char(character) && !matches!(character, '\n' | '\t'))
}

/// Like [`escape_multiline`], but also escapes line feeds and tabs.
pub fn escape_single_line(text: &str) -> Cow<'_, str> {
    escape_matching(text, is_unsafe_char)
}

/// Truncates `text` to about `max_bytes` by removing its middle: server messages put the value first, the error last.
pub fn truncate_middle(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    let (head, tail) =
        (text.floor_char_boundary(max_bytes / 3), text.ceil_char_boundary(text.len() - max_bytes * 2 / 3));
    format!("{} … {}", &text[..head], &text[tail..]).into()
}

/// Escapes `text` for an HTML element or a quoted attribute.
pub fn escape_html(text: &str) -> String {
    escape_multiline(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Returns a count such as "1 document" or "2 documents".
pub fn format_count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Quotes `argument` for a shell, unless that is unnecessary.
pub fn quote_argument(argument: &str) -> String {
    let is_shell_safe = !argument.is_empty()
        && argument.chars().all(|character| character.is_ascii_alphanumeric() || "-_./:=,@+".contains(character));
    if is_shell_safe { argument.to_owned() } else { format!("'{}'", argument.replace('\'', r"'\''")) }
}
