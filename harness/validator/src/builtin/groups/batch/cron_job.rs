//! The kind CronJob.

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::failure_policy::set_failure_policy_defaults;
use super::job_spec::{drop_disabled_spec_fields, validate_job_spec, warn_about_job_spec};
use super::schedule::{causes_parser_panic, check_schedule, check_time_zone};
use crate::builtin::common::{
    is_alphanumeric_or, validate_nonnegative, validate_object_meta, validate_object_meta_update,
    validate_subdomain_name,
};
use crate::builtin::groups::pod::template::{has_changed_spec, set_template_defaults, warn_about_controller_name};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

/// The controller appends 11 characters to form the name of a Job, which must fit in a label.
const MAX_NAME_LENGTH: usize = 52;
const JOB_SPEC_PATH: &[&str] = &["spec", "jobTemplate", "spec"];

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults,
    prepare_for_create: drop_disabled_fields,
    prepare_for_update: |cron_job, _, capabilities| drop_disabled_fields(cron_job, capabilities),
    warn_on_create: |cron_job| {
        warn_about_controller_name(cron_job);
        warn_about_job_spec(get_job_spec(cron_job));
    },
    warn_on_update: |cron_job, old| {
        if has_changed_spec(cron_job, old) {
            warn_about_job_spec(get_job_spec(cron_job));
        }
    },
    ..KindStrategy::new("batch", "CronJob", validate, validate_update)
};

fn get_job_spec(cron_job: Cursor) -> Cursor {
    JOB_SPEC_PATH.iter().fold(cron_job, |parent, field| parent.child(field))
}

fn set_defaults(cron_job: &mut Value, capabilities: &CapabilityTracker) {
    cron_job.edit_or_insert("spec", |spec| {
        spec.set_if_zero("concurrencyPolicy", "Allow");
        spec.set_if_absent("suspend", false);
        spec.set_if_absent("successfulJobsHistoryLimit", 3);
        spec.set_if_absent("failedJobsHistoryLimit", 1);
    });
    let Some(job_spec) = cron_job.get_nested_mut(JOB_SPEC_PATH) else { return };
    set_template_defaults(job_spec);
    if let Some(policy) = job_spec.get_field_mut("podFailurePolicy")
        && capabilities.is_enabled(Feature::JobTemplateConditionDefault)
    {
        set_failure_policy_defaults(policy);
    }
}

fn drop_disabled_fields(cron_job: &mut Value, capabilities: &CapabilityTracker) {
    if let Some(job_spec) = cron_job.get_nested_mut(JOB_SPEC_PATH) {
        drop_disabled_spec_fields(job_spec, capabilities);
    }
}

fn validate(cron_job: Cursor) {
    validate_object_meta(cron_job, &validate_subdomain_name);
    validate_spec(cron_job, &Value::Null);
    let name = cron_job.child("metadata").child("name");
    if name.len() > MAX_NAME_LENGTH {
        name.invalid(&format!("must be no more than {MAX_NAME_LENGTH} characters"));
    }
}

fn validate_update(cron_job: Cursor, old: Cursor) {
    validate_object_meta_update(cron_job);
    validate_spec(cron_job, get_job_spec(old).value());
}

/// `validateCronJobSpec`.
fn validate_spec(cron_job: Cursor, old_job_spec: &Value) {
    let (spec, job_spec) = (cron_job.child("spec"), get_job_spec(cron_job));
    validate_schedule(spec.child("schedule"));
    if let Some(time_zone) = spec.get("timeZone") {
        validate_time_zone(time_zone);
    }
    spec.child("concurrencyPolicy").validate_enum(&["Allow", "Forbid", "Replace"]);
    for field in ["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"] {
        validate_nonnegative(spec.child(field));
    }
    validate_job_spec(job_spec, old_job_spec);
    if let Some(selector) = job_spec.get("selector") {
        selector.invalid("`selector` will be auto-generated");
    }
    if let Some(manual_selector) = job_spec.get_nonzero("manualSelector") {
        manual_selector.not_supported(&["nil", "false"]);
    }
}

fn validate_schedule(schedule: Cursor) {
    if !schedule.require("") {
        return;
    }
    if causes_parser_panic(schedule.as_str()) && !schedule.is_enabled(Feature::CronPanicRecovery) {
        return schedule.report_server_panic("a schedule that has only a time zone");
    }
    if let Err(message) = check_schedule(schedule.as_str()) {
        schedule.invalid(&message);
    }
    if schedule.as_str().contains("TZ") {
        schedule.invalid("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
    }
}

fn validate_time_zone(time_zone: Cursor) {
    let name = time_zone.as_str();
    let is_valid_part = |part: &str| {
        part.len() <= 14 && is_alphanumeric_or(part, ".-_+") && !part.starts_with('-') && !matches!(part, "." | "..")
    };
    if name.is_empty() {
        return time_zone.invalid("timeZone must be nil or non-empty string");
    } else if !name.split('/').all(is_valid_part) {
        return time_zone.invalid(&format!("unknown time zone {name}"));
    }
    if name.eq_ignore_ascii_case("Local") {
        time_zone.invalid("timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones");
    }
    if let Err(message) = check_time_zone(name) {
        time_zone.invalid(&message);
    }
}
