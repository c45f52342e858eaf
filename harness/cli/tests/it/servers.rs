//! Tests the server lifecycle: crashes, signals, `--keep`, `clean`, `doctor` and existing clusters.

use std::path::Path;

use crdmatrix_core::Value;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::live::{build_crd, build_maximum_schema, build_resource, with_field};
use crate::process::{ChildProcess, TestEnvironment, is_alive, wait_until};
use crate::support::CommandOutput;

/// Creates an environment with `long.yaml`, whose 400 sequential updates keep a server busy.
pub fn create_long_running_fixture() -> TestEnvironment {
    let environment = TestEnvironment::new();
    let updates = (0..400).map(|size| build_resource("Widget", "a", size));
    environment.0.write_manifests(
        "long.yaml",
        &[build_crd("Widget", build_maximum_schema(400))].into_iter().chain(updates).collect::<Vec<_>>(),
    );
    environment
}

fn start_run(environment: &TestEnvironment, arguments: &str) -> (ChildProcess, [Pid; 2]) {
    let process = ChildProcess::spawn(&mut environment.build_command(arguments)).wait_for_stderr("sending requests");
    (process, ["kube-apiserver", "etcd"].map(|name| environment.find_pid(name).unwrap()))
}

#[test]
fn killed_server_is_an_error_and_other_version_is_reported() {
    let environment = create_long_running_fixture();
    let (process, server_pids) =
        start_run(&environment, "run long.yaml --k8s 1.30,1.34 --jobs 1 --junit out.xml --json out.json");
    kill_process(server_pids[0], Signal::KILL).unwrap();
    process
        .wait_for_exit()
        .assert_exit_code(4)
        .assert_output_contains("kube-apiserver exited (signal: 9")
        .assert_output_contains("Last lines of its log:");
    environment.assert_cleaned_up(&server_pids);

    let report: serde_json::Value = serde_json::from_str(&environment.0.read_file("out.json")).unwrap();
    let last_statuses: Vec<_> =
        report["results"].as_array().unwrap().iter().rev().take(2).map(|result| &result["status"]).collect();
    assert_eq!(last_statuses, ["accepted", "unanswered"]);

    let junit = environment.0.read_file("out.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let suites = junit.descendants().filter(|node| node.has_tag_name("testsuite"));
    let suite_has_error: Vec<_> =
        suites.map(|suite| suite.descendants().any(|node| node.has_tag_name("error"))).collect();
    assert_eq!(suite_has_error, [true, false]);
}

#[test]
fn signal_cleans_up_starting_and_busy_servers() {
    let environment = create_long_running_fixture();
    for (signal, exit_code) in [(Signal::TERM, 143), (Signal::QUIT, 131)] {
        let (process, server_pids) = start_run(&environment, "run long.yaml --k8s 1.34");
        process.signal_and_wait(signal).assert_exit_code(exit_code);
        environment.assert_cleaned_up(&server_pids);
    }

    let process =
        ChildProcess::spawn(&mut environment.build_command("run long.yaml --k8s 1.34")).wait_for_stderr("starting");
    let etcd_pid = wait_until(|| environment.find_pid("etcd"));
    process.signal_and_wait(Signal::INT).assert_exit_code(130);
    environment.assert_cleaned_up(&[etcd_pid]);
}

#[test]
fn clean_removes_only_resources_of_killed_run() {
    let environment = create_long_running_fixture();
    let (process, server_pids) = start_run(&environment, "run long.yaml --k8s 1.34");
    // Suspending the server prevents the run from finishing.
    kill_process(server_pids[0], Signal::STOP).unwrap();
    environment.run_command("clean").assert_exit_code(0).assert_output_contains("in use by another run");
    assert_eq!(process.signal_and_wait(Signal::KILL).exit_code, None);
    assert!(server_pids.into_iter().all(is_alive));

    environment.0.write_file("tmp/crdmatrix-notes/mine.txt", "not a workspace");
    environment.run_command("clean").assert_exit_code(0).assert_output_contains("removed");
    assert_eq!(environment.list_workspaces(), [environment.0.resolve_path("tmp/crdmatrix-notes")]);
    assert!(!server_pids.into_iter().any(is_alive));
}

#[test]
fn existing_backend_uses_kept_server_without_modifying_it() {
    let environment = TestEnvironment::new();
    let installed = [
        build_crd("Widget", build_maximum_schema(2)),
        build_crd("Bolt", build_maximum_schema(2)),
        build_resource("Widget", "old", 1),
    ];
    environment.0.write_manifests("installed.yaml", &installed);
    let keep_output = environment.run_command("run installed.yaml --k8s 1.30 --keep").assert_exit_code(0);
    let kubeconfig = environment.list_workspaces()[0].join("kubeconfig");
    keep_output.assert_output_contains(&format!("kubectl --kubeconfig {}", kubeconfig.display()));
    let server_pids = ["kube-apiserver", "etcd"].map(|name| environment.find_pid(name).unwrap());

    let submitted = [
        build_crd("Widget", build_maximum_schema(2)),
        build_resource("Widget", "old", 2),
        build_resource("Widget", "new", 2),
        build_resource("Widget", "large", 3),
        with_field(build_resource("Widget", "elsewhere", 1), "metadata.namespace", "absent"),
        build_crd("Bolt", build_maximum_schema(9)),
        build_resource("Bolt", "a", 1),
        build_crd("Cog", build_maximum_schema(9)),
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "absent"}}),
    ];
    environment.0.write_manifests("asked.yaml", &submitted);
    let run_on_existing_cluster =
        |arguments| CommandOutput::from_command(environment.build_command(arguments).env("KUBECONFIG", &kubeconfig));
    run_on_existing_cluster("run asked.yaml --backend existing --k8s 1.30")
        .assert_exit_code(2)
        .assert_output_contains("requires --context");
    let initial_state = fetch_cluster_state(&kubeconfig);
    let report = run_on_existing_cluster("run asked.yaml --backend existing --context crdmatrix -o json")
        .assert_exit_code(1)
        .parse_json();
    let verdicts: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|result| &result["server"]["verdict"]).collect();
    let (accepted, skipped) = ("accepted", "skipped");
    assert_eq!(verdicts, [accepted, accepted, accepted, "rejected", skipped, accepted, skipped, accepted, accepted]);
    assert_eq!(fetch_cluster_state(&kubeconfig), initial_state);
    assert_eq!(initial_state.iter().map(|list| list.items().len()).collect::<Vec<_>>()[..2], [1, 0]);

    environment.run_command("clean").assert_exit_code(0);
    environment.assert_cleaned_up(&server_pids);
}

/// Returns the server's Widget, Bolt and CRD lists, followed by whether the namespace `absent` exists.
fn fetch_cluster_state(kubeconfig: &Path) -> Vec<Value> {
    let paths = ["example.com/v1/widgets", "example.com/v1/bolts", "apiextensions.k8s.io/v1/customresourcedefinitions"];
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let kubeconfig = kube::config::Kubeconfig::read_from(kubeconfig).unwrap();
        let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &Default::default()).await.unwrap();
        config.proxy_url = None;
        let client = crdmatrix_cluster::api::Client::new(config).unwrap();
        let mut state = Vec::new();
        for path in paths {
            state.push(
                client
                    .get_path(&format!("/apis/{path}"))
                    .await
                    .unwrap()
                    .parse_json::<Value>()
                    .unwrap()
                    .get_field("items")
                    .clone(),
            );
        }
        state.push(Value::Bool(client.get_path("/api/v1/namespaces/absent").await.unwrap().is_success()));
        state
    })
}

#[test]
fn reports_missing_backend_prerequisites_and_fails() {
    let environment = create_long_running_fixture();
    let run_without_tools = |arguments| {
        let mut command = environment.build_command(arguments);
        command
            .env("PATH", "")
            .env("CRDMATRIX_CACHE", environment.0.resolve_path("cache"))
            .env("CRDMATRIX_SOURCES", "conda");
        CommandOutput::from_command(command.env_remove("KUBEBUILDER_ASSETS")).assert_exit_code(4)
    };
    run_without_tools("doctor --backend kind")
        .assert_output_contains("kind: not ready")
        .assert_output_contains("kind is not on PATH");
    run_without_tools("doctor --backend process")
        .assert_output_contains("none of micromamba, mamba and conda is on PATH");
    run_without_tools("run long.yaml --k8s 1.30").assert_output_contains("Kubernetes 1.30 is unavailable");
    run_without_tools("run long.yaml --k8s 1.30 --backend kind").assert_output_contains("kind is not on PATH");
    environment.assert_cleaned_up(&[]);
}
