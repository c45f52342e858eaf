//! What a built-in kind adds to the request pipeline.

use crdmatrix_core::{CapabilityTracker, Feature, GroupKind, ObjectKey, Value};

use super::{Cursor, groups};
use crate::Rejection;
use crate::go_type::GoType;
use crate::rest::StoreReader;

type EditFn = fn(&mut Value, &CapabilityTracker);

/// The defaults, conversions and registry strategy of one kind, in all of its versions. The functions are called in
/// the order of their fields. On an update, the last argument of type `Value` or `Cursor` is the stored object.
#[derive(Debug, Clone, Copy)]
pub(crate) struct KindStrategy {
    pub(crate) group_kind: GroupKind<'static>,
    /// True if `metadata.generation` starts at 1 and counts changes outside `metadata` and `status`.
    pub(crate) has_generation: bool,
    /// If set, `has_generation` applies only to the releases with this feature.
    pub(crate) generation_feature: Option<Feature>,
    /// True if a change to `metadata.annotations` also increments `metadata.generation`.
    pub(crate) counts_annotation_changes: bool,
    /// True if a create request may set `status`, which is otherwise reset.
    pub(crate) keeps_status_on_create: bool,
    /// Errors with the message of a conversion to the internal form that fails.
    pub(crate) check_conversion: fn(&Value) -> Result<(), String>,
    /// The `SetDefaults_*` functions. Defaults that OpenAPI publishes, such as `protocol: TCP`, are set afterwards.
    pub(crate) set_defaults: EditFn,
    /// Converts from the version in `apiVersion` to the form that is validated and stored.
    pub(crate) convert_to_internal: EditFn,
    /// The registry's `BeginCreate` and `BeginUpdate`, where a Service's addresses and ports are allocated.
    pub(crate) begin_write: fn(&mut Value, &WriteContext) -> Result<(), Rejection>,
    /// The warnings that `PrepareForCreate` adds, which an invalid object gets too.
    pub(crate) warn_before_create: fn(Cursor),
    pub(crate) prepare_for_create: EditFn,
    pub(crate) prepare_for_update: fn(&mut Value, &Value, &CapabilityTracker),
    pub(crate) validate: fn(Cursor),
    pub(crate) validate_update: fn(Cursor, Cursor),
    /// Called only for a valid object, like `warn_on_update` and `canonicalize`.
    pub(crate) warn_on_create: fn(Cursor),
    pub(crate) warn_on_update: fn(Cursor, Cursor),
    pub(crate) canonicalize: EditFn,
    /// Converts from the stored form to the version in `apiVersion`.
    pub(crate) convert_from_internal: EditFn,
    /// Returns the keys under which [`Self::begin_write`] of other objects can find the stored object.
    pub(crate) list_index_keys: fn(&Value) -> Vec<ObjectKey>,
}

/// What [`KindStrategy::begin_write`] can read.
pub(crate) struct WriteContext<'a> {
    pub(crate) go_type: &'static GoType,
    /// The stored object, on an update.
    pub(crate) old: Option<&'a Value>,

    pub(crate) store: &'a StoreReader<'a>,
    pub(crate) capabilities: &'a CapabilityTracker,
}

impl KindStrategy {
    /// Returns a strategy that only validates. Override its other fields with struct update syntax.
    pub(crate) const fn new(
        group: &'static str,
        kind: &'static str,
        validate: fn(Cursor),
        validate_update: fn(Cursor, Cursor),
    ) -> Self {
        Self {
            group_kind: GroupKind { group, kind },
            has_generation: false,
            generation_feature: None,
            counts_annotation_changes: false,
            keeps_status_on_create: false,
            check_conversion: |_| Ok(()),
            set_defaults: |_, _| {},
            convert_to_internal: |_, _| {},
            begin_write: |_, _| Ok(()),
            warn_before_create: |_| {},
            prepare_for_create: |_, _| {},
            prepare_for_update: |_, _, _| {},
            validate,
            validate_update,
            warn_on_create: |_| {},
            warn_on_update: |_, _| {},
            canonicalize: |_, _| {},
            convert_from_internal: |_, _| {},
            list_index_keys: |_| Vec::new(),
        }
    }

    pub(crate) fn find(group_kind: GroupKind) -> Option<&'static Self> {
        groups::STRATEGIES.iter().copied().flatten().find(|strategy| strategy.group_kind == group_kind)
    }
}
