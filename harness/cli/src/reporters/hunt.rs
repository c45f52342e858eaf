//! The terminal output of `hunt`.

use crdmatrix_differential::HuntReporter;
use crdmatrix_engine::BoxError;

use crate::console;

/// Prints findings and the summary to standard output, and everything else to standard error.
pub struct TerminalHuntReporter;

impl HuntReporter for TerminalHuntReporter {
    fn report_progress(&self, line: &str) {
        console::print_stderr(&format!("{line}\n"));
    }

    fn report_error(&self, message: &str) {
        console::print_error(message);
    }

    fn write_output(&self, text: &str) -> Result<(), BoxError> {
        Ok(console::print_styled(text)?)
    }
}
