//! A container's probes and lifecycle handlers.

use crdmatrix_core::Feature;

use super::context::PodContext;
use crate::builtin::Cursor;
use crate::builtin::common::{validate_http_header_name, validate_nonnegative, validate_port_number_or_name};

pub(super) const PROBE_FIELDS: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];

/// Validates the probes and lifecycle handlers of a regular container or a sidecar.
pub(super) fn validate_probes_and_lifecycle(container: Cursor, context: PodContext) {
    let lifecycle = container.child("lifecycle");
    for handler in ["postStart", "preStop"].into_iter().filter_map(|field| lifecycle.get(field)) {
        validate_handler(handler, context);
    }
    for field in PROBE_FIELDS {
        let Some(probe) = container.get(field) else { continue };
        validate_probe(probe, context);
        if field == "readinessProbe" {
            if let Some(grace_period) = probe.get("terminationGracePeriodSeconds") {
                grace_period.invalid("must not be set for readinessProbes");
            }
        } else if probe.get_int("successThreshold") != 1 {
            probe.child("successThreshold").invalid("must be 1");
        }
    }
}

fn validate_probe(probe: Cursor, context: PodContext) {
    validate_handler(probe, context);
    for field in ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"] {
        validate_nonnegative(probe.child(field));
    }
    if let Some(grace_period) = probe.get("terminationGracePeriodSeconds")
        && grace_period.as_int() <= 0
    {
        grace_period.invalid("must be greater than 0");
    }
}

fn validate_handler(handler: Cursor, context: PodContext) {
    let mut fields = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"].into_iter().filter(|field| handler.has(field));
    let Some(field) = fields.next() else { return handler.required("must specify a handler type") };
    let action = handler.child(field);
    match field {
        "exec" => _ = action.child("command").require(""),
        "httpGet" => validate_http_get(action),
        "sleep" => validate_sleep(action, context.spec.get_int("terminationGracePeriodSeconds")),
        _ => validate_port_number_or_name(action.child("port")),
    }
    fields.for_each(|field| handler.child(field).forbidden("may not specify more than 1 handler type"));
}

fn validate_http_get(action: Cursor) {
    validate_port_number_or_name(action.child("port"));
    action.child("scheme").validate_supported(&["HTTP", "HTTPS"]);
    let headers = action.child("httpHeaders");
    for header in headers.items() {
        header.child("name").with_path_of(headers).validate_format(validate_http_header_name);
    }
}

fn validate_sleep(action: Cursor, grace_period: i64) {
    let seconds = action.get_int("seconds");
    if (1..=grace_period).contains(&seconds) {
        return;
    }
    let upper_bound = format!("less than terminationGracePeriodSeconds ({grace_period})");
    if !action.is_enabled(Feature::PodLifecycleSleepActionAllowZero) {
        let hint = match action.is_enabled(Feature::SleepZeroGateHint) {
            true => ". Enable AllowPodLifecycleSleepActionZeroValue feature gate for zero sleep.",
            false => "",
        };
        action.invalid_value(seconds, &format!("must be greater than 0 and {upper_bound}{hint}"));
    } else if !(0..=grace_period).contains(&seconds) {
        action.invalid_value(seconds, &format!("must be non-negative and {upper_bound}"));
    }
}
