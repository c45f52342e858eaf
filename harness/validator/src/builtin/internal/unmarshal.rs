//! `json.Unmarshal` into an internal Go type, for the annotations that contain JSON.

use crdmatrix_core::go::time::{Layout, Time};
use crdmatrix_core::go::{json, json_syntax};
use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{CapabilityTracker, Map, Value};

use super::go_value::{QUANTITY, TIME};
use super::type_table::{Declaration, StructField, find_declaration};

/// Decodes `text` as the Go type `type_name`. The result has the field names of a manifest, and no unknown fields.
pub(crate) fn unmarshal_as(type_name: &str, text: &str, capabilities: &CapabilityTracker) -> Result<Value, String> {
    json_syntax::validate(text.as_bytes()).map_err(|error| error.to_string())?;
    let value: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    Decoder { capabilities, fields: Vec::new() }.decode(type_name.trim_start_matches('*'), &value)
}

struct Decoder<'a> {
    capabilities: &'a CapabilityTracker,
    /// The struct and the JSON name of each enclosing field.
    fields: Vec<(&'a str, &'a str)>,
}

impl<'a> Decoder<'a> {
    fn decode(&mut self, type_name: &'a str, value: &Value) -> Result<Value, String> {
        let type_name = type_name.trim_start_matches('*');
        let underlying_type = match find_declaration(type_name) {
            Some(Declaration::Struct(fields)) if value.as_map().is_some() => {
                return self.decode_struct(type_name, fields, value);
            }
            Some(Declaration::Named(underlying_type)) => underlying_type,
            _ => type_name,
        };
        match (underlying_type, value) {
            (_, Value::Null) | ("string", Value::String(_)) | ("bool", Value::Bool(_)) | ("int64", Value::Int(_)) => {}
            ("int32", Value::Int(number)) if i32::try_from(*number).is_ok() => {}
            (TIME, Value::String(text)) => {
                Time::parse(Layout::Rfc3339, text, self.capabilities).map_err(|error| error.to_string())?;
            }
            (QUANTITY, _) => {
                let quantity = Quantity::parse(json::marshal(value).trim_matches('"').trim());
                return Ok(quantity.map_err(|error| error.to_string())?.to_string().into());
            }
            (_, Value::List(items)) if let Some(item_type) = underlying_type.strip_prefix("[]") => {
                return items
                    .iter()
                    .map(|item| self.decode(item_type, item))
                    .collect::<Result<_, _>>()
                    .map(Value::List);
            }
            (_, Value::Map(map)) if let Some(entry_type) = underlying_type.strip_prefix("map[string]") => {
                let entries =
                    map.entries().iter().map(|(key, entry)| Ok((key.clone(), self.decode(entry_type, entry)?)));
                return entries.collect::<Result<Map, _>>().map(Value::Map);
            }
            _ => return Err(self.format_type_error(type_name, value)),
        }
        Ok(value.clone())
    }

    fn decode_struct(&mut self, type_name: &'a str, fields: &'a [StructField], value: &Value) -> Result<Value, String> {
        let mut decoded = Map::new();
        for (key, member) in value.entries() {
            let field = fields.iter().find(|field| field.json_name.eq_ignore_ascii_case(key));
            if let Some(field) = field.filter(|field| !member.is_null() && field.is_present(self.capabilities)) {
                self.fields.push((type_name.split_once('.').map_or(type_name, |(_, name)| name), field.json_name));
                decoded.insert(field.source, self.decode(field.type_name, member)?);
                self.fields.pop();
            }
        }
        Ok(decoded.into())
    }

    fn format_type_error(&self, type_name: &str, value: &Value) -> String {
        let description = match value {
            Value::Int(_) | Value::Float(_) if type_name.starts_with("int") => {
                format!("number {}", json::marshal(value))
            }
            Value::Int(_) | Value::Float(_) => "number".into(),
            Value::Bool(_) => "bool".into(),
            Value::List(_) => "array".into(),
            Value::Map(_) => "object".into(),
            Value::String(_) | Value::Null => "string".into(),
        };
        let target = match self.fields.last() {
            Some((struct_name, _)) => {
                let names: Vec<_> = self.fields.iter().map(|(_, name)| *name).collect();
                format!("struct field {struct_name}.{}", names.join("."))
            }
            None => "value".into(),
        };
        format!("json: cannot unmarshal {description} into Go {target} of type {type_name}")
    }
}
