//! Seccomp profiles, as fields and as the annotations that preceded them.

use super::annotations::validate_profile_match;
use super::paths::validate_descending_path;
use super::traversal::list_containers;
use crate::builtin::Cursor;

const POD_KEY: &str = "seccomp.security.alpha.kubernetes.io/pod";
const CONTAINER_KEY_PREFIX: &str = "container.seccomp.security.alpha.kubernetes.io/";

/// `validateSeccompProfileField`.
pub(super) fn validate_seccomp_profile(profile: Cursor) {
    let (profile_type, path) = (profile.child("type"), profile.child("localhostProfile"));
    if profile_type.require("type is required when seccompProfile is set") {
        profile_type.validate_supported(&["Localhost", "RuntimeDefault", "Unconfined"]);
    }
    match (profile_type.as_str() == "Localhost", path.is_present()) {
        (true, true) => validate_descending_path(path),
        (true, false) => path.required("must be set when seccomp type is Localhost"),
        (false, true) => profile.with_path_of(path).invalid("can only be set when seccomp type is Localhost"),
        (false, false) => {}
    }
}

/// `ValidateSeccompPodAnnotations`.
pub(super) fn validate_seccomp_annotations(annotations: Cursor) {
    for (key, profile) in annotations.entries() {
        if key != POD_KEY && !key.starts_with(CONTAINER_KEY_PREFIX) {
            continue;
        }
        let profile = profile.with_path_of(annotations.child_named(key));
        if let Some(path) = profile.as_str().strip_prefix("localhost/") {
            validate_descending_path(profile.with_value(&path.into()));
        } else if !matches!(profile.as_str(), "runtime/default" | "docker/default" | "unconfined") {
            profile.invalid("must be a valid seccomp profile");
        }
    }
}

/// Lists each seccomp annotation that belongs to the pod or to a container, with its owner's profile field.
fn list_annotated_profiles<'a>(annotations: Cursor<'a>, spec: Cursor<'a>) -> Vec<(Cursor<'a>, Cursor<'a>)> {
    if annotations.is_empty() {
        return Vec::new();
    }
    let mut owners = vec![(annotations.key(POD_KEY), spec)];
    for container in list_containers(spec) {
        owners.push((annotations.key(&format!("{CONTAINER_KEY_PREFIX}{}", container.get_str("name"))), container));
    }
    owners.retain(|(annotation, _)| annotation.is_present());
    owners
        .into_iter()
        .map(|(annotation, owner)| (annotation, owner.child("securityContext").child("seccompProfile")))
        .collect()
}

/// `validateSeccompAnnotationsAndFields`.
pub(super) fn validate_seccomp_consistency(annotations: Cursor, spec: Cursor) {
    for (annotation, profile) in list_annotated_profiles(annotations, spec) {
        let annotation = if annotation.as_str() == "docker/default" { "runtime/default" } else { annotation.as_str() };
        validate_profile_match(annotation, profile, "seccomp");
    }
}

pub(super) fn warn_about_seccomp_annotations(annotations: Cursor, spec: Cursor) {
    for (annotation, profile) in list_annotated_profiles(annotations, spec) {
        if !profile.is_present() {
            annotation.warn("non-functional in v1.27+; use the \"seccompProfile\" field instead");
        }
    }
}
