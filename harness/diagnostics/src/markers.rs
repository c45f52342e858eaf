//! Formats the kubebuilder markers that make controller-gen generate a part of a schema.

use crdmatrix_core::Value;
use crdmatrix_core::go::strconv;
use crdmatrix_yaml::PathSegment;

use crate::keywords::INT_OR_STRING;
use crate::schemas::{self};

const PREFIX: &str = "+kubebuilder:validation:";

/// The fields of a rule, in the order in which markers usually have them.
const RULE_FIELDS: [&str; 6] = ["rule", "message", "messageExpression", "reason", "fieldPath", "optionalOldSelf"];

/// Returns the marker of `rule`, with `expression` as the value of its field `edited_field`.
pub(crate) fn format_rule_marker(rule: &Value, edited_field: &str, expression: &str) -> String {
    let format_argument = |name: &str| match rule.get(name)? {
        _ if name == edited_field => Some(format!("{name}={}", strconv::quote(expression.trim()))),
        Value::String(text) => Some(format!("{name}={}", strconv::quote(text.trim()))),
        Value::Bool(value) => Some(format!("{name}={value}")),
        _ => None,
    };
    format!("{PREFIX}XValidation:{}", RULE_FIELDS.into_iter().filter_map(format_argument).collect::<Vec<_>>().join(","))
}

/// Returns the markers that set `keyword`, such as `maxLength`, to `size` in `schema`, which is at `path` in its CRD.
pub(crate) fn format_bound_marker(path: &[PathSegment], schema: &Value, keyword: &str, size: i64) -> String {
    let field = schemas::format_described_field(path).unwrap_or_default();
    if field.starts_with(".metadata.") {
        return format!("no marker sets `{keyword}` there; patch the generated CRD");
    }
    // A field's marker reaches the field and the items of a list. Anything deeper needs a type of its own.
    let depth = (field.len() - field.trim_end_matches("[*]").len()) / "[*]".len();
    let (scope, suffix) = match depth {
        0 => ("", ""),
        1 if path.last() == Some(&"items".into()) => ("items:", ""),
        _ => ("", " (on a named type for these values)"),
    };
    let marker = format!("{PREFIX}{scope}M{}={size}{suffix}", &keyword[1..]);
    // controller-gen applies a length only to a string, or to a field with this marker.
    if schemas::is_set(schema, INT_OR_STRING) { format!("{PREFIX}{scope}XIntOrString and {marker}") } else { marker }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::join_path;

    #[test]
    fn rule_marker_has_every_field() {
        let rule = r#"{"fieldPath": ".a", "message": "\"a\"\n", "optionalOldSelf": true, "reason": "B", "rule": "c"}"#;
        assert_eq!(
            format_rule_marker(&serde_json::from_str(rule).unwrap(), "rule", "d &&\n'\\\\'"),
            r#"+kubebuilder:validation:XValidation:rule="d &&\n'\\\\'",message="\"a\"",reason="B",fieldPath=".a",optionalOldSelf=true"#
        );
    }

    #[test]
    fn bound_marker_fits_the_type_of_the_field() {
        let on_named_type = "MaxLength=9 (on a named type for these values)";
        for (keys, schema, expected) in [
            ("properties items", "{}", "MaxLength=9"),
            ("properties a items", "{}", "items:MaxLength=9"),
            ("properties a items items", "{}", on_named_type),
            ("properties a additionalProperties", "{}", on_named_type),
            ("properties a", r#"{"x-kubernetes-int-or-string": true}"#, "XIntOrString and MaxLength=9"),
            ("properties metadata properties name", "{}", "no marker sets `maxLength` there; patch the generated CRD"),
        ] {
            let path = join_path(&schemas::build_root_path(0), &keys.split(' ').collect::<Vec<_>>());
            let marker = format_bound_marker(&path, &serde_json::from_str(schema).unwrap(), "maxLength", 9);
            assert_eq!(marker.replace(PREFIX, ""), expected, "{keys}");
        }
    }
}
