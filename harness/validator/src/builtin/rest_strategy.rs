//! Runs a built-in kind's [`KindStrategy`] in the request pipeline.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::json;
use crdmatrix_core::{CapabilityTracker, Feature, Map, ObjectKey, ObjectView, Str, Value};

use super::common::are_values_equal;
use super::cursor::Validation;
use super::{Cursor, KindStrategy, ServedKind, ValueEdit, WriteContext, null_fields, storage_size};
use crate::field_error::ErrorList;
use crate::field_manager;
use crate::field_manager::TypeRef;
use crate::go_type::Decoder;
use crate::rest::{AdmissionPhase, Decoded, RequestContext, RestStrategy, registry};
use crate::{Mode, Rejection, Verdict, metadata};

/// The variants of a step for a create and for an update.
type CursorFns = (fn(Cursor), fn(Cursor, Cursor));

/// One built-in kind in one API version.
///
/// Its type covers every release, and a field that only some have is looked up through the capability tracker. The
/// type data that a result depends on is therefore part of its cache key.
#[derive(Clone, Copy)]
pub(crate) struct BuiltInStrategy {
    kind: &'static ServedKind,
    strategy: &'static KindStrategy,
}

impl PartialEq for BuiltInStrategy {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.kind, other.kind)
    }
}

impl BuiltInStrategy {
    /// Errors with the verdict if `kind` does not support the verb of `mode`, or has no [`KindStrategy`].
    pub(crate) fn new(kind: &'static ServedKind, mode: Mode) -> Result<Self, Rejection> {
        if !if mode == Mode::Apply { kind.supports_patch } else { kind.supports_create } {
            return Err(
                Verdict::rejected(405, "the server does not allow this method on the requested resource").into()
            );
        }
        match KindStrategy::find(kind.group_version_kind().to_group_kind()) {
            Some(strategy) => Ok(Self { kind, strategy }),
            None => Err(Verdict::skipped("this built-in kind has no offline validation; use `crdmatrix run`").into()),
        }
    }

    fn round_trip(&self, decoder: &mut Decoder, value: &Value) -> Result<Value, String> {
        match decoder.round_trip_value(self.kind.get_type(), value, FieldPath::ROOT) {
            Ok(decoded) => Ok(decoded.unwrap_or_else(|| value.clone())),
            Err(error) => Err(error.to_string()),
        }
    }

    /// Runs `decoder` over an object that was decoded before, and so cannot fail to decode.
    fn normalize(&self, mut decoder: Decoder, object: &mut Value) {
        if let Ok(normalized) = self.round_trip(&mut decoder, object) {
            *object = normalized;
        }
    }

    fn run_validation(
        &self,
        object: &Value,
        old: Option<&Value>,
        (on_create, on_update): CursorFns,
        request: &RequestContext,
        errors: &mut ErrorList,
    ) {
        let validation = Validation::new(self.kind.get_type(), errors.capabilities, request.store, request.submitted);
        match old {
            Some(old) => on_update(validation.create_cursor(object), validation.create_cursor(old)),
            None => on_create(validation.create_cursor(object)),
        }
        validation.move_results_to(errors);
    }

    /// Returns `metadata.generation` of `object`, which is ready for validation.
    fn compute_generation(
        &self,
        object: &Value,
        old: Option<&Value>,
        submitted: &Value,
        capabilities: &CapabilityTracker,
    ) -> i64 {
        let has_generation = self.strategy.has_generation
            && self.strategy.generation_feature.is_none_or(|feature| capabilities.is_enabled(feature));
        let get_generation = |object| ObjectView(object).metadata().get_field("generation").as_int().unwrap_or(0);
        match old {
            None if has_generation => 1,
            None => get_generation(submitted),
            Some(old) => {
                let is_changed = |(name, value): &(Str, Value)| {
                    !matches!(name.as_str(), "metadata" | "status") && !are_values_equal(value, old.get_field(name))
                };
                let [annotations, old_annotations] =
                    [object, old].map(|object| ObjectView(object).metadata().get_field("annotations"));
                let is_incremented = has_generation && object.entries().iter().any(is_changed)
                    || self.strategy.counts_annotation_changes && !are_values_equal(annotations, old_annotations);
                get_generation(old).saturating_add(is_incremented.into())
            }
        }
    }
}

impl RestStrategy for BuiltInStrategy {
    /// The internal form of the old object.
    type Prepared = Option<Value>;

    fn get_resource_name(&self) -> &str {
        self.kind.get_resource_name()
    }

    fn is_namespaced(&self) -> bool {
        self.kind.is_namespaced()
    }

    fn resets_status(&self) -> bool {
        self.kind.has_status_subresource
    }

    fn get_type(&self) -> TypeRef<'_> {
        TypeRef::Go(self.kind.get_type())
    }

    fn get_deprecation_warning(&self, _capabilities: &CapabilityTracker) -> Option<String> {
        self.kind.deprecation_warning().map(str::to_owned)
    }

    fn complete_body(&self, body: &mut Value) {
        super::set_default_service_account(body);
    }

    fn decode(&self, submitted: &Value, capabilities: &CapabilityTracker) -> Result<Decoded, String> {
        let mut decoder = Decoder::new(capabilities);
        let object = self.round_trip(&mut decoder, submitted)?;
        (self.strategy.check_conversion)(&object)?;
        Ok(Decoded { object, unknown_fields: decoder.unknown_fields })
    }

    fn convert_live(&self, old: &Value) -> Option<Value> {
        null_fields::add_null_fields(self.kind.get_type(), old)
    }

    fn convert_merged(&self, merged: Value, capabilities: &CapabilityTracker) -> Result<Value, String> {
        self.round_trip(&mut Decoder::for_unstructured_conversion(capabilities), &merged)
    }

    fn set_defaults(&self, object: &mut Value, capabilities: &CapabilityTracker) {
        (self.strategy.set_defaults)(object, capabilities);
        self.normalize(Decoder::new(capabilities).with_defaults(), object);
    }

    fn prepare(
        &self,
        object: &mut Value,
        request: &RequestContext,
        errors: &mut ErrorList,
    ) -> Result<Self::Prepared, Rejection> {
        let (strategy, capabilities) = (self.strategy, errors.capabilities);
        (strategy.check_conversion)(object).map_err(|error| {
            let identity = field_manager::format_object_identity(object);
            Verdict::rejected(500, format!("failed to convert to unversioned ({identity}): {error}"))
        })?;
        let mut old = request.old.cloned();
        for object in old.iter_mut().chain([&mut *object]) {
            (strategy.convert_to_internal)(object, capabilities);
        }
        let context =
            WriteContext { go_type: self.kind.get_type(), old: old.as_ref(), store: request.store, capabilities };
        (strategy.begin_write)(object, &context)?;
        match &old {
            Some(old) => {
                if self.resets_status() {
                    registry::reset_status(object, Some(old));
                }
                (strategy.prepare_for_update)(object, old, capabilities);
            }
            None => {
                if self.resets_status() && !strategy.keeps_status_on_create {
                    object.set_field("status", Map::new());
                }
                self.run_validation(object, None, (strategy.warn_before_create, |_, _| {}), request, errors);
                (strategy.prepare_for_create)(object, capabilities);
            }
        }
        let generation = self.compute_generation(object, old.as_ref(), request.submitted, capabilities);
        object.edit_or_insert("metadata", |metadata| metadata.set_field("generation", generation));
        Ok(old)
    }

    fn finish_validation(
        &self,
        object: &Value,
        old: &Self::Prepared,
        request: &RequestContext,
        errors: &mut ErrorList,
    ) {
        if old.is_some() {
            metadata::validate_common_update_fields(ObjectView(object).metadata(), errors);
        }
        self.run_validation(
            object,
            old.as_ref(),
            (self.strategy.validate, self.strategy.validate_update),
            request,
            errors,
        );
        if old.is_none() && errors.causes.is_empty() {
            let (metadata, path) = (ObjectView(object).metadata(), FieldPath::new("metadata"));
            metadata::validate_object_meta(metadata, &metadata::validate_path_segment_name, path, errors);
        }
        // The filter that hands errors over to declarative validation also removes duplicates.
        if errors.causes.len() > 1 && errors.capabilities.is_enabled(Feature::DeclarativeValidationBeta) {
            let mut reported = foldhash::HashSet::default();
            errors.causes.retain(|cause| reported.insert((cause.field.clone(), cause.message.clone())));
        }
    }

    fn warn(&self, object: &Value, old: &Self::Prepared, request: &RequestContext, errors: &mut ErrorList) {
        self.run_validation(
            object,
            old.as_ref(),
            (self.strategy.warn_on_create, self.strategy.warn_on_update),
            request,
            errors,
        );
    }

    fn list_equivalent_versions(&self, capabilities: &CapabilityTracker) -> Vec<String> {
        // Only Event has the same name in two groups, and both serve the same objects.
        let is_equivalent = |other: &&ServedKind| {
            other.plural() == self.kind.plural()
                && !std::ptr::eq(*other, self.kind)
                && capabilities.is_in_range(other.minors())
        };
        ServedKind::all()
            .iter()
            .filter(is_equivalent)
            .map(|other| other.group_version_kind().to_api_version())
            .collect()
    }

    fn convert_for_admission(
        &self,
        object: &Value,
        phase: AdmissionPhase,
        api_version: &str,
        capabilities: &CapabilityTracker,
    ) -> Option<Value> {
        let mut object = object.clone();
        match phase {
            AdmissionPhase::Mutating => (self.strategy.convert_to_internal)(&mut object, capabilities),
            AdmissionPhase::Validating => (self.strategy.canonicalize)(&mut object, capabilities),
        }
        object.set_field("apiVersion", api_version);
        (self.strategy.convert_from_internal)(&mut object, capabilities);
        let identity = ObjectView(&object).group_version_kind();
        let is_target =
            |kind: &&ServedKind| kind.group_version_kind() == identity && capabilities.is_in_range(kind.minors());
        let is_own_version = identity == self.kind.group_version_kind();
        let kind = if is_own_version { self.kind } else { ServedKind::all().iter().find(is_target)? };
        Self { kind, ..*self }.normalize(Decoder::new(capabilities).without_empty_collections(), &mut object);
        Some(object)
    }

    fn encode_for_storage(&self, object: &Value, capabilities: &CapabilityTracker) -> Result<Value, Rejection> {
        let mut object = object.clone();
        (self.strategy.canonicalize)(&mut object, capabilities);
        (self.strategy.convert_from_internal)(&mut object, capabilities);
        self.normalize(Decoder::new(capabilities).without_empty_collections(), &mut object);
        Ok(object)
    }

    fn check_storage_size(
        &self,
        encoded: &Value,
        _old: &Self::Prepared,
        _max_body_bytes: usize,
        check_length: impl Fn(usize) -> Result<(), Rejection>,
    ) -> Result<(), Rejection> {
        // The JSON length is cheaper to compute, and larger.
        check_length(json::compute_marshaled_length(encoded))
            .or_else(|_| check_length(storage_size::estimate_protobuf_length(self.kind.get_type(), encoded)))
    }

    fn list_index_keys(&self, encoded: &Value) -> Vec<ObjectKey> {
        (self.strategy.list_index_keys)(encoded)
    }

    fn decode_from_storage(
        &self,
        encoded: &Value,
        capabilities: &CapabilityTracker,
    ) -> Result<Option<Value>, Rejection> {
        let (mut object, identity) = (encoded.clone(), self.kind.group_version_kind());
        if ObjectView(encoded).group_version_kind() != identity {
            (self.strategy.convert_to_internal)(&mut object, capabilities);
            object.set_field("apiVersion", identity.to_api_version());
            (self.strategy.convert_from_internal)(&mut object, capabilities);
        }
        (self.strategy.set_defaults)(&mut object, capabilities);
        self.normalize(Decoder::new(capabilities).with_defaults().without_empty_collections(), &mut object);
        Ok(Some(object))
    }
}
