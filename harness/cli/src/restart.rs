//! Restarts the process with the environment that the server libraries need.

use std::os::unix::process::CommandExt;
use std::process::Command;

const SERVER_COMMANDS: [&str; 6] = ["run", "record", "bisect", "hunt", "doctor", "clean"];

/// Replaces this process with the same command line if that uses servers and needs environment overrides.
pub fn restart_with_environment_overrides() {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if !arguments.first().is_some_and(|command| SERVER_COMMANDS.iter().any(|name| command == name)) {
        return;
    }
    let overrides = crdmatrix_cluster::list_environment_overrides();
    if !overrides.is_empty()
        && let Ok(program) = std::env::current_exe()
    {
        // If this fails, the library that needed the override reports the error.
        let _ = Command::new(program).args(arguments).envs(overrides).exec();
    }
}
