//! Tests the matrix file that `init` writes. The cases with helm and kustomize are in `gitops_charts`.

use serde_json::json;

use crate::charts::{format_config_map, list_results};
use crate::gitops::build_application;
use crate::live::{build_crd, build_maximum_schema, build_resource, with_field};
use crate::support::TestDirectory;

#[test]
fn leaves_out_test_data_and_separates_old_releases() {
    let (crd, old_crd) = (build_crd("Widget", build_maximum_schema(5)), build_crd("Widget", build_maximum_schema(1)));
    let directory = TestDirectory::new();
    directory
        .write_manifests("config/bases/crd.yaml", std::slice::from_ref(&crd))
        .write_manifests("deploy/crds/crd.yaml", &[with_field(crd, "spec.conversion.strategy", "None")])
        .write_manifests("releases/v1/crd.yaml", &[old_crd])
        .write_manifests("examples/a.yaml", &[build_resource("Widget", "a", 3)])
        .write_manifests("examples/testdata/invalid.yaml", &[build_resource("Widget", "invalid", 9)])
        .write_file("overlays/prod/a.yaml", format_config_map("prod"))
        .write_file("overlays/test/a.yaml", format_config_map("test"));
    directory
        .run_command("init --k8s 1.34")
        .assert_exit_code(0)
        .assert_output_contains("1 CRD in 2 sets. Left out 1 test path.");
    assert_eq!(
        list_results(&directory.run_command("check -o json").assert_exit_code(0), &["set", "file"]),
        [
            "manifests config/bases/crd.yaml",
            "manifests deploy/crds/crd.yaml",
            "manifests examples/a.yaml",
            "manifests overlays/prod/a.yaml",
            "manifests overlays/test/a.yaml",
            "releases/v1 releases/v1/crd.yaml",
        ]
    );
}

#[test]
fn skips_third_party_kinds_that_no_catalog_has_but_not_typos() {
    let build_foreign = |kind| with_field(build_resource(kind, "a", 9), "apiVersion", "other.io/v1");
    let schema = json!({"type": "object", "properties": {"spec": build_maximum_schema(5)}});
    let directory = TestDirectory::new();
    directory.write_file("catalog/other.io/monitor_v1.json", schema.to_string()).write_manifests(
        "in/a.yaml",
        &[
            build_crd("Widget", build_maximum_schema(5)),
            build_resource("Widgit", "a", 1),
            build_foreign("Issuer"),
            build_foreign("Monitor"),
        ],
    );
    for (option, name, expected) in [("", "a", "Monitor skipped"), ("--catalog catalog", "b", "Monitor rejected")] {
        directory.run_command(&format!("init in --k8s 1.34 --out ci/{name}.yaml {option}")).assert_exit_code(0);
        let output = directory.run_command(&format!("check --matrix ci/{name}.yaml -o json")).assert_exit_code(1);
        assert_eq!(list_results(&output, &["kind", "status"])[1..], ["Widgit rejected", "Issuer skipped", expected]);
    }
    assert!(directory.read_file("ci/a.yaml").contains("add its source"));
    directory
        .run_command("init in --catalog http://user:token@127.0.0.1:1/")
        .assert_exit_code(2)
        .assert_output_contains("credentials");
}

#[test]
fn keeps_what_argo_cd_deploys_in_one_set() {
    let directory = TestDirectory::new();
    directory.write_manifests("fleet/apps/web.yaml", &[build_application("web", json!({"path": "fleet/web"}))]);
    directory.write_file("fleet/web/a.yaml", format_config_map("a")).write_file("other.yaml", format_config_map("b"));
    directory.run_command("init --k8s 1.34").assert_exit_code(0);
    assert_eq!(
        list_results(&directory.run_command("check -o json").assert_exit_code(0), &["set", "name", "namespace"]),
        ["gitops web null", "gitops a web", "manifests b null"]
    );
}
