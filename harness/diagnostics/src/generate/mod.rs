//! Seeded generators of values for a schema, which `hunt` and the counterexamples of a CRD diff share.

pub mod metadata;
mod rng;
pub mod strings;
pub mod values;

pub use rng::SeededRng;
