//! Fields whose values cannot be known: SOPS ciphertexts and unresolved variables. A placeholder is sent for each, so
//! that the rest of the document is validated.

mod fields;
mod placeholders;
mod verdicts;

pub use fields::UncheckedFields;
pub(super) use fields::{CIPHERTEXT_PREFIX, format_marker, format_note, has_marker, is_ciphertext_marker};
pub(crate) use placeholders::fit_placeholders;
pub(crate) use verdicts::remove_placeholder_errors;
