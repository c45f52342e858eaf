//! The variable substitution of Flux: a subset of bash's parameter expansion, in which only `${...}` is expanded.

use globset::GlobBuilder;

use crate::sources::unchecked::{format_marker, has_marker};

/// The maximum nesting of expressions.
const MAX_DEPTH: usize = 64;

/// Longest first, so that the first match is the right one.
const OPERATORS: [&str; 18] =
    [":=", ":-", ":?", ":+", "//", "/#", "/%", "##", "%%", "^^", ",,", "=", ":", "/", "#", "%", "^", ","];

/// Why Flux refuses a text. The messages are Flux's.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SyntaxError {
    #[error("unable to parse variable name")]
    MissingName,
    #[error("missing closing brace")]
    MissingBrace,
    #[error("bad substitution")]
    BadSubstitution,
}

struct Evaluator<'a> {
    rest: &'a str,
    lookup: &'a mut dyn FnMut(&str) -> Option<String>,
}

/// Expands each expression in `text`. One without a value from `lookup` and without a default becomes a marker.
pub(crate) fn substitute_variables(
    text: &str,
    lookup: &mut dyn FnMut(&str) -> Option<String>,
) -> Result<String, SyntaxError> {
    Evaluator { rest: text, lookup }.read_word(None, &["$$"], 0)
}

impl Evaluator<'_> {
    fn consume_prefix(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Expands the text up to one of `terminators`, or to the end. Each of `escapes` stands for its second character.
    fn read_word(&mut self, terminators: Option<&str>, escapes: &[&str], depth: usize) -> Result<String, SyntaxError> {
        let mut word = String::new();
        while let Some(character) = self.rest.chars().next() {
            if let Some(escape) = escapes.iter().find(|escape| self.consume_prefix(escape)) {
                word += &escape[1..];
            } else if self.consume_prefix("${") {
                word += &self.read_expression(depth + 1)?;
            } else if terminators.is_some_and(|terminators| terminators.contains(character)) {
                break;
            } else {
                word.push(character);
                self.rest = &self.rest[character.len_utf8()..];
            }
        }
        Ok(word)
    }

    /// Evaluates what follows `${`.
    fn read_expression(&mut self, depth: usize) -> Result<String, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(SyntaxError::BadSubstitution);
        }
        let is_length = self.consume_prefix("#");
        let name_length = self.rest.find(|character: char| !character.is_alphanumeric() && character != '_');
        let (name, rest) = self.rest.split_at(name_length.unwrap_or(self.rest.len()));
        self.rest = rest;
        if name.is_empty() {
            return Err(SyntaxError::MissingName);
        }
        let operator = OPERATORS.into_iter().find(|operator| !is_length && self.consume_prefix(operator));
        let [first, second] = self.read_arguments(operator.unwrap_or_default(), depth)?;
        if !self.consume_prefix("}") {
            return Err(if operator.is_some() { SyntaxError::BadSubstitution } else { SyntaxError::MissingBrace });
        }
        Ok(match ((self.lookup)(name), operator) {
            (None, Some("=" | ":=" | ":-")) if !first.is_empty() => first,
            // Flux treats all five as a default.
            (Some(value), Some("=" | ":=" | ":-" | ":?" | ":+")) => {
                if value.is_empty() {
                    first
                } else {
                    value
                }
            }
            (Some(value), None) if !is_length => value,
            (Some(value), _) if ![&value, &first, &second].iter().any(|text| has_marker(text)) => match operator {
                Some(operator) => apply_operator(operator, &value, &first, &second),
                None => value.len().to_string(),
            },
            _ => format_marker(name),
        })
    }

    fn read_arguments(&mut self, operator: &str, depth: usize) -> Result<[String; 2], SyntaxError> {
        const REPLACE_ESCAPES: [&str; 3] = ["$$", "\\/", "\\\\"];
        let (first_terminators, separator, escapes) = match operator {
            "" | "^" | "^^" | "," | ",," => return Ok(Default::default()),
            ":" => (":}", Some(":"), &[][..]),
            "/" | "//" | "/#" | "/%" => ("/", Some("/"), &REPLACE_ESCAPES[..]),
            _ => ("}", None, &[][..]),
        };
        let first = self.read_word(Some(first_terminators), escapes, depth)?;
        let has_second = separator.is_some_and(|separator| self.consume_prefix(separator));
        Ok([first, if has_second { self.read_word(Some("}"), escapes, depth)? } else { String::new() }])
    }
}

fn apply_operator(operator: &str, value: &str, first: &str, second: &str) -> String {
    let (head, tail) = value.split_at(value.ceil_char_boundary(value.len().min(1)));
    match operator {
        "^" => head.to_uppercase() + tail,
        "^^" => value.to_uppercase(),
        "," => head.to_lowercase() + tail,
        ",," => value.to_lowercase(),
        "/" => value.replacen(first, second, 1),
        "//" => value.replace(first, second),
        "/#" => value.strip_prefix(first).map_or(value.to_owned(), |rest| format!("{second}{rest}")),
        "/%" => value.strip_suffix(first).map_or(value.to_owned(), |rest| format!("{rest}{second}")),
        ":" => take_substring(value, first, second).unwrap_or_else(|| value.to_owned()),
        _ => trim_pattern(operator, value, first).unwrap_or(value).to_owned(),
    }
}

/// A negative `offset` or `length` counts from the end. Returns `None` if one is not a number.
fn take_substring(value: &str, offset: &str, length: &str) -> Option<String> {
    let to_index = |number: isize, base: usize| {
        (if number < 0 { value.len() } else { base }).saturating_add_signed(number).min(value.len())
    };
    let start = to_index(offset.parse().ok()?, 0);
    let end = if length.is_empty() { value.len() } else { to_index(length.parse().ok()?, start) };
    Some(String::from_utf8_lossy(value.as_bytes().get(start..end).unwrap_or_default()).into_owned())
}

/// Removes the shortest (`#`, `%`) or the longest (`##`, `%%`) non-empty prefix or suffix that matches `pattern`.
fn trim_pattern<'a>(operator: &str, value: &'a str, pattern: &str) -> Option<&'a str> {
    let matcher = GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher();
    let splits = (0..=value.len()).filter_map(|index| value.split_at_checked(index));
    let splits = splits.map(|(head, tail)| if operator.starts_with('#') { (head, tail) } else { (tail, head) });
    let remainders =
        splits.filter(|(removed, _)| !removed.is_empty() && matcher.is_match(removed)).map(|(_, rest)| rest);
    if operator.len() == 1 {
        remainders.max_by_key(|rest| rest.len())
    } else {
        remainders.min_by_key(|rest| rest.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn substitute_examples(text: &str) -> Result<String, SyntaxError> {
        let variables = [("HOST", "app.eu.example"), ("EMPTY", ""), ("SECRET", "<unknown:SECRET>")];
        let mut lookup = |name: &str| variables.iter().find(|entry| entry.0 == name).map(|entry| entry.1.to_owned());
        substitute_variables(text, &mut lookup)
    }

    #[test]
    fn expands_every_operator() {
        for (text, expected) in [
            ("$HOST $${HOST} $$ ${HOST}$", "$HOST ${HOST} $ app.eu.example$"),
            ("${HOST:=x} ${EMPTY:-y} ${OTHER=z} ${OTHER:=a-${EMPTY:=b}}", "app.eu.example y z a-b"),
            ("${#HOST} ${HOST^} ${HOST^^} ${EMPTY,}", "14 App.eu.example APP.EU.EXAMPLE "),
            ("${HOST:4} ${HOST:4:2} ${HOST:0:-8} ${HOST:99} ${HOST:x}", "eu.example eu app.eu  app.eu.example"),
            ("${HOST#*.} ${HOST##*.} ${HOST%.*} ${HOST%%.*}", "eu.example example app.eu app"),
            ("${HOST/./-} ${HOST//./\\/} ${HOST//./}", "app-eu.example app/eu/example appeuexample"),
            ("${HOST/#app/db} ${HOST/%example/test}", "db.eu.example app.eu.test"),
            ("${OTHER} ${OTHER:=} ${SECRET:=x}", "<unknown:OTHER> <unknown:OTHER> <unknown:SECRET>"),
            ("${SECRET/./-} ${#SECRET}", "<unknown:SECRET> <unknown:SECRET>"),
        ] {
            assert_eq!(substitute_examples(text).as_deref(), Ok(expected), "{text}");
        }
    }

    #[test]
    fn refuses_malformed_expressions() {
        for (text, expected) in [
            ("${{ matrix.os }}", SyntaxError::MissingName),
            ("${HOST", SyntaxError::MissingBrace),
            ("${list[0]}", SyntaxError::MissingBrace),
            ("${HOST:=x", SyntaxError::BadSubstitution),
            (&"${A:=".repeat(10_000), SyntaxError::BadSubstitution),
        ] {
            assert_eq!(substitute_examples(text), Err(expected));
        }
    }
}
