//! The checks that the restricted level adds to the baseline.

use std::collections::BTreeSet;

use crdmatrix_core::Value;

use super::baseline;
use super::checks::{Check, Subject, format_names, format_users, iter_strings, join_present};

/// In the order of upstream's check IDs.
pub(super) const CHECKS: &[Check] = &[
    |pod| check_privilege_escalation(pod).filter(|_| pod.has_revision(8) && !pod.is_exempt_as_windows_pod()),
    |pod| check_capabilities(pod).filter(|_| pod.has_revision(22) && !pod.is_exempt_as_windows_pod()),
    |pod| baseline::check_proc_mount(pod).filter(|_| pod.has_revision(35)),
    check_volumes,
    |pod| check_run_as_non_root(pod).filter(|_| !pod.is_exempt_in_user_namespace()),
    |pod| check_run_as_user(pod).filter(|_| pod.has_revision(23) && !pod.is_exempt_in_user_namespace()),
    |pod| check_seccomp(pod).filter(|_| pod.has_revision(19) && !pod.is_exempt_as_windows_pod()),
];

const ALLOWED_VOLUME_TYPES: [&str; 9] = [
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

fn check_privilege_escalation(pod: &Subject) -> Option<String> {
    let containers =
        pod.name_containers(|context| context.get_field("allowPrivilegeEscalation").as_bool() != Some(false))?;
    Some(format!(
        "allowPrivilegeEscalation != false ({containers} must set securityContext.allowPrivilegeEscalation=false)"
    ))
}

fn check_capabilities(pod: &Subject) -> Option<String> {
    let dropped = pod
        .name_containers(|context| {
            !iter_strings(context.get_field("capabilities").get_field("drop")).any(|name| name == "ALL")
        })
        .map(|containers| format!(r#"{containers} must set securityContext.capabilities.drop=["ALL"]"#));
    let added = baseline::check_added_capabilities(pod, &["NET_BIND_SERVICE"]);
    Some(format!("unrestricted capabilities ({})", join_present([dropped, added], "; ")?))
}

fn check_volumes(pod: &Subject) -> Option<String> {
    let (mut names, mut types) = (Vec::new(), BTreeSet::new());
    for volume in pod.spec.get_field("volumes").items() {
        // Validation allows at most one source.
        let source = volume.entries().iter().find(|(_, source)| source.as_map().is_some());
        let volume_type = source.map_or("unknown", |(name, _)| name);
        if !ALLOWED_VOLUME_TYPES.contains(&volume_type) {
            names.push(volume.get_str("name"));
            types.insert(volume_type);
        }
    }
    let (users, types) = (format_users("volume", names)?, format_names("restricted volume type", types)?);
    Some(format!("restricted volume types ({users} {types})"))
}

/// Names the containers for which neither they nor the Pod set `field`.
fn name_containers_without(pod: &Subject, field: &str) -> Option<String> {
    let is_unset = |context: &Value| context.get_field(field).is_null();
    pod.name_containers(is_unset).filter(|_| is_unset(pod.get_pod_context()))
}

fn check_run_as_non_root(pod: &Subject) -> Option<String> {
    let detail = match pod.name_setters(|context| context.get_field("runAsNonRoot").as_bool() == Some(false)) {
        Some(setters) => format!("{setters} must not set securityContext.runAsNonRoot=false"),
        None => format!(
            "pod or {} must set securityContext.runAsNonRoot=true",
            name_containers_without(pod, "runAsNonRoot")?
        ),
    };
    Some(format!("runAsNonRoot != true ({detail})"))
}

fn check_run_as_user(pod: &Subject) -> Option<String> {
    let setters = pod.name_setters(|context| context.get_field("runAsUser").as_int() == Some(0))?;
    Some(format!("runAsUser=0 ({setters} must not set runAsUser=0)"))
}

fn check_seccomp(pod: &Subject) -> Option<String> {
    baseline::check_seccomp_types(pod).or_else(|| {
        let containers = name_containers_without(pod, "seccompProfile")?;
        let requirement = r#"must set securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost""#;
        Some(format!("seccompProfile (pod or {containers} {requirement})"))
    })
}
