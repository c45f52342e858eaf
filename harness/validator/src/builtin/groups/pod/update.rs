//! The few changes that an update may make to the spec of a Pod.

use crdmatrix_core::{Feature, Value};
use foldhash::{HashMap, HashSet};

use super::affinity::REQUIRED;
use super::containers::validate_image_padding;
use super::pod_resources::compute_qos_class;
use super::tolerations::validate_only_added_tolerations;
use crate::builtin::common::{is_semantically_equal, validate_range};
use crate::builtin::internal::format_diff;
use crate::builtin::value_edit::is_zero;
use crate::builtin::{Cursor, ValueEdit};

const IMMUTABLE_SPEC_MESSAGE: &str = "pod updates may not change fields other than `spec.containers[*].image`,\
    `spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing \
    tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)";

pub(super) fn validate_spec_update(pod: Cursor, old: Cursor) {
    let (spec, old_spec) = (pod.child("spec"), old.child("spec"));
    for list in ["containers", "initContainers"] {
        let containers = spec.child(list);
        if containers.len() != old_spec.child(list).len() {
            return containers.forbidden("pod updates may not add or remove containers");
        }
        for container in containers.items() {
            container.child("image").require("");
            validate_image_padding(container);
        }
    }
    if !validate_deadline_update(spec.child("activeDeadlineSeconds"), old_spec.child("activeDeadlineSeconds")) {
        return;
    }
    validate_only_added_tolerations(spec.child("tolerations"), old_spec.child("tolerations"));
    validate_only_deleted_gates(spec.child("schedulingGates"), old_spec.child("schedulingGates"));
    let old_qos_class = old.child("status").get_str("qosClass");
    if compute_qos_class(spec.value()) != old_qos_class && !pod.is_enabled(Feature::PodResizeSubresource) {
        pod.child("metadata").invalid_value(old_qos_class, "Pod QoS is immutable");
    }
    let mut reverted = revert_mutable_fields(spec.value(), old_spec.value());
    if !old_spec.child("schedulingGates").is_empty() {
        validate_node_selector_update(spec.child("nodeSelector"), old_spec.child("nodeSelector"));
        let [terms, old_terms] = [spec, old_spec]
            .map(|spec| spec.child("affinity").child("nodeAffinity").child(REQUIRED).child("nodeSelectorTerms"));
        validate_node_affinity_update(terms, old_terms);
        copy_node_constraints(&mut reverted, old_spec.value());
    }
    if !is_semantically_equal(spec.with_value(&reverted), old_spec) {
        let diff = format_diff(
            "core.PodSpec",
            old_spec.value(),
            &spec.with_value(&reverted).to_submitted_form(),
            spec.capabilities(),
        );
        spec.forbidden(&format!("{IMMUTABLE_SPEC_MESSAGE}\n{diff}"));
    }
}

/// Returns false if upstream stops validating.
fn validate_deadline_update(deadline: Cursor, old_deadline: Cursor) -> bool {
    let initial_error_count = deadline.count_errors();
    if !deadline.is_present() {
        if old_deadline.is_present() {
            deadline.invalid_value(Value::Null, "must not update from a positive integer to nil value");
        }
        return true;
    }
    validate_range(deadline, 0..=i32::MAX.into());
    if deadline.count_errors() == initial_error_count
        && old_deadline.is_present()
        && deadline.as_int() > old_deadline.as_int()
    {
        deadline.invalid("must be less than or equal to previous value");
    }
    deadline.count_errors() == initial_error_count
}

fn validate_only_deleted_gates(gates: Cursor, old_gates: Cursor) {
    let old_names: HashSet<_> = old_gates.items().map(|gate| gate.get_str("name")).collect();
    let last_indexes: HashMap<_, _> = gates.items().map(|gate| gate.get_str("name")).zip(0..).collect();
    for (index, gate) in gates.items().enumerate() {
        let name = gate.get_str("name");
        if !old_names.contains(name) && last_indexes.get(name) == Some(&index) {
            gate.child("name").forbidden(&format!("only deletion is allowed, but found new scheduling gate '{name}'"));
        }
    }
}

fn revert_mutable_fields(spec: &Value, old_spec: &Value) -> Value {
    let mut reverted = spec.clone();
    for list in ["containers", "initContainers"] {
        for (container, old_container) in reverted.get_items_mut(list).iter_mut().zip(old_spec.get_field(list).items())
        {
            container.copy_field("image", old_container);
        }
        // Upstream rebuilds the list, so an empty one becomes nil.
        if reverted.get_field(list).items().is_empty() {
            reverted.remove_field(list);
        }
    }
    for field in ["activeDeadlineSeconds", "schedulingGates", "tolerations"] {
        reverted.copy_field(field, old_spec);
    }
    reverted
}

/// Replaces the node selector and the node affinity of `spec` with those of `source`.
pub(crate) fn copy_node_constraints(spec: &mut Value, source: &Value) {
    spec.copy_field("nodeSelector", source);
    let source_affinity = source.get_field("affinity");
    if spec.get_field("affinity").get("nodeAffinity") != source_affinity.get("nodeAffinity") {
        spec.edit_or_insert("affinity", |affinity| affinity.copy_field("nodeAffinity", source_affinity));
        if source_affinity.is_null() && is_zero(spec.get_field("affinity")) {
            spec.remove_field("affinity");
        }
    }
}

fn validate_node_selector_update(selector: Cursor, old_selector: Cursor) {
    if old_selector.entries().any(|(key, old_value)| selector.key(key).value() != old_value.value()) {
        selector.invalid("only additions to spec.nodeSelector are allowed (no mutations or deletions)");
    }
}

/// `validateNodeAffinityMutation`.
fn validate_node_affinity_update(terms: Cursor, old_terms: Cursor) {
    if !old_terms.is_empty() && terms.len() != old_terms.len() {
        return terms.invalid("no additions/deletions to non-empty NodeSelectorTerms list are allowed");
    }
    for (term, old_term) in terms.items().zip(old_terms.items()) {
        if !has_only_additions(term, old_term) {
            term.invalid("only additions are allowed (no mutations or deletions)");
        }
    }
}

fn has_only_additions(term: Cursor, old_term: Cursor) -> bool {
    let lists = ["matchExpressions", "matchFields"].map(|field| (term.child(field), old_term.child(field)));
    // An empty term matches no node, so a requirement would widen it.
    if lists.iter().all(|(_, old_list)| old_list.is_empty()) {
        return lists.iter().all(|(list, _)| list.is_empty());
    }
    lists.iter().all(|(list, old_list)| {
        list.len() >= old_list.len()
            && list.items().zip(old_list.items()).all(|(new, old)| is_semantically_equal(new, old))
    })
}
