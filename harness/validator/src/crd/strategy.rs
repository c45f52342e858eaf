//! The REST strategy for CustomResourceDefinitions.

use std::sync::Arc;

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::json;
use crdmatrix_core::{CapabilityTracker, Value};

use super::model::set_crd_defaults;
use super::schema::{self, LocatedSchema};
use super::{Crd, spec};
use crate::field_error::ErrorList;
use crate::field_manager::TypeRef;
use crate::go_type::{CUSTOM_RESOURCE_DEFINITION, Decoder};
use crate::rest::{Decoded, RequestContext, RestStrategy};
use crate::rules::compilation::StoredExpressions;
use crate::{Rejection, RuleCost, Verdict, edit};

/// The only API version of CustomResourceDefinition that is served.
pub(super) const API_VERSION: &str = "apiextensions.k8s.io/v1";

/// The default value creates a CRD.
#[derive(Clone, Default)]
pub(crate) struct CrdStrategy {
    /// The existing CRD in an update, with its compiled schemas.
    pub(super) old: Option<Arc<Crd>>,
    /// The Established condition of `old`.
    pub(super) is_established: bool,
}

impl PartialEq for CrdStrategy {
    fn eq(&self, other: &Self) -> bool {
        self.old.as_ref().map(Arc::as_ptr) == other.old.as_ref().map(Arc::as_ptr)
            && self.is_established == other.is_established
    }
}

/// A decoded CRD, ready for validation.
pub(crate) struct PreparedCrd {
    pub(super) crd: Arc<Crd>,
    schemas: Vec<LocatedSchema>,
    stored_expressions: StoredExpressions,
}

impl PreparedCrd {
    /// Returns the estimated costs of the rules of each schema.
    pub(crate) fn estimate_rule_costs(&self, capabilities: &CapabilityTracker) -> Vec<Vec<RuleCost>> {
        self.schemas.iter().map(|schema| schema.estimate_rule_costs(capabilities)).collect()
    }
}

impl RestStrategy for CrdStrategy {
    type Prepared = Arc<PreparedCrd>;

    const TRACKS_UPDATE_MANAGERS: bool = false;

    fn get_resource_name(&self) -> &str {
        "customresourcedefinitions.apiextensions.k8s.io"
    }

    fn is_namespaced(&self) -> bool {
        false
    }

    fn resets_status(&self) -> bool {
        true
    }

    fn get_type(&self) -> TypeRef<'_> {
        TypeRef::Go(&CUSTOM_RESOURCE_DEFINITION)
    }

    fn decode(&self, submitted: &Value, capabilities: &CapabilityTracker) -> Result<Decoded, String> {
        let mut decoder = Decoder::new(capabilities);
        let object = round_trip_crd(&mut decoder, submitted)?;
        Ok(Decoded { object, unknown_fields: decoder.unknown_fields })
    }

    fn convert_merged(&self, merged: Value, capabilities: &CapabilityTracker) -> Result<Value, String> {
        round_trip_crd(&mut Decoder::for_unstructured_conversion(capabilities), &merged)
    }

    fn set_defaults(&self, object: &mut Value, _capabilities: &CapabilityTracker) {
        set_crd_defaults(object);
    }

    fn prepare(&self, object: &mut Value, _: &RequestContext, _: &mut ErrorList) -> Result<Self::Prepared, Rejection> {
        edit::remove_field(object, "status");
        let old = self.old.as_deref();
        let crd = Arc::new(Crd::new(object.clone(), old));
        let mut stored_expressions = StoredExpressions::default();
        for validation in old.into_iter().flat_map(Crd::iter_validations) {
            stored_expressions.add_schema(&validation.root);
        }
        Ok(Arc::new(PreparedCrd { schemas: LocatedSchema::collect_from_crd(&crd, old), crd, stored_expressions }))
    }

    /// All validation is in this step, so that every release shares the parsed schemas and compiled rules.
    fn finish_validation(&self, _: &Value, prepared: &Self::Prepared, _: &RequestContext, errors: &mut ErrorList) {
        let old = self.old.as_deref().map(|crd| spec::OldCrd { crd, is_established: self.is_established });
        spec::validate_spec(&prepared.crd, old, errors);
        for schema in &prepared.schemas {
            schema.validate_schema(&prepared.stored_expressions, errors);
        }
    }

    fn warn(&self, _: &Value, prepared: &Self::Prepared, _: &RequestContext, errors: &mut ErrorList) {
        schema::warn_unrecognized_formats(&prepared.crd, self.old.as_deref(), errors);
        schema::warn_non_scalar_sets(&prepared.crd, self.old.as_deref(), errors);
    }

    /// A schema that all versions share is stored only once. Most CRDs pass on the size of their request alone.
    fn check_storage_size(
        &self,
        encoded: &Value,
        prepared: &Self::Prepared,
        max_body_bytes: usize,
        check_length: impl Fn(usize) -> Result<(), Rejection>,
    ) -> Result<(), Rejection> {
        /// The size of a new CRD's status, plus the overhead of the stored API version.
        const STATUS_BYTES: usize = 150;
        const MAX_DEFAULTED_BYTES: usize = 1024;
        if check_length(max_body_bytes + MAX_DEFAULTED_BYTES + STATUS_BYTES).is_ok() {
            return Ok(());
        }
        let crd = &prepared.crd;
        let duplicate_count = if crd.get_shared_field("schema").is_some() { crd.versions.len() - 1 } else { 0 };
        let duplicates = crd.versions.iter().take(duplicate_count);
        let duplicate_bytes =
            duplicates.map(|version| json::compute_marshaled_length(version.source.get_field("schema"))).sum();
        check_length(json::compute_marshaled_length(encoded).saturating_sub(duplicate_bytes) + STATUS_BYTES)
    }

    fn build_accepted_verdict(&self, _submitted: &Value, _stored: Value) -> Verdict {
        Verdict::accepted_without_object()
    }
}

fn round_trip_crd(decoder: &mut Decoder, value: &Value) -> Result<Value, String> {
    match decoder.round_trip_value(&CUSTOM_RESOURCE_DEFINITION, value, FieldPath::ROOT) {
        Ok(decoded) => Ok(decoded.unwrap_or_else(|| value.clone())),
        Err(error) => Err(error.to_string()),
    }
}
