//! The kind ControllerRevision.

use crdmatrix_core::Feature;
use crdmatrix_core::go::json;

use crate::builtin::common::{
    IMMUTABLE_MESSAGE, validate_nonnegative, validate_object_meta, validate_object_meta_update, validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy};
use crate::field_error::BadValue;

const MISSING_DATA_MESSAGE: &str = "data is mandatory";

pub(super) const STRATEGY: KindStrategy = KindStrategy::new("apps", "ControllerRevision", validate, validate_update);

fn validate(revision: Cursor) {
    validate_metadata_and_number(revision);
    let data = revision.child("data");
    if !data.is_present() {
        data.required(MISSING_DATA_MESSAGE);
    } else if data.value().as_map().is_none() && data.is_enabled(Feature::ControllerRevisionObjectData) {
        data.required("data must be a valid JSON object");
    }
}

fn validate_update(revision: Cursor, old: Cursor) {
    validate_object_meta_update(revision);
    validate_metadata_and_number(revision);
    let data = revision.child("data");
    if !data.is_present() && !data.is_enabled(Feature::ControllerRevisionObjectData) {
        data.required(MISSING_DATA_MESSAGE);
    }
    // The data is compared as serialized, so an empty list differs from null.
    if data.value() != old.child("data").value() {
        data.invalid_value(format_raw_data(data), IMMUTABLE_MESSAGE);
    }
}

/// Returns `data` as an error prints the Go struct that holds its bytes.
fn format_raw_data(data: Cursor) -> BadValue {
    let json = json::marshal(data.value());
    let bytes = json.bytes().map(|byte| format!("{byte:#x}")).collect::<Vec<_>>().join(", ");
    let go_syntax = match (data.is_enabled(Feature::ControllerRevisionObjectData), data.is_present()) {
        (true, true) => format!("runtime.RawExtension{{Raw:[]uint8{{{bytes}}}, Object:runtime.Object(nil)}}"),
        (true, false) => "runtime.RawExtension{Raw:[]uint8(nil), Object:runtime.Object(nil)}".to_owned(),
        (false, true) => format!(
            "runtime.Unknown{{TypeMeta:runtime.TypeMeta{{APIVersion:\"\", Kind:\"\"}}, Raw:[]uint8{{{bytes}}}, \
             ContentEncoding:\"\", ContentType:\"application/json\"}}"
        ),
        (false, false) => "\"null\"".to_owned(),
    };
    BadValue::Typed { go_syntax, json }
}

fn validate_metadata_and_number(revision: Cursor) {
    validate_object_meta(revision, &validate_subdomain_name);
    validate_nonnegative(revision.child("revision"));
}
