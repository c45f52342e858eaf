//! Validates a Service after its addresses and ports are allocated.

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};
use foldhash::HashSet;

use super::cluster_ips::{CHANGED_MESSAGE, validate_cluster_ips_update};
use super::spec::ServiceSpec;
use crate::builtin::Cursor;
use crate::builtin::common::*;
use crate::builtin::groups::core::endpoints::{validate_endpoint_ip, validate_port};

pub(super) const TOPOLOGY_HINTS_ANNOTATION: &str = "service.kubernetes.io/topology-aware-hints";
pub(super) const TOPOLOGY_MODE_ANNOTATION: &str = "service.kubernetes.io/topology-mode";
const SOURCE_RANGES_ANNOTATION: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
const LOAD_BALANCER_ONLY_MESSAGE: &str = "may only be used when `type` is 'LoadBalancer'";
const TRAFFIC_POLICIES: &[&str] = &["Cluster", "Local"];
const KUBELET_PORT: i64 = 10_250;
const MAX_AFFINITY_SECONDS: i64 = 86_400;

pub(crate) fn validate_service_name(name: &str, is_prefix: bool, capabilities: &CapabilityTracker) -> Vec<String> {
    let messages = validate_dns1035_name(name, is_prefix, capabilities);
    if !messages.is_empty() && capabilities.is_enabled(Feature::RelaxedServiceNameValidation) {
        return validate_dns_label_name(name, is_prefix, capabilities);
    }
    messages
}

pub(super) fn validate_new_service(service: Cursor) {
    validate_object_meta(service, &validate_service_name);
    validate_service(service);
}

pub(super) fn validate_update(service: Cursor, old: Cursor) {
    let (spec, old_spec) = (service.child("spec"), old.child("spec"));
    validate_object_meta_update(service);
    validate_cluster_ips_update(spec, old_spec);
    let class = spec.child("loadBalancerClass");
    let stays_load_balancer = spec.value().is_load_balancer() && old_spec.value().is_load_balancer();
    if stays_load_balancer && class.value() != old_spec.child("loadBalancerClass").value() {
        report_invalid_as(class, "*string", CHANGED_MESSAGE);
    }
    validate_load_balancer_class(spec);
    let keeps_health_check = spec.value().needs_health_check() && old_spec.value().needs_health_check();
    if keeps_health_check && spec.get_int("healthCheckNodePort") != old_spec.get_int("healthCheckNodePort") {
        spec.child("healthCheckNodePort").forbidden(IMMUTABLE_MESSAGE);
    }
    if !service.is_enabled(Feature::ServiceNameValidatedOnCreate) {
        validate_object_meta(service, &validate_service_name);
    }
    validate_service(service);
}

/// The cluster IP fields of a type other than ExternalName have passed validation during allocation.
fn validate_service(service: Cursor) {
    let [mode, hints] = [TOPOLOGY_MODE_ANNOTATION, TOPOLOGY_HINTS_ANNOTATION].map(|key| get_annotation(service, key));
    if mode.is_present() && hints.is_present() && mode.as_str() != hints.as_str() {
        mode.invalid(&format!("must match annotations[{TOPOLOGY_HINTS_ANNOTATION}] when both are specified"));
    }
    let spec = service.child("spec");
    validate_type(spec);
    validate_ports(spec);
    validate_labels(spec.child("selector"));
    validate_session_affinity(spec);
    for ip in spec.child("externalIPs").items() {
        if validate_legacy_ip(ip).is_some() {
            validate_endpoint_ip(ip);
        }
    }
    validate_source_ranges(service);
    if let Some(flag) = spec.get("allocateLoadBalancerNodePorts").filter(|_| !spec.value().is_load_balancer()) {
        flag.forbidden(LOAD_BALANCER_ONLY_MESSAGE);
    }
    validate_load_balancer_class(spec);
    validate_traffic_policies(spec);
}

fn validate_type(spec: Cursor) {
    spec.child("type").validate_enum(&["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]);
    if spec.value().uses_node_ports() && spec.value().is_headless() {
        let detail = format!("may not be set to 'None' for {} services", spec.get_str("type"));
        spec.child("clusterIPs").index(0).invalid(&detail);
    }
    if !spec.value().is_external_name() {
        return;
    }
    for field in [spec.get_nonzero("clusterIPs"), spec.get_nonzero("ipFamilies"), spec.get("ipFamilyPolicy")] {
        field.inspect(|field| field.forbidden("may not be set for ExternalName services"));
    }
    let name = spec.get_str("externalName");
    let name = Value::from(name.strip_suffix('.').unwrap_or(name));
    let name = spec.child("externalName").with_value(&name);
    if name.require("") {
        name.validate_format(validate_dns1123_subdomain);
    }
}

fn validate_ports(spec: Cursor) {
    let ports = spec.child("ports");
    if !spec.value().is_headless() && !spec.value().is_external_name() {
        ports.require("");
    }
    let (mut names, mut numbers, mut node_ports) = (HashSet::default(), HashSet::default(), HashSet::default());
    for port in ports.items() {
        let (number, protocol) = (port.get_int("port"), port.get_str("protocol"));
        if number == KUBELET_PORT && spec.value().is_load_balancer() && !spec.is_enabled(Feature::KubeletPortExposure) {
            port.invalid_value(number, &format!("may not expose port {number} externally since it is used by kubelet"));
        }
        validate_port(port, ports.len() > 1);
        validate_port_number_or_name(port.child("targetPort"));
        if let Some(name) = port.get_nonzero("name").filter(|name| !names.insert(name.as_str())) {
            name.duplicate();
        }
        if let Some(node_port) = port.get_nonzero("nodePort") {
            if spec.get_str("type") == "ClusterIP" {
                node_port.forbidden("may not be used when `type` is 'ClusterIP'");
            }
            if !node_ports.insert((protocol, node_port.as_int())) {
                node_port.duplicate();
            }
        }
        if !numbers.insert((protocol, number)) {
            let key: Map = [("port", number.into()), ("protocol", protocol.into())].into_iter().collect();
            port.duplicate_value(format_as(port.with_value(&key.into()), "core.ServicePort"));
        }
    }
}

fn validate_session_affinity(spec: Cursor) {
    spec.child("sessionAffinity").validate_enum(&["ClientIP", "None"]);
    let timeout = spec.child("sessionAffinityConfig").child("clientIP").child("timeoutSeconds");
    if spec.get_str("sessionAffinity") == "ClientIP" && !(1..=MAX_AFFINITY_SECONDS).contains(&timeout.as_int()) {
        timeout.invalid(&format!("must be greater than 0 and less than {MAX_AFFINITY_SECONDS}"));
    }
}

fn validate_source_ranges(service: Cursor) {
    let spec = service.child("spec");
    let list = spec.child("loadBalancerSourceRanges").with_path_of(spec.child("LoadBalancerSourceRanges"));
    let annotation = get_annotation(service, SOURCE_RANGES_ANNOTATION);
    let (field, ranges): (_, Vec<_>) = if !list.is_empty() {
        (list, list.items().map(|range| (range, range.as_str())).collect())
    } else if annotation.as_str().trim().is_empty() {
        (annotation, Vec::new())
    } else {
        (annotation, annotation.as_str().split(',').map(|range| (annotation, range)).collect())
    };
    if field.is_present() && !spec.value().is_load_balancer() {
        field.forbidden(LOAD_BALANCER_ONLY_MESSAGE);
    }
    if ranges.iter().any(|(_, range)| Cidr::parse(range.trim()).is_none()) && !spec.is_enabled(Feature::CidrValueErrors)
    {
        let texts: Vec<_> = ranges.iter().map(|(_, range)| *range).collect();
        let value = if list.is_empty() { annotation.as_str().into() } else { format!("[{}]", texts.join(" ")) };
        return field.invalid_value(value, "must be a list of IP ranges. For example, 10.240.0.0/24,10.250.0.0/24 ");
    }
    for (location, range) in ranges {
        validate_legacy_cidr(location.with_value(&range.trim().into()));
    }
}

fn validate_load_balancer_class(spec: Cursor) {
    match spec.get("loadBalancerClass") {
        Some(class) if spec.value().is_load_balancer() => class.validate_format(validate_qualified_name),
        Some(class) => class.forbidden(LOAD_BALANCER_ONLY_MESSAGE),
        None => {}
    }
}

fn validate_traffic_policies(spec: Cursor) {
    let external_policy = spec.child("externalTrafficPolicy");
    if spec.value().is_externally_accessible() {
        external_policy.validate_enum(TRAFFIC_POLICIES);
    } else if !external_policy.is_empty() {
        external_policy.invalid("may only be set for externally-accessible services");
    }
    match spec.get_nonzero("healthCheckNodePort") {
        Some(port) if spec.value().needs_health_check() => validate_port_number(port),
        Some(port) => {
            port.invalid("may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'")
        }
        None => {}
    }
    if let Some(policy) = spec.get("internalTrafficPolicy") {
        policy.validate_supported(TRAFFIC_POLICIES);
    }
    match spec.get("trafficDistribution").filter(|distribution| distribution.as_str() != "PreferClose") {
        Some(distribution) if spec.is_enabled(Feature::PreferSameTrafficDistribution) => {
            distribution.validate_supported(&["PreferClose", "PreferSameZone", "PreferSameNode"]);
        }
        Some(distribution) => distribution.not_supported(&["PreferClose"]),
        None => {}
    }
}
