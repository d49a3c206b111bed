//! What a run is doing: a bar on a terminal, a line now and then elsewhere.

use std::time::{Duration, Instant};

use crate::text::{escape, say};

const BETWEEN_LINES: Duration = Duration::from_secs(10);

/// The bar is only drawn when it is told something, so no thread of ours runs beside a benchmark.
pub(crate) struct Progress {
    activity: &'static str,
    /// The feature `study` alone has none, for a quicker build.
    #[cfg(feature = "notebook")]
    bar: indicatif::ProgressBar,
    last_line: Option<Instant>,
}

impl Progress {
    pub(crate) fn new(activity: &'static str) -> Self {
        Self {
            activity,
            #[cfg(feature = "notebook")]
            bar: bar(activity),
            last_line: None,
        }
    }

    /// For an activity that has just been announced.
    pub(crate) fn after_a_line(activity: &'static str) -> Self {
        Self {
            last_line: Some(Instant::now()),
            ..Self::new(activity)
        }
    }

    /// `done` is the part of the work, from 0 to 1.
    #[cfg_attr(not(feature = "notebook"), expect(unused_variables))]
    pub(crate) fn show(&mut self, done: f64, status: &str) {
        let status = escape::terminal(status);
        #[cfg(feature = "notebook")]
        if !self.bar.is_hidden() {
            self.bar.set_position((done * STEPS as f64) as u64);
            return self.bar.set_message(status);
        }
        if self.last_line.is_none_or(|at| at.elapsed() > BETWEEN_LINES) {
            say!("{}, {status}", self.activity);
            self.last_line = Some(Instant::now());
        }
    }
}

#[cfg(feature = "notebook")]
const STEPS: u64 = 1000;

#[cfg(feature = "notebook")]
fn bar(activity: &'static str) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{prefix} [{bar:16}] {wide_msg}");
    indicatif::ProgressBar::new(STEPS)
        .with_style(style.expect("the template is valid").progress_chars("=> "))
        .with_prefix(activity)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// As in "about 3m 20s left".
pub(crate) fn time_left(left: Duration) -> String {
    let step = if left.as_secs() < 60 { 1 } else { 10 };
    let rounded = Duration::from_secs(left.as_secs().max(1).next_multiple_of(step));
    format!("about {} left", humantime::format_duration(rounded))
}
