//! The value type, its type names and its string form.

use std::fmt;
use std::sync::Arc;

use crdmatrix_core::go::netip::{Addr, Prefix};
use crdmatrix_core::go::time::{Time, format_duration};
use crdmatrix_core::go::url::Url;
use crdmatrix_core::go::{self, strconv};
use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::schema::ListType;
use crdmatrix_core::{CapabilityTracker, Str, Value};
use ecow::EcoVec;

use super::{EvalError, List, Map, NamedFormat, Opaque, Semver};
use crate::env::Env;
use crate::env::types::{SimpleType, get_optional_type_name};
use crate::parser::Literal;

/// A CEL value, like cel-go's `ref.Val`. It may borrow the schema used to convert it.
#[derive(Debug, Clone, Default)]
pub enum Val<'s> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Str),
    Bytes(EcoVec<u8>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Time),
    Type(&'static str),
    List(List<'s>),
    Map(Map<'s>),
    Optional(Option<Arc<Val<'s>>>),
    /// JSON whose schema has no type. It supports only equality.
    Preserved(Value),
    Url(Arc<Url>),
    Quantity(Arc<Quantity>, QuantityOrigin),
    Ip(Addr),
    Cidr(Prefix),
    Format(&'static NamedFormat),
    Semver(Arc<Semver>),
    Opaque(Opaque<'s>),
    /// Errors are values, which `||`, `&&` and the quantifiers can absorb.
    Error(EvalError),
}

/// The API server holds a sum or difference of quantities by pointer, which `==` rejects as its right operand.
#[derive(Debug, Clone)]
pub enum QuantityOrigin {
    Parsed(Str),
    Computed,
}

impl<'s> Val<'s> {
    pub fn from_option(value: Option<Val<'s>>) -> Self {
        Val::Optional(value.map(Arc::new))
    }

    pub fn from_strings<T: Into<Str>>(items: impl IntoIterator<Item = T>) -> Self {
        items.into_iter().map(|item| Val::String(item.into())).collect()
    }

    pub fn into_result(self) -> Result<Self, EvalError> {
        if let Val::Error(error) = self { Err(error) } else { Ok(self) }
    }

    /// Returns this value's error if it is one, and otherwise `no such overload` (cel-go's `MaybeNoSuchOverloadErr`).
    pub fn to_overload_error(&self) -> EvalError {
        if let Val::Error(error) = self { error.clone() } else { EvalError::no_such_overload() }
    }

    /// Returns the value, or an error if Go cannot use it as a map key.
    pub fn require_hashable(self) -> Result<Self, EvalError> {
        if let Val::Bytes(_) = self { Err(EvalError::unhashable(self.go_type())) } else { self.into_result() }
    }

    pub fn get_simple_type(&self) -> Option<SimpleType> {
        Some(match self {
            Val::Null => SimpleType::Null,
            Val::Bool(_) => SimpleType::Bool,
            Val::Int(_) => SimpleType::Int,
            Val::Uint(_) => SimpleType::Uint,
            Val::Double(_) => SimpleType::Double,
            Val::String(_) => SimpleType::String,
            Val::Bytes(_) => SimpleType::Bytes,
            Val::Duration(_) => SimpleType::Duration,
            Val::Timestamp(_) => SimpleType::Timestamp,
            Val::Type(_) => SimpleType::BareType,
            Val::Url(_) => SimpleType::Url,
            Val::Quantity(..) => SimpleType::Quantity,
            Val::Ip(_) => SimpleType::Ip,
            Val::Cidr(_) => SimpleType::Cidr,
            Val::Format(_) => SimpleType::Format,
            Val::Semver(_) => SimpleType::Semver,
            Val::Opaque(Opaque::Authorization { simple_type, .. }) => *simple_type,
            Val::List(_) | Val::Map(_) | Val::Optional(_) | Val::Preserved(_) | Val::Opaque(_) | Val::Error(_) => {
                return None;
            }
        })
    }

    pub fn type_name(&self, capabilities: &CapabilityTracker) -> &'static str {
        match self {
            Val::List(_) => "list",
            Val::Map(_) => "map",
            Val::Optional(_) => get_optional_type_name(Env::for_stored_expressions(capabilities)),
            Val::Preserved(_) => "unknown",
            Val::Opaque(Opaque::LazyObject) => "kubernetes.variables",
            Val::Opaque(Opaque::Object(_)) => "Object",
            _ => self.get_simple_type().map_or("error", SimpleType::name),
        }
    }

    /// Returns the type name that Go's `%T` prints.
    pub fn go_type(&self) -> &'static str {
        match self {
            Val::Null => "types.Null",
            Val::Bool(_) => "types.Bool",
            Val::Int(_) => "types.Int",
            Val::Uint(_) => "types.Uint",
            Val::Double(_) => "types.Double",
            Val::String(_) => "types.String",
            Val::Bytes(_) => "types.Bytes",
            Val::Duration(_) => "types.Duration",
            Val::Timestamp(_) => "types.Timestamp",
            Val::Type(_) => "*types.Type",
            Val::List(List::Json(_, Some(_))) => "*common.unstructuredList",
            Val::List(List::Merged(_, schema)) if schema.list_type == ListType::Set => "*common.refValSetList",
            Val::List(List::Merged(..)) => "*common.refValMapList",
            Val::List(List::Reflected(_)) => "*common.reflectSchemalessTypedList",
            Val::List(_) => "*types.baseList",
            Val::Map(Map::Reflected(map)) if map.is_struct() => "*common.reflectSchemalessTypedStruct",
            Val::Map(Map::Reflected(_)) => "*common.reflectSchemalessTypedMap",
            Val::Map(Map::Json(_, Some(_))) => "*common.unstructuredMap",
            Val::Map(_) => "*types.baseMap",
            Val::Optional(_) => "*types.Optional",
            Val::Preserved(_) => "*common.unknownPreserved",
            Val::Url(_) => "cel.URL",
            Val::Quantity(_, QuantityOrigin::Parsed(_)) => "cel.Quantity",
            Val::Quantity(_, QuantityOrigin::Computed) => "*cel.Quantity",
            Val::Ip(_) => "cel.IP",
            Val::Cidr(_) => "cel.CIDR",
            Val::Format(_) => "cel.Format",
            Val::Semver(_) => "cel.Semver",
            Val::Opaque(Opaque::LazyObject) => "*lazy.MapValue",
            Val::Opaque(Opaque::Authorization { .. }) => "library.authorizerVal",
            Val::Opaque(Opaque::Object(_)) => "*dynamic.ObjectVal",
            Val::Error(_) => "*types.Err",
        }
    }

    /// Decrements `budget` for each constructed value nested in this one. Returns false if `budget` reaches 0.
    pub fn consume_budget(&self, budget: &mut usize) -> bool {
        *budget = budget.saturating_sub(1);
        *budget > 0
            && match self {
                Val::List(List::Constructed(items) | List::Merged(items, _)) => {
                    items.iter().all(|item| item.consume_budget(budget))
                }
                Val::Map(Map::Constructed(map)) => {
                    map.entries().iter().all(|entry| entry.0.consume_budget(budget) && entry.1.consume_budget(budget))
                }
                Val::Opaque(Opaque::Object(object)) => Val::Map(object.fields.clone()).consume_budget(budget),
                Val::Optional(Some(value)) => value.consume_budget(budget),
                _ => true,
            }
    }

    /// Returns the result of CEL's `size()`.
    pub fn size(&self) -> Option<usize> {
        match self {
            Val::String(text) => Some(if text.is_ascii() { text.len() } else { text.chars().count() }),
            Val::Bytes(bytes) => Some(bytes.len()),
            Val::List(list) => Some(list.len()),
            Val::Map(map) => Some(map.len()),
            _ => None,
        }
    }
}

/// Formats the value like Go's `%v`.
impl fmt::Display for Val<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fn join_items<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
            items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
        }
        match self {
            Val::Null => f.write_str("0"),
            Val::Bool(value) => value.fmt(f),
            Val::Int(value) => value.fmt(f),
            Val::Uint(value) => value.fmt(f),
            Val::Double(value) => f.write_str(&strconv::format_float(*value)),
            Val::String(text) => f.write_str(text),
            Val::Error(error) => error.fmt(f),
            Val::Bytes(bytes) => write!(f, "[{}]", join_items(bytes, " ")),
            Val::Duration(nanos) => f.write_str(&format_duration(*nanos)),
            Val::Timestamp(time) => time.fmt(f),
            Val::Type(name) => f.write_str(name),
            Val::List(List::Constructed(items) | List::Merged(items, _)) => write!(f, "[{}]", join_items(items, ", ")),
            Val::List(List::Json(items, _)) => {
                write!(f, "[{}]", join_items(items.iter().map(go::fmt::format_value), ", "))
            }
            Val::Map(Map::Constructed(constructed)) => {
                write!(
                    f,
                    "{{{}}}",
                    join_items(constructed.entries().iter().map(|(key, value)| format!("{key}: {value}")), ", ")
                )
            }
            Val::Map(Map::Json(map, _)) => f.write_str(&go::fmt::format_value(&map.clone().into())),
            Val::List(List::Reflected(list)) => Val::List(List::Json(list.json.clone(), None)).fmt(f),
            Val::Map(Map::Reflected(map)) => Val::Map(Map::Json(map.json.clone(), None)).fmt(f),
            Val::Optional(Some(value)) => write!(f, "optional({value})"),
            Val::Optional(None) => f.write_str("optional.none()"),
            Val::Preserved(value) => f.write_str(&go::fmt::format_value(value)),
            Val::Url(url) => url.fmt(f),
            Val::Quantity(quantity, QuantityOrigin::Parsed(text)) if quantity.preserves_source_text(text) => {
                f.write_str(text)
            }
            Val::Quantity(quantity, _) => quantity.fmt(f),
            Val::Ip(address) => address.fmt(f),
            Val::Cidr(prefix) => prefix.fmt(f),
            Val::Format(format) => f.write_str(format.name),
            Val::Semver(version) => version.fmt(f),
            Val::Opaque(_) => f.write_str(self.go_type()),
        }
    }
}

impl From<&Literal> for Val<'_> {
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::Null => Val::Null,
            Literal::Bool(value) => Val::Bool(*value),
            Literal::Int(value) => Val::Int(*value),
            Literal::Uint(value) => Val::Uint(*value),
            Literal::Double(value) => Val::Double(*value),
            Literal::String(value) => Val::String(value.clone()),
            Literal::Bytes(value) => Val::Bytes(value.clone()),
        }
    }
}

macro_rules! val_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Val<'_> {
            fn from(value: $from) -> Self {
                Val::$variant(value.into())
            }
        }
    )*};
}

val_from!(bool => Bool, i64 => Int, u64 => Uint, f64 => Double, &str => String, String => String, EvalError => Error);

impl<'s> From<Result<Val<'s>, EvalError>> for Val<'s> {
    fn from(result: Result<Val<'s>, EvalError>) -> Self {
        result.unwrap_or_else(Val::Error)
    }
}

impl<'s> FromIterator<Val<'s>> for Val<'s> {
    fn from_iter<I: IntoIterator<Item = Val<'s>>>(items: I) -> Self {
        Val::List(List::Constructed(items.into_iter().collect()))
    }
}
