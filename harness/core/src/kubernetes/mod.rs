//! The string formats, names and quantities that Kubernetes defines.

pub mod formats;
pub mod names;
pub mod quantity;
