//! ServiceAccount.

use crdmatrix_core::{CapabilityTracker, Feature, Map, Value};

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    prepare_for_create: clean_secret_references,
    prepare_for_update: |account, _, capabilities| clean_secret_references(account, capabilities),
    warn_on_create: warn_about_mountable_secrets,
    warn_on_update: |account, old| {
        if !get_mountable_secrets_annotation(old).is_present() {
            warn_about_mountable_secrets(account);
        }
    },
    ..KindStrategy::new("", "ServiceAccount", validate_service_account, validate_update)
};

/// Keeps only the name of each reference.
fn clean_secret_references(account: &mut Value, _: &CapabilityTracker) {
    for reference in account.get_items_mut("secrets") {
        *reference = reference.remove_field("name").map(|name| ("name", name)).into_iter().collect::<Map>().into();
    }
}

fn validate_service_account(account: Cursor) {
    validate_object_meta(account, &validate_subdomain_name);
}

fn validate_update(account: Cursor, _: Cursor) {
    validate_object_meta_update(account);
    validate_service_account(account);
}

fn get_mountable_secrets_annotation(account: Cursor) -> Cursor {
    get_annotation(account, "kubernetes.io/enforce-mountable-secrets")
}

fn warn_about_mountable_secrets(account: Cursor) {
    let annotation = get_mountable_secrets_annotation(account);
    if annotation.is_present() && account.is_enabled(Feature::MountableSecretsWarning) {
        annotation.warn("deprecated in v1.32+; prefer separate namespaces to isolate access to mounted secrets");
    }
}
