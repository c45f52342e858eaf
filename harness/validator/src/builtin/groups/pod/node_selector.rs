//! Node selectors.

use crate::builtin::Cursor;
use crate::builtin::common::{validate_dns1123_subdomain, validate_label_value, validate_qualified_name};

/// `ValidateNodeSelector`.
pub(crate) fn validate_node_selector(selector: Cursor, allow_invalid_label_value: bool) {
    let terms = selector.child("nodeSelectorTerms");
    terms.require("must have at least one node selector term");
    terms.items().for_each(|term| validate_node_selector_term(term, allow_invalid_label_value));
}

/// `ValidateNodeSelectorTerm`.
pub(super) fn validate_node_selector_term(term: Cursor, allow_invalid_label_value: bool) {
    for requirement in term.child("matchExpressions").items() {
        validate_label_requirement(requirement);
        if !allow_invalid_label_value {
            requirement.child("values").items().for_each(|value| value.validate_format(validate_label_value));
        }
    }
    term.child("matchFields").items().for_each(validate_field_requirement);
}

fn validate_label_requirement(requirement: Cursor) {
    let (operator, values) = (requirement.child("operator"), requirement.child("values"));
    match (operator.as_str(), values.len()) {
        ("In" | "NotIn", 1..) | ("Exists" | "DoesNotExist", 0) | ("Gt" | "Lt", 1) => {}
        ("In" | "NotIn", _) => values.required("must be specified when `operator` is 'In' or 'NotIn'"),
        ("Exists" | "DoesNotExist", _) => {
            values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
        ("Gt" | "Lt", _) => values.required("must be specified single value when `operator` is 'Lt' or 'Gt'"),
        _ => operator.invalid("not a valid selector operator"),
    }
    requirement.child("key").validate_format(validate_qualified_name);
}

fn validate_field_requirement(requirement: Cursor) {
    let [key, operator, values] = ["key", "operator", "values"].map(|field| requirement.child(field));
    if !matches!(operator.as_str(), "In" | "NotIn") {
        operator.invalid("not a valid selector operator");
    } else if values.len() != 1 {
        values.required("must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
    }
    if key.as_str() == "metadata.name" {
        values.items().for_each(|value| value.validate_format(validate_dns1123_subdomain));
    } else {
        key.invalid("not a valid field selector key");
    }
}
