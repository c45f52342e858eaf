//! CustomResourceDefinitions: their REST strategy, their validation and the registry of installed CRDs.

mod approval;
mod conversion;
mod defaults;
mod keywords;
mod model;
mod registry;
mod rule_keywords;
mod schema;
mod selectable;
mod spec;
mod strategy;
mod structural;
mod version;

pub(crate) use model::{Crd, CrdVersion, Validation};
pub(crate) use registry::CrdRegistry;
pub use registry::InstalledCrd;
pub(crate) use strategy::CrdStrategy;
