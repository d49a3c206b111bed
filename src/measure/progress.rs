//! Progress and time left: a bar on a terminal, a line now and then elsewhere.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::text::{escape, say};

const BETWEEN_LINES: Duration = Duration::from_secs(20);

/// The bar is only drawn between visits, so no thread of ours runs during one.
pub(super) struct Progress {
    bar: ProgressBar,
    last_line: Option<Instant>,
}

impl Progress {
    pub(super) fn new() -> Self {
        let style = ProgressStyle::with_template("timing [{bar:16}] {wide_msg}")
            .expect("the template is valid");
        Self {
            bar: ProgressBar::new(1).with_style(style.progress_chars("=> ")),
            last_line: None,
        }
    }

    pub(super) fn show(&mut self, title: &str, left: Duration) {
        let time_left = format!(
            "about {} left",
            HumanDuration(left.max(Duration::from_secs(1)))
        );
        if !self.bar.is_hidden() {
            let spent = self.bar.elapsed();
            self.bar.set_length((spent + left).as_millis() as u64);
            self.bar.set_position(spent.as_millis() as u64);
            self.bar
                .set_message(format!("{time_left}: {}", escape::terminal(title)));
        } else if self.last_line.is_none_or(|at| at.elapsed() > BETWEEN_LINES) {
            say!("timing, {time_left}");
            self.last_line = Some(Instant::now());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
