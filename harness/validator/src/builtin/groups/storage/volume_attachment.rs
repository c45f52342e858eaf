//! VolumeAttachment.

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use crate::builtin::common::*;
use crate::builtin::groups::core::persistent_volume::{set_volume_spec_defaults, validate_inline_volume_spec};
use crate::builtin::groups::pod::volume_sources::validate_csi_driver_name;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};
use crate::field_error::{BadValue, ErrorType};

const MAX_ATTACHER_LENGTH: usize = 63;

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults,
    ..KindStrategy::new(super::GROUP, "VolumeAttachment", validate_new_attachment, validate_update)
};

fn set_defaults(attachment: &mut Value, _: &CapabilityTracker) {
    attachment.get_nested_mut(&["spec", "source", "inlineVolumeSpec"]).into_iter().for_each(set_volume_spec_defaults);
}

fn validate_new_attachment(attachment: Cursor) {
    let attacher = attachment.child("spec").child("attacher");
    validate_attachment(attachment);
    validate_volume_name(attachment);
    if !attacher.is_empty() && attachment.is_enabled(Feature::DeclarativeValidationBeta) {
        validate_attacher_declaratively(attacher);
    } else if !attacher.is_empty() || !attachment.is_enabled(Feature::AttacherValidatedOnce) {
        validate_csi_driver_name(attacher);
    }
}

fn validate_update(attachment: Cursor, old: Cursor) {
    repeat_for_update(attachment, Feature::UpdatesValidatedOnce, validate_attachment);
    if attachment.is_enabled(Feature::AttacherValidatedOnce) {
        attachment.child("spec").get_nonzero("attacher").into_iter().for_each(validate_csi_driver_name);
        validate_volume_name(attachment);
    }
    validate_declared_immutable(attachment.child("spec"), old.child("spec"), "storage.VolumeAttachmentSpec");
}

fn validate_attachment(attachment: Cursor) {
    validate_object_meta(attachment, &validate_subdomain_name);
    let (spec, source) = (attachment.child("spec"), attachment.child("spec").child("source"));
    spec.child("attacher").require("");
    let detail = "must specify exactly one of inlineVolumeSpec and persistentVolumeName";
    match (source.get("inlineVolumeSpec"), source.get("persistentVolumeName")) {
        (None, None) => source.required(detail),
        (Some(_), Some(_)) => source.forbidden(detail),
        (None, Some(name)) => _ = name.require("must specify non empty persistentVolumeName"),
        (Some(inline_spec), None) => validate_inline_volume_spec(inline_spec),
    }
    spec.child("nodeName").validate_format(validate_dns1123_subdomain);
}

fn validate_volume_name(attachment: Cursor) {
    if let Some(name) = attachment.child("spec").child("source").get("persistentVolumeName") {
        name.validate_format(validate_dns1123_subdomain);
    }
}

/// The tags `+k8s:maxLength=63` and `+k8s:format=k8s-long-name-caseless`.
fn validate_attacher_declaratively(attacher: Cursor) {
    if attacher.as_str().chars().count() > MAX_ATTACHER_LENGTH {
        let detail = format!("may not be more than {MAX_ATTACHER_LENGTH} characters");
        attacher.add_error(ErrorType::TooLong, BadValue::Omitted, &detail);
    } else if attacher.len() > MAX_ATTACHER_LENGTH {
        attacher.too_long(MAX_ATTACHER_LENGTH);
    }
    for message in validate_dns1123_subdomain(&attacher.as_str().to_lowercase(), attacher.capabilities()) {
        attacher.invalid(&match message.starts_with("must be no more than") {
            true => message.replace("characters", "bytes"),
            false => {
                "an RFC 1123 subdomain must consist of alphanumeric characters, '-' or '.', and must start and end \
                with an alphanumeric character (e.g. 'Example.com', regex used for validation is \
                '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')"
                    .into()
            }
        });
    }
}
