use crdmatrix_core::Value;
use serde_json::json;

use super::*;
use crate::DocumentIndex;

fn to_value(json: serde_json::Value) -> Value {
    serde_json::from_value(json).unwrap()
}

/// Builds a CRD for `kind`. CRDs with different values of `version` have different specs.
fn build_crd(kind: &str, version: &str) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    to_value(json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.a.io")},
        "spec": {"group": "a.io", "names": {"kind": kind, "plural": plural}, "versions": [{"name": version}]},
    }))
}

fn build_resource(kind: &str, name: &str) -> Value {
    to_value(json!({"apiVersion": "a.io/v1", "kind": kind, "metadata": {"name": name}}))
}

fn build_file(path: &str, objects: impl Into<Vec<Value>>) -> ManifestFile {
    ManifestFile { name: path.into(), path: path.into(), objects: objects.into(), is_definitions_only: false }
}

fn build_plan(files: impl Into<Vec<ManifestFile>>) -> Plan {
    Plan::new(&[ManifestSet { files: files.into(), ..ManifestSet::default() }])
}

fn format_groups(plan: &Plan) -> String {
    let groups =
        plan.groups.iter().map(|group| format!("{:?} then {:?}", group.setup_requests, group.object_sequences));
    groups.collect::<Vec<_>>().join("; ")
}

#[test]
fn treats_repeated_object_as_update_only_within_file() {
    let file_with_crd = build_file(
        "a",
        [build_crd("A", "v1"), build_resource("A", "x"), build_resource("A", "y"), build_resource("A", "x")],
    );
    assert_eq!(
        format_groups(&build_plan([file_with_crd, build_file("b", [build_resource("A", "x")])])),
        "[0] then [[1, 3], [2], [4]]"
    );
}

#[test]
fn orders_resource_after_first_crd_and_applies_crd_updates_in_order() {
    let objects = [
        build_resource("A", "x"),
        build_crd("A", "v1"),
        build_crd("A", "v2"),
        build_resource("A", "x"),
        build_resource("A", "y"),
    ];
    let plan = build_plan([build_file("a", objects)]);
    assert_eq!(format_groups(&plan), "[1, 0, 2, 3] then [[4]]");
    assert_eq!([0, 3].map(|index| plan.documents[index].crd_index), [Some(DocumentIndex(1)), Some(DocumentIndex(2))]);
}

#[test]
fn groups_crds_only_if_names_conflict() {
    let mut conflicting_crd = build_crd("C", "v1");
    let spec = to_value(json!({"group": "a.io", "names": {"kind": "C", "plural": "cs", "shortNames": ["as"]}}));
    conflicting_crd.as_map_mut().unwrap().insert("spec", spec);
    assert_eq!(
        format_groups(&build_plan([build_file("a", [build_crd("A", "v1"), build_crd("B", "v1"), conflicting_crd])])),
        "[0, 2] then []; [1] then []"
    );
}

#[test]
fn selects_nearest_crd_and_reports_both_files_if_ambiguous() {
    let build_files = |version| {
        [
            build_file("old/crds/a.yaml", [build_crd("A", "v1")]),
            build_file("new/crds/a.yaml", [build_crd("A", version)]),
            build_file("new/examples/x.yaml", [build_resource("A", "x")]),
            build_file("elsewhere/x.yaml", [build_resource("A", "x")]),
            build_file("yonder/x.yaml", [build_resource("A", "x")]),
        ]
    };
    let ambiguous_plan = build_plan(build_files("v2"));
    assert_eq!(ambiguous_plan.documents[2].crd_index, Some(DocumentIndex(1)));
    assert!(ambiguous_plan.documents[3].skip_reason.is_some());
    let mentions_both_files = |error: &String| error.contains("old/crds/a.yaml and new/crds/a.yaml");
    assert!(
        matches!(&ambiguous_plan.ambiguity_errors[..], [error] if mentions_both_files(error)),
        "{:?}",
        ambiguous_plan.ambiguity_errors
    );
    assert!(build_plan(build_files("v1")).ambiguity_errors.is_empty());
}

#[test]
fn sends_definitions_only_crds_only_when_needed() {
    let crd_file = ManifestFile {
        is_definitions_only: true,
        ..build_file("a", [build_crd("A", "v1"), build_crd("B", "v1"), build_resource("A", "x")])
    };
    assert_eq!(format_groups(&build_plan([crd_file, build_file("b", [build_resource("B", "x")])])), "[1] then [[3]]");
}

#[test]
fn omits_skipped_kinds_and_ignored_missing_crds() {
    let config_map = to_value(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "x"}}));
    let set = ManifestSet {
        files: vec![build_file("a", [build_resource("A", "x"), build_resource("B", "x"), config_map])],
        ..ManifestSet::default()
    };
    assert_eq!(
        format_groups(&Plan::new(&[ManifestSet { skip: vec!["a.io/b".into()], ..set.clone() }])),
        "[] then [[0], [2]]"
    );
    assert_eq!(format_groups(&Plan::new(&[ManifestSet { ignore_missing_crds: true, ..set }])), "[] then [[2]]");
}

#[test]
fn does_not_share_crds_between_sets() {
    let build_set = |object| ManifestSet { files: vec![build_file("a", [object])], ..ManifestSet::default() };
    assert_eq!(
        format_groups(&Plan::new(&[build_set(build_crd("A", "v1")), build_set(build_resource("A", "x"))])),
        "[0] then []; [] then [[1]]"
    );
}
