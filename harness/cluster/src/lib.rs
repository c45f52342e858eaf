//! Real Kubernetes API servers: downloading their binaries, starting them, sending requests and cleaning up.
//!
//! A [`Backend`](backend::Backend) starts a [`Cluster`], whose [`Client`](api::Client) sends manifests as raw bytes.
//! Every resource that is created is recorded in a [`Workspace`](workspace::Workspace), which removes it.

pub mod api;
pub mod backend;
pub mod binaries;
mod cluster;
mod environment;
mod error;
pub mod executor;
mod network;
mod progress;
mod subprocess;
mod version_request;
pub mod workspace;

pub use cluster::Cluster;
pub use environment::list_environment_overrides;
pub use error::{Error, OptionsError, Result};
pub use network::SystemNetwork;
pub use progress::{Event, Progress};
pub use version_request::VersionRequest;
