//! Serializes values so that kubectl parses them back unchanged.

use crdmatrix_core::Value;

use crate::{Source, read};

/// Formats `value` on one line. The result is valid both in YAML flow style and in JSON.
pub(super) fn format_inline(value: &Value) -> String {
    let join_parts = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::List(items) => format!("[{}]", join_parts(items.iter().map(format_inline).collect())),
        Value::Map(map) => {
            let format_entry = |(key, value): &(_, _)| {
                format!("{}: {}", format_inline(&Value::String(Clone::clone(key))), format_inline(value))
            };
            format!("{{{}}}", join_parts(map.entries().iter().map(format_entry).collect()))
        }
        scalar => serde_json::to_string(scalar).unwrap_or_default(),
    }
}

/// Formats a key or string in block style, unquoted if it round-trips.
pub(super) fn format_string(text: &str) -> String {
    if is_round_trip(text, text) { text.to_owned() } else { format_inline(&text.into()) }
}

fn is_round_trip(serialized: &str, expected: &str) -> bool {
    let documents = read(&Source::from_text(format!("key: {serialized}\n")));
    matches!(&documents[..], [Ok(document)] if document.value().get_field("key").as_str() == Some(expected))
}

pub(super) fn format_line_break(column: usize) -> String {
    format!("\n{:column$}", "")
}

/// Formats `value` as the text after the `:` of a key at `column`.
pub(super) fn format_map_value(value: &Value, column: usize) -> String {
    match value {
        Value::Map(map) if !map.is_empty() => format_line_break(column + 2) + &format_block(value, column + 2),
        Value::List(items) if !items.is_empty() => format_line_break(column) + &format_block(value, column),
        _ => format!(" {}", format_block(value, column + 2)),
    }
}

/// Formats `value` in block style, starting at `column`.
pub(super) fn format_block(value: &Value, column: usize) -> String {
    let join_lines = |lines: Vec<String>| lines.join(&format_line_break(column));
    match value {
        Value::Map(map) if !map.is_empty() => join_lines(
            map.entries()
                .iter()
                .map(|(key, value)| format!("{}:{}", format_string(key), format_map_value(value, column)))
                .collect(),
        ),
        Value::List(items) if !items.is_empty() => {
            join_lines(items.iter().map(|item| format!("- {}", format_block(item, column + 2))).collect())
        }
        Value::String(text) if text.contains('\n') => {
            let header = if text.ends_with('\n') { "|" } else { "|-" };
            let indent_line = |line: &str| if line.is_empty() { "\n".into() } else { format_line_break(column) + line };
            let literal: String = std::iter::once(header.to_owned()).chain(text.lines().map(indent_line)).collect();
            if is_round_trip(&literal, text) { literal } else { format_inline(value) }
        }
        Value::String(text) => format_string(text),
        _ => format_inline(value),
    }
}
