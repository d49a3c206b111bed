//! The ratio of two measurements, by the best method that their origins allow.

use super::model::{Centre, Control, Measurement, Timing};
use crate::results::stats::Ratio;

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
    /// One run, in which a dear benchmark had fewer rounds than the other.
    UnequalRounds,
    SeparateRuns,
    WithinRun,
}

impl Comparison {
    /// One time over another of the same suite. None unless both were timed and did some work.
    pub(crate) fn of(above: &Measurement, below: &Measurement) -> Option<Self> {
        let (own, other) = (above.work()?, below.work()?);
        match (above.retimed(below), below.retimed(above)) {
            (Some([above, below]), _) | (_, Some([below, above])) => {
                Self::new(&above, &below, true)
            }
            _ => Self::new(own, other, above.run == below.run),
        }
    }

    /// The same for measurements from two suites, which never share a run.
    pub(crate) fn across_suites(above: &Measurement, below: &Measurement) -> Option<Self> {
        Self::new(above.work()?, below.work()?, false)
    }

    fn new(above: &Timing, below: &Timing, same_run: bool) -> Option<Self> {
        let (ratio, basis) = match (above, below) {
            (
                Timing::Rounds {
                    times: a, centre, ..
                },
                Timing::Rounds { times: b, .. },
            ) => {
                if same_run && a.len() == b.len() {
                    let paired = match centre {
                        Centre::Median => Ratio::paired,
                        Centre::GeometricMean => Ratio::paired_under_load,
                        Centre::Mean => Ratio::of_paired_means,
                    };
                    (paired(a, b), Basis::Paired)
                } else {
                    let quotient = above.time() / below.time();
                    let ratio = match centre {
                        Centre::Mean => Ratio::of_means(quotient, a, b),
                        _ => Ratio::unpaired(quotient, a, b),
                    };
                    match same_run {
                        true => (ratio, Basis::UnequalRounds),
                        false => (ratio, Basis::SeparateRuns),
                    }
                }
            }
            _ => {
                let estimate = |timing: &Timing| (timing.time(), timing.interval());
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

impl Measurement {
    /// Its timing and the `earlier` one's, where the two were timed again against each other.
    fn retimed(&self, earlier: &Self) -> Option<[Timing; 2]> {
        let retimed = self.in_history.as_ref()?.retimed.as_ref()?;
        let timing = |times: &Vec<f64>| Timing::Rounds {
            times: times.clone(),
            single_call: false,
            centre: Centre::Mean,
        };
        (self.input == earlier.input && retimed.against == earlier.in_history.as_ref()?.place)
            .then(|| [&retimed.after_ns, &retimed.before_ns].map(timing))
    }

    /// Its timing, unless that shows no work to compare.
    pub(crate) fn work(&self) -> Option<&Timing> {
        (self.timing()).filter(|timing| timing.time() > 0.0 && !self.like_empty_call)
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
            let rounds = |times: &[f64]| Timing::Rounds {
                times: times.into(),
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
            let rounds = |times: &[f64]| Timing::Rounds {
                times: times.into(),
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
