//! Serializes a document as compact YAML.

use std::fmt::Write;

use crdmatrix_core::Value;

use crate::emit;

const MAX_LINE_WIDTH: usize = 120;

/// Maximum key length, in bytes, that is always valid without an explicit `?` indicator.
const MAX_SIMPLE_KEY_BYTES: usize = 1000;

/// Serializes `value` as a YAML document. Nested collections that fit on one line use flow style.
pub fn to_compact_string(value: &Value) -> String {
    let mut output = String::new();
    write_block(value, 0, &mut output);
    output + "\n"
}

fn write_block(value: &Value, column: usize, output: &mut String) {
    let format_line_break = |column: usize| format!("\n{:column$}", "");
    let try_format_inline = |value: &Value, used_width: usize| {
        let is_leaf = value.items().is_empty() && value.entries().is_empty();
        Some(format_flow(value)).filter(|line| is_leaf || used_width + line.len() <= MAX_LINE_WIDTH)
    };
    for (index, item) in value.items().iter().enumerate() {
        let _ = write!(output, "{}- ", if index > 0 { format_line_break(column) } else { String::new() });
        match try_format_inline(item, column + 2) {
            Some(line) => *output += &line,
            None => write_block(item, column + 2, output),
        }
    }
    for (index, (name, field)) in value.entries().iter().enumerate() {
        let name = format_key(name, &format_line_break(column));
        let _ = write!(output, "{}{name}:", if index > 0 { format_line_break(column) } else { String::new() });
        match try_format_inline(field, column + name.len() + 2) {
            Some(line) => *output += &format!(" {line}"),
            None => {
                let column = if field.as_map().is_some() { column + 2 } else { column };
                *output += &format_line_break(column);
                write_block(field, column, output);
            }
        }
    }
    if value.items().is_empty() && value.entries().is_empty() {
        *output += &format_flow(value);
    }
}

fn format_key(name: &str, separator: &str) -> String {
    let name = format_string(name);
    if name.len() > MAX_SIMPLE_KEY_BYTES { format!("? {name}{separator}") } else { name }
}

fn format_flow(value: &Value) -> String {
    match value {
        Value::List(items) => format!("[{}]", items.iter().map(format_flow).collect::<Vec<_>>().join(", ")),
        Value::Map(map) => {
            let entries =
                map.entries().iter().map(|(name, field)| format!("{}: {}", format_key(name, " "), format_flow(field)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::String(text) => format_string(text),
        Value::Float(number) if !number.is_finite() => {
            number.to_string().to_lowercase().replace("inf", ".inf").replace("nan", ".nan")
        }
        scalar => emit::format_inline(scalar),
    }
}

fn format_string(text: &str) -> String {
    let is_word = text.starts_with(|character: char| character.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || "./-_".contains(character));
    if is_word {
        return emit::format_string(text);
    }
    // JSON does not escape these characters, but YAML rejects them or treats them as line breaks.
    let escape = |character: char| match character {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.to_string(),
    };
    emit::format_inline(&text.into()).chars().map(escape).collect()
}
