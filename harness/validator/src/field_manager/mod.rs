//! Server-side apply by a single manager: type validation, merging, and pruning of fields that are no longer applied.

mod apply;
mod apply_configuration;
mod error;
mod fieldset;
mod live;
mod managed_fields;
mod merge;
mod path_element;
mod prune;
mod typed_value;
mod types;
mod validate;
mod version;

pub(crate) use apply::apply_patch;
pub(crate) use apply_configuration::merge_apply_configuration;
use error::ApplyError;
pub use error::MAX_TYPED_ERRORS;
pub(crate) use live::LiveObject;
pub(crate) use managed_fields::ManagedFields;
pub(crate) use typed_value::{TypedValue, format_object_identity};
pub(crate) use types::TypeRef;
