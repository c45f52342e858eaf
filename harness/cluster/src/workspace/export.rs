//! A workspace as the directory that the engine exports commits to.

use std::io;
use std::path::Path;
use std::process::Command;

use crdmatrix_engine::BoxError;
use crdmatrix_engine::git::{CommandError, TemporaryDirectory};

use super::{Workspace, install_signal_handlers, signals};
use crate::{Error, subprocess};

/// Creates a workspace for an exported commit, and installs the signal handlers that remove it.
pub fn create_export_directory() -> Result<Box<dyn TemporaryDirectory>, BoxError> {
    install_signal_handlers()?;
    Ok(Box::new(Workspace::new()?))
}

impl TemporaryDirectory for Workspace {
    fn path(&self) -> &Path {
        &self.path
    }

    fn run_guarded_write(&self, write: &mut dyn FnMut() -> io::Result<()>) -> io::Result<()> {
        let _startup_guard = signals::STARTUP_LOCK.blocking_read();
        write()
    }

    fn run_command(&self, name: &'static str, command: Command) -> Result<(), CommandError> {
        let result = subprocess::block_on(async { self.spawn_process(name, command).await?.wait_for_success().await });
        result.map_err(|error| match error {
            Error::Command { status, output, .. } => CommandError::Failed { status, output },
            other => CommandError::Spawn(other.into()),
        })
    }
}
