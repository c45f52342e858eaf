//! Determines which documents have values that must not be shown.

use crdmatrix_core::{ObjectView, Str, Value};
use crdmatrix_yaml::Document;

/// Matches `Secret`, kinds such as `SealedSecret`, and their likely misspellings.
fn is_secret_kind(kind: &str) -> bool {
    kind.to_ascii_lowercase().trim_end_matches('s').ends_with("secret")
}

fn embeds_secret(value: &Value) -> bool {
    let has_data = || value.get("data").or(value.get("stringData")).is_some();
    let is_or_embeds_secret = |(key, field): &(Str, Value)| match field {
        Value::String(text) => text == "Secret" && key == "kind" && has_data(),
        _ => embeds_secret(field),
    };
    match value {
        Value::List(items) => items.iter().any(embeds_secret),
        Value::Map(map) => map.entries().iter().any(is_or_embeds_secret),
        _ => false,
    }
}

/// Returns true if `object` is a Secret, or contains one.
pub fn contains_secret(object: &Value) -> bool {
    is_secret_kind(ObjectView(object).kind()) || object.get("stringData").is_some() || embeds_secret(object)
}

/// Returns true if the values or the source text of `document` may include a Secret's values.
pub fn is_sensitive(document: &Document) -> bool {
    // Without a `---`, a Secret merges with the next manifest and takes its kind.
    let has_overwritten_secret_kind = || {
        document.get_duplicate_keys().iter().any(|duplicate| duplicate.key == "kind")
            && document.source().text()[document.span()].contains("Secret")
    };
    contains_secret(document.value())
        || document.has_secret_values()
        || document.get_aliasing_kinds().iter().any(|kind| is_secret_kind(kind))
        || has_overwritten_secret_kind()
}

#[cfg(test)]
mod tests {
    use crdmatrix_yaml::Source;

    use super::*;

    #[test]
    fn detects_every_document_that_can_hold_secret_values() {
        for (text, expected) in [
            ("kind: SealedSecret", true),
            ("kind: secrets", true),
            ("{kind: Secert, stringData: {}}", true),
            ("{kind: Object, spec: {manifest: {kind: Secret, data: {}}}}", true),
            ("kind: Secret\ndata: {}\nkind: Widget", true),
            ("items: [{kind: Widget, a: &x b}, {kind: Secret, data: {a: *x}}]", true),
            ("items: [{kind: Widget, a: b}, {kind: Secret}]", false),
            ("{kind: SecretStore, ref: {kind: Secret, name: a}}", false),
        ] {
            let document = crdmatrix_yaml::read(&Source::from_text(text)).remove(0).unwrap();
            let document = document.split_items().next().unwrap_or(document.clone());
            assert_eq!(is_sensitive(&document), expected, "{text}");
        }
    }
}
