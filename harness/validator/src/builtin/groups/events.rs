//! The `events.k8s.io` API group. Its errors use the core group's names for the fields of an Event.

use super::core::event::validate_legacy_event;
use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy};

pub(super) const STRATEGIES: &[KindStrategy] =
    &[KindStrategy::new("events.k8s.io", "Event", validate_event, validate_update)];

/// Each field's name, its name in errors, and its Go type.
const IMMUTABLE_FIELDS: &[(&str, &str, &str)] = &[
    ("regarding", "involvedObject", "core.ObjectReference"),
    ("reason", "reason", "string"),
    ("note", "message", "string"),
    ("deprecatedSource", "source", "core.EventSource"),
    ("deprecatedFirstTimestamp", "firstTimestamp", "v1.Time"),
    ("deprecatedLastTimestamp", "lastTimestamp", "v1.Time"),
    ("deprecatedCount", "count", "int32"),
    // Upstream checks `reason` twice.
    ("reason", "reason", "string"),
    ("type", "type", "string"),
    ("eventTime", "eventTime", "v1.Time"),
    ("action", "action", "string"),
    ("related", "related", "*core.ObjectReference"),
    ("reportingController", "reportingController", "string"),
    ("reportingInstance", "reportingInstance", "string"),
];

fn validate_legacy_fields(event: Cursor) {
    let involved_object = event.child("regarding").with_path("involvedObject");
    let message = event.child("note").with_path("message");
    validate_legacy_event(event, involved_object, event.child("reportingController"), message);
}

fn validate_event(event: Cursor) {
    validate_legacy_fields(event);
    validate_object_meta(event, &validate_subdomain_name);
    validate_series(event);
    event.child("eventTime").require("");
    let event_type = event.child("type");
    if !matches!(event_type.as_str(), "Normal" | "Warning") {
        event_type.invalid_value("", &format!("has invalid value: {}", event_type.as_str()));
    }
    for &(name, path, _) in IMMUTABLE_FIELDS.iter().filter(|(name, ..)| name.starts_with("deprecated")) {
        let field = event.child(name);
        let is_set = match field.value().as_map() {
            Some(_) => field.entries().any(|(_, member)| !member.is_empty()),
            None => !field.is_empty(),
        };
        if is_set {
            field.with_path(path).invalid_value("", "needs to be unset");
        }
    }
}

fn validate_update(event: Cursor, old: Cursor) {
    validate_legacy_fields(event);
    validate_object_meta_update(event);
    validate_series(event);
    for &(name, path, type_name) in IMMUTABLE_FIELDS {
        let (field, old_field) = (event.child(name).with_path(path), old.child(name));
        // Storage turns the zero time into null, which `Semantic.DeepEqual` does not distinguish from it.
        let is_zero_time = field.get_type().is_some_and(|go_type| go_type.is_zero_time(field.value()));
        if !(is_zero_time && old_field.value().is_null()) {
            validate_immutable_as(field, old_field, type_name);
        }
    }
}

fn validate_series(event: Cursor) {
    if let Some(series) = event.get("series") {
        if series.get_int("count") < 2 {
            series.child("count").invalid_value("", "should be at least 2");
        }
        series.child("lastObservedTime").require("");
    }
}
