//! Debug logging. Events name files, programs and requests, and never contain manifest values or credentials.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::Error;
use crate::console::LogWriter;

/// Logs to standard error at the level in `CRDMATRIX_LOG`. Does nothing if the variable is unset or empty.
pub fn initialize_logging() -> Result<(), Error> {
    let Some(value) = std::env::var_os("CRDMATRIX_LOG").filter(|value| !value.is_empty()) else { return Ok(()) };
    let level: LevelFilter =
        value.to_string_lossy().parse().map_err(|_| Error::InvalidLogLevel { value: value.clone() })?;
    // Dependencies are excluded, because the HTTP stack logs headers and bodies.
    let targets = Targets::new().with_target("crdmatrix", level);
    let layer = tracing_subscriber::fmt::layer().with_writer(|| LogWriter);
    // Fails if a subscriber already exists, which happens when a process runs several commands.
    let _ = tracing_subscriber::registry().with(layer).with(targets).try_init();
    Ok(())
}
