//! CRDs from outside the input: downloaded sources, their lock file and cache, and catalogs of JSON Schemas.

mod catalog;
mod download;
mod error;
mod load;
mod lock;
mod missing;
mod network;
mod source;
mod store;
mod url;

pub use catalog::Catalog;
pub(crate) use catalog::convert_root_schema;
pub use error::SourceError;
pub use lock::{LOCK_FILE_NAME, Lock, Pin};
pub(crate) use missing::add_missing_crds;
pub use network::Network;
pub use source::CrdSource;
pub use store::{SourceStore, get_cache_root};
pub use url::Url;
