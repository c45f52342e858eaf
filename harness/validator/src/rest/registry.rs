//! The generic registry's handling of metadata, which is the same for every kind.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::strconv;
use crdmatrix_core::kubernetes::names;
use crdmatrix_core::object_meta::is_server_set;
use crdmatrix_core::{Capability, ObjectView, Value};

use super::{Mode, RequestContext, deletion};
use crate::field_error::{BadValue, ErrorList};
use crate::{Rejection, Verdict, edit, metadata};

/// The maximum length of the `generateName` prefix in a generated name.
const MAX_GENERATED_PREFIX_LENGTH: usize = 58;
/// A fixed substitute for the server's five random characters.
const GENERATED_SUFFIX: &str = "x7k2q";

/// Returns `object` with the namespace that kubectl would send it to, or with none if it is cluster-scoped.
pub(super) fn with_request_namespace(object: &Value, is_namespaced: bool) -> Value {
    let (mut object, metadata) = (object.clone(), ObjectView(object).metadata());
    match metadata.get("namespace") {
        _ if metadata.as_map().is_none() => {}
        Some(_) if !is_namespaced => {
            edit::update_map_field(&mut object, "metadata", |fields| drop(fields.remove("namespace")))
        }
        _ if is_namespaced && metadata.get_str("namespace").is_empty() => {
            edit::update_map_field(&mut object, "metadata", |fields| fields.insert("namespace", "default"));
        }
        _ => {}
    }
    object
}

/// Errors with a conflict if `object` has a `uid` or `resourceVersion` precondition. A manifest is assumed not to know
/// the real values.
pub(super) fn check_conflicts(object: &Value, request: &RequestContext) -> Result<(), Rejection> {
    let metadata = ObjectView(object).metadata();
    let uid = metadata.get_str("uid");
    let reason = match (request.mode, request.old.is_some()) {
        (Mode::Apply, false) if !uid.is_empty() => {
            format!("uid mismatch: the provided object specified uid {uid}, and no existing object was found")
        }
        (Mode::Apply, true) if matches!(parse_resource_version(metadata), Some(1..)) => {
            "the object has been modified; please apply your changes to the latest version and try again".into()
        }
        (Mode::Create, true) if !uid.is_empty() => format!("Precondition failed: UID in precondition: {uid}"),
        _ => return Ok(()),
    };
    let (resource, name) = (request.resource, strconv::quote(ObjectView(object).name()));
    Err(Verdict::rejected(409, format!("Operation cannot be fulfilled on {resource} {name}: {reason}")).into())
}

/// Validates the server-managed metadata of `object`, and then replaces it with the server's values.
pub(super) fn prepare_metadata(
    object: &mut Value,
    request: &RequestContext,
    errors: &mut ErrorList,
) -> Result<(), Rejection> {
    let submitted_metadata = ObjectView(object).metadata().clone();
    if request.mode == Mode::Apply {
        validate_applied_preconditions(&submitted_metadata, request, errors)?;
    }
    let deletion_fields = match (request.old, request.mode) {
        (Some(old), _) => deletion::validate_deletion_update(&submitted_metadata, ObjectView(old).metadata(), errors),
        (None, Mode::Apply) => deletion::get_deletion_fields(&submitted_metadata)
            .filter(|_| !errors.has_capability(Capability::ApplyWipesDeletion))
            .collect(),
        (None, Mode::Create) => Vec::new(),
    };
    metadata::dedup_owner_references(object, errors);
    edit::update_map_field(object, "metadata", |metadata| {
        // Root rules see these as changed: only storage clears `selfLink`, and a different `uid` is only rejected.
        let is_retained = |name: &str| {
            name == "selfLink"
                || (name == "uid" && request.old.is_some() && !submitted_metadata.get_str(name).is_empty())
        };
        let replaced =
            submitted_metadata.entries().iter().filter(|(name, _)| is_server_set(name) && !is_retained(name));
        replaced.for_each(|(name, _)| drop(metadata.remove(name)));
        deletion_fields.into_iter().for_each(|(name, value)| metadata.insert(name, value));
        // Ratcheting treats an object with a schemaless field as changed, and real metadata always has one.
        metadata.insert("generation", 1);
        let prefix = submitted_metadata.get_str("generateName");
        if submitted_metadata.get_str("name").is_empty() && !prefix.is_empty() {
            metadata.insert(
                "name",
                [&prefix[..prefix.floor_char_boundary(MAX_GENERATED_PREFIX_LENGTH)], GENERATED_SUFFIX].concat(),
            );
        }
    });
    Ok(())
}

/// Validates the `resourceVersion` and `uid` of an applied object that has no conflict.
fn validate_applied_preconditions(
    metadata: &Value,
    request: &RequestContext,
    errors: &mut ErrorList,
) -> Result<(), Rejection> {
    if parse_resource_version(metadata).is_none() {
        let resource_version = strconv::quote(metadata.get_str("resourceVersion"));
        let message = format!("strconv.ParseUint: parsing {resource_version}: invalid syntax");
        return Err(Verdict::rejected(500, message).into());
    }
    if request.old.is_none() {
        return Ok(());
    }
    if ObjectView(request.submitted).metadata().get("resourceVersion").is_some() {
        let zero = BadValue::Typed { go_syntax: "0x0".into(), json: "0".into() };
        errors.invalid(FieldPath::new("metadata.resourceVersion"), zero, "must be specified for an update");
        return errors.take_result();
    }
    let uid = metadata.get_str("uid");
    if !uid.is_empty() {
        // The generic registry and the kind's strategy each report this error.
        (0..2).for_each(|_| errors.invalid(FieldPath::new("metadata.uid"), uid, "field is immutable"));
    }
    Ok(())
}

/// Replaces the `status` of `object` with that of `old`, as a request to the main resource cannot change it.
pub(crate) fn reset_status(object: &mut Value, old: Option<&Value>) {
    match old.and_then(|old| old.get("status")) {
        Some(status) => edit::set_field(object, "status", status.clone()),
        None => edit::remove_field(object, "status"),
    }
}

/// Returns `old` with the `status` of `submitted`, which is all that a request to the status subresource changes.
pub(crate) fn with_status_of(old: &Value, submitted: &Value) -> Value {
    let mut object = old.clone();
    reset_status(&mut object, Some(submitted));
    object
}

/// Runs the generic metadata validation on an `object` that passed its kind's validation.
pub(super) fn validate_generic_metadata(object: &Value, errors: &mut ErrorList) -> Result<(), Rejection> {
    let prefix = ObjectView(object).metadata().get_str("generateName");
    let messages = names::validate_path_segment_name(prefix, true);
    errors.invalid_for_each(FieldPath::new("metadata.generateName"), prefix, messages);
    errors.take_result()
}

/// Errors if a plain create specifies a `resourceVersion`, which storage rejects.
pub(super) fn check_new_resource_version(request: &RequestContext) -> Result<(), Rejection> {
    match parse_resource_version(ObjectView(request.submitted).metadata()) {
        Some(1..) if request.mode == Mode::Create && request.old.is_none() => {
            Err(Verdict::rejected(500, "resourceVersion should not be set on objects to be created").into())
        }
        _ => Ok(()),
    }
}

/// Returns 0 if `resourceVersion` is empty, and `None` if it is not a number.
fn parse_resource_version(metadata: &Value) -> Option<u64> {
    match metadata.get_str("resourceVersion") {
        "" => Some(0),
        resource_version => strconv::parse_uint(resource_version),
    }
}
