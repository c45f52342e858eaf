//! The output interface of a hunt.

use crdmatrix_engine::BoxError;

/// Receives the text that a hunt produces. Text from cases and servers is already escaped, except in errors.
pub trait HuntReporter {
    /// Reports one line of progress.
    fn report_progress(&self, line: &str);

    /// Reports an error that does not end the hunt.
    fn report_error(&self, message: &str);

    /// Writes a finding or the summary.
    fn write_output(&self, text: &str) -> Result<(), BoxError>;
}
