//! CRD sources and `crdmatrix crds`, against loopback servers and local repositories.

use std::fs;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::mock_server::{MockServer, build_response};
use crate::process::TestEnvironment;
use crate::repository::TestRepository;
use crate::support::CommandOutput;

const SECRET: &str = "s3cret";

/// The path of a request, without its query, and the raw response.
type Routes = Vec<(String, Vec<u8>)>;

/// A project with a valid and an invalid Widget, and a server whose responses can change.
pub struct Project {
    pub environment: TestEnvironment,
    pub server: MockServer,
    routes: Arc<Mutex<Routes>>,
}

/// Returns a CRD that allows a size of at most `max_size`.
pub fn build_crd(max_size: u32) -> Value {
    let spec = json!({"type": "object", "properties": {"size": {"type": "integer", "maximum": max_size}}});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

/// Returns a chart whose template has the CRD if `crds.enabled` is true.
pub fn build_chart(max_size: u32) -> Vec<u8> {
    let template = format!(
        "{{{{ if .Values.crds.enabled }}}}\n# CRD\n{}\n{{{{ end }}}}",
        serde_yaml::to_string(&build_crd(max_size)).unwrap()
    );
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (path, text) in [
        ("widgets/Chart.yaml", "apiVersion: v2\nname: widgets\nversion: 1.0.0\n"),
        ("widgets/values.yaml", "crds: {enabled: false}\n"),
        ("widgets/templates/crd.yaml", &template),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, path, text.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

impl Project {
    pub fn new() -> Self {
        let routes = Arc::<Mutex<Routes>>::default();
        let server_routes = routes.clone();
        let server = MockServer::with_handler(move |_, path, _| {
            let routes = server_routes.lock().unwrap();
            let route = routes.iter().rfind(|(route, _)| Some(route.as_str()) == path.split('?').next());
            route.map_or_else(|| build_response(404, "", ""), |(_, response)| response.clone())
        });
        let build_widget = |size: u32| {
            let metadata = json!({"name": format!("size-{size}")});
            json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": {"size": size}})
        };
        let environment = TestEnvironment::new();
        environment.0.write_manifests("widgets.yaml", &[build_widget(1), build_widget(7)]);
        Self { environment, server, routes }
    }

    pub fn set_response(&self, path: &str, response: Vec<u8>) {
        self.routes.lock().unwrap().push((path.to_owned(), response));
    }

    pub fn serve_file(&self, path: &str, body: impl AsRef<[u8]>) {
        self.set_response(path, build_response(200, "", body));
    }

    /// Serves a response that ends before its announced length.
    pub fn serve_truncated_file(&self, path: &str, body: impl AsRef<[u8]>) {
        let mut response = build_response(200, "", body);
        response.truncate(response.len() - 9);
        self.set_response(path, response);
    }

    fn format_url_with_credentials(&self) -> String {
        self.server.url.replace("//", &format!("//user:{SECRET}@"))
    }

    /// Runs a command, and asserts that it neither prints nor stores a credential.
    #[track_caller]
    pub fn run_command(&self, arguments: &str) -> CommandOutput {
        let directory = &self.environment.0;
        let mut command = self.environment.build_command(arguments);
        command.env("CRDMATRIX_CACHE", directory.resolve_path("cache")).env("CRDMATRIX_LOG", "debug");
        command.env("HELM_CACHE_HOME", directory.resolve_path("cache/helm"));
        let output = CommandOutput::from_command(&mut command);
        assert!(!format!("{output:?}{}", self.read_lock()).contains(SECRET), "{output:?}");
        assert!(self.environment.list_workspaces().is_empty());
        output
    }

    fn read_lock(&self) -> String {
        fs::read_to_string(self.environment.0.resolve_path("crdmatrix.lock")).unwrap_or_default()
    }

    fn clear_cache(&self) {
        fs::remove_dir_all(self.environment.0.resolve_path("cache")).unwrap();
    }

    /// Takes `source` through its life cycle. `publish` makes it provide [`build_crd`] with the given size, and
    /// `break_download` makes it fail.
    #[track_caller]
    pub fn assert_source_is_pinned(&self, source: &str, publish: impl Fn(u32), break_download: impl Fn()) {
        let check = format!("check widgets.yaml --k8s 1.34 --crds {source}");
        publish(5);
        self.run_command(&check).assert_exit_code(1).assert_output_contains("not pinned; run: crdmatrix crds add");
        assert_eq!(self.read_lock(), "");
        self.run_command(&format!("crds add {source}")).assert_exit_code(0).assert_output_contains("1 kind");
        let lock = self.read_lock();

        break_download();
        for arguments in [&check, "check widgets.yaml --k8s 1.34"] {
            self.run_command(arguments).assert_exit_code(1).assert_output_contains("1 rejected, 1 accepted");
        }
        self.run_command("crds update").assert_exit_code(2);
        self.clear_cache();
        self.run_command(&check).assert_exit_code(2);
        self.run_command("crds fetch").assert_exit_code(2);

        publish(9);
        let request_count = self.server.requests().len();
        self.run_command("check widgets.yaml --k8s 1.34").assert_exit_code(2).assert_output_contains("crds fetch");
        assert_eq!(self.server.requests().len(), request_count, "a source that is not named was downloaded");
        for arguments in [&check, "crds fetch", &format!("crds add {source}")] {
            self.run_command(arguments).assert_exit_code(2).assert_output_contains("but crdmatrix.lock pins sha256:");
        }
        assert_eq!(self.read_lock(), lock);

        self.run_command("crds update").assert_exit_code(0);
        self.clear_cache();
        self.run_command("crds fetch").assert_exit_code(0).assert_output_contains("fetched");
        self.run_command(&check).assert_exit_code(0);
    }

    /// Serves a Helm repository with [`build_chart`], and returns the source without values.
    pub fn serve_chart_index(&self) -> String {
        self.serve_file("/charts/index.yaml", "entries: {widgets: [{version: 1.0.0, urls: [widgets-1.0.0.tgz]}]}");
        format!("helm+{}/charts/widgets@1.0.0", self.format_url_with_credentials())
    }
}

#[test]
fn url_is_pinned() {
    let project = Project::new();
    project.assert_source_is_pinned(
        &format!("{}/crds.yaml?token={SECRET}", project.format_url_with_credentials()),
        |max_size| project.serve_file("/crds.yaml", build_crd(max_size).to_string()),
        || project.serve_truncated_file("/crds.yaml", build_crd(5).to_string()),
    );
}

#[test]
fn git_tag_is_pinned() {
    let (project, repository) = (Project::new(), TestRepository::new());
    let mut patch = build_crd(0);
    patch["spec"] = json!({"conversion": {"strategy": "Webhook"}});
    repository.write_manifests("crds/patch.yaml", &[patch]).write_manifests("other/crd.yaml", &[build_crd(0)]);
    repository.write_file("crds/config.yaml", "nameReference: [{kind: CustomResourceDefinition}]");
    project.assert_source_is_pinned(
        &format!("git+file://{}@v1#crds", repository.0.0.resolve_path("repo").display()),
        |max_size| _ = repository.write_manifests("crds/crd.yaml", &[build_crd(max_size)]).commit_all("v1"),
        || _ = repository.run_git("tag --delete v1"),
    );
}

#[test]
fn git_error_has_no_credentials() {
    let project = Project::new();
    let source = format!("git+{}/a.git@v1", project.format_url_with_credentials());
    project.run_command(&format!("crds add {source}")).assert_exit_code(2).assert_output_contains("cannot download");
    assert!(project.server.requests()[0].starts_with("/a.git/info/refs"));
}

#[test]
fn update_moves_a_source_to_the_version_in_the_matrix_file() {
    let (project, repository) = (Project::new(), TestRepository::new());
    repository.write_manifests("crd.yaml", &[build_crd(5)]).commit_all("v1");
    repository.write_manifests("crd.yaml", &[build_crd(9)]).commit_all("v2");
    let url = format!("git+file://{}", repository.0.0.resolve_path("repo").display());
    for (tag, action, exit_code) in [("v1", "add", 1), ("v2", "update", 0)] {
        let set = format!("{{name: a, paths: [../widgets.yaml], crds: '{url}@{tag}'}}");
        project.environment.0.write_file("ci/m.yaml", format!("version: 1\nk8s: 1.34\nsets: [{set}]"));
        project.run_command("crds fetch --matrix ci/m.yaml").assert_exit_code(2).assert_output_contains("not pinned");
        project.run_command(&format!("crds {action} --matrix ci/m.yaml")).assert_exit_code(0);
        project.run_command("check --matrix ci/m.yaml").assert_exit_code(exit_code);
    }
    project.run_command(&format!("crds remove {url}@v2 --matrix ci/m.yaml")).assert_exit_code(0);
    let lock: Value = serde_json::from_str(&project.environment.0.read_file("ci/crdmatrix.lock")).unwrap();
    assert_eq!(lock, json!({"format": 1, "sources": []}));
}

#[test]
fn update_keeps_an_older_version_that_is_still_named() {
    let (project, repository) = (Project::new(), TestRepository::new());
    repository.write_manifests("crd.yaml", &[build_crd(5)]).commit_all("v1").commit_all("v2").commit_all("v3");
    let url = format!("git+file://{}", repository.0.0.resolve_path("repo").display());
    project.run_command(&format!("crds add {url}@v1 {url}@v2")).assert_exit_code(0);
    project.run_command(&format!("crds update {url}@v1 {url}@v3")).assert_exit_code(0);
    assert_eq!(["@v1", "@v2", "@v3"].map(|tag| project.read_lock().contains(tag)), [true, false, true]);
}

#[test]
fn cluster_is_pinned() {
    const PATH: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    let project = Project::new();
    let kubeconfig = json!({
        "clusters": [{"name": "a", "cluster": {"server": project.server.url}}],
        "users": [{"name": "a", "user": {"token": SECRET}}],
        "contexts": [{"name": "test", "context": {"cluster": "a", "user": "a"}}],
    });
    project.environment.0.write_file("kubeconfig", kubeconfig.to_string());
    let publish = |max_size| project.serve_file(PATH, json!({"items": [build_crd(max_size)]}).to_string());
    project.assert_source_is_pinned("cluster:test", publish, || project.serve_file(PATH, r#"{"items": ["#));
    assert!(project.server.requests().iter().all(|path| path.starts_with(PATH)));
    project.run_command("crds add cluster:other").assert_exit_code(2).assert_output_contains("context other");
}

/// Rendering the chart needs helm, so the test of its CRDs is in `charts`.
#[test]
fn chart_archive_is_verified() {
    const PATH: &str = "/charts/widgets-1.0.0.tgz";
    let project = Project::new();
    let add = format!("crds add {}", project.serve_chart_index());
    project.serve_file(PATH, &build_chart(5)[..200]);
    project.run_command(&add).assert_exit_code(2).assert_output_contains("not a chart archive");
    project.run_command(&add.replace("1.0.0", "2.0.0")).assert_exit_code(2).assert_output_contains("no version 2.0.0");
    project.serve_file(PATH, build_chart(5));
    project.run_command(&add).assert_exit_code(0);
    project.clear_cache();
    project.serve_file(PATH, build_chart(9));
    project.run_command("crds fetch").assert_exit_code(2).assert_output_contains("but crdmatrix.lock pins sha256:");
}

#[test]
fn interrupted_download_is_retried_and_corrupt_cache_is_replaced() {
    let project = Project::new();
    let server = MockServer::with_handler(|_, _, previous_count| match previous_count {
        0 => build_response(503, "", ""),
        _ => build_response(200, "", build_crd(9).to_string()),
    });
    project.run_command(&format!("crds add {}/a", server.url)).assert_exit_code(0);
    for entry in fs::read_dir(project.environment.0.resolve_path("cache/crds")).unwrap() {
        fs::write(entry.unwrap().path(), build_crd(0).to_string()).unwrap();
    }
    project.run_command(&format!("check widgets.yaml --k8s 1.34 --crds {}/a", server.url)).assert_exit_code(0);
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn invalid_sources_and_lock_files_are_input_errors() {
    let project = Project::new();
    project.serve_file("/page", "<html>Sign in</html>");
    for source in [format!("{}/page", project.server.url), format!("http://user:{SECRET}/@127.0.0.1/a")] {
        project.run_command(&format!("crds add {source}")).assert_exit_code(2);
        project.run_command(&format!("check widgets.yaml --crds={source}")).assert_exit_code(2);
    }
    assert_eq!(project.read_lock(), "");
    for (lock, expected) in [
        (json!({"format": 2}), "unsupported format 2"),
        (json!({"format": 1, "sources": [{"source": "cluster:a", "sha256": "../a", "kinds": []}]}), "`sha256` must be"),
    ] {
        project.environment.0.write_file("crdmatrix.lock", lock.to_string());
        project.run_command("check widgets.yaml").assert_exit_code(2).assert_output_contains(expected);
    }
}
