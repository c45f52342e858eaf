//! The REST strategy for custom resources.

use std::sync::Arc;

use crdmatrix_core::{CapabilityTracker, ObjectView, Value};

use super::{Endpoint, deprecation, storage, validation};
use crate::crd::{Crd, Validation};
use crate::field_error::ErrorList;
use crate::field_manager::TypeRef;
use crate::rest::{AdmissionPhase, Decoded, RequestContext, RestStrategy, registry};
use crate::rules::coverage::RuleRecorder;
use crate::structural::defaults;
use crate::structural::embedded::MalformedMetadata;
use crate::{Rejection, Verdict, edit, metadata};

/// Handles one served version of a CRD.
#[derive(Clone)]
pub(crate) struct CustomResourceStrategy {
    crd: Arc<Crd>,
    version_index: usize,
    validation: Arc<Validation>,
    is_status_subresource: bool,
    rule_recorder: Option<RuleRecorder>,
}

impl PartialEq for CustomResourceStrategy {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.crd, &other.crd)
            && self.version_index == other.version_index
            && self.is_status_subresource == other.is_status_subresource
            && self.rule_recorder == other.rule_recorder
    }
}

impl CustomResourceStrategy {
    /// Errors with the server's response if it has no handler for `api_version`.
    pub(crate) fn new(
        crd: &Arc<Crd>,
        api_version: &str,
        rule_recorder: Option<RuleRecorder>,
    ) -> Result<Self, Rejection> {
        let version_index = crd
            .find_version_index(api_version)
            .filter(|&index| crd.versions[index].has_flag("served"))
            .ok_or_else(Verdict::not_served)?;
        let validation = crd.versions[version_index].validation.clone().ok_or_else(Verdict::not_served)?;
        if !crd.can_be_served() {
            return Err(Verdict::rejected(500, "Internal error occurred: error resolving resource").into());
        }
        Ok(Self { crd: crd.clone(), version_index, validation, is_status_subresource: false, rule_recorder })
    }

    /// Returns the strategy of the status subresource, if the version has one.
    pub(crate) fn to_status_strategy(&self) -> Option<Self> {
        self.resets_status().then(|| Self { is_status_subresource: true, ..self.clone() })
    }

    /// Errors with a skipped verdict if the server would call the conversion webhook to read `old` for an update.
    pub(crate) fn check_update_without_webhook(&self, old: &Value) -> Result<(), Rejection> {
        let version = self.get_endpoint().version;
        let is_in_storage_version = version.has_flag("storage") && version.api_version == ObjectView(old).api_version();
        if self.crd.has_conversion_webhook() && !is_in_storage_version {
            return Err(Verdict::skipped("the result depends on the conversion webhook, which is never called").into());
        }
        Ok(())
    }

    fn get_endpoint(&self) -> Endpoint<'_> {
        Endpoint { version: &self.crd.versions[self.version_index], validation: &self.validation }
    }
}

impl RestStrategy for CustomResourceStrategy {
    type Prepared = ();

    fn get_resource_name(&self) -> &str {
        self.crd.name()
    }

    fn is_namespaced(&self) -> bool {
        self.crd.is_namespaced
    }

    fn is_status_subresource(&self) -> bool {
        self.is_status_subresource
    }

    fn resets_status(&self) -> bool {
        !self.is_status_subresource && self.get_endpoint().version.get_subresource("status").is_some()
    }

    fn get_type(&self) -> TypeRef<'_> {
        TypeRef::from_resource_schema(&self.validation.root)
    }

    fn resolve_type(&self, api_version: &str) -> Option<TypeRef<'_>> {
        Some(TypeRef::from_resource_schema(Endpoint::from_api_version(&self.crd, api_version)?.get_schema()))
    }

    fn get_deprecation_warning(&self, _capabilities: &CapabilityTracker) -> Option<String> {
        deprecation::get_deprecation_warning(&self.crd, self.get_endpoint().version)
    }

    fn decode(&self, submitted: &Value, capabilities: &CapabilityTracker) -> Result<Decoded, String> {
        let schema = self.validation.get_serving_schema(capabilities);
        let (object, unknown_fields) =
            storage::coerce_resource(schema, submitted, MalformedMetadata::Reject, capabilities)?;
        Ok(Decoded { object, unknown_fields })
    }

    fn set_defaults(&self, object: &mut Value, capabilities: &CapabilityTracker) {
        let schema = self.validation.get_serving_schema(capabilities);
        edit::update_value(object, |object| defaults::apply_defaults(schema, object));
    }

    fn prepare(&self, object: &mut Value, request: &RequestContext, errors: &mut ErrorList) -> Result<(), Rejection> {
        if let Some(old) = request.old.filter(|_| self.is_status_subresource) {
            // The errors so far concern the submitted metadata, which is discarded.
            errors.causes.clear();
            *object = registry::with_status_of(old, object);
            return Ok(());
        }
        if self.resets_status() {
            registry::reset_status(object, request.old);
        }
        if let Some(old) = request.old {
            update_generation(object, old);
        }
        Ok(())
    }

    fn validate(&self, object: &Value, request: &RequestContext, errors: &mut ErrorList) {
        match request.old.filter(|_| self.is_status_subresource) {
            Some(old) => validation::validate_status_update(object, old, self.get_endpoint(), errors),
            None => validation::validate_custom_resource(object, request.old, self.get_endpoint(), errors),
        }
    }

    fn finish_validation(&self, object: &Value, (): &(), request: &RequestContext, errors: &mut ErrorList) {
        validation::validate_rules(object, request, self.get_endpoint(), self.rule_recorder.as_ref(), errors);
    }

    fn warn(&self, object: &Value, (): &(), request: &RequestContext, errors: &mut ErrorList) {
        let old = request.old.unwrap_or(&Value::Null);
        metadata::warn_unqualified_finalizers(ObjectView(object).metadata(), ObjectView(old).metadata(), errors);
    }

    fn list_equivalent_versions(&self, _capabilities: &CapabilityTracker) -> Vec<String> {
        self.crd.versions.iter().map(|version| version.api_version.to_string()).collect()
    }

    fn convert_for_admission(
        &self,
        object: &Value,
        _phase: AdmissionPhase,
        api_version: &str,
        capabilities: &CapabilityTracker,
    ) -> Option<Value> {
        if self.crd.has_conversion_webhook() && ObjectView(object).api_version() != api_version {
            return None;
        }
        storage::convert_version(object, Endpoint::from_api_version(&self.crd, api_version)?, capabilities).ok()
    }

    fn encode_for_storage(&self, object: &Value, capabilities: &CapabilityTracker) -> Result<Value, Rejection> {
        storage::encode_for_storage(&self.crd, object, capabilities)
    }

    fn decode_from_storage(
        &self,
        encoded: &Value,
        capabilities: &CapabilityTracker,
    ) -> Result<Option<Value>, Rejection> {
        storage::decode_from_storage(&self.crd, encoded, self.get_endpoint(), capabilities)
    }

    fn build_accepted_verdict(&self, submitted: &Value, stored: Value) -> Verdict {
        if self.is_status_subresource {
            Verdict::accepted_status(submitted, stored)
        } else {
            Verdict::accepted(submitted, stored)
        }
    }
}

/// The server takes a resource with a top-level `items` array for a list, and fails to write the response.
pub(crate) fn reject_list_response(verdict: Verdict) -> Verdict {
    if !matches!(verdict.stored.as_ref().and_then(|object| object.get("items")), Some(Value::List(_))) {
        return verdict;
    }
    let message = "*unstructured.Unstructured is not a list: no Items field in this object";
    Verdict { warnings: verdict.warnings, ..Verdict::rejected(500, message) }
}

/// Increments `generation` on any change outside `metadata`, even a reordering. Root rules compare it too.
fn update_generation(object: &mut Value, old: &Value) {
    let [new_contents, old_contents] =
        [&*object, old].map(|value| value.entries().iter().filter(|(name, _)| name != "metadata"));
    let generation = ObjectView(old).metadata().get_field("generation").as_int().unwrap_or(1)
        + i64::from(new_contents.ne(old_contents));
    edit::update_map_field(object, "metadata", |metadata| metadata.insert("generation", generation));
}
