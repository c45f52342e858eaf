//! Child processes started from a workspace.
//!
//! Each process inherits a lock on its log file, so the lock is held exactly as long as the process runs. A held lock
//! proves, even days later, that the recorded process ID has not been reused by an unrelated process.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use super::Workspace;
use crate::{Error, Result, subprocess};

const KILL_TIMEOUT: Duration = Duration::from_secs(30);

/// A running child process. It is killed when its workspace is removed.
pub(crate) struct ChildProcess {
    name: &'static str,
    command: String,
    log_path: PathBuf,
    child: tokio::process::Child,
}

impl Workspace {
    /// Starts `command`, by default in the workspace directory, with its output redirected to `<name>.log`.
    pub(crate) async fn spawn_process(&self, name: &'static str, mut command: Command) -> Result<ChildProcess> {
        let _startup_guard = self.acquire_startup_guard().await;
        let log_path = self.path.join(format!("{name}.log"));
        let file =
            File::create(&log_path).and_then(|file| file.lock().map(|()| file)).map_err(Error::with_path(&log_path))?;
        let stderr_file = file.try_clone().map_err(Error::with_path(&log_path))?;
        if command.get_current_dir().is_none() {
            command.current_dir(&self.path);
        }
        command.stdin(Stdio::null()).stdout(file).stderr(stderr_file);
        let command_line = subprocess::format_command_line(&command);
        let program = PathBuf::from(command.get_program());
        tracing::debug!(?program, log = ?log_path, "starting subprocess");
        let mut child = tokio::process::Command::from(command).spawn().map_err(Error::with_path(&program))?;
        if let Err(error) = self.write_file(&format!("{name}.pid"), child.id().unwrap_or_default().to_string()) {
            let _ = child.kill().await;
            return Err(error);
        }
        Ok(ChildProcess { name, command: command_line, log_path, child })
    }
}

impl ChildProcess {
    /// Waits for the process to exit. Errors unless it succeeds.
    pub(crate) async fn wait_for_success(mut self) -> Result<()> {
        let status = self.wait_for_status().await?;
        if status.success() {
            return Ok(());
        }
        Err(Error::Command { output: self.read_log_tail(), command: self.command, status: status.to_string() })
    }

    /// Waits for a long-running process to exit, and returns the exit as an error.
    pub(crate) async fn wait_for_exit(&mut self) -> Error {
        match self.wait_for_status().await {
            Ok(status) => {
                Error::Exited { program: self.name.into(), status: status.to_string(), log: self.read_log_tail() }
            }
            Err(error) => error,
        }
    }

    pub(crate) fn read_log_tail(&self) -> String {
        subprocess::format_log_tail(&fs::read(&self.log_path).unwrap_or_default())
    }

    async fn wait_for_status(&mut self) -> Result<ExitStatus> {
        self.child.wait().await.map_err(Error::with_action(format!("wait for {}", self.name)))
    }
}

/// Kills the running processes that were started from `directory`, and waits until they exit.
pub(super) fn kill_processes(directory: &Path) -> Result<()> {
    let files = fs::read_dir(directory).map_err(Error::with_path(directory))?.flatten().map(|entry| entry.path());
    let running: Vec<_> =
        files.filter(|path| path.extension() == Some("pid".as_ref())).filter_map(find_running_process).collect();
    for &(pid, _) in &running {
        // If the process is a group leader, kill its whole process group.
        let _ = kill_process_group(pid, Signal::KILL).or_else(|_| kill_process(pid, Signal::KILL));
    }
    let start_time = Instant::now();
    for (pid, log) in running {
        while is_locked(&log) {
            if start_time.elapsed() > KILL_TIMEOUT {
                return Err(Error::Timeout {
                    description: format!("process {pid} to exit"),
                    seconds: KILL_TIMEOUT.as_secs(),
                });
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        // Reaps the process if it is our child; fails immediately otherwise.
        let _ = waitpid(Some(pid), WaitOptions::empty());
    }
    Ok(())
}

fn find_running_process(pid_file: PathBuf) -> Option<(Pid, File)> {
    // Signalling process group 1 would signal every process.
    let pid = fs::read_to_string(&pid_file).ok()?.parse().ok().filter(|&pid| pid > 1).and_then(Pid::from_raw)?;
    let log = File::open(pid_file.with_extension("log")).ok()?;
    is_locked(&log).then_some((pid, log))
}

fn is_locked(log: &File) -> bool {
    matches!(log.try_lock_shared(), Err(TryLockError::WouldBlock))
}
