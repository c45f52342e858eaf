//! Finds the policies, bindings and params that apply to a request.

use std::sync::Arc;

use crdmatrix_core::{GroupKind, GroupVersionKind, ObjectView, Str, Value};

use super::attributes::{Attributes, with_stored_metadata};
use super::denial::{PolicyDenial, Unpredictable};
use super::matching::{MatchedVersion, match_resources, matches_labels};
use crate::admission::kinds::{get_param_kind, is_exempt_from_policies};
use crate::builtin::ServedKind;
use crate::rest::StoredObject;

/// A policy that matches the request through one binding.
pub(super) struct Invocation {
    pub(super) policy: Arc<StoredObject>,
    pub(super) binding: Arc<StoredObject>,
    pub(super) matched: MatchedVersion,
    /// The policy is evaluated once for each. A single null stands for no `paramRef`.
    pub(super) params: Result<Vec<Value>, ParamError>,
}

pub(super) enum ParamError {
    /// The server's message about the policy's `paramKind`.
    Policy(String),
    /// The server's message about the binding's `paramRef`.
    Binding(&'static str),
    Unpredictable(&'static str),
}

/// Returns the invocations in the order of the bindings' names. The server's order is random.
pub(super) fn list_invocations(
    [policy_kind, binding_kind]: [GroupKind; 2],
    attributes: &Attributes,
) -> Vec<Invocation> {
    if is_exempt_from_policies(attributes.get_kind().to_group_kind()) {
        return Vec::new();
    }
    let store = attributes.request.store;
    let match_binding = |binding: Arc<StoredObject>| {
        let binding_spec = binding.encoded.get_field("spec");
        let policy = store.get_object(policy_kind, "", binding_spec.get_str("policyName"))?;
        let matched = match_resources(policy.encoded.get_field("spec").get_field("matchConstraints"), attributes)?;
        let param_source = get_param_kind(&policy.encoded).map(|kind| ParamSource::resolve(kind, attributes));
        // An unknown `paramKind` fails whether or not the binding matches.
        if !matches!(param_source, Some(Err(_))) {
            match_resources(binding_spec.get_field("matchResources"), attributes)?;
        }
        let params = param_source.transpose().and_then(|source| match (source, binding_spec.get("paramRef")) {
            (Some(source), Some(param_ref)) => source.collect_params(param_ref, attributes),
            _ => Ok(vec![Value::Null]),
        });
        Some(Invocation { policy, binding, matched, params })
    };
    store.list_objects(binding_kind, "").into_iter().filter_map(match_binding).collect()
}

impl Invocation {
    pub(super) fn get_policy_spec(&self) -> &Value {
        self.policy.encoded.get_field("spec")
    }

    pub(super) fn ignores_failures(&self) -> bool {
        self.get_policy_spec().get_str("failurePolicy") == "Ignore"
    }

    /// Returns the denial for `detail`, which the policy's field at `field_path` caused.
    pub(super) fn build_denial(&self, field_path: &str, detail: String) -> PolicyDenial {
        let policy = ObjectView(&self.policy.encoded);
        PolicyDenial {
            policy_kind: policy.kind().into(),
            policy_name: policy.name().into(),
            binding_name: Some(ObjectView(&self.binding.encoded).name().into()),
            field_path: field_path.into(),
            detail,
            code: None,
        }
    }

    pub(super) fn build_unpredictable(&self, reason: impl Into<Str>) -> Unpredictable {
        let policy = ObjectView(&self.policy.encoded);
        Unpredictable(format!("{} '{}' cannot be evaluated offline: {}", policy.kind(), policy.name(), reason.into()))
    }

    /// Returns the denial for `error`, unless the policy ignores failures.
    pub(super) fn handle_param_error(&self, error: &ParamError) -> Result<Option<PolicyDenial>, Unpredictable> {
        let denial = match error {
            ParamError::Unpredictable(reason) => return Err(self.build_unpredictable(*reason)),
            ParamError::Policy(message) => PolicyDenial {
                binding_name: None,
                ..self.build_denial("spec.paramKind", format!("failed to configure policy: {message}"))
            },
            ParamError::Binding(message) => {
                self.build_denial("spec.paramKind", format!("failed to configure binding: {message}"))
            }
        };
        Ok((!self.ignores_failures()).then_some(denial))
    }
}

/// A `paramKind` that the server serves.
struct ParamSource<'a> {
    kind: GroupVersionKind<'a>,
    is_namespaced: bool,
}

impl<'a> ParamSource<'a> {
    fn resolve(kind: GroupVersionKind<'a>, attributes: &Attributes) -> Result<Self, ParamError> {
        let mut served_kinds = ServedKind::all().iter().filter(|served| served.group_version_kind() == kind);
        if let Some(served) = served_kinds.find(|served| attributes.capabilities.is_in_range(served.minors())) {
            return Ok(Self { kind, is_namespaced: served.is_namespaced() });
        }
        let defines_kind = |crd: &Arc<StoredObject>| {
            let spec = crd.encoded.get_field("spec");
            spec.get_str("group") == kind.group
                && spec.get_field("names").get_str("kind") == kind.kind
                && find_served_version(crd, kind.version).is_some()
        };
        match attributes.request.store.list_objects(GroupKind::CRD, "").into_iter().find(defines_kind) {
            Some(crd) => {
                let is_namespaced = crd.encoded.get_field("spec").get_str("scope") == "Namespaced";
                Ok(Self { kind, is_namespaced })
            }
            None => Err(ParamError::Policy(format!("failed to find resource referenced by paramKind: '{kind}'"))),
        }
    }

    fn collect_params(&self, param_ref: &Value, attributes: &Attributes) -> Result<Vec<Value>, ParamError> {
        let namespace = match (self.is_namespaced, param_ref.get_str("namespace"), attributes.get_namespace()) {
            (true, "", "") => {
                let message = "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources";
                return Err(ParamError::Binding(message));
            }
            (true, "", namespace) | (true, namespace, _) => namespace,
            (false, "", _) => "",
            (false, ..) => {
                return Err(ParamError::Binding(
                    "paramRef.namespace must not be provided for a cluster-scoped `paramKind`",
                ));
            }
        };
        let (store, kind) = (attributes.request.store, self.kind.to_group_kind());
        let params = match param_ref.get_str("name") {
            "" => {
                let mut params = store.list_objects(kind, namespace);
                params.retain(|param| matches_labels(param_ref.get_field("selector"), &param.encoded));
                params
            }
            name => Vec::from_iter(store.get_object(kind, namespace, name)),
        };
        if params.is_empty() && param_ref.get_str("parameterNotFoundAction") == "Deny" {
            return Err(ParamError::Binding("no params found for policy binding with `Deny` parameterNotFoundAction"));
        }
        params.iter().map(|param| self.read_param(&param.encoded)).collect()
    }

    /// Returns the stored object `param` in the API version of the `paramKind`.
    fn read_param(&self, param: &Value) -> Result<Value, ParamError> {
        if GroupVersionKind::from_object(param) != self.kind {
            return Err(ParamError::Unpredictable("a param is stored in another API version than its paramKind"));
        }
        Ok(with_stored_metadata(param.clone()))
    }
}

fn find_served_version<'a>(crd: &'a StoredObject, name: &str) -> Option<&'a Value> {
    let mut versions = crd.encoded.get_field("spec").get_field("versions").items().iter();
    versions.find(|version| version.get_str("name") == name && version.get_field("served").as_bool() == Some(true))
}
