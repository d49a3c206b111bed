//! Times both sides of a criterion benchmark at once, on one core that they share.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::cargo::BenchTarget;
use crate::harness::criterion::{self, Selector};
use crate::import::criterion_samples;
use crate::measure::sharing;
use crate::stats;
use crate::versus::Sides;

const SHORTEST_SLOT: Duration = Duration::from_millis(1);
const LONGEST_SLOT: Duration = Duration::from_millis(40);
/// A slot holds this many short samples, so a stop cuts too few of them to move their median.
const SAMPLES_A_SLOT: u32 = 5;
const LONGEST_SHORT_SAMPLE: Duration = Duration::from_micros(2500);
/// A benchmark whose trial run takes longer is not shared.
const LONGEST_TRIAL: Duration = Duration::from_secs(30);

pub(super) struct Sharing {
    /// The last is the filter.
    arguments: Vec<String>,
    slot: Duration,
    reading: Reading,
}

/// How times are read from samples whose clock ran on during the other side's slots.
enum Reading {
    /// Most samples lie within one slot, and are true however punctual the stops are.
    Median,
    /// Samples span many slots, so only the ratio of their sums is true. With it goes the old
    /// side's time a call when it ran alone.
    Sum(f64),
}

impl Sharing {
    /// None unless both sides work on one thread without waiting. `call` is a call's nanoseconds.
    pub(super) fn of(
        selector: &Selector,
        mut arguments: Vec<String>,
        targets: [&BenchTarget; 2],
        call: f64,
        scratch: &Path,
    ) -> Option<Self> {
        arguments.push(selector.regex());
        let sample_length = |target| {
            let home = tempfile::tempdir_in(scratch).ok()?;
            let mut trial = command(target, &arguments, home.path());
            sharing::can_share(&mut trial, LONGEST_TRIAL).then_some(())?;
            let samples = criterion_samples(home.path())?;
            let lengths = Vec::from_iter(samples.into_iter().map(|(_, time)| time));
            Some(Duration::from_nanos(stats::median(&lengths) as u64))
        };
        let sample = sample_length(targets[0])?.max(sample_length(targets[1])?);
        let (slot, reading) = match sample <= LONGEST_SHORT_SAMPLE {
            true => (sample * SAMPLES_A_SLOT, Reading::Median),
            // A longer call may have more to lose from the caches.
            false => (Duration::from_nanos(call as u64 / 10), Reading::Sum(call)),
        };
        Some(Self {
            arguments,
            slot: slot.clamp(SHORTEST_SLOT, LONGEST_SLOT),
            reading,
        })
    }

    /// None if anything goes wrong.
    pub(super) fn time_both(
        &self,
        targets: &Sides<BenchTarget>,
        limit: Duration,
        scratch: &Path,
    ) -> Option<Sides<f64>> {
        let folder = tempfile::tempdir_in(scratch).ok()?;
        let [old, new] = ["old", "new"].map(|side| folder.path().join(side));
        let mut commands = [
            command(&targets.old, &self.arguments, &old),
            command(&targets.new, &self.arguments, &new),
        ];
        sharing::share_core(&mut commands, self.slot, limit)
            .ok()
            .filter(|&ended_well| ended_well)?;
        self.reading
            .times(&criterion_samples(&old)?, &criterion_samples(&new)?)
    }
}

impl Reading {
    /// A sample is its calls and its nanoseconds.
    fn times(&self, old: &[(f64, f64)], new: &[(f64, f64)]) -> Option<Sides<f64>> {
        let median = |samples: &[(f64, f64)]| {
            stats::median(&Vec::from_iter(
                samples.iter().map(|(calls, time)| time / calls),
            ))
        };
        let mean = |samples: &[(f64, f64)]| {
            let (calls, times): (Vec<f64>, Vec<f64>) = samples.iter().copied().unzip();
            times.iter().sum::<f64>() / calls.iter().sum::<f64>()
        };
        let (old, new) = match *self {
            Self::Median => (median(old), median(new)),
            Self::Sum(call) => (call, call * mean(new) / mean(old)),
        };
        (old.is_normal() && new.is_normal()).then_some(Sides { old, new })
    }
}

fn command(target: &BenchTarget, arguments: &[String], home: &Path) -> Command {
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    criterion::command(target, &arguments, home)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_move_neither_reading() {
        let (old, new) = ([(2.0, 20.0), (2.0, 900.0), (4.0, 40.0)], [(1.0, 11.0); 3]);
        let times = Reading::Median.times(&old, &new).unwrap();
        assert_eq!((times.old, times.new), (10.0, 11.0));

        // Each side was stopped for half of its time.
        let (old, new) = ([(1.0, 15.0), (2.0, 45.0)], [(1.0, 30.0), (2.0, 36.0)]);
        let times = Reading::Sum(10.0).times(&old, &new).unwrap();
        assert_eq!((times.old, times.new), (10.0, 11.0));
        assert_eq!(Reading::Median.times(&old, &[]), None);
    }
}
