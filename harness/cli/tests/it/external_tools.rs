//! Tests the use of container engines, kind, proxies and make, against stubs and mocks on loopback.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::process::Command;

use serde_json::json;

use crate::check::create_widget_fixture;
use crate::mock_server::{MockServer, build_response};
use crate::support::{CommandOutput, TestDirectory, get_repository_root};

const RATE_LIMITED_ENGINE: &str = r#"case $1 in images) ;; pull) echo toomanyrequests; exit 1;; *) exit 1;; esac"#;

/// Writes the program `bin/NAME`, which appends its arguments to `NAME.calls` and then runs `script`.
fn write_stub(directory: &TestDirectory, name: &str, script: &str) {
    let calls = directory.resolve_path(&format!("{name}.calls"));
    directory.write_file("script", format!("#!/bin/sh\necho \"$*\" >>'{}'\n{script}\n", calls.display()));
    // Copy in a subprocess: a child of a parallel test could inherit our open descriptor and cause ETXTBSY.
    let mut install = Command::new("sh");
    install.args(["-c", r#"mkdir -p bin && install script "bin/$0""#, name]).current_dir(directory.resolve_path(""));
    CommandOutput::from_command(&mut install).assert_exit_code(0);
}

/// Runs `command` with the stubs first on PATH, and with `variables` as its only proxy and engine settings.
fn run_with_stubs(directory: &TestDirectory, mut command: Command, variables: &[(&str, &str)]) -> CommandOutput {
    command.env("PATH", format!("{}:{}", directory.resolve_path("bin").display(), env!("PATH")));
    for (name, _) in std::env::vars() {
        if name.to_uppercase().ends_with("_PROXY") || name.starts_with("DOCKER_") || name.starts_with("MAKE") {
            command.env_remove(name);
        }
    }
    command.env("KIND_EXPERIMENTAL_PROVIDER", "podman").envs(variables.iter().copied());
    CommandOutput::from_command(&mut command)
}

/// Runs `doctor` with the envtest index of `index_server` as the only source of binaries.
fn run_doctor(index_server: &MockServer, variables: &[(&str, &str)]) -> CommandOutput {
    let directory = TestDirectory::new();
    let mut command = directory.build_command("doctor --backend process");
    command.env("CRDMATRIX_SOURCES", "envtest").env("CRDMATRIX_CACHE", directory.resolve_path("cache"));
    command.env("CRDMATRIX_ENVTEST_INDEX", format!("{}/index", index_server.url));
    run_with_stubs(&directory, command, variables)
}

fn start_refusing_server() -> MockServer {
    MockServer::with_handler(|_, _, _| build_response(403, "", ""))
}

#[test]
fn download_prefers_proxy_of_scheme_and_respects_no_proxy() {
    let [index, http_proxy, all_proxy] = [(); 3].map(|()| start_refusing_server());
    let count_requests = || [&index, &http_proxy, &all_proxy].map(|server| server.requests().len());
    let proxies = [("HTTP_PROXY", http_proxy.url.as_str()), ("ALL_PROXY", &all_proxy.url)];
    run_doctor(&index, &proxies);
    assert_eq!(count_requests(), [0, 1, 0]);
    run_doctor(&index, &[proxies[0], proxies[1], ("NO_PROXY", "127.0.0.1,")]);
    assert_eq!(count_requests(), [1, 1, 0]);
    run_doctor(&index, &[("ALL_PROXY", "unknown://127.0.0.1")]).assert_output_contains("use the proxy in ALL_PROXY");
    assert_eq!(count_requests(), [1, 1, 0]);
}

#[test]
fn download_uses_socks_proxy() {
    let (index, proxy) = (start_refusing_server(), TcpListener::bind("127.0.0.1:0").unwrap());
    let proxy_url = format!("socks5://{}", proxy.local_addr().unwrap());
    let (sender, greetings) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut stream in proxy.incoming().flatten() {
            let mut protocol_version = [0];
            stream.read_exact(&mut protocol_version).unwrap();
            let _ = sender.send(protocol_version);
        }
    });
    run_doctor(&index, &[("ALL_PROXY", &proxy_url)]);
    assert_eq!((greetings.try_recv(), index.requests().len()), (Ok([5]), 0));
}

#[test]
fn container_backend_uses_selected_docker_context() {
    let directory = TestDirectory::new();
    let socket = directory.resolve_path("engine.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 4096]);
            let _ = stream.write_all(&build_response(500, "", r#"{"message": "the engine of the context"}"#));
        }
    });
    let context = json!({"Endpoints": {"docker": {"Host": format!("unix://{}", socket.display())}}});
    // The directory's name is the SHA-256 of the context's name.
    let digest = "f24fd3749c1368328e2b149bec149cb6795619f244c5b584e844961215dadd16";
    directory.write_file(&format!("docker/contexts/meta/{digest}/meta.json"), context.to_string());
    directory.write_file("docker/config.json", r#"{"currentContext": "colima"}"#);
    run_with_stubs(&directory, directory.build_command("doctor --backend container"), &[("DOCKER_CONFIG", "docker")])
        .assert_output_contains("the engine of the context");
}

#[test]
fn kind_retries_qualified_pull_and_reads_kubeconfig_despite_empty_no_proxy_entry() {
    let directory = create_widget_fixture();
    let server = MockServer::with_handler(|_, _, _| build_response(200, "", r#"{"gitVersion": "v1.29.1"}"#));
    let kubeconfig = json!({
        "current-context": "a", "contexts": [{"name": "a", "context": {"cluster": "a"}}],
        "clusters": [{"name": "a", "cluster": {"server": server.url}}],
    });
    write_stub(&directory, "kind", &format!(r#"[ "$1" != create ] || echo '{kubeconfig}' >"$9""#));
    let engine = "case $1 in image) exit 1;; pull) [ $(grep -c ^pull \"$CALLS\") = 3 ];; wait) exec sleep 600;; esac";
    write_stub(&directory, "podman", engine);
    let (proxy, calls) = (start_refusing_server(), directory.resolve_path("podman.calls"));
    let variables = [("HTTPS_PROXY", &*proxy.url), ("NO_PROXY", "localhost,"), ("CALLS", calls.to_str().unwrap())];
    // The run ends when the server reports another version.
    run_with_stubs(&directory, directory.build_command("run widgets.yaml --backend kind --k8s 1.30.3"), &variables)
        .assert_exit_code(4)
        .assert_output_contains("(available: 1.29.1)");
    let calls = directory.read_file("podman.calls");
    assert_eq!(calls.matches("pull --quiet -- docker.io/kindest/node:v1.30.3\n").count(), 3, "{calls}");
    assert!(calls.contains("systemctl disable --now kubelet") && proxy.requests().is_empty(), "{calls}");
}

#[test]
fn kind_without_kubeadm_v1beta4_is_rejected_for_1_37() {
    let directory = create_widget_fixture();
    write_stub(&directory, "podman", "");
    for (version, expected) in [("0.31.0", "requires kind 0.32 or later"), ("0.32.0", "received v1beta4")] {
        let create = r#"grep -q kubeadm.k8s.io/v1beta4 "$7" && echo received v1beta4; exit 1"#;
        write_stub(&directory, "kind", &format!("case $1 in version) echo kind v{version};; create) {create};; esac"));
        run_with_stubs(&directory, directory.build_command("run widgets.yaml --backend kind --k8s 1.37.0"), &[])
            .assert_exit_code(4)
            .assert_output_contains(expected);
    }
}

#[test]
fn make_matrix_falls_back_to_process_only_without_backend() {
    let directory = create_widget_fixture();
    write_stub(&directory, "kind", "");
    write_stub(&directory, "podman", RATE_LIMITED_ENGINE);
    let run_make = |arguments: &[&str]| {
        let mut make = Command::new("make");
        make.current_dir(get_repository_root()).args(["matrix", "CARGO=true", "K8S_VERSION=1.30"]).args(arguments);
        make.arg(concat!("CRDMATRIX=", env!("CARGO_BIN_EXE_crdmatrix")));
        make.arg(format!("REPORTS={}", directory.resolve_path("reports").display()));
        run_with_stubs(&directory, make, &[])
    };
    run_make(&[]).assert_exit_code(0).assert_output_contains("falling back to BACKEND=process");
    let output = run_make(&["BACKEND=kind"]).assert_exit_code(2).assert_output_contains("toomanyrequests");
    assert!(!format!("{output:?}").contains("is unavailable") && !output.stderr.contains("falling back"), "{output:?}");
}
