//! Shared foundations of CEL, the validator and the harness: JSON values, schemas, the release table, and ports of
//! the Go and apimachinery code that affects a verdict or a message.

pub mod bytes;
mod cache;
pub mod crd;
pub mod field_path;
pub mod go;
mod identity;
pub mod kubernetes;
pub mod object_meta;
pub mod release;
pub mod schema;
mod value;
mod version;

pub use cache::TextCache;
pub use identity::{GroupKind, GroupVersionKind, ObjectKey, ObjectView};
pub use release::{Capability, CapabilityCache, CapabilityTracker, Feature, GoVersion, Release};
pub use value::{List, Map, Str, Value};
pub use version::{Version, VersionError};
