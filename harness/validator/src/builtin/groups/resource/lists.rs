//! The bounded lists and maps of this group.

use crdmatrix_core::Feature;
use foldhash::HashSet;

use crate::builtin::Cursor;
use crate::builtin::common::format_as;

/// `validateSlice`. Returns false if the items were not validated, because there are too many.
pub(super) fn validate_list<'a>(list: Cursor<'a>, max_length: usize, validate_item: impl FnMut(Cursor<'a>)) -> bool {
    let is_too_long = list.len() > max_length;
    let validates_items = !is_too_long || !list.is_enabled(Feature::DeviceValidationOrder);
    if validates_items {
        list.items().for_each(validate_item);
    }
    if is_too_long {
        list.too_many(max_length);
    }
    validates_items
}

/// `validateSet` for strings.
pub(super) fn validate_string_set<'a>(list: Cursor<'a>, max_length: usize, validate_item: impl FnMut(Cursor<'a>)) {
    if validate_list(list, max_length, validate_item) {
        reject_duplicate_strings(list);
    }
}

pub(super) fn reject_duplicate_strings(list: Cursor) {
    let mut seen = HashSet::default();
    list.items().filter(|item| !seen.insert(item.as_str())).for_each(Cursor::duplicate);
}

/// `validateSet` for structs that the field `key` identifies. `declared_type` is the items' Go type if declarative
/// validation covers their uniqueness, because its error prints the whole item.
pub(super) fn validate_keyed_list<'a>(
    list: Cursor<'a>,
    key: &'static str,
    declared_type: Option<&'static str>,
    max_length: usize,
    validate_item: impl FnMut(Cursor<'a>),
) {
    if !validate_list(list, max_length, validate_item) {
        return;
    }
    let mut seen = HashSet::default();
    for item in list.items().filter(|item| !seen.insert(item.get_str(key))) {
        match declared_type.filter(|_| item.is_enabled(Feature::DeclarativeValidationBeta)) {
            Some(type_name) => item.duplicate_value(format_as(item, type_name)),
            None if item.is_enabled(Feature::DeviceValidationOrder) => item.duplicate_value(item.get_str(key)),
            None => item.child(key).duplicate_value(item.get_str(key)),
        }
    }
}

/// Calls `validate_item` on each item of a `list` whose limit is not declared. Declarative validation visits the items
/// even if there are too many, in which case the handwritten validation does not.
pub(super) fn validate_excess_items(list: Cursor, max_length: usize, validate_item: fn(Cursor)) {
    if list.len() > max_length && list.is_enabled(Feature::DeclarativeValidationBeta) {
        list.items().for_each(validate_item);
    }
}

/// `validateMap`, without a bound. `validate_key` receives the key as its value. A path has at most `max_key_length`
/// bytes of the key, and `validate_value` receives whether it was truncated.
pub(super) fn validate_map(
    map: Cursor,
    max_key_length: usize,
    validate_key: fn(Cursor),
    validate_value: impl Fn(Cursor, bool),
) {
    for (key, value) in map.entries() {
        let is_truncated = key.len() > max_key_length;
        let value = if is_truncated { value.with_path_of(map.key(&truncate_key(key, max_key_length))) } else { value };
        let key = key.into();
        let is_valid = value.with_value(&key).passes(validate_key);
        if !is_valid {
            validate_key(if map.is_enabled(Feature::DeviceMapKeyPaths) { map } else { value }.with_value(&key));
        }
        validate_value(value, is_truncated);
    }
}

/// `truncateIfTooLong`, for a `key` that is longer than `max_length`.
fn truncate_key(key: &str, max_length: usize) -> String {
    let retained_length = max_length - "...".len();
    let (bytes, suffix_start) = (key.as_bytes(), key.len() - retained_length / 2);
    String::from_utf8_lossy(&[&bytes[..retained_length.div_ceil(2)], b"...", &bytes[suffix_start..]].concat())
        .into_owned()
}
