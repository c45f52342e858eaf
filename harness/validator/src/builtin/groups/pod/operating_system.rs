//! `spec.os`, and the options that only Windows has.

use crdmatrix_core::Capability;

use super::traversal::list_containers;
use crate::builtin::Cursor;
use crate::builtin::common::{is_alphanumeric_or, validate_dns1123_subdomain};

/// The fields of a pod's or a container's security context that a Windows pod may not have.
const LINUX_SECURITY_FIELDS: &[&str] = &[
    "allowPrivilegeEscalation",
    "appArmorProfile",
    "capabilities",
    "fsGroup",
    "fsGroupChangePolicy",
    "privileged",
    "procMount",
    "readOnlyRootFilesystem",
    "runAsGroup",
    "runAsUser",
    "seLinuxChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "supplementalGroups",
    "supplementalGroupsPolicy",
];
const MAX_CREDENTIAL_SPEC_BYTES: usize = 64 * 1024;
const USER_NAME_PUNCTUATION: &str = r#""/\:;|=,+*?<>@[]"#;

fn list_security_contexts(spec: Cursor) -> impl Iterator<Item = Cursor> {
    [spec].into_iter().chain(list_containers(spec)).filter_map(|owner| owner.get("securityContext"))
}

/// `validateOS`, `validateLinux` and `validateWindows`.
pub(super) fn validate_os(spec: Cursor) {
    let Some(os) = spec.get("os") else { return };
    let name = os.child("name");
    match name.as_str() {
        "" => name.required(if os.capabilities().has(Capability::ShortMessages) { "" } else { "cannot be empty" }),
        "linux" => {
            for options in list_security_contexts(spec).filter_map(|context| context.get("windowsOptions")) {
                options.forbidden("windows options cannot be set for a linux pod");
            }
        }
        "windows" => validate_windows_pod(spec),
        _ => name.with_path_of(os).not_supported(&["linux", "windows"]),
    }
}

fn validate_windows_pod(spec: Cursor) {
    let mut forbidden_fields = vec![
        spec.get("hostUsers"),
        spec.get_nonzero("hostPID"),
        spec.get_nonzero("hostIPC"),
        spec.get("shareProcessNamespace"),
    ];
    for security_context in list_security_contexts(spec) {
        forbidden_fields.extend(LINUX_SECURITY_FIELDS.iter().map(|field| security_context.get(field)));
        forbidden_fields.push(security_context.get_nonzero("sysctls"));
    }
    forbidden_fields.into_iter().flatten().for_each(|field| field.forbidden("cannot be set for a windows pod"));
}

/// `validateWindowsHostProcessPod`.
pub(super) fn validate_host_process(spec: Cursor) {
    fn get_host_process(owner: Cursor) -> Option<Cursor> {
        owner.get("securityContext")?.get("windowsOptions")?.get("hostProcess")
    }
    let pod_value = get_host_process(spec).map(Cursor::as_bool);
    let (mut has_host_process, mut has_other_container) = (false, false);
    for host_process in list_containers(spec).map(get_host_process) {
        if let (Some(host_process), Some(pod_value)) = (host_process, pod_value)
            && host_process.as_bool() != pod_value
        {
            host_process
                .invalid(&format!("pod hostProcess value must be identical if both are specified, was {pod_value}"));
        }
        let is_host_process = host_process.map(Cursor::as_bool).or(pod_value).unwrap_or(false);
        has_host_process |= is_host_process;
        has_other_container |= !is_host_process;
    }
    if has_host_process && has_other_container {
        let detail = "If pod contains any hostProcess containers then all containers must be HostProcess containers";
        spec.invalid_value("", detail);
    }
    if has_host_process && !spec.get_bool("hostNetwork") {
        let detail = "hostNetwork must be true if pod contains any hostProcess containers";
        spec.child("hostNetwork").invalid_value(false, detail);
    }
}

/// `validateWindowsSecurityContextOptions`.
pub(super) fn validate_windows_options(options: Cursor) {
    if let Some(name) = options.get("gmsaCredentialSpecName") {
        name.validate_format(validate_dns1123_subdomain);
    }
    if let Some(credential_spec) = options.get("gmsaCredentialSpec") {
        if credential_spec.is_empty() {
            credential_spec.invalid("gmsaCredentialSpec cannot be an empty string");
        } else if credential_spec.len() > MAX_CREDENTIAL_SPEC_BYTES {
            credential_spec.invalid("gmsaCredentialSpec size must be under 64 KiB");
        }
    }
    if let Some(name) = options.get("runAsUserName") {
        validate_user_name(name);
    }
}

fn validate_user_name(name: Cursor) {
    let text = name.as_str();
    if text.is_empty() {
        return name.invalid("runAsUserName cannot be an empty string");
    } else if text.contains(|character: char| character.is_ascii_control()) {
        return name.invalid("runAsUserName cannot contain control characters");
    } else if text.matches('\\').count() > 1 {
        return name.invalid("runAsUserName cannot contain more than one backslash");
    }
    let (domain, user) = text.split_once('\\').map_or((None, text), |(domain, user)| (Some(domain), user));
    if domain.is_some_and(|domain| domain.len() >= 256) {
        name.invalid("runAsUserName's Domain length must be under 256 characters");
    }
    if domain.is_some_and(|domain| !is_netbios_name(domain) && !is_dns_name(domain)) {
        name.invalid("runAsUserName's Domain doesn't match the NetBios nor the DNS format");
    }
    if user.is_empty() {
        return name.invalid("runAsUserName's User cannot be empty");
    } else if user.len() > 104 {
        name.invalid("runAsUserName's User length must not be longer than 104 characters");
    }
    if user.trim_matches(['.', ' ']).is_empty() {
        name.invalid("runAsUserName's User cannot contain only periods or spaces");
    }
    if user.contains(|character| USER_NAME_PUNCTUATION.contains(character)) {
        name.invalid(&format!("runAsUserName's User cannot contain the following characters: {USER_NAME_PUNCTUATION}"));
    }
}

fn is_netbios_name(domain: &str) -> bool {
    (1..=15).contains(&domain.chars().count())
        && !domain.starts_with('.')
        && !domain.contains(['/', ':', '*', '?', '"', '<', '>', '|'])
}

fn is_dns_name(domain: &str) -> bool {
    domain
        .split('.')
        .all(|label| label.len() <= 63 && is_alphanumeric_or(label, "-") && label.trim_matches('-') == label)
}
