//! Validates `selectableFields`.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::{Schema, SchemaType};
use crdmatrix_core::{Capability, Value};
use foldhash::HashSet;

use super::{Crd, CrdVersion, Validation, keywords};
use crate::FieldError;
use crate::field_error::{ErrorList, ErrorType};
use crate::rules::field_path::{self, ArrayNotation};

const MAX_SELECTABLE_FIELDS: usize = 8;

/// Validates `fields`. They and the schema must be both shared (`version` is `None`) or both per-version.
pub(super) fn validate_selectable_fields(
    crd: &Crd,
    old: Option<&Crd>,
    fields: &Value,
    version: Option<&CrdVersion>,
    parent_path: FieldPath,
    errors: &mut ErrorList,
) {
    let path = parent_path.child("selectableFields");
    let schema_version =
        version.or(crd.versions.first()).filter(|_| version.is_none() == crd.get_shared_field("schema").is_some());
    let has_empty_schema = version.is_none()
        && schema_version.is_some_and(|version| version.validation.is_none() && version.source.get("schema").is_some());
    let validation = schema_version.and_then(|version| version.validation.as_ref());
    let conversion_error = validation.and_then(|validation| get_conversion_error(validation));
    if let Some(message) = conversion_error {
        errors.invalid(parent_path.child("schema.openAPIV3Schema"), "", message);
    }
    let root = validation.filter(|_| conversion_error.is_none()).map(|validation| &*validation.root);
    if validation.is_none() && !has_empty_schema {
        let condition = match version {
            None => "validations.schema is included",
            Some(_) if errors.has_capability(Capability::ShortMessages) => {
                "`version.schema.openAPIV3Schema` is not included"
            }
            Some(_) => "version.schema.openAPIV3Schema is not included",
        };
        return errors.invalid(
            path,
            "",
            &format!("{}may only be set when {condition}", errors.get_legacy_text("selectableFields ")),
        );
    }
    let mut targets = HashSet::default();
    for (index, field) in fields.items().iter().enumerate() {
        let (json_path, path) = (field.get_str("jsonPath"), path.index(index));
        let path = path.child("jsonPath");
        if validate_selectable_field(json_path, root, path, errors).is_some_and(|target| !targets.insert(target)) {
            errors.add_error(ErrorType::Duplicate, path, json_path, "");
        }
    }
    let old_fields = old.and_then(|old| match (version, old.get_shared_field("selectableFields")) {
        (None, shared) => shared,
        (Some(version), None) => Some(old.find_version(&version.api_version)?.source.get_field("selectableFields")),
        (Some(_), Some(_)) => None,
    });
    if targets.len() > MAX_SELECTABLE_FIELDS
        && !(old_fields == Some(fields) && errors.has_capability(Capability::ExcessSelectableFields))
    {
        errors.too_many(path, targets.len(), MAX_SELECTABLE_FIELDS as i64);
    }
}

fn get_conversion_error(validation: &Validation) -> Option<&String> {
    let find_error = || {
        let mut error = None;
        keywords::has_matching_schema(&validation.root, &mut |schema| {
            error = schema
                .source
                .entries()
                .iter()
                .find_map(|(keyword, value)| keywords::find_structural_conversion_error(keyword, value));
            error.is_some()
        });
        error
    };
    validation.conversion_error.get_or_init(find_error).as_ref()
}

/// Validates `json_path`, and returns the path of the field that it resolves to, if any.
fn validate_selectable_field(
    json_path: &str,
    schema: Option<&Schema>,
    path: FieldPath,
    errors: &mut ErrorList,
) -> Option<String> {
    if json_path.is_empty() {
        errors.required(path, "");
        return None;
    }
    let resolved = field_path::resolve_field_path(json_path, schema, ArrayNotation::Forbidden);
    let target = match resolved {
        Ok(target) => target,
        Err(error) => {
            let detail = format!("is an invalid path: {error}");
            errors.add_with_kind(error.to_error_kind(), FieldError::invalid(path, json_path, &detail));
            return None;
        }
    };
    if target.path.split(['.', '[']).next() == Some("metadata") {
        errors.invalid(path, json_path, "must not point to fields in metadata");
    }
    if !target.schema.is_some_and(|target_schema| {
        matches!(target_schema.schema_type, SchemaType::String | SchemaType::Boolean | SchemaType::Integer)
    }) {
        let hint = "Enum string fields and strings with formats are allowed.";
        errors.invalid(path, json_path, &format!("must point to a field of type string, boolean or integer. {hint}"));
    }
    Some(target.path)
}
