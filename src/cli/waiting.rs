//! Shows on a terminal that a long call is still at work.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Also how long a call must last before anything is shown.
const TICK: Duration = Duration::from_millis(400);

/// A thread of its own draws it, so the call's loop is the same one that the benchmarks time.
pub(super) struct Waiting(Option<(Sender<()>, JoinHandle<()>)>);

impl Waiting {
    /// `expected` says how long the call may take; it is asked only once there is something to show.
    pub(super) fn begin(
        what: String,
        expected: impl FnOnce() -> Option<Duration> + Send + 'static,
    ) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let (stop, stopped) = channel();
        let drawing = thread::Builder::new().stack_size(1 << 18).spawn(move || {
            let goes_on = || stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout);
            if !goes_on() {
                return;
            }
            let bar = bar(what, expected());
            loop {
                bar.set_position(bar.elapsed().as_millis() as u64);
                if !goes_on() {
                    return bar.finish_and_clear();
                }
            }
        });
        Self(drawing.ok().map(|thread| (stop, thread)))
    }

    fn end(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

fn bar(what: String, expected: Option<Duration>) -> ProgressBar {
    let (template, message) = match expected {
        Some(time) => (
            "{spinner} {elapsed} [{bar:16}] {wide_msg}",
            format!("{what}, roughly {:.0} s in all", time.as_secs_f64().ceil()),
        ),
        None => ("{spinner} {elapsed} {wide_msg}", what),
    };
    let style = ProgressStyle::with_template(template)
        .expect("the template is valid")
        .progress_chars("=> ");
    let length = expected.map_or(u64::MAX, |time| time.as_millis() as u64);
    ProgressBar::new(length)
        .with_style(style)
        .with_elapsed(TICK)
        .with_message(message)
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.end();
    }
}

/// Standard output, which ends the display before the first line that would land on top of it.
impl Write for Waiting {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.is_some() && io::stdout().is_terminal() {
            self.end();
        }
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
