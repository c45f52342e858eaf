//! One row for each way in which a CRD can change. The CLI's tests confirm counterexamples on real servers.

use crdmatrix_core::{Release, Value};

use super::{Change, ChangeKind, DiffOptions, compare_crds};
use crate::test_support::{format_crd, parse_documents};

const SCHEMA_CASES: &str = include_str!("schema_cases.yaml");

fn compare_texts(old: &str, new: &str) -> Vec<Change> {
    let [old, new] = [old, new].map(|text| parse_documents(text)[0].value().clone());
    let releases = &["1.29.4", "1.34.3"].map(|version| version.parse::<Release>().unwrap());
    compare_crds(Some(&old), Some(&new), DiffOptions { releases, should_include_existing_differences: false })
}

/// Formats each change as its severity, its name, its subject, and the effect of its counterexample.
fn summarize_changes(changes: &[Change]) -> Vec<String> {
    let summarize = |change: &Change| {
        let effect = change.counterexample.as_ref().map_or("", |counterexample| counterexample.effect.name());
        let words = [change.severity.name(), change.kind.name(), &change.format_subject(), effect];
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    changes.iter().map(summarize).collect()
}

fn format_crd_with_spec(spec: &Value) -> String {
    format_crd(&serde_json::to_string(spec).unwrap())
}

#[test]
fn classifies_and_demonstrates_schema_changes() {
    let mut mismatches = Vec::new();
    for case in parse_documents(SCHEMA_CASES)[0].value().items() {
        let [old, new] = ["old", "new"].map(|side| format_crd_with_spec(case.get_field(side)));
        let actual = summarize_changes(&compare_texts(&old, &new)).join("; ").replace(" v1 ", " ");
        if actual != case.get_str("expected") {
            mismatches.push(format!("expected {:?}, found {actual:?}", case.get_str("expected")));
        }
        assert!(compare_texts(&new, &new).is_empty());
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn classifies_changes_outside_schemas() {
    let old = format_crd("{type: string}");
    let with_version = |keys: &str| {
        format!(
            "{old}  - {{name: v2, {keys}, schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {{type: string}}}}}}}}}}\n"
        )
    };
    let (served_v2, unserved_v2) =
        (with_version("served: true, storage: false"), with_version("served: false, storage: false"));
    let with_keys = |keys: &str| old.replace("    served: true\n", &format!("    served: true\n    {keys}\n"));
    let (with_status, with_selector) =
        (with_keys("subresources: {status: {}}"), with_keys("selectableFields: [{jsonPath: .spec}]"));
    let with_short_name = old.replace("plural: widgets", "plural: widgets, shortNames: [w]");
    let add_status_field = |crd: &str| format!("{crd}          status: {{type: object}}\n");
    for (old, new, expected) in [
        (&old, &old.replace("Namespaced", "Cluster"), "breaking scope-changed"),
        (&old, &old.replace("kind: Widget", "kind: Gadget"), "breaking name-changed"),
        (&old, &old.replace("plural: widgets", "plural: widgets, singular: widget, listKind: WidgetList"), ""),
        (&old, &with_short_name, "compatible alias-added"),
        (&with_short_name, &old, "risky alias-removed"),
        (&old, &served_v2, "compatible version-added v2"),
        (&served_v2, &old, "breaking version-removed v2 not-served"),
        (&unserved_v2, &old, "risky version-removed v2"),
        (&format!("{unserved_v2}status: {{storedVersions: [v2]}}"), &old, "breaking version-removed v2"),
        (&served_v2, &unserved_v2, "breaking version-unserved v2 not-served"),
        (
            &served_v2,
            &with_version("served: true, storage: true").replacen("storage: true", "storage: false", 1),
            "risky storage-changed v2",
        ),
        (&unserved_v2, &unserved_v2.replace("{spec: {type: string}}", "{}"), "risky field-removed v2 .spec"),
        (&old, &with_keys("deprecated: true"), "compatible deprecation-changed v1"),
        (&with_status, &old, "breaking subresource-removed v1"),
        (&old, &with_status, "compatible subresource-added v1"),
        (&add_status_field(&old), &add_status_field(&with_status), "breaking subresource-added v1 pruned"),
        (&with_selector, &old, "breaking selectable-field-removed v1"),
        (&old, &old.replace("  group:", "  futureKey: 1\n  group:"), "risky keyword-changed"),
        (&old, &old.replace("  group:", "  conversion: {strategy: Webhook}\n  group:"), "risky conversion-changed"),
        (
            &old,
            &old.replace("  group:", "  conversion: {strategy: None}\n  preserveUnknownFields: false\n  group:"),
            "",
        ),
    ] {
        assert_eq!(summarize_changes(&compare_texts(old, new)).join("; "), expected, "{new}");
    }
}

#[test]
fn reports_only_new_differences_between_served_versions() {
    let old = format_crd("{type: object, properties: {a: {type: integer}, b: {type: string}}}");
    let add_v2 = |properties: &str| {
        let schema = format!("{{type: object, properties: {{spec: {{type: object, properties: {{{properties}}}}}}}}}");
        format!("{old}  - {{name: v2, served: true, storage: false, schema: {{openAPIV3Schema: {schema}}}}}\n")
    };
    let new = add_v2("a: {type: integer, maximum: 3}, c: {type: string}");
    let expected = [
        "breaking bound-tightened v1 -> v2 .spec.a rejected",
        "breaking field-removed v1 -> v2 .spec.b pruned",
        "breaking field-removed v2 -> v1 .spec.c pruned",
        "compatible version-added v2",
    ];
    assert_eq!(summarize_changes(&compare_texts(&old, &new)), expected);
    let described = new.replace("maximum: 3", "maximum: 3, description: d");
    assert_eq!(summarize_changes(&compare_texts(&new, &described)), ["compatible description-changed v2 .spec.a"]);
    let with_webhook = |crd: &str| crd.replace("  group:", "  conversion: {strategy: Webhook}\n  group:");
    assert_eq!(
        summarize_changes(&compare_texts(&with_webhook(&old), &with_webhook(&new))),
        ["compatible version-added v2"]
    );
}

#[test]
fn finds_the_name_that_a_singleton_requires() {
    let format_singleton = |spec: &str| {
        format_crd(spec) + "        x-kubernetes-validations: [{rule: \"self.metadata.name == 'cluster'\"}]\n"
    };
    let changes = compare_texts(&format_singleton("{type: integer}"), &format_singleton("{type: integer, minimum: 0}"));
    let object = &changes[0].counterexample.as_ref().unwrap().sides[0].writes[0].object;
    assert_eq!((object.get_field("metadata").get_str("name"), object.get_field("spec")), ("cluster", &Value::Int(-1)));
}

#[test]
fn constraint_on_the_name_is_a_change_of_an_implicit_field() {
    let old = format_crd("{type: string}");
    let new =
        format!("{old}          metadata: {{type: object, properties: {{name: {{type: string, maxLength: 9}}}}}}\n");
    assert_eq!(summarize_changes(&compare_texts(&old, &new)), ["breaking bound-tightened v1 .metadata.name rejected"]);
    assert!(compare_texts(&old, &format!("{old}          kind: {{type: string}}\n")).is_empty());
}

#[test]
fn scale_subresource_already_forbids_negative_replicas() {
    let format_scalable = |bound: &str| {
        let scale = "subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}";
        format_crd(&format!("{{type: object, properties: {{size: {{type: integer, {bound}}}}}}}"))
            .replace("    served:", &format!("    {scale}\n    served:"))
    };
    for (bound, expected) in [
        ("minimum: 0", "compatible bound-tightened v1 .spec.size"),
        ("minimum: 1", "breaking bound-tightened v1 .spec.size rejected"),
    ] {
        assert_eq!(summarize_changes(&compare_texts(&format_scalable(""), &format_scalable(bound))), [expected]);
    }
}

#[test]
fn invalid_old_crd_does_not_hide_new_errors() {
    let format_invalid = |spec: &str| format_crd(spec).replace("storage: true", "storage: false");
    let old = format_invalid("{type: string}");
    for (spec, expected) in [("{type: string, pattern: '('}", "breaking"), ("{type: string, pattern: a}", "risky")] {
        let summaries = summarize_changes(&compare_texts(&old, &format_invalid(spec)));
        assert!(summaries.contains(&format!("{expected} crd-rejected")), "{summaries:?}");
    }
}

#[test]
fn every_kind_is_documented() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/diff.md")).unwrap();
    for kind in ChangeKind::ALL {
        assert!(page.contains(&format!("`{}`", kind.name())), "{}", kind.name());
    }
}
