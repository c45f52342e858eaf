//! The backends that provide API servers, and their common interface.

mod container;
mod credentials;
mod existing;
mod flags;
mod images;
mod interface;
mod kind;
mod process;

pub use container::ContainerBackend;
pub use existing::ExistingBackend;
pub use flags::ServerFlags;
pub(crate) use flags::{SERVICE_NETWORK_IPV4, SERVICE_NETWORK_IPV6};
pub use images::ImageTemplate;
pub use interface::{Backend, PreflightReport};
pub use kind::KindBackend;
pub use process::ProcessBackend;
