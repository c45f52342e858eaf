//! Validates the API approval annotation that a CRD in a protected Kubernetes group requires.

use crdmatrix_core::CapabilityTracker;
use crdmatrix_core::ObjectView;
use crdmatrix_core::crd::APPROVAL_ANNOTATION;
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::url::Url;

use super::Crd;
use crate::field_error::ErrorList;

const POLICY_REFERENCE: &str = "see https://github.com/kubernetes/enhancements/pull/1111";

fn get_approval_annotation(crd: &Crd) -> &str {
    ObjectView(&crd.object).metadata().get_field("annotations").get_str(APPROVAL_ANNOTATION)
}

fn is_valid_approval(annotation: &str, capabilities: &CapabilityTracker) -> bool {
    let is_absolute_url = |url: Url| !url.host().is_empty() && !url.scheme().is_empty();
    annotation.starts_with("unapproved") || Url::parse_request_uri(annotation, capabilities).is_ok_and(is_absolute_url)
}

pub(super) fn validate_api_approval(crd: &Crd, old: Option<&Crd>, errors: &mut ErrorList) {
    let is_protected = |crd: &Crd| {
        let is_in_domain =
            |domain| crd.group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        is_in_domain("k8s.io") || is_in_domain("kubernetes.io")
    };
    let annotation = get_approval_annotation(crd);
    if !is_protected(crd) || is_valid_approval(annotation, errors.capabilities) {
        return;
    }
    // An update is allowed if the old CRD had the same error.
    if old
        .map(get_approval_annotation)
        .is_some_and(|old| old.is_empty() == annotation.is_empty() && !is_valid_approval(old, errors.capabilities))
    {
        return;
    }
    let format_hint =
        if annotation.is_empty() { "" } else { " with either a URL or a reason starting with \"unapproved\"" };
    let detail = format!(
        "protected groups must have approval annotation \"{APPROVAL_ANNOTATION}\"{format_hint}, {POLICY_REFERENCE}"
    );
    errors.required_or_invalid(FieldPath::new("metadata.annotations").key(APPROVAL_ANNOTATION), annotation, &detail);
}
