//! FlowSchema.

use crdmatrix_core::{CapabilityTracker, Value};
use serde_json::json;

use crate::builtin::common::{
    are_values_equal, validate_dns1123_label, validate_dns1123_subdomain, validate_object_meta, validate_sole_wildcard,
    validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults,
    ..KindStrategy::new(super::GROUP, "FlowSchema", validate, |schema, _| validate(schema))
};

const MAX_PRECEDENCE: i64 = 10000;
const VERBS: &[&str] = &["create", "delete", "deletecollection", "get", "list", "patch", "proxy", "update", "watch"];

fn set_defaults(schema: &mut Value, _: &CapabilityTracker) {
    schema.edit_or_insert("spec", |spec| spec.set_if_zero("matchingPrecedence", 1000));
}

fn validate(schema: Cursor) {
    validate_object_meta(schema, &validate_subdomain_name);
    let (name, spec) = (schema.child("metadata").get_str("name"), schema.child("spec"));
    let precedence = spec.child("matchingPrecedence");
    match precedence.as_int() {
        ..=0 => precedence.invalid("must be a positive value"),
        1 if name != "exempt" => precedence.invalid("only the schema named 'exempt' may have matchingPrecedence 1"),
        1..=MAX_PRECEDENCE => {}
        _ => precedence.invalid(&format!("must not be greater than {MAX_PRECEDENCE}")),
    }
    if let Some(method) = spec.get("distinguisherMethod")
        && !matches!(method.get_str("type"), "ByNamespace" | "ByUser")
    {
        method.with_path_of(method.child("type")).not_supported(&["ByNamespace", "ByUser"]);
    }
    let level_name = spec.child("priorityLevelConfiguration").child("name");
    if level_name.require("must reference a priority level") {
        level_name.validate_format(validate_dns1123_subdomain);
    }
    spec.child("rules").items().for_each(validate_rule);
    if build_mandatory_spec(name).is_some_and(|mandatory| !are_values_equal(spec.value(), &mandatory)) {
        spec.invalid(&format!("spec of '{name}' must equal the fixed value"));
    }
}

/// Returns the spec of the FlowSchema `name` if the server itself defines it.
fn build_mandatory_spec(name: &str) -> Option<Value> {
    let (precedence, method, groups) = match name {
        "exempt" => (1, None, &["system:masters"][..]),
        "catch-all" => {
            (MAX_PRECEDENCE, Some(json!({"type": "ByUser"})), &["system:unauthenticated", "system:authenticated"][..])
        }
        _ => return None,
    };
    let subjects: Vec<_> = groups.iter().map(|name| json!({"kind": "Group", "group": {"name": name}})).collect();
    let resource_rule =
        json!({"verbs": ["*"], "apiGroups": ["*"], "resources": ["*"], "namespaces": ["*"], "clusterScope": true});
    let spec = json!({
        "priorityLevelConfiguration": {"name": name},
        "matchingPrecedence": precedence,
        "distinguisherMethod": method,
        "rules": [{
            "subjects": subjects,
            "resourceRules": [resource_rule],
            "nonResourceRules": [{"verbs": ["*"], "nonResourceURLs": ["*"]}],
        }],
    });
    serde_json::from_value(spec).ok()
}

fn validate_rule(rule: Cursor) {
    let subjects = rule.child("subjects");
    subjects.require("subjects must contain at least one value");
    subjects.items().for_each(validate_subject);
    let (resource_rules, non_resource_rules) = (rule.child("resourceRules"), rule.child("nonResourceRules"));
    if resource_rules.is_empty() && non_resource_rules.is_empty() {
        rule.required("at least one of resourceRules and nonResourceRules has to be non-empty");
    }
    resource_rules.items().for_each(validate_resource_rule);
    non_resource_rules.items().for_each(validate_non_resource_rule);
}

fn validate_subject(subject: Cursor) {
    const FIELDS: [(&str, &str); 3] = [("ServiceAccount", "serviceAccount"), ("User", "user"), ("Group", "group")];
    let Some((kind, field)) = FIELDS.into_iter().find(|(kind, _)| *kind == subject.get_str("kind")) else {
        return subject.child("kind").not_supported(&["Group", "ServiceAccount", "User"]);
    };
    match subject.get(field) {
        None => subject.child(field).required(&format!("{field} is required when subject kind is '{kind}'")),
        Some(account) if kind == "ServiceAccount" => validate_service_account(account),
        Some(user_or_group) => drop(user_or_group.child("name").require("")),
    }
    for (other_kind, other_field) in FIELDS {
        if let Some(other) = subject.get(other_field).filter(|_| other_kind != kind) {
            other.forbidden(&format!("{other_field} is forbidden when subject kind is not '{other_kind}'"));
        }
    }
}

fn validate_service_account(account: Cursor) {
    let (name, namespace) = (account.child("name"), account.child("namespace"));
    if name.require("") && name.as_str() != "*" {
        name.validate_format(validate_dns1123_subdomain);
    }
    if namespace.require("must specify namespace for service account") {
        namespace.validate_format(validate_dns1123_label);
    }
}

fn validate_verbs(verbs: Cursor) {
    verbs.require("verbs must contain at least one value");
    if !validate_sole_wildcard(verbs, "verbs") && verbs.items().any(|verb| !VERBS.contains(&verb.as_str())) {
        verbs.not_supported(VERBS);
    }
}

fn validate_resource_rule(rule: Cursor) {
    validate_verbs(rule.child("verbs"));
    for (field, subject) in [("apiGroups", "api group"), ("resources", "resource")] {
        rule.child(field).require(&format!("resource rules must supply at least one {subject}"));
        validate_sole_wildcard(rule.child(field), &format!("{subject}s"));
    }
    let namespaces = rule.child("namespaces");
    if !rule.get_bool("clusterScope") {
        namespaces.require("resource rules that are not cluster scoped must supply at least one namespace");
    }
    if validate_sole_wildcard(namespaces, "namespaces") {
        return;
    }
    for namespace in namespaces.items() {
        for message in validate_dns1123_label(namespace.as_str(), namespace.capabilities()) {
            namespace.invalid(&format!("each member of this list must be '*' or a DNS-1123 label; {message}"));
        }
    }
}

fn validate_non_resource_rule(rule: Cursor) {
    validate_verbs(rule.child("verbs"));
    let urls = rule.child("nonResourceURLs");
    urls.require("nonResourceURLs must contain at least one value");
    if !validate_sole_wildcard(urls, "non-resource URLs") {
        urls.items().for_each(validate_url_path);
    }
}

fn validate_url_path(path: Cursor) {
    match path.as_str() {
        "" => path.invalid("must not be empty"),
        text if !text.starts_with('/') => path.invalid("must start with slash"),
        text if text.contains(' ') => path.invalid("must not contain white-space"),
        text if text.contains("//") => path.invalid("must not contain double slash"),
        text if text.strip_suffix("/*").unwrap_or(text).contains('*') => {
            path.invalid("wildcard can only do suffix matching");
        }
        _ => {}
    }
}
