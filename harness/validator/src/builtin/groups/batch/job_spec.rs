//! The spec that a Job and a CronJob's template share.

use crdmatrix_core::{CapabilityTracker, Value};

use super::failure_policy::validate_pod_failure_policy;
use super::success_policy::validate_success_policy;
use crate::builtin::common::{validate_domain_prefixed_path, validate_nonnegative};
use crate::builtin::groups::pod::template::{drop_disabled_template_fields, validate_template, warn_about_template};
use crate::builtin::{Cursor, ValueEdit};

/// The maximum of an Indexed Job's `parallelism` and `maxFailedIndexes`.
const MAX_INDEX_COUNT: i64 = 100_000;
/// Above this many `completions`, the maximum is `MAX_INDEX_COUNT_FOR_HIGH_COMPLETIONS`.
const HIGH_COMPLETIONS: i64 = 100_000;
const MAX_INDEX_COUNT_FOR_HIGH_COMPLETIONS: i64 = 10_000;
const MAX_MANAGED_BY_LENGTH: usize = 63;
const NONNEGATIVE_FIELDS: [&str; 7] = [
    "parallelism",
    "completions",
    "activeDeadlineSeconds",
    "backoffLimit",
    "ttlSecondsAfterFinished",
    "backoffLimitPerIndex",
    "maxFailedIndexes",
];
pub(super) const NOT_INDEXED_MESSAGE: &str = "requires indexed completion mode";

pub(super) fn is_indexed(spec: &Value) -> bool {
    spec.get_str("completionMode") == "Indexed"
}

pub(super) fn drop_disabled_spec_fields(spec: &mut Value, capabilities: &CapabilityTracker) {
    // No supported release enables WorkloadWithJob.
    spec.remove_field("scheduling");
    drop_disabled_template_fields(spec, capabilities);
}

/// `validateJobSpec`, which ignores the selector.
pub(super) fn validate_job_spec(spec: Cursor, old_spec: &Value) {
    NONNEGATIVE_FIELDS.iter().for_each(|field| validate_nonnegative(spec.child(field)));
    if spec.has("maxFailedIndexes") && !spec.has("backoffLimitPerIndex") {
        spec.child("backoffLimitPerIndex").required("when maxFailedIndexes is specified");
    }
    if let Some(manager) = spec.get("managedBy") {
        validate_domain_prefixed_path(manager);
        if manager.len() > MAX_MANAGED_BY_LENGTH {
            manager.too_long_max_length(MAX_MANAGED_BY_LENGTH);
        }
    }
    validate_completion_mode(spec);
    validate_pod_failure_policy(spec);
    validate_success_policy(spec);
    if let Some(policy) = spec.get("podReplacementPolicy") {
        policy.validate_supported(if spec.has("podFailurePolicy") {
            &["Failed"]
        } else {
            &["Failed", "TerminatingOrFailed"]
        });
    }
    validate_template(spec.child("template"), old_spec.get_field("template"));
    let restart_policy = spec.child("template").child("spec").child("restartPolicy");
    match restart_policy.as_str() {
        // `Always` is the default, so it is reported as a missing value.
        "Always" => restart_policy.required("valid values: \"OnFailure\", \"Never\""),
        "OnFailure" if spec.has("podFailurePolicy") => {
            restart_policy.invalid("only \"Never\" is supported when podFailurePolicy is specified");
        }
        _ => restart_policy.validate_supported(&["OnFailure", "Never"]),
    }
}

fn validate_completion_mode(spec: Cursor) {
    match spec.get("completionMode").map_or("NonIndexed", Cursor::as_str) {
        "Indexed" => validate_indexed_job(spec),
        "NonIndexed" => {
            for limit in ["backoffLimitPerIndex", "maxFailedIndexes"].into_iter().filter_map(|field| spec.get(field)) {
                limit.invalid(NOT_INDEXED_MESSAGE);
            }
        }
        _ => spec.child("completionMode").not_supported(&["NonIndexed", "Indexed"]),
    }
}

fn validate_indexed_job(spec: Cursor) {
    let [completions, parallelism, max_failed] =
        ["completions", "parallelism", "maxFailedIndexes"].map(|field| spec.child(field));
    let validate_maximum = |number: Cursor, maximum: i64, condition: &str| {
        if number.as_int() > maximum {
            number.invalid(&format!("must be less than or equal to {maximum}{condition}"));
        }
    };
    if !completions.is_present() {
        completions.required("when completion mode is Indexed");
    } else if max_failed.is_present() && max_failed.as_int() > completions.as_int() {
        max_failed.invalid("must be less than or equal to completions");
    }
    validate_maximum(parallelism, MAX_INDEX_COUNT, " when completion mode is Indexed");
    validate_maximum(max_failed, MAX_INDEX_COUNT, "");
    if completions.as_int() > HIGH_COMPLETIONS && spec.has("backoffLimitPerIndex") {
        if !max_failed.is_present() {
            max_failed.required(&format!("must be specified when completions is above {HIGH_COMPLETIONS}"));
        }
        let condition = format!(" when completions are above {HIGH_COMPLETIONS} and used with backoff limit per index");
        validate_maximum(parallelism, MAX_INDEX_COUNT_FOR_HIGH_COMPLETIONS, &condition);
        validate_maximum(max_failed, MAX_INDEX_COUNT_FOR_HIGH_COMPLETIONS, &condition);
    }
}

/// `WarningsForJobSpec`.
pub(super) fn warn_about_job_spec(spec: Cursor) {
    if is_indexed(spec.value())
        && spec.get_int("completions") > HIGH_COMPLETIONS
        && spec.get_int("parallelism") > MAX_INDEX_COUNT_FOR_HIGH_COMPLETIONS
    {
        spec.warn(
            "In Indexed Jobs with a number of completions higher than 10^5 and a parallelism higher than 10^4, \
             Kubernetes might not be able to track completedIndexes when a big number of indexes fail",
        );
    }
    warn_about_template(spec.child("template"));
}
