//! The `storagemigration.k8s.io` API group.

use crate::builtin::common::{
    validate_dns1035_label, validate_dns1123_subdomain, validate_immutable_as, validate_object_meta,
    validate_object_meta_update, validate_subdomain_name,
};
use crate::builtin::{Cursor, KindStrategy};

pub(super) const STRATEGIES: &[KindStrategy] =
    &[KindStrategy::new("storagemigration.k8s.io", "StorageVersionMigration", validate, validate_update)];

fn validate(migration: Cursor) {
    validate_object_meta(migration, &validate_subdomain_name);
    let target = migration.child("spec").child("resource");
    let (resource, group) = (target.child("resource"), target.child("group"));
    if resource.require("resource is required to be set") {
        report_joined(resource, &validate_dns1035_label(resource.as_str(), target.capabilities()));
    }
    if !group.is_empty() {
        report_joined(group, &validate_dns1123_subdomain(group.as_str(), target.capabilities()));
    }
}

fn report_joined(field: Cursor, messages: &[String]) {
    if !messages.is_empty() {
        field.invalid(&messages.join(","));
    }
}

fn validate_update(migration: Cursor, old: Cursor) {
    validate(migration);
    validate_object_meta_update(migration);
    validate_immutable_as(migration.child("spec"), old.child("spec"), "storagemigration.StorageVersionMigrationSpec");
}
