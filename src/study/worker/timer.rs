//! Times calls, each on a new input that is made while the clock is stopped.

use std::time::{Duration, Instant};

use crate::measure::constants::{BATCH, BATCH_BYTES, LONGEST_MAKING, STRETCH, TURN};
use crate::measure::sample::Sample;
use crate::os::{self, Usage};
use crate::results::stats;
use crate::study::subject::Subject;

pub(super) struct Timer<'a> {
    pub subject: Box<dyn Subject + 'a>,
    /// The seed of the next call.
    pub seed: u64,
    /// How many inputs are made at once.
    batch: usize,
    /// Whether making an input takes so much longer than a call that the call would start cold.
    starts_cold: bool,
    /// The nanoseconds that reading the clock adds to a time.
    reading: f64,
}

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_nanos() as f64
}

impl<'a> Timer<'a> {
    pub(super) fn new(subject: Box<dyn Subject + 'a>) -> Self {
        Self {
            subject,
            seed: 0,
            batch: 1,
            starts_cold: false,
            reading: stats::median(&[(); 99].map(|()| nanoseconds(|| ()))),
        }
    }

    /// Makes so many calls, or fewer if they and their inputs take `length`. It makes at least one.
    pub(super) fn time(&mut self, calls: u64, length: Duration) -> Sample {
        let (started, mut total) = (Instant::now(), Sample::default());
        while total.calls == 0 || (total.calls < calls && started.elapsed() < length) {
            total += self.stretch(calls - total.calls);
        }
        total.untimed = (started.elapsed().as_nanos() as f64 - total.wall).max(0.0);
        total
    }

    /// Some batches between two readings of the scheduler's accounts, which are too slow for each.
    /// A dear maker is always outside them, so that its waiting and its threads aren't the call's.
    fn stretch(&mut self, most_calls: u64) -> Sample {
        let (began, mut sample) = (Instant::now(), Sample::default());
        let (mut calls, mut making) = self.prepare(most_calls);
        let accounts = Accounts::open();
        loop {
            let time = nanoseconds(|| self.subject.run());
            sample += Sample::by_the_clock(calls, time - self.reading);
            self.starts_cold = calls == 1 && making > TURN && time < STRETCH.as_nanos() as f64;
            let fits = 2 * self.batch * self.subject.input_size().max(8) <= BATCH_BYTES;
            if time < BATCH.as_nanos() as f64 && making < LONGEST_MAKING && fits {
                self.batch = self.batch.max(2 * calls as usize);
            }
            if sample.calls == most_calls || began.elapsed() > STRETCH {
                return accounts.close(sample);
            }
            (calls, making) = self.prepare(most_calls - sample.calls);
        }
    }

    fn prepare(&mut self, most_calls: u64) -> (u64, Duration) {
        let (started, calls) = (Instant::now(), most_calls.min(self.batch as u64));
        match self.starts_cold && calls == 1 {
            true => self.subject.prepare_warm(self.seed),
            false => self.subject.prepare(self.seed, calls as usize),
        }
        self.seed += calls;
        (calls, started.elapsed())
    }

    /// Times the one call that the subject has prepared, whose answer it keeps.
    pub(super) fn call(&mut self, around: impl FnOnce(&mut dyn FnMut())) -> Sample {
        let (mut around, mut sample) = (Some(around), Sample::default());
        self.subject.call(&mut |call| {
            around.take().expect("there is one call")(&mut || {
                let accounts = Accounts::open();
                let time = nanoseconds(&mut *call) - self.reading;
                sample = accounts.close(Sample::by_the_clock(1, time));
            });
        });
        sample
    }

    /// Whether most batches of its calls take about as long as calls that do nothing.
    pub(super) fn is_like_empty_call(&mut self) -> bool {
        /// A loop that does nothing may take a cycle more in one place than in another.
        const CYCLE: f64 = 0.5;
        let (started, mut votes) = (Instant::now(), Vec::new());
        while votes.len() < 31 && (votes.is_empty() || started.elapsed() < 100 * STRETCH) {
            let (calls, _) = self.prepare(u64::MAX);
            self.subject.run_empty();
            let empty = nanoseconds(|| self.subject.run_empty());
            let own = nanoseconds(|| self.subject.run());
            votes.push(own <= 1.25 * empty + CYCLE * calls as f64);
        }
        2 * votes.iter().filter(|&&is_like| is_like).count() > votes.len()
    }
}

/// The scheduler's accounts at the start of a stretch of calls.
struct Accounts {
    before: Option<Usage>,
    opened: Instant,
}

impl Accounts {
    fn open() -> Self {
        Self {
            before: os::system().usage(),
            opened: Instant::now(),
        }
    }

    /// Divides the time of the calls into their own and the rest.
    fn close(self, mut sample: Sample) -> Sample {
        let wall = self.opened.elapsed();
        sample.wall = sample.wall.max(0.0);
        sample.own = sample.wall;
        let Some((before, after)) = self.before.zip(os::system().usage()) else {
            return sample;
        };
        let own = after.own_time - before.own_time;
        let others = (after.all_threads_time - before.all_threads_time).saturating_sub(own);
        // A gap that is longer than the calls fell in the making of their inputs.
        let gap = Some(wall.saturating_sub(own).as_nanos() as f64).filter(|&gap| gap < sample.wall);
        sample.own -= gap.unwrap_or(0.0);
        let waited = gap.filter(|_| after.waits > before.waits);
        // The two clocks aren't read at the same moment.
        let others = Some(others).filter(|&others| others > STRETCH / 5);
        sample.elsewhere = waited.unwrap_or(0.0) + others.unwrap_or_default().as_nanos() as f64;
        sample
    }
}
