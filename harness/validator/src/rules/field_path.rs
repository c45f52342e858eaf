//! The JSONPath subset used by a rule's `fieldPath` and by selectable fields.

use std::fmt::Write;

use crdmatrix_core::schema::{AdditionalProperties, Schema};

use crate::ErrorKind;

/// Whether `['name']` is accepted in place of `.name`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ArrayNotation {
    Allowed,
    Forbidden,
}

/// The field that a path resolves to.
pub(crate) struct ResolvedField<'s> {
    /// The path as printed in errors.
    pub(crate) path: String,
    pub(crate) schema: Option<&'s Schema>,
}

/// The reason why a path does not resolve.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ResolveError {
    #[error("{0}")]
    Invalid(String),
    #[error("the server panics, and drops the connection, on a path into a value without a structural schema")]
    ServerPanic,
}

impl ResolveError {
    pub(crate) fn to_error_kind(&self) -> ErrorKind {
        match self {
            Self::Invalid(_) => ErrorKind::Other,
            Self::ServerPanic => ErrorKind::ServerPanic,
        }
    }
}

impl From<&str> for ResolveError {
    fn from(message: &str) -> Self {
        Self::Invalid(message.into())
    }
}

const INVALID_FIELD_MESSAGE: &str = "does not refer to a valid field";

pub(crate) fn resolve_field_path<'s>(
    json_path: &str,
    schema: Option<&'s Schema>,
    array_notation: ArrayNotation,
) -> Result<ResolvedField<'s>, ResolveError> {
    let mut target = ResolvedField { path: String::new(), schema };
    let mut rest = json_path;
    while let Some(token) = next_token(&mut rest) {
        let mut expect_token = || next_token(&mut rest).ok_or("unexpected end of JSON path");
        match token {
            "." => target.select_child(expect_token()?)?,
            "[" if array_notation == ArrayNotation::Forbidden => return Err("array notation is not allowed".into()),
            "[" => {
                target.select_child(&unquote(expect_token()?).map_err(ResolveError::Invalid)?)?;
                match expect_token()? {
                    "]" => {}
                    other => return Err(ResolveError::Invalid(format!("expected ] but got {other}"))),
                }
            }
            other => return Err(ResolveError::Invalid(format!("expected [ or . but got: {other}"))),
        }
    }
    Ok(target)
}

impl ResolvedField<'_> {
    fn select_child(&mut self, name: &str) -> Result<(), ResolveError> {
        let schema = self.schema.ok_or(ResolveError::ServerPanic)?;
        if !schema.properties.is_empty() {
            self.schema = Some(schema.get_property(name).ok_or(INVALID_FIELD_MESSAGE)?);
            let dot = if self.path.is_empty() { "" } else { "." };
            let _ = write!(self.path, "{dot}{name}");
        } else if matches!(schema.additional_properties, AdditionalProperties::Unset) {
            return Err(INVALID_FIELD_MESSAGE.into());
        } else {
            self.schema = schema.get_map_value_schema().map(|values| &**values);
            let _ = write!(self.path, "[{name}]");
        }
        Ok(())
    }
}

fn next_token<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let bytes = rest.as_bytes();
    let end = match bytes.first()? {
        b'\'' => {
            (1..bytes.len()).find(|&index| bytes[index] == b'\'' && bytes[index - 1] != b'\\').map(|index| index + 1)
        }
        _ => rest.find(['.', '[', ']']).map(|index| index.max(1)),
    };
    let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after;
    Some(token)
}

fn unquote(token: &str) -> Result<String, String> {
    let quoted = token.strip_prefix('\'').and_then(|token| token.strip_suffix('\''));
    let mut characters = quoted.ok_or_else(|| format!("expected single quoted string but got {token}"))?.chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0b',
            Some(literal @ ('\'' | '\\')) => literal,
            Some(other) => return Err(format!("invalid string literal: invalid escape char \\{other}")),
        });
    }
    Ok(text)
}
