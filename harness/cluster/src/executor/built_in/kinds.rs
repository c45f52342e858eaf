//! Classifies built-in kinds by what a stored object does to the server.

use crdmatrix_core::{GroupKind, ObjectView, Value};

/// The effect of storing an object, beyond later requests for the same object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum StorageEffect {
    None,
    /// It reserves or provides cluster IPs and node ports.
    ServiceNetwork,
    /// Admission plugins read it while they handle other requests.
    Admission,
    /// The server would connect to an address in it, or act on another object. It is never stored.
    Unsafe,
}

impl StorageEffect {
    pub fn from_object(object: &Value) -> Self {
        let GroupKind { group, kind } = ObjectView(object).group_kind();
        match (group, kind) {
            ("admissionregistration.k8s.io", "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration")
            | ("apiregistration.k8s.io", _)
            | ("", "Binding") => Self::Unsafe,
            ("", "Service") | ("networking.k8s.io", "IPAddress" | "ServiceCIDR") => Self::ServiceNetwork,
            ("", "Namespace" | "LimitRange" | "ResourceQuota")
            | ("admissionregistration.k8s.io" | "flowcontrol.apiserver.k8s.io", _)
            | ("networking.k8s.io", "IngressClass")
            | ("node.k8s.io", "RuntimeClass")
            | ("scheduling.k8s.io", "PriorityClass")
            | ("storage.k8s.io", "StorageClass") => Self::Admission,
            _ => Self::None,
        }
    }
}

pub(super) fn is_core_kind(object: &Value, kind: &str) -> bool {
    ObjectView(object).group_kind() == GroupKind { group: "", kind }
}
