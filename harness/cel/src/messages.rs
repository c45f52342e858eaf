//! Protobuf well-known types, the only messages that a rule can construct. Each is unwrapped on construction.

use crdmatrix_core::go::base64;
use crdmatrix_core::go::time::{SECOND, Time};
use crdmatrix_core::{CapabilityTracker, Str, Value};

use crate::env::types::{SimpleType, Type};
use crate::value::{EvalError, Map, Val, fail};

/// The only enum constant among the well-known types.
pub const NULL_VALUE: &str = "google.protobuf.NullValue.NULL_VALUE";
/// Larger integers are encoded as JSON strings.
const MAX_JSON_INTEGER: u64 = (1 << 53) - 1;

/// The type of a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldType {
    Scalar(SimpleType),
    /// A 32-bit number.
    Scalar32(SimpleType),
    JsonList,
    JsonMap,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WellKnownType {
    Wrapper(FieldType),
    Duration,
    Timestamp,
    Value,
    ListValue,
    Struct,
    Any,
    Empty,
}

impl WellKnownType {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("google.protobuf.")? {
            "BoolValue" => Self::Wrapper(FieldType::Scalar(SimpleType::Bool)),
            "BytesValue" => Self::Wrapper(FieldType::Scalar(SimpleType::Bytes)),
            "StringValue" => Self::Wrapper(FieldType::Scalar(SimpleType::String)),
            "DoubleValue" => Self::Wrapper(FieldType::Scalar(SimpleType::Double)),
            "Int64Value" => Self::Wrapper(FieldType::Scalar(SimpleType::Int)),
            "UInt64Value" => Self::Wrapper(FieldType::Scalar(SimpleType::Uint)),
            "FloatValue" => Self::Wrapper(FieldType::Scalar32(SimpleType::Double)),
            "Int32Value" => Self::Wrapper(FieldType::Scalar32(SimpleType::Int)),
            "UInt32Value" => Self::Wrapper(FieldType::Scalar32(SimpleType::Uint)),
            "Duration" => Self::Duration,
            "Timestamp" => Self::Timestamp,
            "Value" => Self::Value,
            "ListValue" => Self::ListValue,
            "Struct" => Self::Struct,
            "Any" => Self::Any,
            "Empty" => Self::Empty,
            _ => return None,
        })
    }

    pub fn to_cel_type(self) -> Type<'static> {
        match self {
            Self::Wrapper(FieldType::Scalar(simple) | FieldType::Scalar32(simple)) => Type::Wrapper(simple),
            Self::Duration => Type::Simple(SimpleType::Duration),
            Self::Timestamp => Type::Simple(SimpleType::Timestamp),
            Self::Empty => Type::Simple(SimpleType::Empty),
            Self::ListValue => FieldType::JsonList.to_cel_type(),
            Self::Struct => FieldType::JsonMap.to_cel_type(),
            Self::Wrapper(_) | Self::Value | Self::Any => Type::Dyn,
        }
    }

    pub fn find_field_type(self, name: &str) -> Option<FieldType> {
        Some(match (self, name) {
            (Self::Wrapper(field), "value") => field,
            (Self::Duration | Self::Timestamp, "seconds") => FieldType::Scalar(SimpleType::Int),
            (Self::Duration | Self::Timestamp, "nanos") | (Self::Value, "null_value") => {
                FieldType::Scalar32(SimpleType::Int)
            }
            (Self::Value, "number_value") => FieldType::Scalar(SimpleType::Double),
            (Self::Value, "bool_value") => FieldType::Scalar(SimpleType::Bool),
            (Self::Value, "string_value") | (Self::Any, "type_url") => FieldType::Scalar(SimpleType::String),
            (Self::Any, "value") => FieldType::Scalar(SimpleType::Bytes),
            (Self::Value, "list_value") | (Self::ListValue, "values") => FieldType::JsonList,
            (Self::Value, "struct_value") | (Self::Struct, "fields") => FieldType::JsonMap,
            _ => return None,
        })
    }

    /// Constructs the message `name` from `initializers`. If a field is set twice, the last value is used.
    pub fn create_value<'s>(
        self,
        name: &str,
        initializers: Vec<(&Str, Val<'s>)>,
        capabilities: &CapabilityTracker,
    ) -> Result<Val<'s>, EvalError> {
        let convert_field = |(field, value): (&Str, Val<'s>)| match self
            .find_field_type(field)
            .ok_or_else(EvalError::no_such_overload)?
            .convert_value(value, capabilities)
        {
            Ok(converted) => Ok((field.clone(), converted)),
            Err(reason) => fail!("field type conversion error for {name}.{field} value type: {reason}"),
        };
        let mut fields = initializers.into_iter().map(convert_field).collect::<Result<Vec<_>, EvalError>>()?;
        let get_int_field = |field_name| match fields.iter().rfind(|(field, _)| field == field_name) {
            Some((_, Val::Int(number))) => *number,
            _ => 0,
        };
        let (seconds, nanos) = (get_int_field("seconds"), get_int_field("nanos"));
        Ok(match (self, fields.pop()) {
            (Self::Duration, _) => Val::Duration(seconds.saturating_mul(SECOND).saturating_add(nanos)),
            (Self::Timestamp, _) => {
                let seconds = seconds.saturating_add(nanos.div_euclid(SECOND));
                Val::Timestamp(Time { seconds, nanos: nanos.rem_euclid(SECOND) as u32, offset: 0 })
            }
            (Self::Empty, _) => Val::Preserved(Value::Null),
            (Self::Any, _) => fail!("crdmatrix does not unpack a {name}"),
            (Self::Value, None | Some((_, Val::Int(_)))) => Val::Null,
            (_, Some((_, value))) => value,
            (Self::Wrapper(field), None) => field.create_zero_value(),
            (Self::ListValue, None) => FieldType::JsonList.create_zero_value(),
            (Self::Struct, None) => FieldType::JsonMap.create_zero_value(),
        })
    }
}

impl FieldType {
    pub fn to_cel_type(self) -> Type<'static> {
        match self {
            Self::Scalar(simple) | Self::Scalar32(simple) => Type::Simple(simple),
            Self::JsonList => Type::Dyn.into_list(),
            Self::JsonMap => Type::new_map(Type::Simple(SimpleType::String), Type::Dyn),
        }
    }

    fn create_zero_value(self) -> Val<'static> {
        match self {
            Self::JsonList => std::iter::empty::<Val>().collect(),
            Self::JsonMap => Val::Map(Map::empty()),
            Self::Scalar(simple) | Self::Scalar32(simple) => match simple {
                SimpleType::Bool => Val::Bool(false),
                SimpleType::Int => Val::Int(0),
                SimpleType::Uint => Val::Uint(0),
                SimpleType::Double => Val::Double(0.0),
                SimpleType::Bytes => Val::Bytes(ecow::EcoVec::new()),
                _ => Val::String(Str::new()),
            },
        }
    }

    fn convert_value<'s>(self, value: Val<'s>, capabilities: &CapabilityTracker) -> Result<Val<'s>, EvalError> {
        match (self, value) {
            (Self::Scalar32(SimpleType::Int), Val::Int(number)) if i32::try_from(number).is_err() => {
                fail!("integer overflow")
            }
            (Self::Scalar32(SimpleType::Uint), Val::Uint(number)) if u32::try_from(number).is_err() => {
                fail!("unsigned integer overflow")
            }
            (Self::Scalar32(SimpleType::Double), Val::Double(number)) => Ok(Val::Double((number as f32).into())),
            (Self::Scalar(simple) | Self::Scalar32(simple), value) if value.get_simple_type() == Some(simple) => {
                Ok(value)
            }
            (Self::JsonList, value @ Val::List(_)) | (Self::JsonMap, value @ Val::Map(_)) => {
                convert_to_json(value, capabilities)
            }
            (_, value) => Err(create_conversion_error(&value, capabilities)),
        }
    }
}

fn create_conversion_error(value: &Val, capabilities: &CapabilityTracker) -> EvalError {
    EvalError::new(format_args!("unsupported type conversion from '{}'", value.type_name(capabilities)))
}

fn convert_to_json<'s>(value: Val<'s>, capabilities: &CapabilityTracker) -> Result<Val<'s>, EvalError> {
    Ok(match value {
        Val::Null | Val::Bool(_) | Val::Double(_) | Val::String(_) => value,
        Val::Int(number) if number.unsigned_abs() <= MAX_JSON_INTEGER => Val::Double(number as f64),
        Val::Uint(number) if number <= MAX_JSON_INTEGER => Val::Double(number as f64),
        Val::Int(number) => Val::String(number.to_string().into()),
        Val::Uint(number) => Val::String(number.to_string().into()),
        Val::Bytes(bytes) => Val::String(base64::encode(&bytes).into()),
        Val::Duration(_) | Val::Timestamp(_) => crate::library::convert_to_string(&value)?,
        Val::List(list) => {
            list.iter(capabilities).map(|item| convert_to_json(item, capabilities)).collect::<Result<_, _>>()?
        }
        Val::Map(map) => {
            let mut object = Map::empty();
            for (key, value) in map.iter(capabilities) {
                let key = FieldType::Scalar(SimpleType::String).convert_value(key, capabilities)?;
                object.set(key, Some(convert_to_json(value, capabilities)?));
            }
            Val::Map(object)
        }
        _ => return Err(create_conversion_error(&value, capabilities)),
    })
}
