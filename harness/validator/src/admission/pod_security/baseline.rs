//! The checks of the baseline level.

use std::collections::BTreeSet;

use crdmatrix_core::go::strconv;
use crdmatrix_core::{Feature, Value};

use super::checks::{
    Check, Subject, collect_values, format_names, format_users, iter_strings, join_present, pluralize, quote_all,
};

/// In the order of upstream's check IDs.
pub(super) const CHECKS: &[Check] = &[
    check_app_armor,
    check_capabilities,
    check_host_namespaces,
    check_host_path_volumes,
    check_host_ports,
    check_handler_hosts,
    check_privileged,
    |pod| check_proc_mount(pod).filter(|_| !pod.is_restricted_since(35) && !pod.is_exempt_in_user_namespace()),
    check_selinux,
    check_seccomp,
    check_sysctls,
    check_host_process,
];

const DEFAULT_CAPABILITIES: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];

/// Each sysctl with the minor version of the standard that first allows it.
const SAFE_SYSCTLS: [(&str, i64); 14] = [
    ("kernel.shm_rmid_forced", 0),
    ("net.ipv4.ip_local_port_range", 0),
    ("net.ipv4.tcp_syncookies", 0),
    ("net.ipv4.ping_group_range", 0),
    ("net.ipv4.ip_unprivileged_port_start", 0),
    ("net.ipv4.ip_local_reserved_ports", 27),
    ("net.ipv4.tcp_keepalive_time", 29),
    ("net.ipv4.tcp_fin_timeout", 29),
    ("net.ipv4.tcp_keepalive_intvl", 29),
    ("net.ipv4.tcp_keepalive_probes", 29),
    ("net.ipv4.tcp_rmem", 32),
    ("net.ipv4.tcp_wmem", 32),
    ("net.ipv4.tcp_slow_start_after_idle", 37),
    ("net.ipv4.tcp_notsent_lowat", 37),
];

/// Returns the type of the profile `field` in `context`, if it is set and does not confine the process.
fn find_unconfined_type<'a>(context: &'a Value, field: &str) -> Option<&'a str> {
    let profile = context.get(field).filter(|profile| !profile.is_null())?;
    Some(profile.get_str("type")).filter(|name| !matches!(*name, "RuntimeDefault" | "Localhost"))
}

fn check_app_armor(pod: &Subject) -> Option<String> {
    let mut types = BTreeSet::new();
    let setters =
        pod.name_setters(|context| collect_values(&mut types, find_unconfined_type(context, "appArmorProfile")));
    let mut annotations = BTreeSet::new();
    for (key, profile) in pod.annotations.entries() {
        let profile = profile.as_str().unwrap_or_default();
        let is_allowed = matches!(profile, "" | "runtime/default") || profile.starts_with("localhost/");
        if key.starts_with("container.apparmor.security.beta.kubernetes.io/") && !is_allowed {
            annotations.insert(format!("{key}={}", strconv::quote(profile)));
        }
    }
    let annotation_noun = (!annotations.is_empty()).then(|| pluralize("annotation", annotations.len()));
    let setters = join_present([setters, annotation_noun], " and ")?;
    let values: Vec<_> = types.into_iter().chain(annotations.iter().map(String::as_str)).collect();
    let reason = pluralize("forbidden AppArmor profile", values.len());
    Some(if pod.capabilities.is_enabled(Feature::PodSecurityAppArmorFields) {
        format!("{reason} ({setters} must not set AppArmor profile type to {})", quote_all(values))
    } else {
        format!("{reason} ({})", values.join(", "))
    })
}

/// Returns the detail for the containers that add a capability outside `allowed`.
pub(super) fn check_added_capabilities(pod: &Subject, allowed: &[&str]) -> Option<String> {
    let mut forbidden = BTreeSet::new();
    let containers = pod.name_containers(|context| {
        let added = iter_strings(context.get_field("capabilities").get_field("add"));
        collect_values(&mut forbidden, added.filter(|name| !allowed.contains(name)))
    })?;
    Some(format!("{containers} must not include {} in securityContext.capabilities.add", quote_all(forbidden)))
}

fn check_capabilities(pod: &Subject) -> Option<String> {
    let detail = check_added_capabilities(pod, &DEFAULT_CAPABILITIES).filter(|_| !pod.is_restricted_since(22))?;
    Some(format!("non-default capabilities ({detail})"))
}

fn check_host_namespaces(pod: &Subject) -> Option<String> {
    let fields = ["hostNetwork", "hostPID", "hostIPC"]
        .map(|field| (pod.spec.get_field(field).as_bool() == Some(true)).then(|| format!("{field}=true")));
    Some(format!("host namespaces ({})", join_present(fields, ", ")?))
}

fn check_host_path_volumes(pod: &Subject) -> Option<String> {
    let volumes = pod.spec.get_field("volumes").items().iter().filter(|volume| !volume.get_field("hostPath").is_null());
    let volumes = format_names("volume", volumes.map(|volume| volume.get_str("name")))?;
    (!pod.is_restricted_since(0)).then(|| format!("hostPath volumes ({volumes})"))
}

fn check_host_ports(pod: &Subject) -> Option<String> {
    let (mut names, mut forbidden) = (Vec::new(), BTreeSet::new());
    for container in pod.iter_containers() {
        let ports = container.get_field("ports").items().iter().filter_map(|port| port.get_field("hostPort").as_int());
        if collect_values(&mut forbidden, ports.filter(|port| *port != 0).map(|port| port.to_string())) {
            names.push(container.get_str("name"));
        }
    }
    let (users, noun) = (format_users("container", names)?, pluralize("hostPort", forbidden.len()));
    Some(format!("hostPort ({users} {noun} {})", Vec::from_iter(forbidden).join(", ")))
}

fn check_handler_hosts(pod: &Subject) -> Option<String> {
    let (mut names, mut forbidden) = (BTreeSet::new(), BTreeSet::new());
    for container in pod.iter_containers() {
        let probes = ["livenessProbe", "readinessProbe", "startupProbe"].map(|field| container.get_field(field));
        let hooks = ["postStart", "preStop"].map(|field| container.get_field("lifecycle").get_field(field));
        for handler in probes.into_iter().chain(hooks) {
            let hosts = ["httpGet", "tcpSocket"].map(|action| handler.get_field(action).get_str("host"));
            if collect_values(&mut forbidden, hosts.into_iter().filter(|host| !host.is_empty())) {
                names.insert(container.get_str("name"));
            }
        }
    }
    let users = format_users("container", Vec::from_iter(names)).filter(|_| pod.has_revision(34))?;
    Some(format!("probe or lifecycle host ({users} {})", format_names("probe or lifecycle host", forbidden)?))
}

fn check_privileged(pod: &Subject) -> Option<String> {
    let containers = pod.name_containers(|context| context.get_field("privileged").as_bool() == Some(true))?;
    Some(format!("privileged ({containers} must not set securityContext.privileged=true)"))
}

pub(super) fn check_proc_mount(pod: &Subject) -> Option<String> {
    let mut forbidden = BTreeSet::new();
    let containers = pod.name_containers(|context| {
        collect_values(&mut forbidden, context.get_field("procMount").as_str().filter(|name| *name != "Default"))
    })?;
    Some(format!("procMount ({containers} must not set securityContext.procMount to {})", quote_all(forbidden)))
}

fn check_selinux(pod: &Subject) -> Option<String> {
    let is_allowed = |name: &str| {
        matches!(name, "" | "container_t" | "container_init_t" | "container_kvm_t")
            || (name == "container_engine_t" && pod.has_revision(31))
    };
    let (mut types, mut fields) = (BTreeSet::new(), BTreeSet::new());
    let setters = pod.name_setters(|context| {
        let options = context.get_field("seLinuxOptions");
        let has_type = collect_values(&mut types, Some(options.get_str("type")).filter(|name| !is_allowed(name)));
        let set_fields = ["user", "role"].into_iter().filter(|field| !options.get_str(field).is_empty());
        collect_values(&mut fields, set_fields) || has_type
    })?;
    let [user, role] = ["user", "role"].map(|field| fields.contains(field).then(|| format!("{field} may not be set")));
    let details = join_present([format_names("type", types), user, role], "; ")?;
    Some(format!("seLinuxOptions ({setters} set forbidden securityContext.seLinuxOptions: {details})"))
}

pub(super) fn check_seccomp_types(pod: &Subject) -> Option<String> {
    let mut types = BTreeSet::new();
    let setters =
        pod.name_setters(|context| collect_values(&mut types, find_unconfined_type(context, "seccompProfile")))?;
    Some(format!("seccompProfile ({setters} must not set securityContext.seccompProfile.type to {})", quote_all(types)))
}

fn check_seccomp(pod: &Subject) -> Option<String> {
    if pod.has_revision(19) {
        return check_seccomp_types(pod).filter(|_| !pod.is_restricted_since(19));
    }
    let container_keys = pod
        .iter_containers()
        .map(|container| format!("container.seccomp.security.alpha.kubernetes.io/{}", container.get_str("name")));
    let mut forbidden = BTreeSet::new();
    for key in container_keys.chain(["seccomp.security.alpha.kubernetes.io/pod".to_owned()]) {
        if let Some(profile) = pod.annotations.get_field(&key).as_str()
            && !matches!(profile, "runtime/default" | "docker/default")
            && !profile.starts_with("localhost/")
        {
            forbidden.insert(format!("{key}={}", strconv::quote(profile)));
        }
    }
    let noun = pluralize("annotation", forbidden.len());
    Some(format!("seccompProfile (forbidden {noun} {})", join_present(forbidden.into_iter().map(Some), ", ")?))
}

fn check_sysctls(pod: &Subject) -> Option<String> {
    let names = pod.get_pod_context().get_field("sysctls").items().iter().map(|sysctl| sysctl.get_str("name"));
    let is_safe = |name: &str| SAFE_SYSCTLS.iter().any(|&(safe, minor)| safe == name && pod.has_revision(minor));
    let forbidden = join_present(names.map(|name| (!is_safe(name)).then(|| name.to_owned())), ", ")?;
    Some(format!("forbidden sysctls ({forbidden})"))
}

fn check_host_process(pod: &Subject) -> Option<String> {
    let setters = pod
        .name_setters(|context| context.get_field("windowsOptions").get_field("hostProcess").as_bool() == Some(true))?;
    Some(format!("hostProcess ({setters} must not set securityContext.windowsOptions.hostProcess=true)"))
}
