//! Tolerations of node taints.

use crdmatrix_core::Feature;

use crate::builtin::Cursor;
use crate::builtin::common::{format_as, validate_label_value, validate_qualified_name};
use crate::builtin::internal::unmarshal_as;

const ANNOTATION_KEY: &str = "scheduler.alpha.kubernetes.io/tolerations";

/// `ValidateTolerations`.
pub(crate) fn validate_tolerations(tolerations: Cursor) {
    tolerations.items().for_each(validate_toleration);
}

fn validate_toleration(toleration: Cursor) {
    let [key, operator, effect] = ["key", "operator", "effect"].map(|field| toleration.child(field));
    if !key.is_empty() {
        key.validate_format(validate_qualified_name);
    } else if operator.as_str() != "Exists" {
        operator.invalid("operator must be Exists when `key` is empty, which means \"match all values and all keys\"");
    }
    if toleration.has("tolerationSeconds") && effect.as_str() != "NoExecute" {
        effect.invalid("effect must be 'NoExecute' when `tolerationSeconds` is set");
    }
    let value = toleration.child("value");
    match operator.as_str() {
        "" | "Equal" => {
            let messages = validate_label_value(value.as_str(), value.capabilities());
            if !messages.is_empty() {
                operator.invalid_value(value.as_str(), &messages.join(";"));
            }
        }
        "Exists" if value.is_empty() => {}
        "Exists" => {
            let prints_value = value.is_enabled(Feature::TolerationValueEcho);
            let printed = if prints_value { value.as_str().into() } else { format_as(toleration, "core.Toleration") };
            operator.invalid_value(printed, "value must be empty when `operator` is 'Exists'");
        }
        "Lt" | "Gt" if operator.is_enabled(Feature::TolerationComparisonWording) => {
            operator.not_supported(&["Equal", "Exists", "Lt", "Gt"]);
        }
        _ => operator.not_supported(&["Equal", "Exists"]),
    }
    if !effect.is_empty() {
        validate_taint_effect(effect);
    }
}

/// `validateTaintEffect`, for an effect that is required.
pub(crate) fn validate_taint_effect(effect: Cursor) {
    effect.validate_enum(&["NoSchedule", "PreferNoSchedule", "NoExecute"]);
}

/// `ValidateTolerationsInPodAnnotations`.
pub(super) fn validate_tolerations_annotation(annotations: Cursor) {
    let text = annotations.get_str(ANNOTATION_KEY);
    if text.is_empty() {
        return;
    }
    match unmarshal_as("[]core.Toleration", text, annotations.capabilities()) {
        Ok(tolerations) => validate_tolerations(annotations.child(ANNOTATION_KEY).with_value(&tolerations)),
        Err(message) => annotations.invalid_value(ANNOTATION_KEY, &message),
    }
}

/// `validateOnlyAddedTolerations`.
pub(super) fn validate_only_added_tolerations(tolerations: Cursor, old_tolerations: Cursor) {
    fn get_identity(toleration: Cursor<'_>) -> [&str; 4] {
        ["key", "operator", "value", "effect"].map(|field| toleration.get_str(field))
    }
    let identities: foldhash::HashSet<_> = tolerations.items().map(get_identity).collect();
    if old_tolerations.items().all(|old| identities.contains(&get_identity(old))) {
        validate_tolerations(tolerations);
    } else {
        tolerations.forbidden("existing toleration can not be modified except its tolerationSeconds");
    }
}
