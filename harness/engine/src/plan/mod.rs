//! Plans which requests are sent, in which order, and how they are isolated. Both executors follow the same plan.

mod admission;
mod configuration;
mod crd_equivalence;
mod exported;
mod groups;
mod missing_crds;
mod model;
mod nearest;
mod object;
mod operation;
mod services;
#[cfg(test)]
mod tests;
pub mod upgrade;
mod upgrade_checks;
mod version_scopes;

pub use admission::AdmissionScope;
pub use crd_equivalence::is_same_definition;
pub use crdmatrix_validator::Operation;
pub(crate) use groups::matches_kind;
pub use missing_crds::can_be_custom;
pub use model::{Document, ManifestFile, ManifestSet, Plan, RequestGroup};
pub use nearest::{get_parent_directory, normalize_path};
pub use object::with_metadata;
pub(crate) use object::{needs_status_update, with_edited_versions};
pub use version_scopes::VersionScopes;
