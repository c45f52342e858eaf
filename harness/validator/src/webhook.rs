//! The validation that conversion webhooks and admission webhooks share.

use crdmatrix_core::Value;
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::url::Url;
use crdmatrix_core::kubernetes::names;

use crate::field_error::{BadValue, ErrorList};

const URL_FORMAT_HINT: &str = "; desired format: https://host[/path]";

pub(crate) fn validate_client_config(client_config: &Value, path: FieldPath, errors: &mut ErrorList) {
    match (client_config.get_field("url").as_str(), client_config.get("service")) {
        (Some(url), None) => validate_webhook_url(url, path.child("url"), errors),
        (None, Some(service)) => validate_webhook_service(service, path.child("service"), errors),
        _ => errors.required(path, "exactly one of url or service is required"),
    }
}

fn validate_webhook_url(raw_url: &str, path: FieldPath, errors: &mut ErrorList) {
    let url = match Url::parse(raw_url, errors.capabilities) {
        Ok(url) => url,
        Err(error) => return errors.required(path, &format!("url must be a valid URL: {error}{URL_FORMAT_HINT}")),
    };
    if url.scheme() != "https" {
        errors.invalid(path, url.scheme(), &format!("'https' is the only allowed URL scheme{URL_FORMAT_HINT}"));
    }
    if url.host().is_empty() {
        errors.invalid(path, "", &format!("host must be specified{URL_FORMAT_HINT}"));
    }
    for (part, subject) in [
        (url.user(), "user information is"),
        (url.fragment(), "fragments are"),
        (url.raw_query(), "query parameters are"),
    ] {
        if let Some(part) = part {
            errors.invalid(path, part, &format!("{subject} not permitted in the URL"));
        }
    }
}

fn validate_webhook_service(service: &Value, path: FieldPath, errors: &mut ErrorList) {
    // The server swaps these two fields in its errors.
    for (missing_field, reported_field) in [("namespace", "name"), ("name", "namespace")] {
        if service.get_str(missing_field).is_empty() {
            errors.required(
                path.child(reported_field),
                errors.get_legacy_text(&format!("service {reported_field} is required")),
            );
        }
    }
    if let Some(port) = service.get_field("port").as_int().filter(|port| !(1..=65535).contains(port)) {
        errors.invalid(path.child("port"), port, "port is not valid: must be between 1 and 65535, inclusive");
    }
    let (url_path, path) = (service.get_str("path"), path.child("path"));
    if matches!(url_path, "" | "/") {
        return;
    }
    if !url_path.starts_with('/') {
        errors.invalid(path, url_path, "must start with a '/'");
    }
    let rest = String::from_utf8_lossy(&url_path.as_bytes()[1..]);
    for (index, segment) in rest.strip_suffix('/').unwrap_or(&rest).split('/').enumerate() {
        if segment.is_empty() {
            errors.invalid(path, url_path, &format!("segment[{index}] may not be empty"));
            continue;
        }
        for message in names::validate_dns1123_subdomain(segment, errors.capabilities) {
            errors.invalid(path, url_path, &format!("segment[{index}]: {message}"));
        }
    }
}

/// Validates the versions of the review object that a webhook accepts. `required_detail` is for an empty list.
pub(crate) fn validate_review_versions(
    versions: &[Value],
    path: FieldPath,
    required_detail: &str,
    errors: &mut ErrorList,
) {
    if versions.is_empty() {
        return errors.required(path, required_detail);
    }
    let mut seen = foldhash::HashSet::default();
    for (index, version) in versions.iter().filter_map(Value::as_str).enumerate() {
        match seen.insert(version) {
            true => errors.invalid_for_each(
                path.index(index),
                version,
                names::validate_dns1035_label(version, errors.capabilities),
            ),
            false => errors.invalid(path.index(index), version, "duplicate version"),
        }
    }
    if !seen.contains("v1") && !seen.contains("v1beta1") {
        errors.invalid(path, BadValue::from_strings(versions), "must include at least one of v1, v1beta1");
    }
}
