//! JSON patches, with the leniency and the messages of the server's library (evanphx/json-patch v4).

use crdmatrix_core::go::{json, strconv};
use crdmatrix_core::{Str, Value};

use crate::MAX_REQUEST_BYTES;

pub(super) struct Operation {
    pub(super) op: Str,
    pub(super) path: Str,
    pub(super) from: Str,
    pub(super) value: Value,
}

#[derive(Debug, PartialEq)]
pub(super) enum PatchError {
    /// A `test` operation failed, so the whole patch has no effect.
    TestFailed,
    Other(String),
}

impl From<String> for PatchError {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}

pub(super) fn apply_operations(document: &Value, operations: &[Operation]) -> Result<Value, PatchError> {
    let (mut document, mut copied_bytes) = (document.clone(), 0);
    for operation in operations {
        apply_operation(&mut document, operation, &mut copied_bytes)?;
    }
    Ok(document)
}

/// Applies the JSON patch `operations`, as RFC 6902 specifies: `replace` fails if there is no value to replace.
pub fn apply_json_patch(document: &Value, operations: &[Value]) -> Result<Value, String> {
    let (mut document, mut copied_bytes) = (document.clone(), 0);
    for source in operations {
        let (op, path) = (source.get_str("op"), source.get_str("path"));
        let steps: &[&str] = if op == "replace" { &["remove", "add"] } else { &[op] };
        for &step in steps {
            let (from, value) = (source.get_str("from").into(), source.get_field("value").clone());
            let operation = Operation { op: step.into(), path: path.into(), from, value };
            apply_operation(&mut document, &operation, &mut copied_bytes).map_err(|error| match error {
                PatchError::TestFailed => format!("the test of {path} failed"),
                PatchError::Other(_) if op == "replace" => format!("there is no value to replace at {path}"),
                PatchError::Other(message) => message,
            })?;
        }
    }
    Ok(document)
}

fn apply_operation(document: &mut Value, operation: &Operation, copied_bytes: &mut usize) -> Result<(), PatchError> {
    let Operation { op, path, from, value } = operation;
    let format_missing = |detail: &str| format!("{op} operation does not apply: {detail}: missing value");
    let format_error = |error: String| format!("error in {op} for path: '{path}': {error}");
    match op.as_str() {
        "add" | "remove" => {
            let mut location = Location::find(document, path)
                .ok_or_else(|| format_missing(&format!("doc is missing path: \"{path}\"")))?;
            if op == "add" { location.insert(value.clone()) } else { location.remove() }.map_err(format_error)?;
        }
        "replace" if path.is_empty() => *document = value.clone(),
        "replace" => {
            let mut location = Location::find(document, path)
                .ok_or_else(|| format_missing(&format!("doc is missing path: {path}")))?;
            location.replace(value.clone()).map_err(|_| format_missing(&format!("doc is missing key: {path}")))?;
        }
        "test" => {
            let actual = match Location::find(document, path) {
                Some(location) => location.read().map_err(format_error)?,
                None if path.is_empty() => document.clone(),
                None => return Err(format_missing(&format!("is missing path: {path}")).into()),
            };
            if json::marshal(&actual) != json::marshal(value) {
                return Err(PatchError::TestFailed);
            }
        }
        "move" | "copy" if from.is_empty() => {
            return Err(
                format!("{op} operation failed to decode from: operation, missing from field: missing value").into()
            );
        }
        "move" | "copy" => {
            let mut source = Location::find(document, from)
                .ok_or_else(|| format_missing(&format!("doc is missing from path: {from}")))?;
            let value = if op == "move" {
                let value = source.read().and_then(|value| source.remove().map(|()| value));
                value.map_err(|error| format!("error in move for path: '{}': {error}", source.key))?
            } else {
                let value = source.read().map_err(|error| format!("error in copy for from: '{from}': {error}"))?;
                *copied_bytes += json::compute_marshaled_length(&value);
                value
            };
            if *copied_bytes > MAX_REQUEST_BYTES {
                let limit = MAX_REQUEST_BYTES;
                return Err(format!("Unable to complete the copy, the accumulated size increase of copy is {copied_bytes}, exceeding the limit {limit}").into());
            }
            let mut target = Location::find(document, path)
                .ok_or_else(|| format_missing(&format!("doc is missing destination path: {path}")))?;
            target.insert(value).map_err(|error| {
                if op == "move" {
                    format_error(error)
                } else {
                    format!("error while adding value during copy: {error}")
                }
            })?;
        }
        _ => return Err(format!("Unexpected kind: {op}").into()),
    }
    Ok(())
}

/// A key in a map, or an index in a list. It need not exist.
struct Location<'a> {
    parent: &'a mut Value,
    key: String,
}

impl<'a> Location<'a> {
    fn find(document: &'a mut Value, pointer: &str) -> Option<Self> {
        let mut keys = pointer.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
        let mut location = Self { parent: document, key: keys.next()? };
        for key in keys {
            let parent = match location.parent {
                Value::Map(map) => map.get_mut(&location.key)?,
                Value::List(items) => {
                    let index = parse_index(&location.key, items.len()).ok()?;
                    &mut items.make_mut()[index]
                }
                _ => return None,
            };
            location = Self { parent, key };
        }
        matches!(location.parent, Value::Map(_) | Value::List(_)).then_some(location)
    }

    /// An absent key of a map reads as null.
    fn read(&self) -> Result<Value, String> {
        match &*self.parent {
            Value::List(items) => Ok(items[parse_index(&self.key, items.len())?].clone()),
            parent => Ok(parent.get_field(&self.key).clone()),
        }
    }

    fn replace(&mut self, value: Value) -> Result<(), String> {
        match self.parent {
            Value::List(items) => {
                let index = parse_index(&self.key, items.len())?;
                items.make_mut()[index] = value;
                Ok(())
            }
            // A map need not have the key.
            _ => self.insert(value),
        }
    }

    fn insert(&mut self, value: Value) -> Result<(), String> {
        match self.parent {
            Value::List(items) if self.key == "-" => items.push(value),
            Value::List(items) => {
                let index =
                    parse_index(&self.key, items.len() + 1).map_err(|error| match strconv::parse_int(&self.key) {
                        Some(_) => error,
                        None => format!("value was not a proper array index: '{}': {error}", self.key),
                    })?;
                items.insert(index, value);
            }
            Value::Map(map) => map.insert(self.key.as_str(), value),
            _ => {}
        }
        Ok(())
    }

    fn remove(&mut self) -> Result<(), String> {
        let removed = match self.parent {
            Value::List(items) => Some(items.remove(parse_index(&self.key, items.len())?)),
            Value::Map(map) => map.remove(&self.key),
            _ => None,
        };
        removed.map(drop).ok_or_else(|| format!("Unable to remove nonexistent key: {}: missing value", self.key))
    }
}

/// Returns the index below `length` that `key` denotes. A negative one counts from the end.
fn parse_index(key: &str, length: usize) -> Result<usize, String> {
    let index = strconv::parse_int(key)
        .ok_or_else(|| format!("strconv.Atoi: parsing {}: invalid syntax", strconv::quote(key)))?;
    let absolute = usize::try_from(if index < 0 { index + length as i64 } else { index }).ok();
    absolute
        .filter(|absolute| *absolute < length)
        .ok_or_else(|| format!("Unable to access invalid index: {index}: invalid index referenced"))
}
