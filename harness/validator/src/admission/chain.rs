//! The order of the admission plugins.

use super::default_plugins::{
    DefaultIngressClass, DefaultStorageClass, DefaultTolerationSeconds, PersistentVolumeClaimResize,
    StorageObjectInUseProtection, TaintNodesByCondition,
};
use super::limit_ranger::LimitRanger;
use super::namespace_lifecycle::NamespaceLifecycle;
use super::pod_security::PodSecurity;
use super::policy::{MutatingAdmissionPolicy, ValidatingAdmissionPolicy};
use super::subject_restriction::CertificateSubjectRestriction;
use crate::rest::AdmissionPlugin;

/// The enabled plugins, in the order of upstream's `AllOrderedPlugins`.
pub(crate) const ADMISSION_CHAIN: &[&dyn AdmissionPlugin] = &[
    &NamespaceLifecycle,
    &LimitRanger,
    &TaintNodesByCondition,
    &PodSecurity,
    &DefaultTolerationSeconds,
    &DefaultStorageClass,
    &StorageObjectInUseProtection,
    &PersistentVolumeClaimResize,
    &CertificateSubjectRestriction,
    &DefaultIngressClass,
    &MutatingAdmissionPolicy,
    &ValidatingAdmissionPolicy,
];

/// The plugins before the two for policies. They run again after a policy has changed the object.
pub(super) const REINVOKED_PLUGINS: &[&dyn AdmissionPlugin] = ADMISSION_CHAIN.split_at(ADMISSION_CHAIN.len() - 2).0;

/// Returns the chain with `plugin` instead of its last one, `ValidatingAdmissionPolicy`.
pub(crate) fn replace_validating_policies(plugin: &dyn AdmissionPlugin) -> Vec<&dyn AdmissionPlugin> {
    let mut chain: Vec<&dyn AdmissionPlugin> = ADMISSION_CHAIN.to_vec();
    chain.pop();
    chain.push(plugin);
    chain
}
