//! Decides whether two copies of a CRD give its resources the same verdicts.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{ObjectView, Str, Value};

/// Returns true if the CRDs `a` and `b` differ at most in metadata such as labels, in fields that the server defaults,
/// and in the address of a conversion webhook, as the copies for Helm, kustomize and OLM often do.
pub fn is_same_definition(a: &Value, b: &Value) -> bool {
    list_significant_fields(a) == list_significant_fields(b)
}

fn list_significant_fields(object: &Value) -> ([&Value; 7], [Str; 2], [bool; 2]) {
    let (crd, annotations) = (CrdView(object), ObjectView(object).metadata().get_field("annotations"));
    let (spec, names) = (crd.spec(), crd.names());
    let values = [
        object.get_field("apiVersion"),
        annotations.get_field("api-approved.kubernetes.io"),
        spec.get_field("group"),
        spec.get_field("scope"),
        spec.get_field("versions"),
        names.get_field("kind"),
        names.get_field("plural"),
    ];
    let has_webhook = spec.get_field("conversion").get_str("strategy") == "Webhook";
    let preserves_unknown_fields = spec.get_field("preserveUnknownFields").as_bool() == Some(true);
    (values, [crd.singular(), crd.list_kind()], [has_webhook, preserves_unknown_fields])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn ignores_labels_and_defaults_but_not_schemas() {
        let parse = |json: serde_json::Value| serde_json::from_value::<Value>(json).unwrap();
        let plain = parse(json!({"spec": {"names": {"kind": "A"}, "versions": [{"name": "v1"}]}}));
        let defaulted = parse(json!({"metadata": {"labels": {"a": "b"}}, "spec": {
            "names": {"kind": "A", "singular": "a", "listKind": "AList"}, "versions": [{"name": "v1"}],
            "conversion": {"strategy": "None"}, "preserveUnknownFields": false,
        }}));
        assert!(is_same_definition(&plain, &defaulted));
        assert!(!is_same_definition(
            &plain,
            &parse(json!({"spec": {"names": {"kind": "A"}, "versions": [{"name": "v2"}]}}))
        ));
    }
}
