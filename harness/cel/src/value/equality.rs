//! Equality and ordering of values.

use std::cmp::Ordering;

use crdmatrix_core::CapabilityTracker;

use super::{EvalError, Opaque, QuantityOrigin, Val, fail};

impl Val<'_> {
    /// Implements `==`, which allows any value to be compared with null.
    pub fn equals_or_null(&self, other: &Val, capabilities: &CapabilityTracker) -> Result<bool, EvalError> {
        match (self, other) {
            (Val::Null, Val::Null) => Ok(true),
            (Val::Null, _) | (_, Val::Null) => Ok(false),
            _ => self.equals(other, capabilities),
        }
    }

    /// Dispatches on `self`: on a type mismatch, CEL's built-in types return false and Kubernetes' types an error.
    pub fn equals(&self, other: &Val, capabilities: &CapabilityTracker) -> Result<bool, EvalError> {
        Ok(match (self, other) {
            (Val::String(left), Val::String(right)) => left == right,
            (Val::Error(error), _) => return Err(error.clone()),
            (Val::List(list), _) => return list.equals(other, capabilities),
            (Val::Map(map), _) => return map.equals(other, capabilities),
            (Val::Optional(Some(left)), Val::Optional(Some(right))) => return left.equals(right, capabilities),
            (Val::Null, Val::Null) | (Val::Optional(None), Val::Optional(None)) => true,
            (Val::Type(left), Val::Type(right)) => left == right,
            (Val::Preserved(value), _) => other.to_json().as_ref() == Some(value),
            (Val::Url(left), Val::Url(right)) => left.to_string() == right.to_string(),
            (Val::Quantity(left, _), Val::Quantity(right, QuantityOrigin::Parsed(_))) => left == right,
            (Val::Ip(left), Val::Ip(right)) => left == right,
            (Val::Cidr(left), Val::Cidr(right)) => left == right,
            (Val::Format(left), Val::Format(right)) => left.name == right.name,
            (Val::Semver(left), Val::Semver(right)) => left.compare(right).is_eq(),
            (Val::Opaque(Opaque::Object(left)), Val::Opaque(Opaque::Object(right))) => {
                left.type_name == right.type_name
                    && left.fields.equals(&Val::Map(right.fields.clone()), capabilities)?
            }
            _ if self.is_library_type() => return Err(other.to_overload_error()),
            _ => self.partial_compare(other) == Some(Ordering::Equal),
        })
    }

    pub fn is_library_type(&self) -> bool {
        matches!(self, Val::Url(_) | Val::Quantity(..) | Val::Ip(_) | Val::Cidr(_) | Val::Format(_) | Val::Semver(_))
    }

    pub fn is_comparable(&self) -> bool {
        self.as_double().is_some()
            || matches!(self, Val::Bool(_) | Val::String(_) | Val::Bytes(_) | Val::Duration(_) | Val::Timestamp(_))
    }

    /// Returns `None` for NaN and for types that cannot be compared.
    pub fn partial_compare(&self, other: &Val) -> Option<Ordering> {
        Some(match (self, other) {
            (Val::Int(left), Val::Int(right)) | (Val::Duration(left), Val::Duration(right)) => left.cmp(right),
            (Val::Int(_) | Val::Uint(_), Val::Int(_) | Val::Uint(_)) => self.as_integer().cmp(&other.as_integer()),
            (Val::Bool(left), Val::Bool(right)) => left.cmp(right),
            (Val::String(left), Val::String(right)) => left.cmp(right),
            (Val::Bytes(left), Val::Bytes(right)) => left.cmp(right),
            (Val::Timestamp(left), Val::Timestamp(right)) => {
                (left.seconds, left.nanos).cmp(&(right.seconds, right.nanos))
            }
            _ => self.as_double()?.partial_cmp(&other.as_double()?)?,
        })
    }

    /// Like [`Self::partial_compare`], but returns an error instead of `None`.
    pub fn compare(&self, other: &Val) -> Result<Ordering, EvalError> {
        match (self.partial_compare(other), self.as_double(), other.as_double()) {
            (Some(ordering), ..) => Ok(ordering),
            (_, Some(left), right) if left.is_nan() || right.is_some() => fail!("NaN values cannot be ordered"),
            _ => Err(other.to_overload_error()),
        }
    }

    fn as_double(&self) -> Option<f64> {
        match *self {
            Val::Int(value) => Some(value as f64),
            Val::Uint(value) => Some(value as f64),
            Val::Double(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<i128> {
        match *self {
            Val::Int(value) => Some(value.into()),
            Val::Uint(value) => Some(value.into()),
            Val::Double(value) if value.fract() == 0.0 && value > i64::MIN as f64 => Some(value as i128),
            _ => None,
        }
    }
}
