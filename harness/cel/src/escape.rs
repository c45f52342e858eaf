//! Escaping of property names that are not valid CEL identifiers.

use std::borrow::Cow;

const ESCAPES: [(&str, &str); 4] = [("__", "underscores"), (".", "dot"), ("-", "dash"), ("/", "slash")];

#[rustfmt::skip]
pub(crate) fn is_reserved(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "in" | "as" | "break" | "const" | "continue" | "else" | "for"
        | "function" | "if" | "import" | "let" | "loop" | "package" | "namespace" | "return" | "var" | "void" | "while")
}

/// Returns the CEL field name for `property`, or `None` if it cannot be escaped.
pub fn escape(property: &str) -> Option<String> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte);
    if property.bytes().next()?.is_ascii_digit() || !property.bytes().all(is_allowed) {
        return None;
    }
    if is_reserved(property) {
        return Some(format!("__{property}__"));
    }
    let replace = |text: String, (literal, name): &(&str, &str)| {
        if text.contains(literal) { text.replace(literal, &format!("__{name}__")) } else { text }
    };
    Some(ESCAPES.iter().fold(property.to_owned(), replace))
}

/// Returns the property name for `field`, or `None` if it contains an unknown escape sequence.
pub(crate) fn unescape(field: &str) -> Option<Cow<'_, str>> {
    if !field.as_bytes().contains(&b'_') {
        return Some(field.into());
    }
    let (mut property, mut rest) = (String::new(), field);
    while let Some((literal, tail)) = rest.split_once("__") {
        property.push_str(literal);
        let (word, after) = tail.split_at(tail.find('_').unwrap_or(tail.len()));
        if word.is_empty() || !after.starts_with("__") {
            property.push('_');
            rest = &rest[literal.len() + 1..];
            continue;
        }
        match ESCAPES.iter().find(|(_, name)| *name == word) {
            Some((literal, _)) => property.push_str(literal),
            None if is_reserved(word) && word.len() + 4 == field.len() => property.push_str(word),
            None => return None,
        }
        rest = &after[2..];
    }
    Some((property + rest).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapable_names_round_trip() {
        let fragments = ["_", "-", ".", "/", "a", "if", "dot"];
        for number in 1..20_000usize {
            let digits = std::iter::successors(Some(number), |rest| Some(rest / 7).filter(|&rest| rest > 0));
            let property: String = digits.map(|rest| fragments[rest % 7]).collect();
            assert_eq!(unescape(&escape(&property).unwrap()).as_deref(), Some(property.as_str()));
        }
    }

    #[test]
    fn rejects_unescapable_names_and_unknown_escapes() {
        assert_eq!(["", "1a", "a b", "é"].map(escape), [None, None, None, None]);
        assert_eq!(["__what__", "a__if__"].map(unescape), [None, None]);
    }
}
