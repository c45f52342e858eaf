//! Removes this process's workspaces when it receives a termination signal.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures::FutureExt;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::RwLock;

use super::cleanup;
use crate::{Error, Result};

static OWNED_DIRECTORIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Read-locked while a process or container starts; write-locked permanently after a signal.
pub(super) static STARTUP_LOCK: RwLock<()> = RwLock::const_new(());

/// Locks and returns the workspace directories that this process still has to remove.
pub(super) fn lock_owned_directories() -> MutexGuard<'static, Vec<PathBuf>> {
    OWNED_DIRECTORIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Installs handlers for SIGINT, SIGTERM, SIGHUP and SIGQUIT. They remove every workspace, and exit with 128 plus the
/// signal number.
pub fn install_signal_handlers() -> Result<()> {
    static IS_INSTALLED: AtomicBool = AtomicBool::new(false);
    if IS_INSTALLED.swap(true, Ordering::SeqCst) {
        return Ok(());
    }
    spawn_signal_thread().map_err(Error::with_action("install signal handlers"))
}

fn spawn_signal_thread() -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signal_futures = Vec::new();
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup(), SignalKind::quit()] {
        let _context = runtime.enter();
        let mut stream = signal(kind)?;
        signal_futures.push(async move { stream.recv().map(|_| kind).await }.boxed());
    }
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        let (kind, ..) = runtime.block_on(futures::future::select_all(signal_futures));
        remove_all_and_exit(128 + kind.as_raw_value())
    })?;
    Ok(())
}

fn remove_all_and_exit(code: i32) -> ! {
    // Neither lock is released, so other threads can neither start anything nor report that the servers exited.
    let _startup_guard = STARTUP_LOCK.blocking_write();
    let owned_directories = lock_owned_directories();
    std::thread::scope(|scope| {
        for directory in owned_directories.iter() {
            scope.spawn(move || {
                if let Err(error) = cleanup::remove_workspace(directory) {
                    let _ = writeln!(std::io::stderr(), "cannot remove {}: {error}", directory.display());
                }
            });
        }
    });
    std::process::exit(code)
}
