//! Tests `diff`, and the same comparison in `--from` and `bisect`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::live::{build_crd, build_immutable_schema, build_maximum_schema, with_field};
use crate::output_snapshots::mask_attribute;
use crate::repository::TestRepository;
use crate::support::{TestDirectory, get_repository_root};

fn build_widget_crd(properties: Value) -> [Value; 1] {
    [build_crd("Widget", json!({"type": "object", "properties": properties}))]
}

/// Writes old.yaml and new.yaml, which differ by a removed field, a tighter bound, a new default and a new field.
fn write_both_sides() -> TestDirectory {
    let (directory, string) = (TestDirectory::new(), json!({"type": "string"}));
    let old = build_widget_crd(json!({"size": build_maximum_schema(9), "a|`<b>": string, "colour": string}));
    let new = build_widget_crd(
        json!({"size": build_maximum_schema(5), "label": string, "colour": {"type": "string", "default": "red"}}),
    );
    for (name, [crd]) in [("old.yaml", old), ("new.yaml", new)] {
        directory.write_file(name, serde_yaml::to_string(&crd).unwrap());
    }
    directory
}

fn list_changes(report: &Value) -> &[Value] {
    report["changes"].as_array().unwrap()
}

#[test]
fn real_servers_confirm_the_counterexample_of_every_schema_case() {
    let path = get_repository_root().join("harness/diagnostics/src/diff/schema_cases.yaml");
    let source = crdmatrix_yaml::Source::new(&std::fs::read(path).unwrap());
    let cases = json!(crdmatrix_yaml::read(&source)[0].as_ref().unwrap().value());
    let directory = TestDirectory::new();
    for side in ["old", "new"] {
        let build_case_crd = |(index, case): (usize, &Value)| build_crd(&format!("Case{index}"), case[side].clone());
        let crds: Vec<_> = cases.as_array().unwrap().iter().enumerate().map(build_case_crd).collect();
        directory.write_manifests(&format!("{side}.yaml"), &crds);
    }
    let report =
        directory.run_command("diff old.yaml new.yaml --live --k8s 1.34.3 -o json").assert_exit_code(1).parse_json();
    let counterexamples: Vec<_> =
        list_changes(&report).iter().filter_map(|change| change.get("counterexample")).collect();
    assert!(counterexamples.len() > 25, "{}", counterexamples.len());
    for counterexample in counterexamples {
        assert_eq!(counterexample["confirmedOn"], json!(["1.34.3"]), "{counterexample:#}");
    }
}

#[test]
fn confirms_status_writes_updates_and_removed_versions_behind_a_webhook() {
    let build_side = |status: Value, spec: Value, version_count: usize| {
        let mut crd = with_field(build_crd("Widget", spec), "spec.conversion", json!({"strategy": "Webhook"}));
        let version = &mut crd["spec"]["versions"][0];
        version["subresources"] = json!({"status": {}});
        version["schema"]["openAPIV3Schema"]["properties"]["status"] = json!({"type": "object", "properties": status});
        let second = with_field(with_field(version.clone(), "name", "v2"), "storage", false);
        crd["spec"]["versions"] = json!([version.clone(), second][..version_count]);
        [crd]
    };
    let (directory, integer) = (TestDirectory::new(), json!({"type": "integer"}));
    directory.write_manifests(
        "old.yaml",
        &build_side(json!({"a": integer, "b": integer, "c": integer, "d": integer}), integer.clone(), 2),
    );
    let new_status = json!({"a": build_maximum_schema(5), "b": build_immutable_schema(), "d": {"type": "integer", "not": {"enum": [3]}}});
    directory.write_manifests("new.yaml", &build_side(new_status, build_immutable_schema(), 1));
    let report = directory
        .run_command("diff old.yaml new.yaml --live --k8s 1.29.4,1.34.3 -o json")
        .assert_exit_code(1)
        .parse_json();
    let summarize = |change: &Value| {
        let counterexample = &change["counterexample"];
        assert_eq!(counterexample["confirmedOn"], json!(["1.29.4", "1.34.3"]), "{change:#}");
        let subresources: Vec<_> =
            counterexample["requests"].as_array().unwrap().iter().map(|request| &request["subresource"]).collect();
        json!([change["name"], change["path"], subresources, counterexample["ratchetingVersions"]])
    };
    let expected = json!([
        ["version-removed", ".", [null], null],
        ["rule-added", ".spec", [null, null], null],
        ["bound-tightened", ".status.a", [null, "status"], ["1.34.3"]],
        ["rule-added", ".status.b", [null, "status", "status"], null],
        ["field-removed", ".status.c", [null, "status"], null],
        ["junctor-changed", ".status.d", [null, "status"], ["1.34.3"]],
    ]);
    assert_eq!(list_changes(&report).iter().map(summarize).collect::<Value>(), expected);
}

#[test]
fn every_format_is_unchanged() {
    let directory = write_both_sides();
    for format in ["text", "json", "junit", "sarif", "github", "markdown"] {
        let output = directory
            .run_command(&format!("diff old.yaml new.yaml --k8s 1.29.4,1.34.3 -o {format}"))
            .assert_exit_code(1);
        assert_snapshot!(format, mask_attribute(&output.stdout, "timestamp"));
    }
    for _ in 0..2 {
        directory
            .run_command("diff old.yaml new.yaml --json r.json --junit r.xml --sarif r.sarif --markdown r.md")
            .assert_exit_code(1);
    }
}

#[test]
fn allowed_changes_do_not_fail() {
    let directory = write_both_sides();
    let entries = "- {name: field-removed, path: .spec, reason: unused}\n- {name: bound-tightened, path: .spec.size, version: v2, reason: r}\n";
    directory.write_file("allow.yaml", format!("version: 1\nallow:\n{entries}"));
    for command in ["diff old.yaml new.yaml", "check new.yaml --from old.yaml"] {
        let run_command =
            |options: &str| directory.run_command(&format!("{command} --k8s 1.34 --allow-list allow.yaml {options}"));
        run_command("").assert_exit_code(1).assert_output_contains("`maximum` changes from 9 to 5");
        run_command("--allow-change bound-tightened:.spec.siz=other").assert_exit_code(1);
        run_command("--allow-change bound-tightened:.spec.size=intended")
            .assert_exit_code(0)
            .assert_output_contains("default");
        run_command("--allow-change bound-tightened:.spec.size")
            .assert_exit_code(2)
            .assert_output_contains("NAME:PATH=REASON");
    }
    directory
        .run_command(
            "diff old.yaml new.yaml --allow-list allow.yaml --allow-change bound-tightened:.=intended --fail-on risky",
        )
        .assert_exit_code(1)
        .assert_output_contains("allowed: intended")
        .assert_output_contains("the allowed change `bound-tightened:.spec.size in v2` does not occur");
    directory.run_command("check new.yaml --from old.yaml --k8s 1.34 --allow breaking-change").assert_exit_code(0);
}

#[test]
fn upgrade_reports_each_removed_field_without_examples() {
    let (directory, string) = (TestDirectory::new(), json!({"type": "string"}));
    directory.write_manifests("old.yaml", &build_widget_crd(json!({"a": string, "b": string, "c": string})));
    directory.write_manifests("new.yaml", &build_widget_crd(json!({"c": string})));
    let report =
        directory.run_command("check new.yaml --from old.yaml --k8s 1.34 -o json").assert_exit_code(1).parse_json();
    let messages: Vec<_> =
        report["results"][0]["findings"].as_array().unwrap().iter().map(|finding| &finding["message"]).collect();
    let format_message = |name| {
        json!(format!(
            r#"v1 .spec.{name}: the field is removed (field-removed); now pruned: {{"spec":{{"{name}":"a"}}}}"#
        ))
    };
    assert_eq!(messages, [&format_message("a"), &format_message("b")]);
}

#[test]
fn sides_are_paths_revisions_or_the_latest_tag() {
    let repository = TestRepository::new();
    repository
        .run_command("diff @latest .")
        .assert_exit_code(2)
        .assert_output_contains("no ancestor of HEAD has a tag");
    for (tag, maximum) in [("v1", 9), ("v2", 5)] {
        repository
            .write_manifests("api/crd.yaml", &[build_crd("Widget", build_maximum_schema(maximum))])
            .commit_all(tag);
    }
    repository.write_manifests("api/crd.yaml", &[build_crd("Widget", build_maximum_schema(7))]);
    repository
        .write_manifests("other/crd.yaml", &[build_crd("Cog", build_maximum_schema(7))])
        .write_file("broken.yaml", "a: [");
    for (sides, exit_code, expected) in [
        ("v1 api", 1, "from 9 to 7"),
        ("@latest api", 0, "v2 -> api, 1 CRD: 1 compatible"),
        ("v1 v2", 1, "--> v2:api/crd.yaml:17:13"),
        ("v1:api/crd.yaml @latest", 1, "from 9 to 5"),
        ("api @latest:./api", 1, "from 7 to 5"),
        ("api api", 0, "1 CRD: no changes"),
        ("api other", 1, "breaking[crd-removed]: widgets.example.com"),
        ("typo api", 2, "there is no file or directory typo, and `typo` does not resolve to a commit"),
        ("v1:other api", 2, "v1:other has no CRD to compare"),
        ("api broken.yaml", 2, "0 CRDs: no changes; 1 error"),
    ] {
        repository
            .assert_no_side_effects(|| repository.run_command(&format!("diff {sides} --k8s 1.34")))
            .assert_exit_code(exit_code)
            .assert_output_contains(expected);
    }
}

#[test]
fn bisect_finds_the_commit_of_a_breaking_change() {
    let (repository, string) = (TestRepository::new(), json!({"type": "string"}));
    for (tag, properties) in [
        ("good", json!({"size": build_maximum_schema(9), "colour": string})),
        ("relaxed", json!({"size": build_maximum_schema(10), "colour": string})),
        ("removal", json!({"size": build_maximum_schema(10)})),
        ("bound", json!({"size": build_maximum_schema(5)})),
    ] {
        repository
            .write_manifests("api/crd.yaml", &build_widget_crd(properties))
            .commit_all(tag)
            .add_unrelated_commits(tag, 2);
    }
    for (options, expected_subject, is_confirmed) in [
        ("", "removal", true),
        ("--offline --match .spec.size", "bound", false),
        ("--offline --allow-change field-removed:.spec.colour=unused", "bound", false),
    ] {
        let arguments = format!("bisect --good good --k8s 1.34.3 --find breaking-change api -o json {options}");
        let report = repository.run_command(&arguments).assert_exit_code(0).parse_json();
        assert_eq!(
            (&report["commit"]["subject"], &report["confirmed"]),
            (&json!(expected_subject), &json!(is_confirmed))
        );
        assert!(report["failures"][0]["changes"][0]["diff"].is_string(), "{report:#}");
    }
}
