//! Reads from a benchmark's long run how its rounds must time it.

use std::cmp;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::constants::{
    ALWAYS_WARMED, COLD, DEAR, HORIZON, LONGEST_SAMPLED, MOST_BYTES_IN_TURNS, NEGLIGIBLE,
    RARE_CALLS, SAMPLES, SINGLE_CALLS, SLICE, TURN,
};
use super::sample::{LongRun, Sample};
use crate::os;
use crate::results::model::Way;
use crate::results::stats;

/// The first half of a long run is searched for a warm-up in this many stretches.
const STRETCHES: usize = 10;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Method {
    pub way: Way,
    /// The untimed start of a round must have as many calls as this, and last as long.
    pub warm_up: Sample,
    /// A round must time this many calls to meet its rare, dear ones. Zero if it has none.
    pub least_calls: u64,
    /// What the long run timed once it was warm.
    pub warm: Sample,
}

/// The one test of whether calls can take turns: their time on one core must be all of their time.
pub(super) fn fits_one_core(sample: &Sample) -> bool {
    sample.elsewhere <= NEGLIGIBLE * sample.wall
}

impl Method {
    pub(super) fn of(
        LongRun {
            samples,
            way,
            bytes,
        }: &LongRun,
    ) -> Self {
        let (cold, warm) = samples.split_at(cold_samples(samples));
        // A first call may do what no other does, so nothing is read from it.
        let warm = &warm[usize::from(cold.is_empty() && warm.len() > 1)..];
        let mut method = Self {
            way: *way,
            warm_up: cold.iter().sum(),
            least_calls: 0,
            warm: warm.iter().sum(),
        };
        if *bytes > MOST_BYTES_IN_TURNS {
            method.way = method.way.max(Way::Apart);
        }
        let is_unstoppable = method.step() > SINGLE_CALLS && !os::system().can_stop();
        if !fits_one_core(&method.warm) || is_unstoppable {
            method.way = Way::Whole;
        }
        if method.is_always_warmed() {
            method.warm_up.calls = method.warm_up.calls.max(1);
        }
        method.least_calls = calls_between_rare_ones(warm, method.way) * RARE_CALLS;
        method
    }

    /// Keeps the lengths that both of two long runs asked for. What only one saw was the machine.
    pub(super) fn confirmed_by(self, other: Self) -> Self {
        Self {
            way: self.way.max(other.way),
            warm_up: cmp::min_by_key(self.warm_up, other.warm_up, Sample::length),
            least_calls: self.least_calls.min(other.least_calls),
            ..other
        }
    }

    /// Whether its rounds are much longer than those of a benchmark that is warm at once and steady.
    pub(crate) fn is_unusual(&self) -> bool {
        let plain = Self {
            least_calls: 0,
            ..*self
        };
        let usual_warm_up = self.step() * u32::from(self.is_always_warmed());
        self.round_length() > (plain.timed_length() + usual_warm_up).mul_f64(COLD)
    }

    fn is_always_warmed(&self) -> bool {
        self.time() < ALWAYS_WARMED.as_nanos() as f64
    }

    /// Rounds that repeat the long run: undisturbed, and timed after as many calls again.
    pub(super) fn like_the_long_run(self) -> Self {
        Self {
            way: self.way.max(Way::Apart),
            warm_up: [self.warm_up, self.warm].iter().sum(),
            least_calls: self.least_calls.max(self.warm.calls),
            ..self
        }
    }

    /// Makes the untimed start of a round, from as many samples as that takes.
    pub(crate) fn warm_up_with(&self, mut sample: impl FnMut() -> Sample) {
        // By lot, so that a cost that comes every so many calls falls anywhere among the timed ones.
        let within_horizon = match self.is_sampled() {
            true => 0,
            false => HORIZON.div_duration_f64(self.step().max(LONGEST_SAMPLED)) as u64,
        };
        let calls = self.warm_up.calls
            + fastrand::u64(..=within_horizon.max(self.least_calls / RARE_CALLS));
        // Code may warm with its calls or with time. A slow first call alone is over when it returns.
        let length = self.warm_up.length() * u32::from(self.warm_up.calls > 1);
        let mut done = Sample::default();
        while done.calls < calls || done.length() < length {
            done += sample();
        }
    }

    /// The nanoseconds of a warm call.
    pub(crate) fn time(&self) -> f64 {
        self.warm.time(self.way)
    }

    /// How long it takes to make an input and call it.
    pub(crate) fn step(&self) -> Duration {
        self.warm.length().div_f64(self.warm.calls as f64)
    }

    /// Whether criterion takes its samples. It would size them without regard to rare calls.
    pub(crate) fn is_sampled(&self) -> bool {
        self.step() <= LONGEST_SAMPLED && self.least_calls == 0
    }

    /// How many calls a round times, where criterion doesn't choose.
    pub(crate) fn calls(&self) -> u64 {
        let fitting = SINGLE_CALLS.div_duration_f64(self.step().max(LONGEST_SAMPLED));
        self.least_calls.max(fitting as u64).max(1)
    }

    /// After how long a call is stopped for a rival's turn, if ever.
    pub(crate) fn slice(&self) -> Option<Duration> {
        (self.way == Way::InTurns && self.step() > 2 * SLICE).then_some(SLICE)
    }

    pub(crate) fn timed_length(&self) -> Duration {
        match self.is_sampled() {
            true => self.step().max(TURN) * SAMPLES,
            false => (self.warm.length()).mul_f64(self.calls() as f64 / self.warm.calls as f64),
        }
    }

    pub(crate) fn round_length(&self) -> Duration {
        let one_call = self.step() * u32::from(self.warm_up.calls > 0);
        self.warm_up.length().max(one_call) + self.timed_length()
    }
}

/// The median, which no rare call moves.
fn usual_time(samples: &[Sample], way: Way) -> f64 {
    stats::median(&Vec::from_iter(samples.iter().map(|each| each.time(way))))
}

/// How many samples at the start are slower or faster than those of the second half.
fn cold_samples(samples: &[Sample]) -> usize {
    let (early, late) = samples[1..].split_at((samples.len() - 1) / 2);
    let warm = usual_time(late, Way::Whole);
    let is_cold = |stretch: &&[Sample]| {
        let time = usual_time(stretch, Way::Whole);
        time > warm * COLD || time < warm / COLD
    };
    let width = early.len().div_ceil(STRETCHES).max(1);
    match early.chunks(width).take_while(is_cold).count() {
        0 => usize::from(is_cold(&&samples[..1])),
        // The stretch after them may begin cold too.
        cold => 1 + ((cold + 1) * width).min(early.len()),
    }
}

/// Zero if rare, dear calls take a negligible share of the time.
fn calls_between_rare_ones(samples: &[Sample], way: Way) -> u64 {
    let (usual, total) = (usual_time(samples, way), samples.iter().sum::<Sample>());
    let dear = Vec::from_iter(samples.iter().filter(|each| each.time(way) > DEAR * usual));
    let excess = |each: &&Sample| (each.time(way) - usual) * each.calls as f64;
    let share = dear.iter().map(excess).sum::<f64>() / (total.time(way) * total.calls as f64);
    match share > NEGLIGIBLE {
        true => total.calls / (dear.len() as u64).max(RARE_CALLS / 2),
        false => 0,
    }
}
