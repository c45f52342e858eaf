//! Matches a request against a policy's `matchConstraints` or a binding's `matchResources`.

use crdmatrix_core::{GroupVersionKind, ObjectView, Str, Value};

use super::attributes::Attributes;
use crate::builtin::matches_selector;

/// The API group and version in which a rule matched. It differs from the request's for an equivalent resource.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct MatchedVersion {
    pub(super) group: Str,
    pub(super) version: Str,
}

impl From<GroupVersionKind<'_>> for MatchedVersion {
    fn from(kind: GroupVersionKind) -> Self {
        Self { group: kind.group.into(), version: kind.version.into() }
    }
}

/// Returns the version in which `criteria` match, if they do. Absent criteria match everything.
pub(super) fn match_resources(criteria: &Value, attributes: &Attributes) -> Option<MatchedVersion> {
    let matched = match criteria.get_field("resourceRules").items() {
        [] => attributes.get_kind().into(),
        rules => match_rules(rules, criteria, attributes)?,
    };
    let is_match = match_rules(criteria.get_field("excludeResourceRules").items(), criteria, attributes).is_none()
        && matches_object_selector(criteria.get_field("objectSelector"), attributes)
        && matches_namespace_selector(criteria.get_field("namespaceSelector"), attributes);
    is_match.then_some(matched)
}

pub(super) fn matches_labels(selector: &Value, object: &Value) -> bool {
    matches_selector(selector, ObjectView(object).metadata().get_field("labels"))
}

fn matches_object_selector(selector: &Value, attributes: &Attributes) -> bool {
    selector.entries().is_empty()
        || matches_labels(selector, attributes.object)
        || attributes.request.old.is_some_and(|old| matches_labels(selector, old))
}

fn matches_namespace_selector(selector: &Value, attributes: &Attributes) -> bool {
    if selector.entries().is_empty() || attributes.get_namespace().is_empty() {
        return true;
    }
    matches_labels(
        selector,
        if attributes.is_for_namespace() { attributes.object } else { attributes.get_namespace_object() },
    )
}

fn match_rules(rules: &[Value], criteria: &Value, attributes: &Attributes) -> Option<MatchedVersion> {
    let rules: Vec<_> = rules.iter().filter(|rule| matches_in_any_version(rule, attributes)).collect();
    let matches_version = |rule: &Value, kind: GroupVersionKind| {
        contains_or_wildcard(rule, "apiGroups", kind.group) && contains_or_wildcard(rule, "apiVersions", kind.version)
    };
    if rules.iter().any(|rule| matches_version(rule, attributes.get_kind())) {
        return Some(attributes.get_kind().into());
    }
    if rules.is_empty() || criteria.get_str("matchPolicy") == "Exact" {
        return None;
    }
    let api_versions = attributes.request.kind.list_equivalent_versions(attributes.capabilities);
    let equivalents = api_versions.iter().map(|api_version| GroupVersionKind::new(api_version, ""));
    rules.iter().find_map(|rule| equivalents.clone().find(|&kind| matches_version(rule, kind))).map(Into::into)
}

fn matches_in_any_version(rule: &Value, attributes: &Attributes) -> bool {
    let matches_resource = |pattern: &str| {
        let (resource, subresource) = pattern.split_once('/').unwrap_or((pattern, ""));
        (resource == "*" || resource == attributes.get_plural())
            && (subresource == "*" || subresource == attributes.request.kind.get_subresource())
    };
    let excluded_scope = if attributes.request.kind.is_namespaced() { "Cluster" } else { "Namespaced" };
    let names = rule.get_field("resourceNames").items();
    rule.get_field("resources").items().iter().filter_map(Value::as_str).any(matches_resource)
        && rule.get_str("scope") != excluded_scope
        && contains_or_wildcard(rule, "operations", attributes.get_operation())
        && (names.is_empty() || names.iter().any(|name| name.as_str() == Some(attributes.get_name())))
}

fn contains_or_wildcard(rule: &Value, field: &str, requested: &str) -> bool {
    rule.get_field(field).items().iter().filter_map(Value::as_str).any(|item| item == "*" || item == requested)
}
