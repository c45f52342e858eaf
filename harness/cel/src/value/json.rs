//! Lazy, schema-driven conversion of a resource's JSON to CEL values, like Kubernetes' `UnstructuredToVal`.

use crdmatrix_core::go::base64;
use crdmatrix_core::go::fmt::get_type_name;
use crdmatrix_core::kubernetes::formats;
use crdmatrix_core::schema::SchemaType;
use crdmatrix_core::{CapabilityTracker, Str, Value};

use super::{EvalError, List, Map, Val, fail};
use crate::env::decl_type::{DeclKind, DeclType};

impl<'s> Val<'s> {
    /// Converts `value` according to `decl_type`, or by its JSON type if `decl_type` is `None`.
    pub fn from_json(value: &Value, decl_type: Option<DeclType<'s>>, capabilities: &CapabilityTracker) -> Self {
        decl_type.map_or_else(
            || Val::from_untyped_json(value),
            |decl_type| convert_with_schema(value, decl_type, capabilities).into(),
        )
    }

    pub(super) fn from_untyped_json(value: &Value) -> Self {
        match value {
            Value::Null => Val::Null,
            Value::Bool(value) => Val::Bool(*value),
            Value::Int(value) => Val::Int(*value),
            Value::Float(value) => Val::Double(*value),
            Value::String(text) => Val::String(text.clone()),
            Value::List(items) => Val::List(List::Json(items.clone(), None)),
            Value::Map(map) => Val::Map(Map::Json(map.clone(), None)),
        }
    }

    /// Returns the underlying Go value, if it is JSON.
    pub fn to_json(&self) -> Option<Value> {
        Some(match self {
            Val::Bool(value) => Value::Bool(*value),
            Val::Int(value) => Value::Int(*value),
            Val::Double(value) => Value::Float(*value),
            Val::String(text) => Value::String(text.clone()),
            Val::List(List::Json(items, _)) => Value::List(items.clone()),
            Val::Map(Map::Json(map, _)) => Value::Map(map.clone()),
            Val::List(List::Reflected(list)) => Value::List(list.json.clone()),
            Val::Map(Map::Reflected(map)) => Value::Map(map.json.clone()),
            Val::Preserved(value) => value.clone(),
            _ => return None,
        })
    }

    /// Emulates the API server's `NativeToValue(value.Value())` on the contents of an optional read from a variable or
    /// a branch. JSON values lose their schema, and library types become errors.
    pub fn round_trip_native(&self) -> Self {
        let go_type = match self {
            Val::Optional(value) => return value.as_deref().map_or(Val::Null, Val::round_trip_native),
            Val::Type(name) => return (*name).into(),
            Val::Url(_) => "*url.URL",
            Val::Quantity(..) => "*resource.Quantity",
            Val::Ip(_) => "netip.Addr",
            Val::Cidr(_) => "netip.Prefix",
            Val::Semver(_) => "semver.Version",
            _ => return self.to_json().map_or_else(|| self.clone(), |json| Val::from_untyped_json(&json)),
        };
        EvalError::new(format_args!("unsupported conversion to ref.Val: ({go_type}){self}")).into()
    }
}

fn convert_with_schema<'s>(
    value: &Value,
    decl_type: DeclType<'s>,
    capabilities: &CapabilityTracker,
) -> Result<Val<'s>, EvalError> {
    let schema = decl_type.schema;
    let type_error = |name| fail!("invalid data, expected {name}, got {}", get_type_name(value));
    match (schema.schema_type, value) {
        (_, Value::Null) if schema.nullable => Ok(Val::Null),
        (_, Value::Null) => fail!("invalid data, got null for schema with nullable=false"),
        (_, Value::String(_) | Value::Int(_)) if schema.int_or_string => Ok(Val::from_untyped_json(value)),
        _ if schema.int_or_string => {
            fail!("invalid data, expected XIntOrString value to be either a string or integer")
        }
        (SchemaType::Object, Value::Map(map)) => Ok(Val::Map(Map::Json(map.clone(), Some(decl_type)))),
        (SchemaType::Object, _) => fail!("invalid data, expected a map for the provided schema with type=object"),
        (SchemaType::Array, Value::List(items)) if schema.items.is_some() => {
            Ok(Val::List(List::Json(items.clone(), Some(schema))))
        }
        (SchemaType::Array, Value::List(_)) => fail!("invalid array type, expected Items with a non-empty Schema"),
        (SchemaType::Array, _) => fail!("invalid data, expected an array for the provided schema with type=array"),
        (SchemaType::String, Value::String(text)) => parse_formatted_string(text, decl_type.get_kind(), capabilities),
        // JSON has no NaN: this is the placeholder that `+` stores for an already parsed item.
        (SchemaType::String, Value::Float(number)) if number.is_nan() => {
            fail!("invalid data, expected string, got {}", get_parsed_go_type(decl_type.get_kind()))
        }
        (SchemaType::String, _) => type_error("string"),
        (SchemaType::Number, _) => {
            value.as_number().map_or_else(|| type_error("float"), |number| Ok(Val::Double(number)))
        }
        (SchemaType::Integer, Value::Int(_)) | (SchemaType::Boolean, Value::Bool(_)) => {
            Ok(Val::from_untyped_json(value))
        }
        (SchemaType::Integer, _) => type_error("int"),
        (SchemaType::Boolean, _) => type_error("bool"),
        _ if schema.preserve_unknown_fields => Ok(Val::Preserved(value.clone())),
        _ => fail!(
            "invalid type, expected object, array, number, integer, boolean or string, or no type with \
             x-kubernetes-int-or-string or x-kubernetes-preserve-unknown-fields is true, got {}",
            schema.type_name()
        ),
    }
}

fn get_parsed_go_type(kind: DeclKind) -> &'static str {
    match kind {
        DeclKind::Duration => "time.Duration",
        DeclKind::Date | DeclKind::DateTime => "time.Time",
        DeclKind::Bytes => "[]uint8",
        _ => "float64",
    }
}

fn parse_formatted_string<'s>(
    text: &Str,
    kind: DeclKind,
    capabilities: &CapabilityTracker,
) -> Result<Val<'s>, EvalError> {
    let (description, parsed) = match kind {
        DeclKind::Duration => ("duration", formats::parse_duration(text).map(Val::Duration)),
        DeclKind::Date => ("date formatted string", formats::parse_date(text, capabilities).map(Val::Timestamp)),
        DeclKind::DateTime => {
            ("date-time formatted string", formats::parse_date_time(text, capabilities).map(Val::Timestamp))
        }
        DeclKind::Bytes => ("byte formatted string", base64::decode_url(text).map(|bytes| Val::Bytes(bytes.into()))),
        _ => return Ok(Val::String(text.clone())),
    };
    parsed.or_else(|reason| fail!("Invalid {description} {text}: {reason}"))
}
