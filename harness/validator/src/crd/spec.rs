//! Validates a CRD's metadata, names and version list.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::kubernetes::names;
use crdmatrix_core::{Capability, CapabilityTracker, ObjectView, Value};
use foldhash::HashSet;

use super::{Crd, approval, conversion, keywords, version};
use crate::ErrorKind;
use crate::field_error::{BadValue, ErrorList};
use crate::metadata;
use crate::structural::embedded::validate_kind;

/// The existing CRD in an update.
#[derive(Clone, Copy)]
pub(super) struct OldCrd<'a> {
    pub(super) crd: &'a Crd,
    pub(super) is_established: bool,
}

pub(super) fn validate_spec(crd: &Crd, old: Option<OldCrd>, errors: &mut ErrorList) {
    let (spec, path) = (crd.spec(), FieldPath::new("spec"));
    validate_crd_metadata(crd, old.is_some(), errors);
    validate_group(spec.get_str("group"), path.child("group"), errors);
    errors.validate_enum(path.child("scope"), spec.get_str("scope"), &["Cluster", "Namespaced"]);
    validate_names(spec.get_field("names"), path.child("names"), errors);
    validate_versions(crd, path, errors);
    version::validate_version_fields(crd, old.map(|old| old.crd), errors);
    conversion::validate_conversion(crd, old, errors);
    if spec.get("preserveUnknownFields").is_some() {
        reject_preserve_unknown_fields(crd, path, errors);
    }
    if let Some(old) = old {
        validate_immutable_fields(spec, old, errors);
    }
    validate_stored_versions(crd, errors);
    approval::validate_api_approval(crd, old.map(|old| old.crd), errors);
}

fn validate_crd_metadata(crd: &Crd, is_update: bool, errors: &mut ErrorList) {
    const NAME_MISMATCH: &str = r#"must be spec.names.plural+"."+spec.group"#;
    let validate_name = |name: &str, is_prefix, capabilities: &CapabilityTracker| {
        let mut messages = metadata::validate_subdomain_name(name, is_prefix, capabilities);
        if name != format!("{}.{}", crd.view().plural(), crd.group) {
            messages.push(NAME_MISMATCH.into());
        }
        messages
    };
    match is_update {
        true => metadata::validate_object_meta_update(ObjectView(&crd.object).metadata(), errors),
        false => metadata::validate_object_meta(
            ObjectView(&crd.object).metadata(),
            &validate_name,
            FieldPath::new("metadata"),
            errors,
        ),
    }
    errors.set_kind_by_detail(NAME_MISMATCH, &ErrorKind::CrdNameMismatch);
}

fn validate_group(group: &str, path: FieldPath, errors: &mut ErrorList) {
    match names::validate_dns1123_subdomain(group, errors.capabilities) {
        _ if group.is_empty() => errors.required(path, ""),
        messages if !messages.is_empty() => errors.invalid_joined(path, group, "", &messages),
        _ if !group.contains('.') => errors.invalid(path, group, "should be a domain with at least one dot"),
        _ => {}
    }
}

fn validate_dns1035_label(label: &str, path: FieldPath, errors: &mut ErrorList) {
    errors.invalid_joined(path, label, "", &names::validate_dns1035_label(label, errors.capabilities));
}

fn validate_names(names: &Value, path: FieldPath, errors: &mut ErrorList) {
    for field in ["plural", "singular", "kind", "listKind"] {
        match (field, names.get_str(field)) {
            (_, "") => errors.required(path.child(field), ""),
            ("kind" | "listKind", kind) => validate_kind(kind, path.child(field), errors),
            (_, name) => validate_dns1035_label(name, path.child(field), errors),
        }
    }
    if names.get("kind").is_some_and(|kind| kind == names.get_field("listKind")) {
        errors.invalid(path.child("listKind"), names.get_str("listKind"), "kind and listKind may not be the same");
    }
    for field in ["shortNames", "categories"] {
        for (index, name) in names.get_field(field).items().iter().enumerate() {
            validate_dns1035_label(name.as_str().unwrap_or(""), path.child(field).index(index), errors);
        }
    }
}

fn validate_versions(crd: &Crd, spec_path: FieldPath, errors: &mut ErrorList) {
    let path = spec_path.child("versions");
    for (index, version) in crd.versions.iter().enumerate() {
        let path = path.index(index);
        if version.validation.is_none() {
            errors.required(path.child("schema.openAPIV3Schema"), errors.get_legacy_text("schemas are required"));
        }
        validate_dns1035_label(version.name(), path.child("name"), errors);
    }
    if let Some(first) = crd.versions.first().filter(|first| !first.name().is_empty()) {
        validate_dns1035_label(first.name(), spec_path.child("version"), errors);
    }
    let bad_value = || {
        if crd.spec().get_field("versions").as_list().is_some_and(<[_]>::is_empty) {
            return BadValue::Typed {
                go_syntax: "[]apiextensions.CustomResourceDefinitionVersion{}".into(),
                json: "[]".into(),
            };
        }
        let summarize = |version: &super::CrdVersion| {
            let fields = [("Name", "name"), ("Served", "served"), ("Storage", "storage")];
            Value::Map(
                fields
                    .into_iter()
                    .map(|(go_name, json_name)| (go_name, version.source.get_field(json_name).clone()))
                    .collect(),
            )
        };
        BadValue::from_structs(
            "apiextensions.CustomResourceDefinitionVersion",
            &crd.versions.iter().map(summarize).collect::<Vec<_>>(),
        )
    };
    if crd.versions.iter().map(|version| version.name()).collect::<HashSet<_>>().len() < crd.versions.len() {
        errors.invalid(path, bad_value(), "must contain unique version names");
    }
    if crd.versions.iter().filter(|version| version.has_flag("storage")).count() != 1 {
        errors.invalid(path, bad_value(), "must have exactly one version marked as storage version");
    }
}

fn reject_preserve_unknown_fields(crd: &Crd, spec_path: FieldPath, errors: &mut ErrorList) {
    let path = spec_path.child("preserveUnknownFields");
    if crd
        .iter_validations()
        .any(|validation| keywords::has_matching_schema(&validation.root, &mut |schema| schema.default.is_some()))
    {
        errors.invalid(path, true, "must be false in order to use defaults in the schema");
    }
    let strategy = crd.spec().get_field("conversion").get_str("strategy");
    if strategy != "None" {
        errors.invalid(
            spec_path.child("conversion.strategy"),
            strategy,
            "must be None if spec.preserveUnknownFields is true",
        );
    }
    let hint = "set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead";
    errors.invalid(path, true, &format!("cannot set to true, {hint}"));
}

fn validate_immutable_fields(spec: &Value, old: OldCrd, errors: &mut ErrorList) {
    let fields =
        [("scope", old.is_established), ("names.kind", old.is_established), ("group", true), ("names.plural", true)];
    for (field, _) in fields.into_iter().filter(|(_, is_immutable)| *is_immutable) {
        let [new, old] =
            [spec, old.crd.spec()].map(|spec| field.split('.').fold(spec, Value::get_field).as_str().unwrap_or(""));
        if new != old {
            errors.invalid(FieldPath::new("spec").child(field), new, "field is immutable");
        }
    }
}

fn validate_stored_versions(crd: &Crd, errors: &mut ErrorList) {
    let (stored_versions, path) = (&crd.stored_versions, FieldPath::new("status.storedVersions"));
    if stored_versions.is_empty() {
        return errors.invalid(path, BadValue::from_strings(stored_versions), "must have at least one stored version");
    }
    // The server removes each name from the set when it matches, so a duplicate version name does not match again.
    let mut unmatched: HashSet<_> = stored_versions.iter().filter_map(Value::as_str).collect();
    for version in &crd.versions {
        if !unmatched.remove(version.name()) && version.has_flag("storage") {
            errors.invalid(
                path,
                BadValue::from_strings(stored_versions),
                &format!("must have the storage version {}", version.name()),
            );
        }
    }
    for (index, name) in
        stored_versions.iter().filter_map(Value::as_str).enumerate().filter(|(_, name)| unmatched.contains(name))
    {
        let detail = match errors.has_capability(Capability::StoredVersionWording) {
            false => "must appear in spec.versions".into(),
            true => format!(
                "missing from spec.versions; {name} was previously a storage version, and must remain in spec.versions \
                 until a storage migration ensures no data remains persisted in {name} and removes {name} from \
                 status.storedVersions"
            ),
        };
        errors.invalid(path.index(index), name, &detail);
    }
}
