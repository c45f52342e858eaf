//! ConfigMap, and the rules that it shares with Secret.

use crdmatrix_core::go::base64;

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy};

pub(super) const MAX_DATA_SIZE: usize = 1 << 20;
pub(super) const IMMUTABLE_DATA_MESSAGE: &str = "field is immutable when `immutable` is set";

pub(super) const STRATEGY: KindStrategy = KindStrategy::new("", "ConfigMap", validate_config_map, validate_update);

fn validate_config_map(config_map: Cursor) {
    validate_object_meta(config_map, &validate_subdomain_name);
    let binary_data = config_map.child("binaryData");
    let mut total_size = 0;
    for (key, entry) in config_map.child("data").entries() {
        validate_data_key(key, entry);
        if binary_data.value().get(key).is_some() {
            entry.invalid_value(key, "duplicate of key present in binaryData");
        }
        total_size += entry.len();
    }
    if total_size + validate_binary_data(binary_data) > MAX_DATA_SIZE {
        config_map.with_path("").too_long(MAX_DATA_SIZE);
    }
}

fn validate_update(config_map: Cursor, old: Cursor) {
    validate_object_meta_update(config_map);
    if validate_immutable_flag(config_map, old) {
        if !is_semantically_equal(config_map.child("data"), old.child("data")) {
            config_map.child("data").forbidden(IMMUTABLE_DATA_MESSAGE);
        }
        if !is_deeply_equal_to_stored(config_map.child("binaryData"), old.child("binaryData")) {
            config_map.child("binaryData").forbidden(IMMUTABLE_DATA_MESSAGE);
        }
    }
    validate_config_map(config_map);
}

/// Rejects an update that unsets `immutable`. Returns true if the `old` object is immutable.
pub(super) fn validate_immutable_flag(object: Cursor, old: Cursor) -> bool {
    if old.get_bool("immutable") && !object.get_bool("immutable") {
        object.child("immutable").forbidden(IMMUTABLE_DATA_MESSAGE);
    }
    old.get_bool("immutable")
}

fn validate_data_key(key: &str, entry: Cursor) {
    for message in validate_config_map_key(key, entry.capabilities()) {
        entry.invalid_value(key, &message);
    }
}

/// Validates the keys of a map of bytes. Returns the total size of its values.
pub(super) fn validate_binary_data(data: Cursor) -> usize {
    data.entries().for_each(|(key, entry)| validate_data_key(key, entry));
    data.entries().map(|(_, entry)| decode_bytes(entry).len()).sum()
}

pub(super) fn decode_bytes(bytes: Cursor) -> Vec<u8> {
    base64::decode_std(bytes.as_str()).unwrap_or_default()
}
