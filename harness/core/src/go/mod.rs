//! Ports of the parts of Go's standard library that affect a verdict.

pub mod base64;
mod error;
pub mod fmt;
pub mod json;
pub mod json_syntax;
pub mod mail;
pub mod netip;
pub mod regexp;
pub mod strconv;
mod text;
pub mod time;
pub mod unicode;
pub mod url;

pub use error::Error;
pub(crate) use text::{split_digits, split_sign, split_while};
