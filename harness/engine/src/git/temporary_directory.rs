//! The interface of the directory that a commit is exported to. Its implementation handles signals and child
//! processes, which needs a runtime, so the caller supplies it.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::BoxError;

/// Creates an empty [`TemporaryDirectory`].
pub type CreateTemporaryDirectory = fn() -> Result<Box<dyn TemporaryDirectory>, BoxError>;

/// A private directory that is removed on drop, or when the process receives a termination signal.
pub trait TemporaryDirectory {
    /// Returns the path of the directory.
    fn path(&self) -> &Path;

    /// Runs `write`, which adds files to the directory. Blocks once signal-triggered cleanup has begun, because
    /// `write` would recreate the directory.
    fn run_guarded_write(&self, write: &mut dyn FnMut() -> io::Result<()>) -> io::Result<()>;

    /// Runs `command` to completion, with its output in `<name>.log`. Processes that remain in its process group are
    /// killed when the directory is removed.
    fn run_command(&self, name: &'static str, command: Command) -> Result<(), CommandError>;
}

/// The failure of [`TemporaryDirectory::run_command`].
#[derive(Debug)]
#[allow(missing_docs)]
pub enum CommandError {
    /// The command exited unsuccessfully. `output` is the tail of its log.
    Failed { status: String, output: String },
    /// The command could not be started or awaited.
    Spawn(BoxError),
}
