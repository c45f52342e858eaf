//! The `apiregistration.k8s.io` API group.

use crdmatrix_core::go::{base64, strconv};
use crdmatrix_core::{CapabilityTracker, Value};

use crate::builtin::common::{
    validate_dns1035_label, validate_dns1123_subdomain, validate_generic_object_meta,
    validate_generic_object_meta_update, validate_path_segment_name,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGIES: &[KindStrategy] = &[KindStrategy {
    set_defaults,
    ..KindStrategy::new("apiregistration.k8s.io", "APIService", validate, validate_update)
}];

fn set_defaults(api_service: &mut Value, _: &CapabilityTracker) {
    if let Some(service) = api_service.get_nested_mut(&["spec", "service"]) {
        service.set_if_absent("port", 443);
    }
}

fn validate(api_service: Cursor) {
    let spec = api_service.child("spec");
    let required_name = format!("{}.{}", spec.get_str("version"), spec.get_str("group"));
    validate_generic_object_meta(api_service, &|name, _, capabilities| {
        let mut messages = validate_path_segment_name(name, false, capabilities);
        if messages.is_empty() && name != required_name {
            messages.push(format!("must be `spec.version+\".\"+spec.group`: {}", strconv::quote(&required_name)));
        }
        messages
    });
    match spec.get_nonzero("group") {
        Some(group) => group.validate_format(validate_dns1123_subdomain),
        None if spec.get_str("version") == "v1" => {}
        None => spec.child("group").required("only v1 may have an empty group and it better be legacy kube"),
    }
    spec.child("version").validate_format(validate_dns1035_label);
    for (name, limit) in [("groupPriorityMinimum", 20000), ("versionPriority", 1000)] {
        if !(1..=limit).contains(&spec.get_int(name)) {
            spec.child(name).invalid(&format!("must be positive and less than {limit}"));
        }
    }
    match spec.get("service") {
        Some(service) => validate_remote_service(spec, service),
        None => validate_local_service(spec),
    }
}

fn validate_local_service(spec: Cursor) {
    if let Some(bundle) = spec.get_nonzero("caBundle") {
        let byte_count = base64::decode_std(bundle.as_str()).map_or(0, |bytes| bytes.len());
        bundle.invalid_value(format!("{byte_count} bytes"), "local APIServices may not have a caBundle");
    }
    if let Some(skips_verification) = spec.get_nonzero("insecureSkipTLSVerify") {
        skips_verification.invalid("local APIServices may not have insecureSkipTLSVerify");
    }
}

fn validate_remote_service(spec: Cursor, service: Cursor) {
    service.child("namespace").require("");
    service.child("name").require("");
    if !(1..=65535).contains(&service.get_int("port")) {
        service.child("port").invalid("port is not valid: must be between 1 and 65535, inclusive");
    }
    if spec.get_bool("insecureSkipTLSVerify") && !spec.get_str("caBundle").is_empty() {
        spec.child("insecureSkipTLSVerify").invalid("may not be true if caBundle is present");
    }
}

fn validate_update(api_service: Cursor, _old: Cursor) {
    validate_generic_object_meta_update(api_service);
    validate(api_service);
}
