//! Validates an autoscaler's metrics and object references.

use crdmatrix_core::Feature;

use crate::builtin::Cursor;
use crate::builtin::common::*;
use crate::builtin::groups::pod::resources::validate_container_resource_name;

type SourceValidator = fn(Cursor);

/// Each metric type with its field and its validator. Only the first source that is set is validated.
const SOURCES: [(&str, &str, SourceValidator); 5] = [
    ("Object", "object", validate_object_source),
    ("External", "external", validate_external_source),
    ("Pods", "pods", validate_pods_source),
    ("Resource", "resource", validate_resource_source),
    ("ContainerResource", "containerResource", validate_container_resource_source),
];
const METRIC_TYPES: &[&str] = &["ContainerResource", "External", "Object", "Pods", "Resource"];

pub(super) fn validate_object_reference(reference: Cursor, requires_group: bool) {
    for field in [reference.child("kind"), reference.child("name")] {
        field.require("");
        validate_path_segment(field);
    }
    let api_version = reference.child("apiVersion");
    let detail = match api_version.as_str().split_once('/') {
        Some((_, version)) if version.contains('/') => {
            format!("unexpected GroupVersion string: {}", api_version.as_str())
        }
        None | Some(("", _)) if requires_group => "apiVersion must specify API group".into(),
        _ => return,
    };
    if reference.is_enabled(Feature::HpaApiVersionValidation) {
        api_version.invalid(&detail);
    }
}

pub(super) fn validate_metric(metric: Cursor) {
    let metric_type = metric.child("type");
    metric_type.require("must specify a metric source type");
    metric_type.validate_supported(METRIC_TYPES);
    let present: Vec<_> = SOURCES.into_iter().filter(|(_, field, _)| metric.has(field)).collect();
    if let Some((_, field, validate_source)) = present.first() {
        validate_source(metric.child(field));
    }
    match SOURCES.into_iter().find(|&(source_type, ..)| source_type == metric_type.as_str()) {
        Some((_, field, _)) if metric.has(field) => {}
        Some((_, field, _)) => metric.child(field).required("must populate information for the given metric source"),
        None => metric_type.not_supported(METRIC_TYPES),
    }
    if present.len() > 1 {
        for (_, field, _) in present.into_iter().filter(|&(source_type, ..)| source_type != metric_type.as_str()) {
            metric.child(field).forbidden("must populate the given metric source only");
        }
    }
}

fn validate_object_source(source: Cursor) {
    validate_object_reference(source.child("describedObject"), false);
    let target = validate_identifier_and_target(source);
    if !target.has("value") && !target.has("averageValue") {
        target.child("averageValue").required("must set either a target value or averageValue");
    }
}

fn validate_external_source(source: Cursor) {
    let target = validate_identifier_and_target(source);
    if !target.has("value") && !target.has("averageValue") {
        target.child("averageValue").required("must set either a target value for metric or a per-pod target");
    } else if target.has("value") && target.has("averageValue") {
        target.child("value").forbidden("may not set both a target value for metric and a per-pod target");
    }
}

fn validate_pods_source(source: Cursor) {
    let target = validate_identifier_and_target(source);
    if !target.has("averageValue") {
        target.child("averageValue").required("must specify a positive target averageValue");
    }
}

fn validate_resource_source(source: Cursor) {
    source.child("name").require("must specify a resource name");
    let target = source.child("target");
    validate_target(target);
    if !target.has("averageUtilization") && !target.has("averageValue") {
        target.child("averageUtilization").required("must set either a target raw value or a target utilization");
    } else if target.has("averageUtilization") && target.has("averageValue") {
        target.child("averageValue").forbidden("may not set both a target raw value and a target utilization");
    }
}

fn validate_container_resource_source(source: Cursor) {
    if let Some(name) = source.get_nonzero("name") {
        validate_container_resource_name(name.as_str(), name);
    }
    if source.child("container").require("must specify a container") {
        source.child("container").validate_format(validate_dns1123_label);
    }
    validate_resource_source(source);
}

/// Returns the target.
fn validate_identifier_and_target(source: Cursor) -> Cursor {
    let name = source.child("metric").child("name");
    name.require("must specify a metric name");
    validate_path_segment(name);
    validate_target(source.child("target"));
    source.child("target")
}

fn validate_target(target: Cursor) {
    let target_type = target.child("type");
    target_type.require("must specify a metric target type");
    if !matches!(target_type.as_str(), "Utilization" | "Value" | "AverageValue") {
        target_type.invalid("must be either Utilization, Value, or AverageValue");
    }
    for quantity in [target.get("value"), target.get("averageValue")].into_iter().flatten() {
        if quantity.to_quantity().sign() != 1 {
            report_invalid_as(quantity, "*resource.Quantity", "must be positive");
        }
    }
    if let Some(utilization) = target.get("averageUtilization").filter(|utilization| utilization.as_int() < 1) {
        utilization.invalid("must be greater than 0");
    }
}
