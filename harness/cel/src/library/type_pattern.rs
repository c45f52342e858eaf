//! The type patterns used in overload signatures.

use crdmatrix_core::CapabilityTracker;

use crate::env::types::SimpleType;
use crate::value::Val;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TypePattern {
    Dyn,
    /// A type parameter.
    A,
    B,
    Simple(SimpleType),
    List(&'static TypePattern),
    Map(&'static TypePattern, &'static TypePattern),
    Optional(&'static TypePattern),
    Meta(&'static TypePattern),
}

pub const BOOL: TypePattern = TypePattern::Simple(SimpleType::Bool);
pub const INT: TypePattern = TypePattern::Simple(SimpleType::Int);
pub const UINT: TypePattern = TypePattern::Simple(SimpleType::Uint);
pub const DOUBLE: TypePattern = TypePattern::Simple(SimpleType::Double);
pub const STRING: TypePattern = TypePattern::Simple(SimpleType::String);
pub const BYTES: TypePattern = TypePattern::Simple(SimpleType::Bytes);
pub const DURATION: TypePattern = TypePattern::Simple(SimpleType::Duration);
pub const TIMESTAMP: TypePattern = TypePattern::Simple(SimpleType::Timestamp);
pub const STRING_LIST: TypePattern = TypePattern::List(&STRING);
pub const LIST: TypePattern = TypePattern::List(&TypePattern::A);
pub const MAP: TypePattern = TypePattern::Map(&TypePattern::A, &TypePattern::B);

pub static COMPARABLE_TYPES: [TypePattern; 8] = [INT, UINT, DOUBLE, BOOL, DURATION, TIMESTAMP, STRING, BYTES];

impl TypePattern {
    pub fn is_text(self) -> bool {
        matches!(self, STRING | BYTES)
    }

    /// Returns true if `value` passes the run-time type guard. For a list or map, cel-go inspects only one element.
    pub fn matches_value(self, value: &Val, capabilities: &CapabilityTracker) -> bool {
        match (self, value) {
            (TypePattern::Dyn | TypePattern::A | TypePattern::B, _)
            | (TypePattern::List(TypePattern::Dyn | TypePattern::A), Val::List(_))
            | (TypePattern::Map(..), Val::Map(_))
            | (TypePattern::Optional(_), Val::Optional(_)) => true,
            (TypePattern::Simple(simple), _) => value.get_simple_type() == Some(simple),
            (TypePattern::List(item), Val::List(list)) => {
                list.get(0, capabilities).is_none_or(|first| item.matches_value(&first, capabilities))
            }
            _ => false,
        }
    }
}
