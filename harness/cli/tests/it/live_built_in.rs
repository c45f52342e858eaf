//! Tests built-in kinds on real servers: what is stored, what is cleaned up, and what must never be stored.

use std::io::ErrorKind;
use std::net::TcpListener;

use crdmatrix_validator::Mode;
use serde_json::{Value, json};

use crate::live::{MODES, NEW_VERSION, OLD_VERSION, TestServer, with_field};

pub fn build_object(api_version: &str, kind: &str, name: &str) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}})
}

fn build_pod_spec() -> Value {
    json!({"serviceAccountName": "a", "priorityClassName": "b", "containers": [{"name": "c", "image": "d"}]})
}

/// Builds a controller of Pods that are labelled `app`.
pub fn build_workload(api_version: &str, kind: &str, app: &str, pod_spec: Value) -> Value {
    let template = json!({"metadata": {"labels": {"app": app}}, "spec": pod_spec});
    let spec = json!({"selector": {"matchLabels": {"app": app}}, "template": template});
    with_field(build_object(api_version, kind, "a"), "spec", spec)
}

fn build_service(name: &str, spec: Value) -> Value {
    let service = with_field(build_object("v1", "Service", name), "spec", spec);
    if service["spec"]["ports"].is_null() { with_field(service, "spec.ports", json!([{"port": 80}])) } else { service }
}

#[test]
fn validates_updates_within_file_and_deletes_objects_with_finalizers() {
    let mut server = TestServer::start(OLD_VERSION);
    let build_deployment = |app| {
        let deployment = build_workload("apps/v1", "Deployment", app, build_pod_spec());
        with_field(deployment, "metadata.finalizers", json!(["example.com/hold"]))
    };
    let build_pod =
        |node| with_field(build_object("v1", "Pod", "a"), "spec", with_field(build_pod_spec(), "nodeName", node));
    let first = [build_deployment("x"), build_deployment("y"), build_pod("x"), build_pod("y")];
    let second = [build_deployment("y"), build_deployment("y"), build_pod("y")];
    for mode in MODES {
        assert_eq!(server.summarize_outcomes(mode, &[&first, &second]), "ok 422 ok 422 ok ok ok");
    }
}

#[test]
fn creates_namespaces_and_rejects_unserved_kinds() {
    let build_config_map =
        |namespace| with_field(build_object("v1", "ConfigMap", "a"), "metadata.namespace", namespace);
    let file =
        [build_config_map("fresh"), build_config_map("Not_Valid"), build_object("extensions/v1beta1", "Ingress", "a")];
    assert_eq!(TestServer::start(OLD_VERSION).summarize_outcomes(Mode::Apply, &[&file]), "ok 404 404");
}

#[test]
fn namespace_document_is_a_create_and_affects_no_other_plan() {
    let mut server = TestServer::start(NEW_VERSION);
    let pod = with_field(build_object("v1", "Pod", "a"), "spec", with_field(build_pod_spec(), "hostPID", true));
    let pod = [with_field(pod, "metadata.namespace", "team")];
    let namespace = build_object("v1", "Namespace", "team");
    // Only a create validates `spec.finalizers`.
    let invalid = [with_field(namespace.clone(), "spec.finalizers", json!(["not valid"]))];
    let namespace = with_field(namespace, "metadata.finalizers", json!(["example.com/hold"]));
    let enforcing = with_field(namespace, "metadata.labels", json!({"pod-security.kubernetes.io/enforce": "baseline"}));
    for mode in MODES.repeat(3) {
        assert_eq!(server.summarize_outcomes(mode, &[&pod]), "ok");
        assert_eq!(server.summarize_outcomes(mode, &[&[enforcing.clone(), enforcing.clone()], &invalid]), "ok ok 422");
    }
}

#[test]
fn node_ports_and_cluster_ips_conflict_only_within_file() {
    let with_port =
        |name, port| build_service(name, json!({"type": "NodePort", "ports": [{"port": 80, "nodePort": port}]}));
    let with_ip = |name, address| build_service(name, json!({"clusterIP": address}));
    for version in [OLD_VERSION, NEW_VERSION] {
        let mut server = TestServer::start(version);
        let files: [&[Value]; 2] =
            [&[with_port("a", 30001), with_port("b", 30001)], &[with_port("b", 30001), with_port("c", 80)]];
        assert_eq!(server.summarize_outcomes(Mode::Apply, &files), "ok 422 ok 422");
        for address in ["172.20.0.10", "10.96.0.1", "10.96.7.7", "2001:db8::1"] {
            let file = [with_ip("a", address), with_ip("a", address), with_ip("b", address), with_ip("a", "192.0.2.1")];
            assert_eq!(server.summarize_outcomes(Mode::Apply, &[&file]), "ok ok 422 422", "{address} on {version}");
            let verdicts = server.collect_verdicts(Mode::Create, &[&file]);
            assert_eq!(json!(verdicts[0].stored)["spec"]["clusterIP"], address);
            assert!(verdicts[2].causes[0].message.contains(&format!("allocate IP {address}: ")), "{:?}", verdicts[2]);
        }
        let dual_stack =
            build_service("a", json!({"ipFamilyPolicy": "RequireDualStack", "ipFamilies": ["IPv6", "IPv4"]}));
        assert_eq!(server.summarize_outcomes(Mode::Apply, &[&[dual_stack, with_ip("b", "10.0.0")]]), "ok 422");
    }
}

#[test]
fn reports_dropped_fields_and_deterministic_stored_objects() {
    let mut server = TestServer::start(OLD_VERSION);
    let pod_spec =
        with_field(with_field(build_pod_spec(), "restartPolicy", "Never"), "resourceClaims", json!([{"name": "a"}]));
    let file = [
        with_field(build_object("batch/v1", "Job", "a"), "spec.template.spec", pod_spec),
        build_service("a", json!({"type": "LoadBalancer", "externalTrafficPolicy": "Local"})),
        with_field(build_object("v1", "Secret", "a"), "stringData.password", "secret"),
    ];
    let verdicts = server.collect_verdicts(Mode::Apply, &[&file]);
    assert_eq!(verdicts[0].dropped, ["spec.template.spec.resourceClaims"]);
    assert_eq!(verdicts.iter().map(|verdict| verdict.stored.is_some()).collect::<Vec<_>>(), [true, true, true]);
    assert_eq!(server.collect_verdicts(Mode::Apply, &[&file]), verdicts);
}

#[test]
fn never_stores_webhooks_or_api_services_or_modifies_system_objects() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let webhook = json!({
        "name": "a.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None",
        "clientConfig": {"url": format!("https://{}", listener.local_addr().unwrap())},
        "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"]}],
    });
    let build_webhooks =
        |kind| with_field(build_object("admissionregistration.k8s.io/v1", kind, "a"), "webhooks", json!([webhook]));
    let api_service_spec =
        json!({"group": "example.com", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1});
    let objects = [
        build_webhooks("MutatingWebhookConfiguration"),
        build_webhooks("ValidatingWebhookConfiguration"),
        with_field(build_object("apiregistration.k8s.io/v1", "APIService", "v1.example.com"), "spec", api_service_spec),
        build_object("v1", "Namespace", "default"),
        with_field(build_object("scheduling.k8s.io/v1", "PriorityClass", "system-node-critical"), "value", 2000001000),
    ];
    let mut server = TestServer::start(NEW_VERSION);
    for object in objects {
        let file = [object.clone(), object.clone(), build_object("v1", "ConfigMap", "a")];
        assert_eq!(server.summarize_outcomes(Mode::Apply, &[&file]), "ok skip ok", "{object}");
    }
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}
