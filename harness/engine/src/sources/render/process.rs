//! Runs a renderer as a subprocess.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use crdmatrix_yaml::Source;
use tempfile::TempDir;

use crate::sources::contents;

/// Why a renderer produced no output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum RenderError {
    NotInstalled,
    /// The program could not be started, or its output is too large.
    Io(String),
    Failed {
        program: String,
        stderr: String,
    },
}

/// Returns the standard output of `command`.
pub(super) fn run_renderer(command: &mut Command) -> Result<Source, RenderError> {
    let program = command.get_program().display().to_string();
    // The arguments are not logged: `--set` may contain secrets.
    tracing::debug!(program, "running renderer");
    // Rendering needs no cluster, so the user's kubeconfig must not be read.
    match command.env("KUBECONFIG", "/dev/null").stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(RenderError::NotInstalled),
        Err(error) => Err(RenderError::Io(format!("cannot run {program}: {error}"))),
        Ok(output) if output.status.success() => {
            contents::read_stream(&output.stdout[..], output.stdout.len()).map_err(RenderError::Io)
        }
        Ok(output) => {
            Err(RenderError::Failed { program, stderr: String::from_utf8_lossy(&output.stderr).trim().to_owned() })
        }
    }
}

/// Creates a private directory for a renderer's additional input, so that nothing is written to the work tree.
pub(super) fn create_scratch_directory() -> std::io::Result<TempDir> {
    tempfile::Builder::new().prefix(".crdmatrix-render-").tempdir()
}
