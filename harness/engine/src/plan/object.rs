//! Operations on a manifest that the core views do not provide.

use crdmatrix_core::crd::{CrdVersionView, CrdView};
use crdmatrix_core::{Map, ObjectView, Value};

/// Returns a copy of `object` with the metadata field `field` set to `value`, or removed if `value` is `None`.
pub fn with_metadata(object: &Value, field: &str, value: Option<Value>) -> Value {
    let mut object = object.clone();
    if let Some(metadata) = object.as_map_mut().and_then(|root| root.get_mut("metadata")?.as_map_mut()) {
        match value {
            Some(value) => metadata.insert(field, value),
            None => drop(metadata.remove(field)),
        }
    }
    object
}

/// Returns a copy of `crd` with each version as `edit` leaves it. A version is removed if `edit` returns false.
pub(crate) fn with_edited_versions(crd: &Value, edit: impl Fn(&str, &mut Map) -> bool) -> Value {
    let edit_version = |version: CrdVersionView| {
        let mut fields = version.0.as_map()?.clone();
        edit(version.name(), &mut fields).then(|| Value::Map(fields))
    };
    let versions: Vec<_> = CrdView(crd).versions().filter_map(edit_version).collect();
    let mut crd = crd.clone();
    if let Some(spec) = crd.as_map_mut().and_then(|root| root.get_mut("spec")?.as_map_mut()) {
        spec.insert("versions", versions);
    }
    crd
}

/// Returns true if `object` has a status, which under `crd` only the status subresource can write.
pub(crate) fn needs_status_update(object: &Value, crd: &Value) -> bool {
    let version = CrdView(crd).find_version(ObjectView(object).group_version_kind().version);
    !object.get_field("status").is_null() && version.is_some_and(CrdVersionView::has_status_subresource)
}
