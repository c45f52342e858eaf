//! Tests each kind of finding on a manifest that has it, and on a similar one that does not.

use crdmatrix_core::Release;
use crdmatrix_validator::{ApiServer, Manifest, Mode};

use super::Finding;
use crate::test_support::{format_crd, format_crd_and_widget, format_crd_with_rule, parse_documents};

/// Returns the names of the findings in the manifests `text`, which all `versions` must accept.
fn collect_finding_names(text: &str, versions: &[&str]) -> Vec<&'static str> {
    let releases: Vec<Release> = versions.iter().map(|version| version.parse().unwrap()).collect();
    let mut servers: Vec<_> = releases.iter().copied().map(ApiServer::new).collect();
    let mut findings = Vec::new();
    for document in parse_documents(text) {
        let manifest = Manifest::new(document.value().clone());
        let verdicts: Vec<_> = servers.iter_mut().map(|server| server.send(&manifest, Mode::Apply)).collect();
        assert!(verdicts.iter().all(|verdict| verdict.is_accepted()), "{verdicts:?}");
        findings.extend(Finding::lint_source(&document));
        findings.extend(verdicts[0].dropped.iter().map(|field| Finding::from_dropped_field(&document, field)));
        if manifest.is_crd() {
            findings.extend(Finding::lint_crd(&document, &releases));
        }
    }
    findings.iter().map(|finding| finding.kind.name()).collect()
}

#[test]
fn reports_each_finding_without_false_positives() {
    let object_schema = |properties: &str| format!("{{type: object, properties: {{{properties}}}}}");
    let crd_with_metadata =
        |metadata: &str| format_crd(&object_schema(&format!("metadata: {metadata}, spec: {{type: string}}")));
    let (size, preserve_unknown) = ("size: {type: integer}", "x-kubernetes-preserve-unknown-fields: true");
    let crd_with_description = |text: &str, repeat_count| {
        format_crd(&format!("{{type: string, description: '{}'}}", text.repeat(repeat_count)))
    };
    for (name, positive_case, negative_case) in [
        (
            "repeated-key",
            format_crd_and_widget(size, "{size: 1, size: 2}"),
            format_crd_and_widget(size, "{<<: {size: 1}, size: 2}"),
        ),
        (
            "ignored-text",
            format_crd_and_widget(size, "{}\n...\nkind: Lost"),
            format_crd_and_widget(size, "{}\n... # end"),
        ),
        (
            "yaml-boolean",
            format_crd(&object_schema("y: {type: integer}")),
            format_crd(&object_schema("'y': {type: integer}")),
        ),
        ("yaml-boolean", format_crd("{type: string, enum: [on]}"), format_crd("{type: boolean, enum: [on]}")),
        (
            "dropped-field",
            format_crd_and_widget("a: {type: object}", "{a: {b: 1}}"),
            format_crd_and_widget(&format!("a: {{{preserve_unknown}}}"), "{a: {b: 1}}"),
        ),
        (
            "nested-metadata",
            crd_with_metadata("{type: object}"),
            crd_with_metadata(&format!("{{type: object, {preserve_unknown}}}")),
        ),
        (
            "nested-metadata",
            crd_with_metadata(&object_schema("name: {type: string}")),
            crd_with_metadata(&object_schema("owner: {type: string}")),
        ),
        (
            "nested-metadata",
            crd_with_metadata("{type: object}"),
            format_crd(&object_schema("metadata: {type: object}")),
        ),
        (
            "nested-metadata",
            crd_with_metadata(&object_schema("labels: {type: object}")),
            crd_with_metadata(&object_schema(
                "annotations: {type: object}, finalizers: {type: array, items: {type: string}}, \
                 labels: {type: object}, name: {type: string}, namespace: {type: string}",
            )),
        ),
        ("unknown-format", format_crd("{type: string, format: url}"), format_crd("{type: string, format: datetime}")),
        ("unknown-format", format_crd("{type: integer, format: uint8}"), format_crd("{type: integer, format: int32}")),
        (
            "unknown-keyword",
            format_crd("{type: array, items: {type: string, maxLenght: 1}}"),
            format_crd("{type: array, items: {type: string, maxLength: 1}}"),
        ),
        (
            "unguarded-field",
            format_crd_with_rule(size, "self.size > 0"),
            format_crd_with_rule(size, "!has(self.size) || self.size > 0"),
        ),
        (
            "unguarded-field",
            format_crd_with_rule(size, "self.size > 0"),
            format_crd_with_rule("size: {type: integer, default: 1}", "self.size > 0"),
        ),
        ("too-large-for-client-apply", crd_with_description("a", 263_000), crd_with_description("a", 261_000)),
    ] {
        assert_eq!(collect_finding_names(&positive_case, &["1.34"]), [name], "{positive_case:.2000}");
        assert_eq!(collect_finding_names(&negative_case, &["1.34"]), [""; 0], "{negative_case:.2000}");
    }
}

#[test]
fn reports_ignored_keyword_only_when_older_version_is_requested() {
    let selectable_fields_crd = format_crd("{type: string}") + "    selectableFields: [{jsonPath: .spec}]\n";
    let optional_old_self_crd = format_crd(
        "{type: integer, x-kubernetes-validations: [{rule: 'size([oldSelf]) == 1', optionalOldSelf: true}]}",
    );
    for (text, old_version, new_version) in [
        (selectable_fields_crd, "1.30", "1.31"),
        (optional_old_self_crd, "1.29", "1.30"),
        (format_crd("{type: string, format: k8s-short-name}"), "1.34", "1.35"),
    ] {
        assert_eq!(collect_finding_names(&text, &[old_version, new_version]), ["ignored-keyword"], "{text}");
        assert_eq!(collect_finding_names(&text, &[new_version]), [""; 0], "{text}");
    }
}

#[test]
fn lints_rules_whatever_keys_sort_after_them() {
    let items = "{type: object, properties: {size: {type: integer}}, x-order: 1, xml: {}, \
                 x-kubernetes-validations: [{rule: self.size > 0}]}";
    let text = format_crd(&format!("{{type: array, maxItems: 9, items: {items}}}"));
    assert_eq!(collect_finding_names(&text, &["1.34"]), ["unguarded-field", "unknown-keyword", "unknown-keyword"]);
}
