//! The request pipeline that every kind shares, as in the API server:
//!
//! ```text
//! decode → apply or create → default → mutating admission → strategy (prepare, validate, warn)
//!        → validating admission → store
//! ```
//!
//! A kind supplies only a [`RestStrategy`]. This module depends on no kind and on no admission plugin.

mod admission;
mod body;
mod cache;
pub(crate) mod deletion;
pub(crate) mod generated;
pub(crate) mod limits;
mod merge;
mod pipeline;
pub(crate) mod registry;
mod request;
mod store;
pub(crate) mod stored;
mod strategy;
#[cfg(test)]
mod tests;
pub(crate) mod warnings;

pub(crate) use admission::{AdmissionPhase, AdmissionPlugin};
pub(crate) use cache::RequestCache;
pub(crate) use pipeline::{Pipeline, Request};
pub use request::Mode;
pub(crate) use request::RequestContext;
pub use store::InstalledObjects;
pub(crate) use store::{ObjectStore, StoreReader, StoredObject};
pub(crate) use strategy::{Decoded, RestStrategy};
