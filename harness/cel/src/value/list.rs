//! Lists. Equality and concatenation of a resource's lists depend on `x-kubernetes-list-type`.

use std::sync::Arc;

use crdmatrix_core::go::fmt::get_type_name;
use crdmatrix_core::schema::{ListType, Schema};
use crdmatrix_core::{Capability, CapabilityTracker, Value};
use ecow::EcoVec;
use foldhash::{HashMap, HashSet};

use super::list_type::ItemIdentifier;
use super::reflected::Reflected;
use super::{EvalError, Val};
use crate::env::decl_type::DeclType;
use crate::escape::escape;

#[derive(Debug, Clone)]
pub enum List<'s> {
    Constructed(EcoVec<Val<'s>>),
    /// Part of a resource, with the schema of the list.
    Json(crdmatrix_core::List, Option<&'s Schema>),
    /// The result of `+` on a set or a map list, whose schema still determines `==` and `+`.
    Merged(EcoVec<Val<'s>>, &'s Schema),
    /// A Go slice.
    Reflected(Arc<Reflected<crdmatrix_core::List>>),
}

const MAX_ITEMS: usize = 4_000_000;

/// The placeholder for a non-JSON item, such as a timestamp. Reading it with the list's schema is an error.
const NON_JSON_PLACEHOLDER: Value = Value::Float(f64::NAN);

impl<'s> List<'s> {
    pub fn len(&self) -> usize {
        match self {
            List::Constructed(items) | List::Merged(items, _) => items.len(),
            List::Json(items, _) => items.len(),
            List::Reflected(list) => list.json.len(),
        }
    }

    pub fn get(&self, index: usize, capabilities: &CapabilityTracker) -> Option<Val<'s>> {
        match self {
            List::Constructed(items) | List::Merged(items, _) => items.get(index).cloned(),
            List::Reflected(list) => list.get(index),
            List::Json(items, schema) => {
                Some(Val::from_json(items.get(index)?, schema.and_then(get_item_decl_type), capabilities))
            }
        }
    }

    pub fn iter(
        &self,
        capabilities: &CapabilityTracker,
    ) -> impl DoubleEndedIterator<Item = Val<'s>> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index, capabilities).unwrap_or_default())
    }

    pub fn schema(&self) -> Option<&'s Schema> {
        if let List::Json(_, schema) = self { *schema } else { None }
    }

    /// Returns the schema that determines `==` and `+`.
    fn get_list_type_schema(&self) -> Option<&'s Schema> {
        if let List::Merged(_, schema) = self { Some(schema) } else { self.schema() }
    }

    pub fn contains(&self, element: &Val, capabilities: &CapabilityTracker) -> Result<bool, EvalError> {
        if let List::Reflected(_) = self {
            return Ok(self.iter(capabilities).any(|item| matches!(item.equals(element, capabilities), Ok(true))));
        }
        if self.schema().is_none() {
            return try_any(
                self.iter(capabilities).map(|item| recover_unless_panic(element.equals(&item, capabilities), false)),
            );
        }
        let mut result = element.clone().into_result().map(|_| false);
        for item in self.iter(capabilities) {
            match item.equals(element, capabilities) {
                Ok(true) => return Ok(true),
                Err(error) if error.is_panic() => return Err(error),
                Err(error) if result.is_ok() => result = Err(error),
                _ => {}
            }
        }
        result
    }

    pub(super) fn equals(&self, other: &Val, capabilities: &CapabilityTracker) -> Result<bool, EvalError> {
        if let List::Reflected(list) = self {
            return list.equals(other, capabilities);
        }
        let Val::List(other) = other else {
            return self.get_list_type_schema().map_or(Ok(false), |_| Err(other.to_overload_error()));
        };
        if self.len() != other.len() {
            return Ok(false);
        }
        // A map list that is part of a resource still looks up its keys in JSON.
        if let Some(schema) = self.get_list_type_schema()
            && (schema.list_type == ListType::Set || matches!(self, List::Merged(..)))
            && capabilities.has(Capability::CelListTypeOperations)
            && let Some(identifier) = ItemIdentifier::from_schema(schema, capabilities)
        {
            return identifier.compare_lists(self, other);
        }
        let pairs = self.iter(capabilities).zip(other.iter(capabilities));
        let List::Json(items, Some(schema)) = self else {
            return try_all(
                pairs.map(|(left, other)| recover_unless_panic(left.equals_or_null(&other, capabilities), true)),
            );
        };
        match schema.list_type {
            ListType::Set => {
                let members = collect_set_members(items)?;
                try_all(other.iter(capabilities).map(|item| {
                    check_hashable(&item).map(|()| item.to_json().is_some_and(|item| members.contains(&item)))
                }))
            }
            ListType::Map => {
                let get_key = create_key_extractor(schema);
                let by_key: HashMap<_, _> = items.iter().map(|item| (get_key(item), item)).collect();
                let mut matched_keys = HashSet::default();
                for item in other.iter(capabilities) {
                    let Some((key, left)) = item.to_json().and_then(|json| by_key.get_key_value(&get_key(&json)))
                    else {
                        return Ok(false);
                    };
                    if !Val::from_json(left, get_item_decl_type(schema), capabilities).equals(&item, capabilities)? {
                        return Ok(false);
                    }
                    matched_keys.insert(key);
                }
                Ok(matched_keys.len() == by_key.len() || !capabilities.has(Capability::CelListTypeOperations))
            }
            _ => try_all(pairs.map(|(left, other)| left.equals(&other, capabilities))),
        }
    }

    /// `self + other`.
    pub fn concatenate(self, other: &List<'s>, capabilities: &CapabilityTracker) -> Result<Self, EvalError> {
        if self.len() + other.len() > MAX_ITEMS {
            return Err(EvalError::too_large("a list of more than 4,000,000 items"));
        }
        if let Some(schema) = self.get_list_type_schema()
            && capabilities.has(Capability::CelListTypeOperations)
        {
            return Ok(match ItemIdentifier::from_schema(schema, capabilities) {
                Some(identifier) => List::Merged(identifier.merge_lists(&self, other)?, schema),
                None => List::Constructed(self.iter(capabilities).chain(other.iter(capabilities)).collect()),
            });
        }
        let (mut items, schema) = match self {
            List::Json(items, Some(schema)) => (items, schema),
            _ if self.len() == 0 && !matches!(self, List::Reflected(_)) => return Ok(other.clone()),
            List::Json(..) | List::Merged(..) | List::Reflected(_) => {
                return Ok(List::Constructed(self.iter(capabilities).chain(other.iter(capabilities)).collect()));
            }
            List::Constructed(mut items) => {
                items.extend(other.iter(capabilities));
                return Ok(List::Constructed(items));
            }
        };
        let appended = other.iter(capabilities).map(|item| item.to_json());
        match schema.list_type {
            ListType::Set => {
                let mut members = collect_set_members(&items)?;
                other.iter(capabilities).try_for_each(|item| check_hashable(&item))?;
                let is_new = |item: &Option<Value>| item.as_ref().is_none_or(|item| members.insert(item.clone()));
                items.extend(appended.filter(is_new).map(|item| item.unwrap_or(NON_JSON_PLACEHOLDER)));
            }
            ListType::Map => {
                let get_key = create_key_extractor(schema);
                let index_by_key: HashMap<_, _> = items.iter().map(&get_key).zip(0..).collect();
                for item in appended.map(|item| item.unwrap_or(NON_JSON_PLACEHOLDER)) {
                    match index_by_key.get(&get_key(&item)) {
                        Some(&index) => items.make_mut()[index] = item,
                        None => items.push(item),
                    }
                }
            }
            _ => items.extend(appended.map(|item| item.unwrap_or(NON_JSON_PLACEHOLDER))),
        }
        Ok(List::Json(items, Some(schema)))
    }
}

/// Returns the first result that is not `Ok(true)`, or `Ok(true)` if there is none.
pub(super) fn try_all(mut results: impl Iterator<Item = Result<bool, EvalError>>) -> Result<bool, EvalError> {
    results.find(|result| !matches!(result, Ok(true))).unwrap_or(Ok(true))
}

/// Returns the first result that is not `Ok(false)`, or `Ok(false)` if there is none.
pub fn try_any(mut results: impl Iterator<Item = Result<bool, EvalError>>) -> Result<bool, EvalError> {
    results.find(|result| !matches!(result, Ok(false))).unwrap_or(Ok(false))
}

/// Replaces an error in `result` with `fallback`, but propagates panics.
pub fn recover_unless_panic(result: Result<bool, EvalError>, fallback: bool) -> Result<bool, EvalError> {
    result.or_else(|error| if error.is_panic() { Err(error) } else { Ok(fallback) })
}

fn get_item_decl_type(list_schema: &Schema) -> Option<DeclType<'_>> {
    list_schema.items.as_deref().map(DeclType::new)
}

/// Errors with the API server's panic if Go cannot hash the native value of `item`.
fn check_hashable(item: &Val) -> Result<(), EvalError> {
    Err(EvalError::unhashable(match (item, item.to_json()) {
        (_, Some(json @ (Value::List(_) | Value::Map(_)))) => get_type_name(&json),
        (Val::Bytes(_), _) => "[]uint8",
        (Val::List(_), _) => "[]ref.Val",
        (Val::Map(_), _) => "map[ref.Val]ref.Val",
        _ => return Ok(()),
    }))
}

fn collect_set_members(items: &[Value]) -> Result<HashSet<Value>, EvalError> {
    match items.iter().find(|item| matches!(item, Value::List(_) | Value::Map(_))) {
        Some(item) => Err(EvalError::unhashable(get_type_name(item))),
        None => Ok(items.iter().cloned().collect()),
    }
}

pub(super) fn escape_map_keys(list_schema: &Schema) -> Vec<String> {
    list_schema.list_map_keys.iter().map(|key| escape(key).unwrap_or_else(|| key.into())).collect()
}

/// Returns a function that extracts an item's map key. The API server looks up the escaped names, so a key such as
/// `namespace` is always null.
fn create_key_extractor(list_schema: &Schema) -> impl Fn(&Value) -> Vec<Value> {
    let names = escape_map_keys(list_schema);
    move |item| names.iter().map(|name| item.get_field(name).clone()).collect()
}
