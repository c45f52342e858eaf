//! The families for built-in kinds: valid base objects, extended and mutated under the guidance of their Go types.

mod bases;
mod dictionary;
mod families;
mod mutations;
mod values;

pub use families::{generate_creates_case, generate_updates_case};
