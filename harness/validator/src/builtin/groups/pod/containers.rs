//! The three lists of containers in a pod spec.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::context::PodContext;
use super::env::{validate_env_from, validate_env_var};
use super::mounts::{validate_volume_devices, validate_volume_mounts};
use super::probes::{PROBE_FIELDS, validate_probes_and_lifecycle};
use super::resources::{list_claim_names, validate_claim_references, validate_container_resources};
use super::restart_policy;
use super::security_context::validate_container_security_context;
use super::traversal::is_sidecar;
use super::volumes::Volumes;
use crate::builtin::Cursor;
use crate::builtin::common::{validate_dns1123_label, validate_port_name, validate_port_number};

const EPHEMERAL_MESSAGE: &str = "cannot be set for an Ephemeral Container";

/// What a container can refer to.
struct ContainerScope<'a> {
    pod: PodContext<'a>,
    volumes: Volumes<'a>,
    claim_names: BTreeSet<&'a str>,
}

pub(super) fn validate_all_containers<'a>(pod: PodContext<'a>, volumes: Volumes<'a>) {
    let scope = ContainerScope { pod, volumes, claim_names: list_claim_names(pod.spec) };
    let mut names = HashSet::default();
    validate_regular_containers(&scope, &mut names);
    validate_init_containers(&scope, &mut names);
    validate_ephemeral_containers(&scope);
}

fn validate_regular_containers<'a>(scope: &ContainerScope<'a>, names: &mut HashSet<&'a str>) {
    let containers = scope.pod.spec.child("containers");
    containers.require("");
    for container in containers.items() {
        validate_container(container, scope);
        if !names.insert(container.get_str("name")) {
            container.child("name").duplicate();
        }
        validate_probes_and_lifecycle(container, scope.pod);
        restart_policy::validate_regular_restart_policy(container);
    }
    validate_unique_host_ports(containers.items());
}

fn validate_init_containers<'a>(scope: &ContainerScope<'a>, names: &mut HashSet<&'a str>) {
    let containers = scope.pod.spec.child("initContainers");
    for container in containers.items() {
        validate_container(container, scope);
        restart_policy::validate_init_restart_policy(container);
        let name = container.child("name");
        if names.contains(name.as_str()) {
            name.duplicate();
        } else if !name.is_empty() {
            names.insert(name.as_str());
        }
        // Upstream checks each init container as a list of one.
        validate_unique_host_ports([container.with_path_of(containers.index(0))]);
        if is_sidecar(container.value()) {
            validate_probes_and_lifecycle(container, scope.pod);
            continue;
        }
        for field in ["lifecycle"].into_iter().chain(PROBE_FIELDS).filter_map(|field| container.get(field)) {
            field.forbidden("may not be set for init containers without restartPolicy=Always");
        }
        restart_policy::validate_init_resize_policy(container.child("resizePolicy"));
    }
}

fn validate_ephemeral_containers(scope: &ContainerScope) {
    let spec = scope.pod.spec;
    let Some(containers) = spec.get_nonzero("ephemeralContainers") else { return };
    let targets = spec.child("containers").items().chain(spec.child("initContainers").items());
    let target_names: HashSet<_> = targets.map(|container| container.get_str("name")).collect();
    let mut names = target_names.clone();
    for container in containers.items() {
        validate_container(container, scope);
        validate_image_padding(container);
        if !names.insert(container.get_str("name")) {
            container.child("name").duplicate();
        }
        if let Some(target) = container.get_nonzero("targetContainerName")
            && !target_names.contains(target.as_str())
        {
            target.not_found();
        }
        validate_ephemeral_fields(container);
    }
}

fn validate_ephemeral_fields(container: Cursor) {
    let forbidden_fields = ["ports", "resizePolicy", "restartPolicy", "restartPolicyRules", "lifecycle"];
    let present_fields = forbidden_fields.into_iter().chain(PROBE_FIELDS).filter_map(|field| container.get(field));
    for field in present_fields.chain(container.get_nonzero("resources")) {
        field.forbidden(EPHEMERAL_MESSAGE);
    }
    for mount in container.child("volumeMounts").items() {
        for sub_path in ["subPath", "subPathExpr"].into_iter().filter_map(|field| mount.get_nonzero(field)) {
            sub_path.forbidden(EPHEMERAL_MESSAGE);
        }
    }
}

/// `validateContainerCommon`.
fn validate_container(container: Cursor, scope: &ContainerScope) {
    if container.child("name").require("") {
        container.child("name").validate_format(validate_dns1123_label);
    }
    container.child("image").require("");
    container.child("terminationMessagePolicy").validate_enum(&["File", "FallbackToLogsOnError"]);
    validate_ports(container.child("ports"));
    container.child("env").items().for_each(validate_env_var);
    validate_env_from(container.child("envFrom"));
    validate_volume_mounts(container, &scope.volumes);
    validate_volume_devices(container, &scope.volumes);
    validate_pull_policy(container.child("imagePullPolicy"));
    validate_container_resources(container.child("resources"));
    validate_claim_references(container.child("resources").child("claims"), &scope.claim_names);
    restart_policy::validate_resize_policy(container.child("resizePolicy"), scope.pod);
    if let Some(security_context) = container.get("securityContext") {
        validate_container_security_context(security_context, scope.pod);
    }
}

pub(super) fn validate_pull_policy(policy: Cursor) {
    policy.validate_enum(&["Always", "IfNotPresent", "Never"]);
}

/// `validateContainerOnlyForPod`. A template may have a blank image, for an admission plugin to replace.
pub(super) fn validate_image_padding(container: Cursor) {
    let image = container.child("image");
    if image.as_str().trim() != image.as_str() {
        image.invalid("must not have leading or trailing whitespace");
    }
}

fn validate_ports(ports: Cursor) {
    let mut names = HashSet::default();
    for port in ports.items() {
        if let Some(name) = port.get_nonzero("name") {
            let messages = validate_port_name(name.as_str(), name.capabilities());
            if messages.is_empty() && !names.insert(name.as_str()) {
                name.duplicate();
            }
            name.invalid_for_each(messages);
        }
        if port.child("containerPort").require("") {
            validate_port_number(port.child("containerPort"));
        }
        if let Some(host_port) = port.get_nonzero("hostPort") {
            validate_port_number(host_port);
        }
        port.child("protocol").validate_enum(&["SCTP", "TCP", "UDP"]);
    }
}

/// `checkHostPortConflicts`.
fn validate_unique_host_ports<'a>(containers: impl IntoIterator<Item = Cursor<'a>>) {
    let mut bindings = HashSet::default();
    for port in containers.into_iter().flat_map(|container| container.child("ports").items()) {
        let Some(host_port) = port.get_nonzero("hostPort") else { continue };
        let binding = format!("{}/{}/{}", port.get_str("protocol"), port.get_str("hostIP"), host_port.as_int());
        if let Some(duplicate) = bindings.replace(binding) {
            host_port.duplicate_value(duplicate);
        }
    }
}
