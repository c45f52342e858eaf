//! What a default API server of each release serves. The files in `data/` are written by the `record_builtin_types`
//! example of `crdmatrix-cluster`, and are parsed on first use.

mod data_file;
mod fields;
mod kinds;
mod lifecycle;

pub use kinds::{ServedKind, is_built_in_group};
pub use lifecycle::UnservedReason;
