//! String formats, for [`Cursor::validate_format`](crate::builtin::Cursor::validate_format).

use crdmatrix_core::CapabilityTracker;
pub(crate) use crdmatrix_core::kubernetes::names::{
    validate_dns1035_label, validate_dns1123_label, validate_dns1123_subdomain, validate_label_value,
    validate_qualified_name,
};

use crate::builtin::Cursor;

fn collect_messages<const N: usize>(checks: [(bool, &str); N]) -> Vec<String> {
    checks.into_iter().filter(|(has_failed, _)| *has_failed).map(|(_, message)| message.to_owned()).collect()
}

/// Returns true if `value` is not empty, and has only ASCII letters, digits and `punctuation`.
pub(crate) fn is_alphanumeric_or(value: &str, punctuation: &str) -> bool {
    !value.is_empty() && value.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

/// `IsValidPortName`.
pub(crate) fn validate_port_name(name: &str, _: &CapabilityTracker) -> Vec<String> {
    let has_valid_characters = is_alphanumeric_or(name, "-") && !name.contains(|c: char| c.is_ascii_uppercase());
    collect_messages([
        (name.len() > 15, "must be no more than 15 characters"),
        (!has_valid_characters, "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)"),
        (!name.contains(|c: char| c.is_ascii_lowercase()), "must contain at least one letter (a-z)"),
        (name.contains("--"), "must not contain consecutive hyphens"),
        (name.starts_with('-') || name.ends_with('-'), "must not begin or end with a hyphen"),
    ])
}

/// `IsHTTPHeaderName`.
pub(crate) fn validate_http_header_name(name: &str, _: &CapabilityTracker) -> Vec<String> {
    let message = "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. 'X-Header-Name', regex \
        used for validation is '[-A-Za-z0-9]+')";
    collect_messages([(!is_alphanumeric_or(name, "-"), message)])
}

/// `IsConfigMapKey`.
pub(crate) fn validate_config_map_key(key: &str, _: &CapabilityTracker) -> Vec<String> {
    let message = "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or \
        'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')";
    let mut messages = collect_messages([
        (key.len() > 253, "must be no more than 253 characters"),
        (!is_alphanumeric_or(key, "-._"), message),
    ]);
    messages.extend(validate_no_directory_prefix(key));
    messages
}

/// `hasChDirPrefix`.
pub(crate) fn validate_no_directory_prefix(value: &str) -> Option<String> {
    match value {
        "." | ".." => Some(format!("must not be '{value}'")),
        _ => value.starts_with("..").then(|| "must not start with '..'".to_owned()),
    }
}

/// `IsDomainPrefixedPath`.
pub(crate) fn validate_domain_prefixed_path(value: Cursor) {
    if !value.require("") {
        return;
    }
    let Some((host, path)) = value.as_str().split_once('/').filter(|(host, path)| !host.is_empty() && !path.is_empty())
    else {
        return value.invalid("must be a domain-prefixed path (such as \"acme.io/foo\")");
    };
    value.with_value(&host.into()).validate_format(validate_dns1123_subdomain);
    if !is_alphanumeric_or(path, "/-._~%!$&'()*+,;=:") {
        value.invalid_value(path, r"Invalid path (regex used for validation is '[A-Za-z0-9/\-._~%!$&'()*+,;=:]+')");
    }
}
