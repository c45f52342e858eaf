//! Go's `regexp`. This module implements the syntax and its errors; `regex-automata` does the matching.

mod alphabet;
mod automaton;
mod class;
mod compiled;
mod limits;
mod parse;
mod prefixes;
mod sample;

pub use super::Error;
pub use compiled::Regexp;
