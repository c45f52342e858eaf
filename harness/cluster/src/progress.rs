//! Progress reporting while a server is downloaded, started and used.

use std::sync::Arc;

/// A progress event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// A potentially slow step has started.
    Step(String),
    /// The current step has downloaded `done` bytes of `total`.
    #[allow(missing_docs)]
    Downloaded { done: u64, total: Option<u64> },
    /// `done` of the plan's `total` documents have a verdict.
    #[allow(missing_docs)]
    Validated { done: usize, total: usize },
    /// A message that must remain visible after the step ends.
    Notice(String),
}

/// A receiver of [`Event`]s.
#[derive(Clone)]
pub struct Progress(Arc<dyn Fn(Event) + Send + Sync>);

impl Progress {
    /// Creates a receiver that passes each event to `listener`.
    pub fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    pub(crate) fn report_event(&self, event: Event) {
        (self.0)(event);
    }

    pub(crate) fn report_notice(&self, text: String) {
        self.report_event(Event::Notice(text));
    }

    pub(crate) fn report_step(&self, text: impl Into<String>) {
        self.report_event(Event::Step(text.into()));
    }
}
