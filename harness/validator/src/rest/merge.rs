//! The first steps of a request: apply or create, then default.

use crdmatrix_core::{CapabilityTracker, GroupVersionKind, ObjectView, Value};

use super::store::LazyManagedFields;
use super::{Mode, RestStrategy, registry, warnings};
use crate::field_error::ErrorList;
use crate::field_manager::{self, LiveObject, ManagedFields};
use crate::{Rejection, Verdict};

/// The defaulted object that a request asks the server to store.
pub(super) struct Merged {
    pub(super) object: Value,
    /// The managed fields before and after an update.
    pub(super) managed_fields: Option<[ManagedFields; 2]>,
}

/// Combines the request body `submitted` with `old`, the existing object and its managed fields.
pub(super) fn merge_request(
    strategy: &impl RestStrategy,
    mode: Mode,
    submitted: &Value,
    old: Option<(&Value, ManagedFields)>,
    errors: &mut ErrorList,
) -> Result<Merged, Rejection> {
    let resolve_type = |api_version: &str| strategy.resolve_type(api_version);
    let converted = old.as_ref().filter(|_| mode == Mode::Apply).and_then(|(value, _)| strategy.convert_live(value));
    let live = old.as_ref().map(|(value, managed_fields)| LiveObject {
        value: converted.as_ref().unwrap_or(value),
        managed_fields,
        resolve_type: &resolve_type,
    });
    let (object, new_managed_fields) = match mode {
        Mode::Apply => apply_patch(strategy, submitted, live, errors.capabilities)?,
        Mode::Create => {
            let object = decode_object(strategy, submitted, errors)?;
            let managed_fields = live.map(|live| {
                let written = strategy.is_status_subresource().then(|| registry::with_status_of(live.value, &object));
                live.track_update(strategy.to_typed_value(written.as_ref().unwrap_or(&object)), errors.capabilities)
            });
            (object, managed_fields)
        }
    };
    let managed_fields = old.zip(new_managed_fields).map(|((_, before), after)| [before, after]);
    Ok(Merged { object, managed_fields })
}

fn apply_patch(
    strategy: &impl RestStrategy,
    patch: &Value,
    live: Option<LiveObject>,
    capabilities: &CapabilityTracker,
) -> Result<(Value, Option<ManagedFields>), Rejection> {
    let old = live.as_ref().map(|live| live.value);
    let (merged, managed_fields) = field_manager::apply_patch(strategy.to_typed_value(patch), live, capabilities)?;
    let mut object = strategy.convert_merged(merged, capabilities).map_err(|error| {
        let (identity, target) = (field_manager::format_object_identity(patch), GroupVersionKind::from_object(patch));
        let context = format!("failed to convert new object ({identity}) to proper version");
        Verdict::rejected(500, format!("{context}: unable to convert unstructured object to {target}: {error}"))
    })?;
    // A no-op apply continues with the object as it was read, which may have another version's defaults.
    if old != Some(&object) {
        strategy.set_defaults(&mut object, capabilities);
    }
    Ok((object, managed_fields))
}

fn decode_object(strategy: &impl RestStrategy, submitted: &Value, errors: &mut ErrorList) -> Result<Value, Rejection> {
    let mut decoded = strategy.decode(submitted, errors.capabilities).map_err(|error| {
        let GroupVersionKind { version, kind, .. } = ObjectView(submitted).group_version_kind();
        Verdict::rejected(400, format!("{kind} in version \"{version}\" cannot be handled as a {kind}: {error}"))
    })?;
    errors.warnings.extend(warnings::format_unknown_field_warnings(decoded.unknown_fields));
    strategy.set_defaults(&mut decoded.object, errors.capabilities);
    Ok(decoded.object)
}

impl Merged {
    /// Returns the managed fields to store with the object.
    pub(super) fn defer_managed_fields<S: RestStrategy>(
        &self,
        strategy: &S,
        mode: Mode,
        submitted: &Value,
    ) -> LazyManagedFields {
        if let Some([_, updated]) = self.managed_fields.as_ref().filter(|_| S::TRACKS_UPDATE_MANAGERS) {
            let updated = updated.clone();
            return Box::new(move |_| updated.clone());
        }
        let strategy = strategy.clone();
        match mode {
            Mode::Apply => {
                let patch = submitted.clone();
                Box::new(move |capabilities| ManagedFields {
                    applier: strategy.to_typed_value(&patch).compute_apply_entry(capabilities),
                    updaters: Vec::new(),
                })
            }
            Mode::Create if S::TRACKS_UPDATE_MANAGERS => {
                let object = self.object.clone();
                Box::new(move |capabilities| {
                    let creator = strategy.to_typed_value(&object).compute_create_entry(capabilities);
                    ManagedFields { applier: None, updaters: Vec::from_iter(creator.ok().flatten()) }
                })
            }
            Mode::Create => Box::new(|_| ManagedFields::default()),
        }
    }
}
