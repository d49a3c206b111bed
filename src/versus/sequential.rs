//! When a benchmark has been measured enough, and the interval that stays valid under that rule.
//!
//! The 5% chance that any interval misses is shared among the benchmarks. Each spends half of its
//! share on a few early looks, at fixed rounds, and half on the last.

use crate::report::changes::Threshold;
use crate::stats::{self, Ratio};

const EARLY_LOOKS: [usize; 6] = [12, 18, 24, 34, 48, 96];
pub(super) const MOST_ROUNDS: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    pub benchmarks: usize,
    pub threshold: Threshold,
}

impl Rule {
    /// The estimate, if these rounds' ratios put it on one side of the threshold at an early look.
    pub(super) fn early(self, ratios: &[f64]) -> Option<Ratio> {
        if !EARLY_LOOKS.contains(&ratios.len()) {
            return None;
        }
        let ratio = estimate(ratios, self.last_tail() / EARLY_LOOKS.len() as f64);
        self.threshold.is_settled(ratio).then_some(ratio)
    }

    /// The estimate when the rounds have run out.
    pub(super) fn last(self, ratios: &[f64]) -> Ratio {
        estimate(ratios, self.last_tail())
    }

    /// Enough for the last look to have an interval that one disturbed round can't spoil.
    pub(super) fn least_rounds(self) -> usize {
        let is_enough =
            |&rounds: &usize| stats::samples_outside(rounds, self.last_tail()) >= Some(1);
        (1..MOST_ROUNDS).find(is_enough).unwrap_or(MOST_ROUNDS)
    }

    /// The chance, on each side, that the last look's interval misses.
    fn last_tail(self) -> f64 {
        0.025 / 2.0 / self.benchmarks.max(1) as f64
    }
}

/// The median with its interval from order statistics, which a few wild rounds don't move.
fn estimate(ratios: &[f64], tail: f64) -> Ratio {
    Ratio {
        value: stats::median(ratios),
        interval: stats::ranked_interval(ratios, tail),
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

    /// Plays one benchmark to its end, with noise of a few percent and a wild round in ten.
    fn play(truth: f64, random: &mut fastrand::Rng) -> (Ratio, usize) {
        let mut ratios = Vec::new();
        while ratios.len() < MOST_ROUNDS {
            let spread = if random.f64() < 0.1 { 0.7 } else { 0.05 };
            ratios.push(truth * (spread * (random.f64() - random.f64())).exp());
            if let Some(ratio) = RULE.early(&ratios) {
                return (ratio, ratios.len());
            }
        }
        (RULE.last(&ratios), MOST_ROUNDS)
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
                assert!(rounds <= 48, "{rounds} rounds for {truth}");
            }
        }
    }

    #[test]
    fn more_benchmarks_need_more_rounds() {
        let least = |benchmarks| Rule { benchmarks, ..RULE }.least_rounds();
        // The least n with (n + 1) / 2^n below 0.0125 over their number.
        assert_eq!([1, 8, 1000].map(least), [10, 14, 21]);
    }
}
