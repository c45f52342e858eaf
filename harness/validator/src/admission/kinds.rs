//! The kinds that configure admission, and which objects each of them can affect.

use crdmatrix_core::{GroupKind, GroupVersionKind, ObjectView, Value};

use super::pod_security;
use crate::builtin::matches_selector;

const fn define_kind(group: &'static str, kind: &'static str) -> GroupKind<'static> {
    GroupKind { group, kind }
}

const POLICY_GROUP: &str = "admissionregistration.k8s.io";

/// Starts the keys of the labels that configure Pod Security.
pub const POD_SECURITY_LABEL_PREFIX: &str = "pod-security.kubernetes.io/";

/// The label of a Namespace whose claims may request admin access to devices.
pub(crate) const ADMIN_ACCESS_LABEL: &str = "resource.kubernetes.io/admin-access";

/// `Namespace`.
pub const NAMESPACE: GroupKind = define_kind("", "Namespace");
/// `LimitRange`.
pub const LIMIT_RANGE: GroupKind = define_kind("", "LimitRange");
/// `ValidatingAdmissionPolicy`.
pub const VALIDATING_POLICY: GroupKind = define_kind(POLICY_GROUP, "ValidatingAdmissionPolicy");
/// `ValidatingAdmissionPolicyBinding`.
pub const VALIDATING_BINDING: GroupKind = define_kind(POLICY_GROUP, "ValidatingAdmissionPolicyBinding");
/// `MutatingAdmissionPolicy`.
pub const MUTATING_POLICY: GroupKind = define_kind(POLICY_GROUP, "MutatingAdmissionPolicy");
/// `MutatingAdmissionPolicyBinding`.
pub const MUTATING_BINDING: GroupKind = define_kind(POLICY_GROUP, "MutatingAdmissionPolicyBinding");
pub(super) const STORAGE_CLASS: GroupKind = define_kind("storage.k8s.io", "StorageClass");
pub(super) const INGRESS_CLASS: GroupKind = define_kind("networking.k8s.io", "IngressClass");

/// Returns true for a validating or mutating policy.
pub fn is_policy(kind: GroupKind) -> bool {
    kind == VALIDATING_POLICY || kind == MUTATING_POLICY
}

/// Returns true for the binding of a validating or mutating policy.
pub fn is_binding(kind: GroupKind) -> bool {
    kind == VALIDATING_BINDING || kind == MUTATING_BINDING
}

/// Returns true if no policy applies to `kind`: policies, bindings, and the reviews that are never stored.
pub fn is_exempt_from_policies(kind: GroupKind) -> bool {
    is_policy(kind) || is_binding(kind) || matches!(kind.group, "authentication.k8s.io" | "authorization.k8s.io")
}

/// Returns the `paramKind` of `policy`, if it has one.
pub fn get_param_kind(policy: &Value) -> Option<GroupVersionKind<'_>> {
    let param_kind = policy.get_field("spec").get("paramKind").filter(|param_kind| !param_kind.is_null());
    param_kind.map(GroupVersionKind::from_object)
}

/// Returns true if `binding` can select `object` as a param, given that it has the `paramKind`.
pub fn can_select_param(binding: &Value, object: &Value) -> bool {
    let (param_ref, object) = (binding.get_field("spec").get_field("paramRef"), ObjectView(object));
    ["", object.request_namespace()].contains(&param_ref.get_str("namespace"))
        && match param_ref.get_str("name") {
            "" => matches_selector(param_ref.get_field("selector"), object.metadata().get_field("labels")),
            name => name == object.name(),
        }
}

/// Returns true if `namespace` has a Pod Security label, or the label that allows admin access to devices.
pub fn has_admission_labels(namespace: &Value) -> bool {
    let labels = ObjectView(namespace).metadata().get_field("labels");
    labels.entries().iter().any(|(key, _)| key.starts_with(POD_SECURITY_LABEL_PREFIX) || key == ADMIN_ACCESS_LABEL)
}

/// Returns true if its Namespace or a LimitRange can affect `kind`: it is a Pod, has a Pod template, or is a claim.
pub fn is_subject_to_namespace_rules(kind: GroupKind) -> bool {
    pod_security::get_template_path(kind).is_some()
        || kind == define_kind("", "PersistentVolumeClaim")
        || kind.group == "resource.k8s.io" && kind.kind.starts_with("ResourceClaim")
}

/// Returns true for a StorageClass or IngressClass that is marked as the default.
pub fn is_default_class(object: &Value) -> bool {
    let keys: &[&str] = match ObjectView(object).group_kind() {
        kind if kind == STORAGE_CLASS => {
            &["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"]
        }
        kind if kind == INGRESS_CLASS => &["ingressclass.kubernetes.io/is-default-class"],
        _ => return false,
    };
    let annotations = ObjectView(object).metadata().get_field("annotations");
    keys.iter().any(|key| annotations.get_str(key) == "true")
}
