//! Request body decoding. Server-side apply parses the JSON body as YAML, which rejects some valid JSON.

use crdmatrix_core::bytes::has_delete_or_non_ascii;
use crdmatrix_core::go::fmt;
use crdmatrix_core::go::json::{self, MAX_ESCAPE_LENGTH, MAX_NUMBER_LENGTH};
use crdmatrix_core::{Capability, CapabilityTracker, Value};

use super::Mode;
use super::limits::MAX_REQUEST_BYTES;
use crate::{Rejection, Verdict, edit};

/// The maximum distance at which the YAML scanner finds the colon after a key.
const MAX_KEY_CHARACTERS: usize = 1024;
/// U+0085 (NEL): a line break in YAML, which JSON does not escape.
const NEXT_LINE: char = '\u{85}';

/// A request body after the server has decoded it.
pub(crate) struct RequestBody {
    pub(crate) object: Value,
    /// An upper bound on the size of `object` as JSON.
    pub(crate) max_bytes: usize,
}

impl RequestBody {
    pub(crate) fn decode(mut object: Value, mode: Mode, capabilities: &CapabilityTracker) -> Result<Self, Rejection> {
        let mut scanner = BodyScanner::default();
        let max_bytes = scanner.scan_value(&object);
        if max_bytes > MAX_REQUEST_BYTES && json::compute_marshaled_length(&object) > MAX_REQUEST_BYTES {
            return Err(
                Verdict::rejected(413, format!("Request entity too large: limit is {MAX_REQUEST_BYTES}")).into()
            );
        }
        let format_apply_error = |message: &str| {
            let subject = if capabilities.has(Capability::PatchDecodingWording) { "patch" } else { "YAML" };
            format!("error decoding {subject}: error converting YAML to JSON: {message}")
        };
        let message = match (mode, scanner.yaml_error, scanner.json_error) {
            (Mode::Apply, Some(message), _) => format_apply_error(&format!("yaml: {message}")),
            (Mode::Apply, _, Some(message)) => format_apply_error(&message),
            (Mode::Create, _, Some(message)) => message,
            _ => {
                edit::update_value(&mut object, |value| {
                    (mode == Mode::Apply && scanner.has_next_line).then(|| map_scalars(value, fold_line_breaks))?
                });
                edit::update_value(&mut object, |value| {
                    scanner.has_whole_float.then(|| map_scalars(value, json::as_integer))?
                });
                return Ok(Self { object, max_bytes });
            }
        };
        Err(Verdict::rejected(400, message).into())
    }
}

#[derive(Default)]
struct BodyScanner {
    yaml_error: Option<&'static str>,
    json_error: Option<String>,
    has_next_line: bool,
    has_whole_float: bool,
}

impl BodyScanner {
    /// Records the decoding errors in `value`, and returns an upper bound on its size in bytes.
    fn scan_value(&mut self, value: &Value) -> usize {
        match value {
            Value::String(text) => self.scan_string(text),
            Value::List(items) => 2 + items.iter().map(|item| self.scan_value(item) + 1).sum::<usize>(),
            Value::Map(map) => {
                2 + map
                    .entries()
                    .iter()
                    .map(|(key, field_value)| self.scan_key(key) + self.scan_value(field_value) + 2)
                    .sum::<usize>()
            }
            Value::Float(number) if !number.is_finite() => {
                self.json_error.get_or_insert_with(|| format!("json: unsupported value: {}", fmt::format_value(value)));
                MAX_NUMBER_LENGTH
            }
            _ => {
                self.has_whole_float |= json::as_integer(value).is_some();
                MAX_NUMBER_LENGTH
            }
        }
    }

    fn scan_key(&mut self, key: &str) -> usize {
        let max_bytes = self.scan_string(key);
        let is_too_long =
            max_bytes > MAX_KEY_CHARACTERS && json::marshal(&key.into()).chars().count() > MAX_KEY_CHARACTERS;
        if is_too_long || (self.has_next_line && key.contains(NEXT_LINE)) {
            self.yaml_error.get_or_insert("did not find expected ',' or '}'");
        }
        max_bytes
    }

    fn scan_string(&mut self, text: &str) -> usize {
        if has_delete_or_non_ascii(text) {
            // JSON escapes the other control characters.
            if text.contains(|c| matches!(c, '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}') && c != NEXT_LINE) {
                self.yaml_error.get_or_insert("control characters are not allowed");
            }
            self.has_next_line |= text.contains(NEXT_LINE);
        }
        text.len() + 2 + estimate_escape_count(text.as_bytes()) * (MAX_ESCAPE_LENGTH - 1)
    }
}

/// Returns an upper bound on the number of `bytes` that JSON escapes.
fn estimate_escape_count(bytes: &[u8]) -> usize {
    // A branch-free loop of constant length compiles to a few vector instructions.
    let count_escapes =
        |block: &[u8; 32]| usize::from(block.iter().map(|&byte| u8::from(json::may_need_escape(byte))).sum::<u8>());
    let Some(last_block) = bytes.last_chunk() else { return bytes.len() };
    bytes.as_chunks().0.iter().map(count_escapes).sum::<usize>() + count_escapes(last_block)
}

fn map_scalars(value: &Value, transform: fn(&Value) -> Option<Value>) -> Option<Value> {
    match value {
        Value::List(items) => edit::map_items(items, |_, item| map_scalars(item, transform)),
        Value::Map(map) => edit::map_fields(map, |_, value| map_scalars(value, transform).into()).map(Value::Map),
        _ => transform(value),
    }
}

/// Folds line breaks as YAML does in a quoted string: one becomes a space, and each additional one a newline.
fn fold_line_breaks(value: &Value) -> Option<Value> {
    match value {
        Value::String(text) if text.contains(NEXT_LINE) => {
            let (mut folded, mut rest) = (String::new(), text.as_str());
            while let Some((line, after)) = rest.split_once(NEXT_LINE) {
                rest = after.trim_start_matches([' ', NEXT_LINE]);
                let extra_break_count = after[..after.len() - rest.len()].matches(NEXT_LINE).count();
                folded += line.trim_end_matches(' ');
                folded += &if extra_break_count == 0 { " ".into() } else { "\n".repeat(extra_break_count) };
            }
            Some((folded + rest).into())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_whole_floats_as_integers() {
        let [submitted, expected] =
            [r#"{"a": [2.0, -0.0, 1.5]}"#, r#"{"a": [2, 0, 1.5]}"#].map(serde_json::from_str::<Value>);
        let capabilities = crdmatrix_core::Release::all().last().unwrap().track_capabilities();
        assert_eq!(
            RequestBody::decode(submitted.unwrap(), Mode::Apply, &capabilities).unwrap().object,
            expected.unwrap()
        );
    }
}
