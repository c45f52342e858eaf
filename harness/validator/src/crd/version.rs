//! Validates the per-version fields other than the schema.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::unicode;
use crdmatrix_core::{Capability, Value};

use super::{Crd, CrdVersion, selectable};
use crate::field_error::{BadValue, ErrorList};

const COLUMN_TYPES: [&str; 5] = ["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS: [&str; 8] = ["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];
const MAX_DEPRECATION_WARNING_LENGTH: usize = 256;

/// Calls `visit` on `field` with its parent path: once with `spec` if all versions share it, otherwise per version.
fn for_each_version_field(crd: &Crd, field: &str, mut visit: impl FnMut(&Value, Option<&CrdVersion>, FieldPath)) {
    let (spec_path, versions_path) = (FieldPath::new("spec"), FieldPath::new("spec.versions"));
    match crd.get_shared_field(field) {
        Some(shared) => visit(shared, None, spec_path),
        None => {
            let versions = crd.versions.iter().enumerate();
            versions.for_each(|(index, version)| {
                visit(version.source.get_field(field), Some(version), versions_path.index(index))
            });
        }
    }
}

pub(super) fn validate_version_fields(crd: &Crd, old: Option<&Crd>, errors: &mut ErrorList) {
    for (index, version) in crd.versions.iter().enumerate() {
        validate_deprecation_warning(
            version,
            FieldPath::new("spec.versions").index(index).child("deprecationWarning"),
            errors,
        );
    }
    for_each_version_field(crd, "subresources", |subresources, _, parent_path| {
        if let Some(scale) = subresources.get("scale") {
            validate_scale_subresource(scale, parent_path.child("subresources.scale"), errors);
        }
    });
    for_each_version_field(crd, "additionalPrinterColumns", |columns, _, parent_path| {
        let path = parent_path.child("additionalPrinterColumns");
        columns
            .items()
            .iter()
            .enumerate()
            .for_each(|(index, column)| validate_printer_column(column, path.index(index), errors));
    });
    for_each_version_field(crd, "selectableFields", |fields, version, parent_path| {
        if !fields.is_null() && errors.has_capability(Capability::SelectableFields) {
            selectable::validate_selectable_fields(crd, old, fields, version, parent_path, errors);
        }
    });
}

fn validate_deprecation_warning(version: &CrdVersion, path: FieldPath, errors: &mut ErrorList) {
    let Some(warning) = version.source.get_field("deprecationWarning").as_str() else { return };
    if !version.has_flag("deprecated") {
        return errors.invalid(path, BadValue::from_string_pointer(warning), "can only be set for deprecated versions");
    }
    if warning.len() > MAX_DEPRECATION_WARNING_LENGTH {
        errors.invalid(
            path,
            BadValue::from_string_pointer(warning),
            &format!("must be <= {MAX_DEPRECATION_WARNING_LENGTH} characters long"),
        );
    }
    if warning.is_empty() {
        errors.invalid(path, warning, "must not be an empty string");
    }
    if let Some(index) = warning.find(|c| !unicode::is_print(c)) {
        let detail =
            format!("must only contain printable UTF-8 characters; non-printable character found at index {index}");
        errors.invalid(path, BadValue::from_string_pointer(warning), &detail);
    }
}

/// Returns true if `json_path` is a simple JSON path; otherwise records an error.
fn validate_simple_json_path(json_path: &str, path: FieldPath, errors: &mut ErrorList) -> bool {
    errors.run_check(|errors| match json_path {
        "" => errors.required(path, ""),
        _ if json_path.starts_with('.') => {}
        _ => errors.invalid(path, json_path, "must be a simple json path starting with ."),
    })
}

fn validate_scale_subresource(scale: &Value, path: FieldPath, errors: &mut ErrorList) {
    let fields: [(_, &[_], _); 3] = [
        ("specReplicasPath", &[".spec."], ".spec"),
        ("statusReplicasPath", &[".status."], ".status"),
        ("labelSelectorPath", &[".spec.", ".status."], "either .spec or .status"),
    ];
    for (field, prefixes, expected_parent) in fields {
        let (json_path, path) = (scale.get_str(field), path.child(field));
        let is_omitted = field == "labelSelectorPath" && json_path.is_empty();
        if !is_omitted
            && validate_simple_json_path(json_path, path, errors)
            && !prefixes.iter().any(|prefix| json_path.starts_with(prefix))
        {
            errors.invalid(path, json_path, &format!("should be a json path under {expected_parent}"));
        }
    }
}

fn validate_printer_column(column: &Value, path: FieldPath, errors: &mut ErrorList) {
    if column.get_str("name").is_empty() {
        errors.required(path.child("name"), "");
    }
    let (column_type, format) = (column.get_str("type"), column.get_str("format"));
    if !COLUMN_TYPES.contains(&column_type) {
        errors.required_or_invalid(
            path.child("type"),
            column_type,
            &format!("must be one of {}", COLUMN_TYPES.join(",")),
        );
    }
    if !format.is_empty() && !COLUMN_FORMATS.contains(&format) {
        errors.invalid(path.child("format"), format, &format!("must be one of {}", COLUMN_FORMATS.join(",")));
    }
    validate_simple_json_path(column.get_str("jsonPath"), path.child("JSONPath"), errors);
}
