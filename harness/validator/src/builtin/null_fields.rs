//! The absent fields that a server serializes as null, as far as server-side apply depends on them.

use crdmatrix_core::Value;

use super::ValueEdit;
use crate::go_type::GoType;

/// Each field without `omitempty` that a valid object may lack, in an optional struct that is not atomic. An apply that
/// removes the struct's other fields leaves the struct, because no manager owns the null.
const NULL_FIELDS: [(&str, &str); 4] = [
    ("core.v1.AzureFilePersistentVolumeSource", "secretNamespace"),
    ("core.v1.EventSeries", "lastObservedTime"),
    ("core.v1.ProjectedVolumeSource", "sources"),
    ("core.v1.TypedObjectReference", "apiGroup"),
];

/// Returns `value` with the absent `NULL_FIELDS` set to null, or `None` if there are none.
pub(super) fn add_null_fields(go_type: &GoType, value: &Value) -> Option<Value> {
    let mut edited: Option<Value> = None;
    let element_type = go_type.get_element_type();
    for (index, item) in value.items().iter().enumerate() {
        if let Some(item) = add_null_fields(element_type?, item)
            && let Value::List(items) = edited.get_or_insert_with(|| value.clone())
        {
            items.make_mut()[index] = item;
        }
    }
    let GoType::Struct(go_struct) = go_type else { return edited };
    for (name, child) in value.entries().iter().filter(|(_, child)| matches!(child, Value::List(_) | Value::Map(_))) {
        if let Some(child) = go_type.find_field(name).and_then(|field| add_null_fields(field.go_type, child)) {
            edited.get_or_insert_with(|| value.clone()).set_field(name, child);
        }
    }
    for (type_name, name) in NULL_FIELDS {
        if type_name == go_struct.name && value.get(name).is_none() {
            edited.get_or_insert_with(|| value.clone()).set_field(name, Value::Null);
        }
    }
    edited
}
