//! The value of an expression, as callers see it.

use std::fmt;

use crdmatrix_core::go::base64;
use crdmatrix_core::{CapabilityTracker, Value};

use crate::library::convert_to_string;
use crate::value::{EvalError, ObjectPosition, Opaque, Val, fail};

/// The value of an expression. It borrows the schemas of its program, and displays like Go's `%v`.
#[derive(Debug, Clone)]
pub struct Output<'p>(pub(crate) Val<'p>);

impl<'p> Output<'p> {
    /// Returns the value if it is a `bool`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Val::Bool(value) = self.0 { Some(value) } else { None }
    }

    /// Returns the value if it is a `string`.
    pub fn as_str(&self) -> Option<&str> {
        if let Val::String(text) = &self.0 { Some(text) } else { None }
    }

    /// Returns the items of a list, or nothing for any other value.
    pub fn list_items(&self, capabilities: &CapabilityTracker) -> Vec<Self> {
        if let Val::List(list) = &self.0 { list.iter(capabilities).map(Output).collect() } else { Vec::new() }
    }

    /// Returns the field `name` of a constructed `Object` or `JSONPatch`, if it is set.
    pub fn get_field(&self, name: &str, capabilities: &CapabilityTracker) -> Option<Self> {
        let Val::Opaque(Opaque::Object(object)) = &self.0 else { return None };
        object.fields.get(&name.into(), capabilities).map(Output)
    }

    /// Returns an error for each object in a constructed `Object` whose type name is not its field path.
    pub fn check_type_names(&self, capabilities: &CapabilityTracker) -> Vec<String> {
        let mut errors = Vec::new();
        if let Val::Opaque(Opaque::Object(object)) = &self.0 {
            self.0.check_type_names(&object.type_name, capabilities, &mut errors);
        }
        errors
    }

    /// Describes a value in a constructed `Object` that the server leaves as a Go value that is not JSON, if there is one.
    pub fn describe_unconvertible_field(&self, capabilities: &CapabilityTracker) -> Option<String> {
        self.0.describe_unconvertible_field(ObjectPosition::Outside, capabilities)
    }

    /// Returns the server's error if it cannot convert the value to protobuf's JSON type, as a JSON patch requires.
    pub fn find_protobuf_error(&self) -> Option<String> {
        self.0.find_protobuf_error()
    }

    /// Returns the name of the run-time type, as CEL's `type()` does.
    pub fn type_name(&self, capabilities: &CapabilityTracker) -> &'static str {
        self.0.type_name(capabilities)
    }

    /// Converts the value to JSON. Bytes become base64, an optional becomes its contents or null, and any other
    /// value without a JSON type becomes its string form, as does a `uint` above `i64::MAX` or a non-finite `double`.
    /// Errors if a map key is not a string or if a nested value is an error.
    pub fn to_json(&self, capabilities: &CapabilityTracker) -> Result<Value, EvalError> {
        convert_to_json(&self.0, capabilities)
    }
}

impl fmt::Display for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn convert_to_json(value: &Val, capabilities: &CapabilityTracker) -> Result<Value, EvalError> {
    Ok(match value {
        Val::Error(error) => return Err(error.clone()),
        Val::Null | Val::Optional(None) => Value::Null,
        Val::Optional(Some(inner)) => convert_to_json(inner, capabilities)?,
        Val::Opaque(Opaque::Object(object)) => convert_to_json(&Val::Map(object.fields.clone()), capabilities)?,
        Val::Uint(number) if let Ok(number) = i64::try_from(*number) => Value::Int(number),
        Val::Double(number) if !number.is_finite() => value.to_string().into(),
        Val::Bytes(bytes) => base64::encode(bytes).into(),
        // JSON has no NaN: it is the placeholder that `+` stores for a non-JSON item, which is an error when read.
        _ if let Some(json) = value.to_json()
            && !json.items().iter().filter_map(Value::as_number).any(f64::is_nan) =>
        {
            json
        }
        Val::List(list) => {
            let items = list.iter(capabilities).map(|item| convert_to_json(&item, capabilities));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        Val::Map(map) => {
            let entries = map.iter(capabilities).map(|(key, value)| match key {
                Val::String(key) => Ok((key, convert_to_json(&value, capabilities)?)),
                _ => fail!("cannot convert a map with a key of type '{}' to JSON", key.type_name(capabilities)),
            });
            Value::Map(entries.collect::<Result<_, _>>()?)
        }
        _ => convert_to_string(value)?.to_string().into(),
    })
}
