//! Findings: likely mistakes that do not affect the verdict.

mod crd;
mod finding;
mod kind;
pub(super) mod object_meta;
#[cfg(test)]
mod tests;
mod unguarded;

pub use finding::Finding;
pub use kind::FindingKind;
