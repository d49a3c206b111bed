//! When a benchmark has been measured enough, and the interval that stays valid under that rule.
//!
//! The 5% chance that any interval misses is shared among the benchmarks. Each spends half of its
//! share on a few early looks, at fixed rounds, and half on the last.

use super::Sides;
use crate::report::changes::Threshold;
use crate::results::stats::Ratio;

const EARLY_LOOKS: [usize; 7] = [6, 10, 16, 24, 36, 54, 100];
pub(super) const MOST_ROUNDS: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    pub benchmarks: usize,
    pub threshold: Threshold,
}

impl Rule {
    /// The new time over the old, if these rounds settle it at an early look.
    pub(super) fn early(self, [old, new]: &Sides<Vec<f64>>) -> Option<Ratio> {
        EARLY_LOOKS
            .contains(&old.len().min(new.len()))
            .then_some(())?;
        let ratio = Ratio::of_rounds(new, old, self.last_tail() / EARLY_LOOKS.len() as f64)?;
        self.threshold.is_settled(ratio).then_some(ratio)
    }

    /// The same when the rounds have run out.
    pub(super) fn last(self, [old, new]: &Sides<Vec<f64>>) -> Option<Ratio> {
        Ratio::of_rounds(new, old, self.last_tail())
    }

    /// The chance, on each side, that the last look's interval misses.
    fn last_tail(self) -> f64 {
        0.025 / 2.0 / self.benchmarks.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULE: Rule = Rule {
        benchmarks: 8,
        threshold: Threshold {
            percent: 5.0,
            margin_percent: 2.0,
        },
    };

    /// Plays one benchmark to its end, with noise of a few percent and a slow round in ten.
    fn play(truth: f64, random: &mut fastrand::Rng) -> (Ratio, usize) {
        let mut times = [Vec::new(), Vec::new()];
        while times[0].len() < 200 {
            for (side, time) in times.iter_mut().zip([1.0, truth]) {
                let spread = if random.f64() < 0.1 { 0.3 } else { 0.05 };
                side.push(time * (1.0 + spread * random.f64()));
            }
            if let Some(ratio) = RULE.early(&times) {
                return (ratio, times[0].len());
            }
        }
        (RULE.last(&times).unwrap(), 200)
    }

    #[test]
    fn stopping_early_keeps_all_eight_intervals_true_at_the_threshold() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut misses = || !play(1.05, &mut random).0.interval.unwrap().covers(1.05);
        let wrong = (0..200).filter(|_| (0..8).any(|_| misses())).count();
        assert!(wrong <= 10, "{wrong} of 200 runs had a wrong interval");
    }

    #[test]
    fn plain_cases_end_early_on_the_right_side() {
        let mut random = fastrand::Rng::with_seed(2);
        for truth in [0.5, 1.0, 1.12] {
            for _ in 0..50 {
                let (ratio, rounds) = play(truth, &mut random);
                assert_eq!(ratio.interval.unwrap().low > 1.05, truth > 1.05);
                assert!(rounds <= 100, "{rounds} rounds for {truth}");
            }
        }
    }
}
