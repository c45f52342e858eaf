//! String splitting that the parsers share.

/// Splits `text` after the longest prefix whose characters satisfy `predicate`.
pub(crate) fn split_while(text: &str, predicate: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !predicate(c)).unwrap_or(text.len()))
}

/// Splits `text` after its leading decimal digits.
pub(crate) fn split_digits(text: &str) -> (&str, &str) {
    split_while(text, |c| c.is_ascii_digit())
}

/// Strips a leading `+` or `-` from `text`. Returns whether the sign was `-`, and the remainder.
pub(crate) fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}
