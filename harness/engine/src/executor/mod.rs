//! The common interface of the offline validator and real API servers.

mod installed_scopes;
mod interface;
mod offline;

pub(crate) use installed_scopes::InstalledScopes;
pub(crate) use interface::unwrap_or_skipped;
pub use interface::{PlanExecutor, ServerExecutor, VersionResults};
pub use offline::OfflineExecutor;
