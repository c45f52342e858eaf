//! Event in the core group. `events.k8s.io` adds stricter rules to these.

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy};

const MAX_FIELD_LENGTH: usize = 128;
const MAX_MESSAGE_LENGTH: usize = 1024;

pub(super) const STRATEGY: KindStrategy =
    KindStrategy::new("", "Event", validate_event, |event, _| validate_event(event));

fn validate_event(event: Cursor) {
    validate_legacy_event(
        event,
        event.child("involvedObject"),
        event.child("reportingComponent"),
        event.child("message"),
    );
}

/// `legacyValidateEvent`. The other arguments are the fields of `event` whose names depend on its API group.
pub(crate) fn validate_legacy_event(event: Cursor, involved_object: Cursor, controller: Cursor, message: Cursor) {
    let namespace = event.child("metadata").get_str("namespace");
    let is_namespace_valid = match (involved_object.get_str("namespace"), event.has("eventTime")) {
        ("", false) => matches!(namespace, "" | "default"),
        ("", true) => matches!(namespace, "default" | "kube-system"),
        (involved_namespace, has_event_time) => has_event_time || involved_namespace == namespace,
    };
    if !is_namespace_valid {
        involved_object.child("namespace").invalid("does not match event.namespace");
    }
    if !event.has("eventTime") {
        return;
    }
    controller.require("");
    controller.validate_format(validate_qualified_name);
    for field in ["reportingInstance", "action", "reason"].map(|name| event.child(name)) {
        field.require("");
        validate_length(field, MAX_FIELD_LENGTH);
    }
    validate_length(message, MAX_MESSAGE_LENGTH);
}

fn validate_length(field: Cursor, max_length: usize) {
    if field.len() > max_length {
        field.invalid_value("", &format!("can have at most {max_length} characters"));
    }
}
