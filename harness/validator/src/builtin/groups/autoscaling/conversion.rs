//! Converts `autoscaling/v1`, which keeps the fields that it lacks as JSON in annotations.

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};

use super::defaults::{DEFAULT_CPU_UTILIZATION, build_cpu_metric, build_struct, is_v1};
use crate::builtin::common::to_quantity;
use crate::builtin::{ValueEdit, internal};

const METRICS_ANNOTATION: &str = "autoscaling.alpha.kubernetes.io/metrics";
const BEHAVIOR_ANNOTATION: &str = "autoscaling.alpha.kubernetes.io/behavior";
const STATUS_ANNOTATIONS: [&str; 2] =
    ["autoscaling.alpha.kubernetes.io/current-metrics", "autoscaling.alpha.kubernetes.io/conditions"];
const TOLERANCE_ANNOTATIONS: [&str; 2] =
    ["autoscaling.alpha.kubernetes.io/scale-down-tolerance", "autoscaling.alpha.kubernetes.io/scale-up-tolerance"];
const METRICS_TYPE: &str = "[]v1.MetricSpec";
const BEHAVIOR_TYPE: &str = "autoscaling.HorizontalPodAutoscalerBehavior";
/// Go's zero value of a quantity, which errors print differently from a parsed 0.
const UNSET_QUANTITY: &str = "";
const CPU_FIELD: &str = "targetCPUUtilizationPercentage";

/// Pairs of a field's name in v1 and its path in v2.
type FieldMappings = &'static [(&'static str, &'static [&'static str])];

/// The fields of each metric source.
const SOURCE_FIELDS: &[(&str, FieldMappings)] = &[
    ("resource", RESOURCE_FIELDS),
    ("containerResource", RESOURCE_FIELDS),
    (
        "pods",
        &[
            ("metricName", &["metric", "name"]),
            ("selector", &["metric", "selector"]),
            ("targetAverageValue", &["target", "averageValue"]),
        ],
    ),
    (
        "object",
        &[
            ("target", &["describedObject"]),
            ("metricName", &["metric", "name"]),
            ("selector", &["metric", "selector"]),
            ("targetValue", &["target", "value"]),
            ("averageValue", &["target", "averageValue"]),
        ],
    ),
    (
        "external",
        &[
            ("metricName", &["metric", "name"]),
            ("metricSelector", &["metric", "selector"]),
            ("targetValue", &["target", "value"]),
            ("targetAverageValue", &["target", "averageValue"]),
        ],
    ),
];
const RESOURCE_FIELDS: FieldMappings = &[
    ("name", &["name"]),
    ("container", &["container"]),
    ("targetAverageUtilization", &["target", "averageUtilization"]),
    ("targetAverageValue", &["target", "averageValue"]),
];

pub(super) fn convert_to_internal(autoscaler: &mut Value, capabilities: &CapabilityTracker) {
    if is_v1(autoscaler) {
        let annotations = autoscaler.get_field("metadata").get_field("annotations").clone();
        autoscaler.edit_or_insert("spec", |spec| convert_spec_from_v1(spec, &annotations, capabilities));
    }
    let Some(annotations) = autoscaler.get_nested_mut(&["metadata", "annotations"]) else { return };
    for key in [METRICS_ANNOTATION, BEHAVIOR_ANNOTATION].into_iter().chain(STATUS_ANNOTATIONS) {
        annotations.remove_field(key);
    }
    for key in TOLERANCE_ANNOTATIONS {
        if annotations.get(key).is_some() && capabilities.is_enabled(Feature::HpaToleranceAnnotations) {
            annotations.remove_field(key);
        }
    }
}

/// An annotation that does not decode is ignored.
fn convert_spec_from_v1(spec: &mut Value, annotations: &Value, capabilities: &CapabilityTracker) {
    let decode = |key, type_name| internal::unmarshal_as(type_name, annotations.get_str(key), capabilities).ok();
    let other_metrics = decode(METRICS_ANNOTATION, METRICS_TYPE).unwrap_or(Value::Null);
    let mut metrics: Vec<_> =
        other_metrics.items().iter().map(|metric| convert_metric_from_v1(metric, capabilities)).collect();
    match spec.remove_field(CPU_FIELD).filter(|utilization| !utilization.is_null()) {
        Some(utilization) => metrics.push(build_cpu_metric(utilization)),
        None if metrics.is_empty() => metrics.push(build_cpu_metric(DEFAULT_CPU_UTILIZATION.into())),
        None => {}
    }
    spec.set_field("metrics", Value::List(metrics.into()));
    if let Some(behavior) = decode(BEHAVIOR_ANNOTATION, BEHAVIOR_TYPE).filter(|behavior| !behavior.entries().is_empty())
    {
        spec.set_field("behavior", behavior);
    }
}

fn convert_metric_from_v1(metric: &Value, capabilities: &CapabilityTracker) -> Value {
    let mut converted = build_struct([("type", metric.get_field("type").clone())]);
    for &(source_name, fields) in SOURCE_FIELDS {
        let Some(source) = metric.get(source_name) else { continue };
        converted.edit_or_insert(source_name, |converted_source| {
            for &(name, path) in fields {
                if let Some(value) = source.get(name) {
                    set_nested(converted_source, path, value.clone());
                }
            }
            converted_source.edit_or_insert("target", |target| complete_target(target, source_name, capabilities));
        });
    }
    converted
}

fn set_nested(parent: &mut Value, path: &[&str], value: Value) {
    match path {
        [] => *parent = value,
        [name, rest @ ..] => parent.edit_or_insert(name, |child| set_nested(child, rest, value)),
    }
}

/// Infers the target's `type`, and sets the quantities that are not pointers in v1.
fn complete_target(target: &mut Value, source_name: &str, capabilities: &CapabilityTracker) {
    let target_type = match source_name {
        "object" if target.get("averageValue").is_none() => "Value",
        "external" if target.get("value").is_some() => "Value",
        _ if target.get("averageUtilization").is_some() => "Utilization",
        _ => "AverageValue",
    };
    target.set_field("type", target_type);
    if source_name == "pods" {
        target.set_if_absent("averageValue", UNSET_QUANTITY);
    } else if source_name == "object" && to_quantity(target.get_field("value")).sign() == 0 {
        target.set_if_absent("value", UNSET_QUANTITY);
        if target_type == "AverageValue" && capabilities.is_enabled(Feature::HpaOptionalObjectValue) {
            target.remove_field("value");
        }
    }
}

pub(super) fn convert_from_internal(autoscaler: &mut Value, capabilities: &CapabilityTracker) {
    if !is_v1(autoscaler) {
        return;
    }
    let Some(spec) = autoscaler.get_field_mut("spec") else { return };
    let (metrics, behavior) = (spec.remove_field("metrics").unwrap_or(Value::Null), spec.remove_field("behavior"));
    if let Some(utilization) = metrics.items().iter().find_map(get_cpu_utilization) {
        spec.set_field(CPU_FIELD, utilization.clone());
    }
    let other_metrics = metrics.items().iter().filter(|metric| get_cpu_utilization(metric).is_none());
    let other_metrics = Value::List(other_metrics.map(convert_metric_to_v1).collect());
    let mut set_annotation = |key, type_name, value: &Value| {
        set_nested(
            autoscaler,
            &["metadata", "annotations", key],
            internal::marshal_as(type_name, value, capabilities).into(),
        );
    };
    if !other_metrics.items().is_empty() {
        set_annotation(METRICS_ANNOTATION, METRICS_TYPE, &other_metrics);
    }
    if let Some(behavior) = behavior {
        set_annotation(BEHAVIOR_ANNOTATION, BEHAVIOR_TYPE, &behavior);
    }
}

fn get_cpu_utilization(metric: &Value) -> Option<&Value> {
    let resource = metric.get("resource").filter(|resource| resource.get_str("name") == "cpu")?;
    resource.get_field("target").get("averageUtilization")
}

fn convert_metric_to_v1(metric: &Value) -> Value {
    let mut converted = build_struct([("type", metric.get_field("type").clone())]);
    for &(source_name, fields) in SOURCE_FIELDS {
        if let Some(source) = metric.get(source_name) {
            let get_nested = |path: &[&str]| path.iter().fold(source, |parent, name| parent.get_field(name)).clone();
            converted
                .set_field(source_name, fields.iter().map(|&(name, path)| (name, get_nested(path))).collect::<Map>());
        }
    }
    converted
}
