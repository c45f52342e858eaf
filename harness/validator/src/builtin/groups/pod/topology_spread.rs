//! Topology spread constraints.

use crdmatrix_core::Feature;
use foldhash::{HashMap, HashSet};

use super::affinity::{KEY_IN_SELECTOR_MESSAGE, NO_SELECTOR_MESSAGE, validate_merged_label_keys};
use crate::builtin::Cursor;
use crate::builtin::common::{validate_label_selector, validate_qualified_name};

/// `validateTopologySpreadConstraints`.
pub(super) fn validate_topology_spread(constraints: Cursor) {
    fn get_identity(constraint: Cursor<'_>) -> (&str, &str) {
        (constraint.get_str("topologyKey"), constraint.get_str("whenUnsatisfiable"))
    }
    let last_indexes: HashMap<_, _> = constraints.items().map(get_identity).zip(0..).collect();
    for (index, constraint) in constraints.items().enumerate() {
        validate_constraint(constraint);
        let (key, action) = get_identity(constraint);
        if last_indexes.get(&(key, action)) != Some(&index) {
            constraint.child("{topologyKey, whenUnsatisfiable}").duplicate_value(format!("{{{key}, {action}}}"));
        }
    }
}

fn validate_constraint(constraint: Cursor) {
    let action = constraint.child("whenUnsatisfiable");
    validate_positive(constraint.child("maxSkew"));
    constraint.child("topologyKey").require("can not be empty");
    action.validate_supported(&["DoNotSchedule", "ScheduleAnyway"]);
    if let Some(min_domains) = constraint.get("minDomains") {
        validate_positive(min_domains);
        if action.as_str() != "DoNotSchedule" {
            let action = action.as_str();
            min_domains.invalid(&format!("can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {action}"));
        }
    }
    for policy in ["nodeAffinityPolicy", "nodeTaintsPolicy"].into_iter().filter_map(|field| constraint.get(field)) {
        policy.validate_supported(&["Honor", "Ignore"]);
    }
    if let Some(keys) = constraint.get_nonzero("matchLabelKeys") {
        if keys.is_enabled(Feature::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
            validate_merged_label_keys(constraint);
        } else {
            validate_unmerged_label_keys(keys, constraint.child("labelSelector"));
        }
    }
    validate_label_selector(constraint.child("labelSelector"));
}

fn validate_positive(number: Cursor) {
    if number.as_int() <= 0 {
        number.invalid("must be greater than zero");
    }
}

/// `ValidateMatchLabelKeysInTopologySpread`.
fn validate_unmerged_label_keys(keys: Cursor, selector: Cursor) {
    if !selector.is_present() {
        keys.forbidden(NO_SELECTOR_MESSAGE);
    }
    let mut selector_keys: HashSet<_> = selector.child("matchLabels").entries().map(|(key, _)| key).collect();
    selector_keys.extend(selector.child("matchExpressions").items().map(|requirement| requirement.get_str("key")));
    for key in keys.items() {
        key.validate_format(validate_qualified_name);
        if selector_keys.contains(key.as_str()) {
            key.invalid(KEY_IN_SELECTOR_MESSAGE);
        }
    }
}
