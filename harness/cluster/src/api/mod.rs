//! The API server client. Manifests are sent as raw bytes, because typed structs would drop the fields under test.

mod barrier;
mod client;
mod crd_manager;
mod namespace_manager;
mod poller;
mod response;
mod route;
mod stored_crd;

pub use client::{Client, Persist, Verb};
pub use crd_manager::CrdManager;
pub use namespace_manager::NamespaceManager;
pub(crate) use namespace_manager::{BARRIER_NAMESPACE, is_system_namespace};
pub(crate) use poller::Poller;
use poller::REQUEST_TIMEOUT;
pub use response::Response;
pub use route::{ObjectAddress, Resource};
pub use stored_crd::StoredCrd;
