//! Recognizes that an added member was moved from elsewhere, so that its source text can move with it.

use crdmatrix_core::{Str, Value};
use foldhash::HashMap;

use crate::PathSegment;

/// The number of levels below a removed member that are searched, as for `allOf[0].properties.a.items.rules[0]`.
const MAX_SEARCH_DEPTH: usize = 8;

/// A member that the new value no longer has at `path`.
pub(super) struct RemovedMember<'a> {
    pub path: Vec<PathSegment>,
    pub value: &'a Value,
    /// False if an ancestor is removed as well.
    is_outermost: bool,
}

/// The removed members by key. List items have no key.
#[derive(Default)]
pub(super) struct RemovedMembers<'a> {
    by_key: HashMap<Option<Str>, Vec<RemovedMember<'a>>>,
    /// The outermost map entries, which may be added under another key.
    renameable: Vec<RemovedMember<'a>>,
}

/// Returns the keys or indices of a collection's members, with their values.
pub(super) fn list_members(collection: &Value) -> Vec<(PathSegment, &Value)> {
    let entries = collection.entries().iter().map(|(key, value)| (PathSegment::Key(key.clone()), value));
    let items = collection.items().iter().enumerate().map(|(index, item)| (PathSegment::Index(index), item));
    entries.chain(items).collect()
}

/// The members of two maps or of two lists, matched with each other.
#[derive(Default)]
pub(super) struct MemberDiff<'a> {
    /// The old segment, the old value and the new value.
    pub retained: Vec<(PathSegment, &'a Value, &'a Value)>,
    pub removed: Vec<(PathSegment, &'a Value)>,
    /// For a list, these follow all retained items.
    pub added: Vec<(PathSegment, &'a Value)>,
}

impl<'a> MemberDiff<'a> {
    /// Returns `None` unless `old` and `new` are both maps or both lists.
    pub fn new(old: &'a Value, new: &'a Value) -> Option<Self> {
        if !matches!((old, new), (Value::Map(_), Value::Map(_)) | (Value::List(_), Value::List(_))) {
            return None;
        }
        let mut diff = Self::default();
        let has_same_length = old.items().len() == new.items().len();
        for (segment, value) in list_members(old) {
            let counterpart = match &segment {
                PathSegment::Key(key) => new.get(key),
                PathSegment::Index(_) => {
                    new.items().get(diff.retained.len()).filter(|item| has_same_length || *item == value)
                }
            };
            match counterpart {
                Some(new_value) => diff.retained.push((segment, value, new_value)),
                None => diff.removed.push((segment, value)),
            }
        }
        diff.added = list_members(new);
        diff.added.retain(|(segment, _)| match segment {
            PathSegment::Key(key) => old.get(key).is_none(),
            PathSegment::Index(index) => *index >= diff.retained.len(),
        });
        Some(diff)
    }
}

fn get_key(path: &[PathSegment]) -> Option<Str> {
    if let Some(PathSegment::Key(key)) = path.last() { Some(key.clone()) } else { None }
}

impl<'a> RemovedMembers<'a> {
    /// Adds the members that `old`, the value at `path`, has and `new` lacks.
    pub fn collect(&mut self, path: &mut Vec<PathSegment>, old: &'a Value, new: &'a Value) {
        let Some(diff) = MemberDiff::new(old, new) else { return };
        for (segment, old_child, new_child) in diff.retained.into_iter().filter(|(_, old, new)| old != new) {
            path.push(segment);
            self.collect(path, old_child, new_child);
            path.pop();
        }
        for (segment, value) in diff.removed {
            path.push(segment);
            self.add_subtree(path, value, 0);
            if get_key(path).is_some() {
                self.renameable.push(RemovedMember { path: path.clone(), value, is_outermost: true });
            }
            path.pop();
        }
    }

    fn add_subtree(&mut self, path: &mut Vec<PathSegment>, value: &'a Value, depth: usize) {
        let member = RemovedMember { path: path.clone(), value, is_outermost: depth == 0 };
        self.by_key.entry(get_key(path)).or_default().push(member);
        if depth < MAX_SEARCH_DEPTH {
            for (segment, child) in list_members(value) {
                path.push(segment);
                self.add_subtree(path, child, depth + 1);
                path.pop();
            }
        }
    }

    /// Returns the removed member that most likely became `value` at `path`.
    pub fn find_origin(&self, path: &[PathSegment], value: &Value) -> Option<&RemovedMember<'a>> {
        let key = get_key(path);
        let has_common_key = |old: &Value| old.entries().iter().any(|(name, _)| value.get(name).is_some());
        let is_edited_copy = |member: &RemovedMember| {
            let is_same_list = member.is_outermost && member.value.as_list().is_some() && value.as_list().is_some();
            key.is_some() && (is_same_list || has_common_key(member.value))
        };
        let same_key = self.by_key.get(&key).into_iter().flatten();
        let same_key = same_key.filter(|member| member.value == value || is_edited_copy(member));
        // Two equal booleans under different keys are a coincidence.
        let renamed = self.renameable.iter().filter(|member| {
            key.is_some() && (member.value == value && value.as_bool().is_none() || has_common_key(member.value))
        });
        same_key.chain(renamed).max_by_key(|member| {
            let prefix_length = member.path.iter().zip(path).take_while(|(a, b)| a == b).count();
            let suffix_length = member.path.iter().rev().zip(path.iter().rev()).take_while(|(a, b)| a == b).count();
            (prefix_length, member.is_outermost, member.value == value, suffix_length)
        })
    }
}
