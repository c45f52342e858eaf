//! `crdmatrix eval`.

mod command;
mod input;

pub use command::{Args, execute};
