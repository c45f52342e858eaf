//! Run-time values.

mod equality;
mod error;
mod json;
mod list;
mod list_type;
mod map;
mod named_format;
mod opaque;
mod reflected;
mod semver;
mod val;

pub(crate) use error::fail;
pub use error::{EvalError, EvalErrorKind};
pub use list::{List, recover_unless_panic, try_any};
pub use map::Map;
pub use named_format::NamedFormat;
pub use opaque::{DynamicObject, ObjectPosition, Opaque};
pub use reflected::ReflectedType;
pub use semver::{PrereleaseIdentifier, Semver};
pub use val::{QuantityOrigin, Val};
