//! Compares two revisions of a CRD, classifies each change, and demonstrates the breaking ones with counterexamples.

mod bounds;
mod change;
mod compare;
mod counterexample;
mod definition;
mod kind;
mod rules;
mod schema_path;
mod served_versions;
mod structure;
#[cfg(test)]
mod tests;
mod value_keywords;

pub use change::Change;
pub use compare::{DiffOptions, compare_crds};
pub use counterexample::{Counterexample, Effect, Side, Write};
pub use kind::{ChangeKind, Severity};
pub use schema_path::SchemaPath;
