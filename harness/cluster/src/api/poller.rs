//! Polling with a timeout.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// The timeout for a request or a polling loop, sized for a healthy server on a loaded machine.
pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);

/// Paces a polling loop: the interval grows with the elapsed time, and the loop times out after `REQUEST_TIMEOUT`.
pub(crate) struct Poller {
    pub(super) description: String,
    start_time: Instant,
    intervals: RangeInclusive<Duration>,
}

impl Poller {
    /// `description` follows "waiting for" in the timeout error.
    pub(crate) fn new(description: impl Into<String>) -> Self {
        let intervals = Duration::from_millis(2)..=Duration::from_millis(40);
        Self { description: description.into(), start_time: Instant::now(), intervals }
    }

    /// Sets the shortest and the longest interval between attempts.
    pub(crate) fn with_intervals(self, intervals: RangeInclusive<Duration>) -> Self {
        Self { intervals, ..self }
    }

    pub(crate) async fn wait_for_next_attempt(&self) -> Result<()> {
        let elapsed = self.start_time.elapsed();
        if elapsed > REQUEST_TIMEOUT {
            return Err(Error::Timeout { description: self.description.clone(), seconds: REQUEST_TIMEOUT.as_secs() });
        }
        tokio::time::sleep((elapsed / 3).clamp(*self.intervals.start(), *self.intervals.end())).await;
        Ok(())
    }
}
