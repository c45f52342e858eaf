//! The `LimitRanger` plugin: the defaults and bounds of a namespace's LimitRanges.

use std::collections::BTreeMap;
use std::sync::Arc;

use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{ObjectView, Value};

use super::errors::{aggregate_messages, build_forbidden};
use super::kinds::LIMIT_RANGE;
use crate::Rejection;
use crate::builtin::{ValueEdit, to_quantity};
use crate::field_error::ErrorList;
use crate::rest::{AdmissionPlugin, RequestContext, StoredObject};

/// `resource.MaxMilliValue`: the largest value whose thousandths fit an `i64`.
const MAX_MILLI_VALUE: i64 = i64::MAX / 1000;

type ResourceList<'a> = BTreeMap<&'a str, Quantity>;

pub(super) struct LimitRanger;

impl AdmissionPlugin for LimitRanger {
    fn admit(&self, object: &mut Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        if request.resource == "pods" {
            for limit_range in list_limit_ranges(object, request) {
                set_container_defaults(object, get_limits(&limit_range));
            }
        }
        Ok(())
    }

    fn validate(&self, object: &Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        for limit_range in list_limit_ranges(object, request) {
            let mut messages = Vec::new();
            for limit in get_limits(&limit_range) {
                for usage in list_usages(object.get_field("spec"), request.resource, limit.get_str("type")) {
                    usage.validate_limit(limit, &mut messages);
                }
            }
            if let Some(message) = aggregate_messages(messages) {
                return Err(build_forbidden(object, request, &message));
            }
        }
        Ok(())
    }
}

fn list_limit_ranges(object: &Value, request: &RequestContext) -> Vec<Arc<StoredObject>> {
    let applies = match (request.resource, request.old) {
        ("pods" | "persistentvolumeclaims", None) => true,
        ("persistentvolumeclaims", Some(old)) => ObjectView(old).metadata().get_field("deletionTimestamp").is_null(),
        _ => false,
    };
    if applies { request.store.list_objects(LIMIT_RANGE, ObjectView(object).request_namespace()) } else { Vec::new() }
}

fn get_limits(limit_range: &StoredObject) -> &[Value] {
    limit_range.encoded.get_field("spec").get_field("limits").items()
}

fn set_container_defaults(pod: &mut Value, limits: &[Value]) {
    // Validation allows one item of each type.
    let Some(limit) = limits.iter().find(|limit| limit.get_str("type") == "Container") else { return };
    let Some(spec) = pod.get_field_mut("spec") else { return };
    let mut changes = Vec::new();
    for (field, container_type) in [("containers", "container"), ("initContainers", "init container")] {
        for container in spec.get_items_mut(field) {
            for (source, target, noun) in [("defaultRequest", "requests", "request"), ("default", "limits", "limit")] {
                let names = set_missing_resources(container, target, limit.get_field(source));
                if !names.is_empty() {
                    changes.push(format!(
                        "{} {noun} for {container_type} {}",
                        names.join(", "),
                        container.get_str("name")
                    ));
                }
            }
        }
    }
    if !changes.is_empty() {
        let summary = format!("LimitRanger plugin set: {}", changes.join("; "));
        pod.edit_or_insert("metadata", |metadata| {
            metadata.edit_or_insert("annotations", |annotations| {
                annotations.set_field("kubernetes.io/limit-ranger", summary)
            });
        });
    }
}

/// Copies the `defaults` that `container.resources.field` lacks, and returns their names.
fn set_missing_resources<'a>(container: &mut Value, field: &str, defaults: &'a Value) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (name, quantity) in defaults.entries() {
        if container.get_field("resources").get_field(field).get(name).is_none() {
            container.edit_or_insert("resources", |resources| {
                resources.edit_or_insert(field, |list| list.set_field(name, quantity.clone()));
            });
            names.push(name.as_str());
        }
    }
    names
}

/// The requests and limits of one container, Pod or claim.
struct Usage<'a> {
    requests: ResourceList<'a>,
    limits: ResourceList<'a>,
}

/// Returns what a limit of `limit_type` applies to in `spec`.
fn list_usages<'a>(spec: &'a Value, resource: &str, limit_type: &str) -> Vec<Usage<'a>> {
    match (resource, limit_type) {
        ("pods", "Container") => {
            let containers =
                ["containers", "initContainers"].into_iter().flat_map(|field| spec.get_field(field).items());
            let to_usage = |container| Usage {
                requests: read_resources(container, "requests"),
                limits: read_resources(container, "limits"),
            };
            containers.map(to_usage).collect()
        }
        ("pods", "Pod") => {
            vec![Usage { requests: sum_pod_resources(spec, "requests"), limits: sum_pod_resources(spec, "limits") }]
        }
        ("persistentvolumeclaims", "PersistentVolumeClaim") => {
            vec![Usage { requests: read_resources(spec, "requests"), limits: ResourceList::new() }]
        }
        _ => Vec::new(),
    }
}

fn read_resources<'a>(owner: &'a Value, field: &str) -> ResourceList<'a> {
    let entries = owner.get_field("resources").get_field(field).entries();
    entries.iter().map(|(name, quantity)| (name.as_str(), to_quantity(quantity))).collect()
}

fn add_resources<'a>(total: &mut ResourceList<'a>, other: &ResourceList<'a>) {
    for (name, quantity) in other {
        total.entry(name).and_modify(|sum| *sum = sum.add(quantity)).or_insert_with(|| quantity.clone());
    }
}

fn raise_resources<'a>(maximum: &mut ResourceList<'a>, other: ResourceList<'a>) {
    for (name, quantity) in other {
        if maximum.get(name).is_none_or(|current| quantity > *current) {
            maximum.insert(name, quantity);
        }
    }
}

/// Returns the peak of `field` over the Pod's life. A sidecar runs alongside every later container.
fn sum_pod_resources<'a>(spec: &'a Value, field: &str) -> ResourceList<'a> {
    let (mut total, mut sidecars, mut init_peak) = (ResourceList::new(), ResourceList::new(), ResourceList::new());
    for container in spec.get_field("containers").items() {
        add_resources(&mut total, &read_resources(container, field));
    }
    for container in spec.get_field("initContainers").items() {
        let mut resources = read_resources(container, field);
        if container.get_str("restartPolicy") == "Always" {
            add_resources(&mut total, &resources);
            add_resources(&mut sidecars, &resources);
            resources = sidecars.clone();
        } else {
            add_resources(&mut resources, &sidecars);
        }
        raise_resources(&mut init_peak, resources);
    }
    raise_resources(&mut total, init_peak);
    total.extend(read_resources(spec, field).into_iter().filter(|(name, _)| matches!(*name, "cpu" | "memory")));
    total
}

/// One bound on one resource, with the values that it is compared with.
struct Constraint<'a> {
    name: &'a str,
    limit_type: &'a str,
    bound: Quantity,
    request: Option<&'a Quantity>,
    limit: Option<&'a Quantity>,
}

impl Usage<'_> {
    fn validate_limit(&self, limit: &Value, messages: &mut Vec<String>) {
        let limit_type = limit.get_str("type");
        let is_claim = limit_type == "PersistentVolumeClaim";
        for field in ["min", "max", "maxLimitRequestRatio"] {
            for (name, bound) in limit.get_field(field).entries() {
                let (request, limit) = (self.requests.get(name.as_str()), self.limits.get(name.as_str()));
                let constraint = Constraint { name, limit_type, bound: to_quantity(bound), request, limit };
                let (request, limit) = (("request", request), ("limit", limit));
                messages.extend(match field {
                    "min" => constraint.check_bound("minimum", i64::lt, [request, limit]),
                    "max" if is_claim => constraint.check_bound("maximum", i64::gt, [request, limit]),
                    "max" => constraint.check_bound("maximum", i64::gt, [limit, request]),
                    _ if is_claim => None,
                    _ => constraint.check_ratio(),
                });
            }
        }
    }
}

impl Constraint<'_> {
    /// Returns `quantity` in thousandths, or in units if any of the compared values would overflow.
    fn scale_quantity(&self, quantity: &Quantity) -> i64 {
        let mut compared = [Some(&self.bound), self.request, self.limit].into_iter().flatten();
        quantity.to_scaled_value(if compared.all(|other| other.to_scaled_value(0) <= MAX_MILLI_VALUE) { -3 } else { 0 })
    }

    /// Checks the named `values`, of which the first is required.
    fn check_bound(
        &self,
        bound_name: &str,
        is_violation: fn(&i64, &i64) -> bool,
        values: [(&str, Option<&Quantity>); 2],
    ) -> Option<String> {
        let rule = || format!("{bound_name} {} usage per {} is {}", self.name, self.limit_type, self.bound);
        if let (noun, None) = values[0] {
            return Some(format!("{}.  No {noun} is specified", rule()));
        }
        values.into_iter().find_map(|(noun, value)| {
            let value =
                value.filter(|value| is_violation(&self.scale_quantity(value), &self.scale_quantity(&self.bound)))?;
            Some(format!("{}, but {noun} is {value}", rule()))
        })
    }

    fn check_ratio(&self) -> Option<String> {
        let [request, limit] =
            [self.request, self.limit].map(|value| value.map_or(0, |value| self.scale_quantity(value)));
        let ratio = limit as f64 / request as f64;
        let is_exceeded = match self.bound.to_scaled_value(0) {
            ..=MAX_MILLI_VALUE => ratio * 1000.0 > self.bound.to_scaled_value(-3) as f64,
            bound => ratio > bound as f64,
        };
        let reason = match (request, limit) {
            (0, _) => "no request is specified or request is 0".to_owned(),
            (_, 0) => "no limit is specified or limit is 0".to_owned(),
            _ if is_exceeded => format!("provided ratio is {ratio:.6}"),
            _ => return None,
        };
        Some(format!(
            "{} max limit to request ratio per {} is {}, but {reason}",
            self.name, self.limit_type, self.bound
        ))
    }
}
