//! The values that only admission policies have.

use std::sync::Arc;

use crdmatrix_core::{CapabilityTracker, Str};

use super::{List, Map, Val};
use crate::env::types::SimpleType;

/// A value without operators.
#[derive(Debug, Clone)]
pub enum Opaque<'s> {
    /// An object whose fields the caller computes when they are selected.
    LazyObject,
    /// An authorizer, or a check or decision derived from it.
    Authorization { simple_type: SimpleType, is_administrator: bool },
    /// The value of `Object{...}` or `JSONPatch{...}`.
    Object(Arc<DynamicObject<'s>>),
}

/// A constructed object whose type has no schema.
#[derive(Debug)]
pub struct DynamicObject<'s> {
    pub type_name: Str,
    pub fields: Map<'s>,
}

/// Where a value is, relative to the nearest constructed `Object` around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ObjectPosition {
    Outside,
    Field,
    /// In a constructed list or map that is a field. The server does not convert such an element.
    Element,
}

impl Val<'_> {
    /// Describes the first value that is not JSON after the server's conversion of a constructed `Object`.
    pub fn describe_unconvertible_field(
        &self,
        position: ObjectPosition,
        capabilities: &CapabilityTracker,
    ) -> Option<String> {
        let describe_first = |values: &mut dyn Iterator<Item = Val>, position| {
            values.filter_map(|value| value.describe_unconvertible_field(position, capabilities)).next()
        };
        let is_outside = position == ObjectPosition::Outside;
        let element_position = if is_outside { position } else { ObjectPosition::Element };
        match self {
            Val::Opaque(Opaque::Object(object)) => {
                let position = if object.type_name == "JSONPatch" { position } else { ObjectPosition::Field };
                describe_first(&mut object.fields.iter(capabilities).map(|(_, value)| value), position)
            }
            Val::Bool(_) | Val::Int(_) | Val::Double(_) | Val::String(_) => None,
            Val::List(List::Json(..)) | Val::Map(Map::Json(..)) => None,
            Val::List(_) | Val::Map(_) if position == ObjectPosition::Element => {
                Some(format!("a {} directly inside a list or map", self.type_name(capabilities)))
            }
            Val::List(List::Reflected(_)) | Val::Map(Map::Reflected(_)) => None,
            Val::List(list) => describe_first(&mut list.iter(capabilities), element_position),
            Val::Map(map) => describe_first(&mut map.iter(capabilities).map(|(_, value)| value), element_position),
            _ => (!is_outside).then(|| format!("a value of the type {}", self.type_name(capabilities))),
        }
    }

    /// Adds an error for each object in this value whose type name is not its field path. `path` is this value's.
    pub fn check_type_names(&self, path: &str, capabilities: &CapabilityTracker, errors: &mut Vec<String>) {
        match self {
            Val::Opaque(Opaque::Object(object)) => {
                if object.type_name != path {
                    errors.push(format!(
                        "unexpected type name \"{}\", expected \"{path}\", which matches field name path from root \
                         Object type",
                        object.type_name
                    ));
                }
                for (name, value) in object.fields.iter(capabilities) {
                    value.check_type_names(&format!("{path}.{name}"), capabilities, errors);
                }
            }
            Val::List(List::Constructed(items)) => {
                items.iter().for_each(|item| item.check_type_names(path, capabilities, errors));
            }
            Val::Map(Map::Constructed(map)) => {
                map.entries().iter().for_each(|(_, value)| value.check_type_names(path, capabilities, errors));
            }
            _ => {}
        }
    }
}
