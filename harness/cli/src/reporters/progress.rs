//! Progress output on stderr: one updating line per version on a terminal, plain lines otherwise.

use std::time::Duration;

use crdmatrix_cluster::executor::LiveExecutor;
use crdmatrix_cluster::{Event, Progress};
use crdmatrix_core::Version;
use crdmatrix_engine::config::{BackendOptions, ServerSettings};
use crdmatrix_engine::text::escape_multiline;
use indicatif::{HumanBytes, MultiProgress, ProgressBar, ProgressStyle};

use super::Verbosity;
use crate::{Error, console};

/// The progress lines of all versions.
pub struct ProgressDisplay {
    bars: MultiProgress,
    verbosity: Verbosity,
}

/// The progress line of one version. It is removed on drop.
struct ProgressLine {
    version: Version,
    bar: ProgressBar,
}

impl ProgressDisplay {
    pub fn new(verbosity: Verbosity) -> Self {
        Self { bars: MultiProgress::new(), verbosity }
    }

    /// Creates a live executor that shows its progress on this display.
    pub fn create_executor(self, options: &BackendOptions, settings: &ServerSettings) -> Result<LiveExecutor, Error> {
        Ok(LiveExecutor::new(options, settings, move |version| self.add_line(version))?)
    }

    /// Adds a line for `version`, and returns the listener that updates it.
    fn add_line(&self, version: Version) -> Progress {
        if self.verbosity == Verbosity::Quiet {
            // A notice, such as the location of a kept server, is a result rather than progress.
            let line = ProgressLine { version, bar: ProgressBar::hidden() };
            return Progress::new(move |event| {
                if let Event::Notice(text) = event {
                    line.print_message(&text);
                }
            });
        }
        let style = ProgressStyle::with_template("{spinner} {prefix} {wide_msg}");
        let bar =
            self.bars.add(ProgressBar::new_spinner().with_style(style.unwrap_or(ProgressStyle::default_spinner())));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        let line = ProgressLine { version, bar };
        Progress::new(move |event| line.show_event(event))
    }
}

impl ProgressLine {
    fn show_event(&self, event: Event) {
        match event {
            Event::Step(text) => self.set_step(&text),
            Event::Downloaded { done, total } => self.set_detail(|| match total {
                Some(total) => format!("{} of {}", HumanBytes(done), HumanBytes(total)),
                None => HumanBytes(done).to_string(),
            }),
            Event::Validated { done, total } => self.set_detail(|| format!("{done} of {total} documents")),
            Event::Notice(text) => self.print_message(&text),
        }
    }

    /// Sets the description of the current step to `text`.
    fn set_step(&self, text: &str) {
        if self.bar.is_hidden() {
            return self.print_message(text);
        }
        self.bar.set_prefix(format!("{}: {text}", self.version));
        self.bar.set_message("");
    }

    /// Sets the progress details of the current step. They are shown only on a terminal.
    fn set_detail(&self, format_detail: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            self.bar.set_message(format_detail());
        }
    }

    /// Prints `text` as a permanent line.
    fn print_message(&self, text: &str) {
        self.bar.suspend(|| console::print_stderr(&format!("{}: {}\n", self.version, escape_multiline(text))));
    }
}
