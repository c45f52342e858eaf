//! The rules that select the requests for a webhook or a policy.

use crdmatrix_core::Feature;
use foldhash::HashSet;

use crate::builtin::Cursor;
use crate::builtin::common::{has_wildcard, report_invalid_as, validate_sole_wildcard};

/// The resources that are never stored, by group.
const VIRTUAL_RESOURCES: [(&str, &[&str]); 2] = [
    ("authentication.k8s.io", &["selfsubjectreviews", "tokenreviews"]),
    (
        "authorization.k8s.io",
        &["localsubjectaccessreviews", "selfsubjectaccessreviews", "selfsubjectrulesreviews", "subjectaccessreviews"],
    ),
];

/// `validateRuleWithOperations`.
pub(super) fn validate_rule(rule: Cursor) {
    let (operations, groups, versions) = (rule.child("operations"), rule.child("apiGroups"), rule.child("apiVersions"));
    operations.require("");
    if has_wildcard(operations) && operations.len() > 1 {
        let detail = "if '*' is present, must not specify other operations";
        report_invalid_as(operations, "[]admissionregistration.OperationType", detail);
    }
    for operation in operations.items() {
        operation.validate_supported(&["*", "CONNECT", "CREATE", "DELETE", "UPDATE"]);
    }
    groups.require("");
    validate_sole_wildcard(groups, "API groups");
    versions.require("");
    validate_sole_wildcard(versions, "API versions");
    for version in versions.items() {
        version.require("");
    }
    validate_resources(rule.child("resources"));
    rule.child("scope").validate_supported(&["*", "Cluster", "Namespaced"]);
}

fn validate_resources(resources: Cursor) {
    resources.require("");
    let mut seen = HashSet::default();
    let mut last_plain_resource = "*";
    for resource in resources.items().filter(|resource| resource.require("")) {
        let text = resource.as_str();
        let Some((name, subresource)) = text.split_once('/') else {
            last_plain_resource = text;
            continue;
        };
        for wildcard in [format!("{name}/*"), format!("*/{subresource}")] {
            if seen.contains(wildcard.as_str()) {
                resource.invalid(&format!("if '{wildcard}' is present, must not specify {text}"));
            }
        }
        seen.insert(text);
    }
    if resources.len() > 1 && seen.contains("*/*") {
        resources.invalid("if '*/*' is present, must not specify other resources");
    }
    // Upstream considers only the last resource without a subresource.
    if has_wildcard(resources) && last_plain_resource != "*" {
        resources.invalid("if '*' is present, must not specify other resources without subresources");
    }
}

pub(super) fn warn_about_excluded_resources(rule: Cursor) {
    let (groups, resources) = (rule.child("apiGroups"), rule.child("resources"));
    if has_wildcard(groups) || has_wildcard(resources) {
        return;
    }
    for (group, names) in VIRTUAL_RESOURCES {
        let is_named = |name: &&&str| groups.contains_str(group) && resources.contains_str(name);
        for name in names.iter().filter(is_named) {
            if rule.is_enabled(Feature::ExcludeAdmissionWebhookVirtualResources) {
                rule.warn(&format!(
                    "{name}.{group} is excluded from admission webhooks; this rule will have no effect"
                ));
            }
        }
    }
}
