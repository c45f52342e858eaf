//! CSIDriver.

use crdmatrix_core::{CapabilityTracker, Feature, Value};
use foldhash::HashSet;

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const MIN_TOKEN_SECONDS: i64 = 600;
const MAX_TOKEN_SECONDS: i64 = 1 << 32;
const MIN_UPDATE_PERIOD_SECONDS: i64 = 10;
const FS_GROUP_POLICY_TYPE: &str = "*storage.FSGroupPolicy";

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults,
    prepare_for_create: drop_disabled_fields,
    prepare_for_update: |driver, _, capabilities| drop_disabled_fields(driver, capabilities),
    warn_on_create: warn_about_tokens,
    warn_on_update: |driver, old| {
        if !is_semantically_equal(driver.child("spec").child("tokenRequests"), old.child("spec").child("tokenRequests"))
        {
            warn_about_tokens(driver);
        }
    },
    ..KindStrategy::new(super::GROUP, "CSIDriver", validate_driver, validate_update)
};

fn set_defaults(driver: &mut Value, capabilities: &CapabilityTracker) {
    driver.edit_or_insert("spec", |spec| {
        spec.set_if_absent("attachRequired", true);
        for name in ["podInfoOnMount", "storageCapacity", "requiresRepublish", "seLinuxMount"] {
            spec.set_if_absent(name, false);
        }
        spec.set_if_absent("fsGroupPolicy", "ReadWriteOnceWithFSType");
        spec.set_if_zero("volumeLifecycleModes", Value::List(["Persistent".into()].into()));
        if capabilities.is_enabled(Feature::VolumeLimitScaling) {
            spec.set_if_absent("preventPodSchedulingIfMissing", false);
        }
    });
}

fn drop_disabled_fields(driver: &mut Value, capabilities: &CapabilityTracker) {
    driver.edit_or_insert("spec", |spec| {
        drop_unless_enabled(
            spec,
            "nodeAllocatableUpdatePeriodSeconds",
            Feature::MutableCSINodeAllocatableCount,
            capabilities,
        );
        drop_unless_enabled(spec, "preventPodSchedulingIfMissing", Feature::VolumeLimitScaling, capabilities);
    });
}

fn validate_driver(driver: Cursor) {
    validate_object_meta(driver, &validate_subdomain_name);
    validate_spec(driver.child("spec"));
}

fn validate_update(driver: Cursor, old: Cursor) {
    let (spec, old_spec) = (driver.child("spec"), old.child("spec"));
    validate_object_meta_update(driver);
    validate_spec(spec);
    let attach_required = spec.child("attachRequired").with_path_of(spec.child("attachedRequired"));
    validate_immutable(attach_required, old_spec.child("attachRequired"));
    let validate_unchanged = |name, type_name| validate_immutable_as(spec.child(name), old_spec.child(name), type_name);
    validate_unchanged("volumeLifecycleModes", "[]storage.VolumeLifecycleMode");
    if !driver.is_enabled(Feature::MutableCsiDriverFields) {
        validate_unchanged("fsGroupPolicy", FS_GROUP_POLICY_TYPE);
        validate_unchanged("podInfoOnMount", "*bool");
        validate_token_requests(spec.child("tokenRequests"));
    }
}

fn validate_spec(spec: Cursor) {
    let (policy, policies) = (spec.child("fsGroupPolicy"), ["File", "None", "ReadWriteOnceWithFSType"]);
    if !policies.contains(&policy.as_str()) {
        report_unsupported_as(policy, FS_GROUP_POLICY_TYPE, &policies);
    }
    validate_token_requests(spec.child("tokenRequests"));
    let modes = spec.child("volumeLifecycleModes");
    modes.items().for_each(|mode| mode.with_path_of(modes).validate_supported(&["Persistent", "Ephemeral"]));
    let period = spec.get("nodeAllocatableUpdatePeriodSeconds");
    if let Some(period) = period.filter(|period| period.as_int() < MIN_UPDATE_PERIOD_SECONDS) {
        period.invalid(&format!("must be greater than or equal to {MIN_UPDATE_PERIOD_SECONDS} seconds"));
    }
    if let Some(flag) = spec.get("serviceAccountTokenInSecrets").filter(|_| spec.child("tokenRequests").is_empty()) {
        flag.invalid("serviceAccountTokenInSecrets is set but no tokenRequests are specified");
    }
}

fn validate_token_requests(requests: Cursor) {
    let mut audiences = HashSet::default();
    for request in requests.items() {
        if !audiences.insert(request.get_str("audience")) {
            request.child("audience").duplicate();
        } else if let Some(seconds) = request.get("expirationSeconds") {
            if seconds.as_int() < MIN_TOKEN_SECONDS {
                seconds.invalid("may not specify a duration less than 10 minutes");
            } else if seconds.as_int() > MAX_TOKEN_SECONDS {
                seconds.invalid("may not specify a duration larger than 2^32 seconds");
            }
        }
    }
}

fn warn_about_tokens(driver: Cursor) {
    let spec = driver.child("spec");
    let is_unset = !spec.child("tokenRequests").is_empty() && !spec.has("serviceAccountTokenInSecrets");
    if is_unset && driver.is_enabled(Feature::CSIServiceAccountTokenSecrets) {
        driver.warn_verbatim(
            "spec.serviceAccountTokenInSecrets is unset; if supported by this CSI driver, set to true to prevent \
             possible logging of tokens in volume attributes",
        );
    }
}
