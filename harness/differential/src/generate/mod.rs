//! Seeded case generators. Each family generates one kind of case. The seed and case index determine the case.

mod builtin;
mod cel;
mod crd;
#[cfg(test)]
mod diff_soundness;
mod edit;
mod expression;
mod families;
mod generator;
mod mutations;
mod policies;
mod rules;
mod schema;
mod types;
mod updates;

use crdmatrix_diagnostics::generate::{SeededRng, metadata, strings, values};
pub use edit::Sample;
pub use expression::{find_function_calls, list_template_functions};
pub use generator::{EDITS_FAMILY, FAMILIES, Family, Generator, GeneratorContext};
