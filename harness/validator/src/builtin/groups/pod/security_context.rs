//! The security contexts of a pod and its containers, and the host's namespaces.

use crdmatrix_core::{Feature, Value};
use foldhash::HashSet;

use super::app_armor::validate_app_armor_profile;
use super::context::PodContext;
use super::operating_system::validate_windows_options;
use super::seccomp::validate_seccomp_profile;
use super::traversal::{list_container_values, list_containers};
use crate::builtin::Cursor;
use crate::builtin::common::validate_range;

const IPC_SYSCTLS: &[&str] = &[
    "kernel.msg",
    "kernel.msgmax",
    "kernel.msgmnb",
    "kernel.msgmni",
    "kernel.sem",
    "kernel.shm",
    "kernel.shm_rmid_forced",
    "kernel.shmall",
    "kernel.shmmax",
    "kernel.shmmni",
];

/// `IsValidUserID` and `IsValidGroupID`.
pub(super) fn validate_user_or_group_id(id: Cursor) {
    validate_range(id, 0..=i32::MAX.into());
}

/// Validates the fields that the pod's security context shares with a container's.
fn validate_shared_fields(security_context: Cursor) {
    validate_user_or_group_id(security_context.child("runAsUser"));
    validate_user_or_group_id(security_context.child("runAsGroup"));
    if let Some(profile) = security_context.get("seccompProfile") {
        validate_seccomp_profile(profile);
    }
    if let Some(options) = security_context.get("windowsOptions") {
        validate_windows_options(options);
    }
    if let Some(profile) = security_context.get("appArmorProfile") {
        validate_app_armor_profile(profile);
    }
}

/// `ValidateSecurityContext`, on a server that allows privileged containers.
pub(super) fn validate_container_security_context(security_context: Cursor, context: PodContext) {
    validate_shared_fields(security_context);
    if let Some(proc_mount) = security_context.get("procMount") {
        proc_mount.validate_supported(&["Default", "Unmasked"]);
        if proc_mount.as_str() == "Unmasked" && context.uses_host_users() {
            proc_mount.invalid("`hostUsers` must be false to use `Unmasked`");
        }
    }
    if security_context.get("allowPrivilegeEscalation").is_none_or(Cursor::as_bool) {
        return;
    }
    if security_context.get_bool("privileged") {
        security_context.invalid("cannot set `allowPrivilegeEscalation` to false and `privileged` to true");
    }
    let capability_count = count_sys_admin_capabilities(security_context.value());
    if capability_count > 0 && !is_sys_admin_ratcheted(context) {
        for _ in 0..capability_count {
            security_context
                .invalid("cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN");
        }
    }
}

fn count_sys_admin_capabilities(security_context: &Value) -> usize {
    let added = security_context.get_field("capabilities").get_field("add").items();
    added.iter().filter(|capability| capability.as_str() == Some("CAP_SYS_ADMIN")).count()
}

fn is_sys_admin_ratcheted(context: PodContext) -> bool {
    let is_in_use = list_container_values(context.old_spec).any(|container| {
        let security_context = container.get_field("securityContext");
        security_context.get_field("allowPrivilegeEscalation").as_bool() != Some(true)
            && count_sys_admin_capabilities(security_context) > 0
    });
    is_in_use && context.spec.is_enabled(Feature::SysAdminRatcheting)
}

/// `validatePodSpecSecurityContext`.
pub(super) fn validate_pod_security_context(context: PodContext) {
    let security_context = context.spec.child("securityContext");
    validate_shared_fields(security_context);
    validate_user_or_group_id(security_context.child("fsGroup"));
    security_context.child("supplementalGroups").items().for_each(validate_user_or_group_id);
    validate_sysctls(security_context.child("sysctls"), context.spec);
    if let Some(policy) = security_context.get("fsGroupChangePolicy") {
        policy.validate_supported(&["Always", "OnRootMismatch"]);
    }
    if let Some(policy) = security_context.get("supplementalGroupsPolicy") {
        policy.validate_supported(&["Merge", "Strict"]);
    }
    if let Some(policy) = security_context.get("seLinuxChangePolicy") {
        let is_in_use = context.old_spec.get_field("securityContext").get("seLinuxChangePolicy").is_some();
        let allows_mount_option = is_in_use || policy.is_enabled(Feature::SELinuxMount);
        policy.validate_supported(if allows_mount_option { &["MountOption", "Recursive"] } else { &["Recursive"] });
    }
}

fn validate_sysctls(sysctls: Cursor, spec: Cursor) {
    let mut names = HashSet::default();
    for name in sysctls.items().map(|sysctl| sysctl.child("name")) {
        if !name.require("") {
            continue;
        }
        if !is_valid_sysctl_name(name.as_str()) {
            name.invalid(
                "must have at most 253 characters and match regex \
                 ^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$",
            );
        } else if !names.insert(name.as_str()) {
            name.duplicate();
        }
        if let Some(host_field) = find_host_namespace_field(name.as_str()).filter(|field| spec.get_bool(field)) {
            name.invalid(&format!("may not be specified when '{host_field}' is true"));
        }
    }
}

fn is_valid_sysctl_name(name: &str) -> bool {
    name.len() <= 253 && name.split(['.', '/']).all(is_lowercase_segment)
}

/// Matches `[a-z0-9]([-_a-z0-9]*[a-z0-9])?`.
pub(super) fn is_lowercase_segment(segment: &str) -> bool {
    let is_boundary = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    segment.starts_with(is_boundary)
        && segment.ends_with(is_boundary)
        && segment.chars().all(|character| is_boundary(character) || matches!(character, '-' | '_'))
}

/// Returns the field of a pod spec that shares the kernel namespace of `sysctl` with the host.
fn find_host_namespace_field(sysctl: &str) -> Option<&'static str> {
    let name = sysctl.split('*').next().unwrap_or("");
    let separator = name.chars().find(|character| matches!(character, '.' | '/'))?;
    let segments: Vec<_> = name.split(separator).collect();
    match segments[..] {
        ["net", _, ..] => Some("hostNetwork"),
        ["fs", "mqueue", _, ..] => Some("hostIPC"),
        _ => IPC_SYSCTLS.contains(&segments.join(".").as_str()).then_some("hostIPC"),
    }
}

/// Validates the fields that conflict with sharing one of the host's namespaces, or with not sharing its users.
pub(super) fn validate_host_namespaces(context: PodContext) {
    let spec = context.spec;
    if spec.get_bool("hostNetwork") {
        validate_host_network_ports(context);
    }
    if spec.get_bool("shareProcessNamespace") && spec.get_bool("hostPID") {
        let parent =
            if spec.is_enabled(Feature::ShareProcessNamespacePath) { spec } else { spec.child("securityContext") };
        parent
            .child("shareProcessNamespace")
            .invalid_value(true, "ShareProcessNamespace and HostPID cannot both be enabled");
    }
    if !context.uses_host_users() {
        validate_user_namespace(spec);
    }
}

fn validate_host_network_ports(context: PodContext) {
    for port in context.spec.child("containers").items().flat_map(|container| container.child("ports").items()) {
        let host_port = port.child("hostPort");
        if (context.is_pod() || !host_port.is_empty()) && host_port.as_int() != port.get_int("containerPort") {
            host_port.invalid("must match `containerPort` when `hostNetwork` is true");
        }
    }
}

fn validate_user_namespace(spec: Cursor) {
    let excludes_devices = spec.is_enabled(Feature::HostUsersVolumeDevices);
    let detail = if excludes_devices { "when `hostUsers` is false" } else { "when `pod.Spec.HostUsers` is false" };
    for (field, reported_field) in [("hostNetwork", "hostNetwork"), ("hostPID", "HostPID"), ("hostIPC", "HostIPC")] {
        if spec.get_bool(field) {
            spec.child(reported_field).forbidden(detail);
        }
    }
    if excludes_devices {
        for devices in list_containers(spec).filter_map(|container| container.get_nonzero("volumeDevices")) {
            devices.forbidden(detail);
        }
    }
}
