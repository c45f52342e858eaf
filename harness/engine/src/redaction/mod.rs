//! Keeps the values of Secrets out of every output.
//!
//! Text is redacted where it is derived from a document, before anything formats or truncates it, and only with that
//! document's values. A short or common value therefore changes neither other documents' text nor a report's syntax.

mod matcher;
mod redactor;
mod renderer;
mod report;
mod sensitivity;

pub use matcher::REDACTED;
pub use redactor::Redactor;
pub use renderer::redact_renderer_error;
pub(crate) use report::redact_results;
pub use sensitivity::{contains_secret, is_sensitive};
