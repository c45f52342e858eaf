//! Splits a file into documents. kubectl splits by lines before parsing, so `---` ends a document even inside a
//! scalar, and anchors are not visible across documents.

use std::ops::Range;

use crdmatrix_core::Value;
use serde::de::IgnoredAny;

use crate::error::SyntaxError;
use crate::{Document, Error, MAX_DOCUMENTS, Source};

/// Number of leading bytes that kubectl searches for a `{` to detect JSON.
const JSON_SNIFF_BYTES: usize = 4096;

/// The unparsed text of one document. Raw documents can be parsed in any order and on any thread.
#[derive(Debug, Clone)]
pub struct RawDocument {
    pub(super) source: Source,
    pub(super) range: Range<usize>,
    pub(super) syntax: Syntax,
}

#[derive(Debug, Clone)]
pub(super) enum Syntax {
    Yaml,
    Json,
    /// The text starts like JSON but is invalid JSON, so it is parsed as YAML. Holds the JSON error.
    YamlFallback(SyntaxError),
    Invalid(SyntaxError),
}

impl RawDocument {
    /// Parses the document. Returns `None` if it is empty.
    pub fn parse(&self) -> Option<Result<Document, Error>> {
        self.parse_with_deferred_spans(|_| false)
    }

    /// Like [`Self::parse`]. If `should_defer` returns true for the value, the document does not retain the location of
    /// each node, and parses its text again when one is first needed.
    pub fn parse_with_deferred_spans(
        &self,
        should_defer: impl FnOnce(&Value) -> bool,
    ) -> Option<Result<Document, Error>> {
        let to_positioned_error = |error: SyntaxError| {
            let furthest_error = match &self.syntax {
                Syntax::YamlFallback(json_error) if json_error.offset() >= error.offset() => json_error.clone(),
                _ => error,
            };
            furthest_error.into_positioned(&self.source)
        };
        Document::parse(self, should_defer).map_err(to_positioned_error).transpose()
    }

    /// Returns the file that contains the document.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Returns the document's byte range in the file.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Returns the document's source text.
    pub fn text(&self) -> &str {
        &self.source.text()[self.range.clone()]
    }
}

/// Parses the non-empty documents of `source`, in order. An error in one document does not affect the others.
pub fn read(source: &Source) -> Vec<Result<Document, Error>> {
    split_documents(source).iter().filter_map(RawDocument::parse).collect()
}

/// Splits `source` into raw documents, some of which may be empty.
pub fn split_documents(source: &Source) -> Vec<RawDocument> {
    let text = source.text();
    let mut raw_documents = Vec::new();
    let mut first_excess_range = None;
    let mut add_document = |range: Range<usize>, syntax| {
        if raw_documents.len() < MAX_DOCUMENTS {
            raw_documents.push(RawDocument { source: source.clone(), range, syntax });
        } else {
            first_excess_range.get_or_insert(range);
        }
    };
    if !text[..text.floor_char_boundary(JSON_SNIFF_BYTES)].trim_start().starts_with('{') {
        split_yaml(text, 0, Syntax::Yaml, &mut add_document);
    } else if let Some((yaml_start, error)) = split_json(text, &mut add_document) {
        split_yaml(text, yaml_start, Syntax::YamlFallback(error), &mut add_document);
    }
    let Some(range) = first_excess_range else { return raw_documents };
    let error = SyntaxError::new(range.start, format!("the file has more than the limit of {MAX_DOCUMENTS} documents"));
    vec![RawDocument { source: source.clone(), range, syntax: Syntax::Invalid(error) }]
}

/// Splits a JSON stream. If it is invalid before two values are read, returns the YAML fallback's offset and the error.
fn split_json(text: &str, add_document: &mut impl FnMut(Range<usize>, Syntax)) -> Option<(usize, SyntaxError)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut start, mut count) = (0, 0);
    let error = loop {
        if let Err(error) = stream.next()? {
            break error;
        }
        add_document(start..stream.byte_offset(), Syntax::Json);
        (start, count) = (stream.byte_offset(), count + 1);
    };
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let syntax_error = SyntaxError::new(offset, format!("invalid JSON: {message}"));
    if count > 1 {
        add_document(start..text.len(), Syntax::Invalid(syntax_error));
        return None;
    }
    let rest = text[start..].trim_start_matches(|character: char| character.is_whitespace() && character != '\n');
    Some((text.len() - rest.strip_prefix('\n').unwrap_or(rest).len(), syntax_error))
}

fn split_yaml(
    text: &str,
    start_offset: usize,
    mut syntax: Syntax,
    add_document: &mut impl FnMut(Range<usize>, Syntax),
) {
    let bytes = text.as_bytes();
    let mut start = start_offset;
    let later_markers =
        memchr::memmem::find_iter(&bytes[start_offset..], b"\n---").map(|offset| start_offset + offset + 1);
    for line_start in text[start_offset..].starts_with("---").then_some(start_offset).into_iter().chain(later_markers) {
        let end = memchr::memchr(b'\n', &bytes[line_start..]).map_or(text.len(), |offset| line_start + offset + 1);
        let after = text[line_start + 3..end].trim();
        let is_separator = after.is_empty() || after.starts_with('#');
        // A separator at the start of a document is part of that document.
        if line_start > start {
            add_document(start..line_start, std::mem::replace(&mut syntax, Syntax::Yaml));
            start = end;
        }
        if !is_separator {
            add_document(
                line_start..end,
                Syntax::Invalid(SyntaxError::new(line_start, "only a comment may follow `---` on its line")),
            );
            start = end;
        }
    }
    if start < text.len() {
        add_document(start..text.len(), syntax);
    }
}
