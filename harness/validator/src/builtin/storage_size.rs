//! The size of a built-in object in etcd, which stores it as protobuf.

use crdmatrix_core::Value;
use crdmatrix_core::go::json;

use crate::go_type::GoType;

/// A field's tag and its length prefix or small integer.
const FIELD_OVERHEAD_BYTES: usize = 2;

/// Returns an estimate that is accurate for an object whose size is mostly that of its strings.
pub(super) fn estimate_protobuf_length(go_type: &GoType, value: &Value) -> usize {
    let content_length = match (go_type, value) {
        (GoType::RawExtension, _) => json::compute_marshaled_length(value),
        (GoType::Bytes, Value::String(base64)) => base64.len() / 4 * 3,
        (_, Value::String(text)) => text.len(),
        (GoType::List(item_type, _), _) => {
            value.items().iter().map(|item| estimate_protobuf_length(item_type, item)).sum()
        }
        (GoType::Map(value_type) | GoType::AtomicMap(value_type), _) => (value.entries().iter())
            .map(|(key, value)| 2 * FIELD_OVERHEAD_BYTES + key.len() + estimate_protobuf_length(value_type, value))
            .sum(),
        _ => (value.entries().iter())
            .filter_map(|(name, value)| Some(estimate_protobuf_length(go_type.find_field(name)?.go_type, value)))
            .sum(),
    };
    FIELD_OVERHEAD_BYTES + content_length
}
