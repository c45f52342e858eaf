//! Warnings about deprecated node labels (`pkg/api/node`).

use crdmatrix_core::{CapabilityTracker, Feature};

use crate::builtin::Cursor;

/// `GetNodeLabelDeprecatedMessage`.
pub(crate) fn get_deprecation_message(key: &str, capabilities: &CapabilityTracker) -> Option<&'static str> {
    let is_extended = || capabilities.is_enabled(Feature::MoreDeprecatedNodeLabels);
    Some(match key {
        "beta.kubernetes.io/arch" => r#"deprecated since v1.14; use "kubernetes.io/arch" instead"#,
        "beta.kubernetes.io/os" => r#"deprecated since v1.14; use "kubernetes.io/os" instead"#,
        "failure-domain.beta.kubernetes.io/region" => {
            r#"deprecated since v1.17; use "topology.kubernetes.io/region" instead"#
        }
        "failure-domain.beta.kubernetes.io/zone" => {
            r#"deprecated since v1.17; use "topology.kubernetes.io/zone" instead"#
        }
        "beta.kubernetes.io/instance-type" => {
            r#"deprecated since v1.17; use "node.kubernetes.io/instance-type" instead"#
        }
        "app.kubernetes.io/created-by" if is_extended() => "deprecated since v1.9",
        "scheduler.alpha.kubernetes.io/preferAvoidPods" if is_extended() => {
            "deprecated since v1.22; use Taints and Tolerations instead"
        }
        "node-role.kubernetes.io/master" if is_extended() => r#"use "node-role.kubernetes.io/control-plane" instead"#,
        _ => return None,
    })
}

/// Warns about the `key` of one item of `matchExpressions`.
pub(crate) fn warn_about_expression_key(expression: Cursor) {
    let key = expression.child("key");
    if let Some(message) = get_deprecation_message(key.as_str(), key.capabilities()) {
        key.warn(&format!("{} is {message}", key.as_str()));
    }
}
