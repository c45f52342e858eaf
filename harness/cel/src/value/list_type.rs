//! `==` and `+` on sets and map lists, for releases that compare items as CEL values rather than as JSON.

use crdmatrix_core::schema::{ListType, Schema};
use crdmatrix_core::{CapabilityTracker, Value};
use ecow::EcoVec;
use foldhash::{HashMap, HashSet};

use super::list::escape_map_keys;
use super::map::MapKey;
use super::{EvalError, List, Val, fail};

/// The identity of a set item or of one key of a map list's item, with Go's equality semantics.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum ItemKey {
    Missing,
    Scalar(MapKey),
    Bytes(EcoVec<u8>),
    Json(Value),
}

impl ItemKey {
    /// Returns `None` for a value that equals no other, because Go compares a pointer in it.
    fn from_value(value: &Val) -> Option<Self> {
        match value {
            Val::Bytes(bytes) => Some(Self::Bytes(bytes.clone())),
            Val::Optional(None) => Some(Self::Missing),
            Val::Optional(Some(inner)) => Self::from_value(inner),
            Val::Preserved(json @ (Value::List(_) | Value::Map(_))) => Some(Self::Json(json.clone())),
            Val::List(_) | Val::Map(_) => value.to_json().map(Self::Json),
            Val::Preserved(_) => Self::from_value(&value.round_trip_native()),
            // Go shares one `time.Location` only for offsets of whole hours.
            Val::Timestamp(time) if time.offset % 3600 != 0 => None,
            _ => MapKey::from_value(value).map(Self::Scalar),
        }
    }
}

/// Identifies the items of one set or map list.
pub(super) struct ItemIdentifier<'a> {
    /// `None` for a set.
    key_names: Option<Vec<Val<'static>>>,
    capabilities: &'a CapabilityTracker,
}

impl<'a> ItemIdentifier<'a> {
    /// Returns `None` unless `schema` is that of a set or a map list.
    pub fn from_schema(schema: &Schema, capabilities: &'a CapabilityTracker) -> Option<Self> {
        let key_names = match schema.list_type {
            ListType::Set => None,
            ListType::Map => Some(escape_map_keys(schema).into_iter().map(Val::from).collect()),
            _ => return None,
        };
        Some(Self { key_names, capabilities })
    }

    fn identify_item(&self, item: &Val) -> Result<Option<Vec<ItemKey>>, EvalError> {
        let get_key = |name: &Val| match if let Val::Map(map) = item { map.get(name, self.capabilities) } else { None }
        {
            None | Some(Val::Error(_)) => Some(ItemKey::Missing),
            Some(value) => ItemKey::from_value(&value),
        };
        match (&self.key_names, item) {
            (Some(names), _) => Ok(names.iter().map(get_key).collect()),
            (None, Val::List(_) | Val::Map(_)) => {
                fail!("listSet operations are only supported on lists of scalar values")
            }
            (None, _) => Ok(ItemKey::from_value(item).map(|key| vec![key])),
        }
    }

    /// Returns the index of the last item of each identity, and whether every item has one.
    fn index_items(&self, list: &List) -> Result<(HashMap<Vec<ItemKey>, usize>, bool), EvalError> {
        let (mut index_by_key, mut is_complete) = (HashMap::default(), true);
        for (index, item) in list.iter(self.capabilities).enumerate() {
            let key = self.identify_item(&item)?;
            is_complete &= key.is_some();
            index_by_key.extend(key.map(|key| (key, index)));
        }
        Ok((index_by_key, is_complete))
    }

    /// `left == right` for lists of equal length, in any order.
    pub fn compare_lists(&self, left: &List, right: &List) -> Result<bool, EvalError> {
        let (index_by_key, is_complete) = self.index_items(left)?;
        let mut matched_indices = HashSet::default();
        for item in right.iter(self.capabilities) {
            let Some(&index) = self.identify_item(&item)?.and_then(|key| index_by_key.get(&key)) else {
                return Ok(false);
            };
            if self.key_names.is_some()
                && !left.get(index, self.capabilities).unwrap_or_default().equals(&item, self.capabilities)?
            {
                return Ok(false);
            }
            matched_indices.insert(index);
        }
        Ok(is_complete && matched_indices.len() == index_by_key.len())
    }

    /// `left + right`: the union of sets, or for map lists, `left` with items replaced or appended.
    pub fn merge_lists<'s>(&self, left: &List<'s>, right: &List<'s>) -> Result<EcoVec<Val<'s>>, EvalError> {
        let (mut index_by_key, _) = self.index_items(left)?;
        let mut items: EcoVec<_> = left.iter(self.capabilities).collect();
        for item in right.iter(self.capabilities) {
            let key = self.identify_item(&item)?;
            match (key.as_ref().and_then(|key| index_by_key.get(key)), &self.key_names) {
                (Some(&index), Some(_)) => items.make_mut()[index] = item,
                (Some(_), None) => {}
                (None, key_names) => {
                    index_by_key.extend(key.filter(|_| key_names.is_none()).map(|key| (key, items.len())));
                    items.push(item);
                }
            }
        }
        Ok(items)
    }
}
