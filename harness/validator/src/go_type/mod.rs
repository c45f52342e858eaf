//! The Go types that built-in kinds and every object's metadata are decoded into.

mod decode;
mod model;
mod tables;

pub(crate) use decode::Decoder;
pub(crate) use model::ZeroHandling;
pub use model::{GoField, GoStruct, GoType, ListIdentity};
pub use tables::{CUSTOM_RESOURCE_DEFINITION, OBJECT_META, SCHEMA};
