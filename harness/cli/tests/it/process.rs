//! Helpers to control a running command and to check its temporary directory for leaked resources.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{CommandOutput, TestDirectory};

/// A test directory whose commands use a private `TMPDIR`. Dropping it runs `clean`, in case the test failed.
pub struct TestEnvironment(pub TestDirectory);

pub struct ChildProcess {
    child: Child,
    stderr: BufReader<ChildStderr>,
}

impl TestEnvironment {
    pub fn new() -> Self {
        let directory = TestDirectory::new();
        fs::create_dir(directory.resolve_path("tmp")).unwrap();
        Self(directory)
    }

    pub fn build_command(&self, arguments: &str) -> Command {
        let mut command = self.0.build_command(arguments);
        command.env("TMPDIR", self.0.resolve_path("tmp")).env("KUBECONFIG", self.0.resolve_path("kubeconfig"));
        command
    }

    pub fn run_command(&self, arguments: &str) -> CommandOutput {
        CommandOutput::from_command(&mut self.build_command(arguments))
    }

    pub fn list_workspaces(&self) -> Vec<PathBuf> {
        fs::read_dir(self.0.resolve_path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// Returns the PID from the file `<name>.pid` in any workspace.
    pub fn find_pid(&self, name: &str) -> Option<Pid> {
        let read_pid =
            |workspace: PathBuf| fs::read_to_string(workspace.join(format!("{name}.pid"))).ok()?.parse().ok();
        self.list_workspaces().into_iter().find_map(read_pid).and_then(Pid::from_raw)
    }

    #[track_caller]
    pub fn assert_cleaned_up(&self, pids: &[Pid]) {
        assert_eq!(self.list_workspaces(), [] as [PathBuf; 0]);
        assert!(!pids.iter().copied().any(is_alive), "one of {pids:?} is still running");
        assert!(!self.0.resolve_path("kubeconfig").exists(), "the user's kubeconfig was written");
    }
}

impl Drop for TestEnvironment {
    fn drop(&mut self) {
        self.run_command("clean");
    }
}

impl ChildProcess {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { stderr: BufReader::new(child.stderr.take().unwrap()), child }
    }

    /// Blocks until a line on stderr contains `text`.
    #[track_caller]
    pub fn wait_for_stderr(mut self, text: &str) -> Self {
        let mut stderr_text = String::new();
        while !stderr_text.contains(text) {
            assert_ne!(
                self.stderr.read_line(&mut stderr_text).unwrap(),
                0,
                "the process exited without printing {text:?}:\n{stderr_text}"
            );
        }
        self
    }

    pub fn signal_and_wait(self, signal: Signal) -> CommandOutput {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.wait_for_exit()
    }

    pub fn wait_for_exit(mut self) -> CommandOutput {
        let stdout = io::read_to_string(self.child.stdout.take().unwrap()).unwrap();
        let exit_code = self.child.wait().unwrap().code();
        CommandOutput { exit_code, stdout, stderr: io::read_to_string(&mut self.stderr).unwrap() }
    }
}

impl Drop for ChildProcess {
    /// Kills the child if a failed assertion left it running. `TestEnvironment` then removes the servers it started.
    fn drop(&mut self) {
        // Both calls are no-ops for a child that was already reaped.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn is_alive(pid: Pid) -> bool {
    let state = CommandOutput::from_command(Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()])).stdout;
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

/// Calls `poll` every 5 ms until it returns `Some`. Panics after 24,000 attempts (at least 2 minutes).
pub fn wait_until<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let sleep_and_poll = |_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        poll()
    };
    (0..24_000).find_map(sleep_and_poll).unwrap()
}
