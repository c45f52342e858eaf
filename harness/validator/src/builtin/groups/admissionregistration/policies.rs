//! ValidatingAdmissionPolicy and MutatingAdmissionPolicy.

use crdmatrix_core::{Capability, CapabilityTracker, Value};
use foldhash::HashSet;

use super::expressions::{ExpressionValidator, validate_match_conditions};
use super::match_resources::{set_match_defaults, validate_match_resources, validate_mutating_operations};
use super::webhooks::{validate_static_suffix, warn_about_static_suffix};
use crate::admission::kinds::{MUTATING_POLICY, VALIDATING_POLICY};
use crate::admission::policy::{ExpressionRole, PolicyEnvironment};
use crate::builtin::common::{
    is_alphanumeric_or, validate_dns1035_label, validate_dns1123_subdomain, validate_generic_object_meta,
    validate_qualified_name, validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const VALIDATING_STRATEGY: KindStrategy = define_strategy(VALIDATING_POLICY.kind);
pub(super) const MUTATING_STRATEGY: KindStrategy = define_strategy(MUTATING_POLICY.kind);

const MAX_AUDIT_ANNOTATIONS: usize = 20;
const MAX_AUDIT_EXPRESSION_BYTES: usize = 5 * 1024;
const RESERVED_WORDS: [&str; 21] = [
    "true",
    "false",
    "null",
    "in",
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "let",
    "loop",
    "package",
    "namespace",
    "return",
    "var",
    "void",
    "while",
];

const fn define_strategy(kind: &'static str) -> KindStrategy {
    KindStrategy {
        has_generation: true,
        set_defaults,
        warn_on_create: warn_about_static_suffix,
        warn_on_update: |policy, _| warn_about_static_suffix(policy),
        ..KindStrategy::new(VALIDATING_POLICY.group, kind, validate_create, validate_update)
    }
}

fn set_defaults(policy: &mut Value, _: &CapabilityTracker) {
    policy.edit_or_insert("spec", |spec| {
        spec.set_if_absent("failurePolicy", "Fail");
        spec.get_field_mut("matchConstraints").into_iter().for_each(set_match_defaults);
    });
}

fn validate_create(policy: Cursor) {
    validate_policy(policy, &HashSet::default());
    validate_static_suffix(policy);
}

fn validate_update(policy: Cursor, old: Cursor) {
    let mut stored_expressions = HashSet::default();
    for list in ["matchConditions", "validations", "auditAnnotations", "mutations"] {
        for item in old.value().get_field("spec").get_field(list).items() {
            stored_expressions
                .extend(["expression", "messageExpression", "valueExpression"].map(|field| item.get_str(field)));
            stored_expressions.insert(item.get_field("applyConfiguration").get_str("expression"));
        }
    }
    validate_policy(policy, &stored_expressions);
}

fn validate_policy(policy: Cursor, stored_expressions: &HashSet<&str>) {
    validate_generic_object_meta(policy, &validate_subdomain_name);
    let (spec, is_mutating) = (policy.child("spec"), policy.get_str("kind") == MUTATING_POLICY.kind);
    spec.child("failurePolicy").validate_supported(&["Fail", "Ignore"]);
    spec.get("paramKind").into_iter().for_each(validate_param_kind);
    match spec.get("matchConstraints") {
        Some(constraints) => {
            validate_match_resources(constraints);
            constraints.child("resourceRules").require("");
            if is_mutating {
                validate_mutating_operations(constraints);
            }
        }
        None => spec.child("matchConstraints").required(""),
    }
    validate_match_conditions(spec.child("matchConditions"), spec.has("paramKind"), stored_expressions);

    let has_variables = is_mutating || !spec.child("variables").is_empty();
    let environment = PolicyEnvironment::new(spec.has("paramKind"), has_variables);
    let mut validator = ExpressionValidator { environment, stored_expressions };
    for variable in spec.child("variables").items() {
        validate_variable(variable, &mut validator);
    }
    if is_mutating {
        spec.child("mutations").require("mutations must contain at least one item");
        spec.child("mutations").items().for_each(|mutation| validate_mutation(mutation, &validator));
        spec.child("reinvocationPolicy").validate_enum(&["IfNeeded", "Never"]);
        return;
    }
    let (validations, annotations) = (spec.child("validations"), spec.child("auditAnnotations"));
    if validations.is_empty() && annotations.is_empty() {
        for list in [validations, annotations] {
            list.required("validations or auditAnnotations must contain at least one item");
        }
    }
    validations.items().for_each(|validation| validate_validation(validation, &validator));
    validate_audit_annotations(annotations, policy.child("metadata").get_str("name"), &validator);
}

fn validate_param_kind(param_kind: Cursor) {
    let (api_version, kind, capabilities) =
        (param_kind.child("apiVersion"), param_kind.child("kind"), param_kind.capabilities());
    let report = |value: &str, messages: Vec<String>| {
        if !messages.is_empty() {
            api_version.invalid_value(value, &messages.join(","));
        }
    };
    if api_version.require("") {
        let (group, version) = api_version.as_str().split_once('/').unwrap_or(("", api_version.as_str()));
        if version.contains('/') {
            api_version.invalid(&format!("unexpected GroupVersion string: {}", api_version.as_str()));
        } else {
            if !group.is_empty() {
                report(group, validate_dns1123_subdomain(group, capabilities));
            }
            match version {
                "" => api_version.invalid("version must be specified"),
                _ => report(version, validate_dns1035_label(version, capabilities)),
            }
        }
    }
    let messages = validate_dns1035_label(&kind.as_str().to_lowercase(), capabilities);
    if kind.require("") && !messages.is_empty() {
        kind.invalid(&format!("may have mixed case, but should otherwise match: {}", messages.join(",")));
    }
}

fn is_blank(text: Cursor) -> bool {
    text.as_str().trim().is_empty()
}

/// Upstream named the field in `detail` until it shortened its messages.
fn select_wording<'a>(field: Cursor, detail: &'a str, legacy_detail: &'a str) -> &'a str {
    if field.capabilities().has(Capability::ShortMessages) { detail } else { legacy_detail }
}

fn validate_variable(variable: Cursor, validator: &mut ExpressionValidator) {
    let (name, expression) = (variable.child("name"), variable.child("expression"));
    let is_identifier = is_alphanumeric_or(name.as_str(), "_")
        && !name.as_str().starts_with(|first: char| first.is_ascii_digit())
        && !RESERVED_WORDS.contains(&name.as_str());
    if is_blank(name) {
        name.required("name is not specified");
    } else if !is_identifier {
        name.invalid(select_wording(name, "must be a valid CEL identifier", "name is not a valid CEL identifier"));
    }
    if is_blank(expression) {
        return expression.required("expression is not specified");
    }
    let program = validator.validate_expression(expression, expression.as_str(), ExpressionRole::Variable);
    validator.environment.add_variable(name.as_str(), program.as_ref());
}

fn validate_validation(validation: Cursor, validator: &ExpressionValidator) {
    let expression = validation.child("expression");
    if is_blank(expression) {
        expression.required("expression is not specified");
    } else {
        validator.validate_expression(expression, expression.as_str(), ExpressionRole::Validation);
    }
    match validation.get_nonzero("messageExpression") {
        Some(expression) if is_blank(expression) => expression.invalid("must be non-empty if specified"),
        Some(expression) => {
            drop(validator.validate_expression(expression, expression.as_str(), ExpressionRole::Message))
        }
        None => {}
    }
    match validation.get_nonzero("message") {
        Some(message) if is_blank(message) => {
            message.invalid(select_wording(
                message,
                "must be non-empty if specified",
                "message must be non-empty if specified",
            ));
        }
        Some(message) if message.as_str().trim().contains(['\n', '\r']) => {
            message.invalid(select_wording(
                message,
                "must not contain line breaks",
                "message must not contain line breaks",
            ));
        }
        _ => {}
    }
    if let Some(reason) = validation.get("reason") {
        reason.validate_supported(&["Forbidden", "Invalid", "RequestEntityTooLarge"]);
    }
}

fn validate_audit_annotations(annotations: Cursor, policy_name: &str, validator: &ExpressionValidator) {
    if annotations.len() > MAX_AUDIT_ANNOTATIONS {
        annotations.invalid(&format!("must not have more than {MAX_AUDIT_ANNOTATIONS} auditAnnotations"));
    }
    let mut keys = HashSet::default();
    for annotation in annotations.items() {
        let (key, expression) = (annotation.child("key"), annotation.child("valueExpression"));
        let qualified_key = format!("{policy_name}/{}", key.as_str());
        for message in validate_qualified_name(&qualified_key, key.capabilities()) {
            key.invalid_value(qualified_key.as_str(), &message);
        }
        match expression.as_str().trim() {
            "" => expression.required("valueExpression is not specified"),
            source if source.len() > MAX_AUDIT_EXPRESSION_BYTES => {
                expression.required(&format!("must not exceed {MAX_AUDIT_EXPRESSION_BYTES} bytes in length"));
            }
            source => drop(validator.validate_expression(expression, source, ExpressionRole::AuditAnnotation)),
        }
        if !keys.insert(key.as_str()) {
            key.duplicate();
        }
    }
}

fn validate_mutation(mutation: Cursor, validator: &ExpressionValidator) {
    let patch_type = mutation.get_str("patchType");
    let (field, other_field, role) = match patch_type {
        "JSONPatch" => ("jsonPatch", "applyConfiguration", ExpressionRole::JsonPatch),
        "ApplyConfiguration" => ("applyConfiguration", "jsonPatch", ExpressionRole::ApplyConfiguration),
        _ => return mutation.child("patchType").validate_enum(&["ApplyConfiguration", "JSONPatch"]),
    };
    match mutation.get(field).map(|patch| patch.child("expression")) {
        Some(expression) if is_blank(expression) => expression.required(""),
        Some(expression) => drop(validator.validate_expression(expression, expression.as_str().trim(), role)),
        None => mutation.child(field).required(&format!("must be specified when patchType is {patch_type}")),
    }
    if let Some(other) = mutation.get(other_field) {
        other.invalid_value(
            format!("{{{other_field}}}"),
            &format!("must not be specified when patchType is {patch_type}"),
        );
    }
}
