//! The defaults of a Service, and the steps that precede its validation.

use crdmatrix_core::{CapabilityTracker, Feature, Value};
use foldhash::HashSet;

use super::spec::{ServiceSpec, get_number};
use super::{ip_allocation, node_ports, validation, warnings};
use crate::Rejection;
use crate::builtin::common::*;
use crate::builtin::cursor::Validation;
use crate::builtin::{Cursor, KindStrategy, ValueEdit, WriteContext};
use crate::field_error::ErrorList;

const DEFAULT_AFFINITY_SECONDS: i64 = 10_800;

pub(crate) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults: |service, _| service.edit_or_insert("spec", set_spec_defaults),
    begin_write: allocate_addresses_and_ports,
    prepare_for_create: drop_disabled_fields,
    prepare_for_update: |service, old, capabilities| {
        drop_disabled_fields(service, capabilities);
        service.edit_or_insert("spec", |spec| drop_type_dependent_fields(spec, old.get_field("spec")));
    },
    warn_on_create: warnings::warn_about_service,
    warn_on_update: |service, _| warnings::warn_about_service(service),
    canonicalize: apply_read_defaults,
    list_index_keys: super::reservations::list_reservation_keys,
    ..KindStrategy::new("", "Service", validation::validate_new_service, validation::validate_update)
};

fn set_spec_defaults(spec: &mut Value) {
    spec.set_if_zero("sessionAffinity", "None");
    match spec.get_str("sessionAffinity") {
        "None" => drop(spec.remove_field("sessionAffinityConfig")),
        "ClientIP" => spec.edit_or_insert("sessionAffinityConfig", |config| {
            config
                .edit_or_insert("clientIP", |config| config.set_if_absent("timeoutSeconds", DEFAULT_AFFINITY_SECONDS));
        }),
        _ => {}
    }
    spec.set_if_zero("type", "ClusterIP");
    for port in spec.get_items_mut("ports") {
        port.set_if_zero("protocol", "TCP");
        port.set_if_zero("targetPort", get_number(port, "port"));
    }
    if spec.is_externally_accessible() {
        spec.set_if_zero("externalTrafficPolicy", "Cluster");
    }
    if spec.uses_node_ports() || spec.get_str("type") == "ClusterIP" {
        spec.set_if_absent("internalTrafficPolicy", "Cluster");
    }
    if spec.is_load_balancer() {
        spec.set_if_absent("allocateLoadBalancerNodePorts", true);
    }
}

fn allocate_addresses_and_ports(service: &mut Value, context: &WriteContext) -> Result<(), Rejection> {
    let Some(spec) = service.get_field_mut("spec") else { return Ok(()) };
    ip_allocation::allocate_cluster_ips(spec, context)?;
    node_ports::allocate_node_ports(spec, context)
}

/// Rejects the request if `validate` reports an error in `spec`. Allocation errors precede all others.
pub(super) fn check_spec(spec: &Value, context: &WriteContext, validate: impl FnOnce(Cursor)) -> Result<(), Rejection> {
    let validation = Validation::new(context.go_type, context.capabilities, context.store, &Value::Null);
    validate(validation.create_cursor(&Value::Null).child("spec").with_value(spec));
    let mut errors = ErrorList::new(context.capabilities);
    validation.move_results_to(&mut errors);
    errors.take_result()
}

fn drop_disabled_fields(service: &mut Value, capabilities: &CapabilityTracker) {
    if let Some(spec) = service.get_field_mut("spec") {
        drop_unless_enabled(spec, "trafficDistribution", Feature::ServiceTrafficDistribution, capabilities);
    }
}

/// Removes the unchanged fields that the Service's new type does not allow.
fn drop_type_dependent_fields(spec: &mut Value, old: &Value) {
    let drop_if_unchanged = |spec: &mut Value, names: &[&str]| {
        if names.iter().all(|name| are_values_equal(spec.get_field(name), old.get_field(name))) {
            names.iter().for_each(|name| drop(spec.remove_field(name)));
        }
    };
    if !old.is_external_name() && spec.is_external_name() {
        drop_if_unchanged(spec, &["clusterIP", "clusterIPs"]);
        drop_if_unchanged(spec, &["ipFamilies"]);
        drop_if_unchanged(spec, &["ipFamilyPolicy"]);
    }
    let old_ports: HashSet<_> = old.list_node_ports().collect();
    if old.uses_node_ports() && !spec.uses_node_ports() && spec.list_node_ports().all(|port| old_ports.contains(&port))
    {
        spec.get_items_mut("ports").iter_mut().for_each(|port| drop(port.remove_field("nodePort")));
    }
    if old.needs_health_check() && !spec.needs_health_check() {
        drop_if_unchanged(spec, &["healthCheckNodePort"]);
    }
    if old.is_load_balancer() && !spec.is_load_balancer() {
        drop_if_unchanged(spec, &["allocateLoadBalancerNodePorts"]);
        drop_if_unchanged(spec, &["loadBalancerClass"]);
    }
    if old.is_externally_accessible() && !spec.is_externally_accessible() {
        drop_if_unchanged(spec, &["externalTrafficPolicy"]);
    }
}

/// `defaultOnRead`, which every reader of the stored object passes through.
fn apply_read_defaults(service: &mut Value, _: &CapabilityTracker) {
    if let Some(spec) = service.get_field_mut("spec").filter(|spec| spec.is_external_name()) {
        spec.remove_field("internalTrafficPolicy");
    }
}
