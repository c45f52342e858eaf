//! ResourceClaim and ResourceClaimTemplate.

use crdmatrix_core::{CapabilityTracker, Feature, GroupKind, ObjectView, Value};
use foldhash::{HashMap, HashSet};

use super::class::{MAX_CONFIGURATIONS, validate_configuration};
use super::lists::{validate_keyed_list, validate_list, validate_string_set};
use super::names::validate_qualified_attribute_name;
use super::selector::{MAX_SELECTORS, validate_selectors};
use super::taint::{validate_declared_toleration, validate_toleration};
use crate::admission_kinds::ADMIN_ACCESS_LABEL;
use crate::builtin::common::{
    drop_unless_enabled, validate_declared_immutable, validate_dns1123_label, validate_dns1123_subdomain,
    validate_immutable, validate_object_meta, validate_object_meta_update, validate_subdomain_name,
    validate_template_object_meta,
};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const CLAIM_STRATEGY: KindStrategy = define_strategy("ResourceClaim", validate_claim, validate_claim_update);
pub(super) const TEMPLATE_STRATEGY: KindStrategy =
    define_strategy("ResourceClaimTemplate", validate_template, validate_template_update);

const MAX_REQUESTS: usize = 32;
const MAX_SUBREQUESTS: usize = 8;
const MAX_CONSTRAINTS: usize = 32;

const fn define_strategy(
    kind: &'static str,
    validate: fn(Cursor),
    validate_update: fn(Cursor, Cursor),
) -> KindStrategy {
    KindStrategy {
        set_defaults,
        prepare_for_create: drop_disabled_fields,
        prepare_for_update: |object, _, capabilities| drop_disabled_fields(object, capabilities),
        ..KindStrategy::new(super::GROUP, kind, validate, validate_update)
    }
}

/// Returns the `devices` of a claim or of a template.
fn get_devices_mut(object: &mut Value) -> Option<&mut Value> {
    let spec = object.get_field_mut("spec")?;
    spec.get_nested_mut(if spec.get("spec").is_some() { &["spec", "devices"] } else { &["devices"] })
}

/// Calls `edit` on each exact request and each subrequest.
fn edit_requests(devices: &mut Value, edit: impl Fn(&mut Value)) {
    for request in devices.get_items_mut("requests") {
        request.get_field_mut("exactly").into_iter().for_each(&edit);
        request.get_items_mut("firstAvailable").iter_mut().for_each(&edit);
    }
}

fn set_defaults(object: &mut Value, _: &CapabilityTracker) {
    let Some(devices) = get_devices_mut(object) else { return };
    edit_requests(devices, |request| {
        request.set_if_zero("allocationMode", "ExactCount");
        if request.get_str("allocationMode") == "ExactCount" {
            request.set_if_zero("count", 1);
        }
    });
}

fn drop_disabled_fields(object: &mut Value, capabilities: &CapabilityTracker) {
    let Some(devices) = get_devices_mut(object) else { return };
    edit_requests(devices, |request| {
        drop_unless_enabled(request, "capacity", Feature::DRAConsumableCapacity, capabilities);
        drop_late_gated_field(request, "tolerations", Feature::DRADeviceTaints, capabilities);
        request.remove_field("derivedAttributes");
    });
    for constraint in devices.get_items_mut("constraints") {
        drop_late_gated_field(constraint, "distinctAttribute", Feature::DRAConsumableCapacity, capabilities);
    }
}

/// Drops a field that the first release with this API failed to drop.
fn drop_late_gated_field(parent: &mut Value, name: &str, feature: Feature, capabilities: &CapabilityTracker) {
    if parent.get(name).is_some() && capabilities.is_enabled(Feature::ClaimFieldsDropped) {
        drop_unless_enabled(parent, name, feature, capabilities);
    }
}

fn validate_claim(claim: Cursor) {
    let devices = claim.child("spec").child("devices");
    validate_admin_access(claim, devices);
    validate_object_meta(claim, &validate_subdomain_name);
    validate_devices(devices);
}

fn validate_claim_update(claim: Cursor, old: Cursor) {
    let (spec, skips_spec) = (claim.child("spec"), claim.is_enabled(Feature::DeviceValidationOrder));
    validate_object_meta(claim, &validate_subdomain_name);
    if !skips_spec {
        validate_devices(spec.child("devices"));
    }
    validate_object_meta_update(claim);
    validate_declared_immutable(spec, old.child("spec"), "resource.ResourceClaimSpec");
    if !skips_spec {
        validate_devices(spec.child("devices"));
    }
}

fn validate_template(template: Cursor) {
    validate_admin_access(template, template.child("spec").child("spec").child("devices"));
    validate_template_content(template);
}

fn validate_template_content(template: Cursor) {
    let spec = template.child("spec");
    validate_object_meta(template, &validate_subdomain_name);
    validate_template_object_meta(spec.child("metadata"));
    validate_devices(spec.child("spec").child("devices"));
}

fn validate_template_update(template: Cursor, old: Cursor) {
    let spec = template.child("spec");
    validate_template_content(template);
    validate_object_meta_update(template);
    validate_immutable(spec, old.child("spec"));
    if !template.is_enabled(Feature::DeviceValidationOrder) {
        validate_template_object_meta(spec.child("metadata"));
        validate_devices(spec.child("spec").child("devices"));
    }
}

/// `AuthorizedForAdmin`. A namespace that is not in the input has no labels.
fn validate_admin_access(object: Cursor, devices: Cursor) {
    let requests = devices.child("requests").with_path("spec.devices.requests");
    let Some(request) = requests.items().find(|request| request.child("exactly").get_bool("adminAccess")) else {
        return;
    };
    let namespace_kind = GroupKind { group: "", kind: "Namespace" };
    let namespace = object.store().get_object(namespace_kind, "", ObjectView(object.value()).namespace());
    let is_allowed = namespace.is_some_and(|namespace| {
        ObjectView(&namespace.encoded).metadata().get_field("labels").get_str(ADMIN_ACCESS_LABEL) == "true"
    });
    if !is_allowed {
        request.child("adminAccess").forbidden(&format!(
            "admin access to devices requires the `{ADMIN_ACCESS_LABEL}: true` label on the containing namespace"
        ));
    }
}

fn validate_devices(devices: Cursor) {
    let requests = devices.child("requests");
    validate_keyed_list(requests, "name", Some("v1.DeviceRequest"), MAX_REQUESTS, validate_request);
    // Of requests with the same name, the last one counts.
    let requests_by_name: HashMap<_, _> = requests.items().map(|request| (request.get_str("name"), request)).collect();
    let mut names = HashSet::default();
    for request in requests_by_name.into_values() {
        names.insert(vec![request.get_str("name")]);
        let subrequests = request.child("firstAvailable").items();
        names.extend(subrequests.map(|subrequest| vec![request.get_str("name"), subrequest.get_str("name")]));
    }
    let validate_references = |parent: Cursor| {
        validate_string_set(parent.child("requests"), MAX_REQUESTS, |name| validate_request_reference(name, &names));
    };
    validate_list(devices.child("constraints"), MAX_CONSTRAINTS, |constraint| {
        validate_references(constraint);
        validate_constraint_attribute(constraint);
    });
    validate_list(devices.child("config"), MAX_CONFIGURATIONS, |configuration| {
        validate_references(configuration);
        validate_configuration(configuration);
    });
}

fn validate_request(request: Cursor) {
    const UNION_MESSAGE: &str = "exactly one of `exactly` or `firstAvailable` is required";
    request.child("name").validate_format(validate_dns1123_label);
    let (exact_request, subrequests) = (request.get("exactly"), request.child("firstAvailable"));
    let is_ambiguous = exact_request.is_some() && !subrequests.is_empty();
    if !is_ambiguous || !request.is_enabled(Feature::DeviceValidationOrder) {
        validate_keyed_list(subrequests, "name", Some("v1.DeviceSubRequest"), MAX_SUBREQUESTS, |subrequest| {
            subrequest.child("name").validate_format(validate_dns1123_label);
            validate_request_details(subrequest);
        });
        exact_request.into_iter().for_each(validate_request_details);
    }
    if is_ambiguous && request.is_enabled(Feature::DeclarativeValidationBeta) {
        validate_keyed_list(subrequests, "name", Some("v1.DeviceSubRequest"), MAX_SUBREQUESTS, |subrequest| {
            validate_class_name(subrequest.child("deviceClassName"));
            validate_declared_details(subrequest);
        });
        exact_request.into_iter().for_each(validate_declared_details);
    }
    if is_ambiguous {
        request.invalid_value(Value::Null, &format!("{UNION_MESSAGE}, but multiple fields are set"));
    } else if exact_request.is_none() && subrequests.is_empty() {
        request.required(UNION_MESSAGE);
    }
}

fn validate_class_name(name: Cursor) {
    if name.require("") {
        name.validate_format(validate_dns1123_subdomain);
    }
}

/// The part of `validate_request_details` that declarative validation does even for an ambiguous request.
fn validate_declared_details(request: Cursor) {
    validate_list(request.child("selectors"), MAX_SELECTORS, |_| {});
    request.child("allocationMode").validate_supported(&["All", "ExactCount"]);
    request.child("tolerations").items().for_each(validate_declared_toleration);
}

/// Validates the fields that an exact request and a subrequest share.
fn validate_request_details(request: Cursor) {
    let count = request.child("count");
    validate_class_name(request.child("deviceClassName"));
    validate_selectors(request.child("selectors"));
    match request.get_str("allocationMode") {
        "All" if count.as_int() != 0 => count.invalid("must not be specified when allocationMode is 'All'"),
        "ExactCount" if count.as_int() <= 0 => count.invalid("must be greater than zero"),
        _ => request.child("allocationMode").validate_supported(&["All", "ExactCount"]),
    }
    request.child("tolerations").items().for_each(validate_toleration);
}

/// `names` has the segments of each request's and subrequest's name.
fn validate_request_reference(reference: Cursor, names: &HashSet<Vec<&str>>) {
    let segments: Vec<_> = reference.as_str().split('/').collect();
    for &segment in segments.iter().filter(|_| segments.len() <= 2) {
        reference.with_value(&segment.into()).validate_format(validate_dns1123_label);
    }
    if !names.contains(&segments) {
        reference.invalid(
            "must be the name of a request in the claim or the name of a request and a subrequest separated by '/'",
        );
    }
}

fn validate_constraint_attribute(constraint: Cursor) {
    if let Some(name) = constraint.get("distinctAttribute").filter(|_| constraint.has("matchAttribute"))
        && constraint.is_enabled(Feature::DeclarativeValidationBeta)
    {
        validate_qualified_attribute_name(name);
    }
    match constraint.get("matchAttribute").or_else(|| constraint.get("distinctAttribute")) {
        Some(name) => validate_qualified_attribute_name(name),
        None if constraint.is_enabled(Feature::DRAConsumableCapacity) => constraint.required(
            "exactly one of \"matchAttribute\" or \"distinctAttribute\" is required, but multiple fields are set",
        ),
        None => constraint.child("matchAttribute").required(""),
    }
}
