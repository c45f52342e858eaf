//! Locates kube-apiserver and etcd: in an assets directory, in the cache, or from a [`BinarySource`].

mod cache;
mod conda;
pub(crate) mod download;
mod envtest;
mod host;
mod resolver;
mod source;

pub use cache::Cache;
pub use conda::Conda;
pub use envtest::Envtest;
pub(crate) use host::get_env_var;
pub use host::get_platform;
pub use resolver::BinaryResolver;
pub(crate) use source::{API_SERVER, ETCD};
pub use source::{Binaries, BinarySource};
use source::{PROGRAMS, has_all_programs};
