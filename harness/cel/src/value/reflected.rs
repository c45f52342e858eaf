//! Go values that the API server wraps by reflection, like Kubernetes' `SchemalessTypedToVal`.
//!
//! They read like plain JSON, but a comparison with another type or a key that is not a string is an error.

use std::fmt::Debug;
use std::sync::Arc;

use crdmatrix_core::{CapabilityTracker, Value};

use super::list::recover_unless_panic;
use super::{EvalError, List, Map, Val};

/// The Go type of a struct, map or slice.
pub trait ReflectedType: Debug + Sync {
    /// Returns the name that Go's `%v` prints, such as `v1.PodSpec`, or `None` if this is not a struct.
    fn format_struct_name(&self) -> Option<String>;

    /// Returns the type of the field `name` of a struct, or of any element of a map or slice. Returns `None` for a
    /// type that is converted to plain JSON.
    fn get_child_type(&self, name: &str) -> Option<&'static dyn ReflectedType>;
}

/// A map or a list with its Go type.
#[derive(Debug)]
pub struct Reflected<T> {
    pub json: T,
    pub go_type: &'static dyn ReflectedType,
}

impl Val<'_> {
    /// Converts `value`, which is plain JSON if `go_type` is `None`.
    pub fn from_reflected(value: &Value, go_type: Option<&'static dyn ReflectedType>) -> Self {
        match (value, go_type) {
            (Value::Map(map), Some(go_type)) => {
                Val::Map(Map::Reflected(Arc::new(Reflected { json: map.clone(), go_type })))
            }
            (Value::List(items), Some(go_type)) => {
                Val::List(List::Reflected(Arc::new(Reflected { json: items.clone(), go_type })))
            }
            _ => Val::from_untyped_json(value),
        }
    }

    /// Returns the error for the conversion of this value to protobuf's JSON type, if it contains a reflected value.
    pub fn find_protobuf_error(&self) -> Option<String> {
        let type_name = match self {
            Val::List(List::Reflected(_)) => "list(dyn)",
            Val::Map(Map::Reflected(map)) => match map.go_type.format_struct_name() {
                Some(name) => return Some(format!("type conversion error from struct type {name} to *structpb.Value")),
                None => "map(dyn, dyn)",
            },
            Val::List(List::Constructed(items)) => return items.iter().find_map(Val::find_protobuf_error),
            Val::Map(Map::Constructed(map)) => {
                return map.entries().iter().find_map(|entry| entry.1.find_protobuf_error());
            }
            _ => return None,
        };
        Some(format!("type conversion error from '{type_name}' to '*structpb.Value'"))
    }
}

impl Reflected<crdmatrix_core::Map> {
    pub(super) fn is_struct(&self) -> bool {
        self.go_type.format_struct_name().is_some()
    }

    pub(super) fn get<'s>(&self, key: &Val) -> Option<Val<'s>> {
        match key {
            Val::String(name) => Some(Val::from_reflected(self.json.get(name)?, self.go_type.get_child_type(name))),
            Val::Error(error) => Some(error.clone().into()),
            _ => Some(EvalError::new(format_args!("unsupported map key type: {}", key.go_type())).into()),
        }
    }

    pub(super) fn equals(&self, other: &Val, capabilities: &CapabilityTracker) -> Result<bool, EvalError> {
        let Val::Map(other) = other else { return Err(other.to_overload_error()) };
        if let Map::Reflected(other) = other
            && self.is_struct()
            && other.is_struct()
        {
            return Ok(
                self.go_type.format_struct_name() == other.go_type.format_struct_name() && self.json == other.json
            );
        }
        if self.json.len() != other.len() {
            return Ok(false);
        }
        for (name, value) in self.json.entries() {
            let Some(other) = other.get(&Val::String(name.clone()), capabilities) else { return Ok(false) };
            let result = Val::from_reflected(value, self.go_type.get_child_type(name)).equals(&other, capabilities);
            // Only a struct passes on the error of a field.
            if !if self.is_struct() { result } else { recover_unless_panic(result, false) }? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Reflected<crdmatrix_core::List> {
    pub(super) fn get<'s>(&self, index: usize) -> Option<Val<'s>> {
        Some(Val::from_reflected(self.json.get(index)?, self.go_type.get_child_type("")))
    }

    pub(super) fn equals(&self, other: &Val, capabilities: &CapabilityTracker) -> Result<bool, EvalError> {
        let Val::List(other) = other else { return Err(other.to_overload_error()) };
        let is_equal = |(index, other): (usize, Val)| {
            matches!(self.get(index).unwrap_or_default().equals(&other, capabilities), Ok(true))
        };
        Ok(self.json.len() == other.len() && other.iter(capabilities).enumerate().all(is_equal))
    }
}
