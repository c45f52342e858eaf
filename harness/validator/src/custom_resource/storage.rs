//! Encodes a custom resource for etcd, and decodes it again.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{Capability, CapabilityTracker, ObjectView, Value};

use super::Endpoint;
use crate::crd::Crd;
use crate::structural::defaults;
use crate::structural::embedded::{MalformedMetadata, MetadataCoercer};
use crate::structural::prune::Pruner;
use crate::{Rejection, Verdict, edit};

/// Coerces and prunes `object` as the server's decoder does. Returns the result and the paths of the unknown fields.
pub(super) fn coerce_resource(
    schema: &Schema,
    object: &Value,
    on_malformed: MalformedMetadata,
    capabilities: &CapabilityTracker,
) -> Result<(Value, Vec<String>), String> {
    let (mut coercer, mut pruner) = (MetadataCoercer::new(on_malformed, capabilities), Pruner::with_nulls_dropped());
    let metadata = object
        .get("metadata")
        .map(|metadata| coercer.coerce_metadata(metadata, FieldPath::new("metadata")))
        .transpose()?
        .flatten();
    let mut unknown_fields = std::mem::take(&mut coercer.decoder.unknown_fields);
    let mut object = pruner.prune_value(schema, object, true, FieldPath::ROOT).unwrap_or_else(|| object.clone());
    edit::update_value(&mut object, |object| coercer.coerce_value(schema, object, false, FieldPath::ROOT));
    if let Some(cause) = coercer.errors.causes.first() {
        return Err(cause.to_string());
    }
    metadata.into_iter().for_each(|metadata| edit::set_field(&mut object, "metadata", metadata));
    pruner.unknown_fields.sort();
    unknown_fields.extend(pruner.unknown_fields.into_iter().chain(coercer.decoder.unknown_fields));
    Ok((object, unknown_fields))
}

/// Converts with the `None` strategy: sets `apiVersion`, and then prunes with the schema of `target`.
pub(super) fn convert_version(
    object: &Value,
    target: Endpoint,
    capabilities: &CapabilityTracker,
) -> Result<Value, String> {
    if ObjectView(object).api_version() == target.version.api_version {
        return Ok(object.clone());
    }
    let mut object = object.clone();
    edit::set_field(&mut object, "apiVersion", target.version.api_version.clone());
    coerce_resource(
        target.validation.get_serving_schema(capabilities),
        &object,
        MalformedMetadata::Reject,
        capabilities,
    )
    .map(|(object, _)| object)
}

/// Returns `object` in the storage version. Webhook conversion is assumed to be lossless, and is skipped.
pub(super) fn encode_for_storage(
    crd: &Crd,
    object: &Value,
    capabilities: &CapabilityTracker,
) -> Result<Value, Rejection> {
    let mut object = object.clone();
    if ObjectView(&object).metadata().get("selfLink").is_some() {
        edit::update_map_field(&mut object, "metadata", |metadata| drop(metadata.remove("selfLink")));
    }
    let version = crd.get_storage_version().filter(|_| !crd.has_conversion_webhook());
    match version.and_then(Endpoint::from_version) {
        Some(storage) => {
            Ok(convert_version(&object, storage, capabilities).map_err(|message| Verdict::rejected(500, message))?)
        }
        None => Ok(object),
    }
}

/// Returns `encoded` as a client of `endpoint` receives it, or `None` if that requires webhook conversion.
pub(super) fn decode_from_storage(
    crd: &Crd,
    encoded: &Value,
    endpoint: Endpoint,
    capabilities: &CapabilityTracker,
) -> Result<Option<Value>, Rejection> {
    let is_convertible = |stored_endpoint: &Endpoint| {
        std::ptr::eq(stored_endpoint.version, endpoint.version) || !crd.has_conversion_webhook()
    };
    let Some(stored_endpoint) =
        Endpoint::from_api_version(crd, ObjectView(encoded).api_version()).filter(is_convertible)
    else {
        return Ok(None);
    };
    let schema = stored_endpoint.validation.get_serving_schema(capabilities);
    let to_rejection =
        |message: String| Verdict::rejected(500, format_decoding_error(crd, encoded, message, capabilities));
    let (mut object, _) =
        coerce_resource(schema, encoded, MalformedMetadata::Drop, capabilities).map_err(to_rejection)?;
    edit::update_value(&mut object, |object| defaults::apply_defaults(schema, object));
    Ok(Some(convert_version(&object, endpoint, capabilities).map_err(to_rejection)?))
}

/// Returns the server's error for a stored object that cannot be decoded. The etcd revision is not predicted.
fn format_decoding_error(crd: &Crd, encoded: &Value, message: String, capabilities: &CapabilityTracker) -> String {
    if !capabilities.has(Capability::CorruptObjectErrors) {
        return message;
    }
    let object = ObjectView(encoded);
    let segments = [crd.view().group(), crd.view().plural(), object.namespace(), object.name()];
    let key = segments.into_iter().filter(|segment| !segment.is_empty()).collect::<Vec<_>>().join("/");
    format!(
        "Internal error occurred: StorageError: corrupt object, Code: 7, Key: /{key}, ResourceVersion: 0, \
         AdditionalErrorMsg: object not decodable revision=0: {message}"
    )
}
