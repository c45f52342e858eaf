//! Runs external programs. An error includes the output and a command line that reproduces the failure.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crdmatrix_engine::text::quote_argument;

use crate::{Error, Result};

const MAX_TAIL_LINES: usize = 20;
const MAX_TAIL_LINE_LENGTH: usize = 400;

/// Returns the path of the first of `programs` that is on PATH.
pub(crate) fn find_program(programs: &[&str]) -> Option<PathBuf> {
    programs.iter().find_map(|program| which::which(program).ok())
}

/// Runs a short-lived command to completion and returns its stdout.
pub(crate) fn capture_output(command: &mut Command) -> Result<String> {
    tracing::debug!(program = ?command.get_program(), "running subprocess");
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(Error::with_action(format!("run `{}`", format_command_line(command))))?;
    if !output.status.success() {
        let diagnostics = if output.stderr.is_empty() { &output.stdout } else { &output.stderr };
        return Err(Error::Command {
            command: format_command_line(command),
            status: output.status.to_string(),
            output: format_log_tail(diagnostics),
        });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs `task` on a blocking thread, so that it does not stall the runtime.
pub(crate) async fn run_blocking<T: Send + 'static>(task: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(task).await.map_err(Error::with_action("finish a background task"))?
}

/// Runs `future` on a new single-threaded runtime.
pub(crate) fn block_on<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::with_action("start a runtime"))?
        .block_on(future)
}

/// Formats `command` as a shell command line.
pub(crate) fn format_command_line(command: &Command) -> String {
    let arguments = std::iter::once(command.get_program()).chain(command.get_args());
    arguments.map(|argument| quote_argument(&argument.to_string_lossy())).collect::<Vec<_>>().join(" ")
}

/// Returns the last `MAX_TAIL_LINES` lines of `log`, truncated and indented.
pub(crate) fn format_log_tail(log: &[u8]) -> String {
    let text = String::from_utf8_lossy(log);
    let format_line = |line: &str| format!("    {}", &line[..line.floor_char_boundary(MAX_TAIL_LINE_LENGTH)]);
    let mut lines: Vec<_> = text.trim_end().lines().rev().take(MAX_TAIL_LINES).map(format_line).collect();
    lines.reverse();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn error_includes_quoted_command_and_output() {
        let error = capture_output(Command::new("sh").args(["-c", "echo 'no luck' >&2; exit 3"])).unwrap_err();
        assert_eq!(
            error.to_string(),
            "`sh -c 'echo '\\''no luck'\\'' >&2; exit 3'` failed (exit status: 3):\n    no luck"
        );
    }
}
