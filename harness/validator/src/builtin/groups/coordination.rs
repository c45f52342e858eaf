//! The `coordination.k8s.io` API group.

use crdmatrix_core::{CapabilityTracker, Value};

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGIES: &[KindStrategy] = &[KindStrategy {
    prepare_for_create: drop_disabled_fields,
    prepare_for_update: |lease, _, capabilities| drop_disabled_fields(lease, capabilities),
    ..KindStrategy::new("coordination.k8s.io", "Lease", validate_lease, validate_update)
}];

/// The gate `CoordinatedLeaderElection` is off in every supported release.
fn drop_disabled_fields(lease: &mut Value, _: &CapabilityTracker) {
    if let Some(spec) = lease.get_field_mut("spec") {
        spec.remove_field("strategy");
        spec.remove_field("preferredHolder");
    }
}

fn validate_lease(lease: Cursor) {
    validate_generic_object_meta(lease, &validate_subdomain_name);
    validate_spec(lease.child("spec"));
}

fn validate_update(lease: Cursor, _: Cursor) {
    validate_generic_object_meta_update(lease);
    validate_spec(lease.child("spec"));
}

fn validate_spec(spec: Cursor) {
    if let Some(duration) = spec.get("leaseDurationSeconds").filter(|duration| duration.as_int() <= 0) {
        duration.invalid("must be greater than 0");
    }
    validate_nonnegative(spec.child("leaseTransitions"));
}
