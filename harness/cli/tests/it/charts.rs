//! Tests rendering with the real helm and kustomize, which must be on `PATH`. `make test-renderers` runs them.

use serde_json::{Value, json};

use crate::hints::format_crd;
use crate::support::{CommandOutput, TestDirectory};

pub const CHART: &str = "apiVersion: v2\nname: demo\nversion: 0.1.0\n";

pub fn format_config_map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}

/// Returns a template that renders the ConfigMap `name` if `condition` holds.
fn format_gated(condition: &str, name: &str) -> String {
    format!("{{{{- if {condition} }}}}\n---\n{}{{{{- end }}}}\n", format_config_map(name))
}

/// Returns the values of `fields` for each result, separated by spaces.
pub fn list_results(output: &CommandOutput, fields: &[&str]) -> Vec<String> {
    let format_value = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let format_result =
        |result: &Value| fields.iter().map(|field| format_value(&result[field])).collect::<Vec<_>>().join(" ");
    output.parse_json()["results"].as_array().unwrap().iter().map(format_result).collect()
}

#[test]
#[ignore = "needs helm and kustomize"]
fn chart_sees_exactly_the_served_apis() {
    let has_api = |api: &str, name: &str| format_gated(&format!(".Capabilities.APIVersions.Has {api:?}"), name);
    let template = [
        has_api("policy/v1beta1", "removed"),
        has_api("flowcontrol.apiserver.k8s.io/v1beta3", "old"),
        has_api("admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy", "new"),
        has_api("extra.io/v1", "extra"),
        format_config_map("{{ .Capabilities.KubeVersion }}-{{ .Capabilities.KubeVersion.GitVersion | len }}")
            .replace("apiVersion", "---\napiVersion"),
    ];
    let directory = TestDirectory::new();
    directory.write_file("c/Chart.yaml", CHART).write_file("c/charts/demo/Chart.yaml", CHART);
    directory.write_file("c/charts/demo/templates/a.yaml", template.concat());
    let output = directory.run_command("check --helm c --api-versions extra.io/v1/A --k8s 1.29.4,1.32.3 -o json");
    assert_eq!(
        list_results(&output.assert_exit_code(0), &["name", "k8s"]),
        ["old 1.29.4", "extra 1.29.4", "extra 1.32.3", "v1.29.4-7 1.29.4", "new 1.32.3", "v1.32.3-7 1.32.3"]
    );
}

#[test]
#[ignore = "needs helm and kustomize"]
fn chart_sees_its_crds_directory_but_not_its_crd_templates() {
    let template = format_gated(".Capabilities.APIVersions.Has \"a.io/v1\"", "seen");
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "as.a.io"},
        "spec": {"group": "a.io", "scope": "Cluster", "names": {"kind": "A", "plural": "as"}, "versions": [
            {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}},
        ]},
    });
    for (path, expected) in [("c/crds/crd.yaml", true), ("c/templates/crd.yaml", false)] {
        let directory = TestDirectory::new();
        directory.write_file("c/Chart.yaml", CHART).write_file("c/templates/a.yaml", &template);
        let output = directory.write_file(path, crd.to_string()).run_command("check --helm c --k8s 1.30 -o json");
        assert_eq!(
            list_results(&output.assert_exit_code(0), &["name"]).contains(&"seen".to_owned()),
            expected,
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs helm and kustomize"]
fn object_has_one_row_and_its_template_line() {
    let template = format!(
        "{{{{- /* comment */}}}}\n{}  labels:\n{{{{- if eq .Capabilities.KubeVersion.Minor \"30\" }}}}\n    a: not valid\n{{{{- end }}}}\n",
        format_config_map("{{ .Release.Name }}")
    );
    let directory = TestDirectory::new();
    directory.write_file("c/Chart.yaml", CHART).write_file("c/templates/a.yaml", template);
    let arguments = "--helm c --release-name web --namespace team --k8s 1.29..1.31";
    for command in ["check", "run"] {
        let output = directory.run_command(&format!("{command} {arguments} -o json")).assert_exit_code(1);
        assert_eq!(
            list_results(&output, &["file", "line", "document", "namespace", "name", "status"]),
            ["accepted", "rejected", "accepted"].map(|status| format!("c/templates/a.yaml 2 0 team web {status}"))
        );
    }
    directory.run_command(&format!("check {arguments}")).assert_output_contains("1 document on 1.29–1.31");
}

#[test]
#[ignore = "needs helm and kustomize"]
fn kube_version_fails_only_excluded_versions() {
    let directory = TestDirectory::new();
    directory.write_file("c/Chart.yaml", format!("{CHART}kubeVersion: '>=1.31.0-0'\n"));
    directory.write_file("c/templates/a.yaml", format_crd("{type: string}"));
    let output = directory.run_command("check --helm c --k8s 1.30,1.31 -o json").assert_exit_code(1);
    assert_eq!(
        list_results(&output, &["file", "line", "k8s", "status"]),
        ["c/Chart.yaml 4 1.30 rejected", "c/templates/a.yaml 1 1.31 accepted"]
    );
    directory.run_command("cost --helm c --k8s 1.30,1.31").assert_exit_code(2).assert_output_contains("excludes 1.30");
    directory.write_file("new/Chart.yaml", CHART).write_file("new/templates/a.yaml", format_crd("{type: string}"));
    directory.run_command("check --helm new --from c --k8s 1.31").assert_exit_code(0);
    directory.run_command("check --helm new --from c --k8s 1.30,1.31").assert_exit_code(2);
}

#[test]
#[ignore = "needs helm and kustomize"]
fn directory_search_renders_charts_and_root_kustomizations() {
    let patch = "patches:\n- path: patch.yaml\nresources: [../base]\n";
    let directory = TestDirectory::new();
    directory
        .write_file("c/Chart.yaml", CHART)
        .write_file("c/templates/a.yaml", format_config_map("{{ .Chart.Name }}"))
        .write_file("base/kustomization.yaml", "resources: [a.yaml]\n")
        .write_file("base/a.yaml", format!("# comment\n{}", format_config_map("a")));
    for (name, label) in [("bad", "not valid"), ("good", "valid")] {
        directory.write_file(&format!("{name}/kustomization.yaml"), patch);
        directory
            .write_file(&format!("{name}/patch.yaml"), format!("{}  labels: {{a: {label}}}\n", format_config_map("a")));
    }
    assert_eq!(
        list_results(
            &directory.run_command("check . --k8s 1.34 -o json").assert_exit_code(1),
            &["file", "line", "renderedBy", "status"]
        ),
        ["base/a.yaml 2 bad rejected", "base/a.yaml 2 good accepted", "c/templates/a.yaml 1 c accepted"]
    );
    directory.run_command("check . --exclude bad --k8s 1.34").assert_exit_code(0);
    directory.run_command("check base c/templates").assert_exit_code(2).assert_output_contains("chart is not an input");
}

#[test]
#[ignore = "needs helm and kustomize"]
fn directory_search_fails_on_what_it_cannot_render() {
    for (name, text, expected) in [
        ("in/kustomization.yaml", "resources: [deleted.yaml]\n", "deleted.yaml"),
        ("in/kustomization.yaml", "resources: ['http://127.0.0.1:1/a.yaml']\n", "does not download"),
        ("in/kustomization.yaml", "kind: Component\nnamePrefix: a\n", "uses this component"),
        ("c/templates/a.yaml", "\n{{ fail \"unsupported\" }}\n", "c/templates/a.yaml:2"),
    ] {
        let directory = TestDirectory::new();
        directory.write_file("c/Chart.yaml", CHART).write_file("a.yaml", format_config_map("a")).write_file(name, text);
        let output = directory.run_command("check . --k8s 1.34").assert_exit_code(2);
        output.assert_output_contains(expected).assert_output_contains("1 accepted");
    }
}

#[test]
#[ignore = "needs helm and kustomize"]
fn chart_in_a_repository_is_pinned() {
    use crate::crd_sources::{Project, build_chart};
    const PATH: &str = "/charts/widgets-1.0.0.tgz";
    let project = Project::new();
    project.assert_source_is_pinned(
        &format!("{}#crds.enabled=true", project.serve_chart_index()),
        |max_size| project.serve_file(PATH, build_chart(max_size)),
        || project.serve_truncated_file(PATH, build_chart(5)),
    );
}

#[test]
#[ignore = "needs helm and kustomize"]
fn chart_in_a_registry_is_pinned() {
    use sha2::{Digest, Sha256};

    use crate::crd_sources::{Project, build_chart};
    use crate::mock_server::build_response;
    let project = Project::new();
    let compute_digest = |bytes: &[u8]| format!("sha256:{}", hex::encode(Sha256::digest(bytes)));
    let serve_blob = |media_type: &str, bytes: &[u8]| {
        project.serve_file(&format!("/v2/widgets/blobs/{}", compute_digest(bytes)), bytes);
        serde_json::json!({"mediaType": media_type, "digest": compute_digest(bytes), "size": bytes.len()})
    };
    let publish = |max_size| {
        let config = serve_blob("application/vnd.cncf.helm.config.v1+json", br#"{"name":"widgets","version":"1.0.0"}"#);
        let layer = serve_blob("application/vnd.cncf.helm.chart.content.v1.tar+gzip", &build_chart(max_size));
        let manifest = serde_json::json!({"schemaVersion": 2, "config": config, "layers": [layer]}).to_string();
        let digest = compute_digest(manifest.as_bytes());
        let headers =
            format!("Content-Type: application/vnd.oci.image.manifest.v1+json\r\nDocker-Content-Digest: {digest}\r\n");
        for reference in ["1.0.0", &digest] {
            project
                .set_response(&format!("/v2/widgets/manifests/{reference}"), build_response(200, &headers, &manifest));
        }
    };
    let source = format!("helm+{}/widgets@1.0.0#crds.enabled=true", project.server.url.replace("http", "oci"));
    project.assert_source_is_pinned(&source, publish, || project.serve_file("/v2/widgets/manifests/1.0.0", "{"));
}
