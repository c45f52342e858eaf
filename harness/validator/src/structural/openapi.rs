//! OpenAPI validation of a value, with ratcheting.

use std::sync::Arc;

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::kubernetes::formats::Format;
use crdmatrix_core::schema::{AdditionalProperties, Schema, SchemaType, ValueValidation};
use crdmatrix_core::{Capability, CapabilityTracker, Map, Str, Value};

use super::correlation::{OldMapList, is_value_unchanged};
use super::numbers::{self, NumberRange};
use super::violation::{self, Violation, ViolationKind};
use crate::field_error::ErrorList;

/// What is validated. The server builds a different validator for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ValidationTarget {
    /// Unsupported formats are stripped, and int-or-string is a type.
    Resource,
    /// The schema is used as written.
    Default,
}

/// Validates `value`. Errors in parts that equal their correlated value in `old` are ratcheted (ignored).
pub(crate) fn validate_against_schema(
    schema: &Schema,
    value: &Value,
    old: Option<&Value>,
    target: ValidationTarget,
    base_path: FieldPath,
    errors: &mut ErrorList,
) {
    let mut validator = SchemaValidator { capabilities: errors.capabilities, target, violations: Vec::new() };
    validator.validate_with_ratcheting(schema, value, old, FieldPath::ROOT);
    violation::report_violations(validator.violations, base_path, errors);
}

/// The number of checks that ran. Of the failed branches, the server reports the one with the highest count.
type MatchCount = usize;

struct SchemaValidator<'a> {
    capabilities: &'a CapabilityTracker,
    target: ValidationTarget,
    violations: Vec<Violation<'a>>,
}

impl<'a> SchemaValidator<'a> {
    fn add_violation(&mut self, path: FieldPath, kind: ViolationKind<'a>) {
        self.violations.push(Violation { name: path.to_dotted_string(), kind });
    }

    fn validate_with_ratcheting(
        &mut self,
        schema: &'a Schema,
        value: &'a Value,
        old: Option<&'a Value>,
        path: FieldPath,
    ) -> MatchCount {
        let initial_count = self.violations.len();
        let match_count = self.validate_value(schema, value, old, path);
        if self.violations.len() > initial_count
            && old.is_some_and(|old| is_value_unchanged(schema, value, old))
            && self.capabilities.has(Capability::Ratcheting)
        {
            self.violations.truncate(initial_count);
        }
        match_count
    }

    fn validate_value(
        &mut self,
        schema: &'a Schema,
        value: &'a Value,
        old: Option<&'a Value>,
        path: FieldPath,
    ) -> MatchCount {
        let value_validation = schema.value_validation();
        if value.is_null() {
            let expected = self.get_type_name(schema);
            let is_allowed = expected.is_empty() || schema.nullable;
            if !is_allowed {
                self.add_violation(path, ViolationKind::Type { expected, actual: "null" });
            }
            self.validate_enum(value_validation, value, path);
            return is_allowed.into();
        }
        // Each applicable upstream validator counts once, and some increment the count once more themselves.
        let mut match_count = self.validate_type(schema, value, path) + 4;
        match_count +=
            value_validation.map_or(0, |value_validation| self.validate_junctors(value_validation, value, path));
        match_count += match value {
            Value::String(text) => self.validate_string(schema, text, path) + 1,
            Value::Int(_) | Value::Float(_) => self.validate_number(schema, value, path) + 2,
            Value::List(items) => self.validate_array(schema, items, old, path) + 2,
            _ => 0,
        };
        self.validate_enum(value_validation, value, path);
        match_count + value.as_map().map_or(0, |map| self.validate_object(schema, map, old, path) + 1)
    }

    fn is_int_or_string(&self, schema: &Schema) -> bool {
        schema.int_or_string && self.target == ValidationTarget::Resource
    }

    fn get_type_name(&self, schema: &'a Schema) -> &'a str {
        if self.is_int_or_string(schema) { "integer,string" } else { schema.type_name() }
    }

    /// Returns the format that the server's validator receives, or an empty string if it is stripped.
    fn get_effective_format(&self, schema: &'a Schema) -> &'a str {
        let format = schema.format.as_str();
        let is_retained = format.is_empty()
            || self.target == ValidationTarget::Default
            || is_format_enforced(
                if schema.int_or_string { SchemaType::Unset } else { schema.schema_type },
                format,
                self.capabilities,
            );
        if is_retained { format } else { "" }
    }

    fn validate_type(&mut self, schema: &'a Schema, value: &Value, path: FieldPath) -> MatchCount {
        let is_int_or_string = self.is_int_or_string(schema);
        let allows_type = |kind| {
            if is_int_or_string {
                matches!(kind, SchemaType::Integer | SchemaType::String)
            } else {
                schema.schema_type == kind
            }
        };
        let (is_match, actual, actual_format) = match value {
            Value::Null | Value::Bool(_) => (allows_type(SchemaType::Boolean), "boolean", ""),
            Value::Int(_) => (allows_type(SchemaType::Integer) || allows_type(SchemaType::Number), "integer", "int64"),
            Value::Float(number) => (
                allows_type(SchemaType::Number)
                    || (allows_type(SchemaType::Integer) && numbers::is_json_integer(*number, self.capabilities)),
                "number",
                "float64",
            ),
            Value::String(_) => (allows_type(SchemaType::String), "string", ""),
            Value::List(_) => (allows_type(SchemaType::Array), "array", ""),
            Value::Map(_) => (allows_type(SchemaType::Object), "object", ""),
        };
        if is_match {
            return 2;
        }
        let (expected, format) = (self.get_type_name(schema), self.get_effective_format(schema));
        let violation = match value {
            _ if expected.is_empty() && format.is_empty() => return 0,
            _ if format.is_empty() => ViolationKind::Type { expected, actual },
            // With any format, a string or list is accepted for every non-numeric type.
            Value::String(_) | Value::List(_)
                if !allows_type(SchemaType::Integer) && !allows_type(SchemaType::Number) =>
            {
                return 2;
            }
            Value::String(_) | Value::List(_) => ViolationKind::Type { expected, actual },
            _ if format == actual_format => ViolationKind::Type { expected, actual },
            _ => ViolationKind::Type { expected: format, actual: actual_format },
        };
        self.add_violation(path, violation);
        1
    }

    fn validate_enum(&mut self, value_validation: Option<&'a ValueValidation>, value: &'a Value, path: FieldPath) {
        if let Some(ValueValidation { enum_values: enumeration, .. }) = value_validation
            && !enumeration.is_empty()
            && !numbers::is_in_enum(value, enumeration)
        {
            self.add_violation(path, ViolationKind::Enum(value, enumeration));
        }
    }

    fn validate_string(&mut self, schema: &'a Schema, text: &'a Str, path: FieldPath) -> MatchCount {
        if let Some(value_validation) = schema.value_validation() {
            let length = || text.chars().count() as i64;
            let violation = |requirement| ViolationKind::Constraint(text.clone().into(), requirement);
            if let Some(limit) =
                value_validation.max_length.filter(|limit| text.len() as i64 > *limit && length() > *limit)
            {
                self.add_violation(path, ViolationKind::MaxLength(limit));
            } else if let Some(minimum) = value_validation.min_length.filter(|minimum| length() < *minimum) {
                self.add_violation(path, violation(format!("be at least {minimum} chars long")));
            } else if value_validation
                .compile_pattern(self.capabilities)
                .is_some_and(|compiled| compiled.as_ref().is_ok_and(|regexp| !regexp.is_match(text)))
            {
                self.add_violation(path, violation(format!("match '{}'", value_validation.pattern)));
            }
        }
        let format_name = self.get_effective_format(schema);
        let Some(format) =
            Some(format_name).filter(|format_name| !format_name.is_empty()).and_then(|format_name| match self.target {
                ValidationTarget::Resource => Format::from_name(format_name, self.capabilities),
                ValidationTarget::Default => Format::from_name_for_defaults(format_name, self.capabilities),
            })
        else {
            return 0;
        };
        if !format.is_valid(text, self.capabilities) {
            self.add_violation(path, ViolationKind::Type { expected: format_name, actual: text });
        }
        1
    }

    fn validate_number(&mut self, schema: &'a Schema, number: &Value, path: FieldPath) -> MatchCount {
        let range = NumberRange {
            kind: if self.is_int_or_string(schema) { SchemaType::Unset } else { schema.schema_type },
            format: &schema.format,
        };
        let capabilities = self.capabilities;
        let find_range_violation = |subject: &str, number: &Value| {
            range.find_violation(subject, number).filter(|_| capabilities.has(Capability::NumberRanges))
        };
        if let Some(violation) = find_range_violation("Checked", number) {
            self.add_violation(path, violation);
        }
        if let Some(value_validation) = schema.value_validation() {
            numbers::validate_bounds(value_validation, number, self.capabilities, find_range_violation, |violation| {
                self.add_violation(path, violation)
            });
        }
        0
    }

    fn validate_array(
        &mut self,
        schema: &'a Schema,
        items: &'a [Value],
        old: Option<&'a Value>,
        path: FieldPath,
    ) -> MatchCount {
        let mut match_count = 0;
        if let Some(item_schema) = &schema.items {
            let old = OldMapList::new(schema, old);
            for (index, item) in items.iter().enumerate() {
                let old = old.as_ref().and_then(|old| old.get(item));
                match_count += self.validate_with_ratcheting(item_schema, item, old, path.index(index));
            }
        }
        if let Some(value_validation) = schema.value_validation() {
            self.validate_min_count(value_validation.min_items, items.len(), "items", path);
            if let Some(limit) = value_validation.max_items.filter(|limit| items.len() as i64 > *limit) {
                self.add_violation(path, ViolationKind::MaxItems(items.len(), limit));
            }
            // CRD validation forbids `uniqueItems`, but still validates a default against it.
            if value_validation.unique_items && items.iter().collect::<foldhash::HashSet<_>>().len() < items.len() {
                self.add_violation(path, ViolationKind::DuplicateItems);
            }
        }
        match_count
    }

    fn validate_min_count(&mut self, minimum: Option<i64>, count: usize, unit: &str, path: FieldPath) {
        if let Some(minimum) = minimum.filter(|minimum| (count as i64) < *minimum) {
            self.add_violation(
                path,
                ViolationKind::Constraint((count as i64).into(), format!("have at least {minimum} {unit}")),
            );
        }
    }

    fn validate_object(
        &mut self,
        schema: &'a Schema,
        map: &'a Map,
        old: Option<&'a Value>,
        path: FieldPath,
    ) -> MatchCount {
        if let Some(value_validation) = schema.value_validation() {
            self.validate_min_count(value_validation.min_properties, map.len(), "properties", path);
            if let Some(limit) = value_validation.max_properties.filter(|limit| map.len() as i64 > *limit) {
                self.add_violation(path, ViolationKind::MaxProperties(map.len(), limit));
            }
        }
        let mut match_count = 0;
        for (name, value) in map.entries() {
            let is_type_meta = path.is_root() && matches!(name.as_str(), "apiVersion" | "kind");
            let old = old.filter(|_| !is_type_meta).and_then(|old| old.get(name));
            match (schema.get_property(name), &schema.additional_properties) {
                (Some(property), _) => {
                    match_count += self.validate_with_ratcheting(property, value, old, path.child(name))
                }
                (None, AdditionalProperties::Schema(values)) => {
                    match_count += self.validate_with_ratcheting(values, value, old, path.key(name))
                }
                (None, AdditionalProperties::Allowed(false)) => {
                    self.add_violation(path, ViolationKind::ForbiddenProperty(name))
                }
                (None, _) => {}
            }
        }
        for name in schema.required.iter().filter(|name| !map.contains_key(name)) {
            self.add_violation(path.key(name), ViolationKind::Required);
        }
        match_count
    }

    /// Validates one branch in isolation, and returns its violations. Ratcheting does not apply inside a branch.
    fn validate_branch(
        &mut self,
        schema: &'a Schema,
        value: &'a Value,
        path: FieldPath,
    ) -> (MatchCount, Vec<Violation<'a>>) {
        let initial_count = self.violations.len();
        let match_count = self.validate_value(schema, value, None, path);
        (match_count, self.violations.split_off(initial_count))
    }

    /// Validates `branches` until `max_passes` pass. If none passes, keeps the violations of the best match.
    fn validate_alternatives(
        &mut self,
        branches: &'a [Arc<Schema>],
        value: &'a Value,
        max_passes: usize,
        path: FieldPath,
        format_message: impl Fn(usize) -> String,
    ) -> MatchCount {
        let (mut pass_count, mut first_match_count, mut best_failure) = (0, 0, None::<(MatchCount, Vec<Violation>)>);
        for branch in branches {
            let (branch_match_count, branch_violations) = self.validate_branch(branch, value, path);
            if branch_violations.is_empty() {
                first_match_count = if pass_count == 0 { branch_match_count } else { first_match_count };
                pass_count += 1;
                if pass_count == max_passes {
                    break;
                }
            } else if best_failure.as_ref().is_none_or(|failure| branch_match_count > failure.0) {
                best_failure = Some((branch_match_count, branch_violations));
            }
        }
        if pass_count == 1 || branches.is_empty() {
            return first_match_count;
        }
        self.add_violation(path, ViolationKind::Junctor(format_message(pass_count)));
        let (match_count, violations) = best_failure.filter(|_| pass_count == 0).unwrap_or_default();
        self.violations.extend(violations);
        match_count
    }

    fn validate_junctors(
        &mut self,
        value_validation: &'a ValueValidation,
        value: &'a Value,
        path: FieldPath,
    ) -> MatchCount {
        let any_of_message = |_| "validate at least one schema (anyOf)".to_owned();
        let one_of_message = |pass_count| match pass_count {
            0 => "validate one and only one schema (oneOf). Found none valid".to_owned(),
            _ => format!("validate one and only one schema (oneOf). Found {pass_count} valid alternatives"),
        };
        let mut match_count = self.validate_alternatives(&value_validation.any_of, value, 1, path, any_of_message);
        match_count += self.validate_alternatives(&value_validation.one_of, value, usize::MAX, path, one_of_message);
        let mut pass_count = 0;
        for branch in &value_validation.all_of {
            let initial_count = self.violations.len();
            match_count += self.validate_value(branch, value, None, path);
            pass_count += usize::from(self.violations.len() == initial_count);
        }
        if pass_count < value_validation.all_of.len() {
            let suffix = if pass_count == 0 { ". None validated" } else { "" };
            self.add_violation(path, ViolationKind::Junctor(format!("validate all the schemas (allOf){suffix}")));
        }
        if value_validation.not.as_ref().is_some_and(|not| self.validate_branch(not, value, path).1.is_empty()) {
            self.add_violation(path, ViolationKind::Junctor("not validate the schema (not)".into()));
        }
        match_count
    }
}

/// Returns true if the server enforces `format` on a node of type `kind` when it validates custom resources.
pub(crate) fn is_format_enforced(kind: SchemaType, format: &str, capabilities: &CapabilityTracker) -> bool {
    match (kind, format) {
        (SchemaType::Unset | SchemaType::String, _) => Format::from_name(format, capabilities).is_some(),
        (SchemaType::Integer, "int32" | "int64") | (SchemaType::Number, "float" | "double") => {
            capabilities.has(Capability::NumberRanges)
        }
        _ => Format::from_name(format, capabilities).is_some() && !capabilities.has(Capability::NumberRanges),
    }
}
