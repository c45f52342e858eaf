//! Sets of field paths, like structured-merge-diff's `fieldpath.Set`.

use crdmatrix_core::go::json;
use crdmatrix_core::{Capability, CapabilityTracker, List, Map, Str, Value};
use foldhash::HashMap;

use super::path_element::PathElement;
use super::types::{Atom, ElementRelationship, TypeRef};

/// A set of field paths, stored as a trie.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct FieldSet {
    is_member: bool,
    children: HashMap<PathElement, FieldSet>,
}

impl FieldSet {
    /// `ToFieldSet`: returns the paths that a manager owns after applying `value`.
    pub(super) fn from_value(value_type: TypeRef, value: &Value, capabilities: &CapabilityTracker) -> Self {
        let mut set = Self::default();
        match value_type.resolve_atom(value) {
            Atom::Scalar(_) | Atom::List(ElementRelationship::Atomic) | Atom::Map { atomic: true } => {
                set.is_member = true
            }
            Atom::List(relationship) => {
                for item in value.items() {
                    // Pruning can leave a null item. The API server still includes it, with an empty path element.
                    let element = PathElement::from_list_item(value_type, relationship, item, capabilities)
                        .unwrap_or(PathElement::Key(Vec::new()));
                    // Items with duplicate keys are owned as one member without children.
                    let child = match set.children.contains_key(&element) {
                        true => Self::default(),
                        false => Self::from_value(value_type.get_item_type(), item, capabilities),
                    };
                    set.children.insert(element, Self { is_member: true, ..child });
                }
            }
            Atom::Map { .. } => {
                for (name, value) in value.entries() {
                    let Some(field_type) = value_type.get_field_type(name, capabilities) else { continue };
                    let mut child = Self::from_value(field_type, value, capabilities);
                    child.is_member |= value.is_null()
                        || value.as_map().is_some_and(Map::is_empty)
                        || value_type.get_declared_field_type(name, capabilities).is_none();
                    if !child.is_empty() {
                        set.children.insert(PathElement::FieldName(name.clone()), child);
                    }
                }
            }
        }
        set
    }

    /// Parses `fieldsV1`. Like the API server, it ignores a key with an unknown prefix.
    pub(super) fn from_fields_v1(fields: &Value) -> Self {
        let parse_child = |(key, child): &(Str, Value)| {
            let is_member = child.entries().is_empty() || child.get(".").is_some();
            Some((PathElement::from_fields_v1_key(key)?, Self { is_member, ..Self::from_fields_v1(child) }))
        };
        Self { is_member: false, children: fields.entries().iter().filter_map(parse_child).collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.is_member && self.children.is_empty()
    }

    /// Removes the field `name` and its descendants.
    pub(super) fn remove_field(&mut self, name: &str) {
        self.children.remove(&PathElement::FieldName(name.into()));
    }

    /// Removes the fields that identify the object, which no manager owns (the API server's `stripMeta`).
    pub(super) fn strip_meta_fields(&mut self) {
        self.remove_field("apiVersion");
        self.remove_field("kind");
        if let Some(metadata) = self.children.get_mut(&PathElement::FieldName("metadata".into())) {
            metadata.is_member = false;
            let names = "name namespace creationTimestamp selfLink uid generation resourceVersion managedFields";
            names.split(' ').for_each(|name| metadata.remove_field(name));
            if metadata.is_empty() {
                self.remove_field("metadata");
            }
        }
    }

    fn for_each_child<'t>(
        &mut self,
        value_type: TypeRef<'t>,
        capabilities: &CapabilityTracker,
        mut visit: impl FnMut(&mut Self, TypeRef<'t>, bool),
    ) {
        for (element, child) in &mut self.children {
            match element {
                PathElement::FieldName(name) => {
                    if let Some(field_type) = value_type.get_field_type(name, capabilities) {
                        visit(child, field_type, value_type.get_declared_field_type(name, capabilities).is_some());
                    }
                }
                _ => visit(child, value_type.get_item_type(), false),
            }
        }
    }

    /// `ReconcileFieldSetWithSchema`: if a field has become atomic, owning a part of it becomes owning all of it.
    pub(super) fn reconcile_with_schema(&mut self, value_type: TypeRef, capabilities: &CapabilityTracker) {
        self.for_each_child(value_type, capabilities, |child, child_type, _| {
            match child_type.resolve_atom(&Value::Null) {
                _ if child_type.is_free_form() => {}
                Atom::List(ElementRelationship::Atomic) | Atom::Map { atomic: true } => {
                    *child = Self { is_member: true, ..Self::default() }
                }
                _ => child.reconcile_with_schema(child_type, capabilities),
            }
        });
    }

    /// Returns every path in `value`, including the paths of lists and maps.
    pub(super) fn from_all_paths(value_type: TypeRef, value: &Value, capabilities: &CapabilityTracker) -> Self {
        let create_child = |(element, (child_type, value))| {
            (element, Self { is_member: true, ..Self::from_all_paths(child_type, value, capabilities) })
        };
        Self {
            is_member: false,
            children: collect_children(value_type, value, capabilities).into_iter().map(create_child).collect(),
        }
    }

    /// Removes the paths that are added, modified or removed between `old` and `new` by another manager.
    pub(super) fn remove_changed_paths(
        &mut self,
        value_type: TypeRef,
        old: Option<&Value>,
        new: Option<&Value>,
        capabilities: &CapabilityTracker,
    ) {
        let [old_children, new_children] = [old, new]
            .map(|value| value.map(|value| collect_children(value_type, value, capabilities)).unwrap_or_default());
        let is_atomic = |value: Option<&Value>| value.is_none_or(|value| value_type.resolve_atom(value).is_atomic());
        let is_leaf = is_atomic(old) || is_atomic(new) || (old_children.is_empty() && new_children.is_empty());
        self.is_member &= !is_leaf || old == new;
        self.children.retain(|element, child| {
            let (old, new) = (old_children.get(element), new_children.get(element));
            if let Some(&(child_type, _)) = old.or(new) {
                child.remove_changed_paths(
                    child_type,
                    old.map(|entry| entry.1),
                    new.map(|entry| entry.1),
                    capabilities,
                );
            }
            !child.is_empty()
        });
    }

    pub(super) fn union_with(&mut self, other: Self) {
        self.is_member |= other.is_member;
        other
            .children
            .into_iter()
            .for_each(|(element, child)| self.children.entry(element).or_default().union_with(child));
    }

    /// `EnsureNamedFieldsAreMembers`: adds each declared field that has descendants in the set.
    pub(super) fn with_named_fields(mut self, value_type: TypeRef, capabilities: &CapabilityTracker) -> Self {
        self.for_each_child(value_type, capabilities, |child, child_type, is_declared| {
            *child = std::mem::take(child).with_named_fields(child_type, capabilities);
            child.is_member |= is_declared;
        });
        self
    }

    /// Returns the intersection with `other` if `keep_shared` is true, and the difference otherwise.
    pub(super) fn filter_by_membership(&self, other: &Self, keep_shared: bool) -> Self {
        let children = self.children.iter().filter_map(|(element, child)| {
            let filtered = match other.children.get(element) {
                Some(other) => child.filter_by_membership(other, keep_shared),
                None if keep_shared => return None,
                None => child.clone(),
            };
            (!filtered.is_empty()).then(|| (element.clone(), filtered))
        });
        Self { is_member: self.is_member && other.is_member == keep_shared, children: children.collect() }
    }

    /// `RemoveItems`: returns `value` without the members of this set. A list or map that becomes empty becomes null.
    pub(super) fn remove_items_from(
        &self,
        value_type: TypeRef,
        value: &Value,
        capabilities: &CapabilityTracker,
    ) -> Value {
        let remove_from_child = |element: Option<PathElement>, child_type: Option<TypeRef>, value: &Value| match element
            .and_then(|element| self.children.get(&element))
            .zip(child_type)
        {
            Some((child, _)) if child.is_member => None,
            Some((child, child_type)) => {
                Some(match (child.remove_items_from(child_type, value, capabilities), value) {
                    (Value::Null, Value::Map(_)) if capabilities.has(Capability::PruneKeepsEmpty) => {
                        Map::default().into()
                    }
                    (Value::Null, Value::List(_)) if capabilities.has(Capability::PruneKeepsEmpty) => {
                        List::default().into()
                    }
                    (remaining, _) => remaining,
                })
            }
            None => Some(value.clone()),
        };
        match value_type.resolve_atom(value) {
            Atom::Scalar(_) => value.clone(),
            Atom::List(ElementRelationship::Atomic) | Atom::Map { atomic: true } => Value::Null,
            Atom::List(relationship) => {
                let to_element = |item| PathElement::from_list_item(value_type, relationship, item, capabilities).ok();
                let remaining: List = value
                    .items()
                    .iter()
                    .filter_map(|item| remove_from_child(to_element(item), Some(value_type.get_item_type()), item))
                    .collect();
                if remaining.is_empty() { Value::Null } else { remaining.into() }
            }
            Atom::Map { .. } => {
                let remaining = value.entries().iter().filter_map(|(name, value)| {
                    Some((
                        name.clone(),
                        remove_from_child(
                            Some(PathElement::FieldName(name.clone())),
                            value_type.get_field_type(name, capabilities),
                            value,
                        )?,
                    ))
                });
                Some(remaining.collect::<Map>())
                    .filter(|remaining| !remaining.is_empty())
                    .map_or(Value::Null, Value::Map)
            }
        }
    }

    /// Returns the length in bytes of this set serialized as `fieldsV1`.
    pub(super) fn compute_serialized_length(&self) -> usize {
        let compute_quoted_length = |prefix: &str, value: Value| {
            json::compute_marshaled_length(&(prefix.to_owned() + &json::marshal(&value)).into())
        };
        let entries = self.children.iter().map(|(element, child)| {
            let key_length = match element {
                PathElement::FieldName(name) => json::compute_marshaled_length(&name.clone().into()) + "f:".len(),
                PathElement::Value(value) => compute_quoted_length("v:", value.clone()),
                PathElement::Key(keys) => compute_quoted_length("k:", keys.iter().cloned().collect::<Map>().into()),
            };
            key_length + ":,".len() + child.compute_serialized_length()
        });
        match self.children.is_empty() {
            true => "{}".len(),
            false => 1 + entries.sum::<usize>() + if self.is_member { r#"".":{},"#.len() } else { 0 },
        }
    }
}

/// Returns the fields or items of `value` that can be owned separately.
fn collect_children<'a>(
    value_type: TypeRef<'a>,
    value: &'a Value,
    capabilities: &CapabilityTracker,
) -> HashMap<PathElement, (TypeRef<'a>, &'a Value)> {
    match value_type.resolve_atom(value) {
        atom if atom.is_atomic() => HashMap::default(),
        Atom::List(relationship) => {
            let to_entry = |item| {
                Some((
                    PathElement::from_list_item(value_type, relationship, item, capabilities).ok()?,
                    (value_type.get_item_type(), item),
                ))
            };
            value.items().iter().filter_map(to_entry).collect()
        }
        _ => {
            let to_entry = |(name, value): &'a (_, _)| {
                Some((
                    PathElement::FieldName(Str::clone(name)),
                    (value_type.get_field_type(name, capabilities)?, value),
                ))
            };
            value.entries().iter().filter_map(to_entry).collect()
        }
    }
}
