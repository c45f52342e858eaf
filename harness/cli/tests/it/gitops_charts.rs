//! Tests Flux, Argo CD and discovered charts with the real helm and kustomize. `make test-renderers` runs them.

use serde_json::{Value, json};

use crate::charts::{CHART, format_config_map, list_results};
use crate::crd_sources::{Project, build_chart};
use crate::gitops::{CIPHERTEXT, build_application, build_flux_kustomization};
use crate::live::{build_crd, build_maximum_schema, build_resource, with_field};
use crate::repository::TestRepository;
use crate::support::{CommandOutput, TestDirectory};

const CHECK: &str = "check . --ignore-missing-crds --k8s 1.34";

/// Returns the values of `fields` for each document that is validated and is not a CRD, sorted.
fn list_validated(output: &CommandOutput, fields: &[&str]) -> Vec<String> {
    let classes = list_results(output, &["kind", "status"]);
    let is_listed = |class: &String| !class.starts_with("CustomResourceDefinition") && !class.ends_with("skipped");
    let rows = list_results(output, fields).into_iter().zip(classes).filter(|(_, class)| is_listed(class));
    let mut rows: Vec<_> = rows.map(|(row, _)| row).collect();
    rows.sort();
    rows
}

fn build_variables(kind: &str, name: &str, data: Value) -> Value {
    let field = if kind == "Secret" { "stringData" } else { "data" };
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "namespace": "flux-system"}, field: data})
}

#[test]
#[ignore = "needs helm and kustomize"]
fn flux_parent_patches_its_children_with_the_variables_of_its_cluster() {
    let post_build = json!({"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]});
    let patch = json!([{"op": "add", "path": "/spec/postBuild", "value": post_build}]).to_string();
    let parent_spec = json!({"patches": [{"patch": patch, "target": {"kind": "Kustomization"}}]});
    let child_spec = json!({"targetNamespace": "web", "namePrefix": "x-", "components": ["../../extra"]});
    let repository = TestRepository::new();
    for (cluster, size) in [("prod", "9"), ("staging", "1")] {
        let documents = [
            build_flux_kustomization("flux-system", &format!("./clusters/{cluster}"), json!({})),
            build_flux_kustomization("apps", "./apps", parent_spec.clone()),
        ];
        repository.write_manifests(&format!("clusters/{cluster}/flux.yaml"), &documents);
        let settings = build_variables("ConfigMap", "settings", json!({"SIZE": size, "CLUSTER": cluster}));
        repository.write_manifests(&format!("clusters/{cluster}/settings.yaml"), &[settings]);
    }
    repository
        .write_manifests("crd.yaml", &[build_crd("Widget", build_maximum_schema(5))])
        .write_manifests("apps/web.yaml", &[build_flux_kustomization("web", "./base/web", child_spec)])
        .write_manifests("base/web/nested/widget.yaml", &[build_resource("Widget", "${CLUSTER}", "${SIZE}")])
        .write_file("extra/kustomization.yaml", "kind: Component\nresources: [a.yaml]\nnameSuffix: -y\n")
        .write_file("extra/a.yaml", &format!("# comment\n{}", format_config_map("${ABSENT:=default}")));
    let output = repository.run_command(&format!("{CHECK} -o json")).assert_exit_code(1);
    assert_eq!(
        list_validated(&output, &["file", "line", "namespace", "name", "status"]),
        [
            "base/web/nested/widget.yaml 1 web x-prod-y rejected",
            "base/web/nested/widget.yaml 1 web x-staging-y accepted",
            "clusters/prod/settings.yaml 1 flux-system settings accepted",
            "clusters/staging/settings.yaml 1 flux-system settings accepted",
            "extra/a.yaml 2 web x-default-y accepted",
            "extra/a.yaml 2 web x-default-y accepted",
        ]
    );
}

#[test]
#[ignore = "needs helm and kustomize"]
fn unknown_variables_are_unchecked_and_the_rest_is_validated() {
    let build_deployment = |name: &str, port: u32| {
        let resources = json!({"limits": {"cpu": "${CPU}", "memory": "${MEMORY}"}});
        let container =
            json!({"name": "a", "image": "${REGISTRY}/a", "resources": resources, "ports": [{"containerPort": port}]});
        let template = json!({"metadata": {"labels": {"a": "${APP}"}}, "spec": {"containers": [container]}});
        let spec =
            json!({"replicas": "${REPLICAS}", "selector": {"matchLabels": {"a": "${APP}"}}, "template": template});
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec})
    };
    let sources =
        json!([{"kind": "Secret", "name": "encrypted"}, {"kind": "ConfigMap", "name": "absent", "optional": true}]);
    let secret = with_field(build_variables("Secret", "encrypted", json!({"REPLICAS": CIPHERTEXT})), "sops.mac", "x");
    let flux = build_flux_kustomization("app", "./app", json!({"postBuild": {"substituteFrom": sources}}));
    let literal = format!(
        "{}  annotations: {{kustomize.toolkit.fluxcd.io/substitute: disabled}}\n",
        format_config_map("${A:=a}")
    );
    let directory = TestDirectory::new();
    directory.write_manifests("flux.yaml", &[flux, secret]).write_file("app/literal.yaml", literal);
    directory.write_manifests("app/a.yaml", &[build_deployment("good", 80), build_deployment("bad", 70_000)]);
    let output = directory.run_command(&format!("{CHECK} -o json")).assert_exit_code(1);
    assert_eq!(
        list_validated(&output, &["name", "status"]),
        ["${A:=a} rejected", "bad rejected", "encrypted accepted", "good accepted"]
    );
    let output = directory.run_command(CHECK).assert_output_contains("must be between 1 and 65535");
    output.assert_output_contains("13 fields unchecked").assert_output_contains("SOPS ciphertexts, ${APP}, ${CPU}");
    directory.write_file("app/script.yaml", format!("{}data: {{a: '${{list[0]}}'}}\n", format_config_map("a")));
    directory
        .run_command(CHECK)
        .assert_exit_code(2)
        .assert_output_contains("app/script.yaml:1:1: via flux.yaml#app: Flux cannot");
}

#[test]
#[ignore = "needs helm and kustomize"]
fn substituted_secret_values_are_not_shown() {
    let post_build = json!({"postBuild": {"substituteFrom": [{"kind": "Secret", "name": "plain"}]}});
    let secret = build_variables("Secret", "plain", json!({"TOKEN": "hunter2-hunter2"}));
    let directory = TestDirectory::new();
    directory.write_manifests("flux.yaml", &[build_flux_kustomization("app", "./app", post_build), secret]);
    directory.write_manifests(
        "app/a.yaml",
        &[build_crd("Widget", json!({"type": "string", "pattern": "^a$"})), build_resource("Widget", "a", "${TOKEN}")],
    );
    for format in ["", "-o json"] {
        let output = directory
            .run_command(&format!("{CHECK} {format}"))
            .assert_exit_code(1)
            .assert_output_contains("should match");
        assert!(!format!("{output:?}").contains("hunter2"), "{output:?}");
    }
}

#[test]
#[ignore = "needs helm and kustomize"]
fn flux_follows_an_artifact_generator_and_downloads_nothing() {
    let generator = json!({
        "apiVersion": "source.extensions.fluxcd.io/v1beta1", "kind": "ArtifactGenerator", "metadata": {"name": "a"},
        "spec": {
            "sources": [{"alias": "repo", "kind": "GitRepository", "name": "flux-system"}],
            "artifacts": [{"name": "apps", "copy": [{"from": "@repo/teams/**", "to": "@artifact/"}]}],
        },
    });
    let spec = json!({"sourceRef": {"kind": "ExternalArtifact", "name": "apps"}, "targetNamespace": "web"});
    let directory = TestDirectory::new();
    directory.write_manifests("flux.yaml", &[generator, build_flux_kustomization("web", "./web", spec)]);
    directory
        .write_file("teams/web/kustomization.yaml", "resources: [../a.yaml]\n")
        .write_file("teams/a.yaml", format_config_map("a"));
    let output = directory.run_command(&format!("{CHECK} -o json")).assert_exit_code(0);
    assert_eq!(list_validated(&output, &["file", "namespace", "renderedBy"]), ["teams/a.yaml web flux.yaml#web"]);
    directory.write_file("teams/web/kustomization.yaml", "resources: ['http://127.0.0.1:1/a.yaml']\n");
    directory
        .run_command(CHECK)
        .assert_exit_code(2)
        .assert_output_contains("does not download")
        .assert_output_contains("; 1 error");
}

#[test]
#[ignore = "needs helm and kustomize"]
fn helm_release_renders_a_local_chart_with_its_values_and_post_renderer() {
    let name = "{{ .Release.Name }}-{{ .Values.a }}-{{ .Values.b }}-{{ required \"c\" .Values.c }}";
    let patch = json!([{"op": "add", "path": "/metadata/labels", "value": {"a": "not valid"}}]).to_string();
    let release = json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "r", "namespace": "flux-system"},
        "spec": {
            "targetNamespace": "web",
            "chart": {"spec": {"chart": "./c", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}},
            "valuesFrom": [
                {"kind": "ConfigMap", "name": "values"},
                {"kind": "ConfigMap", "name": "values", "valuesKey": "c", "targetPath": "c"},
            ],
            "values": {"b": "inline", "c": "overridden"},
            "postRenderers": [{"kustomize": {"patches": [{"patch": patch, "target": {"name": "patched"}}]}}],
        },
    });
    let values =
        build_variables("ConfigMap", "values", json!({"values.yaml": "a: from\nb: overridden\n", "c": "target"}));
    let directory = TestDirectory::new();
    directory.write_manifests("release.yaml", &[release, values]).write_file("c/Chart.yaml", CHART);
    directory
        .write_file("c/templates/a.yaml", format_config_map(name))
        .write_file("c/templates/b.yaml", format_config_map("patched"));
    assert_eq!(
        list_validated(
            &directory.run_command(&format!("{CHECK} -o json")).assert_exit_code(1),
            &["file", "namespace", "name", "status"]
        ),
        [
            "c/templates/a.yaml web web-r-from-inline-target accepted",
            "c/templates/b.yaml web patched rejected",
            "release.yaml flux-system values accepted",
        ]
    );
}

#[test]
#[ignore = "needs helm and kustomize"]
fn argo_cd_follows_a_chart_of_applications() {
    let helm = json!({"valueFiles": ["../prod.yaml"], "parameters": [{"name": "b", "value": "$ARGOCD_APP_NAME"}]});
    let applications = [
        build_application("chart", json!({"path": "c", "helm": helm})),
        build_application("overlay", json!({"path": "k", "kustomize": {"nameSuffix": "-{{ .Chart.Name }}"}})),
    ];
    let directory = TestDirectory::new();
    directory.write_file("apps/Chart.yaml", CHART).write_manifests("apps/templates/all.yaml", &applications);
    directory.write_file("c/Chart.yaml", CHART).write_file("prod.yaml", "a: prod\n");
    directory.write_file("c/templates/a.yaml", format_config_map("{{ .Values.a }}-{{ .Values.b }}"));
    directory
        .write_file("k/kustomization.yaml", "resources: [a.yaml]\nnamePrefix: k-\n")
        .write_file("k/a.yaml", format_config_map("a"));
    assert_eq!(
        list_validated(
            &directory.run_command(&format!("{CHECK} -o json")).assert_exit_code(0),
            &["file", "namespace", "name"]
        ),
        ["c/templates/a.yaml web prod-chart", "k/a.yaml web k-a-demo"]
    );
}

#[test]
#[ignore = "needs helm and kustomize"]
fn chart_is_rendered_with_its_ci_values_and_local_dependencies() {
    let dependencies = "dependencies: [{name: common, version: 0.1.0, repository: 'file://../common'}]\n";
    let repository = TestRepository::new();
    repository
        .write_file("common/Chart.yaml", &format!("{}type: library\n", CHART.replace("demo", "common")))
        .write_file("common/templates/_name.tpl", "{{ define \"name\" }}shared{{ end }}")
        .write_file("c/Chart.yaml", &format!("{CHART}{dependencies}"))
        .write_file("c/templates/a.yaml", &format_config_map("{{ include \"name\" . }}"))
        .write_file("c/templates/b.yaml", &format_config_map("{{ .Values.name | default \"default\" }}"))
        .write_file("c/ci/bad-values.yaml", "name: Not_Valid\n");
    assert_eq!(
        list_validated(
            &repository.run_command(&format!("{CHECK} -o json")).assert_exit_code(1),
            &["name", "renderedBy", "status"]
        ),
        ["Not_Valid c#ci/bad-values.yaml rejected", "default c accepted", "shared c accepted"]
    );
    repository.run_command(&format!("{CHECK} --exclude bad-values.yaml")).assert_exit_code(0);
}

#[test]
#[ignore = "needs helm and kustomize"]
fn init_writes_a_set_for_each_kustomization_and_chart() {
    let directory = TestDirectory::new();
    directory
        .write_manifests("config/crd/bases/widgets.yaml", &[build_crd("Widget", build_maximum_schema(5))])
        .write_file("config/crd/kustomization.yaml", "resources: [bases/widgets.yaml]\n")
        .write_file("config/default/kustomization.yaml", "resources: [../crd]\nnamespace: a\n")
        .write_file("config/remote/kustomization.yaml", "resources: ['http://127.0.0.1:1/a.yaml']\n")
        .write_file("chart/Chart.yaml", CHART)
        .write_manifests("chart/templates/a.yaml", &[build_resource("Widget", "a", 1)])
        .write_manifests("examples/a.yaml", &[build_resource("Widget", "b", 1)]);
    directory
        .run_command("init --k8s 1.34")
        .assert_exit_code(0)
        .assert_output_contains("in 3 sets. Commented out 1 set.");
    assert_eq!(
        list_results(&directory.run_command("check -o json").assert_exit_code(0), &["set", "name"]),
        ["manifests b", "config/default widgets.example.com", "chart a"]
    );
}

#[test]
#[ignore = "needs helm and kustomize"]
fn pinned_chart_is_rendered_for_a_release_and_a_dependency_without_the_network() {
    let project = Project::new();
    project.serve_file("/charts/widgets-1.0.0.tgz", build_chart(5));
    let (source, url) = (project.serve_chart_index(), format!("{}/charts", project.server.url));
    let repository = json!({
        "apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "HelmRepository", "metadata": {"name": "a"}, "spec": {"url": url},
    });
    let chart = json!({"chart": "widgets", "version": "1.x", "sourceRef": {"kind": "HelmRepository", "name": "a"}});
    let release = json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "r"},
        "spec": {"chart": {"spec": chart}, "values": {"crds": {"enabled": true}}},
    });
    let dependencies = format!("dependencies: [{{name: widgets, version: 1.0.0, repository: '{url}'}}]\n");
    project.environment.0.write_manifests("flux/release.yaml", &[repository, release]);
    project.environment.0.write_file("c/Chart.yaml", format!("{CHART}{dependencies}"));
    project.environment.0.write_file("c/values.yaml", "widgets: {crds: {enabled: true}}\n");
    let check = "check flux c --exclude crds --ignore-missing-crds --k8s 1.34";
    let output = project.run_command(check).assert_exit_code(2).assert_output_contains("downloads no dependency");
    output.assert_output_contains("ignored 1 remote chart (flux/release.yaml)");
    assert_eq!(project.server.requests().len(), 0);

    project.run_command(&format!("crds add {source}")).assert_exit_code(0);
    let request_count = project.server.requests().len();
    assert_eq!(
        list_results(
            &project.run_command(&format!("{check} -o json")).assert_exit_code(0),
            &["file", "renderedBy", "name"]
        )[2..],
        ["flux/release.yaml flux/release.yaml#r widgets.example.com", "c/Chart.yaml c widgets.example.com"]
    );
    assert_eq!(project.server.requests().len(), request_count);
}
