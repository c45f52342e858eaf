//! The small plugins that set defaults on Pods, Nodes, volumes and Ingresses.

use crdmatrix_core::{GroupKind, Map, ObjectView, Value};

use super::errors::build_forbidden;
use super::kinds::{INGRESS_CLASS, STORAGE_CLASS, is_default_class};
use crate::Rejection;
use crate::builtin::{ValueEdit, to_quantity};
use crate::field_error::ErrorList;
use crate::rest::{AdmissionPlugin, RequestContext};

const NOT_READY_TAINT: &str = "node.kubernetes.io/not-ready";
const UNREACHABLE_TAINT: &str = "node.kubernetes.io/unreachable";
const DEFAULT_TOLERATION_SECONDS: i64 = 300;
const CLAIMS: &str = "persistentvolumeclaims";
const STORAGE_CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

/// Appends `item` to the list `object.parent.field`, unless one of its items satisfies `is_equivalent`.
fn append_if_missing(
    object: &mut Value,
    [parent, field]: [&str; 2],
    item: Value,
    is_equivalent: impl Fn(&Value) -> bool,
) {
    let items = object.get_field(parent).get_field(field).items();
    if !items.iter().any(is_equivalent) {
        let items: Vec<_> = items.iter().cloned().chain([item]).collect();
        object.edit_or_insert(parent, |parent| parent.set_field(field, items));
    }
}

pub(super) struct DefaultTolerationSeconds;

impl AdmissionPlugin for DefaultTolerationSeconds {
    fn admit(&self, pod: &mut Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        if request.resource != "pods" {
            return Ok(());
        }
        for taint in [NOT_READY_TAINT, UNREACHABLE_TAINT] {
            let toleration = Map::from_iter([
                ("key", taint.into()),
                ("operator", "Exists".into()),
                ("effect", "NoExecute".into()),
                ("tolerationSeconds", DEFAULT_TOLERATION_SECONDS.into()),
            ]);
            append_if_missing(pod, ["spec", "tolerations"], toleration.into(), |other| {
                ["", taint].contains(&other.get_str("key")) && matches!(other.get_str("effect"), "" | "NoExecute")
            });
        }
        Ok(())
    }
}

pub(super) struct TaintNodesByCondition;

impl AdmissionPlugin for TaintNodesByCondition {
    fn admit(&self, node: &mut Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        if request.resource == "nodes" && request.old.is_none() {
            let taint = Map::from_iter([("key", NOT_READY_TAINT.into()), ("effect", "NoSchedule".into())]);
            append_if_missing(node, ["spec", "taints"], taint.into(), |other| {
                other.get_str("key") == NOT_READY_TAINT && other.get_str("effect") == "NoSchedule"
            });
        }
        Ok(())
    }
}

pub(super) struct StorageObjectInUseProtection;

impl AdmissionPlugin for StorageObjectInUseProtection {
    fn admit(&self, object: &mut Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        let finalizer = match request.resource {
            _ if request.old.is_some() => return Ok(()),
            "persistentvolumes" => "kubernetes.io/pv-protection",
            CLAIMS => "kubernetes.io/pvc-protection",
            "volumeattributesclasses.storage.k8s.io" => "kubernetes.io/vac-protection",
            _ => return Ok(()),
        };
        append_if_missing(object, ["metadata", "finalizers"], finalizer.into(), |other| {
            other.as_str() == Some(finalizer)
        });
        Ok(())
    }
}

/// Sets `spec.field` of a new `object` to the default class of `class_kind`, unless it or `annotation` names a class.
fn set_default_class(
    object: &mut Value,
    field: &str,
    annotation: &str,
    class_kind: GroupKind,
    request: &RequestContext,
) {
    let has_annotation = ObjectView(object).metadata().get_field("annotations").get(annotation).is_some();
    if request.old.is_some() || has_annotation || !object.get_field("spec").get_field(field).is_null() {
        return;
    }
    // The server prefers the newest class. Those of one apply are usually created in the same second, and tie.
    let classes = request.store.list_objects(class_kind, "");
    if let Some(class) = classes.iter().find(|class| is_default_class(&class.encoded)) {
        object.edit_or_insert("spec", |spec| spec.set_field(field, ObjectView(&class.encoded).name()));
    }
}

pub(super) struct DefaultStorageClass;

impl AdmissionPlugin for DefaultStorageClass {
    fn admit(&self, claim: &mut Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        if request.resource == CLAIMS {
            set_default_class(claim, "storageClassName", STORAGE_CLASS_ANNOTATION, STORAGE_CLASS, request);
        }
        Ok(())
    }
}

pub(super) struct DefaultIngressClass;

impl AdmissionPlugin for DefaultIngressClass {
    fn admit(&self, ingress: &mut Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        if request.resource == "ingresses.networking.k8s.io" {
            set_default_class(ingress, "ingressClassName", "kubernetes.io/ingress.class", INGRESS_CLASS, request);
        }
        Ok(())
    }
}

/// Rejects the expansion of a claim. Only a bound claim can be expanded, and no controller binds one here.
pub(super) struct PersistentVolumeClaimResize;

impl AdmissionPlugin for PersistentVolumeClaimResize {
    fn validate(&self, claim: &Value, request: &RequestContext, _: &mut ErrorList) -> Result<(), Rejection> {
        let get_size = |claim: &Value| {
            to_quantity(claim.get_field("spec").get_field("resources").get_field("requests").get_field("storage"))
        };
        if request.resource == CLAIMS && request.old.is_some_and(|old| get_size(claim) > get_size(old)) {
            return Err(build_forbidden(claim, request, "Only bound persistent volume claims can be expanded"));
        }
        Ok(())
    }
}
