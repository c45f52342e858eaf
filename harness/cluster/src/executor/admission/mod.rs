//! Puts a document's admission scope in force on a server that crdmatrix started, and removes it again.

mod barriers;
mod installer;
mod param_sentinels;
mod policies;
mod policy_rewrite;
mod scope;
mod sentinel;

pub(super) use installer::AdmissionState;
pub(super) use scope::{defer_namespace_creation, enter_scope, force_delete_object, leave_scope, record_change};
