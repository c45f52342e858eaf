//! Namespace.

use crdmatrix_core::{CapabilityTracker, Value};

use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults: set_name_label,
    prepare_for_create,
    prepare_for_update: |namespace, old, _| namespace.set_field("spec", old.get_field("spec").clone()),
    canonicalize: set_name_label,
    ..KindStrategy::new("", "Namespace", validate_namespace, validate_update)
};

fn set_name_label(namespace: &mut Value, _: &CapabilityTracker) {
    let Some(metadata) = namespace.get_field_mut("metadata") else { return };
    let name = metadata.get_str("name").to_owned();
    if !name.is_empty() {
        metadata.edit_or_insert("labels", |labels| labels.set_field("kubernetes.io/metadata.name", name));
    }
}

fn prepare_for_create(namespace: &mut Value, _: &CapabilityTracker) {
    namespace.edit_or_insert("status", |status| status.set_field("phase", "Active"));
    namespace.edit_or_insert("spec", |spec| {
        let (finalizers, required) = (spec.get_field("finalizers").items(), Value::from("kubernetes"));
        if !finalizers.contains(&required) {
            spec.set_field("finalizers", Value::List(finalizers.iter().cloned().chain([required]).collect()));
        }
    });
}

fn validate_namespace(namespace: Cursor) {
    validate_object_meta(namespace, &validate_dns_label_name);
    let finalizers = namespace.child("spec").child("finalizers");
    for finalizer in finalizers.items().map(|finalizer| finalizer.with_path_of(finalizers)) {
        finalizer.validate_format(validate_qualified_name);
        validate_kube_finalizer_name(finalizer);
    }
}

fn validate_update(namespace: Cursor, _: Cursor) {
    validate_namespace(namespace);
    validate_object_meta_update(namespace);
}
