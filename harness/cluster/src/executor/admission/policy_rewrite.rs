//! Rewrites a policy so that it exempts crdmatrix's own requests, and treats the input's documents as before.

use crdmatrix_core::Value;
use serde_json::{Map, Value as Json, json};

use crate::api::BARRIER_NAMESPACE;

/// Returns `policy` without the barrier namespace and without the requests that no document is sent as: deletions,
/// the finalization of a Namespace and status updates of a CRD. The result is valid if and only if `policy` is.
pub(super) fn exempt_own_requests(policy: &Value) -> Value {
    let rewrite = || {
        let mut policy = serde_json::to_value(policy).ok()?;
        let constraints = policy.pointer_mut("/spec/matchConstraints")?.as_object_mut()?;
        let requirement =
            json!({"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": [BARRIER_NAMESPACE]});
        let selector = get_or_insert(constraints, "namespaceSelector", json!({})).as_object_mut()?;
        get_or_insert(selector, "matchExpressions", json!([])).as_array_mut()?.push(requirement);
        get_or_insert(constraints, "excludeResourceRules", json!([])).as_array_mut()?.extend([
            build_rule("DELETE", "*", "*/*"),
            build_rule("UPDATE", "", "namespaces/finalize"),
            build_rule("UPDATE", "apiextensions.k8s.io", "customresourcedefinitions/status"),
        ]);
        serde_json::from_value(policy).ok()
    };
    // A policy of another shape is invalid, and is never in force.
    rewrite().unwrap_or_else(|| policy.clone())
}

fn build_rule(operation: &str, group: &str, resource: &str) -> Json {
    json!({"operations": [operation], "apiGroups": [group], "apiVersions": ["*"], "resources": [resource]})
}

fn get_or_insert<'a>(map: &'a mut Map<String, Json>, key: &str, default: Json) -> &'a mut Json {
    let value = map.entry(key).or_insert(Json::Null);
    if value.is_null() {
        *value = default;
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appends_to_the_selector_and_the_exclusions() {
        let rules = json!([build_rule("*", "apps", "deployments")]);
        let constraints = json!({
            "namespaceSelector": {"matchLabels": {"a": "b"}}, "resourceRules": rules, "excludeResourceRules": rules,
        });
        let policy = serde_json::from_value(json!({"spec": {"matchConstraints": constraints}})).unwrap();
        let rewritten = serde_json::to_value(exempt_own_requests(&policy)).unwrap();
        let constraints = &rewritten["spec"]["matchConstraints"];
        assert_eq!(constraints["resourceRules"], rules);
        assert_eq!(constraints["excludeResourceRules"][0], rules[0]);
        assert_eq!(constraints["excludeResourceRules"][1]["operations"], json!(["DELETE"]));
        assert_eq!(constraints["namespaceSelector"]["matchLabels"], json!({"a": "b"}));
        assert_eq!(constraints["namespaceSelector"]["matchExpressions"][0]["values"], json!([BARRIER_NAMESPACE]));
    }
}
