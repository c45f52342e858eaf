//! A policy's `matchConstraints`, and a binding's `matchResources`.

use crdmatrix_core::kubernetes::names::validate_path_segment_name;
use crdmatrix_core::{Map, Value};
use foldhash::HashSet;

use super::rules::validate_rule;
use crate::builtin::common::validate_label_selector;
use crate::builtin::{Cursor, ValueEdit};

const RULE_FIELDS: [&str; 2] = ["resourceRules", "excludeResourceRules"];

pub(super) fn set_match_defaults(criteria: &mut Value) {
    criteria.set_if_absent("matchPolicy", "Equivalent");
    criteria.set_if_absent("namespaceSelector", Map::new());
    criteria.set_if_absent("objectSelector", Map::new());
    for field in RULE_FIELDS {
        criteria.get_items_mut(field).iter_mut().for_each(|rule| rule.set_if_absent("scope", "*"));
    }
}

pub(super) fn validate_match_resources(criteria: Cursor) {
    criteria.child("matchPolicy").validate_supported(&["Equivalent", "Exact"]);
    validate_label_selector(criteria.child("namespaceSelector"));
    validate_label_selector(criteria.child("objectSelector"));
    for rule in RULE_FIELDS.into_iter().flat_map(|field| criteria.child(field).items()) {
        let mut names = HashSet::default();
        for name in rule.child("resourceNames").items() {
            name.invalid_for_each(validate_path_segment_name(name.as_str(), false));
            if !names.insert(name.as_str()) {
                name.duplicate();
            }
        }
        validate_rule(rule);
    }
}

/// A mutating policy cannot match `DELETE`. The error's path has no indices.
pub(super) fn validate_mutating_operations(criteria: Cursor) {
    let rules = criteria.child("resourceRules");
    for operation in rules.items().flat_map(|rule| rule.child("operations").items()) {
        operation.with_path_of(rules.child("operations")).validate_supported(&["*", "CONNECT", "CREATE", "UPDATE"]);
    }
}
