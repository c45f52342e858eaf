//! Tests directory searches, SOPS, Flux and Argo CD, as far as they need neither helm nor kustomize.

use serde_json::{Value, json};

use crate::charts::{format_config_map, list_results};
use crate::live::{build_crd, build_immutable_schema, build_maximum_schema, build_resource, with_field};
use crate::repository::TestRepository;
use crate::support::TestDirectory;

pub const CIPHERTEXT: &str = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";

/// Returns a Flux Kustomization for `path` in the bootstrap repository, with the further fields of `spec`.
pub fn build_flux_kustomization(name: &str, path: &str, mut spec: Value) -> Value {
    spec["path"] = path.into();
    if spec.get("sourceRef").is_none() {
        spec["sourceRef"] = json!({"kind": "GitRepository", "name": "flux-system"});
    }
    json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization",
        "metadata": {"name": name, "namespace": "flux-system"}, "spec": spec,
    })
}

pub fn build_application(name: &str, mut source: Value) -> Value {
    source["repoURL"] = "https://example.com/team/fleet.git".into();
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name},
        "spec": {"source": source, "destination": {"namespace": "web"}},
    })
}

fn encrypt_document(document: Value) -> Value {
    with_field(document, "sops", json!({"version": "3.9.0", "mac": CIPHERTEXT}))
}

#[test]
fn directory_search_skips_ignored_paths_unless_they_are_named_or_tracked() {
    let repository = TestRepository::new();
    repository.write_file(".gitignore", "out/\n*.local.yaml\n!keep.local.yaml\n");
    for name in ["a", ".archive/b", "out/c", "app/d.local", "app/keep.local", "app/forced.local"] {
        repository.write_file(&format!("{name}.yaml"), &format_config_map("a"));
    }
    repository.run_git("add --force app/forced.local.yaml");
    let list_files = |paths: &str| {
        list_results(
            &repository.run_command(&format!("check {paths} --k8s 1.34 -o json")).assert_exit_code(0),
            &["file"],
        )
    };
    assert_eq!(list_files("."), ["a.yaml", "app/forced.local.yaml", "app/keep.local.yaml"]);
    assert_eq!(list_files("app"), ["app/forced.local.yaml", "app/keep.local.yaml"]);
    assert_eq!(list_files(".archive out app/d.local.yaml"), [".archive/b.yaml", "out/c.yaml", "app/d.local.yaml"]);
    repository
        .run_command("check . --k8s 1.34")
        .assert_output_contains("ignored 1 hidden directory (.archive)")
        .assert_output_contains("ignored 2 paths in .gitignore (app/d.local.yaml, ...)");
}

#[test]
fn directory_search_skips_test_assertions() {
    let partial = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nstatus: {readyReplicas: 1}\n";
    let test = "apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test\nspec: {steps: [{try: [{assert: {file: ./ready*.yaml}}]}]}";
    let directory = TestDirectory::new();
    directory.write_file("kuttl/00-assert.yaml", partial).write_file("kuttl/01-errors.yaml", partial);
    directory.write_file("chainsaw/chainsaw-test.yaml", test).write_file("chainsaw/ready-1.yaml", partial);
    directory.write_file("kuttl/10-error-pages.yaml", format_config_map("a"));
    let output = directory.run_command("check . --k8s 1.34").assert_exit_code(0);
    output.assert_output_contains("ignored 3 chainsaw or kuttl assertions").assert_output_contains("1 accepted");
    directory.run_command("check kuttl/00-assert.yaml --k8s 1.34").assert_exit_code(1);
}

#[test]
fn encrypted_fields_are_unchecked_and_the_others_are_validated() {
    let properties = json!({
        "count": {"type": "integer", "minimum": 1000}, "mode": {"type": "string", "enum": ["Fast"]},
        "code": {"type": "string", "pattern": "^[A-Z]{3}$"}, "size": {"type": "integer"},
    });
    let schema =
        json!({"type": "object", "properties": properties, "x-kubernetes-validations": [{"rule": "self.size < 5"}]});
    let build_widget = |name, size| {
        let spec = json!({"count": CIPHERTEXT, "mode": CIPHERTEXT, "code": CIPHERTEXT, "size": size});
        encrypt_document(build_resource("Widget", name, spec))
    };
    let build_secret = |name: &str, secret_type: &str, data: Value| {
        encrypt_document(
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "type": secret_type, "data": data}),
        )
    };
    let directory = TestDirectory::new();
    directory.write_manifests(
        "a.yaml",
        &[
            build_crd("Widget", schema),
            build_widget("small", 1),
            build_widget("large", 9),
            build_secret("registry", "kubernetes.io/dockerconfigjson", json!({".dockerconfigjson": CIPHERTEXT})),
            build_secret("tls", "kubernetes.io/tls", json!({"tls.crt": CIPHERTEXT, "tls.key": CIPHERTEXT})),
            build_secret("no-key", "kubernetes.io/tls", json!({"tls.crt": CIPHERTEXT})),
        ],
    );
    let output = directory.run_command("check a.yaml --k8s 1.34 -o json").assert_exit_code(1);
    assert_eq!(
        list_results(&output, &["name", "status", "uncheckedFields"])[1..],
        [
            r#"small accepted ["spec.code","spec.count","spec.mode"]"#,
            r#"large rejected ["spec.code","spec.count","spec.mode"]"#,
            r#"registry accepted ["data..dockerconfigjson"]"#,
            r#"tls accepted ["data.tls.crt","data.tls.key"]"#,
            r#"no-key rejected ["data.tls.crt"]"#,
        ]
    );
    let results = &output.parse_json()["results"];
    assert_eq!(results[2]["offline"]["causes"].as_array().map(Vec::len), Some(1));
    assert_eq!(results[4]["offline"]["warnings"], json!([]));
    let output = directory.run_command("run a.yaml --k8s 1.34 --quiet").assert_exit_code(1);
    output
        .assert_output_contains("agreed on 6 of 6")
        .assert_output_contains("6 validated, 0 excluded, 10 fields unchecked");
}

#[test]
fn fix_leaves_an_encrypted_file_unchanged() {
    let text = format!("{}data:\n  a: {CIPHERTEXT:?}\n  port: 80\nsops: {{mac: x}}\n", format_config_map("a"));
    let directory = TestDirectory::new();
    directory.write_file("a.yaml", &text).run_command("check --fix a.yaml --k8s 1.34").assert_exit_code(1);
    assert_eq!(directory.read_file("a.yaml"), text);
}

#[test]
fn only_an_argo_cd_hook_may_have_a_generated_name() {
    let build_config_map = |prefix: &str, annotations: Value| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": prefix, "annotations": annotations}});
    let hook = json!({"argocd.argoproj.io/hook": "PreSync, PostSync"});
    let documents =
        [build_config_map("a-", hook.clone()), build_config_map("A_", hook), build_config_map("b-", json!({}))];
    let output =
        TestDirectory::new().write_manifests("a.yaml", &documents).run_command("check a.yaml --k8s 1.34 -o json");
    assert_eq!(list_results(&output, &["status"]), ["accepted", "rejected", "rejected"]);
}

#[test]
fn flux_paths_stay_inside_the_repository() {
    let repository = TestRepository::new();
    repository.0.0.write_file("outside/a.yaml", format_config_map("outside"));
    std::os::unix::fs::symlink("../outside", repository.0.0.resolve_path("repo/link")).unwrap();
    repository.write_file("cluster/a.yaml", &format_config_map("a"));
    repository.write_file("app/kustomization.yaml", "resources: [../../outside/a.yaml]\n");
    for (path, expected) in [
        ("../outside", "leads out of the repository"),
        ("./link", "leads out of the repository"),
        ("./app", "is outside the repository"),
        ("./absent", "cluster/flux.yaml:1:1: Kustomization app: the path ./absent does not exist"),
    ] {
        repository.write_manifests("cluster/flux.yaml", &[build_flux_kustomization("app", path, json!({}))]);
        let output = repository.run_command("check cluster --ignore-missing-crds --k8s 1.34").assert_exit_code(2);
        output.assert_output_contains(expected).assert_output_contains("1 accepted");
    }
}

#[test]
fn flux_cycles_end_and_other_repositories_are_noted() {
    let build_source = |name: &str| {
        json!({
            "apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository", "metadata": {"name": name},
            "spec": {"url": format!("https://example.com/team/{name}")},
        })
    };
    let other_source = json!({"sourceRef": {"kind": "GitRepository", "name": "other"}, "namePrefix": "Invalid_"});
    let directory = TestDirectory::new();
    directory
        .write_manifests("a/flux.yaml", &[build_flux_kustomization("b", "./b", json!({})), build_source("flux-system")])
        .write_manifests("b/flux.yaml", &[build_flux_kustomization("a", "./a", json!({})), build_source("other")])
        .write_manifests("b/other.yaml", &[build_flux_kustomization("c", "./c", other_source)])
        .write_file("c/a.yaml", format_config_map("a"));
    let output = directory.run_command("check . --ignore-missing-crds --k8s 1.34").assert_exit_code(0);
    output
        .assert_output_contains("6 documents")
        .assert_output_contains("1 Flux or Argo CD path in another source (b/other.yaml)");
}

#[test]
fn argo_cd_directory_gets_the_destination_namespace() {
    let source = json!({"path": "web", "directory": {"recurse": true, "exclude": "{old/*,draft.yaml}"}});
    let directory = TestDirectory::new();
    directory.write_manifests("apps/web.yaml", &[build_application("web", source)]);
    directory.write_manifests("web/crd.yaml", &[build_crd("Widget", build_maximum_schema(5))]);
    directory.write_manifests("web/nested/a.yaml", &[build_resource("Widget", "a", 9)]);
    directory.write_file("web/old/b.yaml", format_config_map("b"));
    let output = directory.run_command("check . --skip Application --k8s 1.34 -o json").assert_exit_code(1);
    assert_eq!(
        list_results(&output, &["file", "renderedBy", "namespace", "status"]),
        [
            "apps/web.yaml null null skipped",
            "web/old/b.yaml null null accepted",
            "web/crd.yaml apps/web.yaml#web null accepted",
            "web/nested/a.yaml apps/web.yaml#web web rejected",
        ]
    );
    directory.write_manifests("apps/web.yaml", &[build_application("web", json!({"path": "web/old", "plugin": {}}))]);
    let output = directory.run_command("check apps --skip Application --k8s 1.34").assert_exit_code(2);
    output.assert_output_contains("web/old needs a config management plugin");
}

#[test]
fn old_commit_includes_the_paths_that_an_application_deploys() {
    let repository = TestRepository::new();
    repository.write_manifests("apps/web.yaml", &[build_application("web", json!({"path": "web"}))]);
    let build_documents = |size| [build_crd("Widget", build_immutable_schema()), build_resource("Widget", "a", size)];
    repository.write_manifests("web/a.yaml", &build_documents(1)).commit_all("v1");
    repository.write_manifests("web/a.yaml", &build_documents(2));
    let output = repository.run_command("check apps --from v1 --skip Application --k8s 1.34").assert_exit_code(1);
    output.assert_output_contains("self == oldSelf");
}

#[test]
fn claim_sees_the_admin_access_label_of_a_namespace_in_another_file() {
    let request = json!({"name": "a", "exactly": {"deviceClassName": "a", "adminAccess": true}});
    let build_claim = |namespace| {
        let metadata = json!({"name": "a", "namespace": namespace});
        json!({"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim", "metadata": metadata, "spec": {"devices": {"requests": [request]}}})
    };
    let metadata = json!({"name": "admin", "labels": {"resource.kubernetes.io/admin-access": "true"}});
    let directory = TestDirectory::new();
    directory.write_manifests("a.yaml", &[build_claim("admin"), build_claim("other")]);
    directory.write_manifests("b.yaml", &[json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})]);
    let output = directory.run_command("run . --k8s 1.34 -o json").assert_exit_code(1);
    assert_eq!(list_results(&output, &["status"]), ["accepted", "rejected", "accepted"]);
}
