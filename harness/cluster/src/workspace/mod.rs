//! Temporary directories that record the processes and containers started from them.
//!
//! [`cleanup::remove_workspace`] cleans up a workspace given only its directory. It runs when the workspace is dropped,
//! when the process receives a signal, and in `crdmatrix clean` after the process was killed.

mod cleanup;
mod directory;
pub(crate) mod docker;
mod export;
pub(crate) mod kind;
mod process;
mod record;
mod signals;

pub use cleanup::{CleanupOutcome, clean_workspaces};
pub use directory::Workspace;
pub(crate) use directory::{KUBECONFIG, generate_random_hex};
pub use export::create_export_directory;
pub(crate) use process::ChildProcess;
pub(crate) use record::OwnedResources;
pub use signals::install_signal_handlers;
