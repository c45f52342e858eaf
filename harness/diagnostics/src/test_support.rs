//! Fixtures for this crate's tests. The CLI's tests include this file, to verify the same hints on real servers.

use crdmatrix_core::{Release, Version};
use crdmatrix_diagnostics::{DiagnosticContext, Hint, ServerCache, ValidationError};
use crdmatrix_validator::{ApiServer, Manifest, Mode};
use crdmatrix_yaml::{Document, Source};

pub const VERSIONS: [Version; 2] = [Version::from_minor_patch(30, 3), Version::from_minor_patch(34, 3)];

/// Formats the `Widget` CRD with the flow-style schema `spec`, which is on line 16 of the result.
pub fn format_crd(spec: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: widgets.example.com}}
spec:
  group: example.com
  scope: Namespaced
  names: {{kind: Widget, plural: widgets}}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {spec}
"
    )
}

/// Formats the `Widget` CRD with `properties`, followed by a `Widget` whose `spec` is on line 21.
pub fn format_crd_and_widget(properties: &str, spec: &str) -> String {
    let crd = format_crd(&format!("{{type: object, properties: {{{properties}}}}}"));
    format!("{crd}---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: w}}\nspec: {spec}\n")
}

/// Formats the `Widget` CRD with `properties` and one CEL `rule`.
pub fn format_crd_with_rule(properties: &str, rule: &str) -> String {
    format_crd(&format!(
        "{{type: object, properties: {{{properties}}}, x-kubernetes-validations: [{{rule: \"{rule}\"}}]}}"
    ))
}

pub const V1BETA1_CRD: &str = "apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  version: v1
  names: {kind: Widget, plural: widgets} # kept
  additionalPrinterColumns:
  - {name: Size, type: integer, JSONPath: .spec.size}
  validation:
    openAPIV3Schema:
      properties:
        spec:
          properties:
            size: {type: integer}
";

pub const HOSTS_PROPERTY: &str = "hosts: {type: array, items: {type: string}}";
pub const HOSTS_RULE: &str = "self.hosts.all(h, h.matches('^[a-z]+$'))";

/// Returns manifests whose last document is rejected, each with one expected substring per hint.
pub fn build_hint_cases() -> Vec<(String, &'static [&'static str])> {
    let name = "name: {type: string}";
    let template =
        format!("template: {{type: object, properties: {{metadata: {{type: object, properties: {{{name}}}}}}}}}");
    let inner = format!("inner: {{type: object, properties: {{{name}}}}}");
    let quadratic_rule = "self.ids.all(a, self.ids.exists_one(b, a == b))";
    vec![
        (format_crd_with_rule("namespace: {type: string}", "has(self.namespace)"), &["write `__namespace__`"]),
        (format_crd_with_rule("max-size: {type: integer}", "self.max-size > 0"), &["write `max__dash__size`"]),
        (format_crd_with_rule("replicas: {type: integer}", "self.replcas > 0"), &["replace `replcas` with `replicas`"]),
        (format_crd_with_rule(HOSTS_PROPERTY, HOSTS_RULE), &["`.spec.hosts` is unbounded: set `maxItems: "]),
        (
            format_crd_with_rule("ids: {type: array, maxItems: 9000, items: {type: integer}}", quadratic_rule),
            &["`.spec.ids` allows 9000"],
        ),
        (format_crd("{anyOf: [{type: 'null'}, {type: string}]}"), &["remove it from `anyOf`"]),
        (format_crd("{anyOf: [{type: 'null'}, {type: string, enum: [a]}]}"), &["keep `enum` inside `anyOf`"]),
        (format_crd("{type: [string, 'null']}"), &["use `type: string` and `nullable: true`"]),
        (format_crd("{type: 'null'}"), &["set `nullable: true`, with another type"]),
        (format_crd("{type: integer, allOf: [{x-kubernetes-validations: [{rule: self > 0}]}]}"), &["out of `allOf`"]),
        (format_crd("{type: object, propertes: {a: {type: string}}}"), &["replace `propertes` with `properties`"]),
        (format_crd("{type: strng}"), &["replace `strng` with `string`"]),
        (
            format_crd("{type: string}").replace("name: widgets.", "name: widget."),
            &["set the name to `widgets.example.com`"],
        ),
        (V1BETA1_CRD.to_owned(), &["v1beta1 was removed"]),
        (format_crd_and_widget(name, "{nmae: a}"), &["replace `nmae` with `name`"]),
        (
            format_crd_and_widget(&inner, "{inner: {}, name: a}").replace("inner: {}", "inner: null"),
            &["`name` belongs under `inner`"],
        ),
        (format_crd_and_widget(&format!("{inner}, size: {{type: integer}}"), "{inner: {size: 1}}"), &["one level up"]),
        (format_crd_and_widget(name, ""), &["write `spec: {}`", "`nullable: true` in `.spec`"]),
        (
            format_crd_and_widget(&inner, "{inner: }"),
            &["remove `inner`", "write `inner: {}`", "`nullable: true` in `.spec.inner`"],
        ),
        (
            format_crd_and_widget(&template, "{template: {metadata: {labels: {a: b}}}}"),
            &["declare `labels` in `.spec.template.metadata`"],
        ),
        (
            format_crd_and_widget(&template, "{template: {metadata: {creationTimestamp: null}}}"),
            &["declare `creat", "remove `creat"],
        ),
        (format_crd_and_widget(name, "{name: no}"), &["YAML reads `no` as a boolean: write `\"no\"`"]),
        (format_crd_and_widget(name, "{name: 1.10}"), &["write `\"1.10\"`"]),
        (format_crd_and_widget("'on': {type: integer}", "{on: 1}"), &["YAML reads the key `on` as `true`"]),
        (format_crd_and_widget("size: {type: integer}", "{size: '3'}"), &["write `3` without quotes"]),
        (
            format_crd_and_widget("mode: {type: string, enum: [Always, Never]}", "{mode: always}"),
            &["replace `always` with `Always`"],
        ),
        (format_crd_and_widget("mode: {type: string, enum: [auto, off]}", "{mode: 'off'}"), &["in the CRD's `enum`"]),
    ]
}

pub fn get_releases() -> [Release; 2] {
    VERSIONS.map(|version| Release::new(version).unwrap())
}

pub fn parse_documents(text: &str) -> Vec<Document> {
    crdmatrix_yaml::read(&Source::from_text(text)).into_iter().map(Result::unwrap).collect()
}

/// Returns the deduplicated hints for the last of `documents`.
pub fn collect_hints(documents: &[Document]) -> Vec<Hint> {
    let manifests: Vec<_> = documents.iter().map(|document| Manifest::new(document.value().clone())).collect();
    let mut pairs: Vec<_> = documents.iter().zip(&manifests).collect();
    let (document, preceding_manifests) = (pairs.pop().unwrap(), pairs.iter().map(|pair| pair.1).collect::<Vec<_>>());
    let errors = get_releases().into_iter().flat_map(|release| {
        let mut server = ApiServer::new(release);
        ValidationError::extract_all(
            &manifests.iter().map(|manifest| server.send(manifest, Mode::Apply)).collect::<Vec<_>>().pop().unwrap(),
        )
    });
    let context = DiagnosticContext {
        document,
        crd: pairs.pop(),
        preceding: &preceding_manifests,
        mode: Mode::Apply,
        releases: &get_releases(),
        server_cache: &ServerCache::default(),
    };
    let mut hints: Vec<Hint> = Vec::new();
    for hint in context.compute_hints(&ValidationError::deduplicate(errors)).concat() {
        if !hint.is_side_effect() && hints.iter().all(|existing| existing.text != hint.text) {
            hints.push(hint);
        }
    }
    hints
}
