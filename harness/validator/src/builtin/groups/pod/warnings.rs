//! The warnings on a valid Pod or pod template.

use crdmatrix_core::Feature;
use crdmatrix_core::go::strconv::quote;
use foldhash::{HashMap, HashSet};

use super::affinity::{PREFERRED, REQUIRED, list_pod_affinity_terms};
use super::resources::is_fractional;
use super::seccomp::warn_about_seccomp_annotations;
use super::traversal::list_containers;
use super::volume_warnings::warn_about_volume;
use crate::builtin::Cursor;
use crate::builtin::common::{validate_label_value, warn_about_ip};
use crate::builtin::groups::core::node_labels::{get_deprecation_message, warn_about_expression_key};

const SYSCTLS_WARNING: &str = "non-functional in v1.11+; use the \"sysctls\" field instead";
const DEPRECATED_ANNOTATIONS: [(&str, &str); 3] = [
    (
        "scheduler.alpha.kubernetes.io/critical-pod",
        "non-functional in v1.16+; use the \"priorityClassName\" field instead",
    ),
    ("security.alpha.kubernetes.io/sysctls", SYSCTLS_WARNING),
    ("security.alpha.kubernetes.io/unsafe-sysctls", SYSCTLS_WARNING),
];

/// `warningsForPodSpecAndMeta`, except for AppArmor annotations, whose warnings differ between Pods and templates.
pub(super) fn warn_about_pod(pod: Cursor) {
    let (annotations, spec) = (pod.child("metadata").child("annotations"), pod.child("spec"));
    warn_about_node_labels(spec);
    for (key, message) in DEPRECATED_ANNOTATIONS.into_iter().filter(|(key, _)| annotations.has(key)) {
        annotations.key(key).warn(message);
    }
    spec.child("volumes").items().for_each(warn_about_volume);
    warn_about_duplicates(spec.child("hostAliases"), "ip");
    warn_about_duplicates(spec.child("imagePullSecrets"), "name");
    for secret in spec.child("imagePullSecrets").items().filter(|secret| secret.get_str("name").is_empty()) {
        secret.child("name").warn("invalid empty name \"\"");
    }
    warn_about_fractional_bytes(spec.child("overhead"));
    warn_about_seccomp_annotations(annotations, spec);
    for container in list_containers(spec) {
        warn_about_fractional_bytes(container.child("resources").child("limits"));
        warn_about_fractional_bytes(container.child("resources").child("requests"));
        warn_about_hidden_variables(container.child("env"));
    }
    warn_about_ports(spec);
    if spec.get_int("terminationGracePeriodSeconds") < 0 {
        spec.child("terminationGracePeriodSeconds")
            .warn("must be >= 0; negative values are invalid and will be treated as 1");
    }
    let terms = spec.child("topologySpreadConstraints").items().chain(list_pod_affinity_terms(spec.child("affinity")));
    for term in terms.filter(|term| !term.has("labelSelector")) {
        term.child("labelSelector").warn("a null labelSelector results in matching no pod");
    }
    spec.child("dnsConfig").child("nameservers").items().for_each(warn_about_ip);
    spec.child("hostAliases").items().for_each(|alias| warn_about_ip(alias.child("ip")));
}

fn warn_about_node_labels(spec: Cursor) {
    for (key, value) in spec.child("nodeSelector").entries() {
        if let Some(message) = get_deprecation_message(key, spec.capabilities()) {
            value.warn(message);
        }
    }
    let node_affinity = spec.child("affinity").child("nodeAffinity");
    for term in node_affinity.child(REQUIRED).child("nodeSelectorTerms").items() {
        term.child("matchExpressions").items().for_each(warn_about_expression_key);
    }
    for weighted in node_affinity.child(PREFERRED).items() {
        for expression in weighted.child("preference").child("matchExpressions").items() {
            warn_about_expression_key(expression);
            expression.child("values").items().for_each(warn_about_label_value);
        }
    }
    for key in spec.child("topologySpreadConstraints").items().map(|constraint| constraint.child("topologyKey")) {
        if let Some(message) = get_deprecation_message(key.as_str(), spec.capabilities()) {
            key.warn(&format!("{} is {message}", key.as_str()));
        }
    }
}

fn warn_about_label_value(value: Cursor) {
    for message in validate_label_value(value.as_str(), value.capabilities()) {
        if value.is_enabled(Feature::NodeAffinityLabelValues) {
            value.warn(&format!("{} is invalid, {message}", value.as_str()));
        }
    }
}

fn warn_about_duplicates(list: Cursor, key_field: &'static str) {
    let mut keys = HashSet::default();
    for key in list.items().map(|item| item.child(key_field)) {
        if !keys.insert(key.as_str()) {
            key.warn(&format!("duplicate {key_field} {}", quote(key.as_str())));
        }
    }
}

fn warn_about_fractional_bytes(resources: Cursor) {
    for (name, quantity) in resources.entries() {
        if matches!(name, "memory" | "ephemeral-storage") && is_fractional(&quantity.to_quantity()) {
            quantity
                .warn(&format!("fractional byte value {} is invalid, must be an integer", quote(quantity.as_str())));
        }
    }
}

fn warn_about_hidden_variables(variables: Cursor) {
    let mut names = HashSet::default();
    for variable in variables.items() {
        let (name, value) = (variable.get_str("name"), variable.get_str("value"));
        if names.insert(name) {
            continue;
        }
        // A variable may extend its previous value, as in `PATH=$(PATH):/bin`.
        let reference = format!("$({name})");
        if value == reference || !value.contains(&reference) {
            let mentions_apply = variable.is_enabled(Feature::HiddenEnvApplyWarning);
            let suffix = if mentions_apply { ", which may be dropped when using apply" } else { "" };
            variable.warn(&format!("hides previous definition of {}{suffix}", quote(name)));
        }
    }
}

fn warn_about_ports(spec: Cursor) {
    let mut ports_by_number = HashMap::<_, Vec<Cursor>>::default();
    let mut first_port_by_name = HashMap::<_, Cursor>::default();
    for port in list_containers(spec).flat_map(|container| container.child("ports").items()) {
        let [name, protocol, host_ip] = ["name", "protocol", "hostIP"].map(|field| port.get_str(field));
        let number = port.get_int("containerPort");
        if !host_ip.is_empty() && port.get_int("hostPort") == 0 {
            port.warn(&format!(
                "hostIP set without hostPort: {{Name:{name} HostPort:0 ContainerPort:{number} Protocol:{protocol} \
                 HostIP:{host_ip}}}"
            ));
        }
        let earlier_ports = ports_by_number.entry((number, protocol)).or_default();
        for &other in earlier_ports.iter() {
            if let Some(conflict) = describe_port_conflict(port, other) {
                port.warn(&format!("{conflict} port definition with {other}"));
            }
        }
        earlier_ports.push(port);
        match first_port_by_name.get(name) {
            _ if name.is_empty() => {}
            Some(first) if port.is_enabled(Feature::DuplicatePortNameWarning) => port.warn(&format!(
                "duplicate port name {} with {first}, services and probes that select ports by name will use {first}",
                quote(name)
            )),
            Some(_) => {}
            None => _ = first_port_by_name.insert(name, port),
        }
    }
}

/// Compares two ports that have the same container port and protocol.
fn describe_port_conflict(port: Cursor, other: Cursor) -> Option<&'static str> {
    let (host_ip, other_host_ip) = (port.get_str("hostIP"), other.get_str("hostIP"));
    let (host_port, other_host_port) = (port.get_int("hostPort"), other.get_int("hostPort"));
    if host_ip == other_host_ip && host_port == other_host_port {
        Some("duplicate")
    } else if host_port == 0 || other_host_port == 0 {
        Some("overlapping")
    } else if host_port == other_host_port && host_ip.is_empty() != other_host_ip.is_empty() {
        Some("dangerously ambiguous")
    } else {
        None
    }
}
