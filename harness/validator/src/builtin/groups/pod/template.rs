//! Pod templates, which every workload controller has, and the kind PodTemplate.

use crdmatrix_core::{CapabilityTracker, Value};

use super::annotations::validate_pod_annotations;
use super::app_armor::{validate_app_armor_consistency, warn_about_template_app_armor};
use super::context::PodContext;
use super::defaults::set_pod_spec_defaults;
use super::disabled_fields::drop_disabled_fields;
use super::seccomp::validate_seccomp_consistency;
use super::spec::validate_pod_spec;
use super::warnings::warn_about_pod;
use crate::builtin::common::{
    is_semantically_equal, matches_selector, validate_annotations, validate_dns1123_label, validate_labels,
    validate_object_meta, validate_object_meta_update, validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults: |object, _| set_template_defaults(object),
    prepare_for_create: drop_disabled_template_fields,
    prepare_for_update: |object, _, capabilities| drop_disabled_template_fields(object, capabilities),
    warn_on_create: |object| warn_about_template(object.child("template")),
    warn_on_update: |object, old| warn_about_changed_template(object.child("template"), old.child("template")),
    ..KindStrategy::new("", "PodTemplate", validate, validate_update)
};

fn validate(object: Cursor) {
    validate_object_meta(object, &validate_subdomain_name);
    validate_template(object.child("template"), &Value::Null);
}

fn validate_update(object: Cursor, old: Cursor) {
    validate_object_meta_update(object);
    validate_template(object.child("template"), old.child("template").value());
}

/// Sets the defaults of the field `template` in `parent`, unless it is nil.
pub(crate) fn set_template_defaults(parent: &mut Value) {
    if let Some(template) = parent.get_field_mut("template") {
        template.edit_or_insert("spec", set_pod_spec_defaults);
    }
}

/// `DropDisabledTemplateFields`, for the field `template` in `parent`.
pub(crate) fn drop_disabled_template_fields(parent: &mut Value, capabilities: &CapabilityTracker) {
    if let Some(template) = parent.get_field_mut("template") {
        drop_disabled_fields(template, capabilities);
    }
}

/// The `PrepareForCreate` and `PrepareForUpdate` of a controller whose only gated fields are in `spec.template`.
pub(crate) fn prepare_controller(controller: &mut Value, capabilities: &CapabilityTracker) {
    controller.edit_or_insert("spec", |spec| drop_disabled_template_fields(spec, capabilities));
}

/// `ValidatePodTemplateSpec`. `old_template` is null on a create.
pub(crate) fn validate_template(template: Cursor, old_template: &Value) {
    let (annotations, spec) = (template.child("metadata").child("annotations"), template.child("spec"));
    validate_template_metadata(template);
    validate_pod_spec(PodContext { spec, pod_metadata: None, old_spec: old_template.get_field("spec") });
    validate_seccomp_consistency(annotations, spec);
    validate_app_armor_consistency(annotations, spec);
    if let Some(containers) = spec.get_nonzero("ephemeralContainers") {
        containers.forbidden("ephemeral containers not allowed in pod template");
    }
}

pub(crate) fn validate_template_metadata(template: Cursor) {
    // Upstream omits `metadata` from these paths.
    let metadata = template.child("metadata").with_path_of(template);
    validate_labels(metadata.child("labels"));
    validate_annotations(metadata.child("annotations"));
    validate_pod_annotations(metadata.child("annotations"), template.child("spec"));
}

/// Reports a `template` whose labels the label selector `selector` does not match.
pub(crate) fn validate_template_labels(template: Cursor, selector: &Value) {
    let labels = template.child("metadata").child("labels");
    if !matches_selector(selector, labels.value()) {
        labels.invalid("`selector` does not match template `labels`");
    }
}

/// Validates that the pods of a controller of `kind` run indefinitely.
pub(crate) fn validate_continuous_template(template: Cursor, kind: &str) {
    let spec = template.child("spec");
    spec.child("restartPolicy").validate_supported(&["Always"]);
    if let Some(deadline) = spec.get("activeDeadlineSeconds") {
        deadline.forbidden(&format!("activeDeadlineSeconds in {kind} is not Supported"));
    }
}

/// `GetWarningsForPodTemplate`.
pub(crate) fn warn_about_template(template: Cursor) {
    warn_about_pod(template);
    warn_about_template_app_armor(template.child("metadata").child("annotations"), template.child("spec"));
}

pub(crate) fn warn_about_changed_template(template: Cursor, old_template: Cursor) {
    if !is_semantically_equal(template, old_template) {
        warn_about_template(template);
    }
}

/// Warns about an object's name that is not a DNS label, although `usage` derives from it.
pub(super) fn warn_about_name(object: Cursor, usage: &str) {
    let name = object.child("metadata").child("name");
    let messages = validate_dns1123_label(name.as_str(), name.capabilities());
    if !messages.is_empty() {
        name.warn(&format!(
            "this is used in {usage}, which can result in surprising behavior; a DNS label is recommended: [{}]",
            messages.join(" ")
        ));
    }
}

pub(crate) fn warn_about_controller_name(controller: Cursor) {
    warn_about_name(controller, "Pod names and hostnames");
}

/// The `WarningsOnCreate` of a controller that has `spec.template` and names its pods after itself.
pub(crate) fn warn_about_new_controller(controller: Cursor) {
    warn_about_controller_name(controller);
    warn_about_template(controller.child("spec").child("template"));
}

/// Returns true if an update increments `metadata.generation`, without which it gets no warnings.
pub(crate) fn has_changed_spec(controller: Cursor, old: Cursor) -> bool {
    !is_semantically_equal(controller.child("spec"), old.child("spec"))
}
