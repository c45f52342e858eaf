//! Tests `--from`. The real server is the reference: `run` exits with code 3 if the validator diverges from it.

use serde_json::{Value, json};

use crate::live::{build_crd, build_maximum_schema, build_resource, with_field};
use crate::repository::TestRepository;

fn build_widget_crd(properties: Value) -> [Value; 1] {
    [build_crd("Widget", json!({"type": "object", "properties": properties}))]
}

/// Returns one line per result: the minor version, the file, the upgrade phase, the status and the dropped fields.
fn summarize_results(report: &Value) -> Vec<String> {
    let format_result = |result: &Value| {
        let get_field = |key: &str| result[key].as_str().unwrap_or("new").to_owned();
        let dropped =
            result["offline"]["dropped"].as_array().unwrap().iter().map(|field| field.as_str().unwrap().into());
        let columns = [get_field("k8s")[..4].to_owned(), get_field("file"), get_field("upgrade"), get_field("status")];
        columns.into_iter().chain(dropped).collect::<Vec<_>>().join(" ")
    };
    report["results"].as_array().unwrap().iter().map(format_result).collect()
}

#[test]
fn validates_old_resources_against_new_schema_with_per_version_ratcheting() {
    let repository = TestRepository::new();
    let colour = json!({"type": "string", "default": "red"});
    repository
        .write_manifests("api/crd.yaml", &build_widget_crd(json!({"size": build_maximum_schema(9), "colour": colour})));
    for (file, size) in [("large", 7), ("never", 10), ("small", 1)] {
        repository
            .write_manifests(&format!("api/{file}.yaml"), &[build_resource("Widget", "same", json!({"size": size}))]);
    }
    repository.commit_all("v1").run_git("rm api/large.yaml api/never.yaml api/small.yaml");
    repository.write_manifests("api/crd.yaml", &build_widget_crd(json!({"size": build_maximum_schema(5)})));

    let report = repository.run_command("run api --from v1 --k8s 1.29,1.34 -o json").assert_exit_code(1).parse_json();
    let expected = [
        "1.29 api/crd.yaml new accepted",
        "1.34 api/crd.yaml new accepted",
        "1.29 v1:api/large.yaml create rejected",
        "1.34 v1:api/large.yaml create rejected",
        "1.29 v1:api/large.yaml update rejected",
        "1.34 v1:api/large.yaml update accepted spec.colour",
        "1.29 v1:api/never.yaml create skipped",
        "1.34 v1:api/never.yaml create skipped",
        "1.29 v1:api/never.yaml update skipped",
        "1.34 v1:api/never.yaml update skipped",
        "1.29 v1:api/small.yaml create accepted",
        "1.34 v1:api/small.yaml create accepted",
        "1.29 v1:api/small.yaml update accepted spec.colour",
        "1.34 v1:api/small.yaml update accepted spec.colour",
    ];
    assert_eq!(summarize_results(&report), expected);
    repository
        .run_command("check api --from v1 --k8s 1.34")
        .assert_exit_code(1)
        .assert_output_contains("Widget same, re-created")
        .assert_output_contains("spec.colour");
}

#[test]
fn validates_new_documents_as_updates_of_old_documents() {
    let repository = TestRepository::new();
    let (cog, widget) =
        (build_crd("Cog", build_maximum_schema(9)), build_crd("Widget", crate::live::build_immutable_schema()));
    for (directory, scope, size) in [("old", "Namespaced", 1), ("new", "Cluster", 2)] {
        let cog = with_field(cog.clone(), "spec.scope", scope);
        repository.write_manifests(&format!("{directory}/crds.yaml"), &[widget.clone(), cog]);
        repository.write_manifests(&format!("{directory}/a/widget.yaml"), &[build_resource("Widget", "same", size)]);
        repository.write_manifests(&format!("{directory}/b/widget.yaml"), &[build_resource("Widget", "same", 5)]);
    }
    repository.write_manifests("new/c/widget.yaml", &[build_resource("Widget", "same", 7)]);
    repository.write_manifests("old/cog.yaml", &[build_resource("Cog", "a", 1)]);
    repository.run_command("check new").assert_exit_code(0);

    let output = repository
        .run_command("run new --from old --k8s 1.34 -o json")
        .assert_exit_code(1)
        .assert_output_contains("field is immutable");
    let summaries = summarize_results(&output.assert_output_contains("the update of its CRD is rejected").parse_json());
    let statuses: Vec<_> = summaries.iter().map(|line| line.rsplit(' ').next().unwrap()).collect();
    let (accepted, rejected, skipped) = ("accepted", "rejected", "skipped");
    assert_eq!(
        statuses,
        [rejected, accepted, accepted, accepted, rejected, accepted, accepted, accepted, accepted, skipped, skipped],
        "{summaries:#?}"
    );
}

#[test]
fn matrix_file_specifies_old_release_and_expected_rejections() {
    let repository = TestRepository::new();
    repository
        .write_manifests(
            "crds/all.yaml",
            &[build_crd("Widget", build_maximum_schema(9)), build_resource("Widget", "a", 7)],
        )
        .commit_all("v1");
    repository.run_git("mv crds api");
    repository.commit_all("moved").write_manifests("api/all.yaml", &[build_crd("Widget", build_maximum_schema(5))]);
    repository
        .write_file("ci/allowed.yaml", "version: 1\nallow: [{name: bound-tightened, path: .spec, reason: intended}]");
    let matrix =
        "version: 1\nk8s: [1.29, 1.34]\nallowList: allowed.yaml\nsets:\n- name: up\n  paths: [../api]\n  from: v1\n";
    repository
        .write_file("ci/matrix.yaml", matrix)
        .run_command("check --matrix ci/matrix.yaml")
        .assert_exit_code(1)
        .assert_output_contains("v1:crds/all.yaml");
    let expectations =
        "  expect:\n  - {upgrade: create, verdict: rejected}\n  - {upgrade: update, k8s: 1.29, verdict: rejected}\n";
    repository
        .write_file("ci/matrix.yaml", &format!("{matrix}{expectations}"))
        .run_command("check --matrix ci/matrix.yaml")
        .assert_exit_code(0);

    for shard in 1..=5 {
        repository
            .run_command(&format!("check --matrix ci/matrix.yaml --shard {shard}/5 --json ../shards/{shard}.json"))
            .assert_exit_code(0);
    }
    let shard_paths: String = (1..=5).map(|shard| format!(" ../shards/{shard}.json")).collect();
    assert_eq!(
        summarize_results(
            &repository.run_command(&format!("report -o json{shard_paths}")).assert_exit_code(0).parse_json()
        )
        .len(),
        6
    );
}

#[test]
fn fails_when_upgrade_cannot_be_planned() {
    let repository = TestRepository::new();
    repository
        .commit_all("empty")
        .write_manifests("api/crd.yaml", &[build_crd("Widget", build_maximum_schema(9))])
        .commit_all("api");
    for (arguments, expected_message) in [
        ("check api --from typo", "there is no file or directory typo, and `typo` does not resolve to a commit"),
        ("check api --from empty", "empty has no CRD to upgrade from"),
        ("check api --from api", "use ./api for the path, or api~0 for the revision"),
        ("run api --from HEAD --backend existing --context any", "--from does not support --backend existing"),
    ] {
        repository.run_command(arguments).assert_exit_code(2).assert_output_contains(expected_message);
    }
    repository.run_command("check api --from ./api").assert_exit_code(0);
    repository.run_command("check api --from api~0").assert_exit_code(0);
}

#[test]
fn fix_does_not_modify_old_release() {
    let repository = TestRepository::new();
    let crd_with_spec_type = |spec_type: &str| build_crd("Widget", json!({"type": spec_type}));
    repository.write_manifests("old/all.yaml", &[crd_with_spec_type("integer"), build_resource("Widget", "a", 1)]);
    repository
        .write_manifests("new/crd.yaml", &[crd_with_spec_type("string")])
        .run_command("check new --from old --fix")
        .assert_exit_code(1)
        .assert_output_contains("as a number");
}

#[test]
fn accepts_kubectl_export_as_old_release() {
    let with_server_metadata = |document: Value| {
        let managed_fields =
            json!([{"manager": "kubectl", "operation": "Update", "fieldsType": "FieldsV1", "fieldsV1": {}}]);
        let document = with_field(
            with_field(document, "metadata.resourceVersion", "12"),
            "metadata.managedFields",
            managed_fields,
        );
        with_field(with_field(document, "metadata.uid", "0b1c"), "metadata.creationTimestamp", "2026-01-01T00:00:00Z")
    };
    let items =
        [build_crd("Widget", build_maximum_schema(9)), build_resource("Widget", "a", 7)].map(with_server_metadata);
    let repository = TestRepository::new();
    repository.write_manifests("old.yaml", &[json!({"apiVersion": "v1", "kind": "List", "items": items})]);
    repository.write_manifests("new.yaml", &[build_crd("Widget", build_maximum_schema(5))]);
    let summaries = summarize_results(
        &repository.run_command("run new.yaml --from old.yaml --k8s 1.29 -o json").assert_exit_code(1).parse_json(),
    );
    assert_eq!(summaries[1..], ["1.29 old.yaml create rejected", "1.29 old.yaml update rejected"]);
}

/// Returns the CRD of `Widget` with the versions `names`, of which the last is stored, and a status subresource.
fn build_versioned_crd(names: &[&str], status_schema: &Value) -> Value {
    let properties =
        json!({"spec": {"type": "object", "additionalProperties": {"type": "integer"}}, "status": status_schema});
    let build_version = |name: &&str| {
        json!({
            "name": name, "served": true, "storage": Some(name) == names.last(), "subresources": {"status": {}},
            "schema": {"openAPIV3Schema": {"type": "object", "properties": properties}},
        })
    };
    let versions: Vec<_> = names.iter().map(build_version).collect();
    with_field(build_crd("Widget", json!({})), "spec.versions", versions)
}

#[test]
fn restores_stored_versions_status_and_managed_fields_of_export() {
    let status_schema = json!({"type": "object", "properties": {"ready": {"type": "integer"}}});
    let stricter_schema = with_field(status_schema.clone(), "properties.ready.maximum", 1);
    let old_crd = build_versioned_crd(&["v0", "v1"], &status_schema);
    let widget = build_resource("Widget", "a", json!({"owned": 1, "other": 2}));
    let with_manager = |version: &str| {
        let api_version = widget["apiVersion"].as_str().unwrap().replace("v1", version);
        let entry = json!({
            "manager": "kubectl", "operation": "Apply", "apiVersion": api_version,
            "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {"f:owned": {}}},
        });
        with_field(widget.clone(), "metadata.managedFields", json!([entry]))
    };
    let new_crd = build_versioned_crd(&["v1"], &status_schema);
    let keeps_only_other = json!([{"rule": "!('new' in self) || 'other' in self && !('owned' in self)"}]);
    let mut pruning_crd = new_crd.clone();
    pruning_crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["x-kubernetes-validations"] =
        keeps_only_other;
    let (repository, mut matrix) = (TestRepository::new(), "version: 1\nk8s: [1.32, 1.33]\nsets:\n".to_owned());
    for (name, old, new) in [
        (
            "stored",
            vec![with_field(old_crd.clone(), "status", json!({"storedVersions": ["v0", "v1"]}))],
            vec![new_crd.clone()],
        ),
        (
            "status",
            vec![old_crd.clone(), with_field(widget.clone(), "status", json!({"ready": 2}))],
            vec![build_versioned_crd(&["v1"], &stricter_schema)],
        ),
        ("removed", vec![old_crd.clone(), with_manager("v0")], vec![new_crd.clone()]),
        (
            "pruned",
            vec![old_crd.clone(), with_manager("v1")],
            vec![pruning_crd, build_resource("Widget", "a", json!({"new": 1}))],
        ),
    ] {
        repository.write_manifests(&format!("old-{name}.yaml"), &old).write_manifests(&format!("{name}.yaml"), &new);
        matrix += &format!("- {{name: {name}, paths: [{name}.yaml], from: [old-{name}.yaml]}}\n");
    }
    repository.write_file("matrix.yaml", &matrix);
    let report =
        repository.run_command("run --matrix matrix.yaml --strict-wording -o json").assert_exit_code(1).parse_json();
    let mut failures = summarize_results(&report);
    failures.retain(|line| !line.ends_with(" accepted"));
    let expected = [
        "1.32 stored.yaml new rejected",
        "1.33 stored.yaml new rejected",
        "1.32 old-status.yaml status rejected",
        "1.32 old-removed.yaml apply rejected",
        "1.33 old-removed.yaml apply rejected",
    ];
    assert_eq!(failures, expected);
}
