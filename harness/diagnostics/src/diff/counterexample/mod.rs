//! Constructs requests that an old CRD accepts and a new one rejects or prunes. The validator verifies each result.
//!
//! A change states a [`Goal`]. `seeds` builds values that meet it at the changed node, `builder` embeds each in minimal
//! ancestors, and `search` repairs what the other rules of the old CRD reject.

mod builder;
mod candidates;
mod finder;
mod goal;
mod model;
mod mutation;
mod search;
mod seeds;

pub(super) use finder::CounterexampleFinder;
pub(super) use goal::{Goal, GoalKind};
pub use model::{Counterexample, Effect, Side, Write};
