//! Unstructured JSON values. They are copy-on-write, so defaulting and pruning copy only what they modify.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::bytes::compare_keys;

/// A string that is cheap to clone.
pub type Str = ecow::EcoString;

/// A JSON array.
pub type List = ecow::EcoVec<Value>;

/// A JSON value. As in Go, `Int(1)` and `Float(1.0)` differ.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Str),
    List(List),
    Map(Map),
}

/// A JSON object, sorted by key like Go's serialization.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Map(ecow::EcoVec<(Str, Value)>);

#[allow(missing_docs)]
impl Value {
    /// Returns the field `key`, or null if it is absent.
    pub fn get_field(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&Value::Null)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_map()?.get(key)
    }

    /// Returns the string field `key`, or `""` (Go's zero value) if it is absent or not a string.
    pub fn get_str(&self, key: &str) -> &str {
        self.get_field(key).as_str().unwrap_or("")
    }

    /// Returns the items of a list, or an empty slice for any other value.
    pub fn items(&self) -> &[Value] {
        self.as_list().unwrap_or(&[])
    }

    /// Returns the entries of a map, or an empty slice for any other value.
    pub fn entries(&self) -> &[(Str, Value)] {
        self.as_map().map_or(&[], Map::entries)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Value::Int(value) = self { Some(*value) } else { None }
    }

    /// Returns an integer or a float as `f64`.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Int(value) => Some(*value as f64),
            Value::Float(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(value) = self { Some(value) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Value::List(value) = self { Some(value) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Value::Map(value) = self { Some(value) } else { None }
    }

    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Value::Map(value) = self { Some(value) } else { None }
    }
}

#[allow(missing_docs)]
impl Map {
    pub fn new() -> Self {
        Self::default()
    }

    /// Builds a map from `entries` in any order. For a duplicate key the last value wins.
    pub fn from_entries(mut entries: ecow::EcoVec<(Str, Value)>) -> Self {
        if entries.is_sorted_by(|a, b| compare_keys(&a.0, &b.0).is_lt()) {
            return Self(entries);
        }
        entries.make_mut().sort_by(|a, b| compare_keys(&a.0, &b.0));
        if entries.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            entries = entries.chunk_by(|a, b| a.0 == b.0).filter_map(|duplicates| duplicates.last().cloned()).collect();
        }
        Self(entries)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        find_sorted(&self.0, key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        find_key_index(&self.0, key).map(|index| &mut self.0.make_mut()[index].1)
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn insert(&mut self, key: impl Into<Str>, value: impl Into<Value>) {
        let key = key.into();
        match self.0.binary_search_by(|entry| compare_keys(&entry.0, &key)) {
            Ok(index) => self.0.make_mut()[index].1 = value.into(),
            Err(index) => self.0.insert(index, (key, value.into())),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        find_key_index(&self.0, key).map(|index| self.0.remove(index).1)
    }

    pub fn entries(&self) -> &[(Str, Value)] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Returns the value for `key` in `entries`, which must be sorted by key.
pub(crate) fn find_sorted<'e, T>(entries: &'e [(Str, T)], key: &str) -> Option<&'e T> {
    find_key_index(entries, key).map(|index| &entries[index].1)
}

#[inline(always)]
fn find_key_index<T>(entries: &[(Str, T)], key: &str) -> Option<usize> {
    // Most maps are small, and a linear search that compares lengths first is faster than ordering strings.
    if entries.len() <= 16 {
        return entries.iter().position(|entry| entry.0 == key);
    }
    entries.binary_search_by(|entry| compare_keys(&entry.0, key)).ok()
}

// NaN is rejected before any values are compared.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Null => state.write_u8(0),
            Value::Bool(value) => value.hash(state),
            Value::Int(value) => value.hash(state),
            // Adding zero normalizes -0.0 to 0.0, so that equal values hash equally.
            Value::Float(value) => (value + 0.0).to_bits().hash(state),
            Value::String(value) => value.hash(state),
            Value::List(value) => value.hash(state),
            Value::Map(value) => value.hash(state),
        }
    }
}

impl<K: Into<Str>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        Self::from_entries(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Value::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i64 => Int, f64 => Float, &str => String, String => String, Str => String,
    Vec<Value> => List, List => List, Map => Map);

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(i64::try_from(value).map_or(Value::Float(value as f64), Value::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose()).collect::<Result<List, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let entries = std::iter::from_fn(|| access.next_entry::<Str, Value>().transpose());
        entries.collect::<Result<Map, _>>().map(Value::Map)
    }
}
