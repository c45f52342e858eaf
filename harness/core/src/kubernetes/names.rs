//! Name validation. Each function returns the API server's error messages, or an empty list for a valid name.

use std::borrow::Cow;

use crate::{Capability, CapabilityTracker};

const MAX_LABEL_LENGTH: usize = 63;
const MAX_SUBDOMAIN_LENGTH: usize = 253;

const DNS1123_LABEL_MESSAGE: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', \
    and must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation \
    is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const DNS1123_SUBDOMAIN_MESSAGE: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, \
    '-' or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation \
    is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const DNS1035_LABEL_MESSAGE: &str = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with \
    an alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for \
    validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
const NAME_PART_MESSAGE: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an \
    alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is \
    '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const LABEL_VALUE_MESSAGE: &str = "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or \
    '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex \
    used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

/// Returns true if the first and last byte of `value` satisfy `is_boundary`, and every other byte either does too
/// or is in `inner_bytes`.
fn matches_name_syntax(bytes: &[u8], is_boundary: impl Fn(u8) -> bool, is_inner: impl Fn(u8) -> bool) -> bool {
    bytes.first().zip(bytes.last()).is_some_and(|(&first, &last)| is_boundary(first) && is_boundary(last))
        && bytes.iter().all(|&byte| is_boundary(byte) || is_inner(byte))
}

fn is_label(value: &str) -> bool {
    is_label_bytes(value.as_bytes())
}

fn is_label_bytes(bytes: &[u8]) -> bool {
    matches_name_syntax(bytes, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), |byte| byte == b'-')
}

fn is_subdomain(value: &str) -> bool {
    value.as_bytes().split(|&byte| byte == b'.').all(is_label_bytes)
}

fn is_name_part(value: &str) -> bool {
    matches_name_syntax(
        value.as_bytes(),
        |byte| byte.is_ascii_alphanumeric(),
        |byte| matches!(byte, b'-' | b'_' | b'.'),
    )
}

fn collect_errors(
    value: &str,
    max_length: usize,
    get_unit: impl Fn() -> &'static str,
    syntax_error: Option<&str>,
) -> Vec<String> {
    if value.len() <= max_length && syntax_error.is_none() {
        return Vec::new();
    }
    let length_error = (value.len() > max_length).then(|| format!("must be no more than {max_length} {}", get_unit()));
    length_error.into_iter().chain(syntax_error.map(str::to_owned)).collect()
}

fn get_default_unit() -> &'static str {
    "characters"
}

fn select_label_unit(capabilities: &CapabilityTracker) -> impl Fn() -> &'static str {
    || if capabilities.has(Capability::LabelKeyWording) { "bytes" } else { get_default_unit() }
}

/// `IsDNS1123Label`.
pub fn validate_dns1123_label(value: &str, _: &CapabilityTracker) -> Vec<String> {
    let syntax_error =
        (!is_label(value)).then(|| if is_subdomain(value) { "must not contain dots" } else { DNS1123_LABEL_MESSAGE });
    collect_errors(value, MAX_LABEL_LENGTH, get_default_unit, syntax_error)
}

/// `IsDNS1123Subdomain`.
pub fn validate_dns1123_subdomain(value: &str, _: &CapabilityTracker) -> Vec<String> {
    validate_subdomain(value, get_default_unit)
}

fn validate_subdomain(value: &str, get_unit: impl Fn() -> &'static str) -> Vec<String> {
    collect_errors(value, MAX_SUBDOMAIN_LENGTH, get_unit, (!is_subdomain(value)).then_some(DNS1123_SUBDOMAIN_MESSAGE))
}

/// `IsDNS1035Label`.
pub fn validate_dns1035_label(value: &str, _: &CapabilityTracker) -> Vec<String> {
    let is_valid = is_label(value) && value.starts_with(|c: char| c.is_ascii_lowercase());
    collect_errors(value, MAX_LABEL_LENGTH, get_default_unit, (!is_valid).then_some(DNS1035_LABEL_MESSAGE))
}

/// `IsQualifiedName`: validates label keys, annotation keys and finalizers.
pub fn validate_qualified_name(value: &str, capabilities: &CapabilityTracker) -> Vec<String> {
    if value.len() <= MAX_LABEL_LENGTH && is_name_part(value) {
        return Vec::new();
    }
    let (prefix, name) = value.split_once('/').map_or((None, value), |(prefix, name)| (Some(prefix), name));
    if name.contains('/') {
        let subject =
            if capabilities.has(Capability::LabelKeyWording) { "a valid label key" } else { "a qualified name" };
        return vec![format!(
            "{subject} {NAME_PART_MESSAGE} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
        )];
    }
    let create_empty_error = || "must be non-empty".to_owned();
    let prefix_errors = match prefix {
        None => Vec::new(),
        Some("") => vec![create_empty_error()],
        Some(prefix) => validate_subdomain(prefix, select_label_unit(capabilities)),
    };
    let name_errors = collect_errors(
        name,
        MAX_LABEL_LENGTH,
        select_label_unit(capabilities),
        (!is_name_part(name)).then_some(NAME_PART_MESSAGE),
    );
    let name_errors = name
        .is_empty()
        .then(create_empty_error)
        .into_iter()
        .chain(name_errors)
        .map(|message| format!("name part {message}"));
    prefix_errors.into_iter().map(|message| format!("prefix part {message}")).chain(name_errors).collect()
}

/// `IsValidLabelValue`.
pub fn validate_label_value(value: &str, capabilities: &CapabilityTracker) -> Vec<String> {
    let is_valid = value.is_empty() || is_name_part(value);
    collect_errors(value, MAX_LABEL_LENGTH, select_label_unit(capabilities), (!is_valid).then_some(LABEL_VALUE_MESSAGE))
}

/// `maskTrailingDash`: replaces a trailing dash and the byte before it with `a`, so that `prefix` validates as a name.
pub fn mask_trailing_dash(prefix: &str) -> Cow<'_, str> {
    match prefix.as_bytes() {
        [head @ .., _, b'-'] => format!("{}a", String::from_utf8_lossy(head)).into(),
        _ => prefix.into(),
    }
}

/// `ValidatePathSegmentName`.
pub fn validate_path_segment_name(value: &str, is_prefix: bool) -> Vec<String> {
    if !is_prefix && matches!(value, "." | "..") {
        return vec![format!("may not be '{value}'")];
    }
    ['/', '%'].into_iter().filter(|&c| value.contains(c)).map(|c| format!("may not contain '{c}'")).collect()
}
