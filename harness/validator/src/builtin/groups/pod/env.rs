//! A container's environment variables, and the downward API's selectors.

use crdmatrix_core::{CapabilityTracker, Feature};
use foldhash::HashMap;

use super::paths::validate_path_no_backsteps;
use super::traversal::list_containers;
use crate::builtin::Cursor;
use crate::builtin::common::{
    is_alphanumeric_or, validate_config_map_key, validate_dns1123_label, validate_dns1123_subdomain,
    validate_no_directory_prefix, validate_qualified_name, validate_subdomain_name,
};

const ENV_FIELD_PATHS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
const SUBSCRIPTED_FIELD_PATHS: &[&str] = &["metadata.annotations", "metadata.labels"];
/// Fields that the downward API knows, but supports neither in a variable nor in a volume.
const UNEXPOSED_FIELD_PATHS: &[&str] = &["spec.restartPolicy", "spec.schedulerName", "status.phase"];
const RESOURCE_FIELD_PATHS: &[&str] = &[
    "limits.cpu",
    "limits.ephemeral-storage",
    "limits.memory",
    "requests.cpu",
    "requests.ephemeral-storage",
    "requests.memory",
];
const BYTE_DIVISORS: &[&str] = &["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];
const SEVERAL_SOURCES_MESSAGE: &str = "may not have more than one field specified at a time";

/// `IsEnvVarName` or `IsRelaxedEnvVarName`, for a name that is not empty.
fn validate_variable_name(name: &str, capabilities: &CapabilityTracker) -> Vec<String> {
    let has_strict_syntax = is_alphanumeric_or(name, "-._") && !name.starts_with(|first: char| first.is_ascii_digit());
    let mut strict_messages = Vec::new();
    if !has_strict_syntax {
        strict_messages.push(
            "a valid environment variable name must consist of alphabetic characters, digits, '_', '-', or '.', and \
             must not start with a digit (e.g. 'my.env-name',  or 'MY_ENV.NAME',  or 'MyEnvName1', regex used for \
             validation is '[-._a-zA-Z][-._a-zA-Z0-9]*')"
                .to_owned(),
        );
    }
    strict_messages.extend(validate_no_directory_prefix(name));
    if strict_messages.is_empty() || !capabilities.is_enabled(Feature::RelaxedEnvironmentVariableValidation) {
        strict_messages
    } else if name.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=') {
        Vec::new()
    } else {
        vec!["a valid environment variable name must consist only of printable ASCII characters other than '='".into()]
    }
}

pub(super) fn validate_env_var(variable: Cursor) {
    if variable.child("name").require("") {
        variable.child("name").validate_format(validate_variable_name);
    }
    let Some(source) = variable.get("valueFrom") else { return };
    if let Some(selector) = source.get("fieldRef") {
        validate_object_field_selector(selector, ENV_FIELD_PATHS);
    }
    if let Some(selector) = source.get("resourceFieldRef") {
        validate_resource_field_selector(selector, false);
    }
    ["configMapKeyRef", "secretKeyRef"]
        .into_iter()
        .filter_map(|field| source.get(field))
        .for_each(validate_key_selector);
    if let Some(selector) = source.get("fileKeyRef") {
        validate_file_key_selector(selector);
    }
    if source.is_empty() {
        let last_sources = if source.is_enabled(Feature::EnvFiles) {
            ", `secretKeyRef` or `fileKeyRef`"
        } else {
            " or `secretKeyRef`"
        };
        let detail = format!("must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef`{last_sources}");
        source.invalid_value("", &detail);
    } else if !variable.get_str("value").is_empty() {
        source.invalid_value("", "may not be specified when `value` is not empty");
    } else if source.len() > 1 {
        source.invalid_value("", SEVERAL_SOURCES_MESSAGE);
    }
}

pub(super) fn validate_env_from(sources: Cursor) {
    for source in sources.items() {
        if let Some(prefix) = source.get_nonzero("prefix") {
            prefix.validate_format(validate_variable_name);
        }
        let references = ["configMapRef", "secretRef"].map(|field| source.get(field));
        for name in references.iter().flatten().map(|reference| reference.child("name")) {
            if name.require("") {
                name.validate_format(|name, capabilities| validate_subdomain_name(name, true, capabilities));
            }
        }
        match references {
            [None, None] => sources.invalid_value("", "must specify one of: `configMapRef` or `secretRef`"),
            [Some(_), Some(_)] => sources.invalid_value("", SEVERAL_SOURCES_MESSAGE),
            _ => {}
        }
    }
}

fn validate_key_selector(selector: Cursor) {
    selector.child("name").validate_format(validate_dns1123_subdomain);
    if selector.child("key").require("") {
        selector.child("key").validate_format(validate_config_map_key);
    }
}

fn validate_file_key_selector(selector: Cursor) {
    let [key, volume_name, path] = ["key", "volumeName", "path"].map(|field| selector.child(field));
    if key.require("") {
        key.validate_format(validate_variable_name);
    }
    if volume_name.require("") {
        volume_name.validate_format(validate_dns1123_label);
    }
    path.require("");
    validate_path_no_backsteps(path);
}

/// `validateFileKeyRefVolumes`.
pub(super) fn validate_file_key_volumes(spec: Cursor) {
    let volumes: HashMap<_, _> = spec.child("volumes").items().map(|volume| (volume.get_str("name"), volume)).collect();
    for variable in list_containers(spec).flat_map(|container| container.child("env").items()) {
        let Some(selector) = variable.get("valueFrom").and_then(|source| source.get("fileKeyRef")) else { continue };
        let volume_name = selector.child("volumeName");
        match volumes.get(volume_name.as_str()) {
            None => volume_name.not_found(),
            Some(volume) if !volume.has("emptyDir") => {
                volume_name.invalid("referenced volume must be of type emptyDir")
            }
            Some(_) => {}
        }
    }
}

/// `validateObjectFieldSelector`.
pub(super) fn validate_object_field_selector(selector: Cursor, supported_paths: &[&str]) {
    let (field_path, api_version) = (selector.child("fieldPath"), selector.get_str("apiVersion"));
    if !field_path.require("") {
        return;
    }
    let report_conversion_error = |error: &str, subject: &str| {
        field_path.invalid(&format!("error converting fieldPath: {error}: {subject}"));
    };
    let label = if field_path.as_str() == "spec.host" { "spec.nodeName" } else { field_path.as_str() };
    let subscripted =
        label.strip_suffix("']").and_then(|rest| rest.split_once("['")).filter(|(map, _)| !map.is_empty());
    let is_known =
        [ENV_FIELD_PATHS, SUBSCRIPTED_FIELD_PATHS, UNEXPOSED_FIELD_PATHS].iter().any(|paths| paths.contains(&label));
    match subscripted {
        _ if api_version != "v1" => report_conversion_error("unsupported pod version", api_version),
        Some(("metadata.annotations", key)) => validate_subscript(selector, &key.to_lowercase()),
        Some(("metadata.labels", key)) => validate_subscript(selector, key),
        Some(_) => report_conversion_error("field label does not support subscript", label),
        None if !is_known => report_conversion_error("field label not supported", label),
        None => field_path.with_value(&label.into()).validate_supported(supported_paths),
    }
}

fn validate_subscript(selector: Cursor, key: &str) {
    for message in validate_qualified_name(key, selector.capabilities()) {
        selector.invalid_value(key, &message);
    }
}

/// `validateContainerResourceFieldSelector`.
pub(super) fn validate_resource_field_selector(selector: Cursor, requires_container_name: bool) {
    let resource = selector.child("resource");
    let name = ["limits.", "requests."].iter().find_map(|prefix| resource.as_str().strip_prefix(prefix)).unwrap_or("");
    let is_huge_pages = name.starts_with("hugepages-");
    if requires_container_name && selector.child("containerName").is_empty() {
        selector.child("containerName").required("");
    } else if !is_huge_pages {
        resource.validate_enum(RESOURCE_FIELD_PATHS);
    }
    let (divisors, description): (&[&str], _) = match name {
        "cpu" => (&["1m", "1"], "cpu"),
        "memory" => (BYTE_DIVISORS, "memory"),
        "ephemeral-storage" => (BYTE_DIVISORS, "local ephemeral storage"),
        _ if is_huge_pages => (BYTE_DIVISORS, "hugepages"),
        _ => return,
    };
    let divisor = selector.child("divisor");
    if divisor.to_quantity().sign() != 0 && !divisors.contains(&divisor.as_str()) {
        let values = divisors.join(if name == "cpu" { " and " } else { ", " });
        let detail = format!("only divisor's values {values} are supported with the {description} resource");
        divisor.invalid_value(resource.as_str(), &detail);
    }
}
