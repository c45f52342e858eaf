//! AppArmor profiles, as fields and as the annotations that preceded them.

use crdmatrix_core::go::strconv::quote;
use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};
use foldhash::HashSet;

use super::annotations::validate_profile_match;
use super::traversal::{edit_containers, get_os_name, list_containers};
use crate::builtin::{Cursor, ValueEdit};

pub(super) const APP_ARMOR_KEY_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
const DEPRECATION_WARNING: &str = "deprecated since v1.30; use the \"appArmorProfile\" field instead";
const MAX_PROFILE_NAME_LENGTH: usize = 4095;

fn format_annotation_key(container: &Value) -> String {
    format!("{APP_ARMOR_KEY_PREFIX}{}", container.get_str("name"))
}

/// Returns the profile of a pod spec or a container.
fn get_profile(owner: &Value) -> Option<&Value> {
    owner.get_field("securityContext").get("appArmorProfile")
}

/// `ApparmorFieldForAnnotation`.
fn convert_annotation_to_profile(annotation: &str) -> Option<Value> {
    let fields: &[(&str, &str)] = match annotation {
        "unconfined" => &[("type", "Unconfined")],
        "runtime/default" => &[("type", "RuntimeDefault")],
        "localhost/" => return None,
        _ => &[("type", "Localhost"), ("localhostProfile", annotation.strip_prefix("localhost/")?)],
    };
    Some(fields.iter().map(|&(name, value)| (name, value.into())).collect::<Map>().into())
}

/// Like [`convert_annotation_to_profile`], but returns `None` if the field would be invalid.
fn convert_annotation_to_valid_profile(annotation: &str) -> Option<Value> {
    let name = annotation.strip_prefix("localhost/").unwrap_or("");
    convert_annotation_to_profile(annotation).filter(|_| name.trim() == name && name.len() <= MAX_PROFILE_NAME_LENGTH)
}

fn convert_profile_to_annotation(profile: &Value) -> Option<String> {
    match profile.get_str("type") {
        "Unconfined" => Some("unconfined".into()),
        "RuntimeDefault" => Some("runtime/default".into()),
        "Localhost" => Some(format!("localhost/{}", profile.get("localhostProfile")?.as_str()?)),
        _ => None,
    }
}

/// `applyAppArmorVersionSkew`: copies a new Pod's annotations to its fields, and in some releases the reverse.
pub(super) fn synchronize_app_armor(pod: &mut Value, capabilities: &CapabilityTracker) {
    let mut annotations = pod.get_field("metadata").get_field("annotations").as_map().cloned().unwrap_or_default();
    let Some(spec) = pod.get_field_mut("spec").filter(|spec| get_os_name(spec) != "windows") else { return };
    let pod_profile = get_profile(spec).cloned();
    edit_containers(spec, |container| {
        let key = format_annotation_key(container);
        if let Some(annotation) = annotations.get(&key) {
            if let Some(profile) = annotation.as_str().and_then(convert_annotation_to_valid_profile)
                && Some(&profile) != pod_profile.as_ref()
                && capabilities.is_enabled(Feature::AppArmorFields)
            {
                container
                    .edit_or_insert("securityContext", |context| context.set_if_absent("appArmorProfile", profile));
            }
        } else if let Some(annotation) =
            get_profile(container).or(pod_profile.as_ref()).and_then(convert_profile_to_annotation)
            && !capabilities.is_enabled(Feature::AppArmorFieldsOnly)
        {
            annotations.insert(key, annotation);
        }
    });
    if !annotations.is_empty() {
        pod.edit_or_insert("metadata", |metadata| metadata.set_field("annotations", annotations));
    }
}

/// Lists the annotations of the containers that have no profile of their own.
fn list_annotations_without_field<'a>(annotations: Cursor<'a>, spec: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> {
    list_containers(spec)
        .filter(move |container| !annotations.is_empty() && get_profile(container.value()).is_none())
        .map(move |container| annotations.key(&format_annotation_key(container.value())))
        .filter(|annotation| annotation.is_present() && annotation.is_enabled(Feature::AppArmorFields))
}

/// The warnings of `applyAppArmorVersionSkew`, for a Pod that it has not yet changed.
pub(super) fn warn_about_pod_app_armor(pod: Cursor) {
    let spec = pod.child("spec");
    if get_os_name(spec.value()) == "windows" {
        return;
    }
    for annotation in list_annotations_without_field(pod.child("metadata").child("annotations"), spec) {
        let profile = convert_annotation_to_valid_profile(annotation.as_str());
        if profile.is_none() || profile.as_ref() != get_profile(spec.value()) {
            annotation.warn(DEPRECATION_WARNING);
        }
    }
}

pub(super) fn warn_about_template_app_armor(annotations: Cursor, spec: Cursor) {
    for annotation in list_annotations_without_field(annotations, spec) {
        let is_superseded = get_profile(spec.value()).is_some_and(|pod_profile| {
            convert_annotation_to_profile(annotation.as_str()).as_ref() == Some(pod_profile)
                || !spec.is_enabled(Feature::AppArmorFieldsOnly)
        });
        if !is_superseded {
            annotation.warn(DEPRECATION_WARNING);
        }
    }
}

/// `ValidateAppArmorProfileField`.
pub(super) fn validate_app_armor_profile(profile: Cursor) {
    let (profile_type, name) = (profile.child("type"), profile.child("localhostProfile"));
    match profile_type.as_str() {
        "Localhost" => {
            name.require("must be set when AppArmor type is Localhost");
            if name.as_str().trim() != name.as_str() {
                name.invalid("must not be padded with whitespace");
            }
            if name.len() > MAX_PROFILE_NAME_LENGTH {
                name.too_long_max_length(MAX_PROFILE_NAME_LENGTH);
            }
        }
        "RuntimeDefault" | "Unconfined" if name.is_present() => {
            name.invalid("can only be set when AppArmor type is Localhost");
        }
        "" => profile_type.required("type is required when appArmorProfile is set"),
        _ => profile_type.validate_supported(&["Localhost", "RuntimeDefault", "Unconfined"]),
    }
}

/// `ValidateAppArmorPodAnnotations`.
pub(super) fn validate_app_armor_annotations(annotations: Cursor, spec: Cursor) {
    let container_names: HashSet<_> = list_containers(spec).map(|container| container.get_str("name")).collect();
    for (key, annotation) in annotations.entries() {
        let Some(container_name) = key.strip_prefix(APP_ARMOR_KEY_PREFIX) else { continue };
        if !container_names.contains(container_name) {
            annotation.invalid_value(container_name, "container not found");
        }
        let profile = annotation.as_str();
        if !matches!(profile, "" | "runtime/default" | "unconfined") && !profile.starts_with("localhost/") {
            annotation.invalid(&format!("invalid AppArmor profile name: {}", quote(profile)));
        }
    }
}

/// `validateAppArmorAnnotationsAndFieldsMatchOnCreate`.
pub(super) fn validate_app_armor_consistency(annotations: Cursor, spec: Cursor) {
    if annotations.is_empty() || get_os_name(spec.value()) == "windows" {
        return;
    }
    for container in list_containers(spec) {
        let annotation = annotations.key(&format_annotation_key(container.value()));
        if let Some(profile) = get_profile(container.value()).or(get_profile(spec.value()))
            && annotation.is_present()
        {
            let field = container.child("securityContext").child("appArmorProfile").with_value(profile);
            validate_profile_match(annotation.as_str(), field, "apparmor");
        }
    }
}
