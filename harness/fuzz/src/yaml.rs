//! The properties of the YAML parser and emitter.

use crdmatrix_core::Value;
use crdmatrix_core::go::json::marshal;
use crdmatrix_yaml::Source;

/// Checks that every top-level field of a parsed document has a location, and that serialization round-trips.
pub fn fuzz_yaml(bytes: &[u8]) -> bool {
    let documents = crdmatrix_yaml::read(&Source::new(bytes));
    for document in documents.iter().flatten() {
        for (key, _) in document.value().entries() {
            assert!(document.locate_field(&format!("{key}[0].a")).line > 0);
        }
        let serialized =
            crdmatrix_yaml::to_compact_string(&Value::Map([("value", document.value().clone())].into_iter().collect()));
        let reparsed = crdmatrix_yaml::read(&Source::from_text(&serialized).with_max_depth());
        let reparsed_json: Vec<_> = reparsed
            .iter()
            .map(|result| result.as_ref().map(|parsed| marshal(parsed.value().get_field("value"))))
            .collect();
        assert_eq!(reparsed_json, [Ok(marshal(document.value()))], "{serialized}");
    }
    documents.iter().any(Result::is_ok)
}
