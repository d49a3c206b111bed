//! Progress and time left: a bar on a terminal, a line now and then elsewhere.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::text::say;

/// Counts work in planned time, and corrects the plan by how it has gone so far. The bar is only
/// drawn between measurements, so no thread of ours runs during one.
pub(super) struct Progress {
    bar: ProgressBar,
    planned: Duration,
    done: Duration,
    started: Instant,
}

impl Progress {
    pub(super) fn new(planned: Duration) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{bar:16}] {wide_msg}")
            .expect("the template is valid");
        let bar =
            ProgressBar::new(planned.as_millis() as u64).with_style(style.progress_chars("=> "));
        Self {
            bar,
            planned,
            done: Duration::ZERO,
            started: Instant::now(),
        }
    }

    /// Begins a stage, such as a round.
    pub(super) fn stage(&self, name: String) {
        if self.bar.is_hidden() {
            say!("{name}, {}", self.time_left());
        }
        self.bar.set_prefix(name);
    }

    /// Runs one step that was planned to take `planned`.
    pub(super) fn step<T>(&mut self, name: &str, planned: Duration, work: impl FnOnce() -> T) -> T {
        self.bar
            .set_message(format!("{}: {name}", self.time_left()));
        let value = work();
        self.done += planned;
        self.bar.set_position(self.done.as_millis() as u64);
        value
    }

    pub(super) fn note(&self, message: &str) {
        self.bar.suspend(|| say!("{message}"));
    }

    fn time_left(&self) -> String {
        // The first few steps say little about the pace, so the plan keeps some weight.
        let trust = self.planned / 20 + Duration::from_millis(1);
        let pace = (self.started.elapsed() + trust).div_duration_f64(self.done + trust);
        format!(
            "about {} left",
            HumanDuration(
                self.planned
                    .saturating_sub(self.done)
                    .mul_f64(pace)
                    .max(Duration::from_secs(1))
            )
        )
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
