//! Tests the kind and container backends on a real container engine. Run with `cargo test -- --ignored engine::`.
//! Uses the official images unless `CRDMATRIX_TEST_NODE_IMAGE` and `CRDMATRIX_TEST_SERVER_IMAGE` override them.

use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::live::{build_crd, build_resource, with_field};
use crate::live_built_in::{build_object, build_workload};
use crate::process::{ChildProcess, TestEnvironment, wait_until};
use crate::servers::create_long_running_fixture;
use crate::support::CommandOutput;

fn format_run_arguments(backend: &str, file: &str) -> String {
    let image_options = [("node", "NODE"), ("apiserver", "SERVER"), ("etcd", "SERVER")].map(|(option, variable)| {
        let image = std::env::var(format!("CRDMATRIX_TEST_{variable}_IMAGE"));
        image.map(|image| format!("--{option}-image {image}")).unwrap_or_default()
    });
    format!("run {file} --k8s 1.30 --backend {backend} {}", image_options.join(" "))
}

fn run_docker(arguments: &[&str]) -> String {
    CommandOutput::from_command(Command::new("docker").args(arguments)).assert_exit_code(0).stdout
}

/// Returns a closure that lists the containers of the run in `environment`, even after its workspace is deleted.
fn create_container_lister(environment: &TestEnvironment) -> impl Fn() -> Vec<String> + use<> {
    let workspace = wait_until(|| environment.list_workspaces().pop());
    let workspace_name = workspace.file_name().unwrap().to_str().unwrap().to_owned();
    move || {
        let listing = run_docker(&["ps", "--all", "--no-trunc", "--format", "{{.ID}} {{.Labels}}"]);
        listing
            .lines()
            .filter(|line| line.contains(&workspace_name))
            .map(|line| line.split(' ').next().unwrap().to_owned())
            .collect()
    }
}

#[test]
#[ignore = "needs kind and a Docker engine"]
fn all_backends_return_same_verdicts_and_clean_up() {
    let environment = TestEnvironment::new();
    let rules = json!([{"rule": "!has(self.namespace)"}]);
    let fields = json!({"namespace": {"type": "string"}});
    let reserved_word_crd =
        build_crd("Widget", json!({"type": "object", "properties": fields, "x-kubernetes-validations": rules}));
    let documents =
        [reserved_word_crd, build_resource("Widget", "a", json!({})), build_crd("Bolt", json!({"type": "integer"}))];
    environment.0.write_manifests(
        "case.yaml",
        &[&documents[..], &[build_resource("Bolt", "a", 1), build_resource("Bolt", "b", "x")]].concat(),
    );

    // These verdicts would change with a default StorageClass, and for a user who is subject to RBAC.
    let claim_spec = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    let claim = with_field(build_object("v1", "PersistentVolumeClaim", "a"), "spec", claim_spec);
    let binding = build_object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "a");
    let built_in_objects = [
        claim.clone(),
        with_field(claim, "spec.storageClassName", "fast"),
        with_field(binding, "roleRef", json!({"kind": "Other", "name": "a"})),
    ];
    environment.0.write_manifests("objects.yaml", &built_in_objects);

    let collect_verdicts = |backend| -> Vec<Value> {
        let process = ChildProcess::spawn(
            &mut environment
                .build_command(&format!("{} -o json", format_run_arguments(backend, "case.yaml objects.yaml"))),
        );
        let process = process.wait_for_stderr("sending requests");
        let list_containers = create_container_lister(&environment);
        let report = process
            .wait_for_exit()
            .assert_exit_code(1)
            .assert_output_contains("undefined field 'namespace'")
            .parse_json();
        assert_eq!(list_containers(), [""; 0]);
        environment.assert_cleaned_up(&[]);
        report["results"].as_array().unwrap().iter().map(|result| result["server"].clone()).collect()
    };
    let expected = collect_verdicts("process");
    assert_eq!(
        json!(expected.iter().map(|verdict| &verdict["code"]).collect::<Vec<_>>()),
        json!([422, 404, null, null, 500, null, null, 422])
    );
    assert_eq!(collect_verdicts("kind"), expected);
    assert_eq!(collect_verdicts("container"), expected);
}

#[test]
#[ignore = "needs kind and a Docker engine"]
fn removes_containers_on_sigint_and_on_clean_after_sigkill() {
    for (backend, progress_message) in [("kind", "creating a kind cluster"), ("container", "starting")] {
        for signal in [Signal::INT, Signal::KILL] {
            let environment = create_long_running_fixture();
            let process =
                ChildProcess::spawn(&mut environment.build_command(&format_run_arguments(backend, "long.yaml")))
                    .wait_for_stderr(progress_message);
            let list_containers = create_container_lister(&environment);
            wait_until(|| list_containers().pop());
            if process.signal_and_wait(signal).exit_code.is_none() {
                environment.run_command("clean").assert_exit_code(0).assert_output_contains("removed");
            }
            assert_eq!(list_containers(), [""; 0], "{backend} {signal:?}");
            environment.assert_cleaned_up(&[]);
        }
    }
}

#[test]
#[ignore = "needs a Docker engine"]
fn container_publishes_one_loopback_port_and_its_exit_is_an_error() {
    let environment = create_long_running_fixture();
    let process = ChildProcess::spawn(&mut environment.build_command(&format_run_arguments("container", "long.yaml")))
        .wait_for_stderr("sending requests");
    let list_containers = create_container_lister(&environment);
    let [newest, oldest] = &list_containers()[..] else { panic!("expected exactly two containers") };
    let ports = run_docker(&["port", oldest]);
    run_docker(&["kill", newest]);
    assert!(ports.starts_with("6443/tcp -> 127.0.0.1:") && ports.lines().count() == 1, "{ports}");
    process.wait_for_exit().assert_exit_code(4).assert_output_contains("kube-apiserver exited (exit status: 137)");
    assert_eq!(list_containers(), [""; 0]);
}

#[test]
#[ignore = "needs kind and a Docker engine"]
fn kind_starts_no_container_for_stored_workloads() {
    let environment = TestEnvironment::new();
    // The node has this image, and the host's network needs no plugin.
    let containers = json!([{"name": "pause", "image": "registry.k8s.io/pause:3.9"}]);
    let pod_spec = json!({"hostNetwork": true, "tolerations": [{"operator": "Exists"}], "containers": containers});
    let job_pod_spec = with_field(pod_spec.clone(), "restartPolicy", "Never");
    let workloads = [
        build_workload("apps/v1", "DaemonSet", "a", pod_spec.clone()),
        with_field(build_object("batch/v1", "Job", "a"), "spec.template.spec", job_pod_spec),
    ];
    // The first copy of each object is stored, because the second updates it.
    let write_input = |node_name: &str| {
        let pod =
            with_field(build_object("v1", "Pod", "a"), "spec", with_field(pod_spec.clone(), "nodeName", node_name));
        let objects = [&workloads[..], &[pod]].concat();
        let items = [&objects[..], &objects].concat();
        environment.0.write_file("input.yaml", json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    };
    write_input("node");
    let arguments = format!("{} --keep", format_run_arguments("kind", "input.yaml"));
    environment.run_command(&arguments).assert_exit_code(0).assert_output_contains("6 accepted");

    let node = create_container_lister(&environment)().pop().unwrap();
    let run_on_node = |script: &str| run_docker(&["exec", &node, "sh", "-c", script]);
    let run_kubectl =
        |arguments: &str| run_on_node(&format!("kubectl --kubeconfig /etc/kubernetes/admin.conf {arguments}"));
    assert_eq!(run_kubectl("get pods,daemonsets,jobs --output name"), "");

    // The node's name is random, so store the objects again, permanently, with the Pod bound to that node.
    write_input(run_on_node("cat /etc/hostname").trim());
    run_docker(&["cp", environment.0.resolve_path("input.yaml").to_str().unwrap(), &format!("{node}:/input.yaml")]);
    run_kubectl("apply --server-side --filename /input.yaml");
    assert_eq!(run_on_node("systemctl is-active kubelet || true").trim(), "inactive");
    let leases = run_kubectl("get leases --all-namespaces --output name");
    assert!(!leases.contains("kube-scheduler") && !leases.contains("kube-controller-manager"), "{leases}");
    assert_eq!(run_kubectl("get pods,serviceaccounts --output name"), "pod/a\n");
    let started_pods = run_on_node("ls /var/log/pods");
    assert!(started_pods.lines().all(|pod| pod.starts_with("kube-system_")), "{started_pods}");
    assert_eq!(started_pods.lines().count(), 4, "only the control plane has started: {started_pods}");
}
