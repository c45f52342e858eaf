//! A change to a manifest's value.

use std::collections::BTreeMap;
use std::ops::Bound;

use crdmatrix_core::{Map, Value};
use crdmatrix_yaml::PathSegment;

/// Which manifest an edit changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EditTarget {
    /// The rejected document.
    Document,
    /// The CRD of the rejected resource.
    Crd,
}

/// A path and its new value, or `None` to remove the field.
pub(super) type Change = (Vec<PathSegment>, Option<Value>);

/// A change that a hint proposes.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    /// The manifest that the edit changes.
    pub target: EditTarget,
    /// Whether the edit preserves the author's intent without guessing, so that `--fix` can apply it.
    pub is_safe: bool,
    pub(super) changes: Vec<Change>,
    /// The path in the rejected document of the error that the edit fixes.
    pub error_path: Vec<PathSegment>,
}

impl Edit {
    /// Applies the edit to `object`, which must be its target.
    pub fn apply(&self, object: &mut Value) {
        self.changes.iter().for_each(|(path, value)| set_at_path(object, path, value.clone()));
    }

    /// Returns true if `path` in the rejected document overlaps `error_path` or a changed path.
    pub(super) fn affects_path(&self, path: &[PathSegment]) -> bool {
        self.iter_affected_paths().any(|edit_path| is_overlapping(edit_path, path))
    }

    /// Returns `error_path` and the changed paths in the rejected document.
    pub(super) fn iter_affected_paths(&self) -> impl Iterator<Item = &Vec<PathSegment>> {
        let changes = self.changes.iter().filter(|_| self.target == EditTarget::Document);
        changes.map(|(changed_path, _)| changed_path).chain([&self.error_path])
    }
}

/// A map that finds the paths that are a prefix or an extension of another.
#[derive(Debug, Default)]
pub(super) struct PathMap<T>(pub BTreeMap<Vec<PathSegment>, T>);

impl<T> PathMap<T> {
    pub(super) fn iter_overlapping(&self, path: &[PathSegment]) -> impl Iterator<Item = (&Vec<PathSegment>, &T)> {
        let ancestors = (0..path.len()).filter_map(|length| self.0.get_key_value(&path[..length]));
        let later_paths = self.0.range::<[PathSegment], _>((Bound::Included(path), Bound::Unbounded));
        ancestors.chain(later_paths.take_while(|(other, _)| other.starts_with(path)))
    }
}

/// The changes of several edits.
#[derive(Debug, Default)]
pub(super) struct ChangeSet([PathMap<Vec<Option<Value>>>; 2]);

impl ChangeSet {
    /// Adds the changes of `edit` and returns true, unless one of them overlaps a different change in the set.
    pub(super) fn try_add_edit(&mut self, edit: &Edit) -> bool {
        let changes = &mut self.0[edit.target as usize];
        let has_conflict = |(path, value): &Change| {
            let mut overlapping = changes.iter_overlapping(path);
            overlapping.any(|(other_path, values)| other_path != path || values.iter().any(|other| other != value))
        };
        if edit.changes.iter().any(has_conflict) {
            return false;
        }
        for (path, value) in &edit.changes {
            changes.0.entry(path.clone()).or_default().push(value.clone());
        }
        true
    }
}

fn is_overlapping(left: &[PathSegment], right: &[PathSegment]) -> bool {
    left.starts_with(right) || right.starts_with(left)
}

/// Sets the value at `path`, or removes it if `new_value` is `None`. Creates missing parent maps.
pub(super) fn set_at_path(root: &mut Value, path: &[PathSegment], new_value: Option<Value>) {
    if root.is_null() && matches!(path, [PathSegment::Key(_), ..]) {
        *root = Map::new().into();
    }
    match (path, root) {
        ([], root) => *root = new_value.unwrap_or_default(),
        ([PathSegment::Key(key), rest @ ..], Value::Map(map)) => {
            if rest.is_empty() && new_value.is_none() {
                map.remove(key);
            } else if let Some(child) = map.get_mut(key) {
                set_at_path(child, rest, new_value);
            } else {
                let mut child = Value::Null;
                set_at_path(&mut child, rest, new_value);
                map.insert(key.clone(), child);
            }
        }
        ([PathSegment::Index(index), rest @ ..], Value::List(items)) if *index < items.len() => {
            set_at_path(&mut items.make_mut()[*index], rest, new_value);
        }
        _ => {}
    }
}

/// Returns `path` with `keys` appended.
pub(super) fn join_path(path: &[PathSegment], keys: &[&str]) -> Vec<PathSegment> {
    path.iter().cloned().chain(keys.iter().map(|&key| key.into())).collect()
}

/// Creates a map value from `entries`.
pub(super) fn create_map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Map::from_iter(entries).into()
}
