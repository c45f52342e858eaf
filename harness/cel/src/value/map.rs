//! Maps, including a resource's objects, which are maps at run time.

use std::borrow::Cow;
use std::sync::Arc;

use crdmatrix_core::{Capability, CapabilityTracker, Str, Value};
use foldhash::HashMap;

use super::list::{recover_unless_panic, try_all};
use super::reflected::Reflected;
use super::{EvalError, Val};
use crate::env::decl_type::DeclType;
use crate::escape::{escape, unescape};

#[derive(Debug, Clone)]
pub enum Map<'s> {
    Constructed(Arc<ConstructedMap<'s>>),
    Json(crdmatrix_core::Map, Option<DeclType<'s>>),
    /// A Go struct or map.
    Reflected(Arc<Reflected<crdmatrix_core::Map>>),
}

/// A map constructed by an expression. It iterates in insertion order, whereas the API server's order is random.
#[derive(Debug, Clone, Default)]
pub struct ConstructedMap<'s> {
    entries: Vec<(Val<'s>, Val<'s>)>,
    index_by_key: HashMap<MapKey, usize>,
}

/// A map key with Go's equality semantics.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum MapKey {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(u64),
    String(Str),
    Duration(i64),
    Timestamp(i64, u32, i32),
    Type(&'static str),
    /// The string form of an IP address or CIDR.
    Text(String),
}

impl MapKey {
    /// Returns `None` for values that are not equal to any key, including themselves.
    pub(super) fn from_value(value: &Val) -> Option<MapKey> {
        Some(match value {
            Val::Null => MapKey::Null,
            Val::Bool(value) => MapKey::Bool(*value),
            Val::Int(value) => MapKey::Int(*value),
            Val::Uint(value) => MapKey::Uint(*value),
            Val::Double(value) if !value.is_nan() => MapKey::Double((value + 0.0).to_bits()),
            Val::String(text) => MapKey::String(text.clone()),
            Val::Duration(nanos) => MapKey::Duration(*nanos),
            Val::Timestamp(time) => MapKey::Timestamp(time.seconds, time.nanos, time.offset),
            Val::Type(name) => MapKey::Type(name),
            Val::Ip(_) | Val::Cidr(_) => MapKey::Text(value.to_string()),
            _ => return None,
        })
    }
}

impl<'s> ConstructedMap<'s> {
    pub fn entries(&self) -> &[(Val<'s>, Val<'s>)] {
        &self.entries
    }

    fn get(&self, key: &Val) -> Option<&Val<'s>> {
        let find_as_integer = || {
            let integer = key.as_integer()?;
            let keys = [i64::try_from(integer).ok().map(MapKey::Int), u64::try_from(integer).ok().map(MapKey::Uint)];
            keys.iter().flatten().find_map(|key| self.index_by_key.get(key))
        };
        self.index_by_key.get(&MapKey::from_value(key)?).or_else(find_as_integer).map(|&index| &self.entries[index].1)
    }
}

impl<'s> Map<'s> {
    pub fn empty() -> Self {
        Map::Constructed(Arc::default())
    }

    pub fn len(&self) -> usize {
        match self {
            Map::Constructed(constructed) => constructed.entries.len(),
            Map::Json(map, _) => map.len(),
            Map::Reflected(map) => map.json.len(),
        }
    }

    /// Sets `key` in a constructed map, or removes it if `value` is `None`.
    pub fn set(&mut self, key: Val<'s>, value: Option<Val<'s>>) {
        let Map::Constructed(constructed) = self else { return };
        let ConstructedMap { entries, index_by_key } = Arc::make_mut(constructed);
        let map_key = MapKey::from_value(&key);
        match (map_key.as_ref().and_then(|map_key| index_by_key.get(map_key).copied()), value) {
            (Some(index), Some(value)) => entries[index].1 = value,
            (None, Some(value)) => {
                index_by_key.extend(map_key.map(|map_key| (map_key, entries.len())));
                entries.push((key, value));
            }
            (Some(index), None) => {
                entries.swap_remove(index);
                index_by_key.extend(
                    entries.get(index).and_then(|(moved, _)| MapKey::from_value(moved)).map(|moved| (moved, index)),
                );
                map_key.map(|map_key| index_by_key.remove(&map_key));
            }
            (None, None) => {}
        }
    }

    /// Returns the value at `key`, which is a `Val::Error` if it does not match its schema.
    pub fn get(&self, key: &Val, capabilities: &CapabilityTracker) -> Option<Val<'s>> {
        match (self, key) {
            (Map::Constructed(constructed), _) => constructed.get(key).cloned(),
            (Map::Reflected(map), _) => map.get(key),
            (Map::Json(map, None), Val::String(key)) => Some(Val::from_json(map.get(key)?, None, capabilities)),
            (Map::Json(_, None), _) => None,
            (Map::Json(map, Some(decl_type)), Val::String(key)) => {
                let is_object = decl_type.has_properties();
                let name = if is_object { unescape(key)? } else { Cow::from(key.as_str()) };
                let value = map.get(&name).filter(|value| !(is_object && value.is_null()))?;
                Some(Val::from_json(value, Some(decl_type.get_entry(&name)?), capabilities))
            }
            (Map::Json(..), _) => Some(key.to_overload_error().into()),
        }
    }

    /// Returns the keys. Like the API server, appends a null for each field that the schema does not declare.
    pub fn keys(&self) -> impl Iterator<Item = Val<'s>> {
        let declared_keys = (0..self.len()).filter_map(|index| match self {
            Map::Constructed(constructed) => Some(constructed.entries[index].0.clone()),
            Map::Reflected(map) => Some(Val::String(map.json.entries()[index].0.clone())),
            Map::Json(map, decl_type) => {
                let name = &map.entries()[index].0;
                let should_escape = match decl_type {
                    Some(decl_type) => decl_type.get_entry(name).map(|_| decl_type.has_properties())?,
                    None => false,
                };
                Some(Val::String(should_escape.then(|| escape(name)).flatten().map_or_else(|| name.clone(), Str::from)))
            }
        });
        declared_keys.chain(std::iter::repeat(Val::Null)).take(self.len())
    }

    pub fn iter(&self, capabilities: &CapabilityTracker) -> impl Iterator<Item = (Val<'s>, Val<'s>)> {
        self.keys().map(|key| {
            let value = self.get(&key, capabilities).unwrap_or_else(|| EvalError::no_such_key(&key).into());
            (key, value)
        })
    }

    pub(super) fn equals(&self, other: &Val, capabilities: &CapabilityTracker) -> Result<bool, EvalError> {
        let (Map::Json(map, Some(decl_type)), Val::Map(other_map)) = (self, other) else {
            return match (self, other) {
                (Map::Reflected(map), _) => map.equals(other, capabilities),
                (Map::Json(_, Some(_)), _) => Err(other.to_overload_error()),
                (_, Val::Map(other_map)) if self.len() == other_map.len() => {
                    try_all(self.iter(capabilities).map(|(key, left)| {
                        let other = other_map.get(&key, capabilities);
                        other.map_or(Ok(false), |other| {
                            recover_unless_panic(left.equals_or_null(&other, capabilities), true)
                        })
                    }))
                }
                _ => Ok(false),
            };
        };
        if map.len() != other_map.len() {
            return Ok(false);
        }
        try_all(map.entries().iter().map(|(name, value)| match (decl_type.get_entry(name), other_map) {
            (Some(entry), _) => self.field_equals((name, value), entry, other_map, capabilities),
            (None, Map::Json(other_map, Some(_))) => Ok(other_map.get(name).is_none_or(|other| value == other)),
            (None, _) => Err(EvalError::no_such_overload()),
        }))
    }

    /// Compares one field. The API server looks it up as a rule would, so a field that is null or whose name looks
    /// escaped is not found.
    fn field_equals(
        &self,
        (name, value): (&Str, &Value),
        decl_type: DeclType,
        other_map: &Map,
        capabilities: &CapabilityTracker,
    ) -> Result<bool, EvalError> {
        let key = Val::String(name.clone());
        let is_plain = !value.is_null() && !name.contains("__");
        match other_map.get(&key, capabilities) {
            None if is_plain => Ok(false),
            other if !is_plain && capabilities.has(Capability::CelNullFieldEquality) => {
                match (self.get(&key, capabilities), other) {
                    (Some(left), Some(other)) => left.equals(&other, capabilities),
                    (left, other) => Ok(left.is_none() && other.is_none()),
                }
            }
            Some(other) => Val::from_json(value, Some(decl_type), capabilities).equals(&other, capabilities),
            None => Ok(false),
        }
    }
}
