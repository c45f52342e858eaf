//! The reports of `crdmatrix test`.

mod json;
mod junit;
mod output;
mod text;

pub use output::TestOutputArgs;
