//! Tests that exit code 0 means that every manifest was validated or excluded.

use serde_json::{Value, json};

use crate::support::TestDirectory;

const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n";

fn build_crd(kind: &str) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.example.com")},
        "spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [
            {"name": "v1", "served": true, "storage": true, "schema": schema},
            {"name": "v2", "served": true, "storage": false, "schema": schema},
        ]},
    })
}

fn create_directory(crd: Value) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_manifests("crd.yaml", &[crd]);
    directory
}

#[test]
fn fails_on_manifest_that_would_be_lost() {
    for (text, exit_code, expected) in [
        (format!("{WIDGET}a: {{{{ b }}}} c\n"), 2, "a.yaml:4"),
        (WIDGET.replace("apiVersion", "apiversion"), 2, "it has `apiversion`"),
        (WIDGET.replace("metadata", "Metadata"), 1, "a.yaml"),
        ("apiVersion: v1\nkind: ConfigMap\ndata: {}\n".to_owned(), 1, "a.yaml"),
        (format!("[{{{}}}]", WIDGET.trim().replace('\n', ", ")), 2, "not a map"),
        (WIDGET.repeat(2), 2, "a.yaml:4:1: the manifest that starts here overwrites"),
        (format!("{WIDGET}...\n{WIDGET}"), 2, "a.yaml:5:1: kubectl ignores"),
        (format!("a: b\n...\n{WIDGET}"), 2, "a.yaml:3:1: kubectl ignores"),
        (
            "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: List, items: []}]}".to_owned(),
            2,
            "inside a list",
        ),
        (WIDGET.replace("Widget", "Widgit"), 1, "did you mean the kind Widget"),
        (WIDGET.replace("example", "exmaple"), 1, "in the group example.com"),
        (WIDGET.replace("example.com", "app"), 1, "a.yaml"),
    ] {
        let directory = create_directory(build_crd("Widget"));
        let output = directory.write_file("a.yaml", text).run_command("check . --ignore-missing-crds --k8s 1.34");
        output.assert_exit_code(exit_code).assert_output_contains(expected);
    }
}

#[test]
fn fails_on_empty_named_input_and_validates_the_rest() {
    let directory = create_directory(build_crd("Widget"));
    directory.write_file("empty/a.yaml", "# comment\n");
    for argument in ["empty", "empty/a.yaml", "-", "--crds empty"] {
        let output = directory.run_command(&format!("check crd.yaml {argument} --k8s 1.34")).assert_exit_code(2);
        output.assert_output_contains("has no").assert_output_contains("1 accepted");
    }
    directory.run_command("check . --k8s 1.34").assert_exit_code(0);
}

#[test]
fn fails_on_crd_that_is_never_established() {
    let [mut widget, mut gadget] = ["Widget", "Gadget"].map(build_crd);
    widget["spec"]["names"]["shortNames"] = json!(["wg"]);
    let directory = create_directory(widget);
    directory.write_manifests("gadget.yaml", &[gadget.clone()]).run_command("check .").assert_exit_code(0);
    let released = gadget.clone();
    gadget["spec"]["names"]["shortNames"] = json!(["wg"]);
    let output = directory.write_manifests("gadget.yaml", &[gadget.clone()]).run_command("check .");
    output.assert_exit_code(1).assert_output_contains("`wg` is already in use by the CRD widgets.example.com");
    directory.write_manifests("gadget.yaml", &[gadget, released]).run_command("check .").assert_exit_code(0);
}

#[test]
fn update_through_conversion_webhook_is_not_validated() {
    let mut crd = build_crd("Widget");
    let webhook =
        json!({"conversionReviewVersions": ["v1"], "clientConfig": {"service": {"namespace": "a", "name": "a"}}});
    crd["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    let directory = create_directory(crd);
    directory.write_file("a.yaml", format!("{WIDGET}---\n{}", WIDGET.replace("v1", "v2")));
    for command in ["check", "run"] {
        let output = directory.run_command(&format!("{command} . --k8s 1.34")).assert_exit_code(2);
        output.assert_output_contains("1 not validated").assert_output_contains("--skip Widget");
    }
    directory.run_command("check . --k8s 1.34 --skip Widget").assert_exit_code(0);
}

#[test]
fn fails_on_expectation_without_effect() {
    let directory = create_directory(build_crd("Widget"));
    directory.write_file("a.yaml", WIDGET);
    for (fields, expected) in [
        ("expect: [{name: a, verdict: rejected}, {verdict: accepted}]", Some("later entries override it")),
        ("skip: [Widget], expect: [{name: a, verdict: rejected}]", Some("is skipped")),
        // The first entry applies to 1.33, which only the option leaves out.
        ("expect: [{name: a, verdict: rejected}, {k8s: '1.34', verdict: accepted}]", None),
    ] {
        directory.write_file(
            "crdmatrix.yaml",
            format!("version: 1\nk8s: 1.33..1.34\nsets: [{{name: s, paths: [.], {fields}}}]"),
        );
        let output = directory.run_command("check --k8s 1.34").assert_exit_code(if expected.is_some() { 2 } else { 0 });
        output.assert_output_contains(expected.unwrap_or("2 accepted"));
    }
}

#[test]
fn validates_known_versions_of_partly_unknown_range() {
    let output = create_directory(build_crd("Widget")).run_command("check . --k8s 1.26..1.30").assert_exit_code(2);
    output.assert_output_contains("nothing was validated on 1.26–1.28").assert_output_contains("1 accepted");
}
