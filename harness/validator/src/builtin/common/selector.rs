//! Label selectors.

use crdmatrix_core::Value;

use super::{validate_label_value, validate_labels, validate_qualified_name};
use crate::builtin::Cursor;

/// `ValidateLabelSelector` with the default options. A nil selector is valid.
///
/// Upstream tolerates an invalid value that is already stored, but no supported release can store one.
pub(crate) fn validate_label_selector(selector: Cursor) {
    validate_labels(selector.child("matchLabels"));
    selector.child("matchExpressions").items().for_each(validate_label_selector_requirement);
}

/// `ValidateLabelSelectorRequirement`.
pub(crate) fn validate_label_selector_requirement(requirement: Cursor) {
    let (operator, values) = (requirement.child("operator"), requirement.child("values"));
    match operator.as_str() {
        "In" | "NotIn" if values.is_empty() => values.required("must be specified when `operator` is 'In' or 'NotIn'"),
        "Exists" | "DoesNotExist" if !values.is_empty() => {
            values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
        "In" | "NotIn" | "Exists" | "DoesNotExist" => {}
        _ => operator.invalid("not a valid selector operator"),
    }
    requirement.child("key").validate_format(validate_qualified_name);
    values.items().for_each(|value| value.validate_format(validate_label_value));
}

/// Returns true if `LabelSelectorAsSelector` succeeds.
pub(crate) fn is_valid_selector(selector: Cursor) -> bool {
    selector.passes(validate_label_selector)
}

/// Returns true if `selector` has no requirements.
pub(crate) fn is_empty_selector(selector: Cursor) -> bool {
    selector.child("matchLabels").is_empty() && selector.child("matchExpressions").is_empty()
}

/// Returns true if the valid `selector` matches `labels`. A nil selector matches nothing.
pub(crate) fn matches_selector(selector: &Value, labels: &Value) -> bool {
    let matches_requirement = |requirement: &Value| {
        let label = labels.get(requirement.get_str("key"));
        let is_listed = label.is_some_and(|label| requirement.get_field("values").items().contains(label));
        match requirement.get_str("operator") {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => label.is_some(),
            _ => label.is_none(),
        }
    };
    !selector.is_null()
        && selector.get_field("matchLabels").entries().iter().all(|(key, value)| labels.get(key) == Some(value))
        && selector.get_field("matchExpressions").items().iter().all(matches_requirement)
}
