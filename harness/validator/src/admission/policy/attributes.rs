//! The request, as policies see it.

use std::cell::{OnceCell, RefCell};

use crdmatrix_core::{CapabilityTracker, GroupVersionKind, Map, ObjectView, Str, Value};

use super::null_fields::insert_null_fields;
use crate::admission::kinds::NAMESPACE;
use crate::admission::user::get_user_info;
use crate::builtin::{ServedKind, ValueEdit};
use crate::rest::{AdmissionPhase, Mode, RequestContext};

/// Fixed substitutes for the metadata that the server generates. Each is set on every stored object.
const GENERATED_METADATA: [(&str, &str); 2] =
    [("uid", "00000000-0000-4000-8000-000000000000"), ("creationTimestamp", "2030-01-01T00:00:00Z")];

/// Upstream's `admission.Attributes`.
pub(super) struct Attributes<'a> {
    pub(super) request: &'a RequestContext<'a>,
    pub(super) capabilities: &'a CapabilityTracker,
    /// The object at the start of this plugin.
    pub(super) object: &'a Value,
    /// If set, receives the field path and the cost of each evaluated expression.
    pub(super) costs: Option<RefCell<Vec<(Str, u64)>>>,
    phase: AdmissionPhase,
    namespace_object: OnceCell<Value>,
}

/// The values of `object`, `oldObject` and `request` in one API version.
#[derive(Clone)]
pub(super) struct VersionedAttributes {
    pub(super) object: Value,
    pub(super) old_object: Value,
    pub(super) request: Value,
}

impl<'a> Attributes<'a> {
    pub(super) fn new(
        object: &'a Value,
        phase: AdmissionPhase,
        request: &'a RequestContext<'a>,
        capabilities: &'a CapabilityTracker,
    ) -> Self {
        Self { request, capabilities, object, costs: None, phase, namespace_object: OnceCell::new() }
    }

    pub(super) fn get_kind(&self) -> GroupVersionKind<'a> {
        GroupVersionKind::from_object(self.request.submitted)
    }

    pub(super) fn get_plural(&self) -> &'a str {
        self.request.resource.split('.').next().unwrap_or_default()
    }

    pub(super) fn get_name(&self) -> &'a str {
        ObjectView(self.object).name()
    }

    pub(super) fn get_operation(&self) -> &'static str {
        if self.request.old.is_some() { "UPDATE" } else { "CREATE" }
    }

    pub(super) fn is_for_namespace(&self) -> bool {
        self.get_kind().to_group_kind() == NAMESPACE
    }

    /// Returns the namespace of the request's URL. A Namespace counts as being in itself.
    pub(super) fn get_namespace(&self) -> &'a str {
        if self.is_for_namespace() { self.get_name() } else { ObjectView(self.request.submitted).namespace() }
    }

    /// Returns `namespaceObject`: null for a cluster-scoped object, and an unlabelled Namespace if the input has none.
    pub(super) fn get_namespace_object(&self) -> &Value {
        self.namespace_object.get_or_init(|| {
            let name = self.get_namespace();
            if !self.request.kind.is_namespaced() {
                return Value::Null;
            }
            let mut namespace = match self.request.store.get_object(NAMESPACE, "", name) {
                Some(stored) => stored.encoded.clone(),
                None => build_default_namespace(name),
            };
            namespace.remove_field("apiVersion");
            namespace.remove_field("kind");
            with_stored_metadata(namespace)
        })
    }

    /// Returns the request in `version` of its kind, or `None` if the conversion cannot be predicted.
    pub(super) fn convert_to_version(&self, version: &str) -> Option<VersionedAttributes> {
        let (kind, capabilities) = (self.request.kind, self.capabilities);
        let api_version = GroupVersionKind { version, ..self.get_kind() }.to_api_version();
        let object = kind.convert_for_admission(self.object, self.phase, &api_version, capabilities)?;
        let old_object = match self.request.old {
            Some(old) => {
                let converted =
                    kind.convert_for_admission(old, AdmissionPhase::Mutating, &api_version, capabilities)?;
                with_null_fields(with_stored_metadata(converted), old, capabilities)
            }
            None => Value::Null,
        };
        let object = match (self.request.old, self.phase) {
            (Some(_), _) => with_stored_metadata(object),
            (None, AdmissionPhase::Validating) => with_metadata(object, &GENERATED_METADATA),
            (None, AdmissionPhase::Mutating) => object,
        };
        let object = with_null_fields(object, self.object, capabilities);
        Some(VersionedAttributes { object, old_object, request: self.build_admission_request(version) })
    }

    /// Removes from the mutated `object` the substitutes that [`Self::convert_to_version`] added.
    pub(super) fn remove_generated_metadata(&self, object: &mut Value) {
        let original = ObjectView(self.object).metadata();
        object.edit_or_insert("metadata", |metadata| {
            for field in ["uid", "creationTimestamp", "resourceVersion"] {
                match original.get(field) {
                    Some(value) => metadata.set_field(field, value.clone()),
                    None => drop(metadata.remove_field(field)),
                }
            }
        });
    }

    fn build_admission_request(&self, version: &str) -> Value {
        let identity = self.get_kind();
        let qualify = |version: &str, key: &str, name: &str| {
            Value::Map(Map::from_iter([
                ("group", identity.group.into()),
                ("version", version.into()),
                (key, name.into()),
            ]))
        };
        let options_kind = if self.request.old.is_some() { "UpdateOptions" } else { "CreateOptions" };
        let mut options = vec![("apiVersion", "meta.k8s.io/v1"), ("kind", options_kind)];
        options.extend_from_slice(match self.request.mode {
            Mode::Apply => &[("fieldManager", "kubectl"), ("fieldValidation", "Strict")],
            Mode::Create => &[("fieldManager", "crdmatrix")],
        });
        let mut request = Map::from_iter([
            ("uid", "".into()),
            ("kind", qualify(version, "kind", identity.kind)),
            ("resource", qualify(version, "resource", self.get_plural())),
            ("requestKind", qualify(identity.version, "kind", identity.kind)),
            ("requestResource", qualify(identity.version, "resource", self.get_plural())),
            ("operation", self.get_operation().into()),
            ("userInfo", get_user_info(self.request)),
            ("object", Value::Null),
            ("oldObject", Value::Null),
            ("dryRun", false.into()),
            ("options", Map::from_iter(options.into_iter().map(|(key, value)| (key, value.into()))).into()),
        ]);
        let subresource = self.request.kind.get_subresource();
        for (field, value) in [
            ("name", self.get_name()),
            ("namespace", self.get_namespace()),
            ("subResource", subresource),
            ("requestSubResource", subresource),
        ] {
            if !value.is_empty() {
                request.insert(field, value);
            }
        }
        request.into()
    }
}

/// Returns `object` with the fields that Go serializes as null. `original` is the object before its conversion.
pub(super) fn with_null_fields(mut object: Value, original: &Value, capabilities: &CapabilityTracker) -> Value {
    if let Some(kind) = ServedKind::find_newest(GroupVersionKind::from_object(&object)) {
        insert_null_fields(&mut object, original, kind.get_type(), capabilities);
    }
    object
}

fn with_metadata(mut object: Value, fields: &[(&str, &str)]) -> Value {
    object.edit_or_insert("metadata", |metadata| {
        fields.iter().for_each(|&(field, value)| metadata.set_field(field, value))
    });
    object
}

/// Returns `object` with the metadata that it has when it is read from storage.
pub(super) fn with_stored_metadata(object: Value) -> Value {
    with_metadata(with_metadata(object, &GENERATED_METADATA), &[("resourceVersion", "1")])
}

fn build_default_namespace(name: &str) -> Value {
    let wrap = |key: &str, value: Value| Value::Map(Map::from_iter([(key, value)]));
    let metadata =
        Map::from_iter([("name", name.into()), ("labels", wrap("kubernetes.io/metadata.name", name.into()))]);
    Value::Map(Map::from_iter([
        ("metadata", metadata.into()),
        ("spec", wrap("finalizers", vec!["kubernetes".into()].into())),
        ("status", wrap("phase", "Active".into())),
    ]))
}
