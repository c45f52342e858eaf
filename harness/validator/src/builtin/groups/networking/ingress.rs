//! Ingress.

use crdmatrix_core::{Capability, CapabilityTracker};

use crate::builtin::common::*;
use crate::builtin::groups::core::service::validate_service_name;
use crate::builtin::{Cursor, KindStrategy};

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";
const MAX_HOST_LENGTH: usize = 253;

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    warn_on_create: warn_about_class_annotation,
    ..KindStrategy::new(super::GROUP, "Ingress", validate_new_ingress, validate_update)
};

fn validate_new_ingress(ingress: Cursor) {
    validate_ingress(ingress);
    let annotation = get_annotation(ingress, CLASS_ANNOTATION);
    let class_name = ingress.child("spec").get("ingressClassName");
    if annotation.is_present() && class_name.is_some_and(|name| name.as_str() != annotation.as_str()) {
        let path = ingress.with_path("annotations").child(CLASS_ANNOTATION);
        annotation.with_path_of(path).invalid("must match `ingressClassName` when both are specified");
    }
}

fn validate_update(ingress: Cursor, _: Cursor) {
    validate_object_meta_update(ingress);
    validate_ingress(ingress);
}

fn validate_ingress(ingress: Cursor) {
    validate_object_meta(ingress, &validate_subdomain_name);
    let (spec, rules) = (ingress.child("spec"), ingress.child("spec").child("rules"));
    match spec.get("defaultBackend") {
        Some(backend) => validate_backend(backend),
        None if rules.is_empty() => {
            let detail = "either `defaultBackend` or `rules` must be specified";
            report_invalid_as(rules.with_path_of(spec), "[]networking.IngressRule", detail);
        }
        None => {}
    }
    rules.items().for_each(validate_rule);
    for tls in spec.child("tls").items() {
        tls.child("hosts").items().for_each(|host| host.validate_format(validate_host));
        if let Some(secret_name) = tls.get_nonzero("secretName") {
            secret_name.validate_format(validate_dns1123_subdomain);
        }
    }
    if let Some(class_name) = spec.get("ingressClassName") {
        class_name.validate_format(validate_dns1123_subdomain);
    }
}

/// `IsWildcardDNS1123Subdomain` if `host` contains `*`, otherwise `IsDNS1123Subdomain`.
fn validate_host(host: &str, capabilities: &CapabilityTracker) -> Vec<String> {
    if !host.contains('*') {
        return validate_dns1123_subdomain(host, capabilities);
    }
    let mut messages = Vec::new();
    if host.len() > MAX_HOST_LENGTH {
        messages.push(format!("must be no more than {MAX_HOST_LENGTH} characters"));
    }
    let is_label = |label: &str| {
        is_alphanumeric_or(label, "-") && label.trim_matches('-') == label && label.to_ascii_lowercase() == label
    };
    if !host.strip_prefix("*.").is_some_and(|domain| domain.split('.').all(is_label)) {
        messages.push(
            "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, which must consist \
             of lower case alphanumeric characters, '-' or '.' and end with an alphanumeric character (e.g. \
             '*.example.com', regex used for validation is \
             '\\*\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')"
                .into(),
        );
    }
    messages
}

fn validate_rule(rule: Cursor) {
    if let Some(host) = rule.get_nonzero("host") {
        if parse_ip(host.as_str()).is_some() {
            host.invalid("must be a DNS name, not an IP address");
        }
        host.validate_format(validate_host);
    }
    if let Some(http) = rule.get("http") {
        http.child("paths").require("");
        http.child("paths").items().for_each(validate_http_path);
    }
}

fn validate_http_path(http_path: Cursor) {
    let Some(path_type) = http_path.get("pathType") else {
        return http_path.child("pathType").required("pathType must be specified");
    };
    let path = http_path.child("path");
    let is_matched = matches!(path_type.as_str(), "Exact" | "Prefix");
    let must_be_absolute = is_matched || path_type.as_str() == "ImplementationSpecific" && !path.is_empty();
    path_type.validate_supported(&["Exact", "ImplementationSpecific", "Prefix"]);
    if must_be_absolute && !path.as_str().starts_with('/') {
        path.invalid("must be an absolute path");
    }
    if is_matched {
        for sequence in ["//", "/./", "/../", "%2f", "%2F"].into_iter().filter(|text| path.as_str().contains(text)) {
            path.invalid(&format!("must not contain '{sequence}'"));
        }
        for suffix in ["/..", "/."].into_iter().filter(|suffix| path.as_str().ends_with(suffix)) {
            path.invalid(&format!("cannot end with '{suffix}'"));
        }
    }
    validate_backend(http_path.child("backend"));
}

fn validate_backend(backend: Cursor) {
    match (backend.get("resource"), backend.get("service")) {
        (Some(_), Some(_)) => backend.invalid_value("", "cannot set both resource and service backends"),
        (Some(resource), None) => validate_typed_reference(resource),
        (None, Some(service)) => validate_service_backend(service, backend),
        (None, None) => backend.invalid_value("", "resource or service backend is required"),
    }
}

fn validate_service_backend(service: Cursor, backend: Cursor) {
    let (name, port) = (service.child("name"), service.child("port"));
    if name.require("") {
        name.validate_format(|name, capabilities| validate_service_name(name, false, capabilities));
    }
    match (port.get_nonzero("name"), port.get_nonzero("number")) {
        (Some(_), Some(_)) => backend.invalid_value("", "cannot set both port name & port number"),
        (Some(name), None) => name.validate_format(validate_port_name),
        (None, Some(number)) => validate_port_number(number),
        (None, None) => backend.required("port name or number is required"),
    }
}

pub(super) fn validate_typed_reference(reference: Cursor) {
    if let Some(api_group) = reference.get("apiGroup") {
        api_group.validate_format(validate_dns1123_subdomain);
    }
    for name in ["kind", "name"] {
        match reference.get_nonzero(name) {
            Some(field) => validate_path_segment(field),
            None if reference.capabilities().has(Capability::ShortMessages) => reference.child(name).required(""),
            None => reference.child(name).required(&format!("{name} is required")),
        }
    }
}

fn warn_about_class_annotation(ingress: Cursor) {
    if get_annotation(ingress, CLASS_ANNOTATION).is_present() && !ingress.child("spec").has("ingressClassName") {
        ingress.warn_verbatim(format!(
            "annotation \"{CLASS_ANNOTATION}\" is deprecated, please use 'spec.ingressClassName' instead"
        ));
    }
}
