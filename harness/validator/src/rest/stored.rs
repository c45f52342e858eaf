//! Compares a submitted object with the stored object.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::object_meta::is_server_set;
use crdmatrix_core::{GroupKind, ObjectView, Value};

use super::generated::REQUESTER_FIELDS;
use crate::go_type::{GoType, ZeroHandling};
use crate::{ServedKind, edit};

const LAST_APPLIED_ANNOTATION: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Returns `stored` without server-generated metadata.
pub(crate) fn strip_server_metadata(submitted: &Value, mut stored: Value) -> Value {
    edit::update_map_field(&mut stored, "metadata", |metadata| {
        let is_generated = |name: &str| name == "name" && ObjectView(submitted).name().is_empty();
        let retained = edit::map_fields(metadata, |name, value| match name.as_str() {
            "annotations" if value.get(LAST_APPLIED_ANNOTATION).is_some() => {
                let mut annotations = value.clone();
                edit::remove_field(&mut annotations, LAST_APPLIED_ANNOTATION);
                if annotations.entries().is_empty() { edit::Edit::Remove } else { edit::Edit::Replace(annotations) }
            }
            name if is_generated(name) || is_server_set(name) => edit::Edit::Remove,
            _ => edit::Edit::Keep,
        });
        if let Some(retained) = retained {
            *metadata = retained;
        }
    });
    stored
}

/// The topmost fields that a request sets and that are not stored, except under the root's `metadata` and `status`.
#[derive(Default)]
pub(crate) struct DroppedFields {
    /// In a built-in kind, only those whose value is not zero.
    pub(crate) values: Vec<String>,
    /// The pointers to a zero scalar in a built-in kind, which differ from nil: `hostUsers: false` is not the default.
    pub(crate) zero_values: Vec<String>,
}

/// Compares `submitted` with `stored`. A null is never dropped, and nor is a Secret's `stringData`.
pub(crate) fn find_dropped_fields(submitted: &Value, stored: &Value) -> DroppedFields {
    let (mut dropped, identity) = (DroppedFields::default(), ObjectView(submitted).group_version_kind());
    let go_type = ServedKind::find_newest(identity).map(ServedKind::get_type);
    collect_dropped_fields(submitted, stored, go_type, FieldPath::ROOT, &mut dropped);
    match identity.to_group_kind() {
        GroupKind { group: "", kind: "Secret" } => dropped.values.retain(|path| path != "stringData"),
        // The server overwrites these, with values that depend on how the client authenticates.
        GroupKind { group: "certificates.k8s.io", kind: "CertificateSigningRequest" } => {
            let is_requester =
                |path: &str| REQUESTER_FIELDS.iter().any(|name| path.starts_with(&format!("spec.{name}")));
            dropped.values.retain(|path| !is_requester(path));
        }
        _ => {}
    }
    dropped
}

/// `go_type` is the type of `submitted` in a built-in kind.
fn collect_dropped_fields(
    submitted: &Value,
    stored: &Value,
    go_type: Option<&GoType>,
    path: FieldPath,
    dropped: &mut DroppedFields,
) {
    if std::ptr::eq(submitted.entries(), stored.entries()) && std::ptr::eq(submitted.items(), stored.items()) {
        return;
    }
    let element_type = go_type.and_then(GoType::get_element_type);
    for (name, value) in submitted.entries() {
        let field = go_type.and_then(|go_type| go_type.find_field(name));
        // A built-in kind serializes some nil fields as null.
        match stored.get(name).filter(|stored_value| go_type.is_none() || !stored_value.is_null()) {
            _ if value.is_null() || (path.is_root() && matches!(name.as_str(), "metadata" | "status")) => {}
            Some(stored_value) => {
                let value_type = field.map(|field| field.go_type).or(element_type);
                collect_dropped_fields(value, stored_value, value_type, path.child(name), dropped);
            }
            // A server serializes the zero time as null.
            None if field.is_some_and(|field| field.go_type.is_zero_time(value)) => {}
            None if let Some(field) = field.filter(|_| edit::is_zero(value)) => {
                if field.zero_handling == ZeroHandling::Preserved && value.as_map().is_none() {
                    dropped.zero_values.push(path.child(name).to_dotted_string());
                }
            }
            None => dropped.values.push(path.child(name).to_dotted_string()),
        }
    }
    // A merge can retain items that were not submitted, in which case the indices do not correspond.
    if submitted.items().len() == stored.items().len() {
        for (index, (submitted, stored)) in submitted.items().iter().zip(stored.items()).enumerate() {
            collect_dropped_fields(submitted, stored, element_type, path.index(index), dropped);
        }
    }
}
