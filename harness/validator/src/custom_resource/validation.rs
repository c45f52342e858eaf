//! Validates a custom resource against its schema, and then against its CEL rules.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{Capability, ObjectView, Value};

use super::{Endpoint, scale};
use crate::field_error::ErrorList;
use crate::go_type::{Decoder, OBJECT_META};
use crate::rest::{RequestContext, deletion};
use crate::rules::coverage::{RuleRecorder, RuleResults};
use crate::rules::evaluate::{self, BLOCKING_ERROR_TYPES, CostBudget, OldSelf};
use crate::structural::openapi::{self, ValidationTarget};
use crate::structural::{embedded, lists};
use crate::{ErrorKind, FieldError, edit, metadata};

/// Runs all validation except the CEL rules.
pub(super) fn validate_custom_resource(
    object: &Value,
    old: Option<&Value>,
    endpoint: Endpoint,
    errors: &mut ErrorList,
) {
    let schema = endpoint.get_schema();
    match old {
        Some(_) => validate_metadata_update(ObjectView(object).metadata(), errors),
        None => metadata::validate_object_meta(
            ObjectView(object).metadata(),
            &metadata::validate_subdomain_name,
            FieldPath::new("metadata"),
            errors,
        ),
    }
    openapi::validate_against_schema(schema, object, old, ValidationTarget::Resource, FieldPath::ROOT, errors);
    endpoint
        .version
        .get_subresource("scale")
        .iter()
        .for_each(|paths| scale::validate_scale_fields(paths, object, errors));
    embedded::validate_embedded_resources(schema, object, false, FieldPath::ROOT, errors);
    validate_list_types(schema, object, old, errors);
}

/// Runs all validation of a status update except the CEL rules.
pub(super) fn validate_status_update(object: &Value, old: &Value, endpoint: Endpoint, errors: &mut ErrorList) {
    let schema = endpoint.get_schema();
    validate_metadata_update(ObjectView(object).metadata(), errors);
    if let Some((status_schema, status)) = schema.get_property("status").zip(object.get("status")) {
        let validate = |old_status, path, errors: &mut ErrorList| {
            openapi::validate_against_schema(
                status_schema,
                status,
                old_status,
                ValidationTarget::Resource,
                path,
                errors,
            )
        };
        // Releases differ only for an invalid status, so they share the result for a valid one.
        if !ErrorList::new(errors.capabilities).run_check(|errors| validate(None, FieldPath::ROOT, errors)) {
            let old_status = old.get("status").filter(|_| errors.has_capability(Capability::StatusRatcheting));
            let has_prefix = errors.has_capability(Capability::StatusErrorPaths);
            validate(old_status, if has_prefix { FieldPath::new("status") } else { FieldPath::ROOT }, errors);
        }
    }
    if let Some(paths) = endpoint.version.get_subresource("scale") {
        scale::validate_scale_status(paths, object, errors);
    }
    validate_list_types(schema, object, Some(old), errors);
}

/// Duplicates are ratcheted on every release, but only for the object as a whole.
fn validate_list_types(schema: &Schema, object: &Value, old: Option<&Value>, errors: &mut ErrorList) {
    let has_unique_items = |old| {
        ErrorList::new(errors.capabilities)
            .run_check(|errors| lists::validate_list_sets_and_maps(schema, old, FieldPath::ROOT, errors))
    };
    if old.is_none_or(has_unique_items) {
        lists::validate_list_sets_and_maps(schema, object, FieldPath::ROOT, errors);
    }
}

/// Only the deletion fields of an applied update can have a type that `ObjectMeta` cannot hold.
fn validate_metadata_update(metadata: &Value, errors: &mut ErrorList) {
    let path = FieldPath::new("metadata");
    if deletion::get_deletion_fields(metadata).next().is_some()
        && errors.has_capability(Capability::TypedMetadata)
        && let Err(error) =
            Decoder::for_unstructured_conversion(errors.capabilities).round_trip_value(&OBJECT_META, metadata, path)
    {
        metadata::validate_common_update_fields(metadata, errors);
        return errors.invalid(path, metadata.clone(), &error.to_string());
    }
    metadata::validate_object_meta_update(metadata, errors);
}

/// Evaluates the CEL rules, unless `errors` has a blocking error.
pub(super) fn validate_rules(
    object: &Value,
    request: &RequestContext,
    endpoint: Endpoint,
    recorder: Option<&RuleRecorder>,
    errors: &mut ErrorList,
) {
    let Some(tree) = endpoint.validation.rules.as_ref().filter(|tree| tree.has_evaluated_rules()) else { return };
    if errors.has_error_of_type(&BLOCKING_ERROR_TYPES) {
        let detail = "some validation rules were not checked because the object was invalid; correct the existing \
                      errors to complete validation";
        errors.add_with_kind(ErrorKind::RulesNotChecked, FieldError::invalid(FieldPath::ROOT, Value::Null, detail));
        return;
    }
    let (mut object, mut old) = (object.clone(), request.old.cloned());
    // A root rule cannot read `managedFields`, but `self == oldSelf` compares it.
    if let (Some(old), Some([before, after])) = (&mut old, request.managed_fields)
        && !endpoint.get_schema().rules.is_empty()
        && before != after
    {
        for (side, managed_fields, marker) in [(old, before, "old"), (&mut object, after, "new")] {
            if !managed_fields.is_empty() {
                edit::update_map_field(side, "metadata", |metadata| metadata.insert("managedFields", marker));
            }
        }
    }
    let is_status_update = !request.kind.get_subresource().is_empty();
    let ratcheting = if is_status_update { Capability::StatusRatcheting } else { Capability::Ratcheting };
    let old = old.as_ref().map_or(OldSelf::None, |old| OldSelf::Stored(old, ratcheting));
    let mut results = recorder.map(|_| RuleResults::default());
    // An exhausted cost budget is already recorded in `errors`.
    let _ = evaluate::evaluate_rules_with_results(
        tree,
        &object,
        old,
        FieldPath::ROOT,
        CostBudget::default(),
        results.as_mut(),
        errors,
    );
    if let Some((recorder, results)) = recorder.zip(results) {
        recorder.record_results(ObjectView(&object).group_version_kind(), tree, &results);
    }
}
