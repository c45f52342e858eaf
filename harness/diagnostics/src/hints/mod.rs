//! Proposes hints for a validation error. `repair` verifies their edits and decides which are suggested.

mod built_in;
mod crds;
mod fields;
mod hint;
mod nullable;
mod propose;
mod rules;
mod site;
mod v1beta1;
mod values;

pub use hint::Hint;
pub(super) use propose::propose_hints;
use site::ErrorSite;
pub(super) use site::HintContext;
