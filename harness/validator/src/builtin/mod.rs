//! Built-in kinds: their types, and the defaults and validation of each API group.

mod bad_value;
mod catalog;
mod common;
mod cursor;
mod groups;
mod internal;
mod null_fields;
mod quantity_text;
mod rest_strategy;
mod storage_size;
mod strategy;
mod value_edit;
pub(crate) mod x509;

pub use catalog::{ServedKind, UnservedReason, is_built_in_group};
pub(crate) use common::{declare_struct, matches_selector, to_quantity};
use cursor::Cursor;

pub use groups::set_default_service_account;
pub(crate) use rest_strategy::BuiltInStrategy;
use strategy::{KindStrategy, WriteContext};
pub(crate) use value_edit::ValueEdit;
