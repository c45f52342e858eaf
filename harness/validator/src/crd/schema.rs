//! Validates a CRD schema in stages: keywords and structure, defaults, then rules. An error skips the later stages.

use std::sync::Arc;

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::strconv;
use crdmatrix_core::kubernetes::formats::Format;
use crdmatrix_core::schema::{ListType, Schema, SchemaType};
use crdmatrix_core::{Capability, CapabilityCache, CapabilityTracker, Str, Value};

use super::keywords::{self, KeywordErrors};
use super::{Crd, Validation, defaults, structural};
use crate::field_error::{BadValue, ErrorList};
use crate::rules::compilation::{RuleValidator, StoredExpressions, estimate_costs};
use crate::structural::openapi::is_format_enforced;
use crate::{Cause, RuleCost};

/// The keywords allowed at the root when the status subresource is enabled, in the server's order.
const ALLOWED_FIELDS_AT_ROOT_SCHEMA: &str = "Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum MaxLength \
    MinLength Pattern MaxItems MinItems UniqueItems MultipleOf Required Items Properties ExternalDocs Example \
    XPreserveUnknownFields XValidations";

/// A schema with the field path at which the server validates it.
#[derive(Debug)]
pub(super) struct LocatedSchema {
    path: String,
    validation: Arc<Validation>,
    has_status_subresource: bool,
    is_unchanged: bool,
    structure_result: CapabilityCache<StructureResult>,
    default_errors: CapabilityCache<Vec<Cause>>,
}

/// The result of the validation that neither compiles nor evaluates rules.
#[derive(Debug)]
struct StructureResult {
    causes: Vec<Cause>,
    is_structural: bool,
    keyword_errors: KeywordErrors,
}

impl LocatedSchema {
    pub(super) fn collect_from_crd(crd: &Crd, old: Option<&Crd>) -> Vec<Self> {
        let is_shared = crd.get_shared_field("schema").is_some();
        let versions = crd.versions.iter().enumerate().take(if is_shared { 1 } else { usize::MAX });
        let old_shared_version = old.and_then(|old| old.get_shared_field("schema").and(old.versions.first()));
        let schemas = versions.filter_map(|(index, version)| {
            let validation = version.validation.clone()?;
            let old_version = old_shared_version.or_else(|| old?.find_version(&version.api_version));
            let covered_versions = if is_shared { &crd.versions[..] } else { std::slice::from_ref(version) };
            let parent_path =
                if is_shared { "spec.validation".into() } else { format!("spec.versions[{index}].schema") };
            Some(Self {
                path: parent_path + ".openAPIV3Schema",
                has_status_subresource: covered_versions
                    .iter()
                    .any(|version| version.get_subresource("status").is_some()),
                is_unchanged: old_version.and_then(|old_version| old_version.validation.as_ref()).is_some_and(
                    |old_validation| is_semantically_equal(&old_validation.root.source, &validation.root.source),
                ),
                validation,
                structure_result: CapabilityCache::default(),
                default_errors: CapabilityCache::default(),
            })
        });
        schemas.collect()
    }

    pub(super) fn validate_schema(&self, stored_expressions: &StoredExpressions, errors: &mut ErrorList) {
        let path = FieldPath::new(&self.path);
        let structure = self
            .structure_result
            .get_or_compute(errors.capabilities, |capabilities| self.validate_structure(capabilities));
        errors.add_causes(structure.causes.iter().cloned());
        if !structure.is_structural {
            return;
        }
        let default_errors = self.default_errors.get_or_compute(errors.capabilities, |capabilities| {
            defaults::validate_defaults(&self.validation, path, capabilities)
        });
        errors.add_causes(default_errors.iter().cloned());
        if let Some(tree) = self.validation.rules.as_ref().filter(|_| default_errors.is_empty()) {
            let has_keyword_error = |schema: &Schema| structure.keyword_errors.has_error_in_subtree(schema);
            RuleValidator {
                stored_expressions,
                is_unchanged: self.is_unchanged,
                has_keyword_error: &has_keyword_error,
                should_list_all_costs: false,
            }
            .validate_rules(tree, path, errors);
        }
    }

    pub(super) fn estimate_rule_costs(&self, capabilities: &CapabilityTracker) -> Vec<RuleCost> {
        let estimate = |tree| estimate_costs(tree, FieldPath::new(&self.path), capabilities);
        self.validation.rules.as_ref().map(estimate).unwrap_or_default()
    }

    fn validate_structure(&self, capabilities: &CapabilityTracker) -> StructureResult {
        let (root, path, mut errors) =
            (&self.validation.root, FieldPath::new(&self.path), ErrorList::new(capabilities));
        if self.has_status_subresource {
            validate_root_with_status(root, path, &mut errors);
        }
        if root.nullable {
            errors.forbidden(path.child("nullable"), "nullable cannot be true at the root");
        }
        let keyword_errors = keywords::validate_keywords(root, path, &mut errors);
        if let Some(message) = keyword_errors.conversion_errors.first().filter(|_| errors.causes.is_empty()) {
            errors.invalid(path, "", message);
        }
        let is_structural = keyword_errors.conversion_errors.is_empty()
            && errors.run_check(|errors| structural::validate_structural(root, path, errors));
        StructureResult { causes: errors.causes, is_structural, keyword_errors }
    }
}

/// Reports only the first error, as the server does. It checks in Go field order, where few keywords precede `type`.
fn validate_root_with_status(root: &Schema, path: FieldPath, errors: &mut ErrorList) {
    let is_allowed = |keyword: &str| {
        let go_name = keyword.replace("x-kubernetes-", "x").replace('-', "");
        ALLOWED_FIELDS_AT_ROOT_SCHEMA.split(' ').any(|allowed| allowed.eq_ignore_ascii_case(&go_name))
    };
    let has_keyword_before_type = ["id", "$schema", "$ref"].iter().any(|keyword| root.source.get(keyword).is_some());
    let condition = "at the root of the schema if the status subresource is enabled";
    if !has_keyword_before_type && !matches!(root.schema_type, SchemaType::Unset | SchemaType::Object) {
        errors.invalid(
            path.child("type"),
            root.type_name(),
            &format!("only \"object\" is allowed as the type {condition}"),
        );
    } else if !root.source.entries().iter().all(|(keyword, _)| is_allowed(keyword)) {
        let bad_value = BadValue::from_elided_struct("apiextensions.JSONSchemaProps");
        errors.invalid(
            path,
            bad_value,
            &format!("only [{ALLOWED_FIELDS_AT_ROOT_SCHEMA}] fields are allowed {condition}"),
        );
    }
}

/// Warns about each unrecognized format in `crd` that `old` does not have.
pub(super) fn warn_unrecognized_formats(crd: &Crd, old: Option<&Crd>, errors: &mut ErrorList) {
    if !errors.has_capability(Capability::FormatWarnings) {
        return;
    }
    let capabilities = errors.capabilities;
    let is_unrecognized = |kind, format: &str| match kind {
        _ if capabilities.has(Capability::NumberRanges) => !is_format_enforced(kind, format, capabilities),
        _ if kind != SchemaType::String && capabilities.has(Capability::FormatWarningsForStrings) => false,
        _ => Format::from_name(format, capabilities).is_none(),
    };
    let list_unrecognized = |crd: &Crd| -> Vec<Str> {
        let formats = crd
            .iter_validations()
            .flat_map(|validation| validation.formats.get_or_init(|| collect_formats(&validation.root)));
        formats.filter(|(kind, format)| is_unrecognized(*kind, format)).map(|(_, format)| format.clone()).collect()
    };
    let old_formats: foldhash::HashSet<_> = old.map(list_unrecognized).into_iter().flatten().collect();
    let new_formats = list_unrecognized(crd).into_iter().filter(|format| !old_formats.contains(format));
    errors.warnings.extend(new_formats.map(|format| format!("unrecognized format {}", strconv::quote(&format))));
}

/// Warns once about each non-scalar item type of the sets in `crd`, unless `old` has the same warning.
pub(super) fn warn_non_scalar_sets(crd: &Crd, old: Option<&Crd>, errors: &mut ErrorList) {
    for (item_type, type_name) in [(SchemaType::Array, "array"), (SchemaType::Object, "object")] {
        let has_such_set = |crd: &Crd| {
            let mut is_match = |schema: &Schema| {
                schema.list_type == ListType::Set
                    && schema.items.as_ref().is_some_and(|items| items.schema_type == item_type)
            };
            let mut roots = crd.iter_validations().map(|validation| &validation.root);
            roots.any(|root| root.subtree.has_unique_lists && keywords::has_matching_schema(root, &mut is_match))
        };
        if errors.has_capability(Capability::SetItemWarnings) && has_such_set(crd) && !old.is_some_and(has_such_set) {
            errors.warnings.push(format!(
                "x-kubernetes-list-type: set for items of type \"{type_name}\" is not supported by server-side apply \
                 or CEL validation rules"
            ));
        }
    }
}

fn collect_formats(root: &Schema) -> Vec<(SchemaType, Str)> {
    let (mut formats, mut seen) = (Vec::new(), foldhash::HashSet::default());
    keywords::has_matching_schema(root, &mut |schema| {
        if !schema.format.is_empty() && seen.insert((schema.schema_type, schema.format.clone())) {
            formats.push((schema.schema_type, schema.format.clone()));
        }
        false
    });
    formats
}

/// Returns true if the schemas are semantically equal: an empty list, or an empty map of schemas, counts as absent.
pub(super) fn is_semantically_equal(a: &Value, b: &Value) -> bool {
    let is_significant = |(keyword, value): &&(Str, Value)| match keyword.as_str() {
        "default" | "example" | "items" => true,
        "properties" | "patternProperties" | "definitions" | "dependencies" => is_non_empty(value),
        _ => value.as_list().is_none_or(|items| !items.is_empty()),
    };
    let are_all_equal =
        |a: &[Value], b: &[Value]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_semantically_equal(a, b));
    let is_same_keyword = |((keyword, a), (other_keyword, b)): (&(Str, Value), &(Str, Value))| {
        keyword == other_keyword
            && match keyword.as_str() {
                "properties" => {
                    let mut pairs = a.entries().iter().zip(b.entries());
                    a.entries().len() == b.entries().len()
                        && pairs.all(|(a, b)| a.0 == b.0 && is_semantically_equal(&a.1, &b.1))
                }
                "allOf" | "anyOf" | "oneOf" => are_all_equal(a.items(), b.items()),
                "items" | "additionalProperties" | "not" => is_semantically_equal(a, b),
                _ => a == b,
            }
    };
    let [left, right] = [a, b].map(|schema| schema.entries().iter().filter(is_significant));
    match (a, b) {
        (Value::Map(_), Value::Map(_)) => {
            left.clone().count() == right.clone().count() && left.zip(right).all(is_same_keyword)
        }
        _ => a == b,
    }
}

/// Returns false for an empty list or map, which the server treats as an absent keyword.
pub(super) fn is_non_empty(value: &Value) -> bool {
    !value.as_list().is_some_and(<[_]>::is_empty) && !value.as_map().is_some_and(|map| map.is_empty())
}
