//! Node affinity, pod affinity and pod anti-affinity.

use crdmatrix_core::{Feature, Map, Value};
use foldhash::{HashMap, HashSet};

use super::node_selector::{validate_node_selector, validate_node_selector_term};
use super::traversal::edit_each;
use crate::builtin::common::{validate_dns1123_label, validate_label_selector, validate_qualified_name};
use crate::builtin::{Cursor, ValueEdit};

pub(super) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub(super) const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
pub(super) const NO_SELECTOR_MESSAGE: &str = "must not be specified when labelSelector is not set";
pub(super) const KEY_IN_SELECTOR_MESSAGE: &str = "exists in both matchLabelKeys and labelSelector";
const POD_AFFINITY_FIELDS: [&str; 2] = ["podAffinity", "podAntiAffinity"];

/// Lists the required and preferred terms of pod affinity and anti-affinity.
pub(super) fn list_pod_affinity_terms(affinity: Cursor) -> impl Iterator<Item = Cursor> {
    POD_AFFINITY_FIELDS.into_iter().filter_map(move |field| affinity.get(field)).flat_map(|rules| {
        let preferred_terms = rules.child(PREFERRED).items().map(|weighted| weighted.child("podAffinityTerm"));
        rules.child(REQUIRED).items().chain(preferred_terms)
    })
}

pub(super) fn edit_pod_affinity_terms(spec: &mut Value, edit: &mut dyn FnMut(&mut Value)) {
    edit_each(spec, "affinity.podAffinity|podAntiAffinity", &mut |rules| {
        edit_each(rules, REQUIRED, edit);
        rules.get_items_mut(PREFERRED).iter_mut().for_each(|weighted| edit_each(weighted, "podAffinityTerm", edit));
    });
}

/// `validateAffinity`.
pub(super) fn validate_affinity(affinity: Cursor) {
    let node_affinity = affinity.child("nodeAffinity");
    if let Some(selector) = node_affinity.get(REQUIRED) {
        validate_node_selector(selector, !selector.is_enabled(Feature::NodeAffinityLabelValues));
    }
    for weighted in node_affinity.child(PREFERRED).items() {
        validate_weight(weighted);
        validate_node_selector_term(weighted.child("preference"), true);
    }
    for field in POD_AFFINITY_FIELDS {
        affinity.child(field).child(PREFERRED).items().for_each(validate_weight);
    }
    list_pod_affinity_terms(affinity).for_each(validate_pod_affinity_term);
}

fn validate_weight(weighted: Cursor) {
    if !(1..=100).contains(&weighted.get_int("weight")) {
        weighted.child("weight").invalid("must be in the range 1-100");
    }
}

fn validate_pod_affinity_term(term: Cursor) {
    validate_label_selector(term.child("labelSelector"));
    validate_label_selector(term.child("namespaceSelector"));
    for namespace in term.child("namespaces").items() {
        namespace.with_path_of(term.child("namespace")).validate_format(validate_dns1123_label);
    }
    validate_merged_label_keys(term);
    term.child("topologyKey").require("can not be empty");
    term.child("topologyKey").validate_format(validate_qualified_name);
}

/// `ValidateMatchLabelKeysAndMismatchLabelKeys`, for a term or constraint whose keys a Pod merges into its selector.
pub(super) fn validate_merged_label_keys(term: Cursor) {
    let (match_keys, mismatch_keys) = (term.child("matchLabelKeys"), term.child("mismatchLabelKeys"));
    let selector = term.child("labelSelector");
    for keys in [match_keys, mismatch_keys].into_iter().filter(|keys| !keys.is_empty()) {
        if selector.is_present() {
            keys.items().for_each(|key| key.validate_format(validate_qualified_name));
        } else {
            keys.forbidden(NO_SELECTOR_MESSAGE);
        }
    }
    // The merge adds one requirement for each key, so only a second requirement is an error.
    let key_indexes: HashMap<_, _> = match_keys.items().map(Cursor::as_str).zip(0..).collect();
    let mut selector_keys: HashSet<_> = selector.child("matchLabels").entries().map(|(key, _)| key).collect();
    for key in selector.child("matchExpressions").items().map(|requirement| requirement.get_str("key")) {
        if !selector_keys.insert(key)
            && let Some(&index) = key_indexes.get(key)
        {
            term.index(index).invalid_value(key, KEY_IN_SELECTOR_MESSAGE);
        }
    }
    let mismatch_keys: HashSet<_> = mismatch_keys.items().map(Cursor::as_str).collect();
    for key in match_keys.items().filter(|key| mismatch_keys.contains(key.as_str())) {
        key.invalid("exists in both matchLabelKeys and mismatchLabelKeys");
    }
}

/// `applyMatchLabelKeysAndMismatchLabelKeys`.
pub(super) fn merge_label_keys(term: &mut Value, pod_labels: &Value) {
    let mut added_requirements = Vec::new();
    for (field, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        for key in term.get_field(field).items() {
            let Some(value) = key.as_str().and_then(|key| pod_labels.get(key)) else { continue };
            let fields = [("key", key.clone()), ("operator", operator.into()), ("values", vec![value.clone()].into())];
            added_requirements.push(Value::from(Map::from_iter(fields)));
        }
    }
    if let Some(selector) = term.get_field_mut("labelSelector").filter(|_| !added_requirements.is_empty()) {
        let requirements = [selector.get_field("matchExpressions").items(), &added_requirements].concat();
        selector.set_field("matchExpressions", requirements);
    }
}
