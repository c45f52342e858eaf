//! Steps that several commands share.

use crdmatrix_cluster::executor::LiveExecutor;
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::{BackendOptions, ServerSettings};
use crdmatrix_engine::job::Job;
use crdmatrix_engine::results::Report;

use crate::Error;
use crate::reporters::progress::ProgressDisplay;
use crate::reporters::{OutputArgs, Verbosity};

/// Creates a live executor that shows its progress on standard error.
pub(super) fn create_live_executor(options: &BackendOptions, settings: &ServerSettings) -> Result<LiveExecutor, Error> {
    ProgressDisplay::new(Verbosity::Normal).create_executor(options, settings)
}

/// Adds diagnostics to the report of `check` or `run`, and writes it in every requested format.
pub(super) fn finalize_report(job: Job, mut report: Report, output: &OutputArgs) -> Exit {
    crate::reporters::add_diagnostics(&job, &mut report, output);
    let exit = output.write_reports(&report);
    crate::console::print_stderr(&crate::reporters::render_missing_crd_help(&job, &report).unwrap_or_default());
    // The process is about to exit, which frees a large job much faster than dropping it.
    std::mem::forget((job, report));
    exit
}
