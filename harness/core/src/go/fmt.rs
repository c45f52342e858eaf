//! Formats unstructured JSON values like Go's `fmt`.

use super::strconv::{format_float, quote};
use crate::Value;

/// Formats `value` like `%v`.
pub fn format_value(value: &Value) -> String {
    DEFAULT_FORMAT.format_value(value)
}

/// Formats `value` like `%#v`.
pub fn format_go_syntax(value: &Value) -> String {
    GO_SYNTAX_FORMAT.format_value(value)
}

/// Returns the Go type name of `value`, like `%T`.
pub fn get_type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "<nil>",
        Value::Bool(_) => "bool",
        Value::Int(_) => "int64",
        Value::Float(_) => "float64",
        Value::String(_) => "string",
        Value::List(_) => "[]interface {}",
        Value::Map(_) => "map[string]interface {}",
    }
}

struct VerbFormat {
    nested_nil: &'static str,
    list_prefix: &'static str,
    map_prefix: &'static str,
    separator: &'static str,
    suffix: char,
    format_string: fn(&str) -> String,
}

const DEFAULT_FORMAT: VerbFormat = VerbFormat {
    nested_nil: "<nil>",
    list_prefix: "[",
    map_prefix: "map[",
    separator: " ",
    suffix: ']',
    format_string: str::to_owned,
};

const GO_SYNTAX_FORMAT: VerbFormat = VerbFormat {
    nested_nil: "interface {}(nil)",
    list_prefix: "[]interface {}{",
    map_prefix: "map[string]interface {}{",
    separator: ", ",
    suffix: '}',
    format_string: quote,
};

impl VerbFormat {
    fn format_value(&self, value: &Value) -> String {
        if value.is_null() {
            return "<nil>".to_owned();
        }
        let mut output = String::new();
        self.write_value(&mut output, value);
        output
    }

    fn write_value(&self, output: &mut String, value: &Value) {
        match value {
            Value::Null => output.push_str(self.nested_nil),
            Value::Bool(value) => output.push_str(&value.to_string()),
            Value::Int(value) => output.push_str(&value.to_string()),
            Value::Float(value) => output.push_str(&format_float(*value)),
            Value::String(text) => output.push_str(&(self.format_string)(text)),
            Value::List(items) => {
                self.write_collection(output, self.list_prefix, items.iter().map(|item| (None, item)))
            }
            Value::Map(map) => {
                self.write_collection(
                    output,
                    self.map_prefix,
                    map.entries().iter().map(|(key, value)| (Some(key.as_str()), value)),
                );
            }
        }
    }

    fn write_collection<'a>(
        &self,
        output: &mut String,
        prefix: &str,
        items: impl Iterator<Item = (Option<&'a str>, &'a Value)>,
    ) {
        output.push_str(prefix);
        for (index, (key, value)) in items.enumerate() {
            output.push_str(if index == 0 { "" } else { self.separator });
            if let Some(key) = key {
                output.push_str(&(self.format_string)(key));
                output.push(':');
            }
            self.write_value(output, value);
        }
        output.push(self.suffix);
    }
}
