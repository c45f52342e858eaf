//! Typed access to the values of a suite file, with errors that have a position.

use crdmatrix_core::Value;
use crdmatrix_yaml::{Document, PathSegment, Position, Source, Style};

/// An invalid key or value.
#[derive(Debug)]
pub(crate) struct ParseError {
    pub position: Position,
    pub message: String,
}

pub(super) type ParseResult<T> = Result<T, ParseError>;

/// A value and its path in the document.
#[derive(Clone)]
pub(super) struct Node<'a> {
    document: &'a Document,
    path: Vec<PathSegment>,
    pub value: &'a Value,
}

impl<'a> Node<'a> {
    pub fn from_document(document: &'a Document) -> Self {
        Self { document, path: Vec::new(), value: document.value() }
    }

    fn to_child(&self, segment: PathSegment, value: &'a Value) -> Self {
        Self { document: self.document, path: [&self.path[..], &[segment]].concat(), value }
    }

    /// Returns the field `key`, unless it is absent, null or an empty string, as in Go.
    pub fn get(&self, key: &str) -> Option<Self> {
        let value = self.value.get(key).filter(|value| !value.is_null() && value.as_str() != Some(""))?;
        Some(self.to_child(key.into(), value))
    }

    /// Returns the result of `parse` for the field `key`, if it is set.
    pub fn parse_field<T>(&self, key: &str, parse: impl FnOnce(&Self) -> ParseResult<T>) -> ParseResult<Option<T>> {
        self.get(key).as_ref().map(parse).transpose()
    }

    /// Returns the items of a list, or any other value as the only item.
    pub fn to_items(&self) -> Vec<Self> {
        let Some(items) = self.value.as_list() else { return vec![self.clone()] };
        items.iter().enumerate().map(|(index, item)| self.to_child(PathSegment::Index(index), item)).collect()
    }

    pub fn get_position(&self) -> Position {
        let location = self.document.locate_path(&self.path);
        Position { line: location.line, column: location.column }
    }

    /// Returns an error at this value. Its message is `predicate`, after the name of the nearest key.
    pub fn create_error(&self, predicate: impl std::fmt::Display) -> ParseError {
        let subject = match &self.path[..] {
            [.., PathSegment::Key(key)] => format!("`{key}`"),
            [.., PathSegment::Key(key), PathSegment::Index(_)] => format!("this item of `{key}`"),
            _ => "this value".to_owned(),
        };
        ParseError { position: self.get_position(), message: format!("{subject} {predicate}") }
    }

    /// Returns an error for each key that is not one of `known_keys`, or one error if the value is not a map.
    pub fn find_unknown_keys(&self, known_keys: &[&str]) -> Vec<ParseError> {
        if self.value.as_map().is_none() {
            return vec![self.create_error("must be a map")];
        }
        let unknown_entries = self.value.entries().iter().filter(|(key, _)| !known_keys.contains(&key.as_str()));
        let to_error = |(key, value): &'a (crdmatrix_core::Str, Value)| {
            let hint = match known_keys.iter().find(|known| strsim::damerau_levenshtein(known, key) <= 2) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("expected one of: {}", known_keys.join(", ")),
            };
            let position = self.to_child(PathSegment::Key(key.clone()), value).get_position();
            ParseError { position, message: format!("unknown key `{key}` ({hint})") }
        };
        unknown_entries.map(to_error).collect()
    }

    /// Errors with the first of [`Self::find_unknown_keys`].
    pub fn check_keys(&self, known_keys: &[&str]) -> ParseResult<()> {
        self.find_unknown_keys(known_keys).into_iter().min_by_key(|error| error.position).map_or(Ok(()), Err)
    }

    /// Returns a scalar as it is written, so that `1.30` is not 1.3.
    pub fn parse_text(&self) -> ParseResult<String> {
        match self.value {
            Value::String(text) => Ok(text.to_string()),
            Value::Null | Value::List(_) | Value::Map(_) => Err(self.create_error("must be a string")),
            _ => Ok(self.document.source().text()[self.document.locate_path(&self.path).value].to_owned()),
        }
    }

    /// Returns one scalar, or a list of them.
    pub fn parse_texts(&self) -> ParseResult<Vec<String>> {
        self.to_items().iter().map(Self::parse_text).collect()
    }

    /// Returns the value, or the YAML document that it contains if it is a string.
    pub fn parse_embedded(&self) -> ParseResult<Value> {
        let Some(text) = self.value.as_str() else { return Ok(self.value.clone()) };
        match &crdmatrix_yaml::read(&Source::from_text(text).with_max_depth())[..] {
            [Ok(document)] if document.ignored_offset().is_none() => Ok(document.value().clone()),
            [Ok(_)] => Err(self.create_error("has text after its YAML document; check its indentation")),
            [Err(cause)] => {
                let mut error = self.create_error(format!("is not valid YAML: {}", cause.cause));
                if self.document.locate_path(&self.path).style == Style::BlockScalar {
                    error.position.line += cause.line;
                }
                Err(error)
            }
            _ => Err(self.create_error("must contain exactly one YAML document")),
        }
    }

    /// Returns an object that is written inline, or as a string of YAML.
    pub fn parse_object(&self) -> ParseResult<Value> {
        let object = self.parse_embedded()?;
        if object.as_map().is_some() { Ok(object) } else { Err(self.create_error("must be an object")) }
    }
}
