//! The kind Job.

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};

use super::failure_policy::set_failure_policy_defaults;
use super::job_spec::{drop_disabled_spec_fields, is_indexed, validate_job_spec, warn_about_job_spec};
use crate::builtin::common::{
    is_valid_selector, matches_selector, validate_dns1123_label, validate_immutable, validate_label_selector,
    validate_object_meta, validate_object_meta_update, validate_subdomain_name,
};
use crate::builtin::groups::pod::template::{
    has_changed_spec, set_template_defaults, validate_template_labels, warn_about_controller_name,
};
use crate::builtin::groups::pod::update::copy_node_constraints;
use crate::builtin::value_edit::is_zero;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const UID_LABEL: &str = "batch.kubernetes.io/controller-uid";
const NAME_LABEL: &str = "batch.kubernetes.io/job-name";
/// Stands for the UID that the server generates.
const GENERATED_UID: &str = "00000000-0000-0000-0000-000000000000";
const IMMUTABLE_FIELDS: [&str; 6] =
    ["selector", "completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy"];

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults: |job, _| job.edit_or_insert("spec", set_spec_defaults),
    prepare_for_create,
    prepare_for_update: |job, _, capabilities| {
        inherit_template_labels(job);
        drop_disabled_fields(job, capabilities);
    },
    warn_on_create: |job| {
        warn_about_controller_name(job);
        warn_about_job_spec(job.child("spec"));
    },
    warn_on_update: |job, old| {
        if has_changed_spec(job, old) {
            warn_about_job_spec(job.child("spec"));
        }
    },
    // The default applies again when the server decodes the stored object.
    canonicalize: |job, _| inherit_template_labels(job),
    ..KindStrategy::new("batch", "Job", validate, validate_update)
};

fn set_spec_defaults(spec: &mut Value) {
    if spec.get("parallelism").is_none() {
        spec.set_if_absent("completions", 1);
        spec.set_field("parallelism", 1);
    }
    spec.set_if_absent(
        "backoffLimit",
        if spec.get("backoffLimitPerIndex").is_some() { i32::MAX.into() } else { 6_i64 },
    );
    spec.set_if_absent("completionMode", "NonIndexed");
    spec.set_if_absent("suspend", false);
    spec.set_if_absent("manualSelector", false);
    if let Some(policy) = spec.get_field_mut("podFailurePolicy") {
        set_failure_policy_defaults(policy);
        spec.set_if_absent("podReplacementPolicy", "Failed");
    }
    spec.set_if_absent("podReplacementPolicy", "TerminatingOrFailed");
    set_template_defaults(spec);
}

fn get_template_labels(job: &Value) -> &Value {
    job.get_field("spec").get_field("template").get_field("metadata").get_field("labels")
}

/// The default of `metadata.labels`.
fn inherit_template_labels(job: &mut Value) {
    let labels = get_template_labels(job).clone();
    if !is_zero(&labels) {
        job.edit_or_insert("metadata", |metadata| metadata.set_if_zero("labels", labels));
    }
}

fn prepare_for_create(job: &mut Value, capabilities: &CapabilityTracker) {
    let has_template_labels = !get_template_labels(job).is_null();
    if job.get_field("spec").get_field("manualSelector").as_bool() != Some(true) {
        generate_selector(job);
    }
    // Upstream's default shares the template's map, so it receives the generated labels too.
    if has_template_labels {
        inherit_template_labels(job);
    }
    drop_disabled_fields(job, capabilities);
    if let Some(spec) = job.get_field_mut("spec")
        && spec.get("managedBy").is_some()
        && !capabilities.is_enabled(Feature::JobManagedBy)
    {
        spec.remove_field("managedBy");
    }
}

fn drop_disabled_fields(job: &mut Value, capabilities: &CapabilityTracker) {
    let Some(spec) = job.get_field_mut("spec") else { return };
    if spec.get("successPolicy").is_some() && !capabilities.is_enabled(Feature::JobSuccessPolicy) {
        spec.remove_field("successPolicy");
    }
    drop_disabled_spec_fields(spec, capabilities);
}

/// Returns the labels that the server adds to the template of the Job `name`, the legacy ones first.
fn list_generated_labels(name: &str) -> [(&'static str, &str); 4] {
    [("controller-uid", GENERATED_UID), ("job-name", name), (UID_LABEL, GENERATED_UID), (NAME_LABEL, name)]
}

fn generate_selector(job: &mut Value) {
    let name = job.get_field("metadata").get_str("name").to_owned();
    let add_labels = |labels: &mut Value| {
        list_generated_labels(&name).into_iter().for_each(|(key, value)| labels.set_if_absent(key, value));
    };
    let Some(spec) = job.get_field_mut("spec") else { return };
    spec.edit_or_insert("template", |template| {
        template.edit_or_insert("metadata", |template_metadata| template_metadata.edit_or_insert("labels", add_labels));
    });
    spec.edit_or_insert("selector", |selector| {
        selector.edit_or_insert("matchLabels", |labels| labels.set_if_absent(UID_LABEL, GENERATED_UID));
    });
}

fn validate(job: Cursor) {
    validate_job(job, &Value::Null);
}

/// `ValidateJob`. `old` is null on a create.
fn validate_job(job: Cursor, old: &Value) {
    validate_object_meta(job, &validate_subdomain_name);
    let old_labels = get_template_labels(old);
    let has_prefixed_labels = old.is_null() || [UID_LABEL, NAME_LABEL].iter().all(|key| old_labels.get(key).is_some());
    let labels = list_generated_labels(job.child("metadata").get_str("name"));
    validate_generated_selector(job, if has_prefixed_labels { &labels } else { &labels[..2] });
    validate_spec(job.child("spec"), old.get_field("spec"));
    validate_pod_hostnames(job);
}

/// `ValidateJobSpec`.
fn validate_spec(spec: Cursor, old_spec: &Value) {
    validate_job_spec(spec, old_spec);
    let selector = spec.child("selector");
    if !selector.is_present() {
        selector.required("");
    }
    validate_label_selector(selector);
    if is_valid_selector(selector) {
        validate_template_labels(spec.child("template"), selector.value());
    }
}

fn validate_generated_selector(job: Cursor, generated_labels: &[(&str, &str)]) {
    let spec = job.child("spec");
    let Some(selector) = spec.get("selector").filter(|_| !spec.get_bool("manualSelector")) else { return };
    let labels = spec.child("template").child("metadata").child("labels");
    let mut expected_labels = Map::new();
    for &(key, expected) in generated_labels {
        let label = labels.key(key);
        if !label.is_present() {
            label.required(&format!("must be '{expected}'"));
        } else if label.as_str() != expected {
            labels.with_path_of(label).invalid(&format!("must be '{expected}'"));
        }
        expected_labels.insert(key, expected);
    }
    if is_valid_selector(selector) && !matches_selector(selector.value(), &expected_labels.into()) {
        selector.invalid("`selector` not auto-generated");
    }
}

/// Validates the longest hostname among the pods of an Indexed Job.
fn validate_pod_hostnames(job: Cursor) {
    let (name, spec) = (job.child("metadata").child("name"), job.child("spec"));
    if !is_indexed(spec.value()) || spec.get_int("completions") <= 0 {
        return;
    }
    let hostname = format!("{}-{}", name.as_str(), spec.get_int("completions") - 1);
    if !validate_dns1123_label(&hostname, job.capabilities()).is_empty() {
        name.invalid(&format!("will not able to create pod with invalid DNS label: {hostname}"));
    }
}

fn validate_update(job: Cursor, old: Cursor) {
    let (spec, old_spec) = (job.child("spec"), old.child("spec"));
    if job.is_enabled(Feature::SingleJobUpdateValidation) {
        validate_pod_hostnames(job);
    } else {
        validate_job(job, old.value());
    }
    validate_object_meta_update(job);
    validate_spec(spec, old_spec.value());
    let (completions, old_completions) = (spec.child("completions"), old_spec.child("completions"));
    if !is_indexed(spec.value()) {
        validate_immutable(completions, old_completions);
    } else if completions.is_present()
        && completions.value() != old_completions.value()
        && completions.as_int() != spec.get_int("parallelism")
    {
        completions.invalid("can only be modified in tandem with spec.parallelism");
    }
    if old_spec.get_bool("suspend") {
        validate_suspended_template_update(spec.child("template"), old_spec.child("template"));
    } else {
        validate_immutable(spec.child("template"), old_spec.child("template"));
    }
    IMMUTABLE_FIELDS.iter().for_each(|field| validate_immutable(spec.child(field), old_spec.child(field)));
}

/// `validatePodTemplateUpdate`, for a suspended Job that has never started.
fn validate_suspended_template_update(template: Cursor, old_template: Cursor) {
    let (metadata, pod_spec) = (template.child("metadata").value(), template.child("spec").value());
    let has_mutable_resources = template.is_enabled(Feature::MutablePodResourcesForSuspendedJobs);
    let mut allowed = old_template.value().clone();
    allowed.edit_or_insert("metadata", |allowed_metadata| {
        allowed_metadata.copy_field("labels", metadata);
        allowed_metadata.copy_field("annotations", metadata);
    });
    allowed.edit_or_insert("spec", |allowed_spec| {
        copy_node_constraints(allowed_spec, pod_spec);
        // An `affinity` without members may be added or removed.
        if [&*allowed_spec, pod_spec].iter().all(|spec| is_zero(spec.get_field("affinity"))) {
            allowed_spec.copy_field("affinity", pod_spec);
        }
        allowed_spec.copy_field("tolerations", pod_spec);
        allowed_spec.copy_field("schedulingGates", pod_spec);
        if has_mutable_resources {
            copy_container_resources(allowed_spec, pod_spec);
        }
    });
    let allowed = old_template.with_value(&allowed);
    if has_mutable_resources {
        validate_immutable(template.child("spec"), allowed.child("spec"));
    } else {
        validate_immutable(template, allowed);
    }
}

fn copy_container_resources(pod_spec: &mut Value, source: &Value) {
    for list in ["containers", "initContainers"] {
        for (container, source_container) in pod_spec.get_items_mut(list).iter_mut().zip(source.get_field(list).items())
        {
            container.copy_field("resources", source_container);
        }
    }
}
