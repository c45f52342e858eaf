//! The validation of a whole pod spec.

use foldhash::HashSet;

use super::context::PodContext;
use super::{
    affinity, containers, dns, env, operating_system, pod_resources, resources, security_context, tolerations,
    topology_spread, volumes,
};
use crate::builtin::Cursor;
use crate::builtin::common::{validate_dns1123_subdomain, validate_labels, validate_qualified_name, validate_range};

/// `ValidatePodSpec`.
pub(super) fn validate_pod_spec(context: PodContext) {
    let spec = context.spec;
    let valid_volumes = volumes::validate_volumes(context);
    resources::validate_pod_claims(context);
    containers::validate_all_containers(context, valid_volumes);
    env::validate_file_key_volumes(spec);
    pod_resources::validate_pod_resources(spec);
    spec.child("restartPolicy").validate_enum(&["Always", "OnFailure", "Never"]);
    if let Some(deadline) = spec.get("activeDeadlineSeconds") {
        validate_range(deadline, 1..=i32::MAX.into());
    }
    security_context::validate_pod_security_context(context);
    security_context::validate_host_namespaces(context);
    operating_system::validate_host_process(spec);
    operating_system::validate_os(spec);
    dns::validate_dns(spec);
    dns::validate_hostname(spec);
    dns::validate_host_aliases(spec.child("hostAliases"));
    validate_object_references(spec);
    validate_scheduling(spec);
    for gate in spec.child("readinessGates").items() {
        gate.child("conditionType").validate_format(validate_qualified_name);
    }
}

fn validate_object_references(spec: Cursor) {
    let names = ["serviceAccountName", "nodeName", "priorityClassName"].map(|field| spec.get_nonzero(field));
    for name in names.into_iter().flatten().chain(spec.get("runtimeClassName")) {
        name.validate_format(validate_dns1123_subdomain);
    }
}

fn validate_scheduling(spec: Cursor) {
    validate_labels(spec.child("nodeSelector"));
    if let Some(affinity) = spec.get("affinity") {
        affinity::validate_affinity(affinity);
    }
    let mut gate_names = HashSet::default();
    for name in spec.child("schedulingGates").items().map(|gate| gate.child("name").with_path_of(gate)) {
        name.validate_format(validate_qualified_name);
        if !gate_names.insert(name.as_str()) {
            name.duplicate();
        }
    }
    topology_spread::validate_topology_spread(spec.child("topologySpreadConstraints"));
    tolerations::validate_tolerations(spec.child("tolerations"));
    if let Some(policy) = spec.get("preemptionPolicy") {
        validate_preemption_policy(policy);
    }
    if let Some(overhead) = spec.get("overhead") {
        resources::validate_overhead(overhead);
    }
}

/// `ValidatePreemptionPolicy`.
pub(crate) fn validate_preemption_policy(policy: Cursor) {
    policy.validate_enum(&["PreemptLowerPriority", "Never"]);
}
