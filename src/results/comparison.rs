//! The ratio of two measurements, by the best method that their origins allow.

use super::model::{Centre, Control, Measurement, Timing};
use crate::stats::Ratio;

/// A control pair whose interval reaches further from 1 than this marks a noisy run.
const NOISY: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Comparison {
    pub ratio: Ratio,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    Paired,
    SeparateRuns,
    WithinRun,
}

impl Comparison {
    /// One time over another of the same suite. None unless both were timed and neither is zero.
    pub(crate) fn of(above: &Measurement, below: &Measurement) -> Option<Self> {
        Self::new(above.timing()?, below.timing()?, above.run == below.run)
    }

    /// The same for measurements from two suites, which never share a run.
    pub(crate) fn across_suites(above: &Measurement, below: &Measurement) -> Option<Self> {
        Self::new(above.timing()?, below.timing()?, false)
    }

    fn new(above: &Timing, below: &Timing, same_run: bool) -> Option<Self> {
        let (ratio, basis) = match (above, below) {
            (
                Timing::Rounds {
                    medians: a, centre, ..
                },
                Timing::Rounds { medians: b, .. },
            ) => {
                if same_run && a.len() == b.len() {
                    let paired = match centre {
                        Centre::Median => Ratio::paired,
                        Centre::GeometricMean => Ratio::paired_under_load,
                    };
                    (paired(a, b), Basis::Paired)
                } else {
                    let quotient = above.median() / below.median();
                    (Ratio::unpaired(quotient, a, b), Basis::SeparateRuns)
                }
            }
            _ => {
                let estimate = |timing: &Timing| (timing.median(), timing.interval());
                (
                    Ratio::of_estimates(estimate(above), estimate(below)),
                    Basis::WithinRun,
                )
            }
        };
        Some(Self {
            ratio: ratio?,
            basis,
        })
    }
}

impl Control {
    /// The benchmark's ratio to itself.
    pub(crate) fn noise(&self) -> Option<Comparison> {
        Some(Comparison {
            ratio: Ratio::paired(&self.second, &self.first)?,
            basis: Basis::Paired,
        })
    }

    pub(crate) fn is_noisy(&self) -> bool {
        let interval = self.noise().and_then(|noise| noise.ratio.interval);
        interval.is_none_or(|each| each.high.max(1.0 / each.low) > 1.0 + NOISY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separate_runs_give_the_quotient_of_the_times_that_are_shown() {
        for (centre, expected) in [(Centre::Median, 0.5), (Centre::GeometricMean, 1.0)] {
            let rounds = |medians: &[f64]| Timing::Rounds {
                medians: medians.into(),
                single_call: false,
                centre,
            };
            let (above, below) = (rounds(&[1.0, 1.0, 8.0]), rounds(&[2.0, 2.0, 2.0]));
            let ratio = Comparison::new(&above, &below, false).unwrap().ratio;
            assert!((ratio.value - expected).abs() < 1e-12, "{ratio:?}");
        }
    }

    #[test]
    fn files_of_medians_keep_their_plain_intervals() {
        let (above, below) = ([2.0, 4.0].repeat(20), [1.0, 1.5].repeat(20));
        let [old, new] = [Centre::Median, Centre::GeometricMean].map(|centre| {
            let rounds = |medians: &[f64]| Timing::Rounds {
                medians: medians.into(),
                single_call: false,
                centre,
            };
            Comparison::new(&rounds(&above), &rounds(&below), true)
                .unwrap()
                .ratio
        });
        assert_eq!(Some(old), Ratio::paired(&above, &below));
        assert!(new.interval.unwrap().low < old.interval.unwrap().low);
    }
}
