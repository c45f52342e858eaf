//! Helpers for table tests that send requests. Their expected values were confirmed on a real server of `VERSION`.

use crdmatrix_core::go::json;
use crdmatrix_yaml::Source;

use crate::{ApiServer, Manifest, Mode, Value, Verdict};

const VERSION: &str = "1.34.3";

pub(crate) fn parse_yaml(text: &str) -> Value {
    crdmatrix_yaml::read(&Source::from_text(format!("---\n{text}\n")))[0].as_ref().unwrap().value().clone()
}

/// Returns the CRD of the kind `Widget`, whose `spec` has the schema `spec_schema`.
pub(crate) fn build_crd(spec_schema: &str) -> Value {
    parse_yaml(&format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: widgets.example.com}}, \
         spec: {{group: example.com, scope: Namespaced, names: {{kind: Widget, plural: widgets}}, \
         versions: [{{name: v1, served: true, storage: true, \
         schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {spec_schema}}}}}}}}}]}}}}"
    ))
}

pub(crate) fn build_widget(metadata: &str, spec: &str) -> Value {
    parse_yaml(&format!("{{apiVersion: example.com/v1, kind: Widget, metadata: {metadata}, spec: {spec}}}"))
}

/// Sends `objects` to an empty server and returns the last verdict. All earlier objects must be accepted.
pub(crate) fn send_objects(mode: Mode, objects: &[Value]) -> Verdict {
    let mut server = ApiServer::new(VERSION.parse().unwrap());
    let mut verdicts: Vec<_> = objects.iter().map(|object| server.send(&Manifest::new(object.clone()), mode)).collect();
    let last_verdict = verdicts.pop().unwrap();
    assert!(verdicts.iter().all(Verdict::is_accepted), "a setup request was rejected: {verdicts:?}");
    last_verdict
}

/// Returns the stored `spec` as JSON, `accepted` for a CRD, or the HTTP code with the field and reason of each cause.
pub(crate) fn summarize_verdict(verdict: &Verdict) -> String {
    let Some(code) = verdict.code else {
        return verdict.stored.as_ref().map_or("accepted".into(), |stored| json::marshal(stored.get_field("spec")));
    };
    let mut summary = code.to_string();
    for cause in &verdict.causes {
        summary += &format!(" {}:{}", cause.field, cause.reason.trim_start_matches("FieldValue"));
    }
    summary
}

/// Sends one widget once for each of `specs`, and compares the summary of the last verdict with `expected`.
#[track_caller]
pub(crate) fn assert_result(mode: Mode, spec_schema: &str, specs: &[&str], expected: &str) {
    let mut objects = vec![build_crd(spec_schema)];
    objects.extend(specs.iter().map(|spec| build_widget("{name: a}", spec)));
    let verdict = send_objects(mode, &objects);
    assert_eq!(summarize_verdict(&verdict), expected, "{mode:?} {specs:?} with {spec_schema}: {verdict:?}");
}
